package project

import (
	"cmp"
	"strconv"
	"strings"
)

// CompareVersions orders a model's versions as dbt does: as numbers if both are, and otherwise as text.
func CompareVersions(a, b string) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA != nil || errB != nil {
		return strings.Compare(a, b)
	}
	return cmp.Compare(x, y)
}
