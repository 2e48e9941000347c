package dbt

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/template/jinja"
	"runnel/analysis/yamldoc"
)

// sourceLayer is what the entry of a source, of one of its tables, or of an override of either says.
type sourceLayer struct {
	database, schema, identifier string
	quoting                      data.Map
	config                       project.Config
	// written is config before it is merged.
	written data.Map
	// properties are nil for a source.
	properties *project.Properties
}

// sourceOverride changes a source that a package declares.
type sourceOverride struct {
	group  sourceLayer
	tables map[string]sourceLayer
}

func (f *fileReader) readSource(group string, entry *yamldoc.Node) {
	layer, description := f.readLayer(entry), f.Description(entry.Get("description"))
	override := &sourceOverride{group: layer, tables: map[string]sourceLayer{}}
	overridden := f.reader.Project().Package(f.Text(entry.Get("overrides")))
	if overridden != nil {
		f.file.Patches = append(f.file.Patches, &project.Patch{
			Kind: project.Source, Package: overridden, Names: []string{group}, Detail: override, Properties: f.propertiesOf(entry, nil, false),
		})
	} else if entry.Get("overrides") != nil {
		return // The package is not installed.
	}
	for _, table := range entry.Get("tables").Items() {
		name, columns := f.Text(table.Get("name")), table.Get("columns").Items()
		if name == "" {
			continue
		}
		own := f.readLayer(table)
		own.properties = f.propertiesOf(table, columns, own.quoting.Bool("column", layer.quoting.Bool("column", false)))
		if overridden != nil {
			override.tables[name] = own
		} else {
			f.declareSource(entry, group, name, layer, own).Source.GroupDescription = description
		}
		subject := subjectOf(name, table)
		subject.name, subject.tags = group+"_"+name, slices.Concat(layer.config.Tags(), own.config.Tags())
		subject.reference.Kind, subject.reference.Group = project.Source, group
		f.readTests(subject, testsOf(table), columns, own.properties.Columns)
	}
}

func (f *fileReader) declareSource(entry *yamldoc.Node, group, name string, layer, own sourceLayer) *project.Resource {
	target := f.reader.Project().Target
	source := f.declare(project.Source, own.properties.Location, group, name)
	source.Group = group
	source.Source = &project.SourceTable{GroupLocation: entry.Get("name").Location(), Relation: project.Relation{
		// dbt does not apply the project's own quoting to sources.
		Database: target.Database, Schema: group, Identifier: name, Quoting: target.DefaultQuoting(),
	}}
	source.Written.Entry = data.Of("source_meta", layer.config.Get("meta"),
		"unrendered_database", entry.Get("database").Data(), "unrendered_schema", entry.Get("schema").Data())
	layer.apply(source)
	own.apply(source)
	return source
}

func (f *fileReader) readLayer(entry *yamldoc.Node) sourceLayer {
	written := f.configOf(entry, "tags", "meta", "freshness", "loaded_at_field", "loaded_at_query", "loader", "external")
	return sourceLayer{
		database:   f.namePart(cmp.Or(entry.Get("database"), entry.Get("project"), entry.Get("catalog"))),
		schema:     f.namePart(cmp.Or(entry.Get("schema"), entry.Get("dataset"))),
		identifier: f.namePart(entry.Get("identifier")),
		quoting:    f.Map(entry.Get("quoting")),
		config:     project.Config{}.Merge(written),
		written:    written,
	}
}

// namePart keeps a template that can't be rendered offline as the name, so that a build fails on it,
// naming the variable, and never reads another table in its place.
func (f *fileReader) namePart(written *yamldoc.Node) string {
	if !written.IsTemplate() {
		return f.Text(written)
	}
	value := f.Value(written)
	if _, unknown := value.(data.Unknown); unknown {
		return strings.Join(strings.Fields(written.Text), " ")
	}
	return data.String(value)
}

// apply changes a resource whose SourceTable is not shared yet.
func (l *sourceLayer) apply(source *project.Resource) {
	relation := &source.Source.Relation
	relation.Database = cmp.Or(l.database, relation.Database)
	relation.Schema = cmp.Or(l.schema, relation.Schema)
	relation.Identifier = cmp.Or(l.identifier, relation.Identifier)
	relation.Quoting = withQuoting(relation.Quoting, l.quoting)
	if source.Written.Config = slices.Concat(source.Written.Config, l.written); l.quoting != nil {
		source.Written.Entry = source.Written.Entry.With("quoting", setup.Overlay(source.Written.Entry.Map("quoting"), l.quoting))
	}
	inherited := source.Config.Map.Map("freshness")
	source.Config = layered(source.Config, l.config)
	if own := l.config.Map.Map("freshness"); own != nil && inherited != nil {
		source.Config.Map = source.Config.With("freshness", setup.Overlay(inherited, own))
	}
	if l.properties != nil && source.Properties == nil {
		source.Properties = l.properties
	} else if l.properties != nil {
		changed := *source.Properties
		if description := l.properties.Description; description.Text != "" || description.Docs != nil {
			changed.Description = description
		}
		if len(l.properties.Columns) > 0 {
			changed.Columns = l.properties.Columns
		}
		source.Properties = &changed
	}
}

func (o *sourceOverride) apply(source *project.Resource) {
	table := *source.Source
	source.Source = &table
	o.group.apply(source)
	if own, found := o.tables[source.Name]; found {
		own.apply(source)
	}
}

// completeSource derives what depends on the whole config.
func (r *reader) completeSource(source *project.Resource) {
	table, config := *source.Source, layered(source.Config, source.Overrides)
	source.Source = &table
	table.LoadedAtField, table.Freshness = config.String("loaded_at_field"), config.Map.Map("freshness")
	relation, adapter := &table.Relation, r.Project().Target.Facts()
	if adapter.NoDatabases {
		relation.Database = ""
	}
	relation.Quoting.Database = relation.Quoting.Database || jinja.HasTags(relation.Database)
	relation.Quoting.Schema = relation.Quoting.Schema || jinja.HasTags(relation.Schema)
	relation.Quoting.Identifier = relation.Quoting.Identifier || jinja.HasTags(relation.Identifier)
	if location := data.String(config.Own("external_location")); location != "" && adapter.ExternalSources {
		table.Expression = externalLocation(location, source, config)
	}
}

// externalLocation is the file or function call that dbt-duckdb reads in place of a source's table.
func externalLocation(location string, source *project.Resource, config project.Config) string {
	relation := source.Source.Relation
	fields := setup.Overlay(config.Map.Map("meta"), data.Map{
		{Key: "name", Value: source.Name}, {Key: "identifier", Value: relation.Identifier},
		{Key: "schema", Value: relation.Schema}, {Key: "database", Value: relation.Database},
	})
	var pairs []string
	for _, field := range fields {
		switch value := data.String(field.Value); config.Own("formatter") {
		case "oldstyle":
			pairs = append(pairs, "%("+field.Key+")s", value)
		case "template":
			pairs = append(pairs, "${"+field.Key+"}", value, "$"+field.Key, value)
		default:
			pairs = append(pairs, "{"+field.Key+"}", value)
		}
	}
	location = strings.NewReplacer(pairs...).Replace(location)
	if strings.Contains(location, "(") || strings.HasPrefix(location, "'") {
		return location
	}
	return "'" + strings.ReplaceAll(location, "'", "''") + "'"
}
