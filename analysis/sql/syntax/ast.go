// Package syntax reads the queries of every dialect with one grammar, and gives a tree for any text.
//
// The tree keeps what bears on names, types and lineage, and drops the rest (sort directions, hints, samples).
// Keywords never appear in it as names. Optional children are nil; a required expression that is missing is a *Bad.
package syntax

import "runnel/analysis/text"

// Node is any part of a tree.
type Node interface{ Extent() text.RenderedSpan }

// At is a node's place in the text.
type At struct{ Span text.RenderedSpan }

// Extent is the span from the node's first token to its last.
func (a *At) Extent() text.RenderedSpan { return a.Span }

// Ident is one part of a name. An absent one is the zero value; the part that is still to be typed
// after a dot has no name and an empty span at that place.
type Ident struct {
	// Name is as written, less quotes and escapes.
	Name string
	// Span includes the quotes. The parts of BigQuery's `a.b.c` each cover only their own letters.
	Span   text.RenderedSpan
	Quoted bool
	// Hole says that the name holds a template's hole, so it could be any name.
	Hole bool
}

// Tree is a parsed text.
type Tree struct {
	// Query is nil when the text holds no query. Of several statements it is the last query.
	Query *Query
	// NotQuery says that the text holds a statement of another kind, which was not parsed.
	NotQuery bool
	// Holes says that the text holds a hole.
	Holes bool
	// Recovered says that some text was skipped or assumed, for an error or because a hole hid the grammar.
	Recovered bool
	Errors    []Error
	arena     *arena
}

// Error is a syntax error that the engine is certain to report too.
type Error struct {
	Span    text.RenderedSpan
	Message string
	Help    string
	// Replacement, when not empty, mends the error if written over Span.
	Replacement string
	// Limit says that the text passes one of the parser's limits, and may be good SQL.
	Limit bool
}

// Query is a body with the clauses around it. It is also an Expr (a subquery) and a Body (a query in brackets).
type Query struct {
	At
	With      []*CTE
	Recursive bool
	// OpenWith says that a hole or an error may hide more CTEs.
	OpenWith bool
	// Scalars are ClickHouse's WITH expr AS name.
	Scalars []*Named
	Body    Body
	// OrderBy also holds the keys of SORT BY, CLUSTER BY, DISTRIBUTE BY and LIMIT BY, which see the same names.
	OrderBy []Expr
	// Directions is as long as OrderBy.
	Directions []Direction
	// Limits are the LIMIT, OFFSET and FETCH clauses, in written order.
	Limits []Limit
}

// CTE is one named query of a WITH.
type CTE struct {
	At
	Name    Ident
	Columns []Ident
	// Added are the columns that SEARCH and CYCLE clauses append.
	Added []Ident
	Query *Query
}

// Body is a *Select, *SetOp, *Values, *Query, *Hole or *Bad.
// TABLE t, FROM-first queries, DuckDB's PIVOT statement and pipes are all written as selects.
type Body interface {
	Node
	body()
}

// Select is one SELECT. Its span runs to the token that ends it, so that it holds a cursor after its last word.
type Select struct {
	At
	Distinct   bool
	DistinctOn []Expr
	Top        *Limit
	// AsStruct and AsValue are BigQuery's SELECT AS STRUCT and SELECT AS VALUE.
	AsStruct, AsValue bool
	Items             []Item
	From              []Join
	// Where includes PREWHERE.
	Where Expr
	// GroupBy writes ROLLUP, CUBE and GROUPING SETS as an Op of that name, whose brackets are OpRow.
	GroupBy []Expr
	// Grouped says that there is a GROUP BY, even one with no keys.
	Grouped, GroupByAll bool
	Having, Qualify     Expr
	Windows             []*Window
	// ConnectBy holds the conditions of START WITH and CONNECT BY.
	ConnectBy []Expr
	// OpenItems says that a hole or an error may hide or change output columns.
	OpenItems bool
	// OpenScope says that a hole or an error after the select list may hide tables or clauses.
	OpenScope bool
}

// Item is one entry of a select list. An Expr that is a bare *Hole with no alias may be any number of columns.
type Item struct {
	At
	Expr  Expr
	Alias Ident
	// Aliases are Spark's f(x) AS (a, b).
	Aliases []Ident
}

// SetOp is a chain of UNION, INTERSECT and EXCEPT, flat and in written order.
type SetOp struct {
	At
	Arms []Arm
}

// Arm is one operand of a SetOp, with the operator before it. The first arm has none.
type Arm struct {
	// Op is "union", "intersect" or "except".
	Op     string
	OpSpan text.RenderedSpan
	All    bool
	// ByName matches columns by name: BY NAME or CORRESPONDING.
	ByName bool
	// Mode is BigQuery's "inner", "left" or "full" before an operator that matches by name.
	Mode string
	// On lists the columns of BY NAME ON (...) or CORRESPONDING BY (...).
	On   []Ident
	Body Body
}

