package setup

import (
	"maps"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"runnel/analysis/diag"
	"runnel/analysis/diag/pages"
	"runnel/analysis/project"
	"runnel/analysis/reader/catalog"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/text"
	y "runnel/analysis/yamldoc"
)

const (
	settingsFile  = "runnel.yml"
	selectorsFile = "selectors.yml"
)

var severitySchema = y.OneOf("error", "warning", "info", "hint", "off")

var formatSchema = &y.Schema{Kinds: y.Bool | y.Mapping, Fields: []y.Field{
	y.Optional("line_length", y.Integer, "The most characters on a line."),
	y.Optional("exclude", y.ListOf(y.Text), "Patterns of files and folders to leave alone, relative to the project."),
}}

var settingsSchema = y.Object(
	y.Optional("severities", y.MapOf(severitySchema), "A severity, or off, for each diagnostic code to change."),
	y.Optional("severities_by_path", y.MapOf(y.MapOf(severitySchema)), "Severities for a file, a folder or a pattern. A later entry wins."),
	y.Optional("dialect", y.OneOf(dialects.Names()...).Opened(), "The SQL dialect, for when there is no profile to tell it."),
	y.Optional("functions", y.ListOf(y.Text), "SQL functions that the warehouse has besides its built-in ones. A name may end in *."),
	y.Optional("ask_above_bytes", y.Text, "The most that a preview may read on BigQuery without asking, such as 10GB."),
	y.Optional("format", formatSchema, "Whether and how SQL files are formatted: true, false, or line_length and exclude."),
	y.Optional("dbt", y.Text, "The dbt program that builds what Runnel does not."),
	y.Optional("namespace", y.Text, "The namespace label of the metrics that jobs publish."),
	y.Optional("connections", y.AnyMapping, "Connections that jobs use, by name."),
	y.Optional("metrics", nil, "Where jobs publish their metrics."),
)

var selectorsSchema = y.Object(y.Optional("selectors", y.ListOf(y.Object(
	y.Required("name", y.Text, "The name to give to --selector."),
	y.Optional("description", y.Text, "What the selection is for."),
	y.Optional("default", y.Boolean, "Use this selection when a command is given none."),
	y.Required("definition", nil, "A selection as on the command line, a method and value, or a union or intersection."),
)).Checked(checkOneDefault), "Saved selections.")).Opened()

func checkOneDefault(selectors *y.Node, _ y.Place) []diag.Diagnostic {
	first := ""
	for _, selector := range selectors.Items() {
		switch isDefault := selector.Get("default"); {
		case !isDefault.Is(y.Bool) || !isDefault.Bool(false):
		case first != "":
			return []diag.Diagnostic{diag.Warningf(diag.DbtRefuses, isDefault.Location(), "The selector '%s' is the default already", first)}
		default:
			first = selector.Get("name").String()
		}
	}
	return nil
}

// ReadSettings reads runnel.yml. It comes before UseTarget, which needs its dialect.
func (l *Loader) ReadSettings() {
	root := l.YAML(settingsFile, settingsSchema)
	l.project.Settings = root.Map()
	l.readSeverities(".", root.Get("severities"))
	for written, severities := range root.Get("severities_by_path").Entries {
		if pattern := Clean(written.Text); doublestar.ValidatePattern(pattern) {
			l.readSeverities(pattern, severities)
		} else {
			l.Report(diag.Errorf(diag.BadValue, written.Location(), "'%s' is no path or pattern: a bracket or brace is not closed", written.Text))
		}
	}
	l.dialect = root.Get("dialect")
	for _, listed := range root.Get("functions").Items() {
		// A call is matched by its last name, whatever schema it is written with.
		name := listed.String()[strings.LastIndexByte(listed.String(), '.')+1:]
		file := l.File(settingsFile)
		file.Functions = append(file.Functions, project.Function{Name: name, Location: listed.Location()})
	}
}

func (l *Loader) readSeverities(pattern string, severities *y.Node) {
	for code, written := range severities.Entries {
		if _, known := pages.Find(code.Text); !known {
			l.Report(diag.Warningf(diag.UnknownKey, code.Location(), "There is no diagnostic '%s'", code.Text).Suggest(code.Text, code.Span, codes))
		}
		name := strings.ToLower(written.String())
		if severity, valid := diag.ParseSeverity(name); valid || name == "off" {
			l.project.Severities = append(l.project.Severities, project.Severity{Code: diag.Code(code.Text), Path: pattern, Severity: severity})
		}
	}
}

func codes(yield func(string) bool) {
	for _, page := range pages.All() {
		if !yield(page.Code) {
			return
		}
	}
}

// ReadSelectors reads selectors.yml.
func (l *Loader) ReadSelectors(expander *Expander) {
	for _, selector := range l.YAML(selectorsFile, selectorsSchema).Get("selectors").Items() {
		if name := expander.Text(selector.Get("name")); name != "" {
			l.project.Selectors = l.project.Selectors.With(name, expander.Map(selector))
		}
	}
}

// ReadCatalogs reads dbt's catalog from a folder, unless that is "", and then ours over it.
func (l *Loader) ReadCatalogs(dbtOutput string) {
	l.project.Catalog = catalog.Columns{}
	if dbtOutput != "" {
		file := path.Join(dbtOutput, "catalog.json")
		if content, err := l.Files.Read(file); err == nil {
			columns, err := catalog.ParseDbt(content)
			if err != nil {
				l.Report(diag.Warningf(diag.UnreadableFile, text.Location{}, "%s is left out: %v", file, err).
					WithHelp("Delete it, or write it again with `dbt docs generate`."))
			}
			maps.Copy(l.project.Catalog, columns)
		}
	}
	if content, found := l.ReadText(catalog.FileName); found {
		columns, problems := catalog.Parse(content)
		l.File(catalog.FileName).Schema = catalog.Schema
		l.Report(problems...)
		maps.Copy(l.project.Catalog, columns)
	}
}
