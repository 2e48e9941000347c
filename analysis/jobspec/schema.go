package jobspec

import (
	"maps"
	"slices"
	"strings"

	"runnel/analysis/diag"
	y "runnel/analysis/yamldoc"
)

// role is what a field means for references and order. A field has one through the identity of its schema.
type role uint8

const (
	isSQL role = iota + 1
	isTarget
	readsRows
	writesRows
	// changesRows needs the rows that are there, and namesRows only removes them, which nothing waits for.
	changesRows
	namesRows
	readsPath
	writesPath
	namesPath
)

var roles = map[*y.Schema]role{
	sqlText: isSQL, targetName: isTarget, rowsRead: readsRows, rowsWritten: writesRows, rowsChanged: changesRows, rowsNamed: namesRows,
	pathRead: readsPath, pathWritten: writesPath, pathValue: namesPath,
}

func (r role) isRows() bool { return readsRows <= r && r <= namesRows }

func (r role) isPath() bool { return readsPath <= r && r <= namesPath }

func scalar() *y.Schema { return &y.Schema{Kinds: y.Scalar} }

var (
	sqlText, targetName, jobName, relationName = scalar(), scalar(), scalar(), scalar()
	pathRead, pathWritten, pathValue           = scalar(), scalar(), scalar()
	rowsRead, rowsWritten                      = dataset(), dataset()
	rowsChanged, rowsNamed                     = dataset(), dataset()

	targetNames = &y.Schema{Kinds: y.Scalar | y.List, Each: targetName}
	jobNames    = &y.Schema{Kinds: y.Scalar | y.List, Each: jobName}
	formats     = y.OneOf("csv", "json", "parquet")
	description = y.Optional("description", y.Text, "What it is for.")
	environment = y.Optional("environment", &y.Schema{Kinds: y.List | y.Mapping, Open: true, Each: y.Text}, "Variables, each as name=value.")
	labels      = y.Optional("labels", y.MapOf(y.Text), "Labels for metrics, and for --label.")
	columnList  = y.ListOf(y.Object(y.Required("name", y.Text, "The column's name."), y.Optional("type", y.Text, "Its SQL type."), description).Or(y.Scalar)).Or(y.Mapping).Opened()
)

func dataset() *y.Schema {
	return y.Object(
		y.Optional("kind", y.OneOf("mapping", "relation", "table", "file", "sql", "values"), "May be left out: the other keys tell."),
		y.Optional("mapping", relationName, "A model, a seed, or a source as group.table."),
		y.Optional("relation", relationName, "A model, a seed, or a source as group.table."),
		y.Optional("table", y.Text, "A table that is no node of the project, as name or schema.name."),
		y.Optional("file", y.Text, "A CSV, JSON or Parquet file."), y.Optional("location", y.Text, "The same as file."),
		y.Optional("format", formats, "The file's format, when its extension does not tell."),
		y.Optional("options", y.Object(csvOptions...).With(readOptions...), "How a CSV file is laid out."),
		y.Optional("sql", sqlText, "A query."),
		y.Optional("records", y.ListOf(nil), "Rows, each a list or a mapping."),
		y.Optional("columns", columnList, "The columns of the table, of the CSV file or of the records."),
	).Or(y.Scalar)
}

// byKind is a mapping whose `kind` decides its other keys.
func byKind(common []y.Field, kinds map[string]*Kind, kindOf func(string) string, suggested *y.Schema) *y.Schema {
	base := y.Object(y.Required("kind", suggested, "What it does.")).With(common...)
	schemas := map[string]*y.Schema{}
	for name, kind := range kinds {
		schemas[name] = base.With(kind.fields...)
	}
	unknown := base.Opened()
	unknown.Choose = func(value *y.Node) *y.Schema { return schemas[kindOf(value.Get("kind").String())] }
	return unknown
}

var assertionKinds = map[string]*Kind{
	"sql":        kind("", y.Required("query", sqlText, "The query."), y.Optional("expected", nil, "Its rows, in any order. The default is none.")),
	"expression": kind("", mapping, y.Required("expected", y.Texts, "Conditions that every row must meet.")),
	"uniquekey":  kind("", mapping, y.Required("key", y.Texts, "The columns that no two rows may share.")),
	"columns":    kind("", mapping, y.Required("expected", y.Texts, "Each as NAME IS PRESENT, NAME IS ABSENT or NAME IS OF TYPE (a, b).")),
	"schema": kind("", mapping, y.Required("columns", columnList, "All the columns, in order."), flag("ignoreTypes", "Compare only names."),
		flag("ignoreCase", "Compare names in any letter case."), flag("ignoreOrder", "Let the columns come in any order.")),
}

