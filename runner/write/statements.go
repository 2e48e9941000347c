package write

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// merger writes the statements of a Change.
type merger struct {
	*engine.Session
	Change
	delta   string
	columns []engine.Column

	// keys and cursor are SQL.
	keys   []string
	cursor string
	// nullKeys says that a new row has a null in its key. Matching on those is slower, so it is done only then.
	nullKeys bool
	// matchOld says that some new rows may be in the destination already, where nothing deletes them.
	matchOld bool
	// late are the columns that the old rows may lack a value for, having been written before the column was.
	late map[string]bool
}

// inspect resolves the names in the change, and asks the new rows what the statements must allow for.
func (m *merger) inspect(ctx context.Context, destination string, added []engine.Column) (err error) {
	if err = m.resolveKeys(); err != nil {
		return err
	}
	if m.Strategy == Merge && len(m.keys) == 0 {
		m.Strategy = Append
	}
	if m.Cursor != nil {
		if err = m.inspectCursor(ctx); err != nil {
			return err
		}
	}
	if m.matchOld && len(m.keys) == 0 {
		return m.findLateColumns(ctx, destination, added)
	}
	if m.Strategy != Merge {
		return nil
	}
	repeated := fmt.Sprintf("exists (select 1 from %s %s where %s) group by %s having count(*) > 1", destination, Old, m.sameKey(), strings.Join(m.keys, ", "))
	clash, err := m.exists(ctx, m.delta+" "+New, repeated)
	if clash {
		return refuse("several new rows have the same unique_key, so it is not known which one updates the table")
	}
	return err
}

func (m *merger) resolveKeys() error {
	for _, key := range m.Keys {
		parts := strings.Split(key, ",")
		if slices.ContainsFunc(parts, func(part string) bool { _, found := Find(m.columns, part); return !found }) {
			if m.Strategy != DeleteInsert || m.Cursor != nil {
				return refuse("unique_key %s is not a column of the model", key)
			}
			m.keys = append(m.keys, key)
			continue
		}
		for _, part := range parts {
			column, _ := Find(m.columns, part)
			m.keys = append(m.keys, m.Dialect.QuoteIdent(column.Name))
		}
	}
	return nil
}

func (m *merger) inspectCursor(ctx context.Context) (err error) {
	column, found := Find(m.columns, m.Cursor.Column)
	if !found {
		return refuse("the cursor %s is not a column of the model", m.Cursor.Column)
	}
	switch m.cursor = m.Dialect.QuoteIdent(column.Name); {
	case m.Strategy == Append:
		m.matchOld = true
	case len(m.keys) > 0:
		m.nullKeys, err = m.exists(ctx, m.delta, join(m.keys, "%s is null", " or "))
	default:
		m.matchOld, err = m.exists(ctx, m.delta, m.outsideWindow())
	}
	return err
}

// findLateColumns takes a column for late when more old rows than new ones have a null in it.
func (m *merger) findLateColumns(ctx context.Context, destination string, added []engine.Column) error {
	m.late = map[string]bool{}
	for _, column := range added {
		m.late[m.Dialect.QuoteIdent(column.Name)] = true
	}
	shared := slices.DeleteFunc(m.names(), func(name string) bool { return m.late[name] })
	nulls := "select " + join(shared, "count(*) - count(%s)", ", ") + " from "
	_, old, err := m.Fetch(ctx, nulls+destination+" where "+m.overlap(), 1)
	if err != nil {
		return err
	}
	_, fresh, err := m.Fetch(ctx, nulls+m.delta, 1)
	if err != nil {
		return err
	}
	for i, name := range shared {
		m.late[name] = old[0][i].(int64) > fresh[0][i].(int64)
	}
	return nil
}

// overlap is the condition on the old rows that may be among the new ones.
func (m *merger) overlap() string {
	overlap := fmt.Sprintf("(%s >= (select min(%[1]s) from %s) or %[1]s is null)", m.cursor, m.delta)
	if m.Strategy == DeleteInsert {
		overlap += " and " + m.outsideWindow()
	}
	return overlap
}

func (m *merger) exists(ctx context.Context, from, condition string) (bool, error) {
	one, err := m.Value(ctx, fmt.Sprintf("select 1 from %s where %s limit 1", from, condition))
	return one != nil, err
}

func (m *merger) outsideWindow() string {
	return fmt.Sprintf("not coalesce(%s, false)", m.Cursor.Within(m.cursor))
}

// join writes each item by a format, which may use it several times as %[1]s.
func join(items []string, format, separator string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = fmt.Sprintf(format, item)
	}
	return strings.Join(written, separator)
}

func (m *merger) names() []string {
	names := make([]string, len(m.columns))
	for i, column := range m.columns {
		names[i] = m.Dialect.QuoteIdent(column.Name)
	}
	return names
}

func (m *merger) statements(table string) []string {
	insert := fmt.Sprintf("insert into %s (%s) ", table, m.ColumnList(m.columns))
	switch doomed := m.doomed(); {
	case m.Strategy == Merge:
		return m.upsert(table, insert)
	case doomed == "":
		return []string{insert + m.fresh(table)}
	case m.Transactions:
		return []string{fmt.Sprintf("delete from %s as %s where %s", table, Old, doomed), insert + m.fresh(table)}
	default:
		return []string{m.deleteAndInsertAtOnce(table, doomed)}
	}
}

