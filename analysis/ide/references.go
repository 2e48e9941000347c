package ide

import (
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
)

// References lists the places that name the symbol under a cursor.
// A column is followed downstream for as long as it keeps its name.
func (v *View) References(path string, offset int, withDefinition bool) []text.Location {
	symbol, found := v.subjectAt(path, offset)
	if !found {
		return nil
	}
	var places []text.Location
	for _, use := range v.uses(symbol, path) {
		if use.Role != Defines || withDefinition {
			places = append(places, use.Location)
		}
	}
	return slices.Compact(places)
}

// subjectAt is the symbol under a cursor or, where there is none in a model's own file, that model.
func (v *View) subjectAt(path string, offset int) (Symbol, bool) {
	if o, found := v.At(path, offset); found {
		return o.Symbol, true
	}
	if nodes := v.NodesIn(path); len(nodes) > 0 && isNamedByFile(nodes[0]) {
		return NodeSymbol(nodes[0]), true
	}
	return Symbol{}, false
}

// Highlights lists the occurrences, in one file, of the symbol under a cursor.
func (v *View) Highlights(path string, offset int) []Occurrence {
	under, found := v.At(path, offset)
	if !found {
		return nil
	}
	return slices.DeleteFunc(v.Occurrences(path), func(o Occurrence) bool {
		return o.Symbol != under.Symbol || o.Computed || o.Span.Len() == 0
	})
}

// uses lists a symbol's occurrences in the whole project, in order. seenIn is a file that names it.
func (v *View) uses(symbol Symbol, seenIn string) []Occurrence {
	node := v.Node(symbol.Node)
	if node != nil && symbol.Kind == ColumnKind {
		return v.columnUses(node, symbol)
	}
	var found []Occurrence
	paths := []string{seenIn}
	switch symbol.Kind {
	case NodeKind:
		for _, referrer := range append(v.Referrers(node), node) {
			found = append(found, v.declaredOccurrences(referrer)...)
		}
		fallthrough
	case GroupKind, MacroKind, VarKind, DocKind:
		paths = v.filesWith(strings.TrimPrefix(symbol.Name, "test_"))
	}
	other := func(o Occurrence) bool { return o.Symbol != symbol }
	for _, path := range paths {
		if v.ctx.Err() == nil {
			found = append(found, slices.DeleteFunc(v.occurrences(path, v.mayNameInSQL(symbol, path)), other)...)
		}
	}
	return tidy(slices.DeleteFunc(found, other))
}

// mayNameInSQL spares binding the many models that name a node in a ref alone, and not as a column's qualifier.
func (v *View) mayNameInSQL(symbol Symbol, path string) bool {
	switch symbol.Kind {
	case GroupKind, MacroKind, VarKind, DocKind:
		return false
	case NodeKind:
		return len(mentions(v.content(path), symbol.Name)) > 1
	}
	return true
}

// filesWith lists the files whose text has a word in one of its spellings.
func (v *View) filesWith(spellings ...string) []string {
	spellings = slices.Compact(spellings)
	var paths []string
	for file := range v.AllFiles() {
		has := func(word string) bool {
			return strings.Contains(file.Content, word) && (!isIdentifier(word) || len(mentions(file.Content, word)) > 0)
		}
		if slices.ContainsFunc(spellings, has) {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (v *View) columnUses(node *snapshot.Node, symbol Symbol) []Occurrence {
	column := v.followColumn(node, symbol.Name, text.Location{})
	found := []Occurrence{{Symbol: symbol, Location: v.ColumnPlace(node, symbol.Name)}}
	for _, reader := range column.readers {
		found = append(found, column.declaredIn(reader)...)
		for _, q := range column.queriesOf(reader) {
			for _, o := range q.occurrences(nil) {
				if column.includes(o.Symbol) {
					found = append(found, o)
				}
			}
		}
	}
	return tidy(found)
}

// spread is a column's name on its way down the graph.
type spread struct {
	*View
	name string
	// birth, when set, is the place in the first reader's SQL that gives the name.
	birth text.Location
	// carriers are the nodes that have the column under that name.
	carriers     map[project.ID]bool
	carrierNames map[string]bool
	// readers are the node where it starts, and every node that refers to a carrier.
	readers  []*snapshot.Node
	isReader map[*snapshot.Node]bool
}

// followColumn starts at a node's column or, when birth is set, at a place in its SQL.
func (v *View) followColumn(start *snapshot.Node, name string, birth text.Location) *spread {
	s := &spread{View: v, name: name, birth: birth, carriers: map[project.ID]bool{}, carrierNames: map[string]bool{}}
	s.readers, s.isReader = []*snapshot.Node{start}, map[*snapshot.Node]bool{start: true}
	if birth.File != "" && !s.handsOn(start) {
		return s
	}
	s.carriers[start.ID] = true
	for todo := []*snapshot.Node{start}; len(todo) > 0 && v.ctx.Err() == nil; todo = todo[1:] {
		s.carrierNames[todo[0].Name] = true
		for _, reader := range v.Referrers(todo[0]) {
			if !s.isReader[reader] {
				s.isReader[reader], s.readers = true, append(s.readers, reader)
			}
			if !s.carriers[reader.ID] && s.handsOn(reader) {
				s.carriers[reader.ID], todo = true, append(todo, reader)
			}
		}
	}
	return s
}

// handsOn reports whether a node has an output that is named after the column.
func (s *spread) handsOn(node *snapshot.Node) bool {
	if columnIndex(node, s.name) < 0 {
		return node.Kind.IsRelation() && slices.ContainsFunc(node.Lineage.Passthrough, func(id project.ID) bool { return s.carriers[id] })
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
		case len(next.NamedAfter) == 0:
			all = false
		default:
			todo = append(todo, next.NamedAfter...)
		}
		seen[todo[0]] = true
	}
	return some, some && all
}

func (s *spread) isBirth(q *query, symbol *bind.Symbol) bool {
	if q.node != s.readers[0] || symbol.Span.Len() == 0 {
		return false
	}
	at, _, _ := q.locateName(symbol.Span)
	return at == s.birth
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
	if s.carriers[node.ID] || len(mentions(node.Template.Text, s.name)) > 0 || reads(node.Lineage.Conditions) || reads(node.Lineage.Uses) ||
		slices.ContainsFunc(node.Lineage.Columns, func(column bind.ColumnLineage) bool { return reads(column.From) }) {
		return s.queries(node)
	}
	return nil
}
