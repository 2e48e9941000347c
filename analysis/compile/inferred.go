package compile

import (
	"context"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
)

// analyzeAsInferred analyses a node for the warehouse that its project seems written for, and again for any.
// What the first alone finds is a warning, and so is what dependants find in columns or types that it alone gives.
func analyzeAsInferred(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	likely := analyze(ctx, s.AsInferred(), node)
	if likely == snapshot.NoColumns {
		return likely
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
	signature := *likely.Signature
	signature.Columns = slices.Clone(signature.Columns)
	for i := range signature.Columns {
		signature.Columns[i].Basis |= types.Guessed
	}
	signature.Advisory = signature.Advisory || signature.Closed && !sameShape(&signature, plain.Signature)
	likely.Signature, likely.AsInferred = &signature, true
	return likely
}

// asAnalysed is the snapshot in which a node got its columns.
func asAnalysed(s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Snapshot {
	if node.AsInferred {
		return s.AsInferred()
	}
	return s
}
