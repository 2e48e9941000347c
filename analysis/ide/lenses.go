package ide

import (
	"slices"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// Verb is something that the user can have done to a node.
type Verb string

// The verbs. The server has a command for each.
const (
	Build        Verb = "build"
	Test         Verb = "test"
	Preview      Verb = "preview"
	Compare      Verb = "compare"
	ShowCompiled Verb = "showCompiled"
	ShowLineage  Verb = "showLineage"
)

// Lens offers a command at a place.
type Lens struct {
	text.Location
	Title string
	Verb  Verb
	Node  *snapshot.Node
	// Column, CTE and Argument narrow the command: to a column or a cube's member, to a CTE, or as its verb says.
	Column, CTE, Argument             string
	Upstream, Downstream, FullRefresh bool
	// Incremental asks for the SQL of a run that adds to the table.
	Incremental bool
}

// IsPlainBuild reports whether the lens builds its node and no more.
func (l Lens) IsPlainBuild() bool {
	return l.Verb == Build && !l.Upstream && !l.Downstream && !l.FullRefresh
}

// Lenses lists the commands for what a file declares.
func (v *View) Lenses(path string) []Lens {
	var lenses []Lens
	// Through an anchor, one place may give a test to many models. Its lenses are for the first.
	tested := map[text.Location]bool{}
	for _, node := range v.NodesIn(path) {
		if node.Test == nil || !tested[node.Location] {
			lenses, tested[node.Location] = append(lenses, v.lensesOf(node)...), node.Test != nil
		}
	}
	for _, q := range v.fullBuilds(path) {
		for _, cte := range q.CTEs {
			if at, exact, _ := q.locateName(cte.Symbol.Span); exact && cte.TopLevel && q.node.Enabled && len(q.Output.Offsets(int(at.Span.Start))) == 1 {
				lenses = append(lenses, Lens{Location: at, Title: "Preview CTE", Verb: Preview, Node: q.node, CTE: cte.Symbol.Name})
			}
		}
	}
	return lenses
}

func (v *View) lensesOf(node *snapshot.Node) []Lens {
	if !node.Enabled {
		return nil
	}
	if node.Test != nil {
		// Several tests may share a line, so the titles name theirs.
		return []Lens{
			{Location: node.Location, Node: node, Title: "Run " + node.Test.Macro, Verb: Test},
			{Location: node.Location, Node: node, Title: "Show failing rows", Verb: Preview},
		}
	}
	var lenses []Lens
	add := func(applies bool, lens Lens) {
		if lens.Location, lens.Node = node.Location, node; applies {
			lenses = append(lenses, lens)
		}
	}
	relation := node.Kind.IsRelation()
	hasSQL := HasSQL(node) && node.Kind != project.Operation && node.Kind != project.JobTarget
	isChild := func(id project.ID) bool { return v.Node(id).Kind.IsRelation() }
	title := "Build this " + string(node.Kind)
	if relation && settings.Of(v.Snapshot, node).ForDbt() != "" {
		title += " with dbt"
	}
	add(relation, Lens{Title: title, Verb: Build})
	add(relation && len(node.Parents) > 0, Lens{Title: "Build with upstream", Verb: Build, Upstream: true})
	add(relation && slices.ContainsFunc(v.Children(node.ID), isChild), Lens{Title: "Build with downstream", Verb: Build, Downstream: true})
	add(isIncremental(node), Lens{Title: "Full refresh", Verb: Build, FullRefresh: true})
	add(relation || node.Kind == project.Test || node.Kind == project.UnitTest, Lens{Title: "Test", Verb: Test})
	add(relation && !node.Python || hasSQL, Lens{Title: "Preview", Verb: Preview})
	add(node.HasQueryAndTable(), Lens{Title: "Compare", Verb: Compare})
	add(hasSQL, Lens{Title: "Compiled SQL", Verb: ShowCompiled})
	add(isIncremental(node) && len(v.queries(node)) > 1, Lens{Title: "Incremental SQL", Verb: ShowCompiled, Incremental: true})
	add(lineage.IsDrawn(node), Lens{Title: "Lineage", Verb: ShowLineage})
	if more := extensions[node.Kind].Lenses; more != nil {
		lenses = append(lenses, more(v, node)...)
	}
	return lenses
}

// PreviewSQL is the query that previews a node which has no table or SQL of its own, such as a metric.
// It is "" for any other node.
func (v *View) PreviewSQL(node *snapshot.Node, column string) (string, error) {
	if write := extensions[node.Kind].PreviewSQL; write != nil {
		return write(v, node, column)
	}
	return "", nil
}
