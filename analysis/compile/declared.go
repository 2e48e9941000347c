package compile

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/grain/facts"
)

// Identifier is the Spec of a node that says which columns identify a row of the one model that it selects from.
type Identifier interface {
	// Keys are empty unless the node's rows are all those of that model.
	Keys(node *snapshot.Node) []facts.Key
}

// statementOf is what a test, a cube or a semantic model says about the rows of another node, or nil.
func statementOf(node *snapshot.Node, edges []snapshot.Edge) *snapshot.Statement {
	if node.Test != nil && len(edges) > 0 {
		if proved := provedBy(node); proved != nil {
			return &snapshot.Statement{About: edges[0].Target, IsTest: true, Facts: proved}
		}
	}
	if spec, identifies := node.Spec.(Identifier); identifies && len(edges) > len(node.References) {
		if keys := spec.Keys(node); len(keys) > 0 {
			return &snapshot.Statement{About: edges[len(node.References)].Target, Facts: &facts.Facts{Keys: keys}}
		}
	}
	return nil
}

func provedBy(node *snapshot.Node) *facts.Facts {
	test := node.Test
	isBuiltIn := (test.Namespace == "" || test.Namespace == "dbt") && len(test.Arguments) == 0
	var proved facts.Facts
	switch columns := plainColumns(test.Column); {
	case isBuiltIn && test.Macro == "unique" && columns != nil:
		proved.Keys = []facts.Key{{Columns: columns, NullsRepeat: true, Because: facts.Reason{What: "a unique test"}}}
	case isBuiltIn && test.Macro == "not_null":
		proved.NotNull = columns
	case test.Namespace == "dbt_utils" && test.Macro == "unique_combination_of_columns":
		if columns = plainColumns(test.Arguments.Strings("combination_of_columns")...); columns != nil {
			proved.Keys = []facts.Key{{Columns: columns, Because: facts.Reason{What: "a unique_combination_of_columns test"}}}
		}
	}
	if proved.IsEmpty() || !failsOnAnyRow(node.Config()) {
		return nil
	}
	return &proved
}

// failsOnAnyRow reports whether a test looks at all rows, and lets none pass that it finds.
func failsOnAnyRow(config project.Config) bool {
	is := func(key string, usual ...string) bool {
		value := config.Get(key)
		_, unknown := value.(data.Unknown)
		return value == nil || !unknown && slices.Contains(usual, strings.ToLower(strings.ReplaceAll(data.String(value), " ", "")))
	}
	anyRow := []string{"!=0", "<>0", ">0", ">=1"}
	return !config.MayBeDisabled() && is("where", "") && is("warn_if", anyRow...) && is("error_if", anyRow...) &&
		is("fail_calc", "count(*)") && config.String("limit") != "0"
}

// plainColumns is nil unless each name is that of a whole column.
func plainColumns(written ...string) (columns facts.Names) {
	for _, each := range written {
		name, isName := snapshot.PlainColumn(strings.TrimSpace(each))
		if !isName || strings.Contains(each, ".") && !strings.Contains(name, ".") {
			return nil
		}
		columns = append(columns, name)
	}
	return columns
}

// constraints yields the type and the columns of each of a node's constraints. A column's has that column alone.
func constraints(node *snapshot.Node) iter.Seq2[string, facts.Names] {
	return func(yield func(string, facts.Names) bool) {
		for _, column := range node.Properties.Columns {
			for _, constraint := range data.List(column.Extra.Get("constraints")) {
				if entry, _ := constraint.(data.Map); !yield(entry.String("type"), plainColumns(column.Name)) {
					return
				}
			}
		}
		for _, constraint := range data.List(node.Config().Get("constraints")) {
			if entry, _ := constraint.(data.Map); !yield(entry.String("type"), plainColumns(entry.Strings("columns")...)) {
				return
			}
		}
	}
}

// declaredFacts are what the project says of a node's rows, in its own settings and in other nodes.
func declaredFacts(s *snapshot.Snapshot, node *snapshot.Node) *facts.Facts {
	declared := &facts.Facts{}
	addKey := func(columns facts.Names, because string) {
		if len(columns) > 0 {
			declared.Keys = append(declared.Keys, facts.Key{Columns: columns, NullsRepeat: true, Because: facts.Reason{What: because}})
		}
	}
	for _, statement := range s.StatementsAbout(node.ID) {
		declared.Keys, declared.NotNull = append(declared.Keys, statement.Keys...), append(declared.NotNull, statement.NotNull...)
	}
	var primary facts.Names
	for kind, columns := range constraints(node) {
		switch kind {
		case "primary_key":
			primary = append(primary, columns...)
		case "unique":
			addKey(columns, "a unique constraint")
		case "not_null":
			declared.NotNull = append(declared.NotNull, columns...)
		}
	}
	addKey(primary, "the primary key")
	declared.NotNull = append(declared.NotNull, primary...)
	switch config := node.Config(); node.Materialization() {
	case project.AsSnapshot:
		id := facts.Names{snapshotColumns(config)[0].Name}
		addKey(id, "the versions of a snapshot")
		declared.NotNull = append(declared.NotNull, id...)
	case project.AsIncremental:
		if mergesOnKey(s, config) {
			addKey(plainColumns(config.Strings("unique_key")...), "the unique_key of a merge")
		}
	}
	// Statements come in no order, and a live snapshot must equal a cold one.
	slices.Sort(declared.NotNull)
	slices.SortFunc(declared.Keys, func(a, b facts.Key) int {
		return cmp.Or(len(a.Columns)-len(b.Columns), slices.Compare(a.Columns, b.Columns), strings.Compare(a.Because.What, b.Because.What))
	})
	return declared
}

// mergesOnKey reports whether each run looks for a new row's key among all the old rows.
func mergesOnKey(s *snapshot.Snapshot, config project.Config) bool {
	strategy := data.String(config.Own("incremental_strategy"))
	merges := strategy == "merge" || strategy == "" && s.Project.Target.Facts().MergesByDefault
	return merges && config.Get("incremental_predicates") == nil && config.Get("predicates") == nil
}
