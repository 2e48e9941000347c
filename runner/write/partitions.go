package write

import (
	"context"
	"fmt"
	"strings"
)

// inNewPartitions is the condition on the old rows that Overwrite removes. Null is a partition like any other.
// It is written with IN, which every engine can hash, and so once for each way in which the new rows have nulls.
func (m *merger) inNewPartitions(ctx context.Context) (string, error) {
	if len(m.Replaced) > 0 {
		return fmt.Sprintf("(%s) in (%s)", m.Partitions[0], strings.Join(m.Replaced, ", ")), nil
	}
	if len(m.Partitions) == 0 {
		return "1 = 1", nil
	}
	_, patterns, err := m.Fetch(ctx, fmt.Sprintf("select distinct %s from %s", join(m.Partitions, "case when (%s) is null then 1 end", ", "), m.delta), -1)
	conditions := []string{"1 = 0"}
	for _, pattern := range patterns {
		var values, nulls []string
		for i, partition := range m.Partitions {
			if pattern[i] == nil {
				values = append(values, partition)
			} else {
				nulls = append(nulls, partition)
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
