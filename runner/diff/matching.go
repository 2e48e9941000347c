package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// maxRowsJoinedTwice is the size up to which samples come from a second whole join, and so are the first by key.
// Past it they come from the few keys that counting met.
const maxRowsJoinedTwice = 100_000

// matching pairs rows by a key, at about the cost of one join.
//
// In its queries each side has a column vN for the value of each shared column N, kN for what the Nth part of the key is
// joined by, and zN, which says that this part is null. Samples add cN, the column as it is.
type matching struct {
	*comparison
	// key has the places of its columns. With none, each side may have one row.
	key []int
	// nullsMatch is set when the table has a null in its key. Otherwise no null could find a partner, and the join is plain.
	nullsMatch bool
	oldRows    int64
	// met are values of the key's first part in rows that differ.
	met []any
}

// parts numbers the parts of the key. An empty key has one, which is constant.
func (m *matching) parts() []int {
	parts := make([]int, max(1, len(m.key)))
	for i := range parts {
		parts[i] = i
	}
	return parts
}

// keyPart gives the expression of a part of the key on one side, and its kind.
func (m *matching) keyPart(part int, isOld bool) (string, types.Kind) {
	if len(m.key) == 0 {
		return "0", types.BigInt
	}
	p := m.pairs[m.key[part]]
	if isOld {
		return p.oldValue, p.kind
	}
	return p.newValue, p.kind
}

// joinedBy puts a value in the place of null, since not every engine can hash a join on IS NOT DISTINCT FROM.
func (m *matching) joinedBy(value string, kind types.Kind) string {
	switch {
	case !m.nullsMatch:
		return value
	case kind == types.BigInt || kind == types.Decimal || kind == types.Double:
		return "coalesce(" + value + ", 0)"
	}
	return "coalesce(" + m.text(value) + ", '')"
}

func (m *matching) text(value string) string { return m.db.Cast(value, m.db.TypeName(types.Text)) }

// side selects from the table or the query. For samples it has the columns as they are, and on a large table few rows.
func (m *matching) side(isOld, forSamples bool) string {
	items := []string{"1 as present"}
	for _, part := range m.parts() {
		value, kind := m.keyPart(part, isOld)
		items = append(items, fmt.Sprintf("%s as k%d, case when %s is null then 1 else 0 end as z%[2]d", m.joinedBy(value, kind), part, value))
	}
	for i, p := range m.pairs {
		column, value := p.new, p.newValue
		if isOld {
			column, value = p.old, p.oldValue
		}
		if p.isShared() {
			items = append(items, fmt.Sprintf("%s as v%d", value, i))
		}
		if forSamples && column.Name != "" {
			items = append(items, fmt.Sprintf("%s as c%d", m.db.Dialect.QuoteIdent(column.Name), i))
		}
	}
	from, filter := m.newFrom, ""
	if isOld {
		from = m.oldFrom
	}
	if forSamples && m.oldRows+m.result.Rows.Added > maxRowsJoinedTwice {
		filter = " where " + m.isMet(isOld)
	}
	return "(select " + strings.Join(items, ", ") + " from " + from + " compared" + filter + ")"
}

// asMet is the key's first part in a form that comes back from the engine exactly.
func (m *matching) asMet(value string) string {
	if _, kind := m.keyPart(0, true); kind == types.BigInt || kind == types.Text {
		return value
	}
	return m.text(value)
}

func (m *matching) isMet(isOld bool) string {
	value, kind := m.keyPart(0, isOld)
	value = m.asMet(m.joinedBy(value, kind))
	literals, orNull := []string{}, ""
	for _, met := range m.met {
		if met == nil {
			orNull = " or " + value + " is null"
		}
		literals = append(literals, m.db.Literal(met))
	}
	return value + " in (" + strings.Join(literals, ", ") + ")" + orNull
}

// joined selects from the pairs of rows, as o and n: the change, the key's parts, dN for each column that differs, and more items.
func (m *matching) joined(forSamples bool, more ...string) string {
	compared := m.compared()
	differs := cmp.Or(list(compared, "o.v%[1]d is distinct from n.v%[1]d", " or "), "1 = 0")
	items := []string{
		"case when o.present is null then 1 when n.present is null then 2 when " + differs + " then 3 else 0 end as change",
		list(m.parts(), "coalesce(n.k%[1]d, o.k%[1]d) as k%[1]d, coalesce(n.z%[1]d, o.z%[1]d) as z%[1]d", ", "),
	}
	for _, i := range compared {
		items = append(items, fmt.Sprintf("case when o.v%d is distinct from n.v%[1]d then 1 else 0 end as d%[1]d", i))
	}
	on := list(m.parts(), "o.k%[1]d = n.k%[1]d", " and ")
	if m.nullsMatch {
		on += list(m.parts(), " and o.z%[1]d = n.z%[1]d", "")
	}
	return m.db.FullJoinSQL(engine.FullJoin{
		Items: strings.Join(append(items, more...), ", "), On: on, LeftIsAbsent: "o.present is null",
		Left: m.side(true, forSamples), LeftAlias: "o", Right: m.side(false, forSamples), RightAlias: "n",
	})
}

