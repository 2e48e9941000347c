package syntax

// Direction is how one key of an ORDER BY sorts. The zero value is a key with nothing written after it.
type Direction struct {
	Order SortOrder
	Nulls NullsOrder
	// Other says that package desugar took the key from Modifiers.OtherKeys.
	Other bool
}

// SortOrder is ASC or DESC.
type SortOrder uint8

// The sort orders.
const (
	OrderUnstated SortOrder = iota
	Ascending
	Descending
)

// NullsOrder is NULLS FIRST or NULLS LAST.
type NullsOrder uint8

// The places of nulls.
const (
	NullsUnstated NullsOrder = iota
	NullsFirst
	NullsLast
)

// Limit is one clause that picks rows by their position.
type Limit struct {
	At
	Kind LimitKind
	// Count is nil in LIMIT ALL and in FETCH FIRST ROW ONLY.
	Count Expr
	// Skip is the m of LIMIT m, n.
	Skip              Expr
	Percent, WithTies bool
}

// LimitKind is the keyword of a Limit.
type LimitKind uint8

// The kinds of limit.
const (
	LimitRows LimitKind = iota
	LimitOffset
	LimitFetch
	LimitTop
)

// Bound is one end of a window's frame.
type Bound uint8

// The bounds, in the order of the rows that they name. Preceding and Following have an offset.
const (
	NoBound Bound = iota
	UnboundedPreceding
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)
