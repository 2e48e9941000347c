package diff

import (
	"slices"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func (r *Result) addDownstream(s *snapshot.Snapshot, model *snapshot.Node) {
	tracer := lineage.New(s)
	idsOf := func(nodes []*snapshot.Node) []string {
		var ids []project.ID
		for _, node := range nodes {
			if node.ID != model.ID && lineage.IsDrawn(node) {
				ids = append(ids, node.ID)
			}
		}
		return slices.Compact(tracer.PublicIDs(ids))
	}
	var all, ofRows []*snapshot.Node
	for i, column := range r.Columns {
		if !column.Differs() {
			continue
		}
		var reached []*snapshot.Node
		for _, step := range lineage.Within(tracer.Downstream(model, column.Name), -1) {
			reached = append(reached, step.Node)
		}
		if column.Change == Removed {
			// No trace starts at a column that is gone, and any reader may have had it from a `*`.
			reached = tracer.Descendants(model)
		}
		r.Columns[i].Downstream, all = idsOf(reached), append(all, reached...)
	}
	if r.Rows.Added+r.Rows.Removed > 0 {
		ofRows = tracer.Descendants(model)
	}
	r.Downstream, r.DownstreamOfRows = idsOf(all), idsOf(ofRows)
}
