package compile

import (
	"io"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/seed"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
)

func analyzeSeed(s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	adapter, inspect := s.Project.Target.Facts(), seed.InspectAsDbt
	if adapter.BuiltByRunnel {
		inspect = seed.Inspect
	}
	columns, closed, problems, err := inspectSeed(s, node, inspect)
	if err != nil {
		return declaredAnalysis(s, node, "its file can't be read") // That is reported where files are read.
	}
	if s.Project.Target.Elsewhere && s.Project.InfersDialect && adapter.BuiltByRunnel && diag.HasErrors(problems) {
		// The project's real warehouse may be one where dbt loads the seeds, and dbt refuses less.
		_, _, dbts, _ := inspectSeed(s, node, seed.InspectAsDbt)
		confirmed := severitiesOf(dbts)
		for i, d := range problems {
			problems[i] = confirmed.soften(d, "No profile was found. Runnel would not load this file, but dbt would.")
		}
	}
	analysis := &snapshot.Analysis{Signature: &bind.Signature{Closed: closed}, AnalysisDiagnostics: problems}
	if !closed {
		analysis.Signature.OpenBecause = "its file is empty or has an error"
	}
	quoted := node.Config().Bool("quote_columns", !adapter.UnquotedSeedColumns)
	bound := make([]bind.Column, len(columns))
	for i, column := range columns {
		if !quoted {
			// Spaces around a bare name are no part of it.
			column.Name = strings.TrimSpace(column.Name)
		}
		bound[i] = bind.Column{Name: column.Name, Exact: quoted, Type: s.Project.Dialect.Types.Parse(column.Type)}
		analysis.Places = append(analysis.Places, column.Location.Span)
	}
	addColumns(analysis, bound, bind.ColumnLineage{})
	return analysis
}

type seedReader func(io.Reader, *project.Resource, project.Config, *dialect.Dialect) ([]project.Column, bool, []diag.Diagnostic)

func inspectSeed(s *snapshot.Snapshot, node *snapshot.Node, inspect seedReader) ([]project.Column, bool, []diag.Diagnostic, error) {
	file, err := s.Files.Open(node.File())
	if err != nil {
		return nil, false, nil, err
	}
	defer file.Close()
	columns, closed, problems := inspect(file, node.Resource, s.Project.SeedConfig(node.Config()), s.Project.Dialect)
	return columns, closed, problems, nil
}
