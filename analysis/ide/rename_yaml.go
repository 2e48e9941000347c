package ide

import (
	"cmp"
	"maps"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// editDeclared renames the column outside SQL: in the entries that describe it, and in tests and settings.
func (r columnRename) editDeclared(uses []Occurrence) error {
	files := map[string]bool{}
	for _, use := range uses {
		if setup.IsYAML(use.File) {
			files[use.File] = true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		// A column's name is shared when an alias gives its entry to another node too.
		settled, err := r.editColumnEntries(file)
		if err != nil {
			return err
		}
		uses = slices.DeleteFunc(uses, func(o Occurrence) bool { return settled[o.Location] })
		if err := r.checkShared(file, uses); err != nil {
			return err
		}
	}
	edits, err := r.rewrite(uses, r.newName)
	r.change.Edits = append(r.change.Edits, edits...)
	return err
}

// checkShared refuses when an alias gives a test or a setting to another node too, whose column keeps its name.
func (r columnRename) checkShared(file string, uses []Occurrence) error {
	if len(r.yamlOf(r.File(file)).Aliases()) == 0 || !slices.ContainsFunc(uses, func(use Occurrence) bool { return use.File == file }) {
		return nil
	}
	for _, o := range r.occurrences(file, false) {
		if o.Symbol.Kind == ColumnKind && !r.includes(o.Symbol) && hasOccurrenceAt(uses, o.Location) {
			return r.obstacle(o.Location, "its entry is shared with %s", r.Node(o.Symbol.Node).DisplayName())
		}
	}
	return nil
}

// columnEntry is an item of a list of columns.
type columnEntry struct {
	list, item *yamldoc.Node
	// renamed says that the list is a carrier's.
	renamed bool
}

// editColumnEntries separates the entries that get the new name from those that keep the old one, where they share it
// through an anchor. It returns the names that it has dealt with.
func (r columnRename) editColumnEntries(file string) (settled map[text.Location]bool, err error) {
	sharing := map[*yamldoc.Node][]columnEntry{}
	for _, entry := range r.columnEntries(file) {
		sharing[entry.item.Get("name")] = append(sharing[entry.item.Get("name")], entry)
		if entry.renamed {
			edits, err := r.keepInlineNames(entry.item)
			if err != nil {
				return nil, err
			}
			r.change.Edits = append(r.change.Edits, edits...)
		}
	}
	settled = map[text.Location]bool{}
	for name, entries := range sharing {
		differs := func(other columnEntry) bool { return other.renamed != entries[0].renamed }
		sameList := func(one columnEntry) bool {
			return slices.ContainsFunc(entries, func(other columnEntry) bool { return other.list == one.list && other.renamed != one.renamed })
		}
		// A list that is shared whole can't be separated, and checkShared says so.
		if slices.ContainsFunc(entries, differs) && !slices.ContainsFunc(entries, sameList) && r.checkEditable(name.Location()) == nil {
			settled[name.Location()], r.change.Edits = true, append(r.change.Edits, r.separate(name, entries)...)
		}
	}
	return settled, nil
}

// columnEntries lists the entries of a file that have the column's name, once for each list that holds them.
func (r columnRename) columnEntries(file string) []columnEntry {
	ofCarrier := map[*yamldoc.Node]bool{}
	for _, node := range r.Lookup(slices.Collect(maps.Keys(r.carriers))) {
		if at := node.Properties.Location; at.File == file && node.Kind.Namespace() == project.Model {
			ofCarrier[r.yamlEntry(at)] = true
		}
	}
	var entries []columnEntry
	eachValue(r.yamlOf(r.File(file)), func(owner *yamldoc.Node) {
		// A mapping with no name describes nothing. It only holds anchors.
		for _, item := range owner.Get("columns").Items() {
			if owner.Get("name") != nil && isWord(item.Get("name").String(), r.name) {
				entries = append(entries, columnEntry{owner.Get("columns"), item, ofCarrier[owner]})
			}
		}
	})
	slices.SortStableFunc(entries, func(a, b columnEntry) int { return cmp.Compare(a.list.Span.Start, b.list.Span.Start) })
	return entries
}

// separate lets the shared name follow the list that it is written in. Each other entry that would get the wrong name
// from its anchor gets a name of its own. The entries are in the file's order, in which anchors come before aliases.
func (r columnRename) separate(name *yamldoc.Node, entries []columnEntry) (edits []Edit) {
	spelling := map[bool]string{false: name.Text, true: r.respell(name.Text, entries[0].item.Get("quote").Bool(false), r.newName)}
	ownName := map[*yamldoc.Node]bool{}
	var hasNewName func(mapping *yamldoc.Node) bool
	hasNewName = func(mapping *yamldoc.Node) bool {
		if renamed, known := ownName[mapping]; known {
			return renamed
		}
		merged := slices.IndexFunc(mapping.Aliases(), func(alias yamldoc.Alias) bool { return alias.Value.Get("name") == name })
		return merged >= 0 && hasNewName(mapping.Aliases()[merged].Value)
	}
	for _, entry := range entries {
		pair := "name: " + yamlScalar(spelling[entry.renamed])
		switch {
		case hasNewName(entry.item) == entry.renamed:
		case entry.list.Span.Contains(name.Span):
			ownName[entry.item], edits = true, append(edits, Edit{name.Location(), spelling[true]})
		case entry.list.Span.Contains(entry.item.Span):
			ownName[entry.item], edits = entry.renamed, append(edits, r.addFirst(entry.item, pair))
		default:
			edits = append(edits, r.overrideAlias(entry, pair)...)
		}
	}
	return edits
}

// overrideAlias turns an item that is an alias into a merge of it, with one key of its own.
func (r columnRename) overrideAlias(entry columnEntry, pair string) (edits []Edit) {
	file := entry.list.Location().File
	content := r.content(file)
	for _, alias := range entry.list.Aliases() {
		if alias.Value != entry.item {
			continue
		}
		merge := "<<: " + alias.Span.In(content)
		written := pair + withLineEndings(content, "\n"+indentAt(content, int(alias.Span.Start))) + merge
		if entry.list.IsFlow() {
			written = "{" + pair + ", " + merge + "}"
		}
		edits = append(edits, Edit{text.Location{File: file, Span: alias.Span}, written})
	}
	return edits
}
