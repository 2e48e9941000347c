package handoff

// dbt reports an error's line in a statement of its own making, which a materialization has wrapped and an adapter may
// have split. So the place is found by what the message quotes, and its column only chooses among several.

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"runnel/analysis/compile"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/runner/engine"
)

var (
	// wrapping is what dbt puts around a cause, and the result tells already.
	wrapping = regexp.MustCompile(`(?m)\A\s*\w+ Error in .*\n|^\s*compiled code at .*$`)
	// caret is the excerpt and pointer of PostgreSQL, Redshift and DuckDB.
	caret = regexp.MustCompile(`(?m)^( *LINE \d+: (?:\.\.\.)?)(.*?)(?:\.\.\.)?\n( *)\^`)
	// culprit is a name in quotes, or after a colon or the word "name".
	culprit = regexp.MustCompile("['\"`](?:[\\w$]+[`\"]?\\.[`\"]?)*([\\w$]+)['\"`]|(?:: |[nN]ame )(?:\\w+\\.)*([A-Za-z_]\\w*)(?:;| at \\[| not found|$)")
	// position has a column from 0, as Snowflake and Spark give it, or else from 1, as BigQuery and Trino do.
	position = regexp.MustCompile(`line \d+,? (?:at position|pos) (\d+)|(?:\[|line )\d+:(\d+)`)
	// pythonFrame is a line of a Python model's file, with which dbt's script begins.
	pythonFrame = regexp.MustCompile(`File "[^"]*", line (\d+), in model\b`)
)

// causeIn leaves out of dbt's message what names the node and its files.
func causeIn(message string) string {
	lines := strings.Split(strings.Trim(wrapping.ReplaceAllString(message, ""), "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, "  ")
	}
	return strings.Join(lines, "\n")
}

// locate finds the place in a node's template that an error is about, or else gives the node's own.
func locate(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, message string) text.Location {
	if node.Python {
		return locateInPython(s, node, message)
	}
	if !node.Kind.IsTest() && node.Template.Text == "" {
		return node.Location
	}
	for _, incremental := range []bool{false, true} {
		output := compile.SQL(ctx, s, node, compile.Request{Incremental: incremental})
		if at := locateInSQL(output, s.Project.Dialect.Grammar, message); at.File != "" {
			return at
		}
	}
	return node.Location
}

func locateInSQL(output *render.Output, grammar *syntax.Grammar, message string) (at text.Location) {
	if span, found := findCaret(output.SQL, grammar, message); found {
		at, _ = output.Locate(span)
	} else if span, found := findCulprit(output.SQL, grammar, message); found {
		at, _ = output.Locate(span)
	}
	return at
}

// findCaret looks for the excerpt from the pointer on, with as much before it as the SQL has too.
func findCaret(sql string, grammar *syntax.Grammar, message string) (text.RenderedSpan, bool) {
	match := caret.FindStringSubmatch(message)
	if match == nil {
		return text.RenderedSpan{}, false
	}
	excerpt := match[2]
	pointer := engine.OffsetOf(excerpt, max(len(match[3])-len(match[1]), 0))
	for start := 0; start <= pointer && pointer < len(excerpt); start++ {
		found := strings.Index(sql, excerpt[start:])
		if found < 0 {
			continue
		}
		for token := range syntax.Lex(sql, grammar) {
			if int(token.Span.End) > found+pointer-start {
				return token.Span, true
			}
		}
	}
	return text.RenderedSpan{}, false
}

// findCulprit looks for the first name that the message blames and the SQL has.
func findCulprit(sql string, grammar *syntax.Grammar, message string) (first text.RenderedSpan, found bool) {
	column := columnIn(message)
	for _, match := range culprit.FindAllStringSubmatch(message, -1) {
		for token := range syntax.Lex(sql, grammar) {
			if name, isName := engine.NameOf(token, sql); !isName || !strings.EqualFold(name, match[1]+match[2]) {
				continue
			}
			// The column may be that of a qualifier before the name.
			start := strings.LastIndexAny(sql[:token.Span.Start], " \t\n(,=") + 1
			lineStart := strings.LastIndexByte(sql[:start], '\n') + 1
			if column == start-lineStart || column == int(token.Span.Start)-lineStart {
				return token.Span, true
			}
			if !found {
				first, found = token.Span, true
			}
		}
		if found {
			break
		}
	}
	return first, found
}

// columnIn gives the column that a message names, from 0, or -1.
func columnIn(message string) int {
	match := position.FindStringSubmatch(message)
	if match == nil {
		return -1
	}
	column, _ := strconv.Atoi(match[1] + match[2])
	if match[2] != "" {
		column--
	}
	return column
}

func locateInPython(s *snapshot.Snapshot, node *snapshot.Node, message string) text.Location {
	match, file := pythonFrame.FindStringSubmatch(message), s.File(node.File())
	if match == nil || file == nil {
		return node.Location
	}
	// dbt leaves out the blank lines with which the file starts.
	number, _ := strconv.Atoi(match[1])
	start := len(file.Content) - len(strings.TrimLeftFunc(file.Content, unicode.IsSpace))
	for line := range strings.Lines(file.Content[start:]) {
		if number--; number == 0 {
			indent := len(line) - len(strings.TrimLeft(line, " \t"))
			return text.Location{File: file.Path, Span: text.Span{Start: int32(start + indent), End: int32(start + indent + len(strings.TrimSpace(line)))}}
		}
		start += len(line)
	}
	return node.Location
}
