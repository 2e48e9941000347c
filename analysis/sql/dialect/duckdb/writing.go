package duckdb

import "runnel/analysis/sql/dialect"

var writing = dialect.Writing{
	StarReplace: true,
}
