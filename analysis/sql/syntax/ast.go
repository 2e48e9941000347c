// Package syntax reads the queries of every dialect with one grammar, and gives a tree for any text.
//
// The tree is complete: Print gives back the text's tokens and comments. What bears on names, types or checks is in
// the fields of a node. The rest, such as a hint or a sample, is parsed by rules.txt and kept in the node's Spelling.
// Keywords never appear as names. Optional children are nil; a required expression that is missing is a *Bad.
//
// The tree holds a query as it is written. Package desugar turns shorthand, such as pipes, into plain selects.
package syntax

import "runnel/analysis/text"

// Node is any part of a tree.
type Node interface {
	Extent() text.RenderedSpan
	place() *At
}

// At is what every node has: its place in the text, and how it is written there.
type At struct {
	// Span leaves out the brackets around the node.
	Span text.RenderedSpan
	// Parens counts the round brackets around an expression or a query.
	Parens int32
	// Spelling is nil when the node's fields say how it is written.
	Spelling *Spelling
}

func (a *At) place() *At { return a }

func (a *At) parts() []Part {
	if a.Spelling == nil {
		return nil
	}
	return a.Spelling.Parts
}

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
	// Quote is the opening mark of a quoted name.
	Quote byte
	// SharesQuotes says that the quotes go on around the next part, as in `a.b.c`.
	SharesQuotes bool
	// Hole says that the name holds a template's hole, so it could be any name.
	Hole bool
}

// Tree is a parsed text.
type Tree struct {
	// Script is the root.
	Script Script
	// Query is nil when the text holds no query. Of several statements it is the last query.
	Query *Query
	// NotQuery says that the text holds a statement of another kind, which was not parsed.
	NotQuery bool
	// Holes says that the text holds a hole.
	Holes bool
	// Recovered says that some text was skipped or assumed, for an error or because a hole hid the grammar.
	Recovered bool
	// Shorthand says that the tree holds something that package desugar rewrites.
	Shorthand bool
	Comments  []Comment
	Errors    []Error
	// Refusals are constructs that were understood, but that the engine lacks. A tree with Errors has none.
	Refusals []Error
	reading  reading
	arena    *arena
}

// Grammar is the one that read the text. Of a union, it may be a member.
func (t *Tree) Grammar() *Grammar { return t.reading.grammar }

// Script is a whole text.
type Script struct {
	At
	// Statements are each a *Query or a *Bad, which holds the tokens of a statement of another kind.
	Statements []Node
}

// Comment is a comment, with its marks.
type Comment struct {
	Span text.RenderedSpan
	Text string
	// After is the number of tokens before it, comments aside.
	After int
	// StartsLine says that only white space comes before it on its line.
	StartsLine bool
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
	Modifiers
	Pipes []*Pipe
}

// Modifiers are the clauses that may end a query.
type Modifiers struct {
	OrderBy []Expr
	// Directions is as long as OrderBy.
	Directions []Direction
	// Limits are the LIMIT, OFFSET and FETCH clauses, in written order.
	Limits []Limit
	// OtherKeys are those of SORT BY, CLUSTER BY, DISTRIBUTE BY and LIMIT BY. Package desugar adds them to OrderBy.
	OtherKeys  []Expr
	OrderByAll bool
	// Serialized says that FOR XML or FOR JSON turns the rows into one value.
	Serialized bool
}

// CTE is one named query of a WITH.
type CTE struct {
	At
	Name    Ident
	Columns []Ident
	// Added are the columns that SEARCH and CYCLE clauses append.
	Added []Ident
	// Materialized is "materialized", "not materialized" or "".
	Materialized string
	Query        *Query
}

// Body is a *Select, *SetOp, *Values, *Query, *Hole or *Bad, or before desugaring an *AllRows.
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
	// TrailingComma follows the last item.
	TrailingComma bool
	// FromFirst says that FROM comes before the select list, and ImpliedStar that there is then no list.
	FromFirst, ImpliedStar bool
	From                   []Join
	Where                  Expr
	// MoreWhere are PREWHERE and the conditions after a hole. Package desugar adds them to Where.
	MoreWhere []Expr
	// GroupBy writes ROLLUP, CUBE and GROUPING SETS as an Op of that name, whose brackets are OpRow.
	GroupBy []Expr
	// GroupWith is the OpRollup or OpCube of WITH ROLLUP or WITH CUBE. Package desugar puts it around GroupBy.
	GroupWith string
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
	// Style is how the alias is written.
	Style AliasStyle
	// Aliases are Spark's f(x) AS (a, b).
	Aliases []Ident
}

// AliasStyle is how an alias is written.
type AliasStyle uint8

// The styles of alias.
const (
	// AliasAs is x AS a, AliasBare is x a, AliasEquals is a = x, and AliasColon is a: x.
	AliasAs AliasStyle = iota
	AliasBare
	AliasEquals
	AliasColon
)

// SetOp is a chain of UNION, INTERSECT and EXCEPT, flat and in written order.
type SetOp struct {
	At
	Arms []Arm
}

// Arm is one operand of a SetOp, with the operator before it. The first arm has none.
type Arm struct {
	At
	// Op is "union", "intersect" or "except".
	Op     string
	OpSpan text.RenderedSpan
	// All and Distinct say which of those words is written.
	All, Distinct bool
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

// AllRows is a query that is only a table: TABLE t, VALUES with an alias, or a PIVOT or UNPIVOT statement.
type AllRows struct {
	At
	// Keyword says that TABLE is written.
	Keyword bool
	Table   Table
}

// Pipe is one operator of a pipe query. It fills the fields that its syntax has.
type Pipe struct {
	At
	// Operator is its first word in lower case, or "join", "pivot" or "union" for any operator of those kinds.
	Operator                    string
	Distinct, AsStruct, AsValue bool
	// Items are those of SELECT, EXTEND and AGGREGATE, the new values of SET, the old names of RENAME, and what DROP drops.
	Items []Item
	// Keys are the GROUP BY of AGGREGATE.
	Keys    []Item
	Windows []*Window
	Where   Expr
	Joins   []Join
	// Reshape is a *Pivot or a *Match. The Source of the innermost is nil: it is the rows so far.
	Reshape Table
	Arms    []Arm
	// Alias is the name of AS.
	Alias Ident
	Modifiers
	// Open says that the columns which it gives can't be known.
	Open bool
}

func (*Query) body()   {}
func (*Select) body()  {}
func (*SetOp) body()   {}
func (*Values) body()  {}
func (*AllRows) body() {}
func (*Hole) body()    {}
func (*Bad) body()     {}
