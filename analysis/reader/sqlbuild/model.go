package sqlbuild

import (
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// readHeader reads a file's first header and returns it with the SQL that follows.
func (f *fileReader) readHeader(keyword string, schema *yamldoc.Schema) (header *yamldoc.Node, body text.Excerpt) {
	parser := newHeaderParser(f.file.Path, f.content)
	if header = parser.header(keyword); parser.problem != nil {
		f.report(*parser.problem)
	} else {
		f.report(schema.Validate(header)...)
	}
	end := len(strings.TrimSuffix(strings.TrimRight(f.content, " \t\r\n"), ";"))
	if end < len(f.content) && f.content[end] != ';' {
		end = len(f.content) // Completion may be asked for in the space at the end.
	}
	start := parser.at
	if parser.peek() == 0 && parser.problem == nil {
		f.report(diag.Errorf(diag.SQLSyntax, text.Location{File: f.file.Path, Span: text.SpanOf(start-1, start)}, "A query must follow the header"))
	}
	return header, text.Cut(f.file.Path, f.content, text.SpanOf(start, max(start, end)))
}

func (f *fileReader) readModel() {
	model := f.declare(project.Model, setup.Stem(f.file.Path), text.Location{File: f.file.Path})
	header, query := f.readHeader("MODEL", modelSchema)
	defer header.Release()
	sql := &translator{fileReader: f, header: header}
	model.Template = sql.query(query)
	var settings data.Map
	for _, layer := range [...]*yamldoc.Node{f.reader.file.Get("defaults"), f.pathDefaults(f.below), header} {
		for key, value := range layer.Entries {
			if entry, isConfig := sql.setting(key.Text, value); isConfig {
				// A later layer's hooks replace an earlier one's, where dbt's would be added.
				settings = slices.DeleteFunc(settings, func(e data.Entry) bool { return e.Key == entry.Key && e.Key != "tags" })
				settings = append(settings, entry)
			}
		}
	}
	model.Config = f.placed(slices.Concat(withDefaults(settings), unsupported(sql.unsupported...)))
	for key, value := range header.Entries {
		if key.Text != "columns" && key.Text != "description" {
			model.ConfigPlaces = append(model.ConfigPlaces, project.KeyPlace{Key: key.Text, Location: text.Location{File: f.file.Path, Span: key.Span.Cover(value.Span)}})
		}
	}
	model.Properties = &project.Properties{Location: model.Location, Description: description(header)}
	subject := project.Reference{Kind: project.Model, Name: model.Name, Location: model.Location, Optional: true}
	model.Properties.Columns = slices.Grow(model.Properties.Columns, header.Get("columns").Len())
	for name, entry := range header.Get("columns").Entries {
		model.Properties.Columns = append(model.Properties.Columns, f.readColumn(subject, name, entry))
	}
	f.readAudits(subject, nil, header.Get("audits"))
}

// setting translates one key of a header into the config that the compiler and the runner know.
func (t *translator) setting(key string, value *yamldoc.Node) (entry data.Entry, isConfig bool) {
	switch key {
	case "description", "columns", "audits", "enums", "constants", "placeholders":
		return entry, false
	case "contract":
		return data.Entry{Key: key, Value: data.Map{{Key: "enforced", Value: value.String() == "enforced"}}}, true
	case "pre_hooks", "post_hooks":
		return data.Entry{Key: strings.TrimSuffix(key, "s"), Value: t.hooks(value)}, true
	case "model_schema", "dynamic_columns", "audit_factories", "migrate_from":
		t.unsupported = append(t.unsupported, "the header key '"+key+"'")
	}
	entry = data.Entry{Key: key, Value: t.interpolated(value, false)}
	if unknown, isUnknown := entry.Value.(data.Unknown); isUnknown {
		t.unsupported = append(t.unsupported, "'"+key+"', since "+unknown.Reason)
	}
	return entry, true
}

// withDefaults adds what SQLBuild assumes where dbt would assume otherwise.
func withDefaults(settings data.Map) data.Map {
	switch settings.String("materialized") {
	case "incremental":
		if settings.Get("on_schema_change") == nil {
			settings = settings.With("on_schema_change", "append_new_columns")
		}
	case "snapshot":
		// It has other columns and rules than dbt's.
		settings = append(settings.With("materialized", "sqlbuild_snapshot"), unsupported("SQLBuild's snapshots")...)
	}
	if settings.Get("model_schema") != nil || settings.Get("dynamic_columns") != nil {
		settings = settings.With("contract", nil) // The header lists only some of the columns.
	}
	return settings
}

func (t *translator) hooks(list *yamldoc.Node) (hooks []any) {
	for _, hook := range list.Items() {
		if hook.Is(yamldoc.String) {
			hooks = append(hooks, t.translate(hook.Excerpt()).Text)
		}
		for kind, argument := range hook.Entries {
			if kind.Text == "inline_sql" {
				hooks = append(hooks, t.translate(argument.Excerpt()).Text)
			} else {
				t.unsupported = append(t.unsupported, "the "+kind.Text+" hook '"+argument.String()+"'")
			}
		}
	}
	return hooks
}

func description(entry *yamldoc.Node) project.Description {
	return project.Description{Text: entry.Get("description").String()}
}

// readColumn reads a column of a header or of YAML, and declares its audits.
func (f *fileReader) readColumn(of project.Reference, name, entry *yamldoc.Node) project.Column {
	column := project.Column{Name: name.Text, Location: name.Location(), Type: entry.Get("type").String(), Description: description(entry)}
	if nullable := entry.Get("nullable"); nullable != nil {
		column.Extra = data.Map{{Key: "nullable", Value: nullable.Data()}}
	}
	f.readAudits(of, &column, entry.Get("audits"))
	return column
}
