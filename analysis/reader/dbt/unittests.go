package dbt

import (
	"cmp"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

func (f *fileReader) readUnitTest(name string, entry *yamldoc.Node) {
	written := entry.Get("model")
	model := project.Reference{Kind: project.Model, Name: f.Text(written), Location: written.Location(), Optional: true}
	if model.Name == "" {
		return
	}
	model.NameSpan = written.Span
	overrides := f.Map(entry.Get("overrides"))
	spec := project.UnitTestSpec{
		Expect: f.readRows(entry.Get("expect")), Macros: overrides.Map("macros"), Vars: overrides.Map("vars"), Env: overrides.Map("env_vars"),
		ExceptVersions: data.Strings(f.Value(entry.Get("versions").Get("exclude"))),
	}
	var inputs []project.Reference
	for _, given := range entry.Get("given").Items() {
		input := given.Get("input")
		reference, found := project.ParseCall(input.Excerpt())
		if found {
			reference.Unordered, reference.Optional = true, true
			inputs = append(inputs, reference)
		} else if input != nil && strings.TrimSpace(input.String()) != "this" {
			f.report(diag.Errorf(diag.BadValue, input.Head(), "An input is ref('model'), source('source', 'table') or this"))
		}
		spec.Given = append(spec.Given, project.Given{This: !found, Input: reference, Call: input.String(), Rows: f.readRows(given)})
	}
	for _, version := range f.versionsToTest(entry) {
		test := f.declare(project.UnitTest, entry.Get("name").Location(), model.Name, name)
		model.Version, model.EveryVersion = version, version == ""
		if spec.Model = model; version != "" {
			test.Name = name + "_v" + version
		}
		own := spec
		test.Spec, test.References = &own, append([]project.Reference{spec.Model}, inputs...)
		test.Properties, test.Written.Entry = f.propertiesOf(entry, nil, false), f.valuesOf(entry, "name", "versions", "overrides")
		configure(test, f.configOf(entry))
	}
}

// versionsToTest are the versions that a unit test names, or else "" for every one.
func (f *fileReader) versionsToTest(entry *yamldoc.Node) []string {
	if versions := data.Strings(f.Value(entry.Get("versions").Get("include"))); versions != nil {
		return versions
	}
	return []string{""}
}

func (f *fileReader) readRows(fixture *yamldoc.Node) project.Rows {
	written := fixture.Get("rows")
	rows := project.Rows{Format: cmp.Or(f.Text(fixture.Get("format")), "dict"), Fixture: f.Text(fixture.Get("fixture")), Location: fixture.Head()}
	rows.Omitted = written == nil
	if written.Is(yamldoc.Scalar) {
		rows.Text = f.Text(written)
		if rows.Format == "csv" && !written.IsTemplate() {
			rows.Names = headerNames(written.Excerpt())
		}
		return rows
	}
	for _, row := range written.Items() {
		rows.Values = append(rows.Values, f.Map(row))
		for key := range row.Entries {
			rows.Names = append(rows.Names, key.Excerpt())
		}
	}
	return rows
}

// headerNames are the names in the first line of CSV, if none of them is quoted.
func headerNames(csv text.Excerpt) (names []text.Excerpt) {
	start := len(csv.Text) - len(strings.TrimLeft(csv.Text, " \r\n"))
	header, _, _ := strings.Cut(csv.Text[start:], "\n")
	if strings.Contains(header, `"`) {
		return nil
	}
	for cell := range strings.SplitSeq(header, ",") {
		name := strings.TrimSpace(cell)
		at := start + strings.Index(cell, name)
		part := text.Rewriter{From: csv}
		part.Copy(text.SpanOf(at, at+len(name)))
		names, start = append(names, part.Excerpt()), start+len(cell)+len(",")
	}
	return names
}
