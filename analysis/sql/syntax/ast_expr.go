package syntax

import "runnel/analysis/text"

// Expr is a *Name, *Literal, *Op, *Call, *Cast, *Case, *Field, *Lambda, *Named, *Star, *Query, *Hole or *Bad,
// or before desugaring a *Comprehension or a *Let. Brackets around one expression are its Parens.
type Expr interface {
	Node
	expr()
}

// Name is a dotted name: a column, maybe with its table before it and struct fields after it.
// Words that are names to the grammar stay names: current_date, sysdate, and the day of dateadd(day, 1, x).
type Name struct {
	At
	Parts []Ident
}

// Literal is a constant.
type Literal struct {
	At
	Kind LiteralKind
	// Text is as written, but a string has lost its prefix and outer quotes. Escapes are kept.
	Text string
	// Prefix is, in lower case, what comes before a string's quote: "e", "n", "r", "x", "b", "rb" or "u&".
	Prefix string
	// Quote is the mark on each side of a string.
	Quote string
	// Next is a string that follows this one and continues its value.
	Next *Literal
}

// LiteralKind is the kind of a Literal.
type LiteralKind uint8

// The kinds of literal.
const (
	LitNull LiteralKind = iota
	LitBool
	LitNumber
	LitString
	// LitBytes is x'00' or b'a'. 0x00 is a LitNumber.
	LitBytes
	// LitParam is a parameter or variable: ?, $1, :a, @a, and DuckDB's #1.
	LitParam
	// LitWord is a keyword given as an argument, such as the year of EXTRACT(year FROM x), or DEFAULT.
	LitWord
)

// Op is an operator and its operands. A chain of one operator, as a + b + c, is one node.
type Op struct {
	At
	// Op is a symbol as written ("+", "||", "->>"; "-" with one operand is negation; != is "<>" and == is "="),
	// or one of the constants below. Negated forms, such as NOT IN, are the plain form with Not set.
	Op   string
	Not  bool
	Args []Expr
	// Word is the operator as written, in lower case, where Op stands for several: "ilike" or "similar to" for OpLike,
	// "all" for OpAny, "!=" for "<>". For OpIs it is what is tested, as "null" or "true".
	Word string
	// OpSpan is the first token of an infix operator.
	OpSpan text.RenderedSpan
	// Escape is the ESCAPE of an OpLike.
	Escape Expr
}

// Operators that are words or brackets.
const (
	OpAnd = "and"
	OpOr  = "or"
	OpXor = "xor"
	OpNot = "not"
	// OpIs is IS NULL, IS TRUE, IS JSON and the like, with one operand, or SQLite's a IS b.
	OpIs           = "is"
	OpDistinctFrom = "is distinct from"
	// OpIn has the tested value and then the list's items, or a *Query, or one other expression.
	OpIn = "in"
	// OpInTable is x IN name, where the name, which is the second operand, may be a table or a column.
	OpInTable = "in table"
	OpBetween = "between"
	// OpLike is LIKE, ILIKE, RLIKE, REGEXP, GLOB, MATCH and SIMILAR TO.
	OpLike     = "like"
	OpOverlaps = "overlaps"
	OpExists   = "exists"
	// OpAny is ANY, SOME or ALL, on the right of a comparison.
	OpAny        = "any"
	OpDiv        = "div"
	OpMod        = "%"
	OpCollate    = "collate"
	OpAtTimeZone = "at time zone"
	// OpPrior is PRIOR or CONNECT_BY_ROOT.
	OpPrior = "prior"
	// OpIndex is a[i], and OpSlice is a[i:j] with the bounds that are written.
	OpIndex = "index"
	OpSlice = "slice"
	// OpRow is (a, b) or ().
	OpRow = "row"
	// OpArray is [a, b] or ARRAY[a, b]. ARRAY(SELECT ...) is a Call.
	OpArray = "array"
	// OpStruct is {'a': 1}; its operands are *Named. STRUCT(1 AS a) is a Call whose arguments are.
	OpStruct = "struct"
	// OpMap is MAP {k: v}, or braces whose keys are computed; keys and values alternate.
	OpMap          = "map"
	OpRollup       = "rollup"
	OpCube         = "cube"
	OpGroupingSets = "grouping sets"
	// OpUnknown holds expressions that a hole, an error or an unusual operator joins in a way that isn't known.
	OpUnknown = "unknown"
)

// Call is any call. Keyword forms are written with plain arguments: EXTRACT(year FROM x) as extract(year, x),
// TRIM(BOTH a FROM b) as trim(b, a), SUBSTRING(a FROM b FOR c) as substring(a, b, c), POSITION(a IN b) as
// position(a, b). Their keywords are in the Spelling.
type Call struct {
	At
	// Qualifier is what precedes the name: a schema, SAFE, or in DuckDB maybe a column, as in name.upper().
	Qualifier []Ident
	Func      Ident
	// Method says that it is written (x).f(y).
	Method bool
	// Args holds a *Star for count(*), and *Named for named arguments. For (x).f(y) it starts with x.
	Args []Expr
	// Params are the first brackets of ClickHouse's quantile(0.5)(x).
	Params   []Expr
	Distinct bool
	// OrderBy is from inside the brackets or, when WithinGroup, from after them.
	OrderBy     []Expr
	Directions  []Direction
	WithinGroup bool
	// Nulls is "ignore" or "respect".
	Nulls string
	// NullsAfter says that it is written after the brackets.
	NullsAfter bool
	// GroupBy is that of an aggregate of aggregates: avg(sum(x) GROUP BY y).
	GroupBy []Expr
	// Limit is the LIMIT inside an aggregate.
	Limit Expr
	// Filter is FILTER (WHERE x), or BigQuery's HAVING MAX x.
	Filter Expr
	Over   *Window
}

