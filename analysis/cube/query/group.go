package query

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/cube"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// group is the measures of one cube that aggregate the same rows.
type group struct {
	cube       *cube.View
	conditions []*condition
	// shift moves each row that many periods later. A running group feeds running totals.
	shift   int
	running bool
	// firstOf is a measure of distinct values, of which a running group counts each in its first period alone.
	firstOf *cube.Member
	values  []value
}

// value is one aggregate of a group.
type value struct {
	name, kind string
	measure    *field
}

// isHistory reports whether the group looks at other periods than those shown.
func (g *group) isHistory() bool { return g.shift > 0 || g.running }

// group finds or adds the group that is like the wanted one.
func (p *planner) group(wanted group) *group {
	for _, g := range p.groups {
		if g.cube == wanted.cube && g.shift == wanted.shift && g.running == wanted.running && g.firstOf == wanted.firstOf &&
			slices.EqualFunc(g.conditions, wanted.conditions, func(a, b *condition) bool { return a.declared == b.declared }) {
			return g
		}
	}
	p.groups = append(p.groups, &wanted)
	return &wanted
}

func (g *group) add(p *planner, measure *field, kind string) (name string) {
	for _, v := range g.values {
		if v.measure.Part == measure.Part && v.kind == kind {
			return v.name
		}
	}
	p.aggregates++
	g.values = append(g.values, value{fmt.Sprint("runnel_value_", p.aggregates), kind, measure})
	return g.values[len(g.values)-1].name
}

// groupWriter writes one group's select. A member's SQL is only ever evaluated over its own cube's rows, with no
// other table in scope, so the columns that it names can't be captured or ambiguous.
type groupWriter struct {
	*planner
	*group
	// lenders are the cubes that compute values for the join, in the order in which they were first needed.
	lenders []*cube.View
	exposed map[*cube.View][]string
}

func dimensionName(index int) string { return fmt.Sprint("runnel_by_", index+1) }

func (p *planner) dimensionNames() []string {
	names := make([]string, len(p.dimensions))
	for i := range names {
		names[i] = dimensionName(i)
	}
	return names
}

func (p *planner) alias(view *cube.View) string { return p.dialect.Spell(view.Name) }

func (p *planner) writeGroup(of *group) string {
	g := &groupWriter{planner: p, group: of, exposed: map[*cube.View][]string{}}
	items, keys := []string{p.alias(g.cube) + ".*"}, make([]string, len(p.dimensions))
	for i, dimension := range p.dimensions {
		keys[i] = g.key(dimension)
		items = append(items, keys[i]+" as "+dimensionName(i))
	}
	where := g.where()
	joins, repeats := g.joins()
	once := ""
	if identity := g.identity(repeats); identity != nil {
		items, once = append(items, g.rowNumber(keys, identity)+" as runnel_copy"), "\n  where runnel_copy = 1"
	}
	selected := p.dimensionNames()
	for _, v := range g.values {
		selected = append(selected, g.aggregate(v.measure, v.kind)+" as "+v.name)
	}
	return "select " + strings.Join(selected, ", ") +
		"\n  from (\n    select " + strings.Join(items, ", ") + "\n    from " + g.from(joins) + clause("\n    where ", where, " and ") +
		"\n  ) as " + p.alias(g.cube) + once + clause("\n  group by ", p.dimensionNames(), ", ")
}

// clause is a keyword and its list, or nothing for an empty list.
func clause(keyword string, list []string, separator string) string {
	if len(list) == 0 {
		return ""
	}
	return keyword + strings.Join(list, separator)
}

func (g *groupWriter) key(dimension *field) string {
	key := g.truncate(g.value(dimension), dimension.grain)
	if dimension == g.axis && g.shift > 0 {
		return g.later(key, dimension.grain, g.shift)
	}
	return key
}

func (g *groupWriter) where() (where []string) {
	for _, c := range g.planner.conditions {
		// A filter on the time axis picks the periods to show. The periods before them still count.
		if c.on == nil || !g.isHistory() || c.on.Part != g.axis.Part || c.on.cube != g.axis.cube {
			where = append(where, c.sql(g))
		} else if end := g.upToEnd(c); g.running && end != "" {
			where = append(where, end)
		}
	}
	for _, c := range g.group.conditions {
		where = append(where, c.sql(g))
	}
	if g.isHistory() {
		where = append(where, g.value(g.axis)+" is not null")
	}
	return where
}

// upToEnd is the condition that a row is no later than the end of a filter on time, or "" if the filter has no end.
// The end may lie inside the last period that is shown.
func (g *groupWriter) upToEnd(c condition) string {
	values := c.filter.Values
	switch c.filter.Operator {
	case "lt", "lte":
		return c.sql(g)
	case "between":
		values = values[min(1, len(values)):]
	case "equals", "inList":
	default:
		return ""
	}
	var ends []string
	for _, value := range values {
		ends = append(ends, g.filter(c.on, Filter{Member: c.filter.Member, Operator: "lte", Values: []string{value}}))
	}
	return "(" + strings.Join(ends, " or ") + ")"
}

