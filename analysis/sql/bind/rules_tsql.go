package bind

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect/tsql"
	"runnel/analysis/sql/types"
)

func init() {
	rulesOf[tsql.Dialect] = &rules{
		traits:    bareDateParts | implicitRecursion | dottedFields,
		ambiguous: diag.Error, duplicate: diag.Error, ungrouped: diag.Error, unnamed: likeTrino,
		niladic: niladic(types.Timestamp, "current_user session_user system_user user", ""), pseudoPrefixes: []string{"$"},
	}
}
