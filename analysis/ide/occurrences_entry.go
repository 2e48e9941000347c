package ide

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// entryOccurrences are the names in a node's entry that no reader keeps: in constraints, in a time spine and in
// derived semantics. It spares parsing a file that has none of those keys.
func (v *View) entryOccurrences(node *snapshot.Node) []Occurrence {
	at := node.Properties.Location
	if !node.Kind.IsRelation() || !v.hasEntryKeys(at.File) {
		return nil
	}
	entry := v.yamlEntry(at)
	spine := entry.Get("time_spine")
	found := append(v.derivedSemanticOccurrences(node, entry), v.ColumnsInSQL(spine.Get("standard_granularity_column").Excerpt(), node)...)
	for _, custom := range spine.Get("custom_granularities").Items() {
		o := v.ColumnsInSQL(cmp.Or(custom.Get("column_name"), custom.Get("name")).Excerpt(), node)
		// A granularity with no column_name is asked for by its column's name, which therefore can't change.
		if len(o) > 0 && custom.Get("column_name") == nil {
			o[0].Computed = true
		}
		found = append(found, o...)
	}
	for _, owner := range append([]*yamldoc.Node{entry}, entry.Get("columns").Items()...) {
		for _, constraint := range owner.Get("constraints").Items() {
			for _, column := range constraint.Get("columns").Items() {
				found = append(found, v.ColumnsInSQL(column.Excerpt(), node)...)
			}
			if expression := constraint.Get("expression").Excerpt(); constraint.Get("type").String() == "foreign_key" {
				found = append(found, v.referencedInSQL(node, expression)...)
			} else {
				found = append(found, v.ColumnsInSQL(expression, node)...)
			}
		}
	}
	for _, key := range node.Properties.ForeignKeys {
		for _, column := range key.Columns {
			if target := v.Resolve(node.Resource, &key.To); target != nil {
				found = append(found, v.ColumnsInSQL(column, target)...)
			}
		}
	}
	return found
}

func (v *View) hasEntryKeys(path string) bool {
	has, known := v.withEntryKeys[path]
	if !known {
		has = slices.ContainsFunc([]string{"constraints", "derived_semantics", "time_spine"}, func(key string) bool { return strings.Contains(v.content(path), key) })
		v.withEntryKeys[path] = has
	}
	return has
}

// referencedTable matches the older form of a foreign key, such as `shop.orders (id)`: a table, and its columns.
var referencedTable = regexp.MustCompile(`(\w+)?[\s"'}\)]*\(([^()]*)\)\s*$`)

func (v *View) referencedInSQL(node *snapshot.Node, expression text.Excerpt) (found []Occurrence) {
	match := referencedTable.FindStringSubmatchIndex(expression.Text)
	if match == nil || match[2] < 0 {
		return nil
	}
	table, columns := text.SpanOf(match[2], match[3]), text.Rewriter{From: expression}
	columns.Copy(text.SpanOf(match[4], match[5]))
	if reference, isCall := project.ParseCall(expression); isCall {
		if target := v.Resolve(node.Resource, &reference); target != nil {
			return v.ColumnsInSQL(columns.Excerpt(), target)
		}
		return nil
	}
	for _, target := range v.WithIdentifier(table.In(expression.Text)) {
		name := v.Mention(NodeSymbol(target), expression.Locate(table))
		name.spellsTable = true
		found = append(append(found, name), v.ColumnsInSQL(columns.Excerpt(), target)...)
	}
	return found
}