// identity gives the values by which a row's copies are told, or nil if copies do no harm.
// The edge, if any, is a join that repeats the cube's rows.
func (g *groupWriter) identity(repeats *edge) (identity []string) {
	if g.firstOf != nil {
		return []string{g.expose(g.cube, g.input(g.values[0].measure))}
	}
	harmed := slices.IndexFunc(g.values, func(v value) bool {
		return v.kind != cube.Min && v.kind != cube.Max && v.kind != cube.CountDistinct
	})
	if repeats == nil || harmed < 0 {
		return nil
	}
	for _, member := range g.cube.Members {
		if member.Part.PrimaryKey && member.Part.Role == cube.Dimension {
			identity = append(identity, g.value(&field{cube: g.cube, Owned: member}))
		}
	}
	if identity == nil {
		g.failf("'%s' could count a row twice: one row of '%s' meets many of '%s', and '%s' has no primary key; mark a dimension with primary_key: true",
			g.values[harmed].measure.written, repeats.from.Name, repeats.to.Name, g.cube.Name)
	}
	return identity
}

// rowNumber numbers the copies of a row within a group. A running total takes a row in its first period alone.
func (g *groupWriter) rowNumber(keys, identity []string) string {
	order := identity[0]
	if at := slices.Index(g.dimensions, g.axis); g.running {
		order, keys = keys[at], slices.Delete(slices.Clone(keys), at, at+1)
	}
	return "row_number() over (partition by " + strings.Join(slices.Concat(keys, identity), ", ") + " order by " + order + ")"
}

// expose has a cube compute some SQL over its own rows, and returns the column that holds it.
func (g *groupWriter) expose(view *cube.View, sql string) string {
	at := slices.Index(g.exposed[view], sql)
	if at < 0 {
		at, g.exposed[view] = len(g.exposed[view]), append(g.exposed[view], sql)
	}
	if !slices.Contains(g.lenders, view) {
		g.lenders = append(g.lenders, view)
	}
	return g.alias(view) + "." + exposedName(at)
}

func exposedName(index int) string { return fmt.Sprint("runnel_", index+1) }

// value is a dimension or a segment in the join.
func (g *groupWriter) value(f *field) string {
	return g.expose(f.cube, g.memberSQL(f.cube, f.Owner, f.Part.SQL, false))
}

// memberSQL writes SQL that a cube declares, with the members that it names put in.
func (g *groupWriter) memberSQL(view *cube.View, owner *snapshot.Node, written text.Excerpt, calculated bool) string {
	if !g.usable(view) || !g.spend() {
		return failed
	}
	if member, found := view.Member(written.Text); found && member.Part.Name.Location() == written.Location() {
		return g.dialect.Spell(written.Text)
	}
	return g.rewrite(g.parse(owner, written), calculated, func(name cube.Name) (text.RenderedSpan, string) {
		meaning := view.MeaningOf(name, calculated)
		if meaning.Member == nil {
			if meaning.Cube == nil {
				return name.Span, ""
			}
			return meaning.Span(), g.alias(view)
		}
		member, found := view.Member(meaning.Member.Name)
		switch {
		case !found:
			return name.Span, g.failf("the cube '%s' has no member '%s'", view.Name, meaning.Member.Name)
		case member.Part.Role == cube.Measure:
			return meaning.Span(), g.aggregate(&field{cube: view, Owned: member}, member.Part.Type)
		}
		return meaning.Span(), g.memberSQL(view, member.Owner, member.Part.SQL, false)
	})
}

// input is what a measure aggregates: null for the rows that its filters leave out.
func (g *groupWriter) input(measure *field) string {
	input := "1"
	if measure.Part.SQL.Text != "" || measure.Part.Type != cube.Count {
		input = g.memberSQL(g.cube, measure.Owner, measure.Part.SQL, false)
	}
	var filters []string
	for _, filter := range measure.Part.Filters {
		filters = append(filters, g.memberSQL(g.cube, measure.Owner, filter, false))
	}
	if filters == nil {
		return input
	}
	return "case when " + strings.Join(filters, " and ") + " then " + input + " end"
}

func (g *groupWriter) aggregate(measure *field, kind string) string {
	switch kind {
	case cube.Calculated:
		if len(measure.Part.Filters) > 0 && measure.written == "" {
			return g.failf("the calculated measure '%s' has filters, so it can't stand beside an aggregate in another's SQL", measure.Part.Name.Text)
		}
		return g.memberSQL(g.cube, measure.Owner, measure.Part.SQL, true)
	case cube.CountDistinct:
		return "count(distinct " + g.input(measure) + ")"
	case cube.Avg:
		// Some engines round the average of integers or decimals.
		if !g.averagesTime(measure) {
			return "avg(cast(" + g.input(measure) + " as " + g.floatType() + "))"
		}
	case cube.Count, cube.Sum, cube.Min, cube.Max:
	default:
		return g.failf("the measure '%s' of cube '%s' has no valid type", measure.Part.Name.Text, g.cube.Name)
	}
	return kind + "(" + g.input(measure) + ")"
}

func (g *groupWriter) averagesTime(measure *field) bool {
	return g.typeOf(measure).Family() == types.Temporal
}

// typeOf is a member's inferred type, which may be unknown.
func (p *planner) typeOf(f *field) types.Type {
	if at, found := f.cube.Signature.Find(p.dialect, f.Part.Name.Text); found {
		return f.cube.Signature.Columns[at].Type
	}
	return types.Type{}
}

// usable reports whether a cube can be read.
func (p *planner) usable(view *cube.View) bool {
	if !slices.ContainsFunc(view.Line, func(node *snapshot.Node) bool { return !p.sound(node) }) && view.Rows == nil {
		p.failf("the cube '%s' does not say where its rows come from", view.Name)
	}
	return p.err == nil
}
