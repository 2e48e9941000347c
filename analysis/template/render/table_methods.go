package render

import (
	"slices"

	"runnel/analysis/template/jinja"
)

// method gives one of the methods of a query's result, which in dbt is an agate table, or nil.
func (t *resultTable) method(name string) func(*jinja.Call) jinja.Value {
	return map[string]func(*jinja.Call) jinja.Value{
		"select": t.selectColumns, "exclude": t.exclude, "rename": t.rename, "where": t.where, "find": t.find,
		"order_by": t.orderBy, "limit": t.limit, "distinct": t.distinct, "group_by": t.groupBy, "merge": mergeTables,
		"print_table": t.printTable, "print_csv": t.printCSV, "print_json": t.printJSON,
	}[name]
}

// withRows is a table of the same columns with some of its rows.
func (t *resultTable) withRows(c *jinja.Call, rows []jinja.Value) *resultTable {
	c.Spend(len(rows) * len(t.kinds) / 8)
	return tableOf(t.columns.labels, t.kinds, cellsOf(rows))
}

func cellsOf(rows []jinja.Value) [][]jinja.Value {
	cells := make([][]jinja.Value, len(rows))
	for i, row := range rows {
		cells[i] = row.(*labelled).items
	}
	return cells
}

// namesIn reads an argument that is one column or a list of them.
func namesIn(c *jinja.Call, key jinja.Value) []jinja.Value {
	if _, isList := key.(*jinja.List); isList {
		return c.Items(key)
	}
	return []jinja.Value{key}
}

// positions finds columns by name or by position. It fails the call, and reports false, if one is not there.
func (t *resultTable) positions(c *jinja.Call, keys []jinja.Value) ([]int, bool) {
	positions := make([]int, len(keys))
	for i, key := range keys {
		column, found := t.columns.Item(c.State, key)
		if !found {
			c.Fail("The result has no column %s", c.Repr(key))
			return nil, false
		}
		positions[i] = slices.Index(t.columns.items, column)
	}
	return positions, true
}

func pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}

func (t *resultTable) only(c *jinja.Call, names []jinja.Value) jinja.Value {
	positions, found := t.positions(c, names)
	if !found {
		return t
	}
	cells := cellsOf(t.items)
	c.Spend(len(cells) * len(positions) / 8)
	for i := range cells {
		cells[i] = pick(cells[i], positions)
	}
	return tableOf(pick(t.columns.labels, positions), pick(t.kinds, positions), cells)
}

func (t *resultTable) selectColumns(c *jinja.Call) jinja.Value {
	return t.only(c, namesIn(c, c.Need(0, "key")))
}

func (t *resultTable) exclude(c *jinja.Call) jinja.Value {
	left := namesIn(c, c.Need(0, "key"))
	return t.only(c, slices.DeleteFunc(slices.Clone(t.columns.labels), func(name jinja.Value) bool { return slices.Contains(left, name) }))
}

func (t *resultTable) rename(c *jinja.Call) jinja.Value {
	if c.Arg(1, "row_names", nil) != nil || c.Flag(2, "slug_columns", false) {
		return unsupported("renaming the rows of a query's result, or its columns by slug,")
	}
	names := slices.Clone(t.columns.labels)
	switch given := c.Arg(0, "column_names", nil).(type) {
	case nil:
	case *jinja.Dict:
		for i, name := range names {
			if renamed, found := given.Get(name); found {
				names[i] = c.Str(renamed)
			}
		}
	default:
		if len(c.Items(given)) != len(names) {
			return c.Fail("rename() needs %d names, one for each column", len(names))
		}
		for i, name := range c.Items(given) {
			names[i] = c.Str(name)
		}
	}
	return tableOf(names, t.kinds, cellsOf(t.items))
}

// keys gives each row its key: what a macro returns for it, or some of its cells.
func (t *resultTable) keys(c *jinja.Call, key jinja.Value) []*jinja.List {
	keys := make([]*jinja.List, len(t.items))
	var positions []int
	_, isMacro := key.(jinja.Callable)
	if !isMacro {
		positions, _ = t.positions(c, namesIn(c, key))
	}
	for i, row := range t.items {
		if isMacro {
			keys[i] = jinja.NewTuple(c.Invoke(key, []jinja.Value{row}))
		} else {
			keys[i] = jinja.NewTuple(pick(row.(*labelled).items, positions)...)
		}
	}
	return keys
}