// changes are by the number that joined gives.
var changes = [...]Change{"", Added, Removed, Changed}

// compared gives the places of the shared columns outside the key.
func (m *matching) compared() []int {
	return slices.DeleteFunc(m.shared(), func(i int) bool { return slices.Contains(m.key, i) })
}

// verifyTable comes before the join, which could otherwise give the square of the rows.
func (m *matching) verifyTable(ctx context.Context) (unique bool, err error) {
	rows, err := m.fetch(ctx, fmt.Sprintf(
		"select sum(n) as total, max(n) as most, max(case when %s then 1 else 0 end) as has_null from (select %s, count(*) as n from %s o group by %[2]s) by_key",
		list(m.parts(), "k%[1]d is null", " or "), list(m.parts(), "k%[1]d", ", "), m.side(true, false)))
	if err != nil {
		return false, err
	}
	m.oldRows, m.nullsMatch = rows[0].number("total"), rows[0].number("has_null") > 0
	return rows[0].number("most") <= 1, nil
}

// count fills in the result, unless the key repeats. Then it says on which side.
//
// The query's key is verified by the same join. If it repeats among rows that have a partner, the table's rows come out
// more often than it has them. Among the added rows it is counted.
func (m *matching) count(ctx context.Context) (repeatsIn string, err error) {
	if unique, err := m.verifyTable(ctx); !unique {
		return "the table", err
	}
	groups, err := m.fetch(ctx, m.countSQL())
	if err != nil {
		return "", err
	}
	var byChange [len(changes)]int64
	var addedKeys int64
	for _, group := range groups {
		byChange[group.number("change")] += group.number("n")
		addedKeys += group.number("added_keys")
	}
	rows := Rows{Same: byChange[0], Added: byChange[1], Removed: byChange[2], Changed: byChange[3]}
	if rows.Same+rows.Changed+rows.Removed != m.oldRows || addedKeys != rows.Added {
		return "the query's rows", nil
	}
	m.result.Rows = rows
	var metByChange [len(changes)]int
	for _, group := range groups {
		change := group.number("change")
		if change > 0 && metByChange[change] < m.samples {
			m.met, metByChange[change] = append(m.met, group["met"]), metByChange[change]+1
		}
		if changes[change] == Changed {
			for _, i := range m.compared() {
				m.result.Columns[i].Changed += group.number("d" + strconv.Itoa(i))
			}
		}
	}
	return "", nil
}

// countSQL groups the rows that differ by the last character of their key too, so that it meets several of each kind.
func (m *matching) countSQL() string {
	first := m.text("k0")
	spread := fmt.Sprintf("case when change > 0 then substr(%s, length(%[1]s)) end", first)
	var whole []string
	for _, part := range m.parts() {
		// With its length in front, no part can run into the next.
		value := m.text(fmt.Sprint("k", part))
		whole = append(whole, fmt.Sprintf("case when z%d = 1 then '-' else %s || ':' || %s end", part, m.text("length("+value+")"), value))
	}
	distinct := "count(distinct case when change = 1 then " + strings.Join(whole, " || ") + " end)"
	if len(m.key) == 1 {
		distinct = "count(distinct case when change = 1 and z0 = 0 then k0 end) + max(case when change = 1 then z0 else 0 end)"
	}
	return fmt.Sprintf("select change, count(*) as n, %s as added_keys, min(case when change > 0 then %s end) as met%s\nfrom (%s) joined\ngroup by change, %s order by 1, 4",
		distinct, m.asMet("k0"), list(m.compared(), ", sum(d%[1]d) as d%[1]d", ""), m.joined(false), spread)
}

func (m *matching) sample(ctx context.Context) error {
	if len(m.met) == 0 {
		return nil
	}
	var items []string
	for i, p := range m.pairs {
		if p.old.Name != "" {
			items = append(items, fmt.Sprintf("o.c%d as o%[1]d", i))
		}
		if p.new.Name != "" {
			items = append(items, fmt.Sprintf("n.c%d as n%[1]d", i))
		}
	}
	rows, err := m.fetch(ctx, firstOfEachChange("("+m.joined(true, items...)+")", list(m.parts(), "z%[1]d, k%[1]d", ", "), m.samples))
	for _, row := range rows {
		sample := Sample{Change: changes[row.number("change")]}
		if sample.Change != Added {
			sample.Old = m.values(row, "o")
		}
		if sample.Change != Removed {
			sample.New = m.values(row, "n")
		}
		if sample.Change == Changed {
			sample.Columns = m.names(slices.DeleteFunc(m.compared(), func(i int) bool { return row.number("d"+strconv.Itoa(i)) == 0 }))
		}
		m.result.Samples = append(m.result.Samples, sample)
	}
	return err
}

// firstOfEachChange selects from a relation with a column `change`, changed rows first.
func firstOfEachChange(from, order string, limit int) string {
	return fmt.Sprintf("select * from (select differing.*, row_number() over (partition by change order by %s) as place\n"+
		"from %s differing where change > 0) numbered where place <= %d order by change desc, place", order, from, limit)
}
