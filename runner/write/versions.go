package write

import (
	"context"
	"fmt"
	"strings"
	"time"

	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// What happens to a row that the query no longer gives, besides Ignore.
const (
	Invalidate = "invalidate"
	NewRecord  = "new_record"
)

// Versions is a snapshot: a table that keeps every version of a query's rows, laid out as dbt does.
type Versions struct {
	// Keys and UpdatedAt are SQL over the query's columns. With no UpdatedAt, versions are dated Now.
	Keys      []string
	UpdatedAt string
	Now       time.Time
	// Compare, unless empty, lists the columns whose change makes a version, or is "all". Otherwise a later UpdatedAt does.
	Compare     []string
	HardDeletes string
	// ValidToCurrent is the SQL of the end of a current version, or "" for null.
	ValidToCurrent string
	// The names of the table's own columns.
	ID, Updated, ValidFrom, ValidTo, Deleted string
}

// Record adds the versions that are new in a query to the destination, which it creates unless it exists.
func (t *Table) Record(ctx context.Context, query string, v Versions, exists bool) error {
	incoming, err := t.Describe(ctx, query)
	if err != nil {
		return err
	}
	s := &versioner{Table: t, Versions: v, incoming: incoming, now: t.LiteralAs(v.Now, types.Timestamp)}
	if s.UpdatedAt == "" {
		s.UpdatedAt = s.now
	}
	source := fmt.Sprintf("with runnel_source as (select q.*, %s as runnel_updated%s from %s q)", s.UpdatedAt, s.keyItems(), engine.Subquery(t.Dialect, query))
	if !exists {
		return t.Replace(ctx, t.Query(ctx, source+"\n"+s.opened()))
	}
	if s.had, err = t.Columns(ctx, t.Destination); err != nil {
		return err
	}
	changes, err := s.changes()
	if err != nil {
		return err
	}
	return t.Apply(ctx, t.Query(ctx, source+changes), Change{
		Strategy: Merge, Keys: []string{v.ID}, Update: []string{v.ValidTo}, OnSchemaChange: AppendNewColumns,
		// A new version has the id of the one that it ends when updated_at stayed the same.
		Adds: s.isCurrent(New), Predicates: []string{s.isCurrent(Old), "not (" + s.isCurrent(New) + ")"},
	})
}

// versioner writes the queries of a snapshot. In them, s is the query's rows and c the current versions.
type versioner struct {
	*Table
	Versions
	incoming, had []engine.Column
	now           string
}

func (s *versioner) keyNames() []string {
	names := make([]string, len(s.Keys))
	for i := range names {
		names[i] = fmt.Sprintf("runnel_key_%d", i)
	}
	return names
}

func (s *versioner) keyItems() (items string) {
	for i, name := range s.keyNames() {
		items += fmt.Sprintf(", %s as %s", s.Keys[i], name)
	}
	return items
}

func (s *versioner) isCurrent(alias string) string {
	if s.ValidToCurrent == "" {
		return alias + "." + s.ValidTo + " is null"
	}
	return fmt.Sprintf("(%s.%s is null or %[1]s.%[2]s = %s)", alias, s.ValidTo, s.ValidToCurrent)
}

// hash gives the ids that dbt would, so that either tool can carry on the other's table.
func (s *versioner) hash(values ...string) string {
	joined := join(values, "coalesce(cast(%s as varchar), '')", " || '|' || ")
	if s.Dialect == trino.Dialect {
		return "lower(to_hex(md5(to_utf8(" + joined + "))))"
	}
	return "md5(" + joined + ")"
}

// row is a select list: the query's columns from one side, and then the table's own.
func (s *versioner) row(side, id, updated, from, to, deleted string) string {
	var items []string
	for _, column := range s.incoming {
		item := side + "." + s.Dialect.QuoteIdent(column.Name)
		if _, kept := Find(s.had, column.Name); side == "c" && !kept {
			item = "null"
		}
		items = append(items, item)
	}
	items = append(items, id+" as "+s.ID, updated+" as "+s.Updated, from+" as "+s.ValidFrom, to+" as "+s.ValidTo)
	if s.HardDeletes == NewRecord {
		items = append(items, s.Cast(deleted, s.TypeName(types.Text))+" as "+s.Deleted)
	}
	return "select " + strings.Join(items, ", ")
}

// opened selects a new version for each of the query's rows.
func (s *versioner) opened() string {
	const updated = "s.runnel_updated"
	end := "nullif(" + updated + ", " + updated + ")" // A null of the right type.
	if s.ValidToCurrent != "" {
		end = "coalesce(" + end + ", " + s.ValidToCurrent + ")"
	}
	id := s.hash(append(strings.Fields(join(s.keyNames(), "s.%s", " ")), updated)...)
	return s.row("s", id, updated, updated, end, "'False'") + " from runnel_source s"
}

// changes goes on from the query's CTE to select the versions to add, and those to end under their present ids.
func (s *versioner) changes() (string, error) {
	own := []string{s.ID, s.ValidFrom, s.ValidTo}
	if s.HardDeletes == NewRecord {
		own = append(own, s.Deleted)
	}
	for _, name := range own {
		if _, found := Find(s.had, name); !found {
			return "", refuse("the table %s has no column %s, so it is not this snapshot's; it was left as it is", s.Name(s.Destination), name)
		}
	}
	changed, err := s.changed()
	same := join(s.keyNames(), "s.%[1]s = c.%[1]s", " and ")
	closed := func(at string) string { return s.row("c", "c."+s.ID, at, "c."+s.ValidFrom, at, "c."+s.Deleted) }
	gone := fmt.Sprintf(" from runnel_current c where not exists (select 1 from runnel_source s where %s)", same)
	if s.HardDeletes == NewRecord {
		changed += " or c." + s.Deleted + " = 'True'"
		gone += " and coalesce(c." + s.Deleted + ", '') <> 'True'"
	}
	parts := []string{
		fmt.Sprintf("%s left join runnel_current c on %s where c.%s is null or %s", s.opened(), same, s.ID, changed),
		fmt.Sprintf("%s from runnel_source s join runnel_current c on %s where %s", closed("s.runnel_updated"), same, changed),
	}
	if s.HardDeletes != Ignore {
		parts = append(parts, closed(s.now)+gone)
	}
	if s.HardDeletes == NewRecord {
		parts = append(parts, s.row("c", s.hash("c."+s.ID, s.now), s.now, s.now, "c."+s.ValidTo, "'True'")+gone)
	}
	return fmt.Sprintf(",\nrunnel_current as (select t.*%s from %s t where %s)\n%s",
		s.keyItems(), s.Name(s.Destination), s.isCurrent("t"), strings.Join(parts, "\nunion all\n")), err
}

// changed is the condition that a row differs from its current version.
func (s *versioner) changed() (string, error) {
	if len(s.Compare) == 0 {
		return "c." + s.ValidFrom + " < s.runnel_updated", nil
	}
	checked := s.incoming
	if len(s.Compare) > 1 || s.Compare[0] != "all" {
		checked = nil
		for _, name := range s.Compare {
			column, found := Find(s.incoming, name)
			if !found {
				return "", refuse("check_cols lists %s, which is not a column of the snapshot's query", name)
			}
			checked = append(checked, column)
		}
	}
	var names []string
	for _, column := range checked {
		if _, kept := Find(s.had, column.Name); !kept {
			return "true", nil
		}
		names = append(names, s.Dialect.QuoteIdent(column.Name))
	}
	return join(names, "s.%[1]s is distinct from c.%[1]s", " or "), nil
}
