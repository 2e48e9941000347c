package engine

import (
	"errors"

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
