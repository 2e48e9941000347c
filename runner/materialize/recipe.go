package materialize

import (
	"strings"

	"runnel/analysis/settings"
	"runnel/runner/write"
)

// Recipe is the settings of an incremental model, as the statements that write it need them.
type Recipe struct {
	settings.Incremental
	change write.Change
}

func recipeOf(read settings.Node) *Recipe {
	r := &Recipe{}
	if in := read.Incremental; in != nil {
		r.Incremental = *in
		r.change = write.Change{
			Strategy: in.Strategy, Keys: in.Keys, Update: in.Update, Keep: in.Keep, OnSchemaChange: in.OnSchemaChange,
			NullKeysMatch: in.NullKeysMatch, Clauses: in.Clauses, Replaced: in.Replaced,
		}
		for _, predicate := range in.Predicates {
			r.change.Predicates = append(r.change.Predicates, strings.ReplaceAll(predicate, "DBT_INCREMENTAL_TARGET", write.Old))
		}
	}
	return r
}
