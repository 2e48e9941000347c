package runner

import (
	"context"
	"errors"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/seed"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// seed reads the file twice, so that every row has a say in the types and none is held in memory.
func (w *work) seed(ctx context.Context) error {
	scanned, err := w.scanSeed(ctx)
	if err != nil {
		return err
	}
	columns := make([]engine.Column, len(scanned.Columns))
	for i, column := range scanned.Columns {
		columns[i] = engine.Column{Name: w.DB.Dialect.Stored(column.Name, w.node.Config().Bool("quote_columns", true)), Type: column.Type}
	}
	if err := w.checkUnquoted(ctx, columns); err != nil {
		return err
	}
	w.result.Message = "seed"
	return w.commit(ctx, step{}, func(destination *write.Table) error {
		return destination.Replace(ctx, func(staged project.Relation) (int64, error) {
			if err := w.session.CreateTable(ctx, staged, columns); err != nil {
				return 0, err
			}
			return w.session.Load(ctx, staged, columns, w.seedRows(scanned))
		})
	})
}

// checkUnquoted fails, as dbt does, when quote_columns is off and the engine takes a column's name only in quotes.
func (w *work) checkUnquoted(ctx context.Context, columns []engine.Column) error {
	for _, column := range columns {
		if w.node.Config().Bool("quote_columns", true) || !w.DB.Dialect.Reserved(column.Name) {
			continue
		}
		if _, err := w.session.Describe(ctx, "with named ("+column.Name+") as (select 1) select * from named"); err != nil {
			return failAt(w.node, diag.SeedFormat, "The column '%s' is a reserved word of %s, and quote_columns is false; set it to true", column.Name, w.DB.Dialect.Title)
		}
	}
	return nil
}

func (w *work) scanSeed(ctx context.Context) (*seed.Table, error) {
	file, err := w.Snapshot.Files.Open(w.node.File())
	if err != nil {
		return nil, err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })() // Closing the file is what stops a long scan.
	scanned, found := seed.Scan(file, w.node.Resource, w.node.Config(), w.DB.Dialect)
	if problems := errorsAmong(found); len(problems) > 0 {
		return nil, failureOf(problems...)
	}
	if len(scanned.Columns) == 0 {
		return nil, failAt(w.node, diag.EmptySeed, "The seed '%s' has no header, so its table was left as it is", w.node.Name)
	}
	for _, d := range found {
		if d.Severity == diag.Warning {
			w.warn(d.Message)
		}
	}
	return scanned, nil
}

var errEnoughRows = errors.New("no more rows are wanted")

func (w *work) seedRows(scanned *seed.Table) engine.RowSource {
	return func(yield func([]any, error) bool) {
		file, err := w.Snapshot.Files.Open(w.node.File())
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		row := make([]any, len(scanned.Columns))
		err = scanned.Rows(file, func(cells []seed.Cell) error {
			for i, cell := range cells {
				row[i] = seedValue(cell, scanned.Columns[i].Kind)
			}
			if !yield(row, nil) {
				return errEnoughRows
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnoughRows) {
			yield(nil, err)
		}
	}
}

// seedValue leaves most cells as text for the engine to cast. SQLite would keep 'true' as it is.
func seedValue(cell seed.Cell, kind seed.Kind) any {
	if cell.Null {
		return nil
	}
	if kind == seed.Boolean {
		return cell.Text == "true"
	}
	return cell.Text
}
