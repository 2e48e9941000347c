package write

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Versions is a snapshot: a table that keeps every version of a query's rows, laid out as dbt does.
type Versions struct {
	settings.Snapshot
	// Now is the SQL of the time by which deletions are dated, and with no UpdatedAt all versions.
	Now string
}

// Record adds the versions that are new in a query to the destination, which it creates unless it exists.
func (t *Table) Record(ctx context.Context, query string, v Versions, exists bool) error {
	incoming, err := t.Describe(ctx, query)
	if err != nil {
		return err
	}
	s := &versioner{Table: t, Versions: v, incoming: incoming}
	if s.UpdatedAt == "" {
		s.UpdatedAt = s.Now
	}
	if !exists {
		return t.Replace(ctx, t.Query(ctx, s.source(query)+"\n"+s.opened("s.runnel_updated")))
	}
	if err := s.inspect(ctx); err != nil {
		return err
	}
	changes := func(table project.Relation) (int64, error) {
		rows, err := t.CreateTableAs(ctx, table, s.source(query)+s.changes())
		if err != nil {
			return 0, err
		}
		return rows, s.checkOneCurrent(ctx, table)
	}
	return t.Apply(ctx, changes, Change{
		Strategy: settings.Merge, Keys: []string{v.ID}, Update: []string{v.ValidTo}, OnSchemaChange: settings.AppendNewColumns,
		// A new version has the id of the one that it ends when updated_at stayed the same.
		Adds: s.isCurrent(New), Predicates: []string{s.isCurrent(Old), "not (" + s.isCurrent(New) + ")"},
	})
}

// versioner writes the queries of a snapshot. In them, s is the query's rows and c the current versions.
type versioner struct {
	*Table
	Versions
	incoming, had []engine.Column
	// checked are the expressions to compare, unless checksNewColumn: every row then has a new version.
	checked         []string
	checksNewColumn bool
	// nullKeys says that a row in the table has a null in its key. Matching on those is slower, so it is done only then.
	nullKeys bool
}

func (s *versioner) source(query string) string {
	return fmt.Sprintf("with runnel_source as (select q.*, %s as runnel_updated%s%s from %s q)",
		s.UpdatedAt, s.keyItems(), s.checkItems(), engine.Subquery(s.Dialect, query))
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
	return fmt.Sprintf(cmp.Or(s.MD5, "md5(%s)"), join(values, "coalesce(cast(%s as varchar), '')", " || '|' || "))
}

// row is a select list: the query's columns from one side, and then the table's own.
func (s *versioner) row(side, id, updated, from, to, deleted string) string {
	var items []string
	for _, column := range s.incoming {
		item := side + "." + s.Dialect.QuoteIdent(column.Name)
		if _, kept := Find(s.had, column.Name); side == "c" && !kept {
			item = "(select " + s.Dialect.QuoteIdent(column.Name) + " from runnel_source where 1 = 0)" // A null of the same type and size.
		}
		items = append(items, item)
	}
	items = append(items, id+" as "+s.ID, updated+" as "+s.Updated, from+" as "+s.ValidFrom, to+" as "+s.ValidTo)
	if s.HardDeletes == settings.NewRecord {
		items = append(items, s.Cast(deleted, s.TypeName(types.Text))+" as "+s.Deleted)
	}
	return "select " + strings.Join(items, ", ")
}

// opened selects a new version for each of the query's rows, valid from some time.
func (s *versioner) opened(from string) string {
	const updated = "s.runnel_updated"
	end := "nullif(" + updated + ", " + updated + ")" // A null of the right type.
	if s.ValidToCurrent != "" {
		end = "coalesce(" + end + ", " + s.ValidToCurrent + ")"
	}
	id := s.hash(append(strings.Fields(join(s.keyNames(), "s.%s", " ")), updated)...)
	return s.row("s", id, updated, from, end, "'False'") + " from runnel_source s"
}
