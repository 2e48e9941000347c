package dbt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/yamldoc"
)

// subject is what the tests of one properties entry are about.
type subject struct {
	reference project.Reference
	// name is what the tests' names call it.
	name string
	tags []string
}

func subjectOf(name string, entry *yamldoc.Node) subject {
	at := entry.Get("name").Location()
	return subject{name: name, reference: project.Reference{Kind: project.Model, Name: name, Location: at, NameSpan: at.Span, Optional: true}}
}

func testsOf(entry *yamldoc.Node) *yamldoc.Node {
	return cmp.Or(entry.Get("data_tests"), entry.Get("tests"))
}

// readTests declares the generic tests of an entry and of its columns, which were read from nodes.
func (f *fileReader) readTests(of subject, own *yamldoc.Node, nodes []*yamldoc.Node, columns []project.Column) {
	for _, node := range nodes {
		if !hasName(node) {
			continue
		}
		for _, use := range testsOf(node).Items() {
			f.readTest(of, &columns[0], use)
		}
		columns = columns[1:]
	}
	for _, use := range own.Items() {
		f.readTest(of, nil, use)
	}
}

// testConfigKeys are settings of the test, not arguments of its macro, wherever they are written.
var testConfigKeys = strings.Fields(`severity tags enabled where limit warn_if error_if fail_calc store_failures store_failures_as
	meta database schema alias`)

// testName is as much of a test's name as dbt reads: an optional package, and a macro. It ignores what follows.
var testName = regexp.MustCompile(`^(?:([A-Za-z_]\w*)\.)?([A-Za-z_]\w*)`)

// reportRestOfName warns of words that dbt drops, as in `not_null unique`. Stray punctuation loses nothing.
func (f *fileReader) reportRestOfName(written *yamldoc.Node, read string) {
	rest := written.Text[len(read):]
	if strings.ContainsFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		f.report(diag.Warningf(diag.BadValue, written.Location(), "This runs the test '%s', and '%s' is ignored", read, strings.TrimSpace(rest)).
			WithHelp("Give each test an item of its own, with its settings indented below it."))
	}
}

func (f *fileReader) readTest(of subject, column *project.Column, use *yamldoc.Node) {
	macro, settings := f.splitTest(use)
	if macro == nil {
		return
	}
	test, at := &project.GenericTest{Macro: macro.Text, Subject: of.reference}, macro.Location()
	if parts := testName.FindStringSubmatch(macro.Text); parts != nil {
		test.Namespace, test.Macro = parts[1], parts[2]
		if at.Span.Len() == len(macro.Text) {
			at.Span.End = at.Span.Start + int32(len(parts[0]))
		}
		f.reportRestOfName(macro, parts[0])
	}
	tags := of.tags
	if column != nil {
		test.Column, test.ColumnLocation, test.UnderColumn = column.Name, column.Location, true
		if column.Quote {
			test.Column = f.reader.Project().Dialect.QuoteIdent(column.Name)
		}
		tags = slices.Concat(tags, column.Extra.Strings("tags"), column.Extra.Map("config").Strings("tags"))
	}
	config := f.readTestSettings(test, settings)
	if f.nestsArguments() {
		config = append(config, f.readTestSettings(test, settings.Get("arguments"))...)
	}

	name := f.Text(settings.Get("name"))
	if name == "" {
		var alias string
		if name, alias = setup.TestName(test, of.name); alias != name {
			test.ShortName = alias
		}
		if test.ShortName != "" && config.Get("alias") == nil {
			config = append(config, data.Entry{Key: "alias", Value: alias})
		}
	}
	resource := f.declare(project.Test, at, name)
	resource.Test, resource.References, resource.Written.Config = test, []project.Reference{of.reference}, config
	if test.InheritedTags = tags; len(tags) > 0 {
		config = append(data.Of("tags", data.ListOf(tags)), config...)
	}
	resource.Overrides = project.Config{}.Merge(config)
	if description := settings.Get("description"); description != nil {
		resource.Properties = &project.Properties{Location: at, Description: f.Description(description)}
	}
}

// nestsArguments is false in a project for which `arguments` is an argument like any other.
func (f *fileReader) nestsArguments() bool {
	return f.reader.Project().Flags.Bool("require_generic_test_arguments_property", true)
}

// splitTest tells the three ways to write a test apart: `name`, `name: {...}` and `{test_name: name, ...}`.
func (f *fileReader) splitTest(use *yamldoc.Node) (macro, settings *yamldoc.Node) {
	if use.Is(yamldoc.String) {
		return use, nil
	}
	if macro = use.Get("test_name"); macro != nil {
		return macro, use
	}
	for key, value := range use.Entries {
		if macro != nil {
			f.report(diag.Errorf(diag.BadValue, key.Location(), "'%s' stands beside the test '%s', not inside it", key.Text, macro.Text).
				WithHelp("Indent a test's settings further than its name."))
			return nil, nil
		}
		macro, settings = key, value
	}
	if !settings.Is(yamldoc.Null | yamldoc.Mapping) {
		f.report(diag.Errorf(diag.BadValue, settings.Head(), "The settings of the test '%s' must be a mapping", macro.Text))
		return nil, nil
	}
	return macro, settings
}

// readTestSettings puts the macro's arguments into test, and returns the config.
func (f *fileReader) readTestSettings(test *project.GenericTest, settings *yamldoc.Node) (config data.Map) {
	for key, value := range settings.Entries {
		switch name := key.Text; {
		case name == "name", name == "description", name == "test_name":
		case name == "arguments" && value.Is(yamldoc.Mapping|yamldoc.Null) && f.nestsArguments():
		case name == "config":
			config = append(config, f.Map(value)...)
		case slices.Contains(testConfigKeys, name):
			config = append(config, data.Entry{Key: name, Value: f.Value(value)})
		case name == "column_name" && test.Column != "":
		case name == "column_name" && value.Is(yamldoc.String) && !value.IsTemplate():
			test.Column, test.ColumnLocation = value.Text, value.Location()
		default:
			test.Arguments = test.Arguments.With(name, value.Convert(func(s *yamldoc.Node) any {
				test.ArgumentTexts = append(test.ArgumentTexts, project.ArgumentText{Key: name, Excerpt: s.Excerpt()})
				return s.Text
			}))
		}
	}
	return slices.DeleteFunc(config, func(e data.Entry) bool { return e.Value == nil })
}
