package bind

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// Info is what the binder found out about the nodes of a tree. Later passes read it, and never bind again.
//
// The lists are filled as the binder goes, in memory that is used again, so they cost next to nothing. The tables
// behind ExprOf, UseOf, RowOf and SourceOf are built after the first few questions. An Info is for one goroutine.
type Info struct {
	*Input
	// Exprs has each expression that has a value, operands before their operator. A word that is only a keyword
	// (the day of dateadd(day, 1, x)) and the * of a select list have no entry.
	Exprs []Expr
	// Calls has each call, outside FROM, inner ones first.
	Calls []Call
	// Uses has each name that stands for a value, and what it means.
	Uses []Use
	// Selects has each select, inner ones first.
	Selects []Select
	// Rows has the columns of each *Query, *Select, *SetOp, *Values and *CTE, inner ones first.
	Rows []NodeRow
	// CTEs has each CTE.
	CTEs []NamedQuery
	// Sources has each table of a FROM clause.
	Sources []Source
	// Output is the row of the whole query, before the engine numbers any repeated name.
	Output Row

	binder *binder
	result *Result
	// The positions in the lists, by node.
	exprAt          positions[syntax.Expr]
	useAt           positions[*syntax.Ident]
	rowAt, sourceAt positions[syntax.Node]
}

// Place is where an expression stands.
type Place struct {
	// Select is nil outside any select, as in VALUES or in the ORDER BY of a set operation.
	Select *syntax.Select
	Clause dialect.Clause
	// Item is the position of the select item, where Clause is InSelect. A name that an engine lets a query give
	// elsewhere has a position past the select list.
	Item int32
	// Tentative says that the names in sight were not certain, so that nothing should be reported from this entry.
	// Some text is bound twice; it then has a second entry, and at most one of the two is not tentative.
	Tentative bool
}

// Expr is an expression and its value.
type Expr struct {
	Node syntax.Expr
	Place
	value
}

// Type is the expression's type, which may be unknown.
func (e *Expr) Type() types.Type { return e.typ }

// Basis is what the expression's type rests on.
func (e *Expr) Basis() types.Basis { return e.basis }

// Call is a call and the function that it means.
type Call struct {
	Node *syntax.Call
	Place
	// Function is nil for one that the dialect does not list.
	Function *functions.Function
	// Aggregates says that it folds rows: those of a group or, with OVER, those of a window.
	Aggregates bool
	// Groups says that it is certain to fold the rows of Select into groups: it has no OVER, and is not of an outer query.
	Groups bool
}

// Use is a name in an expression, and what it means.
type Use struct {
	// Parts are those of the *syntax.Name. The last Fields of them take fields from the column.
	Parts  []syntax.Ident
	Fields int
	Place
	Column Value
	// Owner is the select whose FROM clause has the column: Place.Select, or one around it. It is nil for a select
	// item read by its alias, a lambda's parameter, a word of the engine and a name that is unknown.
	Owner *syntax.Select
	// Table is the table that has the column. It is nil too for a key of USING, and where several open tables could.
	Table syntax.Table
	// Aggregated says that it is inside an aggregate, or inside a function that may be one.
	Aggregated bool
	alias      *alias
	// frame is that of Place.Select.
	frame *frame
}

// Alias is the item of a select list that the name reads, if it reads one.
func (u *Use) Alias() (item Item, reads bool) { return Item{u.alias}, u.alias != nil }

// Ident is the part of the name that names the column.
func (u *Use) Ident() syntax.Ident { return u.Parts[len(u.Parts)-1-u.Fields] }

// NamedQuery is a CTE.
type NamedQuery struct {
	Node *syntax.CTE
	// In is the query whose WITH has it.
	In   *syntax.Query
	Used bool
	// Tentative is as in Place.
	Tentative bool
}

// NodeRow is the row that a query, or a part of one, gives.
type NodeRow struct {
	Node syntax.Node
	Row
	// Tentative is as in Place.
	Tentative bool
}

