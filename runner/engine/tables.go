package engine

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

// Drop removes a table or view if it exists. It never takes dependent views with it.
func (s *Session) Drop(ctx context.Context, relation project.Relation) error {
	return s.driver.Drop(ctx, s, s.Stored(relation))
}

// Layout is how a table or view is stored and read. An engine ignores what it has no such setting for, as in dbt.
type Layout struct {
	Unlogged bool
	// Properties are a table's, with SQL for their values.
	Properties data.Map
	// ViewSecurity says with whose rights a view reads: "definer" or "invoker". Empty is the engine's default.
	ViewSecurity string
	// GracePeriod is SQL for how long a materialized view may be read after its inputs have changed.
	GracePeriod string
}

// NewTable is a table to create, from Definitions or else from a Query.
type NewTable struct {
	Relation project.Relation
	Layout   Layout
	// Definitions are the SQL of its columns and constraints.
	Definitions []string
	Query       string
}

// Create creates a table and returns its rows. An error's offset is in the query.
func (s *Session) Create(ctx context.Context, table NewTable) (int64, error) {
	name := s.Name(table.Relation)
	if table.Query == "" {
		return 0, s.ExecAll(ctx, s.driver.CreateTableSQL(name+" ("+strings.Join(table.Definitions, ", ")+")", table.Layout))
	}
	created, err := s.ExecQuery(ctx, s.driver.CreateTableSQL(name, table.Layout)+" as", table.Query)
	if err != nil || !s.Untyped {
		return created, err
	}
	// SQLite reports the rows of an earlier statement.
	return s.Count(ctx, name)
}

// CreateTable creates an empty table.
func (s *Session) CreateTable(ctx context.Context, table project.Relation, columns []Column) error {
	_, err := s.Create(ctx, NewTable{Relation: table, Definitions: s.Definitions(columns)})
	return err
}

// Definitions writes each column's name and type.
func (t *Traits) Definitions(columns []Column) []string {
	definitions := make([]string, len(columns))
	for i, column := range columns {
		definitions[i] = t.Dialect.QuoteIdent(column.Name) + " " + column.Type
	}
	return definitions
}

// ColumnList writes the columns' names, quoted, with commas.
func (t *Traits) ColumnList(columns []Column) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = t.Dialect.QuoteIdent(column.Name)
	}
	return strings.Join(names, ", ")
}

// CreateTableAs creates a table from a query, and returns its rows. An error's offset is in the query.
func (s *Session) CreateTableAs(ctx context.Context, table project.Relation, query string) (int64, error) {
	return s.Create(ctx, NewTable{Relation: table, Query: query})
}

// Count gives the rows of a table's name or a Subquery.
func (s *Session) Count(ctx context.Context, from string) (int64, error) {
	value, err := s.Value(ctx, "select count(*) from "+from+" counted")
	count, _ := value.(int64)
	return count, err
}

// ReplaceView makes a relation a view of a query, whatever it was. An error's offset is in the query.
func (s *Session) ReplaceView(ctx context.Context, view project.Relation, query string, layout Layout) error {
	if err := s.CheckName(view); err != nil {
		return err
	}
	return s.Transaction(ctx, func() error { return s.driver.ReplaceView(ctx, s, s.Stored(view), query, layout) })
}

// CheckName refuses a name that the engine would cut short: the relation would never be found again, and two could clash.
func (d *Database) CheckName(relation project.Relation) error {
	stored := d.Stored(relation)
	for _, name := range []string{stored.Schema, stored.Identifier} {
		if d.CutsLongNames && len(name) > d.MaxNameLength {
			return Refusal(fmt.Sprintf("the name %s has %d bytes, and %s keeps only %d; choose a shorter one",
				name, len(name), d.Dialect.Title, d.MaxNameLength))
		}
	}
	return nil
}

// Publish puts a staged table in the place of a table, a view or nothing, in the same schema. Readers see the old
// rows or the new ones, and views on the destination stay. The staged table is gone afterwards.
func (s *Session) Publish(ctx context.Context, staged, destination project.Relation, layout Layout) error {
	return s.Transaction(ctx, func() error { return s.driver.Publish(ctx, s, s.Stored(staged), s.Stored(destination), layout) })
}

// Rename gives a table, or on a server a view, another name in its schema.
func (s *Session) Rename(ctx context.Context, kind Kind, from, to project.Relation) error {
	name := s.Dialect.QuoteIdent(s.Stored(to).Identifier)
	return s.ExecAll(ctx, fmt.Sprintf("alter %s %s rename to %s", kind, s.Name(from), name))
}

// Aside names a helper relation beside another. The name ends in "__runnel_" and the purpose, and fits the engine.
func (d *Database) Aside(relation project.Relation, purpose string) project.Relation {
	aside, suffix := d.Stored(relation), "__runnel_"+purpose
	if d.MaxNameLength > 0 && len(aside.Identifier)+len(suffix) > d.MaxNameLength {
		suffix = fmt.Sprintf("_%08x%s", crc32.ChecksumIEEE([]byte(aside.Identifier)), suffix)
		aside.Identifier = strings.ToValidUTF8(aside.Identifier[:d.MaxNameLength-len(suffix)], "")
	}
	aside.Identifier += suffix
	return aside
}

// WorkPrefix starts the name of every working table. It differs by target schema, as the lock does.
func (d *Database) WorkPrefix() string {
	return fmt.Sprintf("runnel_tmp_%08x_", crc32.ChecksumIEEE([]byte(d.Home.Schema)))
}

// FindColumn finds a column by its stored name.
func (t *Traits) FindColumn(columns []Column, name string) (Column, bool) {
	key := t.Dialect.Key(name, true)
	for _, column := range columns {
		if t.Dialect.Key(column.Name, true) == key {
			return column, true
		}
	}
	return Column{}, false
}

// Load adds rows to an existing table in constant memory. Cells are those of Rows; a string goes into a column
// of any type, as a cast would read it. A failure may leave some of the rows, so load into a staged table.
func (s *Session) Load(ctx context.Context, table project.Relation, columns []Column, rows RowSource) (int64, error) {
	if s.Options.ReadOnly {
		return 0, ErrReadOnly
	}
	var loaded int64
	load := func() (err error) {
		loaded, err = s.driver.Load(ctx, s, s.Stored(table), columns, rows)
		return s.explain(ctx, err, "")
	}
	if s.lacksSettings() {
		err := s.Transaction(ctx, load)
		return loaded, err
	}
	err := load()
	return loaded, err
}

// VacuumOptions say how much Vacuum does.
type VacuumOptions struct {
	// Retention is how long old versions of a table are kept, where the engine keeps any. Zero is its default.
	Retention time.Duration
	// Compact rewrites the table's storage too.
	Compact bool
}

// Vacuum gives back the space that a table no longer needs, in the engine's own way.
func (s *Session) Vacuum(ctx context.Context, table project.Relation, options VacuumOptions) error {
	return s.driver.Vacuum(ctx, s, s.Stored(table), options)
}
