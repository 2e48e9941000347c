package ide

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// Occurrences lists the names in a file, in order. One place may name several symbols, as USING does.
func (v *View) Occurrences(path string) []Occurrence { return v.occurrences(path, true) }

// occurrences spares rendering and binding the file's queries unless withSQL is set.
func (v *View) occurrences(path string, withSQL bool) []Occurrence {
	return tidy(v.untidyOccurrences(path, withSQL))
}

func (v *View) untidyOccurrences(path string, withSQL bool) []Occurrence {
	file := v.File(path)
	if file == nil {
		return nil
	}
	var found []Occurrence
	for _, node := range v.nodesAbout(file) {
		found = append(found, v.declaredOccurrences(node)...)
		if withSQL && node.File() == path {
			for _, q := range v.queries(node) {
				found = append(found, q.occurrences(nil)...)
			}
		}
	}
	for _, doc := range file.Declared.Docs {
		found = append(found, Occurrence{Symbol: docSymbol(doc), Location: doc.Location})
	}
	for _, place := range v.Project.Authoring.Vars {
		found = append(found, Occurrence{Symbol: Symbol{Kind: VarKind, Name: place.Key}, Location: place.Location})
	}
	found = append(append(found, v.jinjaOccurrences(file)...), v.yamlOccurrences(file)...)
	return slices.DeleteFunc(found, func(o Occurrence) bool { return o.File != path })
}

// tidy sorts occurrences and drops repeats, such as loops and the two builds of an incremental model give.
func tidy(found []Occurrence) []Occurrence {
	slices.SortStableFunc(found, func(a, b Occurrence) int {
		return cmp.Or(compareLocations(a.Location, b.Location), cmp.Compare(a.Role, b.Role))
	})
	type key struct {
		text.Location
		Symbol
	}
	seen := make(map[key]bool, len(found))
	return slices.DeleteFunc(found, func(o Occurrence) bool {
		repeat := seen[key{o.Location, o.Symbol}]
		seen[key{o.Location, o.Symbol}] = true
		return repeat
	})
}

// nodesAbout lists the nodes that a file describes, then those that it declares.
func (v *View) nodesAbout(file *snapshot.File) []*snapshot.Node {
	var nodes []*snapshot.Node
	for _, patch := range file.Declared.Patches {
		if node := v.Patched(patch); node != nil && node.File() != file.Path {
			nodes = append(nodes, node)
		}
	}
	return append(nodes, v.Lookup(file.Nodes)...)
}

// At finds the occurrence under a cursor: a name that it touches, or else the smallest call around it.
func (v *View) At(path string, offset int) (Occurrence, bool) {
	touched := func(o Occurrence) bool {
		return o.File == path && !o.Computed && o.Span.Len() > 0 && o.Span.Touches(offset)
	}
	all := v.occurrences(path, false)
	// A query may know a column better than its YAML does, and knows nothing better about the rest.
	if at := slices.IndexFunc(all, touched); at >= 0 && all[at].Symbol.Kind != ColumnKind {
		return all[at], true
	}
	for _, node := range v.nodesNear(path, offset) {
		for _, q := range v.queries(node) {
			all = append(all, q.occurrences(touched)...)
		}
	}
	var best Occurrence
	for _, o := range tidy(all) {
		if touched(o) {
			return o, true
		}
		if o.Reach.Len() > 0 && o.Reach.Touches(offset) && (best.Reach.Len() == 0 || o.Reach.Len() < best.Reach.Len()) {
			best = o
		}
	}
	return best, best.Reach.Len() > 0
}

// nodesNear are the nodes of a file whose text may hold an offset: the last that is named before it, and the next.
func (v *View) nodesNear(path string, offset int) []*snapshot.Node {
	nodes := slices.DeleteFunc(v.NodesIn(path), func(node *snapshot.Node) bool { return node.Test != nil })
	slices.SortStableFunc(nodes, func(a, b *snapshot.Node) int { return compareLocations(a.Location, b.Location) })
	next, _ := slices.BinarySearchFunc(nodes, offset+1, func(node *snapshot.Node, at int) int { return int(node.Location.Span.Start) - at })
	return nodes[max(next-1, 0):min(next+1, len(nodes))]
}

// Mention is a use of a symbol at a place, which counts as computed unless the file spells the name there.
func (v *View) Mention(symbol Symbol, at text.Location) Occurrence {
	return Occurrence{Symbol: symbol, Location: at, Role: Uses, Computed: !strings.EqualFold(v.written(at), symbol.Name)}
}

// declaredOccurrences are the names, in any file, that the compiler has already found for a node.
func (v *View) declaredOccurrences(node *snapshot.Node) []Occurrence {
	var found []Occurrence
	add := func(symbol Symbol, at text.Location, role Role) *Occurrence {
		found = append(found, v.Mention(symbol, at))
		found[len(found)-1].Role = role
		return &found[len(found)-1]
	}
	if node.Test == nil {
		add(NodeSymbol(node), node.Location, Defines).Computed = node.Location.Span.Len() > 0 && v.written(node.Location) != node.Name
	}
	if at := node.Properties.Location; at.Span.Len() > 0 && at != node.Location && node.Test == nil {
		add(NodeSymbol(node), at, Describes)
	}
	if node.Source != nil && node.Group != "" {
		add(Symbol{Kind: GroupKind, Name: node.Group}, node.Source.GroupLocation, Defines)
	}
	docs := node.Properties.Description.Docs
	for _, column := range node.Properties.Columns {
		add(ColumnSymbol(node.ID, column.Name), column.Location, Describes).quoted = column.Quote
		docs = append(slices.Clip(docs), column.Description.Docs...)
	}
	for _, use := range docs {
		if doc := v.Doc(node.Package, use.Package, use.Name); doc != nil {
			add(docSymbol(doc), use.Location, Uses)
		}
	}
	if node.Kind == project.Seed {
		for _, column := range node.Signature.Columns {
			add(ColumnSymbol(node.ID, column.Name), v.ColumnPlace(node, column.Name), Defines)
		}
	}
	for _, edge := range node.Edges {
		found = append(found, v.referenceOccurrences(edge.Reference, v.Node(edge.Target))...)
	}
	if more := extensions[node.Kind].Occurrences; more != nil {
		found = append(found, more(v, node)...)
	}
	return slices.Concat(found, v.configOccurrences(node), v.testOccurrences(node), v.entryOccurrences(node))
}

func (v *View) referenceOccurrences(reference *project.Reference, target *snapshot.Node) []Occurrence {
	if target == nil {
		return nil
	}
	call := reference.Location
	if reference.NameSpan.Len() == 0 {
		return []Occurrence{v.Mention(NodeSymbol(target), call)}
	}
	name := v.Mention(NodeSymbol(target), text.Location{File: call.File, Span: reference.NameSpan})
	name.Reach = call.Span
	if reference.GroupSpan.Len() == 0 {
		return []Occurrence{name}
	}
	return []Occurrence{name, v.Mention(Symbol{Kind: GroupKind, Name: target.Group}, text.Location{File: call.File, Span: reference.GroupSpan})}
}
