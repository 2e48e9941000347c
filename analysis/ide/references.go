package ide

import (
	"slices"
	"strings"

	"runnel/analysis/snapshot"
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
			found = append(found, slices.DeleteFunc(v.untidyOccurrences(path, v.mayNameInSQL(symbol, path)), other)...)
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
	var paths []string
	for _, word := range slices.Compact(spellings) {
		isOneWord, files := isIdentifier(word), v.AllFiles()
		if isOneWord {
			files = slices.Values(v.FilesThatMayHave(word))
		}
		for file := range files {
			if strings.Contains(file.Content, word) && (!isOneWord || hasMention(file.Content, word)) {
				paths = append(paths, file.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (v *View) columnUses(node *snapshot.Node, symbol Symbol) []Occurrence {
	column := v.followColumn([]*birth{{node: node, name: symbol.Name}}, func(*snapshot.Node) bool { return false })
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
