// Package bind resolves the names in a query, and infers its columns, their types and their lineage.
package bind

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// Input is a parsed query and what it may refer to.
type Input struct {
	Tree *syntax.Tree
	// SQL is the text that Tree was parsed from.
	SQL     string
	Dialect *dialect.Dialect
	Catalog Catalog
	// Holes gives the reason for each hole, by its index.
	Holes []string
	// Preamble is SQL that runs before the query, such as a sql_header, and may declare variables.
	Preamble string
	// Declared, if set, finds a function that the project defines, and gives its result's type if that is known.
	Declared func(name string) (result types.Type, found bool)
	// Transient says that the result is never stored as a table or view, so that its columns may share a name.
	Transient bool
	// Detail asks for Result.Detail.
	Detail bool
	// Mark picks expressions to trace to the outputs that they flow into: see ColumnLineage.Marked. It may be nil.
	Mark func(syntax.Expr) bool
}

// Signature is all that dependants see of a relation. It holds no position and no lineage,
// so an edit that leaves it equal stops there.
type Signature struct {
	Columns []Column
	// Closed says that there are no other columns. OpenBecause otherwise gives the reason, for hover.
	Closed      bool
	OpenBecause string
	// Advisory says that the columns rest on a catalog, which may be old: a missing one is a warning at most.
	Advisory bool
	// Tolerated are names that are not reported missing: what a misspelt column probably meant,
	// or what another version of the engine calls a column.
	Tolerated []string
	// Rows is what is known of the rows, or nil. The binder leaves it to package grain.
	Rows *facts.Facts
}

// Facts is Rows, and never nil.
func (s *Signature) Facts() *facts.Facts { return cmp.Or(s.Rows, facts.None) }

// Equal reports whether dependants would see no difference between two signatures.
func (s *Signature) Equal(other *Signature) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.Closed == other.Closed && s.OpenBecause == other.OpenBecause && s.Advisory == other.Advisory &&
		slices.Equal(s.Columns, other.Columns) && slices.Equal(s.Tolerated, other.Tolerated) && s.Facts().Equal(other.Facts())
}

// Find looks for a column as a person names it in YAML or on the command line: in any letter case, though
// the engine's own reading wins, or in the dialect's quotes.
func (s *Signature) Find(d *dialect.Dialect, name string) (index int, found bool) {
	bare := strings.Trim(name, "\"`")
	quoted := len(bare) == len(name)-2
	if !quoted {
		bare = name
	}
	index = -1
	for i, column := range s.Columns {
		if !strings.EqualFold(column.Name, bare) {
			continue
		}
		if d.Key(column.Name, column.Exact) == d.Key(bare, quoted) {
			return i, true
		}
		if index < 0 {
			index = i
		}
	}
	return index, index >= 0
}

// Column is an output column.
type Column struct {
	Name string
	Type types.Type
	// Exact says that the name's letter case is fixed, as by quotes, rather than folded by the engine.
	Exact bool
	// Basis says whether the type is certain.
	Basis types.Basis
}

// Table is a node of the project as a query sees it.
type Table struct {
	// Node is "" for the query's own relation (`this`), which gives no lineage. See also HardCodedName.
	Node project.ID
	// Name is what messages call it. Identifier is its name in the warehouse, which qualifies columns without an alias.
	Name, Identifier string
	// AnyName says that Identifier is not known, so that any qualifier could mean the table.
	AnyName bool
	// Stored says that its own query is refused if two columns share a name, which is then not reported here too.
	Stored bool
	// Keyless says that it is a view or the like, which can have no primary key. PrimaryKey is one that the project declares.
	Keyless    bool
	PrimaryKey []string
	// Documented says that its columns are those that its YAML lists.
	Documented bool
	*Signature
}

// Catalog finds the table whose name stands in a FROM clause exactly as written, or returns nil.
type Catalog func(written string) *Table

// Kind is how a column comes from another. Along a path the greatest of the first four wins.
type Kind uint8

// The kinds of lineage edge.
const (
	Direct Kind = iota
	Renamed
	Derived
	Aggregated
	Joined
	Filtered
)

func (k Kind) String() string {
	return [...]string{"DIRECT", "RENAMED", "DERIVED", "AGGREGATED", "JOINED", "FILTERED"}[k]
}

// Origin is a column of an upstream node, with CTEs and subqueries folded away.
type Origin struct {
	// Node may be the id of a hard-coded table: see HardCodedName.
	Node   project.ID
	Column string
	// Path is the struct field or JSON path that was taken from the column, if any.
	Path string
	Kind Kind
}

// Lineage is one step upstream, for every column of a Signature.
type Lineage struct {
	// Columns is parallel to Signature.Columns.
	Columns []ColumnLineage
	// Passthrough are the open nodes whose unlisted columns a `*` hands on under their own names.
	Passthrough []project.ID
	// Conditions are the columns used to join or filter; Uses are those read in any other way without reaching an output.
	Conditions, Uses []Origin
	// HardCoded are the tables that the query names with no ref or source.
	HardCoded []project.ID
}

// Origins yields every upstream column that is read in any way, maybe more than once.
func (l *Lineage) Origins() iter.Seq[Origin] {
	return func(yield func(Origin) bool) {
		all := func(origins []Origin) bool {
			for _, origin := range origins {
				if !yield(origin) {
					return false
				}
			}
			return true
		}
		for _, column := range l.Columns {
			if !all(column.From) {
				return
			}
		}
		_ = all(l.Conditions) && all(l.Uses)
	}
}

// ColumnLineage is where one output column comes from. A constant has neither origins nor a reason.
type ColumnLineage struct {
	From []Origin
	// Stop says why the trace is not whole: a hole, a table function. When the column is in just one
	// of several open relations, From has each candidate and Stop says so.
	Stop string
	// Marked says that an expression which Input.Mark picked flows into the column.
	Marked bool
}

// Problem is a finding in rendered SQL. The compiler maps it to the template and adds "Did you mean".
type Problem struct {
	Code     diag.Code
	Severity diag.Severity
	Span     text.RenderedSpan
	Message  string
	Help     string
	// Name is the unknown name at Span, and Candidates are the names that could stand there, spelled for the dialect.
	Name       string
	Candidates []string
	// Fix, if it has a title, mends the problem. It is offered only where the template has that text as it stands.
	Fix Fix
	// Related are other places that explain the problem.
	Related []Note
	// OnlyIfWritten drops the problem unless the template has the text at Span as it stands.
	OnlyIfWritten bool
}

// Fix replaces a span of rendered SQL.
type Fix struct {
	Title   string
	Span    text.RenderedSpan
	NewText string
}

// Note points at a place in rendered SQL.
type Note struct {
	Span    text.RenderedSpan
	Message string
	// Join, if set, takes the place of Span.
	Join *diag.JoinOf
}

// Result is what binding a query gives.
type Result struct {
	Signature *Signature
	Lineage   Lineage
	// Spans is parallel to Signature.Columns: where the query last names each, or else the `*` that brings it.
	Spans []text.RenderedSpan
	// Joins are the places of the joins that Signature.Rows blames for repeating rows, indexed by its numbers for them.
	Joins []text.RenderedSpan
	// Unresolved is "" when the model counts as resolved, and otherwise one of a few short reasons to group by.
	Unresolved string
	Problems   []Problem
	// Info is nil when there is no query, or it is past a limit.
	Info *Info
	// Detail is nil unless Input.Detail asked for it.
	Detail *Detail
}
