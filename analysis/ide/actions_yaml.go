package ide

import (
	"path"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/types"
)

// describeColumns offers to list the inferred columns that a node's properties lack. It removes nothing:
// a column that is gone has a warning of its own, and its description may be worth keeping.
func (v *View) describeColumns(node *snapshot.Node) []Action {
	var missing []project.Column
	for _, column := range node.Signature.Columns {
		if declaredColumn(node, column.Name) == nil && column.Name != "" {
			missing = append(missing, v.asDeclared(column))
			// A bare DECIMAL in a contract would round the values.
			if precision, _ := column.Type.Digits(); column.Type.Complete() && (column.Type.Kind() != types.Decimal || precision > 0) {
				missing[len(missing)-1].Type = column.Type.Spell(v.dialect.Types)
			}
		}
	}
	if len(missing) == 0 || node.Kind.Namespace() != project.Model || node.Version != "" || node.Package.Downloaded {
		return nil
	}
	items := make([]item, len(missing))
	for i, column := range missing {
		items[i] = columnItem(column)
	}
	title, described := "Add "+report.Count(len(missing), "column")+" to ", node.Properties.Location
	switch describe := v.Project.Authoring.Describe; {
	case setup.IsYAML(described.File):
		if edits := v.appendItems(v.yamlEntry(described), "columns", items); edits != nil {
			return []Action{{Title: title + path.Base(described.File), Change: Change{Edits: edits}}}
		}
		return nil
	case describe != nil && node.Kind == project.Model:
		at, written := describe(v.content(node.File()), missing)
		edit := insertion(node.File(), at, withLineEndings(v.content(node.File()), written))
		return []Action{{Title: title + "the model's header", Change: Change{Edits: []Edit{edit}}}}
	}
	return v.writeProperties(node, "columns", items, report.Count(len(missing), "column"))
}

// asDeclared is a column with its name as YAML must give it.
func (v *View) asDeclared(column bind.Column) project.Column {
	quote := !isIdentifier(column.Name) || column.Exact && v.dialect.Key(column.Name, true) != v.dialect.Key(column.Name, false)
	return project.Column{Name: column.Name, Quote: quote}
}

// writeProperties offers a new YAML file beside a node, whose entry has one list.
func (v *View) writeProperties(node *snapshot.Node, key string, items []item, what string) []Action {
	file := path.Join(path.Dir(node.File()), node.Name+".yml")
	if v.File(file) != nil {
		file = path.Join(path.Dir(node.File()), node.Name+"_columns.yml")
	}
	if v.File(file) != nil {
		return nil
	}
	content := "version: 2\n\n" + string(node.Kind) + "s:\n  - name: " + yamlScalar(node.Name) + "\n    " + key + ":" + blockList(items, "      ") + "\n"
	return []Action{{Title: "Write " + path.Base(file) + " with " + what, Change: newFile(file, content)}}
}

func columnItem(column project.Column) item {
	pairs := item{"name: " + yamlScalar(column.Name)}
	if column.Quote {
		pairs = append(pairs, "quote: true")
	}
	if column.Type != "" {
		pairs = append(pairs, "data_type: "+yamlScalar(column.Type))
	}
	return pairs
}
