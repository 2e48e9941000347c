package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/cube"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// scope is what the metrics around a measure ask of it.
type scope struct {
	conditions []*condition
	// shift is how many periods back the value lies, and running says that it is a running total.
	shift   int
	running bool
	// periodic is the outermost metric that needs periods, if any does.
	periodic *snapshot.Node
	// grain and timeDimension are the outermost defaults.
	grain, timeDimension string
}

// condition limits the rows of a group.
type condition struct {
	// declared is where a metric or a measure states it, and on is the dimension that filter, a request's, tests.
	declared text.Location
	on       *field
	filter   Filter
	sql      func(*groupWriter) string
}

func (s scope) with(declared text.Location, write func(*groupWriter) string) scope {
	s.conditions = append(slices.Clip(s.conditions), &condition{declared: declared, sql: write})
	return s
}

func (p *planner) metric(node *snapshot.Node, around scope) string {
	metric, ours := node.Spec.(*cube.Metric)
	switch {
	case !p.spend():
		return failed
	case !ours:
		return p.failf("'%s' is a metric of dbt's semantic layer, which Runnel checks and traces but does not query", node.Name)
	case !p.sound(node):
		return failed
	case metric.Type == cube.Cumulative && around.running:
		return p.failf("the cumulative metric '%s' can't be part of another, '%s'", node.Name, around.periodic.Name)
	}
	around.grain = cmp.Or(around.grain, metric.Grain)
	if metric.TimeDimension != nil {
		around.timeDimension = cmp.Or(around.timeDimension, dotted(metric.TimeDimension.Lone()))
	}
	if metric.Type == cube.Cumulative {
		around.running, around.periodic = true, cmp.Or(around.periodic, node)
	}
	for _, filter := range metric.Filters {
		at, _ := filter.Subject.Locate(filter.Subject.Tree.Extent())
		around = around.with(at, func(g *groupWriter) string { return g.metricFilter(filter) })
	}
	value := p.operand(node, metric.Operands[0], around)
	if len(metric.Operands) == 2 {
		return "(" + value + " / " + divisorOpen + p.operand(node, metric.Operands[1], around) + p.divisorClose() + ")"
	}
	return value
}

func dotted(name *syntax.Name) string {
	parts := make([]string, len(name.Parts))
	for i, part := range name.Parts {
		parts[i] = part.Name
	}
	return strings.Join(parts, ".")
}

func (p *planner) operand(metric *snapshot.Node, e *cube.Expression, around scope) string {
	return p.rewrite(e, true, func(name cube.Name) (text.RenderedSpan, string) {
		operand, _ := cube.OperandOf(name.Name)
		inner := around
		if operand.Periodic {
			inner.periodic = cmp.Or(inner.periodic, metric)
		}
		if operand.Prior {
			inner.shift++
		}
		if operand.Cube.Name != "" {
			if measure := p.field(operand.Cube.Name+"."+operand.Name.Name, cube.Measure); measure != nil {
				return name.Span, p.measure(measure, inner)
			}
		} else if node := cube.Find(p.snapshot, project.Metric, operand.Name.Name); node != nil {
			return name.Span, p.metric(node, inner)
		}
		return name.Span, p.failf("the metric '%s' names '%s', which is not known", metric.Name, dotted(name.Name))
	})
}

// measure is a measure's value in the final select.
func (p *planner) measure(measure *field, around scope) string {
	if !p.spend() || around.periodic != nil && !p.findAxis(measure.cube, around) {
		return failed
	}
	switch kind := measure.Part.Type; {
	case kind == cube.Calculated:
		return p.calculated(measure, around)
	case around.running && kind == cube.Avg:
		return "(" + p.aggregate(measure, cube.Sum, around) + " / " + divisorOpen + p.aggregate(measure, cube.Count, around) + p.divisorClose() + ")"
	default:
		return p.aggregate(measure, kind, around)
	}
}

// calculated computes a measure from the values of others where it can, and otherwise as an aggregate of its own.
func (p *planner) calculated(measure *field, around scope) string {
	for _, filter := range measure.Part.Filters {
		around = around.with(filter.Location(), func(g *groupWriter) string {
			return g.expose(g.cube, g.memberSQL(g.cube, measure.Owner, filter, false))
		})
	}
	if !p.usable(measure.cube) {
		return failed
	}
	e := p.parse(measure.Owner, measure.Part.SQL)
	if e.Aggregates || slices.ContainsFunc(e.Names, func(name cube.Name) bool { return measure.cube.MeaningOf(name, true).Member == nil }) {
		if around.running {
			return p.failf("'%s' aggregates rows in SQL of its own, so '%s' can't keep a running total of it; compute it from other measures",
				measure.written, around.periodic.Name)
		}
		return p.aggregate(measure, cube.Calculated, around)
	}
	return p.rewrite(e, true, func(name cube.Name) (text.RenderedSpan, string) {
		if other := p.field(measure.cube.Name+"."+measure.cube.MeaningOf(name, true).Member.Name, cube.Measure); other != nil {
			return name.Span, p.measure(other, around)
		}
		return name.Span, failed
	})
}

