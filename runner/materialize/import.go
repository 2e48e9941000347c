package materialize

import (
	"context"
	"fmt"
	"strings"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
	"runnel/runner/datafile"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/write"
)

func importOf(source *snapshot.Node) data.Map {
	config, _ := source.Config().Own("import").(data.Map)
	return config
}

// ImportsOnto reports whether an import adds to the table that is there, rather than replacing it.
func (a *Asset) ImportsOnto(ctx context.Context) (bool, error) {
	if importOf(a.Node).String("cursor") == "" || settings.FullRefresh(a.Node, a.FullRefresh) {
		return false, nil
	}
	return a.hasTable(ctx)
}

func (a *Asset) importFile(ctx context.Context) error {
	config := importOf(a.Node)
	name := config.String("file")
	if name == "" {
		return outcome.FailAt(a.Node, diag.BadValue, "The import of '%s' needs a file, as in {file: data/loans.csv}", a.Node.DisplayName())
	}
	file := datafile.File{
		Path: a.DB.Options.Resolve(jobspec.ImportedFile(a.Node)), Format: config.String("format"), Settings: config, Warn: a.Warn,
	}
	load := func(table project.Relation) (int64, error) { return datafile.Import(ctx, a.Session, file, table) }
	amends, err := a.ImportsOnto(ctx)
	if amends {
		file.Into, err = a.Session.Columns(ctx, a.Node.Relation())
	}
	if err != nil {
		return err
	}
	a.Result.Message = "imported " + name
	return a.commit(ctx, step{amends: amends}, func(destination *write.Table) error {
		if !amends {
			return destination.Replace(ctx, load)
		}
		return destination.With(ctx, load, func(loaded project.Relation, _ int64) error {
			if err := destination.Fit(ctx, "select * from "+a.DB.Name(loaded), true); err != nil {
				return err
			}
			return a.appendImported(ctx, destination, loaded, config)
		})
	})
}

// appendImported adds the file's rows from the table's last position on, less those that it has already.
func (a *Asset) appendImported(ctx context.Context, destination *write.Table, loaded project.Relation, config data.Map) error {
	columns, err := a.Session.Columns(ctx, loaded)
	if err != nil {
		return err
	}
	column, found := write.Find(columns, config.String("cursor"))
	if !found {
		return outcome.FailAt(a.Node, diag.UnknownColumn, "%s has no column '%s' for the cursor of '%s'", config.String("file"), config.String("cursor"), a.Node.DisplayName())
	}
	if row, err := a.Session.Value(ctx, "select 1 from "+a.DB.Name(loaded)+" limit 1"); err != nil {
		return err
	} else if row == nil {
		// An empty file says nothing of its types, so it is not compared with the table.
		return destination.Commit(func() error { return nil })
	}
	had, err := a.Session.Columns(ctx, a.Node.Relation())
	if err != nil {
		return err
	}
	repeats, err := a.repeatsRows(ctx, loaded, columns, had)
	if err != nil {
		return err
	}
	a.recallLateColumns()
	delta := fmt.Sprintf("select * from %s where %s", a.DB.Name(loaded), a.fromLastPosition(column, had))
	return destination.Apply(ctx, destination.Query(ctx, delta), write.Change{
		Strategy: settings.Append, OnSchemaChange: settings.AppendNewColumns,
		Cursor: &write.Cursor{Column: column.Name, OnlyNewRows: !repeats, Late: &a.late},
	})
}

// westmostOffset is how far the clock of any zone is behind UTC.
const westmostOffset = 12 * time.Hour

// fromLastPosition is the condition on the file's rows that the table may lack.
func (a *Asset) fromLastPosition(column engine.Column, had []engine.Column) string {
	old, isKept := write.Find(had, column.Name)
	kind := a.DB.KindOf(old.Type)
	// Text, such as a date with the day first, has no order to go by.
	if !isKept || kind == types.Text || a.DB.KindOf(column.Type) == types.Text {
		return "true"
	}
	position, wasPast := a.DB.Dialect.QuoteIdent(column.Name), "true"
	if kind == types.Date || kind == types.Timestamp || kind == types.TimestampTZ {
		// A row that was dated ahead at the last import says nothing of how far the file had got.
		then := a.Started
		if record, recorded := a.State.Get(a.stateKey()); recorded {
			then = time.UnixMicro(record.BuiltAt)
		}
		position = a.DB.Instant(position)
		wasPast = position + " <= " + a.DB.Instant(a.DB.LiteralAs(then.Add(-westmostOffset), kind))
	}
	return fmt.Sprintf("coalesce(%[1]s >= (select max(%[1]s) from %[2]s where %[3]s), true)", position, a.DB.Name(a.Node.Relation()), wasPast)
}

// repeatsRows reports whether a file has any row that was imported before, as a new export of the same data does.
func (a *Asset) repeatsRows(ctx context.Context, loaded project.Relation, columns, had []engine.Column) (bool, error) {
	var shared []string
	for _, column := range columns {
		old, isKept := write.Find(had, column.Name)
		if !isKept {
			continue
		}
		name := a.DB.Dialect.QuoteIdent(column.Name)
		if old.Type != column.Type {
			name = a.DB.Cast(name, a.DB.TypeName(types.Text))
		}
		shared = append(shared, write.Comparable(a.DB, name, column.Type))
	}
	if len(shared) == 0 {
		return false, nil
	}
	one, err := a.Session.Value(ctx, fmt.Sprintf("select 1 from (select %[1]s from %[2]s intersect select %[1]s from %[3]s) repeated limit 1",
		strings.Join(shared, ", "), a.DB.Name(loaded), a.DB.Name(a.Node.Relation())))
	return one != nil, err
}
