package syntax

import "runnel/analysis/text"

// Join is one table of a FROM clause, and how it joins those before it.
type Join struct {
	At
	Kind    JoinKind
	Natural bool
	// Explicit says that the optional INNER or OUTER is written.
	Explicit bool
	// Asof is ASOF JOIN, and Apply is CROSS APPLY or OUTER APPLY.
	Asof, Apply bool
	// Keywords covers the words up to JOIN or APPLY.
	Keywords text.RenderedSpan
	Table    Table
	On       Expr
	// MoreOn are MATCH_CONDITION and the later conditions of a JOIN b JOIN c ON x ON y. Package desugar adds them to On.
	MoreOn []Expr
	Using  []Ident
}

// HasCondition reports whether the join has ON or USING.
func (j *Join) HasCondition() bool { return j.On != nil || j.MoreOn != nil || j.Using != nil }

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
	Name Ident
	// Bare says that no AS is written.
	Bare    bool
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
	// Steps says that subscripts and members follow the name, as in Redshift's t.lines[0].tags.
	Steps bool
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
	// Names and Values are the columns that an UNPIVOT makes. Package desugar supplies those that a statement leaves out.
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

func (*TableName) table() {}
func (*Derived) table()   {}
func (*TableFunc) table() {}
func (*Nested) table()    {}
func (*Pivot) table()     {}
func (*Match) table()     {}
func (*Hole) table()      {}
func (*Bad) table()       {}
