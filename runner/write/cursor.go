package write

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/settings"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Cursor is what a write needs so that running a window again changes nothing.
type Cursor struct {
	Column string
	// Within writes the condition that the column lies in the window. Append needs none.
	Within func(column engine.Column) string
	// WholePositions says that at each of their positions outside the window, the new rows are all that belong there.
	WholePositions bool
	// Volatile has, in lower case, the columns whose values may differ from run to run, so that they can't identify a row.
	Volatile map[string]bool
	// OnlyNewRows says that the input may have let go of the rows that were read before.
	// A row that is missing from it has then not changed into another.
	OnlyNewRows bool
	// Late is kept up to date by each write that tells rows apart by their values.
	Late *LateColumns
}

// LateColumns are those that were added to a table after its first rows, which have nulls in them for that reason alone.
type LateColumns struct {
	Names []string
	// Unknown says that nobody kept count, so that any column may be one.
	Unknown bool
}

func (m *merger) inspectCursor(ctx context.Context) (err error) {
	column, found := Find(m.columns, m.Cursor.Column)
	if !found {
		return refuse("the cursor %s is not a column of the model", m.Cursor.Column)
	}
	m.cursor = m.Dialect.QuoteIdent(column.Name)
	if m.Strategy == settings.Append {
		m.matchOld = true
		return nil
	}
	m.inWindow = m.Cursor.Within(column)
	m.replaced = m.inWindow
	switch {
	case len(m.keys) > 0:
		// An old row with no position may be from any window, so only its key replaces it.
		m.replaced += " and " + m.cursor + " is not null"
	case m.Cursor.WholePositions:
		m.replaced, err = m.atNewPositions(ctx)
	default:
		m.matchOld, err = m.exists(ctx, m.delta, m.outsideWindow())
	}
	return err
}

// atNewPositions is the condition on the old rows that are in the window, or where a new row is.
func (m *merger) atNewPositions(ctx context.Context) (string, error) {
	places := []string{m.inWindow, fmt.Sprintf("%s in (select %[1]s from %s)", m.cursor, m.delta)}
	hasNulls, err := m.exists(ctx, m.delta, m.cursor+" is null")
	if hasNulls {
		places = append(places, m.cursor+" is null")
	}
	return "(" + strings.Join(places, " or ") + ")", err
}

func (m *merger) outsideWindow() string { return fmt.Sprintf("not coalesce(%s, false)", m.inWindow) }

// overlap is the condition on the old rows that may be among the new ones.
func (m *merger) overlap() string {
	overlap := fmt.Sprintf("(%s >= (select min(%[1]s) from %s) or %[1]s is null)", m.cursor, m.delta)
	if m.Strategy == settings.DeleteInsert {
		overlap += " and " + m.outsideWindow()
	}
	return overlap
}

// inspectRepeats prepares to recognise, with no key, the new rows that the table has already.
func (m *merger) inspectRepeats(ctx context.Context, destination string, added []engine.Column) error {
	if err := m.findLateColumns(ctx, destination, added); err != nil || m.Cursor.OnlyNewRows {
		return err
	}
	// At one position an old row is gone and an unknown one has come. It may be the same row, changed.
	identity := strings.Join(m.identity(), ", ")
	surplus := fmt.Sprintf("select %s, sum(2 * runnel_new - 1) as runnel_surplus from %s group by %s",
		m.cursor, m.oldAndNew(destination, added), identity)
	_, changed, err := m.Fetch(ctx, fmt.Sprintf(
		"select %s from (%s) counted group by 1 having min(runnel_surplus) < 0 and max(runnel_surplus) > 0", m.cursor, surplus), 1)
	if len(changed) == 0 {
		return err
	}
	position := "null"
	if changed[0][0] != nil {
		position = engine.Format(changed[0][0], types.Timestamp)
	}
	return refuse("a row whose %s is %s has changed since it was loaded, and with no key it would be in the table twice. %s",
		m.Cursor.Column, position, "The table is as it was; give its rows a unique_key, or rebuild it with --full-refresh")
}

// findLateColumns finds the late columns in which the old rows have more nulls than the new ones.
func (m *merger) findLateColumns(ctx context.Context, destination string, added []engine.Column) error {
	m.late = map[string]bool{}
	known := m.Cursor.Late
	var suspects []engine.Column
	for _, column := range m.columns {
		isListed := slices.Contains(known.Names, column.Name)
		if slices.Contains(added, column) {
			m.late[column.Name] = true
		} else if isListed || known.Unknown {
			suspects = append(suspects, column)
		}
	}
	if len(suspects) > 0 {
		counts := make([]string, len(suspects))
		for i, column := range suspects {
			counts[i] = fmt.Sprintf("sum(case when %s is null then 1 - 2 * runnel_new else 0 end) > 0", m.Dialect.QuoteIdent(column.Name))
		}
		query := "select " + join(counts, "case when %s then 1 end", ", ") + " from " + m.oldAndNew(destination, added)
		_, rows, err := m.Fetch(ctx, query, 1)
		if err != nil {
			return err
		}
		for i, column := range suspects {
			m.late[column.Name] = rows[0][i] != nil
		}
	}
	known.Unknown = false
	for _, column := range m.columns {
		if m.late[column.Name] && !slices.Contains(known.Names, column.Name) {
			known.Names = append(known.Names, column.Name)
		}
	}
	return nil
}

// oldAndNew is what follows FROM to read the new rows and the old ones that they may repeat, with runnel_new as 1 or 0.
// It leaves out the columns that the table lacks as yet.
func (m *merger) oldAndNew(table string, lacking []engine.Column) string {
	shared := slices.DeleteFunc(slices.Clone(m.columns), func(column engine.Column) bool { return slices.Contains(lacking, column) })
	return fmt.Sprintf("(select %[1]s, 1 as runnel_new from %[2]s union all select %[1]s, 0 from %[3]s where %[4]s) old_and_new",
		m.ColumnList(shared), m.delta, table, m.overlap())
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
  from %[3]s
) counted where runnel_new = 1 and runnel_repeat > runnel_present`, list, strings.Join(m.identity(), ", "), m.oldAndNew(table, nil))
}

// identity is what makes two rows alike: the cursor with the key, or else with every column that is the same in each run.
func (m *merger) identity() []string {
	identity := []string{m.cursor}
	if len(m.keys) > 0 {
		return append(identity, m.keys...)
	}
	for _, column := range m.columns {
		name := m.Dialect.QuoteIdent(column.Name)
		if name != m.cursor && !m.late[column.Name] && !m.Cursor.Volatile[strings.ToLower(column.Name)] {
			identity = append(identity, Comparable(m.Database, name, column.Type))
		}
	}
	return identity
}

// Comparable gives an expression of some type in a form that has equality.
func Comparable(db *engine.Database, expression, typeName string) string {
	if db.SomeTypesLackEquality && db.KindOf(typeName) == types.Other {
		return db.Cast(expression, db.TypeName(types.Text))
	}
	return expression
}
