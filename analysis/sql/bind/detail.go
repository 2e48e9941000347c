package bind

import (
	"slices"
	"sort"

	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// Detail is what an editor needs to know about every name in a query.
type Detail struct {
	// Occurrences are in order of position. Each covers one part of a name, with its quotes.
	// A name that resolves to nothing has none.
	Occurrences []Occurrence
	Stars       []Star
	CTEs        []CTE
	// Tables are the tables in FROM clauses that are not CTEs.
	Tables []TableUse
	// Outputs is parallel to Signature.Columns.
	Outputs []*Symbol
	scopes  []recordedScope
}

// SymbolKind is what a Symbol names.
type SymbolKind uint8

// The kinds of symbol.
const (
	ColumnSymbol SymbolKind = iota
	CTESymbol
	// AliasSymbol is the alias of a table.
	AliasSymbol
	// TableSymbol is a node or another table of the warehouse.
	TableSymbol
	// ParameterSymbol is a lambda's parameter.
	ParameterSymbol
)

// Symbol is something with a name. Within one Detail, the same thing is the same pointer.
// A `*` makes no symbols: its columns are those of its tables.
type Symbol struct {
	Kind SymbolKind
	Name string
	// Span is where the query gives the name. It is empty for a table of the warehouse and its columns.
	Span text.RenderedSpan
	// Node is set for an upstream node and for its own columns, listed or not.
	Node project.ID
	// HardCoded is set for a table that is named with no ref or source. It is the id that lineage gives it.
	HardCoded project.ID
	// Own is set for the query's own relation (`this`) and its columns.
	Own bool
	// Type and ColumnLineage are a column's.
	Type types.Type
	ColumnLineage
	// NamedAfter are the columns whose name this one takes unchanged, so that renaming them renames it: the column that
	// a select item with no alias reads, the first arm of a set operation (every arm, by name), or both sides of USING.
	NamedAfter []*Symbol
	// Expr is the select item or the REPLACE that computes a column. A column that has none may take the values
	// of Parts: those of each arm of a set operation, or the one that RENAME gives another name.
	Expr  syntax.Expr
	Parts []*Symbol
	// Guessed says that the column could belong to any of several open relations, which NamedAfter then covers.
	Guessed bool
	// Relation has the columns of a CTE, an alias or a table.
	Relation *Relation
}

// Roots are the symbols that gave this one its name: itself, or the ends of its NamedAfter chains.
// Renaming a column is safe where every name that has it as a root has no other root.
func (s *Symbol) Roots() []*Symbol {
	var roots []*Symbol
	seen := map[*Symbol]bool{}
	for todo := []*Symbol{s}; len(todo) > 0; todo = todo[1:] {
		if next := todo[0]; !seen[next] {
			seen[next] = true
			todo = append(todo, next.NamedAfter...)
			if len(next.NamedAfter) == 0 {
				roots = append(roots, next)
			}
		}
	}
	return roots
}

// Relation is a table as a query sees it.
type Relation struct {
	// Name qualifies its columns. It is "" for a subquery with no alias.
	Name    string
	Columns []*Symbol
	// OpenBecause is "" when there are no other columns.
	OpenBecause string
}

// Role is what an Occurrence does with its Symbol.
type Role uint8

const (
	// Uses reads the symbol.
	Uses Role = iota
	// Defines gives the symbol its name.
	Defines
	// Passes is a select item with no alias: it reads Symbol.NamedAfter[0] and defines Symbol.
	Passes
	// Matches is a name in USING. Its symbol is named after the column on each side.
	Matches
	// Modifies is a name in the EXCEPT, REPLACE or RENAME of a `*`.
	Modifies
)

// Occurrence is one place where a symbol is named.
type Occurrence struct {
	Span   text.RenderedSpan
	Symbol *Symbol
	Role   Role
}

// Star is a `*` of a select list, and what it stands for.
type Star struct {
	// Span includes its qualifier and modifiers.
	Span    text.RenderedSpan
	Columns []*Symbol
	// Qualifiers is parallel to Columns: the name of each one's table, or "" if it has none or USING merged it.
	Qualifiers []string
	// Joined says that the select reads several tables, so that the columns may need their qualifiers.
	Joined bool
	// Rewritten says that REPLACE or RENAME is used, so that the names alone would not give the same values.
	Rewritten bool
	// OpenBecause is "" when there are no other columns.
	OpenBecause string
}

// CTE is one named query.
type CTE struct {
	Symbol *Symbol
	// Span runs from its name to its closing bracket, and Query is the query inside the brackets.
	Span, Query text.RenderedSpan
	// TopLevel says that it is in the WITH of the outermost query.
	TopLevel, Used bool
}

// TableUse is a table's name in a FROM clause.
type TableUse struct {
	Span text.RenderedSpan
	// Parts are the parts of the name, without quotes.
	Parts  []string
	Symbol *Symbol
}

// Scope is what can be named at one place, innermost first.
type Scope struct {
	Relations []*Relation
	// Values are the select aliases and lambda parameters that are visible.
	Values []*Symbol
	CTEs   []*Symbol
}

type recordedScope struct {
	span    text.RenderedSpan
	visible func() Scope
}

// At finds the occurrence under a cursor.
func (d *Detail) At(offset int) (Occurrence, bool) {
	after := sort.Search(len(d.Occurrences), func(i int) bool { return int(d.Occurrences[i].Span.Start) > offset })
	if after > 0 && d.Occurrences[after-1].Span.Touches(offset) {
		return d.Occurrences[after-1], true
	}
	return Occurrence{}, false
}

// ScopeAt is what can be named at a cursor. It must not be called from two goroutines at once.
func (d *Detail) ScopeAt(offset int) Scope {
	var innermost *recordedScope
	for i, scope := range slices.Backward(d.scopes) {
		if scope.span.Touches(offset) && (innermost == nil || scope.span.Len() < innermost.span.Len()) {
			innermost = &d.scopes[i]
		}
	}
	if innermost == nil {
		return Scope{}
	}
	return innermost.visible()
}
