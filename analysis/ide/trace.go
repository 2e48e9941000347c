package ide

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

const (
	// maxTraceSteps is how many steps a hover draws. A longer trace goes on with just its sources.
	maxTraceSteps = 40
	// maxTraceSearch is how many more steps are searched for those, and maxTraceSources how many are named.
	maxTraceSearch  = 400
	maxTraceSources = 12
)

// tracer draws a column's lineage. It indents only where the trace forks, so a long chain stays readable.
type tracer struct {
	*View
	page  *page
	lines []string
	seen  map[*lineage.Step]bool
	// beyond are the steps that did not fit.
	beyond []*lineage.Step
}

func (v *View) trace(p *page, links []lineage.Link, stop string) {
	if len(links) == 0 && stop == "" {
		p.add("It reads no column.")
		return
	}
	t := tracer{View: v, page: p, seen: map[*lineage.Step]bool{}}
	t.fork(links, stop, "")
	p.add("**Lineage**\n" + strings.Join(t.lines, "\n"))
	if len(t.beyond) > 0 {
		t.summarize()
	}
}

func (t *tracer) fork(links []lineage.Link, stop, indent string) {
	for _, link := range links {
		t.chain(link, indent)
	}
	if stop != "" {
		t.lines = append(t.lines, indent+"- the trace stops here: "+plain(stop))
	}
}

func (t *tracer) chain(link lineage.Link, indent string) {
	for bullet := "- "; ; bullet, link = "  ", link.Links()[0] {
		if len(t.lines) >= maxTraceSteps {
			t.beyond = append(t.beyond, link.Step)
			return
		}
		if bullet == "  " {
			t.lines[len(t.lines)-1] += "  " // a line break within the item
		}
		t.lines = append(t.lines, indent+bullet+"← "+link.Kind.String()+" "+t.name(link.Step)+t.note(link))
		if t.seen[link.Step] {
			return
		}
		t.seen[link.Step] = true
		if len(link.Links()) != 1 || link.Stop != "" {
			t.fork(link.Links(), link.Stop, indent+"  ")
			return
		}
	}
}

func (t *tracer) name(step *lineage.Step) string {
	return t.page.linkTo(step.Name(), t.ColumnPlace(step.Node, step.Column))
}

func (t *tracer) note(link lineage.Link) string {
	var note string
	switch kind := link.Node.Kind; {
	case kind == project.Source, kind == project.Seed:
		note = string(kind)
	case kind == snapshot.OutsideTable:
		note = "outside the project"
	case t.seen[link.Step] && len(link.Links()) > 0:
		note = "traced above"
	}
	if note = joinNonEmpty(", ", code(link.Path), note); note == "" {
		return ""
	}
	return " (" + note + ")"
}

// summarize names where the rest of the trace ends. It goes deep first, to reach sources within its budget.
func (t *tracer) summarize() {
	var sources []string
	todo := t.beyond
	slices.Reverse(todo)
	for searched := 0; len(todo) > 0 && searched < maxTraceSearch && len(sources) < maxTraceSources; searched++ {
		step := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; t.seen[step] {
			continue
		}
		t.seen[step] = true
		if len(step.Links()) == 0 {
			sources = append(sources, t.name(step))
		}
		for _, link := range slices.Backward(step.Links()) {
			todo = append(todo, link.Step)
		}
	}
	if len(todo) > 0 {
		sources = append(sources, "more")
	}
	rest := "The trace goes on"
	if len(sources) > 0 {
		rest += " to " + strings.Join(sources, ", ")
	}
	t.page.add(fmt.Sprintf("%s. %s has all of it.", rest, code("runnel lineage")))
}
