package write

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/settings"
	"runnel/runner/engine"
)

// merger writes the statements of a Change.
type merger struct {
	*engine.Session
	Change
	delta   string
	columns []engine.Column

	// clauses are the change's, with their columns found.
	clauses []Clause
	// keys and cursor are SQL.
	keys   []string
	cursor string
	// nullKeys says that a new row has a null in its key. Matching on those is slower, so it is done only then.
	nullKeys bool
	// withNewKey is then the condition on the old rows that have the key of a new one.
	withNewKey string
	// matchOld says that some new rows may be in the destination already, where nothing deletes them.
	matchOld bool
	// inWindow is the condition on the rows of the cursor's window, and replaced that on the old rows which the new replace.
	inWindow, replaced string
	// late are the columns that some of the old rows to match were written without.
	late map[string]bool
}

// inspect resolves the names in the change, and asks the new rows what the statements must allow for.
func (m *merger) inspect(ctx context.Context, destination string, added []engine.Column) (err error) {
	if m.Strategy == settings.Overwrite {
		m.replaced, err = m.inNewPartitions(ctx)
		return err
	}
	if err = m.resolveKeys(); err != nil {
		return err
	}
	if m.Strategy == settings.Merge && len(m.keys) == 0 {
		if m.clauses != nil {
			return nil // No row matches.
		}
		m.Strategy = settings.Append
	}
	matchesNulls := m.Cursor != nil && m.Strategy != settings.Append || m.NullKeysMatch && m.Strategy == settings.Merge
	if matchesNulls && len(m.keys) > 0 {
		m.nullKeys, err = m.exists(ctx, m.delta, join(m.keys, "%s is null", " or "))
		if err != nil {
			return err
		}
	}
	if m.nullKeys && m.Strategy == settings.DeleteInsert {
		if m.withNewKey, err = m.amongNewRows(ctx, m.keys); err != nil {
			return err
		}
	}
	if m.Cursor != nil {
		if err = m.inspectCursor(ctx); err != nil {
			return err
		}
	}
	if m.matchOld && len(m.keys) == 0 {
		return m.inspectRepeats(ctx, destination, added)
	}
	if m.Strategy != settings.Merge {
		return nil
	}
	if err := checkListed(m.columns, m.Update); err != nil {
		return err
	}
	repeated := fmt.Sprintf("exists (select 1 from %s %s where %s and (%s)) group by %s having count(*) > 1",
		destination, Old, m.sameKey(), m.updatesRow(), strings.Join(m.keys, ", "))
	clash, err := m.exists(ctx, m.delta+" "+New, repeated)
	if clash {
		return refuse("several new rows have the same unique_key, so it is not known which one updates the table")
	}
	return err
}

func (m *merger) resolveKeys() error {
	for _, key := range m.Keys {
		columns, areColumns := findAll(m.columns, key)
		if !areColumns {
			if m.Strategy != settings.DeleteInsert || m.Cursor != nil {
				return refuse("unique_key %s is not a column of the model", key)
			}
			m.keys = append(m.keys, key)
			continue
		}
		for _, column := range columns {
			m.keys = append(m.keys, m.Dialect.QuoteIdent(column.Name))
		}
	}
	return nil
}

func (m *merger) exists(ctx context.Context, from, condition string) (bool, error) {
	one, err := m.Value(ctx, fmt.Sprintf("select 1 from %s where %s limit 1", from, condition))
	return one != nil, err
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
	switch deletedRows := m.deletedRows(); {
	case m.Strategy == settings.Merge:
		return m.upsert(table, insert)
	case deletedRows == "":
		return []string{insert + m.fresh(table)}
	case m.Transactions:
		return []string{fmt.Sprintf("delete from %s as %s where %s", table, Old, deletedRows), insert + m.fresh(table)}
	default:
		return []string{m.deleteAndInsertAtOnce(table, deletedRows)}
	}
}

// andPredicates follows a condition on the old rows, and narrows it by the change's predicates.
func (m *merger) andPredicates() string { return join(m.Predicates, " and (%s)", "") }

