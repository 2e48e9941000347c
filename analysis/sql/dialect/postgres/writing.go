package postgres

import "runnel/analysis/sql/dialect"

var writing = dialect.Writing{
	Array: "ARRAY[%s]",
	JSON:  "%s::JSONB",
}
