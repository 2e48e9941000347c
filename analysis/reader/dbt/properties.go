package dbt

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

func (f *fileReader) readProperties(content string) {
	root, problems := yamldoc.Read(f.file.Path, content, propertiesSchema)
	defer root.Release()
	f.file.Schema, f.file.Diagnostics = propertiesSchema, problems
	for section, entries := range root.Entries {
		if !entries.Is(yamldoc.List) {
			continue
		}
		for _, entry := range entries.Items() {
			if name := f.Text(entry.Get("name")); name != "" {
				f.readEntry(section.Text, name, entry)
			}
		}
	}
	if semantics := f.reader.flavor.Semantics; semantics != nil {
		resources, problems := semantics(f.pkg.Package, setup.FQN(f.pkg.Name, f.below), root)
		f.keepSemanticEntries(resources, root)
		f.file.Resources, f.Problems = append(f.file.Resources, resources...), append(f.Problems, problems...)
	}
}

func (f *fileReader) readEntry(section, name string, entry *yamldoc.Node) {
	switch section {
	case "models":
		f.file.HasTimeSpine = f.file.HasTimeSpine || entry.Get("time_spine") != nil
		if versions := entry.Get("versions").Items(); len(versions) > 0 {
			f.readVersions(name, entry, versions)
		} else {
			f.readNode(name, entry)
		}
	case "snapshots":
		f.declareSnapshot(name, entry)
		f.readNode(name, entry)
	case "seeds":
		f.readNode(name, entry)
	case "analyses":
		f.addPatch(project.Analysis, name, entry, entry.Get("columns").Items())
	case "data_tests":
		f.addPatch(project.Test, name, entry, nil)
	case "macros":
		f.readMacro(name, entry)
	case "functions":
		f.readFunction(name, entry)
	case "sources":
		f.readSource(name, entry)
	case "exposures":
		f.readExposure(name, entry)
	case "groups":
		group := f.declare(project.Group, entry.Get("name").Location(), name)
		group.Properties, group.Written.Entry = f.propertiesOf(entry, nil, false), f.valuesOf(entry, "owner")
		configure(group, f.configOf(entry))
	case "unit_tests":
		f.readUnitTest(name, entry)
	}
}

func (f *fileReader) readNode(name string, entry *yamldoc.Node) {
	columns := entry.Get("columns").Items()
	patch, _ := f.addPatch(project.Model, name, entry, columns)
	f.readTests(subjectOf(name, entry), testsOf(entry), columns, patch.Properties.Columns)
}

func (f *fileReader) addPatch(kind project.Kind, name string, entry *yamldoc.Node, columns []*yamldoc.Node) (*project.Patch, *nodeEntry) {
	written := f.configOf(entry, "meta", "docs", "access", "group", "constraints")
	detail := &nodeEntry{
		config: project.Config{}.Merge(written), places: configPlaces(entry), written: written, rest: f.valuesOf(entry, "deprecation_date", "time_spine"),
	}
	patch := &project.Patch{Kind: kind, Package: f.pkg.Package, Names: []string{name}, Detail: detail}
	patch.Properties = f.propertiesOf(entry, columns, f.Bool(entry.Get("quote_columns"), false))
	patch.Properties.ForeignKeys = foreignKeys(append([]*yamldoc.Node{entry}, columns...))
	patch.Properties.NamedColumns = namedColumns(entry)
	f.file.Patches = append(f.file.Patches, patch)
	return patch, detail
}

func namedColumns(entry *yamldoc.Node) (names []text.Excerpt) {
	if entry.Get("versions") != nil {
		return nil // Each version may have other columns.
	}
	for _, constraint := range entry.Get("constraints").Items() {
		for _, column := range constraint.Get("columns").Items() {
			names = append(names, column.Excerpt())
		}
	}
	for column := range entry.Get("config").Get("column_types").Entries {
		names = append(names, column.Excerpt())
	}
	return names
}

// foreignKeys reads the constraints of a model and of its columns.
func foreignKeys(entries []*yamldoc.Node) (keys []project.ForeignKey) {
	for _, entry := range entries {
		for _, constraint := range entry.Get("constraints").Items() {
			to, found := project.ParseCall(constraint.Get("to").Excerpt())
			if !found {
				continue
			}
			to.Unordered = true // Runnel enforces no foreign key, so either table may come first.
			key := project.ForeignKey{To: to}
			for _, column := range constraint.Get("to_columns").Items() {
				key.Columns = append(key.Columns, column.Excerpt())
			}
			keys = append(keys, key)
		}
	}
	return keys
}

// configOf is an entry's `config`, after those keys that older projects write beside it.
func (f *fileReader) configOf(entry *yamldoc.Node, olderKeys ...string) data.Map {
	return append(f.valuesOf(entry, olderKeys...), f.Map(entry.Get("config"))...)
}

// configure gives a resource the config of the entry that declares it.
func configure(resource *project.Resource, written data.Map) {
	resource.Config, resource.Written.Config = project.Config{}.Merge(written), written
}

func configPlaces(entry *yamldoc.Node) (places []project.KeyPlace) {
	config := entry.Get("config")
	for _, mapping := range [...]*yamldoc.Node{entry.Get("meta"), config.Get("meta"), config} {
		for key, value := range mapping.Entries {
			at := key.Location()
			if value.Is(yamldoc.Scalar) && value.Span.Start > at.Span.Start {
				at.Span = at.Span.Cover(value.Span)
			}
			places = append(places, project.KeyPlace{Key: project.ConfigKey(key.Text), Location: at})
		}
	}
	return places
}

