package facts

import (
	"slices"
	"strings"
)

// Renamed gives the same facts under other names. A fact about a column that rename returns "" for is left out.
func (f *Facts) Renamed(rename func(column string) string) *Facts {
	if f.IsEmpty() {
		return None
	}
	renamed := &Facts{
		Keys: renamedKeys(f.Keys, rename), NotNull: f.NotNull.renamed(rename), RowNumbers: f.RowNumbers.renamed(rename),
		MayBeCoarser: f.MayBeCoarser,
	}
	for _, constant := range f.Constants {
		if constant.Column = rename(constant.Column); constant.Column != "" {
			renamed.Constants = append(renamed.Constants, constant)
		}
	}
	for _, part := range f.Parts {
		part.Columns, part.Keys, part.Repeats = part.Columns.renamed(rename), renamedKeys(part.Keys, rename), slices.Clone(part.Repeats)
		for i, repeat := range part.Repeats {
			part.Repeats[i].Cures = nil
			for _, cure := range repeat.Cures {
				if columns := cure.renamed(rename); len(columns) == len(cure) {
					part.Repeats[i].Cures = append(part.Repeats[i].Cures, columns)
				}
			}
		}
		if len(part.Columns) > 0 || part.Rest {
			renamed.Parts = append(renamed.Parts, part)
		}
	}
	return renamed
}

// Stored is Renamed for the facts of a node's own query, which other nodes will read. They then name that node,
// and hold no part of the query's text.
func (f *Facts) Stored(id, name string, rename func(column string) string) *Facts {
	stored := f.Renamed(rename)
	for i := range stored.Keys {
		if because := &stored.Keys[i].Because; because.In == "" {
			because.In = name
		}
	}
	for i := range stored.Constants {
		stored.Constants[i].Value = strings.Clone(stored.Constants[i].Value)
	}
	for _, part := range stored.Parts {
		for i := range part.Keys {
			part.Keys[i].Because = Reason{}
		}
		for i := range part.Repeats {
			if r := &part.Repeats[i]; r.Node == "" {
				r.Node, r.In, r.Table, r.By = id, name, strings.Clone(r.Table), strings.Clone(r.By)
				r.Key, r.On = r.Key.renamed(strings.Clone), r.On.renamed(strings.Clone)
			}
		}
	}
	return stored
}

func (n Names) renamed(rename func(string) string) (renamed Names) {
	for _, name := range n {
		if name = rename(name); name != "" {
			renamed = append(slices.Grow(renamed, len(n)-len(renamed)), name)
		}
	}
	return renamed
}

func renamedKeys(keys []Key, rename func(string) string) (renamed []Key) {
	for _, key := range keys {
		if columns := key.Columns.renamed(rename); len(columns) == len(key.Columns) {
			key.Columns = columns
			renamed = append(renamed, key)
		}
	}
	return renamed
}

// With adds the keys and the columns that are never null of other facts about the same rows.
func (f *Facts) With(more *Facts) *Facts {
	if more.IsEmpty() {
		return f
	}
	all := *f
	all.Keys, all.NotNull = slices.Clone(f.Keys), slices.Clip(f.NotNull)
	for _, column := range more.NotNull {
		if !all.NotNull.Has(column) {
			all.NotNull = append(all.NotNull, column)
		}
	}
	for _, key := range more.Keys {
		implies := func(known Key) bool {
			return known.Columns.Within(key.Columns) && (key.NullsRepeat || !known.NullsRepeat || known.Columns.Within(all.NotNull))
		}
		if !slices.ContainsFunc(all.Keys, implies) {
			all.Keys = append(all.Keys, key)
		}
	}
	return &all
}