var assertions = func() *y.Schema {
	one := byKind([]y.Field{description, y.Optional("name", y.Text, "What to call it.")}, assertionKinds, strings.ToLower,
		y.OneOf("sql", "expression", "uniqueKey", "columns", "schema"))
	return y.MapOf(one).Or(y.List)
}()

var targetSchema = byKind([]y.Field{
	description, labels, y.Optional("metadata", y.Object(labels), "Where Flowman keeps labels."),
	y.Optional("documentation", nil, "Notes for readers of this file."),
	y.Optional("before", targetNames, "Targets that must wait for this one, if the job has them."),
	y.Optional("after", targetNames, "Targets that this one waits for, if the job has them."),
}, Kinds, KindOf, y.OneOf(slices.Sorted(maps.Keys(Kinds))...).Opened())

var jobSchema = y.Object(
	description, environment,
	y.Optional("targets", targetNames, "The targets and models to work on. Ties in order follow this list."),
	y.Optional("extends", jobNames, "Jobs whose targets, parameters, environment and metrics this one takes over."),
	y.Optional("parameters", y.ListOf(y.Object(
		y.Required("name", y.Text, "The name, used as $name."), description,
		y.Optional("type", y.OneOf(slices.Sorted(maps.Keys(parameterTypes))...), "The default is string."),
		y.Optional("default", y.Text, "The value when none is given."),
		y.Optional("granularity", y.Text, "The step of a range: a number, or a duration such as P1D."),
	)), "Values given on the command line, as name=value or as a range."),
	y.Optional("executions", y.ListOf(y.Object(
		y.Required("phase", y.OneOf(PhaseWords()...), "The phase to narrow."),
		y.Optional("cycle", y.OneOf("always", "never", "first", "last"), "For which values of a range it runs."),
		y.Optional("targets", y.Texts, "Regular expressions for the targets that take part."),
	)), "Narrows what runs in a phase."),
	y.Optional("metrics", y.Object(labels, y.Optional("metrics", y.ListOf(y.Object(
		y.Optional("name", y.Text, "The name to publish under."), labels,
		y.Required("selector", y.Object(y.Optional("name", y.Text, "A regular expression for the metric's name."), labels), "The metrics to publish."),
	)), "What to publish. The default is everything.")), "Chooses and labels the job's metrics."),
)

// Schema describes a file in jobs/.
var Schema = y.Object(
	y.Optional("targets", y.MapOf(targetSchema), "Units of work, by name."),
	y.Optional("jobs", y.MapOf(jobSchema), "Lists of targets, by name. The default job is main."),
	y.Optional("version", y.Text, "Ignored."),
)

// Names is what a value of a job file may name.
type Names uint8

// What NamesOf gives.
const (
	NoNames Names = iota
	TargetNames
	JobNames
	RelationNames
)

// NamesOf says what is named where a part of Schema applies.
func NamesOf(schema *y.Schema) Names {
	switch {
	case schema == targetName, schema == targetNames:
		return TargetNames
	case schema == jobName, schema == jobNames:
		return JobNames
	case schema == relationName, roles[schema].isRows():
		return RelationNames
	}
	return NoNames
}

// visit calls found for every value that has a role, outer ones first.
func visit(schema *y.Schema, value *y.Node, found func(role, *y.Node)) {
	if schema = schema.At(value, nil); schema == nil || !value.Is(schema.Kinds) {
		return
	}
	if role := roles[schema]; role != 0 {
		found(role, value)
	}
	if value.Is(y.List) {
		for _, item := range value.Items() {
			visit(schema.Each, item, found)
		}
	}
	for key, child := range value.Entries {
		if field := schema.Field(key.Text); field != nil {
			visit(field.Schema, child, found)
		} else {
			visit(schema.Each, child, found)
		}
	}
}

// unknownKeysIn reports every key that a schema does not allow, at any depth.
func unknownKeysIn(schema *y.Schema, value *y.Node) (found []diag.Diagnostic) {
	schema = schema.At(value, nil)
	if schema == nil || !value.Is(schema.Kinds) {
		return nil
	}
	if value.Is(y.List) {
		for _, item := range value.Items() {
			found = append(found, unknownKeysIn(schema.Each, item)...)
		}
	}
	for key, child := range value.Entries {
		switch field := schema.Field(key.Text); {
		case field != nil:
			found = append(found, unknownKeysIn(field.Schema, child)...)
		case schema.Open:
			found = append(found, unknownKeysIn(schema.Each, child)...)
		default:
			var names []string
			for _, field := range schema.Fields {
				names = append(names, field.Name)
			}
			unknown := diag.Errorf(diag.UnknownKey, key.Location(), "Unknown key '%s'", key.Text)
			found = append(found, unknown.Suggest(key.Text, key.Span, slices.Values(names)))
		}
	}
	return found
}
