package query

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/cube"
	"runnel/analysis/text"
)

// edge is a join, in the direction in which a query takes it.
type edge struct {
	from, to *cube.View
	// declarer is from or, for a join that is taken backwards, to.
	declarer *cube.View
	cube.Owned[*cube.Join]
	toMany bool
}

// edgesFrom lists a cube's joins, and the joins of other cubes to it that it does not answer with its own.
func (p *planner) edgesFrom(view *cube.View) []edge {
	if p.edges == nil {
		p.edges = map[*cube.View][]edge{}
		for _, name := range p.cubeNames() {
			from := p.view(name)
			for _, join := range from.Joins {
				to := p.view(join.Part.Cube.Name)
				if to == nil || to == from {
					continue
				}
				p.edges[from] = append(p.edges[from], edge{from, to, from, join, join.Part.ToMany})
				if !slices.ContainsFunc(to.Joins, func(back cube.Owned[*cube.Join]) bool { return back.Part.Cube.Name == name }) {
					p.edges[to] = append(p.edges[to], edge{to, from, from, join, join.Part.FromMany})
				}
			}
		}
	}
	return p.edges[view]
}

// path finds the one way from a cube to another. Joins that can't repeat rows are tried first, then joins as they
// are declared, then any.
func (p *planner) path(from, to *cube.View) []edge {
	for _, allowed := range []func(edge) bool{
		func(e edge) bool { return !e.toMany },
		func(e edge) bool { return e.declarer == e.from },
		// A cube that inherits a join is no second way through its parent's neighbours.
		func(e edge) bool { return e.declarer == e.from || e.Owner.ID == e.to.ID || e.to == to },
	} {
		path := p.shortest(from, to, allowed)
		for _, step := range path {
			if other := p.shortest(from, to, func(e edge) bool { return e != step && allowed(e) }); other != nil {
				p.twoWays(path, other)
			}
		}
		if path != nil {
			return path
		}
	}
	p.failf("no join leads from cube '%s' to cube '%s'", from.Name, to.Name)
	return nil
}

func (p *planner) twoWays(one, other []edge) {
	p.failf("two join paths lead from cube '%s' to cube '%s', and they may give different results: %s, and %s; "+
		"give one of them a cube of its own with extends", one[0].from.Name, one[len(one)-1].to.Name, spell(one), spell(other))
}

func spell(path []edge) string {
	names := path[0].from.Name
	for _, step := range path {
		names += " → " + step.to.Name
	}
	return names
}

func (p *planner) shortest(from, to *cube.View, allowed func(edge) bool) []edge {
	reachedBy := map[*cube.View]edge{from: {}}
	for queue := []*cube.View{from}; len(queue) > 0; queue = queue[1:] {
		for _, e := range p.edgesFrom(queue[0]) {
			if _, seen := reachedBy[e.to]; !seen && allowed(e) {
				reachedBy[e.to], queue = e, append(queue, e.to)
			}
		}
	}
	var path []edge
	for e := reachedBy[to]; e.from != nil; e = reachedBy[e.from] {
		path = append(path, e)
	}
	slices.Reverse(path)
	return path
}

// joins finds the edges that reach every cube that lends a value, and the first of them that repeats rows.
func (g *groupWriter) joins() (edges []edge, repeats *edge) {
	reached := map[*cube.View][]edge{}
	for _, lender := range g.lenders {
		if lender == g.cube {
			continue
		}
		path := g.path(g.cube, lender)
		for i, step := range path {
			if earlier := reached[step.to]; earlier == nil {
				reached[step.to], edges = path[:i+1], append(edges, step)
			} else if earlier[len(earlier)-1] != step {
				g.twoWays(earlier, path[:i+1])
			}
		}
	}
	if at := slices.IndexFunc(edges, func(e edge) bool { return e.toMany }); at >= 0 {
		repeats = &edges[at]
	}
	return edges, repeats
}

func (g *groupWriter) from(edges []edge) string {
	// Conditions come first, since they may ask a cube for more values.
	conditions := make([]string, len(edges))
	for i, e := range edges {
		conditions[i] = g.joinCondition(e)
	}
	from := g.table(g.cube)
	for i, e := range edges {
		from += "\n    left join " + g.table(e.to) + " on " + conditions[i]
	}
	return from
}

func (g *groupWriter) joinCondition(e edge) string {
	return g.rewrite(g.parse(e.Owner, e.Part.SQL), false, func(name cube.Name) (text.RenderedSpan, string) {
		meaning, side := e.declarer.MeaningOf(name, false), e.declarer
		if meaning.Cube != nil && meaning.Cube.Name == e.Part.Cube.Name {
			side = g.view(e.Part.Cube.Name)
		}
		switch {
		case meaning.Member != nil:
			if member := g.field(side.Name+"."+meaning.Member.Name, cube.Dimension, cube.Segment); member != nil {
				return meaning.Span(), g.value(member)
			}
		case meaning.Cube != nil:
			return meaning.Span(), g.alias(side)
		}
		return name.Span, ""
	})
}

// table is a cube's rows, with the values that it was asked for.
func (g *groupWriter) table(view *cube.View) string {
	if !g.usable(view) {
		return failed
	}
	at := slices.Index(g.sources, view.Rows.ID)
	if at < 0 {
		at, g.sources = len(g.sources), append(g.sources, view.Rows.ID)
	}
	alias := g.alias(view)
	rows := sourceName(at) + " as " + alias
	if len(g.exposed[view]) == 0 {
		return rows
	}
	items := []string{alias + ".*"}
	for i, sql := range g.exposed[view] {
		items = append(items, sql+" as "+exposedName(i))
	}
	return "(select " + strings.Join(items, ", ") + " from " + rows + ") as " + alias
}

func sourceName(index int) string { return fmt.Sprint("runnel_rows_", index+1) }
