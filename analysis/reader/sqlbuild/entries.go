package sqlbuild

import (
	"cmp"
	"regexp"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

func (f *fileReader) readEntries(section string, schema *yamldoc.Schema, read func(name, entry *yamldoc.Node)) {
	root, problems := yamldoc.Read(f.file.Path, f.content, schema)
	f.file.Schema, f.file.Diagnostics = schema, problems
	for _, entry := range root.Get(section).Items() {
		if name := entry.Get("name"); name.Is(yamldoc.Scalar) {
			read(name, entry)
		}
	}
}

// readProperties reads what sources and seeds have in common, and declares their audits.
func (f *fileReader) readProperties(kind project.Kind, name, entry *yamldoc.Node) (*project.Properties, data.Map) {
	properties := &project.Properties{Location: name.Location(), Description: description(entry)}
	subject := project.Reference{Kind: kind, Name: name.Text, Location: name.Location(), NameSpan: name.Span, Optional: true}
	for _, column := range entry.Get("columns").Items() {
		if column.Get("name").Is(yamldoc.Scalar) {
			properties.Columns = append(properties.Columns, f.readColumn(subject, column.Get("name"), column))
		}
	}
	f.readAudits(subject, nil, entry.Get("audits"))
	var settings data.Map
	for _, key := range [...]string{"database", "schema", "tags", "meta"} {
		if value := entry.Get(key); value != nil {
			settings = append(settings, data.Entry{Key: key, Value: f.interpolated(value, false)})
		}
	}
	return properties, settings
}

// csvDefaults are the settings that the seed reader can't change.
var csvDefaults = map[string]string{"quotechar": `"`, "doublequote": "true", "escapechar": "", "encoding": "utf-8 utf8 utf-8-sig utf-16"}

func (f *fileReader) readSeed(name, entry *yamldoc.Node) {
	properties, settings := f.readProperties(project.Model, name, entry)
	var types data.Map
	for _, column := range properties.Columns {
		if column.Type != "" {
			types = append(types, data.Entry{Key: column.Name, Value: column.Type})
		}
	}
	settings = settings.With("column_types", types)
	for key, value := range entry.Get("csv_settings").Entries {
		switch allowed, isFixed := csvDefaults[key.Text]; {
		case key.Text == "delimiter":
			settings = settings.With("delimiter", value.String())
		case key.Text == "na_values" && !value.Is(yamldoc.Mapping):
			settings = settings.With("null_values", value.Data())
		case key.Text == "na_values", isFixed && !strings.Contains(allowed, strings.ToLower(value.String())):
			settings = append(settings, unsupported("this value of the CSV setting '"+key.Text+"'")...)
		}
	}
	f.file.Patches = append(f.file.Patches, &project.Patch{
		Kind: project.Model, Package: f.Project().Root(), Names: []string{name.Text}, Properties: properties, Detail: f.placed(settings),
	})
}

// startsQuery looks at the first word after any brackets and comments.
var startsQuery = regexp.MustCompile(`(?i)^([\s(]|--.*\n|/\*([^*]|\*+[^*/])*\*+/)*(select|with|values|from)\b`)

func (f *fileReader) readSource(name, entry *yamldoc.Node) {
	source := f.declare(project.Source, name.Text, name.Location())
	var settings data.Map
	source.Properties, settings = f.readProperties(project.Source, name, entry)
	source.Config = source.Config.Merge(settings.With("contract", data.Map{{Key: "enforced", Value: entry.Get("contract").String() == "enforced"}}))
	target := f.Project().Target
	relation := project.Relation{Database: f.namePart(entry.Get("database")), Schema: f.namePart(entry.Get("schema")), Identifier: cmp.Or(f.namePart(entry.Get("table")), name.Text)}
	if entry.Get("managed").Bool(false) {
		relation.Schema = cmp.Or(relation.Schema, f.namePart(f.target.Get("loader_schema")), target.Schema)
	}
	relation.Quoting = target.DefaultQuoting()
	source.Source = &project.SourceTable{Relation: relation}
	if expression := entry.Get("expression"); expression.Is(yamldoc.String) {
		f.readExpression(source, expression)
	}
	if entry.Get("type_enforcement").Bool(true) && source.Config.Own("import") == nil {
		f.castOnRead(source)
	}
}

// namePart keeps a name that can't be known offline as it is written, so that a build fails on it.
func (f *fileReader) namePart(written *yamldoc.Node) string {
	return cmp.Or(data.String(f.interpolated(written, false)), written.String())
}

// readExpression reads a source that is a query or a call of a table function.
func (f *fileReader) readExpression(source *project.Resource, written *yamldoc.Node) {
	sql := &translator{fileReader: f}
	template, p := sql.translate(written.Excerpt()), f.Project()
	expression := template.Text
	if jinja.HasTags(expression) {
		// The word in front keeps a lone variable from being read as a number or a list.
		value, problems := render.Expand(render.Scope{Vars: p.Root().Vars, Env: p.Options.Env}, text.Excerpt{Text: "sql" + expression})
		if expression = strings.TrimPrefix(data.String(value), "sql"); expression == "" || len(problems) > 0 {
			expression, sql.unsupported = written.Text, append(sql.unsupported, "a source expression that needs more than variables")
		}
	}
	source.Config = source.Config.Merge(unsupported(sql.unsupported...))
	if source.Source.Expression = strings.TrimRight(expression, "; \t\r\n"); startsQuery.MatchString(expression) {
		source.Source.Expression, source.Template = "("+source.Source.Expression+"\n)", template
	}
}

// castOnRead makes a build read a source's typed columns as their types, where one query can say so.
func (f *fileReader) castOnRead(source *project.Resource) {
	d := f.Project().Dialect
	var casts, all []string
	for _, column := range source.Properties.Columns {
		item := d.Spell(column.Name)
		if column.Type != "" {
			item = "cast(" + item + " as " + column.Type + ") as " + item
			casts = append(casts, item)
		}
		all = append(all, item)
	}
	from := " from " + cmp.Or(source.Source.Expression, source.Source.Relation.SQL(d)) + " as source)"
	switch {
	case casts == nil || d.Writing.LooseCasts:
	case d.Writing.StarReplace:
		source.Source.Expression = "(select * replace (" + strings.Join(casts, ", ") + ")" + from
	case source.Config.ContractEnforced():
		source.Source.Expression = "(select " + strings.Join(all, ", ") + from
	}
}
