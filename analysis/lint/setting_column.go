package lint

import (
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

func init() {
	register(inEitherFile(checkSettingColumns))
	register(rule{Node: checkUnitTestColumns, Properties: checkConstraintColumns})
}

// columnKeys are the settings that name columns of the node itself, by the materializations that use them.
var columnKeys = map[project.Materialization][]string{
	project.AsTable:       {"event_time", "partition_by", "cluster_by", "indexes"},
	project.AsView:        {"event_time"},
	project.AsSnapshot:    {"event_time", "unique_key", "updated_at", "check_cols"},
	project.AsIncremental: {"event_time", "unique_key", "partition_by", "cluster_by", "indexes", "merge_update_columns", "merge_exclude_columns"},
}

// checkSettingColumns reports a column that config names and the node lacks.
func checkSettingColumns(s *snapshot.Snapshot, node *snapshot.Node) (found []diag.Diagnostic) {
	if !node.Signature.Closed {
		return nil
	}
	for _, key := range columnKeys[node.Materialization()] {
		for _, name := range columnNames(node.Config().Get(key)) {
			// "all" and "auto" are keywords, and BigQuery's pseudo-columns start with an underscore.
			if name == "all" || name == "auto" || strings.HasPrefix(strings.ToLower(name), "_partition") || !usesKey(node, key) {
				continue
			}
			at := node.ConfigPlace(key)
			word := wordIn(s, at, name)
			if d, missing := (&columnSet{node: node}).check(name, text.Location{File: at.File, Span: word}); missing {
				d.Location, d.Help = narrowed(at, word), "It is named by "+key+"."
				found = append(found, d)
			}
		}
	}
	return found
}

// usesKey is false for a key that the node's strategy ignores.
func usesKey(node *snapshot.Node, key string) bool {
	strategy := node.Config().String("incremental_strategy")
	return key != "unique_key" || strategy != "append" && strategy != "insert_overwrite"
}

// columnNames reads a name, a list of them, BigQuery's {field: name} or an index's {columns: [...]}.
func columnNames(value any) (names []string) {
	for _, item := range data.List(value) {
		switch item := item.(type) {
		case string:
			names = append(names, strings.TrimSpace(item))
		case data.Map:
			names = slices.Concat(names, item.Strings("field"), item.Strings("columns"))
		}
	}
	return names
}

// checkUnitTestColumns reports a column that a unit test's rows have and their relation lacks.
func checkUnitTestColumns(s *snapshot.Snapshot, test *snapshot.Node) []diag.Diagnostic {
	spec, isUnitTest := test.Spec.(*project.UnitTestSpec)
	if !isUnitTest {
		return nil
	}
	model := s.Resolve(test.Resource, &spec.Model)
	found := missingAmong(model, spec.Expect.Names)
	for _, given := range spec.Given {
		input := model
		if !given.This {
			input = s.Resolve(test.Resource, &given.Input)
		}
		found = append(found, missingAmong(input, given.Names)...)
	}
	return found
}

// checkConstraintColumns reports a column that a constraint names, on either side, and that its relation lacks.
func checkConstraintColumns(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	found := missingAmong(node, node.Properties.NamedColumns)
	for _, key := range node.Properties.ForeignKeys {
		found = append(found, missingAmong(s.Resolve(node.Resource, &key.To), key.Columns)...)
	}
	return found
}

func missingAmong(relation *snapshot.Node, names []text.Excerpt) (found []diag.Diagnostic) {
	if relation == nil || !relation.Signature.Closed || relation.Signature.Advisory {
		return nil
	}
	columns := columnSet{node: relation}
	for _, name := range names {
		if d, missing := columns.check(name.Text, name.Location()); missing {
			found = append(found, d)
		}
	}
	return found
}
