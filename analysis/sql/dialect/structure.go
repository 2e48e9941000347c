package dialect

import "runnel/analysis/diag"

// Structure is what an engine asks of the shape of a query: its groups, aggregates, windows and subqueries.
// The zero value asks nothing but what every engine does.
type Structure struct {
	// Unverified says that no engine has confirmed these rules. A breach is then a warning, unless the SQL standard
	// and the engine's manual both forbid it.
	Unverified bool

	// Ungrouped is the severity of a column that is neither grouped nor aggregated, or 0 where that is allowed.
	Ungrouped diag.Severity
	// KeysDetermineColumns lets a table's primary key in GROUP BY stand for all its columns.
	KeysDetermineColumns bool
	// FoldsConstantColumns needs no grouping for a subquery's column that is a constant.
	FoldsConstantColumns bool
	// HavingMakesGroup reads a select with HAVING and no GROUP BY as one of a single group.
	HavingMakesGroup bool
	// NoConstantsIn are those of GROUP BY and ORDER BY that refuse a string or a fraction as a key.
	NoConstantsIn Clause
	// NoGroupPositions reads a number in GROUP BY as a constant, and refuses it.
	NoGroupPositions bool
	// DistinctHidesColumns lets the ORDER BY of SELECT DISTINCT use only what is selected.
	DistinctHidesColumns bool
	// DistinctOnLeadsOrder needs ORDER BY to start with the keys of DISTINCT ON.
	DistinctOnLeadsOrder bool
	// DistinctHidesInCalls lets the ORDER BY of an aggregate with DISTINCT use only its arguments.
	DistinctHidesInCalls bool
	// OnlyOrderedSetsWithinGroup refuses WITHIN GROUP after an aggregate that takes no value from it, such as string_agg.
	OnlyOrderedSetsWithinGroup bool

	// NestedWindows lets a window function stand inside another.
	NestedWindows bool
	// HoldOffsets lists the window functions whose arguments may call lag and lead.
	HoldOffsets string
	// NeedOrder lists the window functions that need an ORDER BY, and TakeNoFrame those that refuse ROWS and RANGE.
	NeedOrder, TakeNoFrame string
	// NoDistinctWindows refuses DISTINCT in a call with OVER, and IgnoresDistinct takes it in a call that is no aggregate.
	NoDistinctWindows, IgnoresDistinct bool
	// NoVolatileWindowKeys names the versions that refuse random() in a window's PARTITION BY and ORDER BY, if any do.
	NoVolatileWindowKeys string
	// BackwardFrames lets a frame start after its end.
	BackwardFrames bool
	// QualifyNeedsWindow refuses QUALIFY in a select that has no window function.
	QualifyNeedsWindow bool

	// RowMakers lists the functions that make rows in a select list, and that no condition or aggregate may hold.
	RowMakers string
	// UniqueFields refuses a struct that gives two fields one name.
	UniqueFields bool
	// RowSubqueries reads a subquery of several columns as one value.
	RowSubqueries bool
	// StarNeedsFrom refuses a `*` in a select that reads no table.
	StarNeedsFrom bool
	// StrictStars refuses a `*` as an operand or as what sum adds up, one that excludes all its columns, and modifiers
	// that name a column twice.
	StrictStars bool
	// SpareCTENames lets a CTE list more names than its query has columns.
	SpareCTENames bool
	// UniqueAliases refuses two tables of one name in a FROM clause, even if no column is ambiguous.
	UniqueAliases bool
}

// Ranking and Offsets are the standard's window functions that depend on an order, besides row_number.
const (
	Ranking = "rank dense_rank percent_rank cume_dist ntile"
	Offsets = "lag lead"
)

// Certainty is the severity of a breach of a rule that not every engine has.
func (s *Structure) Certainty() diag.Severity {
	if s.Unverified {
		return diag.Warning
	}
	return diag.Error
}