// sameKey is the condition that an old row and a new one are the same.
func (m *merger) sameKey() string {
	if len(m.keys) == 0 {
		return "1 = 0"
	}
	equals := " = "
	if m.nullKeys {
		equals = " is not distinct from "
	}
	return join(m.keys, Old+".%[1]s"+equals+New+".%[1]s", " and ") + m.andPredicates()
}

// deletedRows is the condition on the old rows that are deleted, or "".
func (m *merger) deletedRows() string {
	if m.Strategy == settings.Overwrite {
		return m.replaced + m.andPredicates()
	}
	if m.Strategy != settings.DeleteInsert {
		return ""
	}
	var conditions []string
	if m.Cursor != nil {
		conditions = append(conditions, m.replaced+m.andPredicates())
	}
	if keys := strings.Join(m.keys, ", "); m.nullKeys {
		conditions = append(conditions, m.withNewKey+m.andPredicates())
	} else if keys != "" {
		conditions = append(conditions, fmt.Sprintf("(%s) in (select %[1]s from %s)%s", keys, m.delta, m.andPredicates()))
	}
	return join(conditions, "(%s)", " or ")
}

// deleteAndInsertAtOnce is a MERGE in which one extra source row matches every row to delete.
// The source's columns are renamed so that the bare names in deletedRows mean the table's.
func (m *merger) deleteAndInsertAtOnce(table, deletedRows string) string {
	names := m.names()
	renamed, values := make([]string, len(names)), map[string]string{}
	for i, name := range names {
		renamed[i] = fmt.Sprintf("runnel_%d", i)
		values[name] = renamed[i]
	}
	changes := fmt.Sprintf("(select false, fresh.* from (%s) fresh union all select true%s) changes (runnel_deletes, %s)",
		m.fresh(table), strings.Repeat(", null", len(renamed)), strings.Join(renamed, ", "))
	return mergeStatement(table+" "+Old, changes, fmt.Sprintf("runnel_deletes = (case when %s then true end)", deletedRows),
		Clause{Action: Delete}, Clause{Action: Insert, Condition: "not runnel_deletes", Values: values})
}

// newValues gives some columns the values of the new row.
func newValues(names []string) map[string]string {
	values := map[string]string{}
	for _, name := range names {
		values[name] = New + "." + name
	}
	return values
}

func (m *merger) upsert(table, insert string) []string {
	if m.clauses != nil {
		return []string{mergeStatement(table+" "+Old, m.delta+" "+New, m.sameKey(), m.clauses...)}
	}
	if m.Merge {
		clauses := []Clause{{Action: Update, Values: newValues(m.updated())}, {Action: Insert, Values: newValues(m.names())}}
		if len(m.updated()) == 0 {
			clauses = clauses[1:]
		}
		return []string{mergeStatement(table+" "+Old, m.delta+" "+New, m.sameKey(), clauses...)}
	}
	set := join(m.updated(), "%[1]s = "+New+".%[1]s", ", ")
	values := join(m.names(), New+".%s", ", ")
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
func (m *merger) updated() []string {
	return slices.DeleteFunc(m.namesAmong(m.Update, m.Keep), func(name string) bool { return slices.Contains(m.keys, name) })
}

// namesAmong gives the columns that one list has, or all if it is empty, less those of another.
func (m *merger) namesAmong(only, except []string) (names []string) {
	for _, column := range m.columns {
		isIt := func(name string) bool { found, _ := Find(m.columns, name); return found == column }
		if (len(only) == 0 || slices.ContainsFunc(only, isIt)) && !slices.ContainsFunc(except, isIt) {
			names = append(names, m.Dialect.QuoteIdent(column.Name))
		}
	}
	return names
}

// checkListed refuses to update a column that there is not, since the one that was meant would keep its old values.
func checkListed(columns []engine.Column, updated []string) error {
	for _, name := range updated {
		if _, found := Find(columns, name); !found {
			return refuse("the merge is to update %s, which is not a column of both the model and its table", name)
		}
	}
	return nil
}
