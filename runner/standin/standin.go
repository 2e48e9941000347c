// Package standin puts subqueries where a template writes the names of tables: a cursor's filter, a unit test's rows.
package standin

import (
	"slices"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// Set is the stand-ins of one render.
type Set struct {
	Dialect *dialect.Dialect
	written []standIn
}

type standIn struct{ subquery, alias string }

// Write gives the text for a query in the place of a table. It has the table's name as its alias,
// so that columns can still be qualified by it, and because PostgreSQL needs one.
func (s *Set) Write(query, quotedName string) string {
	written := standIn{"(" + query + ") ", quotedName}
	if !slices.Contains(s.written, written) {
		s.written = append(s.written, written)
	}
	return written.subquery + written.alias
}

// Fit blanks the alias of a stand-in that the template gave its own, and the subquery of one that qualifies a column.
// Every other byte keeps its offset, so source maps still hold.
func (s *Set) Fit(statement string) string {
	fitted := []byte(statement)
	blank := func(start, length int) { copy(fitted[start:], strings.Repeat(" ", length)) }
	for _, in := range s.written {
		for from := 0; ; {
			at := strings.Index(statement[from:], in.subquery+in.alias)
			if at < 0 {
				break
			}
			at, from = from+at, from+at+len(in.subquery)+len(in.alias)
			if next, kind := s.nextToken(statement[from:]); next == "." {
				blank(at, len(in.subquery))
			} else if s.isAlias(next, kind) {
				blank(at+len(in.subquery), len(in.alias))
			}
		}
	}
	return string(fitted)
}

func (s *Set) nextToken(rest string) (string, syntax.TokenKind) {
	for token := range syntax.Lex(rest, s.Dialect.Grammar) {
		if token.Kind != syntax.TokenComment {
			return strings.ToLower(token.Span.In(rest)), token.Kind
		}
	}
	return "", syntax.TokenSymbol
}

// clauses may follow a table, though some dialect does not reserve them.
var clauses = []string{"limit", "offset", "fetch", "window", "qualify", "tablesample", "match_recognize"}

func (s *Set) isAlias(word string, kind syntax.TokenKind) bool {
	return kind == syntax.TokenQuotedName || word == "as" || kind == syntax.TokenWord && !s.Dialect.Reserved(word) && !slices.Contains(clauses, word)
}
