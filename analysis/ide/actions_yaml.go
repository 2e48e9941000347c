package ide

import (
	"path"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
	"runnel/analysis/yamldoc"
)

// describeColumns offers to list the inferred columns that a node's properties lack. It removes nothing:
// a column that is gone has a warning of its own, and its description may be worth keeping.
func (v *View) describeColumns(node *snapshot.Node) []Action {
	var missing []project.Column
	for _, column := range node.Signature.Columns {
		if declaredColumn(node, column.Name) == nil && column.Name != "" {
			quote := !isIdentifier(column.Name) || column.Exact && v.dialect.Key(column.Name, true) != v.dialect.Key(column.Name, false)
			missing = append(missing, project.Column{Name: column.Name, Quote: quote})
			// A bare DECIMAL in a contract would round the values.
			if precision, _ := column.Type.Digits(); column.Type.Complete() && (column.Type.Kind() != types.Decimal || precision > 0) {
				missing[len(missing)-1].Type = column.Type.Spell(v.dialect.Types)
			}
		}
	}
	if len(missing) == 0 || node.Kind.Namespace() != project.Model || node.Version != "" || node.Package.Downloaded {
		return nil
	}
	title, described := "Add "+report.Count(len(missing), "column")+" to ", node.Properties.Location
	switch describe := v.Project.Authoring.Describe; {
	case setup.IsYAML(described.File):
		if edits := v.appendColumns(node, missing); edits != nil {
			return []Action{{Title: title + path.Base(described.File), Change: Change{Edits: edits}}}
		}
		return nil
	case describe != nil && node.Kind == project.Model:
		at, written := describe(v.content(node.File()), missing)
		edit := insertion(node.File(), at, withLineEndings(v.content(node.File()), written))
		return []Action{{Title: title + "the model's header", Change: Change{Edits: []Edit{edit}}}}
	}
	file := path.Join(path.Dir(node.File()), node.Name+".yml")
	if v.File(file) != nil {
		file = path.Join(path.Dir(node.File()), node.Name+"_columns.yml")
	}
	if v.File(file) != nil {
		return nil
	}
	content := "version: 2\n\n" + string(node.Kind) + "s:\n  - name: " + yamlScalar(node.Name) + "\n    columns:" + blockList(missing, "      ") + "\n"
	return []Action{{Title: "Write " + path.Base(file) + " with " + report.Count(len(missing), "column"), Change: newFile(file, content)}}
}

// appendColumns adds to a node's entry in the style, block or flow, that it is written in.
// It gives nil for a list that comes from an anchor elsewhere, since that list describes other nodes too.
func (v *View) appendColumns(node *snapshot.Node, columns []project.Column) []Edit {
	at := node.Properties.Location
	content, entry := v.content(at.File), v.yamlEntry(at)
	insert := func(offset int, written string) []Edit {
		return []Edit{insertion(at.File, offset, withLineEndings(content, written))}
	}
	name, key, list := entry.Key("name"), entry.Key("columns"), entry.Get("columns")
	switch items := list.Items(); {
	case name == nil, len(items) > 0 && list.Span.Start < entry.Span.Start:
		return nil
	case key == nil && entry.IsFlow():
		return insert(int(name.Span.Start), "columns: ["+flowList(columns)+"], ")
	case key == nil:
		indent := indentAt(content, int(name.Span.Start))
		return insert(blockEnd(content, int(name.Span.Start), len(indent)-1), "\n"+indent+"columns:"+blockList(columns, indent+"  "))
	case list.Is(yamldoc.List) && list.IsFlow():
		written := flowList(columns)
		if len(items) > 0 {
			written += ", "
		}
		return insert(int(list.Span.Start)+len("["), written)
	case list.Is(yamldoc.Null) && list.Span.Len() > 0:
		return []Edit{{list.Location(), "[" + flowList(columns) + "]"}}
	case len(items) == 0:
		return insert(lineEnd(content, int(key.Span.End)), blockList(columns, indentAt(content, int(key.Span.Start))+"  "))
	default:
		dash := strings.LastIndex(content[:items[len(items)-1].Span.Start], "-")
		indent := indentAt(content, max(dash, 0))
		return insert(blockEnd(content, max(dash, 0), len(indent)), blockList(columns, indent))
	}
}

// blockEnd is the end of the last line, from that of start on, before one that is indented by at most outer.
func blockEnd(content string, start, outer int) int {
	end := lineEnd(content, start)
	at := end
	for line := range strings.Lines(content[end:]) {
		written := strings.TrimLeft(line, " ")
		if trimmed := strings.TrimSpace(written); trimmed != "" {
			if len(line)-len(written) > outer {
				end = at + len(strings.TrimRight(line, "\r\n"))
			} else if trimmed[0] != '#' {
				break
			}
		}
		at += len(line)
	}
	return end
}

func columnPairs(column project.Column) []string {
	pairs := []string{"name: " + yamlScalar(column.Name)}
	if column.Quote {
		pairs = append(pairs, "quote: true")
	}
	if column.Type != "" {
		pairs = append(pairs, "data_type: "+yamlScalar(column.Type))
	}
	return pairs
}

func blockList(columns []project.Column, indent string) string {
	var list strings.Builder
	for _, column := range columns {
		list.WriteString("\n" + indent + "- " + strings.Join(columnPairs(column), "\n"+indent+"  "))
	}
	return list.String()
}

func flowList(columns []project.Column) string {
	var items []string
	for _, column := range columns {
		items = append(items, "{"+strings.Join(columnPairs(column), ", ")+"}")
	}
	return strings.Join(items, ", ")
}
