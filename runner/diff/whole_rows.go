package diff

import (
	"context"
	"fmt"
	"strings"

	"runnel/analysis/sql/types"
)

// compareWholeRows counts how often each distinct row is on each side, so that a row which repeats counts every time.
func (c *comparison) compareWholeRows(ctx context.Context) error {
	shared := c.shared()
	var old, now []string
	for _, i := range shared {
		old, now = append(old, fmt.Sprintf("%s as v%d", c.pairs[i].oldValue, i)), append(now, fmt.Sprintf("%s as v%d", c.pairs[i].newValue, i))
	}
	values := list(shared, "v%[1]d", ", ")
	grouped := fmt.Sprintf(`(select %s, sum(is_old) as old_rows, sum(1 - is_old) as new_rows,
  case when sum(1 - is_old) > sum(is_old) then 1 when sum(1 - is_old) < sum(is_old) then 2 else 0 end as change
from (select %s, 1 as is_old from %s compared
union all
select %s, 0 as is_old from %s compared) sides group by %[1]s)`,
		values, strings.Join(old, ", "), c.oldFrom, strings.Join(now, ", "), c.newFrom)
	totals, err := c.fetch(ctx, "select change, sum(old_rows) as old_rows, sum(new_rows) as new_rows from "+grouped+" distinct_rows group by change")
	if err != nil {
		return err
	}
	counts := &c.result.Rows
	for _, total := range totals {
		oldRows, newRows := total.number("old_rows"), total.number("new_rows")
		same := min(oldRows, newRows)
		counts.Added, counts.Removed, counts.Same = counts.Added+newRows-same, counts.Removed+oldRows-same, counts.Same+same
	}
	if counts.Added+counts.Removed == 0 || c.samples <= 0 {
		return nil
	}
	rows, err := c.fetch(ctx, firstOfEachChange(grouped, c.orderOf(shared), c.samples))
	for _, row := range rows {
		sample := Sample{Change: changes[row.number("change")]}
		if sample.Change == Added {
			sample.New = c.values(row, "v")
		} else {
			sample.Old = c.values(row, "v")
		}
		c.result.Samples = append(c.result.Samples, sample)
	}
	return err
}

// orderOf sorts by the columns of plain types, since an engine may be able to group others and not to order them.
func (c *comparison) orderOf(columns []int) string {
	order := "change"
	for _, i := range columns {
		if c.pairs[i].kind != types.Other || c.db.Untyped {
			order += fmt.Sprint(", v", i)
		}
	}
	return order
}
