// Package contract compares a query's columns with an enforced contract, for the checker and the runner alike.
package contract

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
)

// Column is a column of a query.
type Column struct {
	Name string
	Type
}

// Type is a type as far as it is known.
type Type struct {
	types.Type
	// Spelled is the engine's own name for it, where the engine was asked.
	Spelled string
}

// Entry is a line of a contract: a column, or by its path a field inside one.
type Entry struct {
	Declared *project.Column
	Column   string
	Path     []string
	Type
}

// Entries reads a contract.
func Entries(system *types.System, declared []project.Column) []Entry {
	entries := make([]Entry, len(declared))
	for i := range declared {
		entry := Entry{Declared: &declared[i], Column: declared[i].Name, Type: Type{Type: system.Parse(declared[i].Type)}}
		if !entry.Declared.Quote {
			entry.Column, _ = snapshot.PlainColumn(entry.Declared.Name)
			if path, isField := strings.CutPrefix(entry.Declared.Name, entry.Column+"."); isField {
				entry.Path = strings.Split(path, ".")
			}
		}
		entries[i] = entry
	}
	return entries
}

// Breach is one way in which a query differs from its contract.
type Breach struct {
	// Column is the position of the query's column, or -1 for one that it lacks.
	Column int
	// Entry is nil for a column that the contract lacks.
	Entry   *project.Column
	Message string
}

// Compare finds the certain differences. As in dbt, the order of columns and the sizes of types don't count.
func Compare(system *types.System, model string, entries []Entry, columns []Column) (breaches []Breach) {
	listed := map[string][]Entry{}
	for _, entry := range entries {
		key := strings.ToLower(entry.Column)
		listed[key] = append(listed[key], entry)
	}
	given := map[string]bool{}
	for i, column := range columns {
		key := strings.ToLower(column.Name)
		given[key] = true
		if listed[key] == nil && column.Name != "" {
			breaches = append(breaches, Breach{Column: i, Message: fmt.Sprintf("The column '%s' is not in the contract of '%s'", column.Name, model)})
		}
		for _, entry := range listed[key] {
			if message := entry.breachBy(system, column); message != "" {
				breaches = append(breaches, Breach{Column: i, Entry: entry.Declared, Message: message})
			}
		}
	}
	for _, entry := range entries {
		if key := strings.ToLower(entry.Column); !given[key] {
			given[key] = true
			message := fmt.Sprintf("The column '%s' of the contract of '%s' is missing", entry.Column, model)
			breaches = append(breaches, Breach{Column: -1, Entry: entry.Declared, Message: message})
		}
	}
	return breaches
}

// breachBy says how a column differs from the entry, or is "" if they may agree.
func (e Entry) breachBy(system *types.System, column Column) string {
	what, path, actual := "column", column.Name, column.Type
	for _, step := range e.Path {
		holder := actual.Type
		if holder.Kind() == types.Array {
			holder = holder.Element()
		}
		field, found := holder.Field(strings.Trim(step, "\"`"))
		if !found && holder.HasFields() {
			return fmt.Sprintf("The %s '%s' has no field '%s', but its contract lists one", what, path, step)
		}
		what, path, actual = "field", path+"."+step, Type{Type: field}
	}
	// An array of structs may be listed as a struct whose mode is repeated.
	isRepeated := e.Type.Type == types.Of(types.Struct) && actual.Element().Kind() == types.Struct
	if isRepeated || !differ(actual, e.Type) {
		return ""
	}
	if actual.Spelled == "" {
		actual.Spelled = actual.Spell(system)
	}
	return fmt.Sprintf("The %s '%s' is %s, but its contract says %s", what, path, actual.Spelled, e.Declared.Type)
}

// differ compares the types that only the engine knows, such as enums, as it spells them.
func differ(a, b Type) bool {
	isOpaque := func(t Type) bool { return !t.Complete() || t.Kind() == types.Other }
	if a.Spelled != "" && b.Spelled != "" && slices.ContainsFunc([]Type{a, b}, isOpaque) {
		return !strings.EqualFold(a.Spelled, b.Spelled)
	}
	return types.Differ(a.Type, b.Type)
}
