package sqlbuild

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// readAudits declares a test for each audit on a resource, or on one of its columns.
func (f *fileReader) readAudits(of project.Reference, column *project.Column, audits *yamldoc.Node) {
	for _, audit := range audits.Items() {
		if audit.Is(yamldoc.String) {
			f.readAudit(of, column, audit, nil)
		}
		for name, settings := range audit.Entries {
			f.readAudit(of, column, name, settings)
		}
	}
}

// auditKeys are settings of an audit's use, not arguments of its query.
var auditKeys = strings.Fields("name description severity run_scope always_run meta thresholds minimum_samples evidence_limit sql_analysis")

func (f *fileReader) readAudit(of project.Reference, column *project.Column, macro, settings *yamldoc.Node) {
	test := &project.GenericTest{Macro: macro.Text, Subject: of}
	if column != nil {
		test.Column, test.ColumnLocation = column.Name, column.Location
	}
	sql := &translator{fileReader: f}
	for key, value := range settings.Entries {
		if key.Text == "column" {
			test.Column, test.ColumnLocation = value.String(), value.Location()
		} else if !slices.Contains(auditKeys, key.Text) {
			test.Arguments = append(test.Arguments, data.Entry{Key: key.Text, Value: value.Convert(func(s *yamldoc.Node) any {
				argument := sql.translate(s.Excerpt())
				test.ArgumentTexts = append(test.ArgumentTexts, project.ArgumentText{Key: key.Text, Excerpt: argument})
				return argument.Text
			})})
		}
	}
	name := settings.Get("name").String()
	if name == "" {
		name, _ = setup.TestName(test, of.Name)
	}
	if values := settings.Get("values").Items(); macro.Text == "accepted_values" && len(values) > 0 && !values[0].Is(yamldoc.String) {
		test.Arguments = test.Arguments.With("quote", false)
	}
	resource := f.declare(project.Test, name, macro.Location())
	resource.Test, resource.References, resource.Config = test, []project.Reference{of}, f.auditConfig(settings, sql)
}

func (f *fileReader) auditConfig(settings *yamldoc.Node, sql *translator) (config project.Config) {
	if severity := cmp.Or(settings.Get("severity"), f.reader.file.Get("settings").Get("default_audit_severity")); severity != nil {
		config.Map = data.Map{{Key: "severity", Value: severity.String()}}
	}
	return config.Merge(unsupported(sql.unsupported...))
}

func (f *fileReader) readSingularAudit() {
	header, query := f.readHeader("AUDIT", auditSchema)
	audit := f.declare(project.Test, cmp.Or(header.Get("name").String(), setup.Stem(f.file.Path)), text.Location{File: f.file.Path})
	sql := &translator{fileReader: f}
	audit.Template = sql.query(measurable(header, query))
	audit.Config = f.auditConfig(header, sql)
}

// measurable gives a hole for an audit that measures, since its body is no query.
func measurable(header *yamldoc.Node, query text.Excerpt) text.Excerpt {
	if header.Get("evaluation").String() == "measurement" {
		query.Text = ""
	}
	return query
}

// readGenericAudit makes a test macro of an audit's query.
func (f *fileReader) readGenericAudit() {
	header, query := f.readHeader("AUDIT", auditSchema)
	name := setup.Stem(f.file.Path)
	if !identifier.MatchString(name) {
		return
	}
	sql := &translator{fileReader: f, parameters: []string{"model"}}
	macro := text.Rewriter{From: sql.query(measurable(header, query))}
	end := len(macro.From.Text)
	// Mentioning kwargs lets a use give arguments that the query does not need.
	macro.Write("{% test "+name+"("+strings.Join(sql.parameters, ", ")+", column_name=none) %}{% do kwargs %}", text.Span{})
	macro.Copy(text.SpanOf(0, end))
	macro.Write("\n{% endtest %}", text.SpanOf(end, end))
	f.file.Macros = macro.Excerpt()
}
