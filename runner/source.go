package runner

import (
	"context"
	"fmt"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/write"
)

func (w *work) source(ctx context.Context) error {
	return firstError(
		when(IsWritten(w.node) && w.Command != "test", func() error { return w.importFile(ctx) }),
		when(w.options.Freshness && hasFreshness(w.node), func() error { return w.checkFreshness(ctx) }),
	)
}

func importOf(source *snapshot.Node) data.Map {
	settings, _ := source.Config().Own("import").(data.Map)
	return settings
}

// importsOnto reports whether an import adds to the table that is there, rather than replacing it.
func (w *work) importsOnto(ctx context.Context) (bool, error) {
	if importOf(w.node).String("cursor") == "" || w.options.FullRefresh {
		return false, nil
	}
	return w.hasTable(ctx)
}

func (w *work) importFile(ctx context.Context) error {
	settings := importOf(w.node)
	name := settings.String("file")
	if name == "" {
		return failAt(w.node, diag.BadValue, "The import of '%s' needs a file, as in {file: data/loans.csv}", w.node.DisplayName())
	}
	file := engine.File{Path: w.DB.Options.Resolve(jobspec.ImportedFile(w.node)), Format: settings.String("format")}
	load := func(table project.Relation) (int64, error) { return w.session.Import(ctx, file, table) }
	amends, err := w.importsOnto(ctx)
	if err != nil {
		return err
	}
	w.result.Message = "imported " + name
	return w.commit(ctx, step{amends: amends}, func(destination *write.Table) error {
		if !amends {
			return destination.Replace(ctx, load)
		}
		return destination.With(ctx, load, func(loaded project.Relation, _ int64) error {
			return w.appendImported(ctx, destination, loaded, settings)
		})
	})
}

// appendImported adds the file's rows from the table's last position on, less those that it has already.
func (w *work) appendImported(ctx context.Context, destination *write.Table, loaded project.Relation, settings data.Map) error {
	columns, err := w.session.Columns(ctx, loaded)
	if err != nil {
		return err
	}
	column, found := write.Find(columns, settings.String("cursor"))
	if !found {
		return failAt(w.node, diag.UnknownColumn, "%s has no column '%s' for the cursor of '%s'", settings.String("file"), settings.String("cursor"), w.node.DisplayName())
	}
	if row, err := w.session.Value(ctx, "select 1 from "+w.DB.Name(loaded)+" limit 1"); err != nil {
		return err
	} else if row == nil {
		// An empty file says nothing of its types, so it is not compared with the table.
		return destination.Commit(func() error { return nil })
	}
	last := fmt.Sprintf("(select max(%s) from %s)", w.DB.Dialect.QuoteIdent(column.Name), w.DB.Name(w.node.Relation()))
	delta := fmt.Sprintf("select * from %s where coalesce(%s >= %s, true)", w.DB.Name(loaded), w.DB.Dialect.QuoteIdent(column.Name), last)
	return destination.Apply(ctx, destination.Query(ctx, delta), write.Change{
		Strategy: write.Append, OnSchemaChange: write.AppendNewColumns, Cursor: &write.Cursor{Column: column.Name},
	})
}