// Source is a table of a FROM clause.
type Source struct {
	Node syntax.Table
	// Row has its columns, after an alias has renamed them.
	Row
	// CTE is set for the name of a CTE, and Table for that of any table of the warehouse.
	CTE   *syntax.CTE
	Table *Table
}

// ExprOf finds an expression's entry, or returns nil.
func (info *Info) ExprOf(e syntax.Expr) *Expr {
	return entry(info.Exprs, &info.exprAt, e, func(x *Expr) (syntax.Expr, bool) { return x.Node, x.Tentative })
}

// TypeOf is an expression's type, which may be unknown.
func (info *Info) TypeOf(e syntax.Expr) types.Type {
	if found := info.ExprOf(e); found != nil {
		return found.typ
	}
	return types.Type{}
}

// UseOf finds what a name means, or returns nil.
func (info *Info) UseOf(n *syntax.Name) *Use {
	return entry(info.Uses, &info.useAt, &n.Parts[0], func(u *Use) (*syntax.Ident, bool) { return &u.Parts[0], u.Tentative })
}

// RowOf finds the row of one of the nodes in Rows.
func (info *Info) RowOf(node syntax.Node) (Row, bool) {
	found := entry(info.Rows, &info.rowAt, node, func(r *NodeRow) (syntax.Node, bool) { return r.Node, r.Tentative })
	if found == nil {
		return Row{}, false
	}
	return found.Row, true
}

// SourceOf finds a table's entry, or returns nil.
func (info *Info) SourceOf(table syntax.Table) *Source {
	return entry(info.Sources, &info.sourceAt, syntax.Node(table), func(s *Source) (syntax.Node, bool) { return s.Node, false })
}

// Report adds a finding to the result, unless it has one of that code at that place, or MaxProblems of that severity.
func (info *Info) Report(p Problem) {
	info.binder.report(p)
	info.result.Problems = info.binder.problems
}

// Reported reports whether there is a finding of some code within a node, so that a rule can keep to one for a cause.
func (info *Info) Reported(code diag.Code, within syntax.Node) bool {
	return slices.ContainsFunc(info.binder.problems, func(p Problem) bool {
		return p.Code == code && within.Extent().Contains(p.Span)
	})
}

// positions finds the entries of a list by their node.
type positions[K comparable] struct {
	byNode map[K]int32
	asked  int
}

// mostScans is how many questions are answered by a scan, which is all that most queries get.
const mostScans = 12

// entry finds the last entry for a node that is not tentative, or else its first.
func entry[K comparable, E any](list []E, index *positions[K], node K, keyOf func(*E) (key K, tentative bool)) (found *E) {
	if index.asked++; index.asked <= mostScans {
		for i := range list {
			if key, tentative := keyOf(&list[i]); key == node && (!tentative || found == nil) {
				found = &list[i]
			}
		}
		return found
	}
	if len(index.byNode) == 0 {
		if index.byNode == nil {
			index.byNode = make(map[K]int32, len(list))
		}
		for i := range list {
			key, tentative := keyOf(&list[i])
			if _, listed := index.byNode[key]; !tentative || !listed {
				index.byNode[key] = int32(i)
			}
		}
	}
	if i, listed := index.byNode[node]; listed {
		return &list[i]
	}
	return nil
}

func (p *positions[K]) reset() {
	clear(p.byNode)
	p.asked = 0
}

// reset empties the lists and keeps their memory.
func (info *Info) reset() {
	info.exprAt.reset()
	info.useAt.reset()
	info.rowAt.reset()
	info.sourceAt.reset()
	info.Exprs, info.Calls, info.Uses, info.CTEs = info.Exprs[:0], info.Calls[:0], info.Uses[:0], info.CTEs[:0]
	info.Selects, info.Rows, info.Sources = info.Selects[:0], info.Rows[:0], info.Sources[:0]
	info.Input, info.Output, info.binder, info.result = nil, Row{}, nil, nil
}
