package sqlbuild

import (
	"fmt"
	"strconv"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/yamldoc"
)

func (r *reader) authoring() project.Authoring {
	authoring := project.Authoring{
		Config: modelSchema, Call: call, IdentifierKey: "table", NewSource: r.newSource, Describe: describe,
		NewModel: "MODEL (\n  description \"A new model.\",\n);\n\nSELECT 1 AS id\n",
	}
	for _, vars := range [...]*yamldoc.Node{r.target.Get("vars"), r.file.Get("vars")} {
		for name := range vars.Entries {
			authoring.Vars = append(authoring.Vars, project.KeyPlace{Key: name.Text, Location: name.Location()})
		}
	}
	return authoring
}

func call(resource *project.Resource) string {
	function := "ref"
	if resource.Kind == project.Source || resource.Kind == project.Seed {
		function = string(resource.Kind)
	}
	return fmt.Sprintf(`__%s("%s")`, function, resource.Name)
}

func (r *reader) newSource(table project.Relation) (path, content string, source *project.Resource) {
	name := strings.ToLower(setup.SafeName(table.Identifier))
	content = "sources:\n  - name: " + yamldoc.Quote(name) + "\n"
	for _, entry := range [...][2]string{{"description", "The table " + table.Identifier + "."}, {"database", table.Database}, {"schema", table.Schema}, {"table", table.Identifier}} {
		if entry[1] != "" {
			content += "    " + entry[0] + ": " + yamldoc.Quote(entry[1]) + "\n"
		}
	}
	path = "sources/" + name + ".yml"
	if _, nested := r.Files.Resolve("sql/models"); nested {
		path = "sql/" + path
	}
	return path, content, &project.Resource{Kind: project.Source, Package: r.Project().Root(), Name: name}
}

// describe adds columns at the end of the header's `columns`, or of the header itself.
func describe(content string, missing []project.Column) (at int, insertion string) {
	parser := newHeaderParser("", content)
	into := parser.header("MODEL")
	if parser.problem != nil {
		return 0, ""
	}
	for _, column := range missing {
		name := column.Name
		if !identifier.MatchString(name) {
			name = strconv.Quote(name)
		}
		insertion += "\n    " + name + " (),"
	}
	if columns := into.Get("columns"); columns.Is(yamldoc.Mapping) {
		into = columns
	} else {
		insertion = "\n  columns (" + insertion + "\n  ),"
	}
	closing := int(into.Span.End) - 1
	if at = len(strings.TrimRight(content[:closing], " \t\r\n")); at == closing {
		insertion += "\n"
	}
	return at, insertion
}
