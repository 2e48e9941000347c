package dialect

// Clause is a part of a select, or a set of them.
type Clause uint16

// The clauses.
const (
	InSelect Clause = 1 << iota
	InFrom
	InOn
	InWhere
	InGroupBy
	InHaving
	InQualify
	InOrderBy

	AfterGrouping = InGroupBy | InHaving | InQualify
	Everywhere    = InSelect | InFrom | InOn | InWhere | AfterGrouping
)