// findAxis settles the time dimension that gives periods, adding one if the request has none.
func (p *planner) findAxis(of *cube.View, around scope) bool {
	if p.axis != nil {
		return true
	}
	var preferred *field
	if around.timeDimension != "" {
		preferred = p.field(around.timeDimension, cube.Dimension)
	}
	times := slices.DeleteFunc(slices.Clone(p.dimensions), func(f *field) bool { return f.Part.Type != cube.Time })
	if len(times) > 1 && preferred != nil {
		times = slices.DeleteFunc(times, func(f *field) bool { return f.Part != preferred.Part })
	}
	if len(times) == 0 {
		times = p.defaultTimes(of, preferred)
		p.dimensions = append(p.dimensions, times...)
	}
	switch {
	case len(times) != 1:
		p.failf("the metric '%s' runs along time, so group by exactly one time dimension, or give it a time_dimension", around.periodic.Name)
	case times[0].grain == "" && around.grain == "":
		p.failf("the metric '%s' has no time_grain, so name one, as in %s.month", around.periodic.Name, times[0].written)
	case times[0].grain != "" || p.setGrain(times[0], around.grain):
		if p.axis = times[0]; p.axis.added {
			p.axis.written += "." + p.axis.grain
		}
	}
	return p.err == nil
}

func (p *planner) defaultTimes(of *cube.View, preferred *field) (times []*field) {
	if preferred != nil {
		preferred.added = true
		return []*field{preferred}
	}
	for _, member := range of.Members {
		if member.Part.Role == cube.Dimension && member.Part.Type == cube.Time {
			times = append(times, &field{written: of.Name + "." + member.Part.Name.Text, cube: of, Owned: member, added: true})
		}
	}
	return times
}

// total is a running total of one of the groups' values.
type total struct{ name, function, of string }

// aggregate adds a measure to the group that has its rows, and returns its value in the final select.
func (p *planner) aggregate(measure *field, kind string, around scope) string {
	g := group{cube: measure.cube, conditions: around.conditions}
	if around.shift > 0 || around.running {
		// Only the periods that have rows of their own are shown.
		p.group(g)
		g.shift, g.running = around.shift, around.running
		if g.running && kind == cube.CountDistinct {
			g.firstOf = measure.Part
		}
	}
	value := p.group(g).add(p, measure, kind)
	if around.running {
		function := cube.Sum
		if kind == cube.Min || kind == cube.Max {
			function = kind
		}
		p.totals = append(p.totals, total{fmt.Sprint("runnel_total_", len(p.totals)+1), function, value})
		value = p.totals[len(p.totals)-1].name
	}
	if (kind == cube.Count || kind == cube.CountDistinct) && around.shift == 0 {
		return "coalesce(" + value + ", 0)"
	}
	return value
}

// parse reads a member's or a join's SQL, which must be whole.
func (p *planner) parse(owner *snapshot.Node, written text.Excerpt) *cube.Expression {
	e := cube.Parse(p.ctx, p.snapshot, owner, written)
	switch {
	case len(e.Holes) > 0:
		p.failf("the SQL '%s' of cube '%s' can't be rendered: %s", written.Text, owner.Name, e.Holes[0])
	case e.Tree == nil:
		p.failf("the cube '%s' in %s has an error; `runnel check` shows it", owner.Name, owner.File())
	}
	return e
}

// A divisor is made a float, so that no engine drops the remainder, and null when it is zero.
const divisorOpen = "nullif(cast("

func (p *planner) divisorClose() string { return " as " + p.floatType() + "), 0)" }

// rewrite writes an expression in brackets, with what replace gives in place of a span of each name.
func (p *planner) rewrite(e *cube.Expression, guardDivisors bool, replace func(cube.Name) (text.RenderedSpan, string)) string {
	type edit struct {
		span text.RenderedSpan
		text string
	}
	var edits []edit
	syntax.Walk(e.Tree, func(node syntax.Node) bool {
		if op, isOp := node.(*syntax.Op); isOp && op.Op == "/" && guardDivisors {
			for _, divisor := range op.Args[1:] {
				start, end := int(divisor.Extent().Start), int(divisor.Extent().End)
				before, after := divisorOpen, p.divisorClose()
				if _, isQuery := divisor.(*syntax.Query); isQuery {
					// A subquery's span leaves out its brackets.
					before, after = before+"(", ")"+after
				}
				edits = append(edits, edit{text.RenderedSpanOf(start, start), before}, edit{text.RenderedSpanOf(end, end), after})
			}
		}
		return true
	})
	for _, name := range e.Names {
		if span, replacement := replace(name); replacement != "" {
			edits = append(edits, edit{span, replacement})
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return int(cmp.Or(a.span.Start-b.span.Start, a.span.End-b.span.End)) })
	var out strings.Builder
	at, end := int32(0), int32(0)
	for token := range syntax.Lex(e.SQL, p.dialect.Grammar) {
		// A comment at the end would swallow the closing bracket.
		if token.Kind != syntax.TokenComment {
			end = token.Span.End
		}
	}
	for _, edit := range edits {
		out.WriteString(e.SQL[at:edit.span.Start] + edit.text)
		at = edit.span.End
	}
	whole := strings.TrimSpace(out.String() + e.SQL[at:end])
	if e.Lone() != nil {
		return whole
	}
	return "(" + whole + ")"
}
