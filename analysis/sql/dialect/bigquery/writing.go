package bigquery

import (
	"fmt"
	"strings"

	"runnel/analysis/sql/dialect"
)

var writing = dialect.Writing{
	StartOf: startOf,
	Later:   "%s + interval %d %s",
	JSON:    "JSON %s",
}

func startOf(time, grain string) string {
	return fmt.Sprintf("timestamp_trunc(cast(%s as timestamp), %s)", time, strings.Replace(grain, "week", "isoweek", 1))
}
