package sqlbuild

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"runnel/analysis/diag"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// tomlReader turns TOML into nodes.
type tomlReader struct {
	*yamldoc.Builder
	content string
}

// maxRepairs is how many broken lines are skipped in search of the rest of a file.
const maxRepairs = 8

// readTOML lays a file's keys over those of root, which may be nil. It reports the first broken line and skips it.
func readTOML(path, content string, root *yamldoc.Node) (*yamldoc.Node, []diag.Diagnostic) {
	if !strings.Contains(content, "\n") {
		content = strings.ReplaceAll(content, "\r", "\n")
	}
	var problems []diag.Diagnostic
	for range maxRepairs {
		err := toml.Unmarshal([]byte(content), new(map[string]any))
		if err == nil {
			break
		}
		problem, line := explainTOML(path, content, err)
		if problems == nil {
			problems = append(problems, problem)
		}
		content = content[:line.Start] + strings.Repeat(" ", line.Len()) + content[line.End:]
	}
	r := tomlReader{yamldoc.NewBuilder(path, content), content}
	if root == nil {
		root = r.Node(yamldoc.Mapping, "", text.Span{})
	}
	var parser unstable.Parser
	parser.Reset([]byte(content))
	for table := root; parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			r.set(table, expression)
		case unstable.Table:
			table = r.table(r.descend(root, expression.Key()))
		default:
			table = r.Node(yamldoc.Mapping, "", text.Span{}) // No array of tables holds a setting that we use.
		}
	}
	return root, problems
}

func explainTOML(path, content string, err error) (problem diag.Diagnostic, line text.Span) {
	problem = diag.Errorf(diag.TOMLSyntax, text.Location{File: path}, "%s", yamldoc.Capitalize(strings.TrimPrefix(err.Error(), "toml: ")))
	located, hasPlace := errors.AsType[*toml.DecodeError](err)
	if !hasPlace {
		return problem, line
	}
	number, column := located.Position()
	lines := text.NewLines(content)
	start := lines.Offset(text.Position{Line: number - 1, Column: column - 1}, text.Bytes)
	line = lines.Line(lines.Position(start, text.Bytes).Line)
	problem.Span = text.SpanOf(start, max(start, int(line.End)))
	if table := tableAbove(lines, line); strings.Contains(table.In(content), "connection") {
		// The line may hold a password, which a report would print.
		problem.Span, problem.Message = table, "This table has a syntax error on line "+strconv.Itoa(number)
	}
	return problem.WithHelp(cmp.Or(yamldoc.PasteHint(line.In(content)), `Write key = "text", with quotes around text.`)), line
}

// tableAbove is the header of the table that a line is in, or an empty span.
func tableAbove(lines *text.Lines, line text.Span) text.Span {
	for number := lines.Position(int(line.Start), text.Bytes).Line - 1; number >= 0; number-- {
		if above := lines.Line(number); strings.HasPrefix(strings.TrimSpace(above.In(lines.Content())), "[") {
			return above
		}
	}
	return text.Span{}
}

// descend follows a dotted key to the table that holds its last part.
func (r tomlReader) descend(table *yamldoc.Node, parts unstable.Iterator) (parent, key *yamldoc.Node) {
	for parts.Next() {
		if key != nil {
			table = r.table(table, key)
		}
		key = r.scalar(yamldoc.String, parts.Node())
	}
	return table, key
}

func (r tomlReader) table(parent, key *yamldoc.Node) *yamldoc.Node {
	if !parent.Get(key.Text).Is(yamldoc.Mapping) {
		r.Set(parent, key, r.Node(yamldoc.Mapping, "", key.Span))
	}
	return parent.Get(key.Text)
}

func (r tomlReader) set(table *yamldoc.Node, entry *unstable.Node) {
	parent, key := r.descend(table, entry.Key())
	r.Set(parent, key, r.value(entry.Value(), key.Span))
}

var tomlKinds = map[unstable.Kind]yamldoc.Kind{unstable.Bool: yamldoc.Bool, unstable.Integer: yamldoc.Int, unstable.Float: yamldoc.Float}

func (r tomlReader) value(from *unstable.Node, key text.Span) *yamldoc.Node {
	switch from.Kind {
	case unstable.Array:
		list := r.Node(yamldoc.List, "", key)
		for items := from.Children(); items.Next(); {
			r.Append(list, r.value(items.Node(), key))
		}
		return list
	case unstable.InlineTable:
		table := r.Node(yamldoc.Mapping, "", key)
		for entries := from.Children(); entries.Next(); {
			r.set(table, entries.Node())
		}
		return table
	}
	return r.scalar(cmp.Or(tomlKinds[from.Kind], yamldoc.String), from)
}

func (r tomlReader) scalar(kind yamldoc.Kind, from *unstable.Node) *yamldoc.Node {
	value, span := string(from.Data), text.SpanOf(int(from.Raw.Offset), int(from.Raw.Offset+from.Raw.Length))
	if at := strings.Index(span.In(r.content), value); at >= 0 {
		span = text.SpanOf(int(span.Start)+at, int(span.Start)+at+len(value))
	}
	return r.Node(kind, value, span)
}