// propertiesOf gives a column for each node, in the same order, unless a node has no name.
func (f *fileReader) propertiesOf(entry *yamldoc.Node, columns []*yamldoc.Node, quote bool) *project.Properties {
	properties := &project.Properties{
		Location: entry.Get("name").Location(), Description: f.Description(entry.Get("description")),
		Columns: make([]project.Column, 0, len(columns)),
	}
	for _, node := range columns {
		if hasName(node) {
			properties.Columns = append(properties.Columns, f.readColumn(node, quote))
		}
	}
	return properties
}

func hasName(entry *yamldoc.Node) bool { return entry.Get("name").Is(yamldoc.Scalar) }

func (f *fileReader) readColumn(node *yamldoc.Node, quote bool) project.Column {
	column := project.Column{Quote: quote}
	for key, value := range node.Entries {
		switch key.Text {
		case "name":
			column.Name, column.Location = f.Text(value), value.Location()
		case "description":
			column.Description = f.Description(value)
		case "data_type":
			column.Type = f.Text(value)
		case "quote":
			column.Quote, column.SaysQuote = f.Bool(value, quote), true
		case "tests", "data_tests":
		default:
			column.Extra = append(column.Extra, data.Entry{Key: key.Text, Value: f.Value(value)})
		}
	}
	return column
}

// readVersions gives each version of a model a patch of its own, and its own copy of the tests.
func (f *fileReader) readVersions(name string, entry *yamldoc.Node, versions []*yamldoc.Node) {
	var numbers []string
	for _, version := range versions {
		numbers = append(numbers, f.Text(version.Get("v")))
	}
	written := entry.Get("latest_version")
	latest := cmp.Or(f.Text(written), slices.MaxFunc(numbers, project.CompareVersions))
	if !slices.Contains(numbers, latest) {
		f.report(diag.Errorf(diag.BadValue, written.Location(), "The model '%s' has no version %s; it has: %s", name, latest, strings.Join(numbers, ", ")))
	}
	latestAsWritten := f.Value(cmp.Or(written, versions[max(0, slices.Index(numbers, latest))].Get("v")))
	for i, version := range versions {
		if numbers[i] == "" {
			continue
		}
		columns := columnsOfVersion(entry, version)
		patch, detail := f.addPatch(project.Model, cmp.Or(f.Text(version.Get("defined_in")), name+"_v"+numbers[i]), entry, columns)
		detail.name, detail.version, detail.latest = name, numbers[i], numbers[i] == latest
		own := f.configOf(version, "docs", "access", "constraints")
		detail.config, detail.written = detail.config.Merge(own), append(detail.written, own...)
		detail.rest = slices.Concat(f.valuesOf(version, "deprecation_date"), detail.rest,
			data.Of("version", f.Value(version.Get("v")), "latest_version", latestAsWritten))
		detail.places = append(detail.places, configPlaces(version)...)
		if detail.latest {
			patch.Names = append(patch.Names, name)
		}
		if description := version.Get("description"); description != nil {
			patch.Properties.Description = f.Description(description)
		}
		subject := subjectOf(name, entry)
		subject.reference.Version, subject.name = numbers[i], name+"_v"+numbers[i]
		f.readTests(subject, cmp.Or(testsOf(version), testsOf(entry)), columns, patch.Properties.Columns)
	}
}

// columnsOfVersion is the model's columns that a version includes and does not redefine, then the version's own.
func columnsOfVersion(entry, version *yamldoc.Node) []*yamldoc.Node {
	var own []*yamldoc.Node
	included, left := []string{"all"}, []string(nil)
	for _, item := range version.Get("columns").Items() {
		if hasName(item) {
			own, left = append(own, item), append(left, item.Get("name").Text)
			continue
		}
		if include := item.Get("include"); include != nil {
			included = data.Strings(include.Data())
		}
		left = append(left, data.Strings(item.Get("exclude").Data())...)
	}
	all := slices.Contains(included, "all") || slices.Contains(included, "*")
	inherited := slices.DeleteFunc(slices.Clone(entry.Get("columns").Items()), func(column *yamldoc.Node) bool {
		name := column.Get("name").String()
		return slices.Contains(left, name) || !all && !slices.Contains(included, name)
	})
	return append(inherited, own...)
}

// declareSnapshot adds a snapshot that YAML defines by the relation it follows.
func (f *fileReader) declareSnapshot(name string, entry *yamldoc.Node) {
	relation := entry.Get("relation")
	if !relation.Is(yamldoc.String) {
		return
	}
	query := text.Rewriter{From: relation.Excerpt()}
	query.Write("select * from {{ ", text.Span{})
	query.Copy(text.SpanOf(0, len(relation.Text)))
	query.Write(" }}", text.SpanOf(len(relation.Text), len(relation.Text)))
	f.declare(project.Snapshot, entry.Get("name").Location(), name).Template = query.Excerpt()
}

func (f *fileReader) readMacro(name string, entry *yamldoc.Node) {
	if f.file.MacroEntries == nil {
		f.file.MacroEntries = map[string]*project.Properties{}
	}
	f.file.MacroEntries[name] = f.propertiesOf(entry, entry.Get("arguments").Items(), false)
}

func (f *fileReader) readExposure(name string, entry *yamldoc.Node) {
	exposure := f.declare(project.Exposure, entry.Get("name").Location(), name)
	exposure.Properties, exposure.Written.Entry = f.propertiesOf(entry, nil, false), f.valuesOf(entry, "type", "label", "owner", "maturity", "url")
	configure(exposure, f.configOf(entry, "tags", "meta"))
	exposure.Written.Config = f.Map(entry.Get("config"))
	for _, call := range entry.Get("depends_on").Items() {
		if reference, found := project.ParseCall(call.Excerpt()); found {
			exposure.References = append(exposure.References, reference)
		}
	}
}
