package deferral

import (
	"slices"
	"strings"

	"runnel/analysis/sql/syntax"
	"runnel/runner/engine"
)

// CheckOnlyReads refuses a script that names something of the other target anywhere but where a query reads a table.
// A hook such as `delete from {{ ref('x') }}` would otherwise change that target. Scripts may hold any statement of the
// engine, so this goes by tokens, and takes for a write whatever it does not know as a read.
func (d *Deferred) CheckOnlyReads(db *engine.Database, script string) error {
	if len(d.tables) == 0 {
		return nil
	}
	for _, span := range syntax.Split(script, db.Dialect.Grammar) {
		statement := readWords(db, span.In(script))
		for at, word := range statement {
			if d.isForeign(db, statement, at) && !isRead(statement, at) {
				return engine.Refusal(word.span.In(span.In(script)) + " belongs to " + d.From + ", which is only read. This statement could change it: " + firstLine(span.In(script)))
			}
		}
	}
	return nil
}

func firstLine(statement string) string {
	line, _, isCut := strings.Cut(strings.TrimSpace(statement), "\n")
	if isCut {
		return line + " ..."
	}
	return line
}

func (d *Deferred) isForeign(db *engine.Database, statement []word, at int) bool {
	parts := statement[at].parts
	if body := statement[at].body; body != "" {
		return holdsStatements(statement) && d.CheckOnlyReads(db, body) != nil
	}
	if len(parts) > 0 && namesSchema(statement, at) {
		parts = append(slices.Clone(parts), namePart{})
	}
	if len(parts) > 0 && at > 0 && statement[at-1].bare == "column" {
		parts = parts[:len(parts)-1]
	}
	name, isQualified := relationOf(parts)
	return isQualified && (d.tables[keyOf(db, name)] || d.schemas[keyOf(db, db.SchemaOf(name))])
}

// holdsStatements reports whether a statement runs the text of its strings.
func holdsStatements(statement []word) bool {
	return slices.ContainsFunc(statement, func(w word) bool { return w.bare == "execute" }) || statement[0].bare == "do" || statement[0].bare == "call"
}

// namesSchema reports whether a name follows SCHEMA, maybe with IF [NOT] EXISTS between.
func namesSchema(statement []word, at int) bool {
	for at--; at >= 0 && slices.Contains([]string{"if", "not", "exists"}, statement[at].bare); at-- {
	}
	return at >= 0 && statement[at].bare == "schema"
}

// writingVerbs come before the table that a statement changes, and readingVerbs before those that it reads.
var (
	writingVerbs = strings.Fields("delete truncate drop alter create insert into update merge comment vacuum analyze lock copy refresh references rename")
	readingVerbs = strings.Fields("select from join using like clone where set describe summarize show")
)

// isRead looks back from a name for the nearest word that says what is done with it.
func isRead(statement []word, at int) bool {
	if statement[0].bare == "grant" || statement[0].bare == "revoke" {
		return false // Their SELECT is a privilege.
	}
	depth := 0
	for at--; at >= 0; at-- {
		switch bare := statement[at].bare; {
		case bare == ")":
			depth++
		case bare == "(":
			depth = max(depth-1, 0)
		case depth > 0:
		case bare == "from" && at > 0 && statement[at-1].bare == "delete", bare == "set" && statement[0].bare == "alter":
			return false
		case slices.Contains(writingVerbs, bare):
			return false
		case slices.Contains(readingVerbs, bare):
			return true
		}
	}
	return false
}
