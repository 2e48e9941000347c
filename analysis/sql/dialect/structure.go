package dialect

import "runnel/analysis/diag"

// Structure is what an engine asks of the shape of a query: its groups, aggregates, windows and subqueries.
type Structure struct {
	// Ungrouped is the severity of a column that is neither grouped nor aggregated, or 0 where that is allowed.
	Ungrouped diag.Severity
	// KeysDetermineColumns lets a table's primary key in GROUP BY stand for all its columns.
	KeysDetermineColumns bool
	// FoldsConstantColumns needs no grouping for a subquery's column that is a constant.
	FoldsConstantColumns bool
}
