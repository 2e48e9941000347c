package ide

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// MaxSearchResults bounds a search for symbols.
const MaxSearchResults = 200

// Entry is a named part of a file.
type Entry struct {
	Name, Detail string
	Kind         Kind
	// Location is the name, and Extent all that belongs to it.
	text.Location
	Extent   text.Span
	Children []Entry
}

func entryAt(name, detail string, kind Kind, at text.Location) Entry {
	return Entry{Name: name, Detail: detail, Kind: kind, Location: at, Extent: at.Span}
}

func (e *Entry) adopt(child Entry) {
	if child.File == e.File && strings.TrimSpace(child.Name) != "" {
		e.Children, e.Extent = append(e.Children, child), e.Extent.Cover(child.Extent)
	}
}

// NodeEntry names a node where it is defined.
func NodeEntry(node *snapshot.Node) Entry {
	return entryAt(node.DisplayName(), string(node.Kind), NodeKind, node.Location)
}

// Outline lists what a file declares or describes: nodes with their CTEs and columns, macros and docs blocks.
func (v *View) Outline(path string) []Entry {
	file := v.File(path)
	if file == nil {
		return nil
	}
	var entries []Entry
	for _, node := range v.nodesAbout(file) {
		if node.Test != nil || node.Name == "" {
			continue
		}
		if entry := v.outlineOf(node, path); node.File() == path && isNamedByFile(node) {
			entries = append(entries, sideBySide(entry)...)
		} else {
			entries = append(entries, entry)
		}
	}
	if file.Macros != nil {
		for _, n := range jinja.Parse(path, file.Content).Body {
			if block, named := n.(*jinja.Definition); named && block.Name != nil && block.Name.Name != "" {
				entry := entryAt(block.Name.Name, block.Kind, MacroKind, text.Location{File: path, Span: block.Name.Span()})
				entry.Extent = entry.Extent.Cover(block.Span())
				entries = append(entries, entry)
			}
		}
	}
	for _, doc := range file.Declared.Docs {
		entries = append(entries, entryAt(doc.Name, "docs", DocKind, doc.Location))
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return compareLocations(a.Location, b.Location) })
	return entries
}

// sideBySide lists a node that is a whole file beside its parts, each column under the CTE that names it.
// An editor pins the first line of an entry for as long as it scrolls through it, and a file has no heading to pin.
func sideBySide(whole Entry) []Entry {
	entries := []Entry{entryAt(whole.Name, whole.Detail, whole.Kind, whole.Location)}
	for _, part := range whole.Children {
		if around := slices.IndexFunc(entries, func(e Entry) bool { return e.Kind == CTEKind && e.Extent.Contains(part.Extent) }); around >= 0 {
			entries[around].adopt(part)
		} else {
			entries = append(entries, part)
		}
	}
	return entries
}

func (v *View) outlineOf(node *snapshot.Node, path string) Entry {
	entry := NodeEntry(node)
	if node.File() != path {
		entry.Location, entry.Extent = node.Properties.Location, node.Properties.Location.Span
	}
	if mapping := v.yamlEntry(entry.Location); mapping != nil {
		entry.Extent = entry.Extent.Cover(mapping.Span)
	}
	if node.Template.File == path && len(v.queries(node)) > 0 {
		q := v.queries(node)[0]
		entry.Extent = entry.Extent.Cover(node.Template.Location().Span)
		for _, cte := range q.CTEs {
			if at, exact, _ := q.locateName(cte.Symbol.Span); exact && cte.TopLevel {
				child := entryAt(cte.Symbol.Name, "CTE", CTEKind, at)
				child.Extent = child.Extent.Cover(q.locate(cte.Span).Span)
				entry.adopt(child)
			}
		}
	}
	if node.File() != path {
		for _, column := range node.Properties.Columns {
			entry.adopt(entryAt(column.Name, column.Type, ColumnKind, column.Location))
		}
		return entry
	}
	for _, column := range node.Signature.Columns {
		entry.adopt(entryAt(column.Name, column.Type.Spell(v.dialect.Types), ColumnKind, v.ColumnPlace(node, column.Name)))
	}
	return entry
}

// Search finds nodes, macros and docs blocks by the letters of their names, and columns by "model.column".
func (v *View) Search(pattern string) []Entry {
	var byMatch [3][]Entry
	add := func(pattern, name string, entry func() Entry) {
		if quality := match(pattern, name); quality >= 0 && len(byMatch[quality]) < MaxSearchResults {
			byMatch[quality] = append(byMatch[quality], entry())
		}
	}
	for _, kind := range []project.Kind{project.Model, project.Source, project.Cube, project.Metric, project.SemanticModel, project.Exposure, project.Job, project.JobTarget} {
		for _, name := range v.SortedNames(kind) {
			add(pattern, name, func() Entry { return NodeEntry(v.Named(kind, name)[0]) })
		}
		if dot := strings.LastIndex(pattern, "."); dot > 0 {
			for _, node := range v.Named(kind, pattern[:dot]) {
				for _, column := range node.Signature.Columns {
					add(pattern[dot+1:], column.Name, func() Entry {
						return entryAt(node.DisplayName()+"."+column.Name, "column", ColumnKind, v.ColumnPlace(node, column.Name))
					})
				}
			}
		}
	}
	for macro := range v.Macros.All() {
		add(pattern, macro.Name, func() Entry { return entryAt(macro.Name, "macro", MacroKind, macro.Location) })
	}
	for doc := range v.Docs() {
		add(pattern, doc.Name, func() Entry { return entryAt(doc.Name, "docs", DocKind, doc.Location) })
	}
	for _, entries := range byMatch {
		slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name)) })
	}
	found := slices.Concat(byMatch[:]...)
	return found[:min(len(found), MaxSearchResults)]
}
