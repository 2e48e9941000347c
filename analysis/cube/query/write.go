package query

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
)

func (p *planner) write(metrics []output, having []string, request Request) *Query {
	var groups, ctes []string
	add := func(name, body string) string {
		ctes = append(ctes, name+" as (\n  "+body+"\n)")
		return name
	}
	for _, g := range p.groups {
		groups = append(groups, p.writeGroup(g))
	}
	for i, id := range p.sources {
		add(sourceName(i), p.rows(id))
	}
	from := ""
	for i, body := range groups {
		from = add(groupName(i), body)
	}
	if len(groups) == 0 {
		p.failf("the request names no measure, even through its metrics")
	}
	if len(groups) > 1 {
		from, having = add("runnel_groups", p.sideBySide()), append(having, "runnel_shown = 1")
	}
	if p.totals != nil {
		from = add("runnel_totals", p.runningTotals(from))
	}
	query := &Query{}
	var items []string
	for i, dimension := range p.dimensions {
		metrics = slices.Insert(metrics, i, output{dimension.written, dimensionName(i)})
	}
	for _, column := range metrics {
		query.Columns = append(query.Columns, column.name)
		items = append(items, column.sql+" as "+p.dialect.Spell(strings.ReplaceAll(column.name, ".", "__")))
	}
	query.SQL = "with " + strings.Join(ctes, ",\n") + "\nselect\n  " + strings.Join(items, ",\n  ") + "\nfrom " + from +
		clause("\nwhere ", having, " and ") + clause("\norder by ", p.order(query.Columns, request.Order), ", ") + p.limit(request)
	return query
}

func groupName(index int) string { return fmt.Sprint("runnel_group_", index+1) }

// rows is the query of the cube that says where rows come from, with the real names of relations.
func (p *planner) rows(id project.ID) string {
	node := p.snapshot.Node(id)
	rendered := compile.SQL(p.ctx, p.snapshot, node, compile.Request{})
	statements := syntax.Split(rendered.SQL, p.dialect.Grammar)
	switch {
	case len(rendered.Holes) > 0:
		return p.failf("the SQL of cube '%s' can't be rendered: %s", node.Name, rendered.Holes[0])
	case rendered.Failed || len(statements) != 1:
		return p.failf("the SQL of cube '%s' is not one query", node.Name)
	}
	return statements[0].In(rendered.SQL)
}

// sideBySide gives one row for each combination of dimensions that any group has. It unites the groups rather than
// joining them, so that null dimensions match on every engine and the work stays linear.
func (p *planner) sideBySide() string {
	dimensions := p.dimensionNames()
	merged, typed := slices.Clone(dimensions), make([]string, len(dimensions))
	for i, name := range dimensions {
		typed[i] = groupName(0) + "." + name
	}
	var names, arms []string
	for i, g := range p.groups {
		names = append(names, groupName(i))
		items := slices.Clone(dimensions)
		for _, other := range p.groups {
			for _, v := range other.values {
				if other == g {
					items, merged, typed = append(items, v.name), append(merged, "max("+v.name+") as "+v.name), append(typed, v.name)
				} else {
					items = append(items, "null")
				}
			}
		}
		shown := "1"
		if g.isHistory() {
			shown = "0"
		}
		arms = append(arms, "\n    union all select "+strings.Join(append(items, shown), ", ")+" from "+groupName(i))
	}
	// The first arm has no rows. It gives each column its type, which PostgreSQL would otherwise guess from two nulls.
	return "select " + strings.Join(append(merged, "max(runnel_shown) as runnel_shown"), ", ") +
		"\n  from (\n    select " + strings.Join(append(typed, "0 as runnel_shown"), ", ") + " from " + strings.Join(names, ", ") + " where 1 = 0" +
		strings.Join(arms, "") + "\n  ) as runnel_united" + clause("\n  group by ", dimensions, ", ")
}

func (p *planner) runningTotals(from string) string {
	at := slices.Index(p.dimensions, p.axis)
	others := slices.Delete(p.dimensionNames(), at, at+1)
	window := strings.TrimSpace(clause("partition by ", others, ", ") + " order by " + dimensionName(at) + " rows unbounded preceding")
	items := []string{from + ".*"}
	for _, t := range p.totals {
		items = append(items, fmt.Sprintf("case when %s is not null then %s(%s) over (%s) end as %s", dimensionName(at), t.function, t.of, window, t.name))
	}
	return "select " + strings.Join(items, ",\n    ") + "\n  from " + from
}

// order sorts by what was asked for and then by the dimensions, so that every engine gives the same rows.
func (p *planner) order(columns []string, asked []Order) (keys []string) {
	sorted := map[int]bool{}
	for _, order := range asked {
		at := slices.IndexFunc(columns, func(name string) bool { return strings.EqualFold(name, order.Member) })
		switch {
		case at < 0:
			p.failf("can't order by '%s', which the query does not return%s", order.Member, choices(order.Member, columns))
		case order.Descending:
			keys = append(keys, fmt.Sprint(at+1, " desc nulls last"))
		default:
			keys = append(keys, fmt.Sprint(at+1, " nulls last"))
		}
		sorted[at] = true
	}
	for at := range p.dimensions {
		if !sorted[at] {
			keys = append(keys, fmt.Sprint(at+1, " nulls last"))
		}
	}
	return keys
}

func (p *planner) limit(request Request) string {
	limit, offset := fmt.Sprint("\nlimit ", request.Limit), fmt.Sprint("\noffset ", request.Offset)
	switch {
	case request.Limit == 0 && request.Offset == 0:
		return ""
	case request.Offset == 0:
		return limit
	case request.Limit == 0:
		// Several engines take no OFFSET without a LIMIT.
		limit = fmt.Sprint("\nlimit ", math.MaxInt32/2)
	}
	if p.dialect.Writing.OffsetFirst {
		return offset + limit
	}
	return limit + offset
}
