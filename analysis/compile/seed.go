package compile

import (
	"runnel/analysis/seed"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
)

func analyzeSeed(s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	file, err := s.Files.Open(node.File())
	if err != nil {
		return declaredAnalysis(s, node, "its file can't be read") // That is reported where files are read.
	}
	defer file.Close()
	columns, closed, problems := seed.Inspect(file, node.Resource, node.Config(), s.Project.Dialect)
	analysis := &snapshot.Analysis{Signature: &bind.Signature{Closed: closed}, AnalysisDiagnostics: problems}
	if !closed {
		analysis.Signature.OpenBecause = "its file is empty or has an error"
	}
	bound := make([]bind.Column, len(columns))
	for i, column := range columns {
		// Adapters differ in whether they quote a seed's columns, so a name's case counts only when the config says so.
		bound[i] = bind.Column{Name: column.Name, Exact: node.Config().Bool("quote_columns", false), Type: s.Project.Dialect.Types.Parse(column.Type)}
		analysis.Places = append(analysis.Places, column.Location.Span)
	}
	addColumns(analysis, bound, bind.ColumnLineage{})
	return analysis
}
