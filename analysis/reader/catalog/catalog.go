// Package catalog reads and writes the columns that a warehouse last reported.
package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/yamldoc"
)

// FileName is the file at a project's root that `runnel catalog` writes and users commit.
const FileName = "runnel.catalog.yml"

const version = 1

// Columns are the columns of relations, by Resource.UniqueID or, for a hard-coded table, by "table." and its name.
type Columns = map[string][]project.Column

// Schema describes FileName.
var Schema = yamldoc.Object(
	yamldoc.Required("version", yamldoc.Integer, "The version of this file's format."),
	yamldoc.Optional("relations", yamldoc.MapOf(yamldoc.MapOf(yamldoc.Text)), "Each relation's columns, in order, with their types."),
)

// Marshal writes FileName's content: sorted, a column a line, so that its diffs read well.
func Marshal(relations Columns) []byte {
	out := fmt.Appendf(nil, "# Written by `runnel catalog`. Commit it, so that analysis knows these columns offline.\nversion: %d\nrelations:\n", version)
	for _, id := range slices.Sorted(maps.Keys(relations)) {
		out = fmt.Appendf(out, "  %s:\n", yamldoc.Quote(id))
		for _, column := range relations[id] {
			out = fmt.Appendf(out, "    %s: %s\n", yamldoc.Quote(column.Name), yamldoc.Quote(column.Type))
		}
	}
	return out
}

// Parse reads what Marshal wrote.
func Parse(content string) (Columns, []diag.Diagnostic) {
	root, problems := yamldoc.Read(FileName, content, Schema)
	if written := root.Get("version"); written.Is(yamldoc.Int) && written.Data() != int64(version) {
		return nil, []diag.Diagnostic{diag.Warningf(diag.BadValue, written.Location(), "This catalog has version %s, and only version %d can be read", written.Text, version).
			WithHelp("Upgrade Runnel, or write the file again with `runnel catalog`.")}
	}
	if diag.HasErrors(problems) {
		return nil, problems
	}
	relations := Columns{}
	for id, columns := range root.Get("relations").Entries {
		for name, sqlType := range columns.Entries {
			relations[id.Text] = append(relations[id.Text], project.Column{Name: name.Text, Location: name.Location(), Type: sqlType.String()})
		}
	}
	return relations, problems
}

// ParseDbt reads the catalog.json that `dbt docs generate` writes.
func ParseDbt(content string) (Columns, error) {
	type column struct {
		Name, Type, Comment string
		Index               int
	}
	type tables map[string]struct{ Columns map[string]column }
	var file struct{ Nodes, Sources tables }
	if err := json.Unmarshal([]byte(content), &file); err != nil {
		return nil, err
	}
	relations := Columns{}
	for _, section := range [...]tables{file.Nodes, file.Sources} {
		for id, relation := range section {
			for _, c := range slices.SortedFunc(maps.Values(relation.Columns), func(a, b column) int {
				return cmp.Or(a.Index-b.Index, strings.Compare(a.Name, b.Name))
			}) {
				// BigQuery lists the fields of a struct beside it, and a made-up column for a table whose own it can't see.
				parent, _, nested := strings.Cut(c.Name, ".")
				isField := nested && relation.Columns[parent].Name != ""
				if !isField && c.Name != "<unknown>" {
					relations[id] = append(relations[id], project.Column{Name: c.Name, Type: c.Type, Description: project.Description{Text: c.Comment}})
				}
			}
		}
	}
	return relations, nil
}
