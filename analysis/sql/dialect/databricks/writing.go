package databricks

import "runnel/analysis/sql/dialect"

var writing = dialect.Writing{
	Array: "array(%s)",
	JSON:  "parse_json(%s)",
}
