package render

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/template/jinja"
)

// labelled is a row, a column, or a list of either, in a query's result. As in Python's agate, items have names and positions.
type labelled struct {
	name   string
	labels []jinja.Value
	items  []jinja.Value
}

func (*labelled) TypeName() string             { return "sequence" }
func (l *labelled) Items() []jinja.Value       { return l.items }
func (l *labelled) Text(s *jinja.State) string { return s.Repr(l.values()) }
func (l *labelled) values() *jinja.List        { return jinja.NewTuple(slices.Clone(l.items)...) }

func (l *labelled) Item(_ *jinja.State, key jinja.Value) (jinja.Value, bool) {
	if at := slices.Index(l.labels, key); at >= 0 {
		return l.items[at], true
	}
	return jinja.Position(l.items, key)
}

func (l *labelled) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	switch name {
	case "name":
		return l.name, l.name != ""
	case "values":
		return constant(l.values()), true
	case "values_distinct":
		return constant(jinja.NewTuple(jinja.NewSet(l.items).Keys()...)), true
	case "values_without_nulls":
		return constant(jinja.NewTuple(slices.DeleteFunc(slices.Clone(l.items), func(v jinja.Value) bool { return v == nil })...)), true
	case "keys":
		return constant(jinja.NewTuple(slices.Clone(l.labels)...)), true
	case "data_type", "aggregate":
		return unsupported("a result column's " + name), l.name != ""
	case "items", "dict":
		dict := jinja.NewDict()
		for i, label := range l.labels {
			dict.Set(label, l.items[i])
		}
		if name == "dict" {
			return constant(dict), true
		}
		return s.Attr(dict, name), true
	}
	return getter(l, name)
}

// resultTable is what run_query returns.
type resultTable struct {
	labelled
	columns labelled
}

func newResultTable(s *jinja.State, columns []Column, rows [][]any) *resultTable {
	t := &resultTable{}
	uses := map[string]int{}
	for _, c := range columns {
		name := c.Name
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprint(name, "_", uses[name])
		}
		t.columns.labels = append(t.columns.labels, name)
		t.columns.items = append(t.columns.items, &labelled{name: name})
	}
	for _, cells := range rows {
		row := &labelled{labels: t.columns.labels, items: make([]jinja.Value, len(columns))}
		for i, cell := range cells {
			row.items[i] = cellValue(s, cell, columns[i].Type)
			whole := t.columns.items[i].(*labelled)
			whole.items = append(whole.items, row.items[i])
		}
		t.items = append(t.items, row)
	}
	return t
}

func (t *resultTable) tuples() *jinja.List {
	rows := jinja.NewList()
	for _, row := range t.items {
		rows.Items = append(rows.Items, row.(*labelled).values())
	}
	return rows
}

// cellValue follows dbt: every fraction is a Decimal, and a list or a struct is its JSON text.
func cellValue(s *jinja.State, cell any, dataType string) jinja.Value {
	switch cell := cell.(type) {
	case time.Time:
		return momentOfColumn(cell, dataType)
	case float64:
		return jinja.DecimalOf(cell)
	case []any, data.Map:
		return s.JSON(exactValue(cell), false, -1)
	}
	return exactValue(cell)
}

func exactValue(cell any) jinja.Value {
	switch cell := cell.(type) {
	case json.Number:
		if number, isNumber := jinja.ParseNumber(string(cell)); isNumber {
			return number
		}
		return string(cell)
	case []any:
		list := jinja.NewList()
		for _, item := range cell {
			list.Items = append(list.Items, exactValue(item))
		}
		return list
	case data.Map:
		dict := jinja.NewDict()
		for _, entry := range cell {
			dict.Set(entry.Key, exactValue(entry.Value))
		}
		return dict
	}
	return cell
}

func (t *resultTable) Attr(_ *jinja.State, name string) (jinja.Value, bool) {
	switch name {
	case "rows":
		return &t.labelled, true
	case "columns":
		return &t.columns, true
	case "column_names":
		return jinja.NewTuple(slices.Clone(t.columns.labels)...), true
	case "print_table", "print_csv", "print_json":
		return constant(nil), true
	}
	return unsupported("the method '" + name + "' of a query's result"), true
}
