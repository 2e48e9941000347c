package ide

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/types"
	"runnel/analysis/yamldoc"
)

// testKey offers to add tests of a model's key, so that a build notices when the data or the SQL breaks it.
func (v *View) testKey(node *snapshot.Node) []Action {
	keys := node.Signature.Facts().Smallest()
	isTested := func(statement *snapshot.Statement) bool { return len(statement.Keys) > 0 && statement.IsTest }
	takesYAML := node.Kind == project.Model && node.Version == "" && !node.Package.Downloaded && v.Project.Authoring.Describe == nil
	if !takesYAML || len(keys) == 0 || len(keys[0].Columns) == 0 || slices.ContainsFunc(v.StatementsAbout(node.ID), isTested) {
		return nil
	}
	key, described := keys[0].Columns, node.Properties.Location
	var entry *yamldoc.Node
	if setup.IsYAML(described.File) {
		entry = v.yamlEntry(described)
	}
	into, listKey, items := entry, v.testsKey(entry), []item{v.combinationTest(described.File, key)}
	if len(key) == 1 {
		into, listKey, items = v.columnTests(node, entry, key[0])
	}
	what := "tests of the key " + key.String()
	if entry == nil {
		return v.writeProperties(node, listKey, items, what)
	}
	if edits := v.appendItems(into, listKey, items); edits != nil {
		return []Action{{Title: "Add " + what + " to " + path.Base(described.File), Change: Change{Edits: edits}}}
	}
	return nil
}

// columnTests says what to add to which list: tests to the column's entry, or else the column to the model's.
func (v *View) columnTests(node *snapshot.Node, entry *yamldoc.Node, name string) (into *yamldoc.Node, listKey string, items []item) {
	items = []item{{"unique"}}
	if !slices.ContainsFunc(v.StatementsAbout(node.ID), func(s *snapshot.Statement) bool { return s.NotNull.Has(name) }) {
		items = append(items, item{"not_null"})
	}
	if declared := declaredColumn(node, name); declared != nil && entry != nil {
		if into = v.yamlEntry(declared.Location); !v.isOwnMapping(entry, into) {
			return nil, "", nil
		}
		return into, v.testsKey(into), items
	}
	column := project.Column{Name: name}
	if at, listed := node.Signature.Find(v.dialect, name); listed {
		column = v.asDeclared(node.Signature.Columns[at])
	}
	return entry, "columns", []item{append(columnItem(column), v.testsKey(entry)+": ["+flowList(items)+"]")}
}

// testsKey is the one of the two spellings that an entry has, or else its file.
func (v *View) testsKey(entry *yamldoc.Node) string {
	if entry == nil || entry.Key("data_tests") != nil {
		return "data_tests"
	}
	if content := v.content(entry.Location().File); entry.Key("tests") != nil || strings.Contains(content, " tests:") && !strings.Contains(content, "data_tests:") {
		return "tests"
	}
	return "data_tests"
}

// combinationTest tests a key of several columns: with dbt_utils where that is installed, and else as one text.
func (v *View) combinationTest(file string, key facts.Names) item {
	var names, texts []string
	for _, column := range key {
		spelled := v.dialect.Spell(column)
		names = append(names, yamlScalar(spelled))
		texts = append(texts, "coalesce(cast("+spelled+" as "+types.Of(types.Text).Spell(v.dialect.Types)+"), '')")
	}
	test, arguments := "dbt_utils.unique_combination_of_columns", "{combination_of_columns: ["+strings.Join(names, ", ")+"]}"
	if v.Project.Package("dbt_utils") == nil {
		test, arguments = "unique", "{column_name: "+strconv.Quote("concat("+strings.Join(texts, ", '|', ")+")")+"}"
	}
	if strings.Contains(v.content(file), "arguments:") {
		arguments = "{arguments: " + arguments + "}"
	}
	return item{test + ": " + arguments}
}
