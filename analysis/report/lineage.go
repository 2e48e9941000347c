package report

import (
	"fmt"
	"strings"
	"unicode"

	"runnel/analysis/lineage"
	"runnel/analysis/snapshot"
)

// maxIndent keeps the size of a tree linear in its lines. Deeper lines state their depth instead.
const maxIndent = 40

// Tree draws the trace of a column, or of each of a node's columns when column is "".
func Tree(s *snapshot.Snapshot, style Style, node *snapshot.Node, column string, downstream bool) string {
	var out strings.Builder
	var rails []string
	for visit := range lineage.Walk(lineage.New(s).Trace(node, column, downstream)...) {
		if visit.Depth == 0 {
			out.WriteString(style.Bold(Printable(visit.Name())))
		} else {
			branch, rail := "├─ ", "│  "
			if visit.Last {
				branch, rail = "└─ ", "   "
			}
			if visit.Depth > maxIndent {
				branch = fmt.Sprintf("%s(%d) ", branch, visit.Depth)
			}
			rails = append(rails[:visit.Depth-1], rail)
			out.WriteString(style.Faint(strings.Join(rails[:min(visit.Depth-1, maxIndent)], "")+branch) + Printable(visit.Name()))
		}
		out.WriteString(remarks(s, style, visit) + "\n")
	}
	if column == "" && !node.Signature.Closed {
		fmt.Fprintf(&out, "%s may have other columns: %s\n", Printable(node.DisplayName()), Printable(node.Signature.OpenBecause))
	}
	return out.String()
}

func remarks(s *snapshot.Snapshot, style Style, visit lineage.Visit) string {
	var words string
	if spelled := visit.Type.Spell(s.Dialect().Types); spelled != "" {
		words += "  " + style.Faint(Printable(spelled))
	}
	if visit.Depth > 0 {
		words += "  " + style.Cyan(visit.Label())
	}
	if visit.Path != "" {
		words += " at " + Printable(visit.Path)
	}
	if visit.Node.Kind == snapshot.OutsideTable {
		words += style.Faint("  (outside the project)")
	}
	if visit.Repeat && len(visit.Links()) > 0 {
		words += style.Faint("  (shown above)")
	}
	if visit.Stop != "" {
		words += "  " + style.Yellow("stops:") + " " + Printable(visit.Stop)
	}
	return words
}

// Columns lists the columns of each node, with one step of their lineage.
func Columns(s *snapshot.Snapshot, style Style, nodes []*snapshot.Node) string {
	var out strings.Builder
	tracer := lineage.New(s)
	for _, node := range nodes {
		if !lineage.HasColumns(node.Kind) {
			continue
		}
		out.WriteString(style.Bold(Printable(s.PublicID(node))) + "\n")
		for _, step := range tracer.Trace(node, "", false) {
			out.WriteString("  " + Printable(step.Column) + remarks(s, style, lineage.Visit{Link: lineage.Link{Step: step}}))
			separator := "  ← "
			for _, link := range step.Links() {
				out.WriteString(separator + Printable(link.Name()) + " " + style.Cyan(link.Label()))
				separator = ", "
			}
			out.WriteString("\n")
		}
		if !node.Signature.Closed {
			out.WriteString(style.Faint("  … "+Printable(node.Signature.OpenBecause)) + "\n")
		}
	}
	return out.String()
}

// MermaidTrace draws what Tree does as a flowchart, in which data flows to the right.
func MermaidTrace(s *snapshot.Snapshot, node *snapshot.Node, column string, downstream bool) string {
	var boxes, arrows strings.Builder
	numbers := map[*lineage.Step]int{}
	for visit := range lineage.Walk(lineage.New(s).Trace(node, column, downstream)...) {
		if !visit.Repeat {
			numbers[visit.Step] = len(numbers)
			fmt.Fprintf(&boxes, "  n%d[%s]\n", numbers[visit.Step], mermaidLabel(visit.Name()))
		}
		if from, to := numbers[visit.Step], numbers[visit.From]; visit.From != nil {
			if downstream {
				from, to = to, from
			}
			fmt.Fprintf(&arrows, "  n%d -->|%s| n%d\n", from, visit.Label(), to)
		}
	}
	return mermaidHead + boxes.String() + arrows.String()
}

// MermaidGraph draws nodes and the edges between them, without columns.
func MermaidGraph(s *snapshot.Snapshot, nodes []*snapshot.Node) string {
	var boxes, arrows strings.Builder
	numbers, tracer := map[*snapshot.Node]int{}, lineage.New(s)
	nodes = tracer.WithOutsideTables(nodes)
	for _, node := range nodes {
		if lineage.IsDrawn(node) {
			numbers[node] = len(numbers)
			fmt.Fprintf(&boxes, "  n%d[%s]\n", numbers[node], mermaidLabel(lineage.NameOf(node)))
		}
	}
	for _, node := range nodes {
		for _, parent := range tracer.ParentsOf(node) {
			if from, shown := numbers[parent]; shown && lineage.IsDrawn(node) {
				fmt.Fprintf(&arrows, "  n%d --> n%d\n", from, numbers[node])
			}
		}
	}
	return mermaidHead + boxes.String() + arrows.String()
}

const mermaidHead = "flowchart LR\n"

// mermaidLabel writes all punctuation as entity codes, since Mermaid reads HTML and Markdown inside quotes.
func mermaidLabel(name string) string {
	var label strings.Builder
	for _, r := range Printable(name) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_. ", r) {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return `"` + label.String() + `"`
}
