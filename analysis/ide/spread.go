package ide

import (
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
)

// spread is a column's name on its way down the graph.
type spread struct {
	*View
	name string
	// births are where the name starts. There are several when a union matches their columns by name.
	births []*birth
	// stopsAt says which nodes give the column out under its old name, whatever their inputs call it.
	stopsAt func(*snapshot.Node) bool
	// restored are the select items in those nodes that are to give the old name back.
	restored map[text.Location]bool
	// carriers are the nodes that have the column under that name.
	carriers     map[project.ID]bool
	carrierNames map[string]bool
	// readers are the nodes where it starts, and every node that refers to a carrier.
	readers  []*snapshot.Node
	isReader map[*snapshot.Node]bool
}

func (v *View) followColumn(births []*birth, stopsAt func(*snapshot.Node) bool) *spread {
	s := &spread{
		View: v, name: births[0].name, births: births, stopsAt: stopsAt, restored: map[text.Location]bool{},
		carriers: map[project.ID]bool{}, carrierNames: map[string]bool{}, isReader: map[*snapshot.Node]bool{},
	}
	var todo []*snapshot.Node
	visit := func(node *snapshot.Node, hasColumn bool) {
		if !s.isReader[node] {
			s.isReader[node], s.readers = true, append(s.readers, node)
		}
		if !s.carriers[node.ID] && (hasColumn || !stopsAt(node) && s.handsOn(node)) {
			s.carriers[node.ID], s.carrierNames[node.Name], todo = true, true, append(todo, node)
		}
	}
	for _, born := range births {
		visit(born.node, born.File == "" || born.node.Kind == project.SemanticModel)
	}
	for ; len(todo) > 0 && v.ctx.Err() == nil; todo = todo[1:] {
		for _, reader := range v.Referrers(todo[0]) {
			visit(reader, false)
		}
	}
	return s
}

// handsOn reports whether a node has an output that is named after the column.
func (s *spread) handsOn(node *snapshot.Node) bool {
	if columnIndex(node, s.name) < 0 {
		return node.Kind.IsRelation() && slices.ContainsFunc(node.Lineage.Passthrough, func(id project.ID) bool {
			return s.carriers[id] || slices.ContainsFunc(s.births, func(born *birth) bool { return born.node == node && born.star.table == id })
		})
	}
	for _, q := range s.queries(node) {
		for _, output := range q.Outputs {
			if some, _ := s.follows(q, output); some {
				return true
			}
		}
	}
	return false
}

// follows reports whether some, and whether all, of the columns that give a symbol its name are this one.
func (s *spread) follows(q *query, symbol *bind.Symbol) (some, all bool) {
	if symbol.Kind != bind.ColumnSymbol || !strings.EqualFold(symbol.Name, s.name) {
		return false, false
	}
	all = true
	seen := map[*bind.Symbol]bool{}
	for todo := []*bind.Symbol{symbol}; len(todo) > 0; todo = todo[1:] {
		switch next := todo[0]; {
		case seen[next]:
		case s.isBirth(q, next), s.carriers[next.Node], next.Own && s.carriers[q.node.ID]:
			some = true
		case len(q.namedAfter(next)) == 0, s.restored[q.placeOf(next)]:
			all = false
		default:
			todo = append(todo, q.namedAfter(next)...)
		}
		seen[todo[0]] = true
	}
	return some, some && all
}

func (s *spread) isBirth(q *query, symbol *bind.Symbol) bool {
	return slices.ContainsFunc(s.births, func(born *birth) bool {
		isStarred := born.star.table != "" && born.star.table == symbol.Node
		return born.node == q.node && (isStarred || symbol.Span.Len() > 0 && born.Location == q.placeOf(symbol))
	})
}

func (s *spread) includes(symbol Symbol) bool {
	return symbol.Kind == ColumnKind && s.carriers[symbol.Node] && strings.EqualFold(symbol.Name, s.name)
}

// declaredIn lists the column's occurrences in a node's YAML and settings.
func (s *spread) declaredIn(node *snapshot.Node) []Occurrence {
	return slices.DeleteFunc(s.declaredOccurrences(node), func(o Occurrence) bool { return !s.includes(o.Symbol) })
}

// queriesOf spares binding a node whose lineage shows that it never reads the column.
func (s *spread) queriesOf(node *snapshot.Node) []*query {
	reads := func(origins []bind.Origin) bool {
		return slices.ContainsFunc(origins, func(o bind.Origin) bool { return s.includes(ColumnSymbol(o.Node, o.Column)) })
	}
	if s.carriers[node.ID] || hasMention(node.Template.Text, s.name) || reads(node.Lineage.Conditions) || reads(node.Lineage.Uses) ||
		slices.ContainsFunc(node.Lineage.Columns, func(column bind.ColumnLineage) bool { return reads(column.From) }) {
		return s.queries(node)
	}
	return nil
}

// placeOf is where the template gives a symbol its name, or the call that does. It is zero for a table's column.
func (q *query) placeOf(symbol *bind.Symbol) (at text.Location) {
	if symbol.Span.Len() > 0 {
		at, _, _ = q.locateName(symbol.Span)
	}
	return at
}

// namedAfter is Symbol.NamedAfter, and more for an alias that comes from the same text as a column of its name,
// as both do in `sum({{ c }}) as {{ c }}` and in a macro that lists a table's columns.
func (q *query) namedAfter(symbol *bind.Symbol) []*bind.Symbol {
	if len(symbol.NamedAfter) > 0 || symbol.Span.Len() == 0 {
		return symbol.NamedAfter
	}
	found, known := q.echoed[symbol]
	if !known {
		at := q.placeOf(symbol)
		for _, o := range q.Occurrences {
			if o.Role == bind.Defines || o.Symbol.Kind != bind.ColumnSymbol || !strings.EqualFold(o.Symbol.Name, symbol.Name) || q.occurrence(o).Location != at {
				continue
			}
			read := o.Symbol
			for q.placeOf(read) == at && len(read.NamedAfter) > 0 {
				read = read.NamedAfter[0]
			}
			if q.placeOf(read) != at && !slices.Contains(found, read) {
				found = append(found, read)
			}
		}
		q.echoed[symbol] = found
	}
	return found
}
