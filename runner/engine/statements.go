package engine

import (
	"errors"
	"slices"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// script is a part of a caller's text that goes to the engine at once.
type script struct {
	whole      string
	start, end int
}

func (s script) String() string { return s.whole[s.start:s.end] }

// locate moves the offset of an error in the part to the whole text.
func (s script) locate(err error) error { return relocate(err, s.whole, s.start) }

// relocate makes an error refer to another text, in which offsets are larger by shift.
func relocate(err error, statement string, shift int) error {
	var failure *Error
	if errors.As(err, &failure) {
		failure.Statement = statement
		if failure.Offset >= 0 {
			failure.Offset = min(max(failure.Offset+shift, -1), len(statement))
		}
	}
	return err
}

func split(d *dialect.Dialect, statements string) []script {
	var parts []script
	for _, span := range syntax.Split(statements, d.Grammar) {
		parts = append(parts, script{statements, int(span.Start), int(span.End)})
	}
	return parts
}

const subqueryStart = "(\n"

// Subquery puts a query in parentheses, less its closing semicolon.
func Subquery(d *dialect.Dialect, query string) string {
	if parts := split(d, query); len(parts) > 0 {
		query = query[:parts[len(parts)-1].end]
	}
	return subqueryStart + query + "\n)"
}

var readingWords = strings.Fields("select with from values table pivot unpivot show describe desc summarize")

// onlyReads passes a statement that starts like a query and calls no function known to write. A query that changes
// rows all the same, as WITH ... DELETE does, is stopped by the engine's read-only transaction.
func (t *Traits) onlyReads(statement string) bool {
	started, previous := false, ""
	for token := range syntax.Lex(statement, t.Dialect.Grammar) {
		word := strings.ToLower(token.Span.In(statement))
		switch {
		case token.Kind == syntax.TokenComment:
			continue
		case started && word == "(" && slices.Contains(t.WritingFunctions, strings.Trim(previous, "\"'`[]")):
			return false
		case !started && word != "(" && word != "explain":
			if started = true; !slices.Contains(readingWords, word) {
				return false
			}
		}
		previous = word
	}
	return started
}
