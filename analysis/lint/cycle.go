package lint

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
)

func init() { register(rule{Node: checkCycles}) }

// maxLoopNames keeps the messages of a huge cycle, one for each of its members, from growing with its square.
const maxLoopNames = 200

func checkCycles(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, loop := range node.Loops {
		start := slices.Index(loop, node.ID)
		var names []string
		for i := range min(len(loop), maxLoopNames) {
			if member := s.Node(loop[(start+i)%len(loop)]); member != nil {
				names = append(names, member.DisplayName())
			}
		}
		if len(loop) > maxLoopNames {
			names = append(names, "…")
		}
		path := strings.Join(append(names, node.DisplayName()), " → ")
		for _, edge := range node.Edges {
			if edge.Target == loop[(start+1)%len(loop)] && !edge.Unordered {
				found = append(found, diag.Errorf(diag.Cycle, narrowed(edge.Location, edge.NameSpan), "Cycle: %s", path).
					WithHelp("Remove one of the references that form it."))
			}
		}
	}
	return found
}
