package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
)

// Stats say where a compile's time went, and why models are not resolved.
type Stats struct {
	Phases []Phase `json:"phases"`
	// Unresolved lists the ids of models by reason.
	Unresolved map[string][]string `json:"unresolved"`
}

// Phase is one step of compiling.
type Phase struct {
	Name         string  `json:"name"`
	Milliseconds float64 `json:"milliseconds"`
	Count        int     `json:"count"`
}

// NewStats gathers the figures about some nodes.
func NewStats(s *snapshot.Snapshot, nodes []*snapshot.Node, phases []snapshot.Phase) *Stats {
	stats := &Stats{Unresolved: map[string][]string{}}
	for _, phase := range phases {
		stats.Phases = append(stats.Phases, Phase{phase.Name, float64(phase.Time.Microseconds()) / 1000, phase.Count})
	}
	for _, node := range nodes {
		if node.IsSQLModel() && (!node.Parsed || node.Unresolved != "") {
			reason := cmp.Or(node.Unresolved, "not parsed")
			stats.Unresolved[reason] = append(stats.Unresolved[reason], s.PublicID(node))
		}
	}
	return stats
}

// Text lays the figures out. It is "" for nil.
func (s *Stats) Text() string {
	if s == nil {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n%-16s %12s %8s\n", "Phase", "Time", "Items")
	for _, phase := range s.Phases {
		fmt.Fprintf(&out, "%-16s %9.1f ms %8d\n", phase.Name, phase.Milliseconds, phase.Count)
	}
	reasons := slices.SortedFunc(maps.Keys(s.Unresolved), func(a, b string) int {
		return cmp.Or(len(s.Unresolved[b])-len(s.Unresolved[a]), strings.Compare(a, b))
	})
	if len(reasons) > 0 {
		out.WriteString("\nModels that are not resolved\n")
	}
	for _, reason := range reasons {
		fmt.Fprintf(&out, "%6d  %s, such as %s\n", len(s.Unresolved[reason]), Printable(reason), Printable(s.Unresolved[reason][0]))
	}
	return out.String()
}

// Loaded counts nodes by kind, in one line.
func Loaded(nodes []*snapshot.Node) string {
	counts := map[project.Kind]int{}
	for _, node := range nodes {
		counts[node.Kind]++
	}
	var parts []string
	for _, kind := range selection.Kinds {
		if counts[kind] > 0 {
			parts = append(parts, strings.NewReplacer("_", " ", "analysiss", "analyses", "querys", "queries").Replace(Count(counts[kind], string(kind))))
		}
	}
	return "Loaded " + cmp.Or(strings.Join(parts, ", "), "nothing") + ".\n"
}
