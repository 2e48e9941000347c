package compile

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/template/render"
)

var changesRows = regexp.MustCompile(`(?is)\b(insert\s+(into|overwrite)|merge\s+into|update\s.+\sset)\b`)

// storeFacts turns what is known of a query's rows into what is known of the node's relation.
func storeFacts(node *snapshot.Node, analysis *snapshot.Analysis, full Variant) {
	known, how := *analysis.Signature.Facts(), node.Materialization()
	if known.IsEmpty() {
		return
	}
	holdsEarlierRuns := strings.HasSuffix(string(how), "incremental") || how == project.AsSnapshot
	// What stands for the unknown result of a macro has its columns, but need not have its rows.
	isGuess := slices.ContainsFunc(full.Output.Approximations, func(a render.Approximation) bool { return a.StarOf == "" })
	if holdsEarlierRuns || isGuess || isWrapped(node) || hasPostHook(node.Config(), changesRows) {
		// Rows that a join has repeated are still there, but other rows may stand beside them.
		known = facts.Facts{Parts: slices.Clone(known.Parts), MayBeCoarser: known.MayBeCoarser}
		for i := range known.Parts {
			known.Parts[i].Keys = nil
		}
	}
	analysis.Signature.Rows = known.Stored(string(node.ID), node.DisplayName(), ownName(analysis.Signature))
	for _, span := range full.Result.Joins {
		at, _ := full.Output.Locate(span)
		analysis.Joins = append(analysis.Joins, at)
	}
}

// ownName finds a column as its signature spells it. An unlisted one of an open relation is taken at its word.
func ownName(signature *bind.Signature) func(string) string {
	return func(name string) string {
		for _, column := range signature.Columns {
			if facts.Same(column.Name, name) {
				return column.Name
			}
		}
		if signature.Closed {
			return ""
		}
		return strings.Clone(name) // The query's text need not stay in memory.
	}
}

// withDeclaredFacts adds what the project says of a node's rows to what its query shows.
func withDeclaredFacts(s *snapshot.Snapshot, node *snapshot.Node, analysis *snapshot.Analysis) *snapshot.Analysis {
	if !node.Kind.IsRelation() || analysis == snapshot.NoColumns {
		return analysis
	}
	declared := declaredFacts(s, node).Stored(string(node.ID), node.DisplayName(), ownName(analysis.Signature))
	if !declared.IsEmpty() {
		signature := *analysis.Signature
		signature.Rows = signature.Facts().With(declared)
		// The key that a node is said to have is the one that its author means.
		signature.Rows.MayBeCoarser = signature.Rows.MayBeCoarser && len(declared.Keys) == 0
		analysis.Signature = &signature
	}
	return analysis
}
