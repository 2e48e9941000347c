package materialize

import (
	"context"
	"fmt"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/datafile"
	"runnel/runner/outcome"
	"runnel/runner/write"
)

func importOf(source *snapshot.Node) data.Map {
	settings, _ := source.Config().Own("import").(data.Map)
	return settings
}

// ImportsOnto reports whether an import adds to the table that is there, rather than replacing it.
func (a *Asset) ImportsOnto(ctx context.Context) (bool, error) {
	if importOf(a.Node).String("cursor") == "" || a.FullRefresh {
		return false, nil
	}
	return a.hasTable(ctx)
}

func (a *Asset) importFile(ctx context.Context) error {
	settings := importOf(a.Node)
	name := settings.String("file")
	if name == "" {
		return outcome.FailAt(a.Node, diag.BadValue, "The import of '%s' needs a file, as in {file: data/loans.csv}", a.Node.DisplayName())
	}
	file := datafile.File{
		Path: a.DB.Options.Resolve(jobspec.ImportedFile(a.Node)), Format: settings.String("format"), Settings: settings, Warn: a.Warn,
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
			return a.appendImported(ctx, destination, loaded, settings)
		})
	})
}

// appendImported adds the file's rows from the table's last position on, less those that it has already.
func (a *Asset) appendImported(ctx context.Context, destination *write.Table, loaded project.Relation, settings data.Map) error {
	columns, err := a.Session.Columns(ctx, loaded)
	if err != nil {
		return err
	}
	column, found := write.Find(columns, settings.String("cursor"))
	if !found {
		return outcome.FailAt(a.Node, diag.UnknownColumn, "%s has no column '%s' for the cursor of '%s'", settings.String("file"), settings.String("cursor"), a.Node.DisplayName())
	}
	if row, err := a.Session.Value(ctx, "select 1 from "+a.DB.Name(loaded)+" limit 1"); err != nil {
		return err
	} else if row == nil {
		// An empty file says nothing of its types, so it is not compared with the table.
		return destination.Commit(func() error { return nil })
	}
	last := fmt.Sprintf("(select max(%s) from %s)", a.DB.Dialect.QuoteIdent(column.Name), a.DB.Name(a.Node.Relation()))
	delta := fmt.Sprintf("select * from %s where coalesce(%s >= %s, true)", a.DB.Name(loaded), a.DB.Dialect.QuoteIdent(column.Name), last)
	return destination.Apply(ctx, destination.Query(ctx, delta), write.Change{
		Strategy: write.Append, OnSchemaChange: write.AppendNewColumns, Cursor: &write.Cursor{Column: column.Name},
	})
}
