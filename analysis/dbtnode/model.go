package dbtnode

import (
	"slices"
	"strings"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

var modelFields = []field{
	setting("access"), {"constraints", func(n *Node) any { return n.constraints() }}, {"version", (*Node).modelVersion},
	written("latest_version", nil), {"deprecation_date", (*Node).deprecationDate}, {"primary_key", (*Node).primaryKey},
	{"time_spine", (*Node).timeSpine},
}

// modelVersion is a number if it was written as one.
func (n *Node) modelVersion() any {
	if version := n.entry().Get("version"); version != nil {
		return version
	}
	return orNone(n.Resource.Version)
}

// deprecationDate has a zone: as in dbt, the machine's if none is written.
func (n *Node) deprecationDate() any {
	written := strings.Replace(n.entry().String("deprecation_date"), " ", "T", 1)
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.ReplaceAll(written, " ", ""), time.Local); err == nil {
			return moment.Format("2006-01-02T15:04:05.999999-07:00")
		}
	}
	return nil
}

func (n *Node) timeSpine() any {
	return ifMap(n.entry().Get("time_spine"), func(spine data.Map) data.Map {
		return data.Of("standard_granularity_column", spine.String("standard_granularity_column"),
			"custom_granularities", eachMap(spine.Get("custom_granularities"), func(custom data.Map) data.Map {
				return filled(nones("name", "column_name"), custom)
			}))
	})
}

var constraintDefaults = data.Of("type", "custom", "name", nil, "expression", nil, "warn_unenforced", true, "warn_unsupported", true,
	"to", nil, "to_columns", []any{})

func columnConstraints(column project.Column) []any {
	return eachMap(column.Extra.Get("constraints"), func(constraint data.Map) data.Map { return filled(constraintDefaults, constraint) })
}

func (n *Node) constraints() []any {
	return eachMap(n.Resource.Config.Get("constraints"), func(constraint data.Map) data.Map {
		return filled(constraintDefaults.With("columns", []any{}), constraint)
	})
}

func (n *Node) contract() any {
	contract := filled(contractDefaults, n.Config.Map.Map("contract"))
	if n.kind() != project.Model || !n.Config.ContractEnforced() || n.patchPath() == nil {
		return contract.With("checksum", nil)
	}
	columns := n.declaredColumns()
	slices.SortFunc(columns, func(a, b project.Column) int { return strings.Compare(a.Name, b.Name) })
	var state strings.Builder
	for _, column := range columns {
		state.WriteString("|" + column.Name + str(orNone(column.Type)) + constraintsText("ColumnLevelConstraint", columnConstraints(column)))
	}
	if how := project.Materialization(n.Config.Materialized()); how == project.AsTable || how == project.AsIncremental {
		state.WriteString(string(how) + constraintsText("ModelLevelConstraint", n.constraints()))
	}
	return contract.With("checksum", sha256Of(state.String()))
}

func constraintsText(class string, constraints []any) string {
	objects := make([]any, len(constraints))
	for i, item := range constraints {
		constraint := item.(data.Map)
		kind := constraint.String("type")
		objects[i] = instance{class, constraint.With("type", verbatim("<ConstraintType."+kind+": '"+kind+"'>"))}
	}
	return repr(objects)
}

// primaryKey is what a constraint declares, or else what the tests suggest.
func (n *Node) primaryKey() any {
	isPrimary := func(constraint any) bool { return constraint.(data.Map).Get("type") == "primary_key" }
	for _, constraint := range n.constraints() {
		if isPrimary(constraint) {
			return constraint.(data.Map).Get("columns")
		}
	}
	for _, column := range n.Resource.Properties.Columns {
		if slices.ContainsFunc(columnConstraints(column), isPrimary) {
			return []any{column.Name}
		}
	}
	if n.view.Graph == nil {
		return []any{}
	}
	return data.ListOf(sortedSet(testedKey(n.view.Graph.Tests(n.ID))))
}

// testedKey prefers the columns that are tested to be unique and not null, then those whose unique test is enabled.
func testedKey(tests []*Entry) []string {
	var unique, disabledUnique, notNull []string
	for _, entry := range tests {
		test := entry.Resource.Test
		columns := []string{test.Column}
		if test.Column == "" {
			columns = test.Arguments.Strings("combination_of_columns")
		}
		switch isUnique := test.Macro == "unique" || test.Macro == "unique_combination_of_columns"; {
		case isUnique && entry.Config.Enabled():
			unique = append(unique, columns...)
		case isUnique:
			disabledUnique = append(disabledUnique, columns...)
		case test.Macro == "not_null":
			notNull = append(notNull, columns...)
		}
	}
	both := slices.DeleteFunc(notNull, func(column string) bool {
		return !slices.Contains(unique, column) && !slices.Contains(disabledUnique, column)
	})
	switch {
	case len(both) > 0:
		return both
	case len(unique) > 0:
		return unique
	}
	return disabledUnique
}
