package sqlbuild

import (
	"encoding/json"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

func TestHeaderValues(t *testing.T) {
	for header, want := range map[string]string{
		`a 1 b -2.5, c true /* ) */ d null, e 2026-01-02 -- );` + "\n": `{"a":1,"b":-2.5,"c":true,"d":null,"e":"2026-01-02"}`,
		`a [x, y (k v)], b {1}, c ${ENV:X}_y`:                          `{"a":["x",{"y":{"k":"v"}}],"b":[1],"c":"${ENV:X}_y"}`,
		`type (type DECIMAL(9, 2) nullable false)`:                     `{"type":{"type":"DECIMAL(9, 2)","nullable":false}}`,
		`a "\"\n);", description "C:\", b """say "x""""`:               `{"a":"\"n);","description":"C:\\","b":"say \"x\""}`,
		`to __ref("m"), h [inline_sql('x'), sql("n", role: "r")]`:      `{"to":"__ref(\"m\")","h":[{"inline_sql":"x"},{"sql":"n"}]}`,
	} {
		parser := newHeaderParser("", "MODEL ("+header+");")
		if got, _ := json.Marshal(parser.header("MODEL").Data()); string(got) != want || parser.problem != nil {
			t.Errorf("%s: got %s %v", header, got, parser.problem)
		}
	}
}

func TestHeaderErrorsKeepTheQuery(t *testing.T) {
	for header, at := range map[string]string{
		"MODEL (a: 1);": ":", "MODEL (a 1, a 2);": "a", "MODEL (a, b 1);": "a", "MODEL (a [1);": ")", `MODEL (a "x);`: `"`,
		"MODEL (a 1)": ")", "model (a 1);": "model", "": "SELECT", "MODEL (a " + strings.Repeat("[", 300) + ");": "[",
	} {
		content := header + "\nSELECT 1"
		parser := newHeaderParser("", content)
		parser.header("MODEL")
		if parser.problem == nil || parser.problem.Span.In(content) != at || strings.TrimSpace(content[parser.at:]) != "SELECT 1" {
			t.Errorf("%.30s: got %v, and the query %q", header, parser.problem, content[parser.at:])
		}
	}
}

func TestDescribeAddsColumnsToTheHeader(t *testing.T) {
	for _, content := range []string{"MODEL ();", "MODEL (\n  columns (\n    a (), -- note\n  ),\n);"} {
		at, insertion := describe(content, []project.Column{{Name: "new one"}})
		parser := newHeaderParser("", content[:at]+insertion+content[at:])
		if parser.header("MODEL").Get("columns").Get("new one") == nil || parser.problem != nil {
			t.Errorf("got %s", parser.content)
		}
	}
}

// FuzzModel checks that any text gives places inside the file, and Jinja that parses.
func FuzzModel(f *testing.F) {
	f.Add(`MODEL (columns (a (audits [relationships (to __ref("m"), field b)])), enums (_e [A])); SELECT @enum("_e").A, '{{@@v' FROM __source("s")`)
	f.Add(`MODEL (post_hooks [inline_sql('@@CTX:run.id')]); @py.m(__seed("x"), ")") {@const("c") __source("") -- {#`)
	r := &reader{Loader: setup.NewLoader(nil, project.Options{}, "", "")}
	r.Project().Packages = []*project.Package{{}}
	f.Fuzz(func(t *testing.T, content string) {
		if text.Validate(content) != nil {
			return
		}
		file := r.Read("models/m.sql", content)
		template := file.Resources[0].Template
		places := []text.Span{template.Location().Span}
		for _, problem := range file.Diagnostics {
			places = append(places, problem.Span)
		}
		for _, piece := range template.Pieces {
			places = append(places, piece.From)
		}
		for _, place := range places {
			if !text.SpanOf(0, len(content)).Contains(place) || place.Len() < 0 {
				t.Errorf("%v is outside the file", place)
			}
		}
		if problems := jinja.Parse("", template.Text).Errors; len(problems) > 0 {
			t.Errorf("%s: %v", template.Text, problems)
		}
	})
}