// Window is an OVER clause or an entry of a WINDOW clause.
type Window struct {
	At
	// Name is what a WINDOW clause defines, and Base is the window that this one refers to.
	Name, Base Ident
	// Bare says that it is only the name of Base, with no brackets.
	Bare                 bool
	PartitionBy, OrderBy []Expr
	Directions           []Direction
	// Unit is "rows", "range" or "groups", or "" when there is no frame. With no BETWEEN, End is NoBound.
	Unit       string
	Start, End Bound
	// Frame holds the offsets of the bounds that have one.
	Frame []Expr
}

// Cast is CAST, TRY_CAST, SAFE_CAST or ::, a typed literal such as DATE '2020-01-01', an INTERVAL, or ARRAY<T>[...].
type Cast struct {
	At
	Expr Expr
	Type *Type
	Try  bool
	Form CastForm
	// Word is the function of a CastCall or a CastConvert, in lower case.
	Word string
	// Format is that of CAST(x AS t FORMAT f), the style of CONVERT or the culture of PARSE.
	Format Expr
}

// CastForm is how a Cast is written.
type CastForm uint8

// The forms of cast.
const (
	// CastCall is CAST(x AS t), TRY_CAST and SAFE_CAST.
	CastCall CastForm = iota
	// CastOperator is x::t.
	CastOperator
	// CastConvert is CONVERT(t, x).
	CastConvert
	// CastLiteral is DATE '2020-01-01'.
	CastLiteral
	// CastInterval is INTERVAL x DAY. Its Type holds the units.
	CastInterval
	// CastConstructor is ARRAY<t>[x] or STRUCT<t>(x).
	CastConstructor
)

// Type is a type as written.
type Type struct {
	At
	// Name is in lower case with single spaces and without brackets: "timestamp with time zone".
	// T[] and T ARRAY are "array" with one element.
	Name string
	// Schema is, in lower case, the part before the last dot of a qualified name.
	Schema string
	// Written is the first word as written. It is empty in T[].
	Written string
	// Params are the numbers, strings and other constants in brackets.
	Params []string
	// Elems are the types in brackets or angle brackets.
	Elems  []*Type
	Angles bool
	// Unit and ToUnit are an interval's, as in DAY TO SECOND, in lower case.
	Unit, ToUnit string
	// Field names this type within a struct, row or tuple.
	Field Ident
	// Hole says that the type isn't known, for a hole or an error.
	Hole bool
}

// Case is a CASE expression, or a ? b : c. When and Then are equally long.
type Case struct {
	At
	Operand    Expr
	When, Then []Expr
	Else       Expr
}

// Field takes a member of a value that is no plain name: f(x).a, t.1, or a step of a:b.c.
type Field struct {
	At
	Expr Expr
	Name Ident
	// Path says that the step was written with a colon.
	Path bool
}

// Lambda is a function given as an argument.
type Lambda struct {
	At
	Params []Ident
	Body   Expr
	// MaybeJSON says that the dialect could also read it as the JSON operator on a column: f(a -> b).
	MaybeJSON bool
	// Keyword says that it is written lambda x: y.
	Keyword bool
}

// Named is an expression with a name: name => x, name := x, {'name': x}, or x AS name among arguments.
type Named struct {
	At
	Name Ident
	Expr Expr
	// As says that it was written with AS, which in ClickHouse defines an alias for the whole select.
	As bool
	// Mark is otherwise what follows the name: "=>", ":=" or ":".
	Mark string
}

// Star is *, t.*, (x).* or COLUMNS(...), with its modifiers.
type Star struct {
	At
	Qualifier []Ident
	// Of is the value whose fields are taken, when that is no plain name.
	Of Expr
	// Except lists the columns of EXCEPT or EXCLUDE.
	Except []*Name
	// Exclude says which of the two words is written.
	Exclude bool
	// Replace is REPLACE (expr AS name), and Rename is RENAME (column AS name).
	Replace, Rename []Item
	// Columns says that it was written COLUMNS(...), so that the expression around it is repeated for each column.
	Columns bool
	// Dynamic says that a pattern, a lambda, APPLY or a hole picks or renames the columns.
	Dynamic bool
}

// Comprehension is [result FOR params IN list IF condition].
type Comprehension struct {
	At
	Result, List, Condition Expr
	Params                  []Ident
}

// Let is WITH(a AS x, result).
type Let struct {
	At
	Names  []Ident
	Values []Expr
	Result Expr
}

// Hole is text that a template could not produce. It is an Expr, a Table and a Body.
type Hole struct {
	At
	// Index is what text.FindHole gives.
	Index int
	// Word is the whole word that holds it.
	Word string
}

// Bad stands where something is missing or was not understood. It is an Expr, a Table and a Body.
type Bad struct{ At }

func (*Name) expr()          {}
func (*Literal) expr()       {}
func (*Op) expr()            {}
func (*Call) expr()          {}
func (*Cast) expr()          {}
func (*Case) expr()          {}
func (*Field) expr()         {}
func (*Lambda) expr()        {}
func (*Named) expr()         {}
func (*Star) expr()          {}
func (*Query) expr()         {}
func (*Comprehension) expr() {}
func (*Let) expr()           {}
func (*Hole) expr()          {}
func (*Bad) expr()           {}
