package compile

import (
	"context"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// Analyze finds a node's columns, their lineage and what is wrong with its SQL. The node's parents must be analysed.
func Analyze(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	if s.Inferred != nil {
		return withDeclaredFacts(s, node, analyzeAsInferred(ctx, s, node))
	}
	return withDeclaredFacts(s, node, analyze(ctx, s, node))
}

func analyze(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	isSingularTest := node.Kind == project.Test && node.Test == nil
	switch {
	case !node.Enabled:
		return snapshot.NoColumns
	case node.Kind == project.Source && node.Template.Text != "":
		return analyzeSQL(ctx, s, node)
	case node.Kind == project.Source:
		return declaredAnalysis(s, node, "the source's columns are known only to the warehouse")
	case node.Kind == project.Seed:
		return analyzeSeed(s, node)
	case node.Python:
		return declaredAnalysis(s, node, "it is a Python model")
	case node.Kind.Namespace() == project.Model, node.Kind == project.Analysis, isSingularTest:
		return analyzeSQL(ctx, s, node)
	}
	return snapshot.NoColumns
}

func analyzeSQL(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	variants := binding{snapshot: s, node: node}.variants(ctx)
	analysis := &snapshot.Analysis{Signature: notRendered, Unresolved: "the template failed"}
	analysis.AnalysisDiagnostics = diagnosticsOf(node, variants)
	excuse(s, node, analysis.AnalysisDiagnostics)
	for _, variant := range variants {
		defer variant.release()
		analysis.ReadGraph = analysis.ReadGraph || variant.Output.ReadGraph
		for _, reference := range variant.Output.References {
			if isLate(s, node, &reference) {
				analysis.LateReferences, analysis.ReadGraph = append(analysis.LateReferences, reference), true
			}
			// No edge makes the node stale when such a name comes to mean another node.
			analysis.ReadGraph = analysis.ReadGraph || !hasEdge(node, &reference)
		}
		for _, name := range slices.Concat(variant.Output.MacroNames, variant.otherMacros) {
			if !slices.Contains(node.Discovery.MacroNames, name) {
				analysis.SecondPassMacros = append(analysis.SecondPassMacros, name)
			}
		}
	}
	if len(variants) == 0 || variants[0].Result == nil {
		return analysis
	}
	full := variants[0]
	analysis.EngineNamesColumns = s.IsAsInferred() && engineNamesColumns(full.Tree.Query)
	if isOtherText(node, full) {
		analysis.AnalysisDiagnostics, analysis.Signature = slices.Clone(full.Output.Diagnostics), notQuery
		analysis.Parsed, analysis.Unresolved = true, notQuery.OpenBecause
		return analysis
	}
	analysis.Signature, analysis.Lineage, analysis.Unresolved = full.Result.Signature, full.Result.Lineage, full.Result.Unresolved
	analysis.Places = make([]text.Span, len(full.Result.Spans))
	for i, span := range full.Result.Spans {
		at, _ := full.Output.Locate(span)
		analysis.Places[i] = at.Span
	}
	analysis.Parsed = !slices.ContainsFunc(variants, func(v Variant) bool { return v.Tree == nil || len(v.Tree.Errors) > 0 || v.Tree.Recovered }) &&
		!slices.ContainsFunc(node.Discovery.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.JinjaSyntax })
	if !analysis.Parsed {
		analysis.Unresolved = "the SQL did not parse"
	}
	if len(variants) > 1 && variants[1].Result != nil {
		addIncrementalReads(&analysis.Lineage, variants[1].Result.Lineage)
	}
	if node.Config().ContractEnforced() {
		analysis.AnalysisDiagnostics = append(analysis.AnalysisDiagnostics, checkContract(s, node, full)...)
	}
	analysis.NamedTables = namedTables(variants)
	storeFacts(node, analysis, full)
	materialize(s, node, analysis)
	return analysis
}

func isLate(s *snapshot.Snapshot, node *snapshot.Node, reference *project.Reference) bool {
	if target := s.Resolve(node.Resource, reference); target != nil {
		return target.ID != node.ID && !slices.Contains(node.Parents, target.ID)
	}
	return !hasEdge(node, reference)
}

func hasEdge(node *snapshot.Node, reference *project.Reference) bool {
	return slices.ContainsFunc(node.Edges, func(edge snapshot.Edge) bool { return edge.LookupName() == reference.LookupName() })
}

// namedTables lists where the variants name tables with no ref or source.
func namedTables(variants []Variant) (named []snapshot.NamedTable) {
	for _, v := range variants {
		if v.Result == nil || v.Result.Info == nil || len(v.Result.Lineage.HardCoded) == 0 || len(v.Tree.Errors) > 0 {
			continue
		}
		for _, source := range v.Result.Info.Sources {
			written, isName := source.Node.(*syntax.TableName)
			if !isName || source.Table == nil || bind.HardCodedName(source.Table.Node) == nil {
				continue
			}
			at, exact := v.Output.Locate(written.NameSpan)
			named = append(named, snapshot.NamedTable{ID: source.Table.Node, Location: at, Exact: exact})
		}
	}
	return named
}
