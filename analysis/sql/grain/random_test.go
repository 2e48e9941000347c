package grain_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// random writes queries over the tables. Each relation in one has the columns a, b and c, which are small numbers.
type random struct {
	*rand.Rand
	relations []string
}

func newRandom(seed uint64) *random {
	r := &random{Rand: rand.New(rand.NewPCG(seed, 0))}
	for _, table := range tables {
		r.relations = append(r.relations, table.name)
	}
	return r
}

func (r *random) oneOf(choices ...string) string { return choices[r.IntN(len(choices))] }

func (r *random) sometimes(text string, oneIn int) string {
	if r.IntN(oneIn) == 0 {
		return text
	}
	return ""
}

func (r *random) some(most int, item func() string) []string {
	var items []string
	for range 1 + r.IntN(most) {
		items = append(items, item())
	}
	return items
}

func (r *random) name() string { return r.oneOf("a", "a", "b", "c") }

func (r *random) column(aliases []string) string { return r.oneOf(aliases...) + "." + r.name() }

// relation prefers the latest CTE, so that facts pass through several.
func (r *random) relation() string {
	return r.oneOf(r.oneOf(r.relations...), r.relations[len(r.relations)-1], r.oneOf(r.relations...))
}

func (r *random) query() string {
	var ctes []string
	for i := range r.IntN(3) {
		name := fmt.Sprint("q", i)
		ctes, r.relations = append(ctes, name+r.sometimes("(b, c, a)", 8)+" as ("+r.body()+")"), append(r.relations, name)
	}
	last := r.oneOf(r.body(), r.body(), r.surrogates())
	if len(ctes) == 0 {
		return last
	}
	return "with " + strings.Join(ctes, ",\n") + "\n" + last
}

func (r *random) surrogates() string {
	piece := func() string {
		return r.oneOf("coalesce(cast(x."+r.name()+" as text), '_null_')", "cast(x."+r.name()+" as text)")
	}
	pieces := r.some(3, piece)
	joined := r.oneOf(strings.Join(pieces, " || '-' || "), strings.Join(pieces, " || "), "concat_ws('-', "+strings.Join(pieces, ", ")+")",
		"concat("+strings.Join(pieces, ", '-', ")+")")
	return "select " + r.oneOf("md5("+joined+")", joined) + " as a, x.b, x.c from " + r.relation() + " x"
}

func (r *random) body() string {
	switch r.IntN(12) {
	case 0:
		return "(" + r.selection() + ") " + r.oneOf("union", "union all", "except", "intersect", "except all", "union all by name") + " (" + r.selection() + ")"
	case 1:
		arm := func() string {
			return "select " + r.name() + " as a, " + r.name() + " as b, " + r.oneOf("0", "1", "2", "null::int") + " as c from " + r.relation()
		}
		return arm() + " union all " + arm()
	case 2:
		return "select " + r.oneOf("*", "a, b, c", "* exclude (c), b as c", "* replace (b as a)") + " from " + r.relation() + " x where " + r.condition([]string{"x"})
	case 3:
		join := " " + r.oneOf("", "left", "right", "full", "full") + " join "
		from := r.relation() + " x" + join + r.relation() + " y using (a)" + r.sometimes(join+r.relation()+" z using (a)", 2)
		return "select " + r.oneOf("a", "a", "x.a", "coalesce(x.a, y.a)") + " as a, x.b, y.c from " + from
	}
	return r.selection()
}

