package engine

// Where an engine has no read-only mode, only the parser stands between a statement and the data.

import (
	"slices"
	"strings"

	"runnel/analysis/sql/syntax"
)

// verdict is what the parser makes of a statement. The worse comes later.
type verdict uint8

const (
	onlyReads verdict = iota
	// unparsed looks like a query, and has something that the parser does not understand.
	unparsed
	mayWrite
)

// vouch passes one statement that is certain to read only. It leaves to dbt one that is unparsed, and refuses the rest.
func (t *Traits) vouch(statement script) error {
	switch found := judge(t.Dialect.Grammar, statement.String()); {
	case found == mayWrite, t.Changes != nil && t.Changes(t.words(statement.String())):
		return statement.refusal()
	case found == unparsed:
		return LeaveToDbt("Runnel can't parse this SQL, and %s has no read-only mode", t.Dialect.Title)
	}
	return nil
}

// MayWrite reports whether a text is, or shows signs of being, more than one query.
func MayWrite(g *syntax.Grammar, statements string) bool {
	parts := syntax.Split(statements, g)
	return len(parts) > 1 || len(parts) == 1 && judge(g, parts[0].In(statements)) == mayWrite
}

// judge takes each statement of a pipe by itself, where ->> hands rows from one to the next.
func judge(g *syntax.Grammar, statement string) (worst verdict) {
	start := 0
	for token := range syntax.Lex(statement, g) {
		if g.Has(syntax.StatementPipes) && token.Span.In(statement) == "->>" {
			worst, start = max(worst, judgeOne(g, statement[start:token.Span.Start])), int(token.Span.End)
		}
	}
	return max(worst, judgeOne(g, statement[start:]))
}

func judgeOne(g *syntax.Grammar, statement string) verdict {
	words := wordsOf(g, statement)
	switch {
	case len(words) == 0:
		return mayWrite
	case slices.Contains(describingWords, words[0]):
		return onlyReads
	case hasWord(words, "into"):
		return mayWrite // The parser takes SELECT ... INTO for a query.
	case isQuery(syntax.Parse(statement, g)):
		return onlyReads
	case slices.Contains(queryStarts, words[0]) && !hasWord(words, writingWords...):
		return unparsed
	}
	return mayWrite
}

// isQuery reports whether a text is one query, of which the parser understood every token.
func isQuery(tree *syntax.Tree) bool {
	understood := tree.Query != nil && len(tree.Script.Statements) == 1 && len(tree.Errors) == 0
	if !understood || tree.NotQuery || tree.Recovered {
		return false
	}
	syntax.Walk(tree.Query, func(node syntax.Node) bool {
		_, skipped := node.(*syntax.Bad)
		understood = understood && !skipped
		return understood
	})
	return understood
}

var (
	describingWords = strings.Fields("show describe desc")
	queryStarts     = strings.Fields("select with from (")
	// writingWords are those that can make a statement write although it starts as a query.
	writingWords = strings.Fields("insert update delete merge create drop alter export procedure")
)

// hasWord looks for keywords, and not for a field or a function with the same name.
func hasWord(words []string, keywords ...string) bool {
	for i := 1; i < len(words); i++ {
		isFunction := words[i] == "insert" && i+1 < len(words) && words[i+1] == "("
		isField := words[i-1] == "." || words[i-1] == ":"
		if slices.Contains(keywords, words[i]) && !isFunction && !isField {
			return true
		}
	}
	return false
}