// Values is a VALUES list.
type Values struct {
	At
	Rows [][]Expr
}

// Join is one table of a FROM clause, and how it joins those before it.
type Join struct {
	Kind    JoinKind
	Natural bool
	// Asof is ASOF JOIN, and Apply is CROSS APPLY or OUTER APPLY.
	Asof, Apply bool
	// Keywords covers the words up to JOIN or APPLY.
	Keywords text.RenderedSpan
	Table    Table
	// On includes Snowflake's MATCH_CONDITION.
	On    Expr
	Using []Ident
}

// HasCondition reports whether the join has ON or USING.
func (j *Join) HasCondition() bool { return j.On != nil || j.Using != nil }

// JoinKind is the kind of a Join. ASOF and ANY joins count as the kind that they modify.
type JoinKind uint8

// The kinds of join. The first table of a FROM clause has JoinComma.
const (
	JoinComma JoinKind = iota
	JoinCross
	JoinInner
	JoinLeft
	JoinRight
	JoinFull
	// JoinSemi and JoinAnti only filter the tables before them, or, for the two on the right, are filtered by them.
	JoinSemi
	JoinAnti
	JoinRightSemi
	JoinRightAnti
	// JoinPositional pairs rows by their order.
	JoinPositional
	// JoinArray is one array of ClickHouse's ARRAY JOIN: a *TableFunc whose alias, if any, names the element.
	JoinArray
	// JoinLateralView is Spark's LATERAL VIEW: a *TableFunc.
	JoinLateralView
)

// Table is a *TableName, *Derived, *TableFunc, *Nested, *Pivot, *Match, *Hole or *Bad.
type Table interface {
	Node
	table()
}

// Alias names a table and, maybe, its columns.
type Alias struct {
	Name    Ident
	Columns []Ident
	// Types is empty or as long as Columns, as in AS t(a int, b text).
	Types []*Type
}

// TableName names a relation, a CTE or, in some dialects, an array column of an earlier table.
// A hole with an alias is a TableName whose one part is a hole.
type TableName struct {
	At
	Parts []Ident
	// NameSpan covers the parts, with their quotes.
	NameSpan text.RenderedSpan
	// File says that the name is a string or a stage.
	File  bool
	Alias Alias
	// Offset is the position column of BigQuery's WITH OFFSET or Redshift's AT.
	Offset Ident
}

// Derived is a subquery or a VALUES list used as a table.
type Derived struct {
	At
	Lateral bool
	Query   *Query
	Alias   Alias
}

// TableFunc is a call used as a table, such as UNNEST or FLATTEN, with any TABLE(...) around it removed.
type TableFunc struct {
	At
	Lateral bool
	// Expr is a *Call, except in ARRAY JOIN, TABLE('name') and Redshift's UNPIVOT x AS v AT k.
	Expr       Expr
	Alias      Alias
	Ordinality bool
	// Offset is the position column of WITH OFFSET, named "offset" when it has no alias, or of AT.
	Offset Ident
}

// Nested is a join in brackets.
type Nested struct {
	At
	From  []Join
	Alias Alias
}

// Pivot is a PIVOT or an UNPIVOT of a table, in the standard form or in DuckDB's statement form.
type Pivot struct {
	At
	Source  Table
	Unpivot bool
	// Aggregates are what a PIVOT computes.
	Aggregates []Item
	// On lists a PIVOT's FOR clauses. An UNPIVOT has one, with no Keys, whose In lists the columns it folds.
	On []PivotOn
	// GroupBy, when Grouped, lists the only other columns that a PIVOT keeps.
	GroupBy []Expr
	Grouped bool
	// Names and Values are the columns that an UNPIVOT makes.
	Names, Values []Ident
	Alias         Alias
}

// PivotOn is FOR keys IN (values). Several values in brackets are an OpRow.
type PivotOn struct {
	Keys []Expr
	In   []Item
	// Dynamic says that the values are not listed: ANY, a subquery, a hole, or no IN at all.
	Dynamic bool
}

// Match is MATCH_RECOGNIZE. Its expressions may qualify columns by Variables.
type Match struct {
	At
	Source               Table
	PartitionBy, OrderBy []Expr
	Directions           []Direction
	Measures             []Item
	AllRows              bool
	Variables            []Ident
	Define               []Expr
	Alias                Alias
}

func (*Query) body()  {}
func (*Select) body() {}
func (*SetOp) body()  {}
func (*Values) body() {}
func (*Hole) body()   {}
func (*Bad) body()    {}

func (*TableName) table() {}
func (*Derived) table()   {}
func (*TableFunc) table() {}
func (*Nested) table()    {}
func (*Pivot) table()     {}
func (*Match) table()     {}
func (*Hole) table()      {}
func (*Bad) table()       {}
