package ide

import (
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
)

// Definition finds where the name under a cursor is given. A column that is handed on leads one step back at a time.
func (v *View) Definition(path string, offset int) []text.Location {
	o, found := v.At(path, offset)
	switch {
	case !found:
		return nil
	case o.query != nil && o.Symbol.Kind == ColumnKind:
		return o.query.definitions(o.inSQL)
	}
	return v.definitions(o.Symbol)
}

// Declaration finds the entry, in YAML or a header, that describes the node or the column under a cursor.
func (v *View) Declaration(path string, offset int) []text.Location {
	symbol, _ := v.subjectAt(path, offset)
	switch node := v.Node(symbol.Node); {
	case node == nil:
	case symbol.Kind == NodeKind && node.Properties.Location.File != "":
		return []text.Location{node.Properties.Location}
	case symbol.Kind == ColumnKind && declaredColumn(node, symbol.Name) != nil:
		return []text.Location{declaredColumn(node, symbol.Name).Location}
	}
	return v.Definition(path, offset)
}

func (q *query) definitions(o bind.Occurrence) []text.Location {
	var places []text.Location
	seen := map[*bind.Symbol]bool{}
	for todo := []*bind.Symbol{o.Symbol}; len(todo) > 0; todo = todo[1:] {
		switch column := todo[0]; {
		case seen[column]:
		case column.Span.Len() > 0 && (column.Span != o.Span || len(column.NamedAfter) == 0):
			at, _, _ := q.locateName(column.Span)
			places = append(places, at)
		case len(column.NamedAfter) > 0:
			todo = append(todo, column.NamedAfter...)
		default:
			places = append(places, q.view.definitions(q.symbol(column))...)
		}
		seen[todo[0]] = true
	}
	return places
}

func (v *View) definitions(symbol Symbol) []text.Location {
	var places []text.Location
	switch node := v.Node(symbol.Node); {
	case node != nil && symbol.Kind == ColumnKind:
		places = v.whereNamed(node, symbol.Name, map[*snapshot.Node]bool{})
	case node != nil:
		places = append(places, node.Location)
	case symbol.Kind == VarKind:
		for _, place := range v.Project.Authoring.Vars {
			if place.Key == symbol.Name {
				places = append(places, place.Location)
			}
		}
	case symbol.Kind == GroupKind:
		if tables := v.sourceTables(symbol.Name); len(tables) > 0 {
			places = append(places, tables[0].Source.GroupLocation)
		}
	case v.File(symbol.At.File) != nil:
		places = append(places, symbol.At)
	}
	return places
}

// whereNamed is ColumnPlace, but goes on upstream past a `*`, or a macro, that hands the column on without naming it.
func (v *View) whereNamed(node *snapshot.Node, name string, seen map[*snapshot.Node]bool) []text.Location {
	if node == nil || seen[node] {
		return nil
	}
	seen[node] = true
	place := v.ColumnPlace(node, name)
	if written := v.written(place); place.File == node.File() && !strings.Contains(written, "*") && hasMention(written, name) {
		return []text.Location{place}
	}
	var places []text.Location
	if index := columnIndex(node, name); index < 0 {
		for _, parent := range v.Lookup(node.Lineage.Passthrough) {
			places = append(places, v.whereNamed(parent, name, seen)...)
		}
	} else if queries := v.queries(node); len(queries) > 0 && index < len(queries[0].Outputs) {
		places = queries[0].whereNamed(queries[0].Outputs[index], seen)
	}
	if len(places) == 0 {
		return []text.Location{place}
	}
	return slices.Compact(places)
}

func (q *query) whereNamed(column *bind.Symbol, seen map[*snapshot.Node]bool) (places []text.Location) {
	if column.Node != "" {
		return q.view.whereNamed(q.view.Node(column.Node), column.Name, seen)
	}
	if column.Span.Len() > 0 {
		if at, exact, _ := q.locateName(column.Span); exact || len(q.namedAfter(column)) == 0 {
			return []text.Location{at}
		}
	}
	for _, earlier := range q.namedAfter(column) {
		places = append(places, q.whereNamed(earlier, seen)...)
	}
	return places
}

// ColumnPlace is where a node names a column, or else where the node itself is.
func (v *View) ColumnPlace(node *snapshot.Node, name string) text.Location {
	if index := columnIndex(node, name); index >= 0 && index < len(node.Places) && node.Places[index].Len() > 0 {
		return text.Location{File: node.File(), Span: node.Places[index]}
	}
	if node.Kind == project.Seed {
		if inHeader := mentions(v.content(node.File()), name); len(inHeader) > 0 {
			return text.Location{File: node.File(), Span: inHeader[0]}
		}
	}
	if declared := declaredColumn(node, name); declared != nil && declared.Location.File != "" {
		return declared.Location
	}
	return node.Location
}