func (r *random) selection() string {
	from, aliases := r.from()
	column := func() string { return r.column(aliases) }
	value := func() string {
		return r.oneOf(column(), column(), column(), column(), column(), column(), "1", "coalesce("+column()+", "+r.oneOf("0", column())+")",
			column()+" + "+column(), column()+" % 2", "cast("+column()+" as bigint)", "case when "+column()+" = 1 then 1"+r.sometimes(" else 0", 2)+" end")
	}
	window := func() string {
		return r.oneOf("row_number()", "row_number()", "rank()") + " over (" + r.sometimes("partition by "+strings.Join(r.some(2, column), ", "), 1+r.IntN(2)) + " order by " + column() + ")"
	}
	items := []string{value(), value(), value()}
	start, rest := "", r.sometimes(" where "+strings.Join(r.some(2, func() string { return r.condition(aliases) }), " and "), 2)
	switch r.IntN(10) {
	case 0, 1:
		keys := r.IntN(3)
		for i := keys; i < len(items); i++ {
			items[i] = r.oneOf("count(*)", "max("+column()+")", "sum("+column()+")::int", "min("+column()+") filter (where "+column()+" = 1)")
		}
		positions := strings.Join([]string{"1", "2"}[:keys], ", ")
		if keys > 0 && !slices.Contains(items, "1") {
			rest += " group by " + r.oneOf(positions, "all", strings.Join(items[:keys], ", "), positions+", "+column(), "rollup ("+strings.Join(items[:keys], ", ")+")")
		} else if keys > 0 {
			rest += " group by " + positions
		}
	case 2:
		start = r.oneOf("distinct ", "distinct on ("+column()+") ")
	case 3:
		rest += " qualify " + window() + r.oneOf(" = 1", " <= 1", " < 2", " <= 2")
	case 4:
		items[2] = window()
	case 5:
		rest += r.oneOf(" limit 1", " limit 2", " offset 1")
	case 6:
		items[0] = r.oneOf("unnest([1, 1])", "(random() * 2)::int", "(select max(w.b) from "+r.relation()+" w where w.a = "+column()+")")
	}
	return fmt.Sprintf("select %s%s as a, %s as b, %s as c from %s%s", start, items[0], items[1], items[2], from, rest)
}

func (r *random) from() (from string, aliases []string) {
	from, aliases = r.relation()+" x", []string{"x"}
	for _, alias := range []string{"y", "z", "u"}[:r.IntN(4)*r.IntN(3)/2] {
		left := slices.Clone(aliases)
		aliases = append(aliases, alias)
		equality := func() string { return r.column(left) + " = " + r.column([]string{alias}) }
		on := strings.Join(r.some(2, equality), " and ") + r.sometimes(" and "+r.condition(aliases), 4)
		switch kind := r.oneOf("", "", "left", "left", "left", "right", "full", "cross", "lateral"); kind {
		case "cross":
			from += " cross join " + r.relation() + " " + alias
		case "lateral":
			inner := "select * from " + r.relation() + " w where w." + r.name() + " = " + r.column(left) + r.sometimes(" limit 1", 2)
			from += r.sometimes(" left", 2) + " join lateral (" + inner + ") " + alias + " on true"
		default:
			from += " " + kind + " join " + r.relation() + " " + alias + " on " + on
		}
	}
	return from, aliases
}

func (r *random) condition(aliases []string) string {
	a, b := r.column(aliases), r.column(aliases)
	return r.oneOf(a+" = 1", a+" = "+b, a+" is null", a+" is not null", a+" < "+b, a+" <= 1", a+" in (0, 1)", "("+a+" = 1 or "+b+" = 1)",
		a+" is not distinct from "+b, "coalesce("+a+", 0) = "+b, a+" not in (select 1 where false)")
}

// sumOverJoins adds up the column "row" of one table, whose values tell its rows apart, in the select that joins or after it.
func (r *random) sumOverJoins() string {
	from, aliases := r.oneOf(r.relations...)+" x", []string{"x"}
	for _, alias := range []string{"y", "z"}[:1+r.IntN(2)] {
		names := []string{"a", "b", "c"}
		r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		var on []string
		for _, name := range names[:1+r.IntN(2)] {
			on = append(on, r.column(aliases)+" = "+alias+"."+name)
		}
		from += r.oneOf(" join ", " left join ") + r.oneOf(r.relations...) + " " + alias + " on " + strings.Join(on, " and ")
		aliases = append(aliases, alias)
	}
	summed, key := r.oneOf(aliases...)+".row", r.oneOf("0 + 0", r.column(aliases))
	if r.IntN(2) == 0 {
		return "select sum(" + summed + ") from " + from + " group by " + key
	}
	return "with joined as (select " + summed + " as v, " + key + " as k from " + from + ") select sum(v) from joined group by k"
}