// sameKey is the condition that an old row and a new one are the same.
func (m *merger) sameKey() string {
	equals := " = "
	if m.nullKeys {
		equals = " is not distinct from "
	}
	return join(m.keys, Old+".%[1]s"+equals+New+".%[1]s", " and ") + join(m.Predicates, " and (%s)", "")
}

// doomed is the condition on the old rows that are deleted, or "".
func (m *merger) doomed() string {
	if m.Strategy != DeleteInsert {
		return ""
	}
	var conditions []string
	if m.Cursor != nil {
		conditions = append(conditions, m.Cursor.Within(m.cursor)+join(m.Predicates, " and (%s)", ""))
	}
	if keys := strings.Join(m.keys, ", "); m.nullKeys {
		conditions = append(conditions, fmt.Sprintf("exists (select 1 from %s %s where %s)", m.delta, New, m.sameKey()))
	} else if keys != "" {
		conditions = append(conditions, fmt.Sprintf("(%s) in (select %[1]s from %s)%s", keys, m.delta, join(m.Predicates, " and (%s)", "")))
	}
	return join(conditions, "(%s)", " or ")
}

// fresh selects the new rows to insert. Of those that look alike, it leaves out as many as the table has already.
func (m *merger) fresh(table string) string {
	list := m.ColumnList(m.columns)
	if !m.matchOld {
		return fmt.Sprintf("select %s from %s", list, m.delta)
	}
	return fmt.Sprintf(`select %[1]s from (
  select %[1]s, runnel_new,
    sum(1 - runnel_new) over (partition by %[2]s) as runnel_present,
    row_number() over (partition by %[2]s, runnel_new) as runnel_repeat
  from (select %[1]s, 1 as runnel_new from %[3]s union all select %[1]s, 0 from %[4]s where %[5]s) old_and_new
) counted where runnel_new = 1 and runnel_repeat > runnel_present`, list, strings.Join(m.identity(), ", "), m.delta, table, m.overlap())
}

// identity is what makes two rows alike: the cursor with the key, or else with every column that is the same in each run.
func (m *merger) identity() []string {
	identity := append([]string{m.cursor}, m.keys...)
	for _, column := range m.columns {
		name := m.Dialect.QuoteIdent(column.Name)
		if len(m.keys) > 0 || m.late[name] || m.Cursor.Volatile[strings.ToLower(column.Name)] {
			continue
		}
		if m.Dialect == postgres.Dialect && m.KindOf(column.Type) == types.Other {
			name = "cast(" + name + " as text)" // Some types, such as json, have no equality.
		}
		identity = append(identity, name)
	}
	return identity
}

// deleteAndInsertAtOnce is a MERGE in which one extra source row matches every doomed row.
// The source's columns are renamed so that the bare names in doomed mean the table's.
func (m *merger) deleteAndInsertAtOnce(table, doomed string) string {
	renamed := make([]string, len(m.columns))
	for i := range renamed {
		renamed[i] = fmt.Sprintf("runnel_%d", i)
	}
	return fmt.Sprintf(`merge into %s %s
using (select false, fresh.* from (%s) fresh union all select true%s) changes (runnel_deletes, %s)
on runnel_deletes = (case when %s then true end)
when matched then delete
when not matched and not runnel_deletes then insert (%s) values (%[5]s)`,
		table, Old, m.fresh(table), strings.Repeat(", null", len(renamed)), strings.Join(renamed, ", "), doomed, m.ColumnList(m.columns))
}

func (m *merger) upsert(table, insert string) []string {
	set := join(m.updated(), "%[1]s = "+New+".%[1]s", ", ")
	values := join(m.names(), New+".%s", ", ")
	if m.Merge {
		if set != "" {
			set = "when matched then update set " + set
		}
		return []string{fmt.Sprintf("merge into %s %s using %s %s on %s\n%s\nwhen not matched then insert (%s) values (%s)",
			table, Old, m.delta, New, m.sameKey(), set, m.ColumnList(m.columns), values)}
	}
	isNew := cmp.Or(m.Adds, fmt.Sprintf("not exists (select 1 from %s %s where %s)", table, Old, m.sameKey()))
	insert += fmt.Sprintf("select %s from %s %s where %s", values, m.delta, New, isNew)
	update := fmt.Sprintf("update %s as %s set %s from %s %s where %s", table, Old, set, m.delta, New, m.sameKey())
	switch {
	case set == "":
		return []string{insert}
	case len(m.Predicates) > 0 && m.Adds == "": // The update may take a row out of the predicates, and it would then look new.
		return []string{insert, update}
	}
	return []string{update, insert}
}

// updated are the columns that a merge sets in the rows that match.
func (m *merger) updated() (names []string) {
	for _, column := range m.columns {
		isIt := func(name string) bool { found, _ := Find(m.columns, name); return found == column }
		name := m.Dialect.QuoteIdent(column.Name)
		if (len(m.Update) == 0 || slices.ContainsFunc(m.Update, isIt)) && !slices.ContainsFunc(m.Keep, isIt) && !slices.Contains(m.keys, name) {
			names = append(names, name)
		}
	}
	return names
}
