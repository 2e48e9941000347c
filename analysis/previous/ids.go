package previous

import "runnel/analysis/snapshot"

// AnyID gives a test for the nodes that have an id in dbt's artifacts which passes another.
// A unit test has one for each version of its model.
func AnyID(s *snapshot.Snapshot, passes func(id string) bool) func(*snapshot.Node) bool {
	view := s.Dbt()
	return func(node *snapshot.Node) bool {
		for shown := range view.All(node.Entry()) {
			if passes(shown.UniqueID()) {
				return true
			}
		}
		return false
	}
}

// With gives a test for the nodes that ended with a status which passes another.
func (r *Results) With(s *snapshot.Snapshot, passes func(status string) bool) func(*snapshot.Node) bool {
	ids := map[string]bool{}
	for _, result := range r.Results {
		ids[result.UniqueID] = ids[result.UniqueID] || passes(result.Status)
	}
	byDbtID := AnyID(s, func(id string) bool { return ids[id] })
	return func(node *snapshot.Node) bool { return ids[node.UniqueID()] || byDbtID(node) }
}
