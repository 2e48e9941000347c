package engine

// Where an engine has no read-only mode, only the parser stands between a statement and the data.

import (
	"slices"
	"strings"

	"runnel/analysis/sql/syntax"
)

// vouch passes one statement that is certain to read only. It leaves to dbt what looks like a query and can't be parsed,
// and refuses the rest.
func (t *Traits) vouch(statement script) error {
	var doubt error
	for _, stage := range t.stages(statement.String()) {
		words := t.words(stage)
		switch {
		case len(words) == 0 || t.Changes != nil && t.Changes(words):
			return statement.refusal()
		case slices.Contains(describingWords, words[0]), isQuery(syntax.Parse(stage, t.Dialect.Grammar)):
		case MayWrite(t.Dialect.Grammar, stage):
			return statement.refusal()
		default:
			doubt = LeaveToDbt("Runnel can't parse this SQL, and %s has no read-only mode", t.Dialect.Title)
		}
	}
	return doubt
}

// stages cuts a statement at each ->> that pipes its rows to another statement.
func (t *Traits) stages(statement string) (stages []string) {
	start := 0
	for token := range syntax.Lex(statement, t.Dialect.Grammar) {
		if t.Dialect.Has(syntax.StatementPipes) && token.Span.In(statement) == "->>" {
			stages, start = append(stages, statement[start:token.Span.Start]), int(token.Span.End)
		}
	}
	return append(stages, statement[start:])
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
	writingWords    = strings.Fields("insert update delete merge create drop alter truncate grant revoke call execute export procedure")
)

// MayWrite reports whether a text shows signs of being more than one query. It needs no tree, so it can judge
// what the parser does not understand.
func MayWrite(g *syntax.Grammar, statements string) bool {
	var tokens []syntax.Token
	for token := range syntax.Lex(statements, g) {
		if token.Kind != syntax.TokenComment {
			tokens = append(tokens, token)
		}
	}
	word := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return strings.ToLower(tokens[i].Span.In(statements))
	}
	if len(syntax.Split(statements, g)) > 1 || !slices.Contains(queryStarts, word(0)) && !slices.Contains(describingWords, word(0)) {
		return true
	}
	for i := range tokens {
		isFunction := word(i+1) == "(" && (word(i) == "insert" || word(i) == "truncate")
		isField := word(i-1) == "." || word(i-1) == ":"
		if slices.Contains(writingWords, word(i)) && !isFunction && !isField {
			return true
		}
	}
	return false
}
