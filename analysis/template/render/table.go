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
	// name and kind are set for a column.
	name   string
	kind   cellKind
	labels []jinja.Value
	items  []jinja.Value
}

func (*labelled) TypeName() string             { return "sequence" }
func (l *labelled) Items() []jinja.Value       { return l.items }
func (l *labelled) Text(s *jinja.State) string { return s.Repr(l.values()) }
func (l *labelled) values() *jinja.List        { return jinja.NewTuple(slices.Clone(l.items)...) }

func (l *labelled) withoutNulls() []jinja.Value {
	return slices.DeleteFunc(slices.Clone(l.items), func(v jinja.Value) bool { return v == nil })
}

func sortedCells(s *jinja.State, cells []jinja.Value) *jinja.List {
	return jinja.NewList(slices.SortedStableFunc(slices.Values(cells), func(a, b jinja.Value) int { return compareCells(s, a, b) })...)
}

// Item takes a whole number for a position, even among the groups of a column of numbers.
func (l *labelled) Item(s *jinja.State, key jinja.Value) (jinja.Value, bool) {
	_, isPosition := key.(int64)
	if at := slices.IndexFunc(l.labels, func(label jinja.Value) bool { return s.Equal(label, key) }); at >= 0 && !isPosition {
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
		return constant(jinja.NewTuple(l.withoutNulls()...)), true
	case "values_sorted":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return sortedCells(c.State, l.items) }), true
	case "values_without_nulls_sorted":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return sortedCells(c.State, l.withoutNulls()) }), true
	case "keys":
		return constant(jinja.NewTuple(slices.Clone(l.labels)...)), true
	case "data_type":
		return l.kind, l.name != ""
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
	kinds   []cellKind
}

// cellKind is the type of a result's column, which dbt tells from its values.
type cellKind string

const (
	integerCells  cellKind = "Integer"
	numberCells   cellKind = "Number"
	booleanCells  cellKind = "Boolean"
	dateCells     cellKind = "Date"
	dateTimeCells cellKind = "DateTime"
	textCells     cellKind = "Text"
)

func (k cellKind) TypeName() string                            { return string(k) }
func (cellKind) Attr(*jinja.State, string) (jinja.Value, bool) { return nil, false }

func kindOf(rows [][]jinja.Value, column int) cellKind {
	kind := integerCells
	for _, cells := range rows {
		switch jinja.TypeName(cells[column]) {
		case "None", "int":
		case "Decimal", "float":
			kind = numberCells
		case "bool":
			return booleanCells
		case "date":
			return dateCells
		case "datetime":
			return dateTimeCells
		default:
			return textCells
		}
	}
	return kind
}

func newResultTable(s *jinja.State, columns []Column, rows [][]any) *resultTable {
	cells := make([][]jinja.Value, len(rows))
	for i, row := range rows {
		cells[i] = make([]jinja.Value, len(columns))
		for j, cell := range row {
			cells[i][j] = cellValue(s, cell, columns[j].Type)
		}
	}
	names, kinds, uses := make([]jinja.Value, len(columns)), make([]cellKind, len(columns)), map[string]int{}
	for i, c := range columns {
		names[i], kinds[i] = c.Name, kindOf(cells, i)
		if uses[c.Name]++; uses[c.Name] > 1 {
			names[i] = fmt.Sprint(c.Name, "_", uses[c.Name])
		}
	}
	return tableOf(names, kinds, cells)
}

// tableOf shares its arguments, which no table changes.
func tableOf(names []jinja.Value, kinds []cellKind, rows [][]jinja.Value) *resultTable {
	t := &resultTable{columns: labelled{labels: names}, kinds: kinds}
	for i, name := range names {
		column := &labelled{name: name.(string), kind: kinds[i], items: make([]jinja.Value, len(rows))}
		for j, cells := range rows {
			column.items[j] = cells[i]
		}
		t.columns.items = append(t.columns.items, column)
	}
	for _, cells := range rows {
		t.items = append(t.items, &labelled{labels: names, items: cells})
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
	case "column_types":
		return jinja.NewTuple(jinja.ListOf(t.kinds).Items...), true
	case "row_names":
		return nil, true
	}
	if method := t.method(name); method != nil {
		return jinja.NewFunc(method), true
	}
	return unsupported("the method '" + name + "' of a query's result"), true
}
