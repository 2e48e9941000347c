package compile

import (
	"fmt"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/types"
)

// checkContract reports the query's columns that an enforced contract lacks or types otherwise.
// Those that only the contract has are reported where it lists them, with the other checks of properties.
func checkContract(s *snapshot.Snapshot, node *snapshot.Node, query Variant) []diag.Diagnostic {
	// A contract lists a column once, and maybe its fields too, by their paths.
	listed := map[string][]*project.Column{}
	for i := range node.Properties.Columns {
		column := &node.Properties.Columns[i]
		name, _ := snapshot.PlainColumn(column.Name)
		if column.Quote {
			name = column.Name
		}
		listed[strings.ToLower(name)] = append(listed[strings.ToLower(name)], column)
	}
	if len(listed) == 0 {
		return []diag.Diagnostic{diag.Errorf(diag.BrokenContract, node.ConfigPlace("contract"), "The contract of '%s' is enforced, but lists no columns", node.Name)}
	}
	if len(query.Tree.Errors) > 0 {
		return nil
	}
	var found []diag.Diagnostic
	for i, column := range query.Result.Signature.Columns {
		at, _ := query.Output.Locate(query.Result.Spans[i])
		entries, severity := listed[strings.ToLower(column.Name)], diag.Error
		if query.Result.Signature.Advisory {
			severity = diag.Warning
		}
		if len(entries) == 0 && column.Name != "" {
			d := diag.Errorf(diag.BrokenContract, at, "The column '%s' is not in the contract of '%s'", column.Name, node.Name)
			d.Severity, d.Related = severity, []diag.Note{{Location: node.Properties.Location, Message: "the contract"}}
			found = append(found, d)
		}
		for _, entry := range entries {
			breach := breachOf(s.Project.Dialect.Types, column, entry)
			if breach == "" {
				continue
			}
			d := diag.Errorf(diag.BrokenContract, at, "%s", breach)
			d.Severity, d.Related = severity, []diag.Note{{Location: entry.Location, Message: "the contract"}}
			if !column.Basis.Certain() {
				d.Severity, d.Help = diag.Warning, "Its type "+column.Basis.Doubt()+"."
			}
			found = append(found, d)
		}
	}
	return found
}

// breachOf says how a column differs from an entry of a contract, which is about it or about a field inside it.
// It is "" if they may agree.
func breachOf(system *types.System, column bind.Column, entry *project.Column) string {
	what, path, actual := "column", column.Name, column.Type
	if !entry.Quote {
		for _, step := range strings.Split(entry.Name, ".")[1:] {
			if actual.Kind() == types.Array {
				actual = actual.Element()
			}
			field, found := actual.Field(strings.Trim(step, "\"`"))
			if !found && actual.HasFields() {
				return fmt.Sprintf("The %s '%s' has no field '%s', but its contract lists one", what, path, step)
			}
			what, path, actual = "field", path+"."+step, field
		}
	}
	promised := system.Parse(entry.Type)
	// An array of structs may be listed as a struct whose mode is repeated.
	isRepeated := promised == types.Of(types.Struct) && actual.Element().Kind() == types.Struct
	if isRepeated || !types.Differ(actual, promised) {
		return ""
	}
	return fmt.Sprintf("The %s '%s' is %s, but its contract says %s", what, path, actual.Spell(system), entry.Type)
}
