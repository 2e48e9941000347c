package lineage

import (
	"cmp"
	"iter"
	"strings"
)

// Visit is one line of a trace that is shown as a tree.
type Visit struct {
	Link
	// From is the step that the link leaves. It is nil for a root, whose Depth is 0.
	From  *Step
	Depth int
	// Last says that no sibling follows.
	Last bool
	// Repeat says that the step was visited before, so its links are not followed again.
	Repeat bool
}

// Walk visits the roots and every link beyond them once, depth first.
func Walk(roots ...*Step) iter.Seq[Visit] {
	return func(yield func(Visit) bool) {
		seen := map[*Step]bool{}
		var visit func(Visit) bool
		visit = func(v Visit) bool {
			v.Repeat, seen[v.Step] = seen[v.Step], true
			if more := yield(v); !more || v.Repeat {
				return more
			}
			for i, link := range v.Links() {
				if !visit(Visit{Link: link, From: v.Step, Depth: v.Depth + 1, Last: i == len(v.Links())-1}) {
					return false
				}
			}
			return true
		}
		for _, root := range roots {
			if !visit(Visit{Link: Link{Step: root}, Last: true}) {
				return
			}
		}
	}
}

// Within lists the root and the steps at most depth links from it, nearest first. A negative depth has no bound.
func Within(root *Step, depth int) []*Step {
	steps, seen := []*Step{root}, map[*Step]bool{root: true}
	for done := 0; done < len(steps) && depth != 0; depth-- {
		layer := steps[done:]
		done = len(steps)
		for _, step := range layer {
			for _, link := range step.Links() {
				if !seen[link.Step] {
					seen[link.Step] = true
					steps = append(steps, link.Step)
				}
			}
		}
	}
	return steps
}

func compareLinks(a, b Link) int {
	return cmp.Or(
		strings.Compare(a.Node.Name, b.Node.Name),
		cmp.Compare(a.Node.ID, b.Node.ID),
		strings.Compare(a.Column, b.Column),
		cmp.Compare(a.Kind, b.Kind),
		strings.Compare(a.Path, b.Path),
	)
}
