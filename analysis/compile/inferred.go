package compile

import (
	"context"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
)

// analyzeAsInferred analyses a node for the warehouse that its project seems written for, and again for any.
// What the first alone finds is a warning, and so is what dependants find in columns or types that it alone gives.
func analyzeAsInferred(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	likely := analyze(ctx, s.AsInferred(), node)
	if likely == snapshot.NoColumns {
		return likely
	}
	isRead := likely.Parsed || node.Template.Text == ""
	closedByDialect := likely.EngineNamesColumns && likely.Signature.Closed
	if isRead && !diag.HasErrors(likely.AnalysisDiagnostics) && !closedByDialect {
		// Most nodes leave nothing for a second analysis to settle.
		return asGuess(likely, likely.Signature)
	}
	plain := analyze(ctx, s, node)
	confirmed := severitiesOf(slices.Concat(plain.AnalysisDiagnostics, node.Discovery.Diagnostics))
	why := "The dialect was inferred to be " + s.Inferred.Dialect.Title + ". Name it in runnel.yml, or add a profile, to be sure."
	for i, d := range likely.AnalysisDiagnostics {
		likely.AnalysisDiagnostics[i] = confirmed.soften(d, why)
	}
	// Builds follow the references of the plain render, and a change to what either render read makes the node stale.
	likely.LateReferences, likely.ReadGraph = plain.LateReferences, likely.ReadGraph || plain.ReadGraph
	likely.SecondPassMacros = slices.Concat(likely.SecondPassMacros, plain.SecondPassMacros)
	// A template that looks at the target may have written SQL for the embedded database, which this dialect misreads.
	forOtherEngine := node.Discovery.ReadTarget && plain.Signature.Closed && !sameShape(likely.Signature, plain.Signature)
	if plain.Parsed && (!likely.Parsed || forOtherEngine) {
		for _, d := range likely.AnalysisDiagnostics {
			if d.Code == diag.SQLSyntax {
				plain.AnalysisDiagnostics = append(plain.AnalysisDiagnostics, d)
			}
		}
		plain.ReadGraph, plain.SecondPassMacros = likely.ReadGraph, likely.SecondPassMacros
		return plain
	}
	return asGuess(likely, plain.Signature)
}

// asGuess marks an analysis's types as guesses, and its columns too unless they are those that any dialect gives.
func asGuess(likely *snapshot.Analysis, plain *bind.Signature) *snapshot.Analysis {
	signature := *likely.Signature
	signature.Columns = withGuessedTypes(signature.Columns)
	signature.Advisory = signature.Advisory || signature.Closed && !sameShape(&signature, plain)
	likely.Signature, likely.AsInferred = &signature, true
	return likely
}

// engineNamesColumns reports whether a query may have a column that its text does not name: an expression with no
// alias, or what a `*` brings from a table function or a pivot. Engines differ over those.
func engineNamesColumns(query *syntax.Query) bool {
	if query == nil {
		return false
	}
	body := query.Body
	if union, isUnion := body.(*syntax.SetOp); isUnion {
		body = union.Arms[0].Body
	}
	outer, isSelect := body.(*syntax.Select)
	if !isSelect {
		return true
	}
	hasStar := false
	for _, item := range outer.Items {
		switch item.Expr.(type) {
		case *syntax.Name:
		case *syntax.Star:
			hasStar = true
		default:
			if item.Alias.Name == "" {
				return true
			}
		}
	}
	found := false
	syntax.Walk(query, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.TableFunc, *syntax.Pivot, *syntax.Match, *syntax.Values:
			found = true
		case *syntax.Star:
			found = found || n.Of != nil
		}
		return hasStar && !found
	})
	return found
}

// asAnalysed is the snapshot in which a node got its columns.
func asAnalysed(s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Snapshot {
	if node.AsInferred {
		return s.AsInferred()
	}
	return s
}
