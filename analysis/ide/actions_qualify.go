package ide

import (
	"slices"
	"strings"

	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
)

// qualify offers, for an ambiguous name, each table in sight that has the column. None is preferred: only the user knows.
func (v *View) qualify(node *snapshot.Node, name text.Location) []Action {
	written := v.written(name)
	isColumn := func(column *bind.Symbol) bool { return strings.EqualFold(column.Name, strings.Trim(written, "\"`[]")) }
	for _, q := range v.queries(node) {
		offsets := q.Output.Offsets(int(name.Span.Start))
		if len(offsets) == 0 || !strings.HasPrefix(q.Output.SQL[offsets[0]:], written) || strings.HasSuffix(q.Output.SQL[:offsets[0]], ".") {
			continue
		}
		var actions []Action
		relations := q.ScopeAt(offsets[0]).Relations
		for i, relation := range relations {
			isNamesake := func(other *bind.Relation) bool {
				return other != relation && strings.EqualFold(other.Name, relation.Name)
			}
			column := slices.IndexFunc(relation.Columns, isColumn)
			if relation.Name == "" || column < 0 || slices.ContainsFunc(relation.Columns[column+1:], isColumn) || slices.ContainsFunc(relations[:i], isNamesake) {
				continue
			}
			qualified := v.dialect.Spell(relation.Name) + "." + written
			actions = append(actions, Action{Title: "Change to '" + qualified + "'", Change: Change{Edits: []Edit{{name, qualified}}}})
		}
		return actions
	}
	return nil
}