func (t *resultTable) passing(c *jinja.Call) []jinja.Value {
	test := c.Need(0, "test")
	return slices.DeleteFunc(slices.Clone(t.items), func(row jinja.Value) bool { return !c.Truth(c.Invoke(test, []jinja.Value{row})) })
}

func (t *resultTable) where(c *jinja.Call) jinja.Value { return t.withRows(c, t.passing(c)) }

func (t *resultTable) find(c *jinja.Call) jinja.Value {
	if rows := t.passing(c); len(rows) > 0 {
		return rows[0]
	}
	return nil
}

// compareCells puts nulls last.
func compareCells(s *jinja.State, a, b jinja.Value) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	return s.Compare(a, b)
}

func (t *resultTable) orderBy(c *jinja.Call) jinja.Value {
	keys, reverse := t.keys(c, c.Need(0, "key")), c.Flag(1, "reverse", false)
	order := make([]int, len(keys))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		if reverse {
			i, j = j, i
		}
		return slices.CompareFunc(keys[i].Items, keys[j].Items, func(a, b jinja.Value) int { return compareCells(c.State, a, b) })
	})
	return t.withRows(c, pick(t.items, order))
}

func (t *resultTable) limit(c *jinja.Call) jinja.Value {
	start, stop, step := c.Arg(0, "start_or_stop", nil), c.Arg(1, "stop", nil), c.Arg(2, "step", nil)
	if !c.Truth(stop) && !c.Truth(step) {
		start, stop, step = nil, start, nil
	}
	return t.withRows(c, c.Items(c.Slice(jinja.NewList(t.items...), start, stop, step)))
}

func (t *resultTable) distinct(c *jinja.Call) jinja.Value {
	key := c.Arg(0, "key", nil)
	if key == nil {
		key = jinja.NewList(t.columns.labels...)
	}
	var rows []jinja.Value
	seen := jinja.NewDict()
	for i, key := range t.keys(c, key) {
		if _, isRepeated := seen.Get(key); !isRepeated {
			seen.Set(key, nil)
			rows = append(rows, t.items[i])
		}
	}
	return t.withRows(c, rows)
}

// groupBy gives a table for each value of a key, in the order in which the values first come.
func (t *resultTable) groupBy(c *jinja.Call) jinja.Value {
	key, groups := c.Need(0, "key"), jinja.NewDict()
	for i, key := range t.keys(c, key) {
		if len(key.Items) != 1 {
			return c.Fail("group_by() takes one column")
		}
		rows, found := groups.Get(key.Items[0])
		if !found {
			rows = jinja.NewList()
			groups.Set(key.Items[0], rows)
		}
		rows.(*jinja.List).Items = append(rows.(*jinja.List).Items, t.items[i])
	}
	set := &tableSet{keyName: c.Text(1, "key_name", "group"), columnNames: t.columns.labels}
	if column, found := t.columns.Item(c.State, key); found {
		set.keyName = c.Text(1, "key_name", column.(*labelled).name)
	}
	for _, group := range groups.Entries() {
		set.labels, set.items = append(set.labels, group.Key), append(set.items, t.withRows(c, group.Value.(*jinja.List).Items))
	}
	return set
}

// tableSet is what group_by returns: tables, by the value of the key.
type tableSet struct {
	labelled
	keyName     string
	columnNames []jinja.Value
}

func (set *tableSet) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	switch name {
	case "key_name":
		return set.keyName, true
	case "column_names":
		return jinja.NewTuple(slices.Clone(set.columnNames)...), true
	case "keys", "values", "items", "dict", "get":
		return set.labelled.Attr(s, name)
	}
	if table, found := set.Item(s, name); found {
		return table, true
	}
	return unsupported("the method '" + name + "' of a grouped result"), true
}

// mergeTables stacks tables, with the columns of them all.
func mergeTables(c *jinja.Call) jinja.Value {
	var names, rows []jinja.Value
	var kinds []cellKind
	for _, item := range c.Items(c.Need(0, "tables")) {
		table, isTable := item.(*resultTable)
		if !isTable {
			return c.Fail("merge() takes a list of query results")
		}
		for i, name := range table.columns.labels {
			if !slices.Contains(names, name) {
				names, kinds = append(names, name), append(kinds, table.kinds[i])
			}
		}
		rows = append(rows, table.items...)
	}
	c.Spend(len(rows) * len(names))
	cells := make([][]jinja.Value, len(rows))
	for i, row := range rows {
		for _, name := range names {
			cell, _ := row.(*labelled).Item(c.State, name)
			cells[i] = append(cells[i], cell)
		}
	}
	return tableOf(names, kinds, cells)
}
