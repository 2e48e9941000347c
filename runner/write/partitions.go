package write

import (
	"context"
	"fmt"
	"strings"
)

// inNewPartitions is the condition on the old rows that Overwrite removes. Null is a partition like any other.
func (m *merger) inNewPartitions(ctx context.Context) (string, error) {
	if len(m.Replaced) > 0 {
		return fmt.Sprintf("(%s) in (%s)", m.Partitions[0], strings.Join(m.Replaced, ", ")), nil
	}
	if len(m.Partitions) == 0 {
		return "1 = 1", nil
	}
	return m.amongNewRows(ctx, m.Partitions)
}

// amongNewRows is the condition that a new row has the same values of some expressions, where null matches null.
// Trino's MERGE takes no correlated subquery, so it is an IN for each way in which the new rows have nulls.
func (m *merger) amongNewRows(ctx context.Context, expressions []string) (string, error) {
	_, patterns, err := m.Fetch(ctx, fmt.Sprintf("select distinct %s from %s", join(expressions, "case when (%s) is null then 1 end", ", "), m.delta), -1)
	conditions := []string{"1 = 0"}
	for _, pattern := range patterns {
		var values, nulls []string
		for i, expression := range expressions {
			if pattern[i] == nil {
				values = append(values, expression)
			} else {
				nulls = append(nulls, expression)
			}
		}
		condition := "1 = 1" + join(nulls, " and (%s) is null", "")
		if len(values) > 0 {
			condition += fmt.Sprintf(" and (%s) in (select %[1]s from %s where %s)", strings.Join(values, ", "), m.delta, condition)
		}
		conditions = append(conditions, condition)
	}
	return "(" + strings.Join(conditions, " or ") + ")", err
}
