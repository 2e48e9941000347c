package trino

import "runnel/analysis/sql/dialect"

var writing = dialect.Writing{
	OffsetFirst: true,
}
