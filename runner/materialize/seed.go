package materialize

import (
	"context"
	"io"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/seed"
	"runnel/analysis/settings"
	"runnel/runner/datafile"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/write"
)

// seed reads the file twice, so that every row has a say in the types and none is held in memory.
func (a *Asset) seed(ctx context.Context) error {
	scanned, err := a.scanSeed(ctx)
	if err != nil {
		return err
	}
	columns := make([]engine.Column, len(scanned.Columns))
	for i, column := range scanned.Columns {
		columns[i] = engine.Column{Name: a.DB.Dialect.Stored(column.Name, a.Node.Config().Bool("quote_columns", true)), Type: column.Type}
	}
	if err := a.checkUnquoted(ctx, columns); err != nil {
		return err
	}
	exists, err := a.hasTable(ctx)
	if err != nil {
		return err
	}
	load := func(staged project.Relation) (int64, error) {
		if _, err := a.Session.Create(ctx, engine.NewTable{Relation: staged, Layout: a.layout, Definitions: a.DB.Definitions(columns)}); err != nil {
			return 0, err
		}
		return a.Session.Load(ctx, staged, columns, a.seedRows(scanned))
	}
	a.Result.Message = "seed"
	return a.commit(ctx, step{}, func(destination *write.Table) error {
		if exists && !settings.FullRefresh(a.Node, a.FullRefresh) {
			return destination.Reload(ctx, load)
		}
		return destination.Replace(ctx, load)
	})
}

// checkUnquoted fails, as dbt does, when quote_columns is off and the engine takes a column's name only in quotes.
func (a *Asset) checkUnquoted(ctx context.Context, columns []engine.Column) error {
	if a.Node.Config().Bool("quote_columns", true) {
		return nil
	}
	if len(columns) == 1 && strings.ContainsAny(columns[0].Name, ",;|\t") {
		return outcome.FailAtKey(a.Node, "delimiter", diag.SeedFormat, "With its delimiter, the seed has the one column '%s'; set the delimiter that the file uses", columns[0].Name)
	}
	for _, column := range columns {
		if !a.DB.Dialect.Reserved(column.Name) {
			continue
		}
		if _, err := a.Session.Describe(ctx, "with named ("+column.Name+") as (select 1) select * from named"); err != nil {
			return outcome.FailAt(a.Node, diag.SeedFormat, "The column '%s' is a reserved word of %s, and quote_columns is false; set it to true", column.Name, a.DB.Dialect.Title)
		}
	}
	return nil
}

func (a *Asset) scanSeed(ctx context.Context) (*seed.Table, error) {
	file, err := a.Snapshot.Files.Open(a.Node.File())
	if err != nil {
		return nil, err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })() // Closing the file is what stops a long scan.
	scanned, found := seed.Scan(file, a.Node.Resource, a.Snapshot.Project.SeedConfig(a.Node.Config()), a.DB.Dialect)
	if problems := outcome.ErrorsAmong(found); len(problems) > 0 {
		return nil, outcome.FailureOf(problems...)
	}
	if len(scanned.Columns) == 0 {
		return nil, outcome.FailAt(a.Node, diag.EmptySeed, "The seed '%s' has no header, so its table was left as it is", a.Node.Name)
	}
	for _, d := range found {
		if d.Severity == diag.Warning {
			a.Warn(d.Message)
		}
	}
	return scanned, nil
}

func (a *Asset) seedRows(scanned *seed.Table) engine.RowSource {
	return datafile.Rows(scanned, func() (io.ReadCloser, error) { return a.Snapshot.Files.Open(a.Node.File()) })
}
