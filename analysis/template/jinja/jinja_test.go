package jinja_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// host has an unknown value, a way to raise an error, a function that records its calls, and the macros of one file.
type host struct {
	macros string
	seen   []string
}

func (h *host) Global(name string) (jinja.Value, bool) {
	switch name {
	case "unknown":
		return &jinja.Unknown{Reason: "test"}, true
	case "raise":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return c.Raise(diag.Errorf(diag.JinjaError, c.Site(), "raised")) }), true
	case "see":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			h.seen = append(h.seen, c.Text(0, "", ""))
			return ""
		}), true
	}
	for _, block := range jinja.Scan(h.macros) {
		if block.Name == name {
			return jinja.ParseMacro("macros.sql", h.macros, block.Span), true
		}
	}
	return nil, false
}

func (*host) Missing(c *jinja.Call, callee *jinja.Undefined) jinja.Value {
	return c.Fail("%s", callee.Describe())
}

const macros = `
{% macro wrap(a) %}f({{ a }}){% endmacro %}
{% macro twice(a) %}{{ wrap(a) | trim }}{% endmacro %}
{% macro give(a) %}text{% for i in [1] %}{{ return(a) }}{% endfor %}more{% endmacro %}
{% macro early(a: Dict[str, int], b: int = 0) %}{% if unknown %}{{ return(a) }}{% endif %}{{ return(b) }}{% endmacro %}
{% macro fails() %}{{ none + 1 }}{% endmacro %}
{% macro broken() %}{{ 1 + }}{% endmacro %}
{% macro forever() %}{{ forever() }}{% endmacro %}`

func run(t *jinja.Template, h jinja.Host) jinja.Output {
	return jinja.Run(t, h, func(s *jinja.State) jinja.Value { return s.Include(t) })
}

func render(source string) jinja.Output {
	return run(jinja.Parse("model.sql", source), &host{macros: macros})
}

var holes = regexp.MustCompile(`(?i)__runnel_hole_\d+__`)

// pythonCases are templates, each followed by what Python's Jinja 3.1 writes for it.
func pythonCases(t testing.TB) (cases [][]string) {
	content, err := os.ReadFile("testdata/render.txt")
	if err != nil {
		t.Fatal(err)
	}
	for pair := range strings.SplitSeq(strings.TrimSpace(string(content)), "\n\n") {
		cases = append(cases, strings.SplitN(pair, "\n", 2))
	}
	return cases
}

func TestAgreesWithPython(t *testing.T) {
	for _, c := range pythonCases(t) {
		if got := render(c[0]); got.Text != c[1] || len(got.Errors) > 0 {
			t.Errorf("%s\n got %s %v\nwant %s", c[0], got.Text, got.Errors, c[1])
		}
	}
}

func TestReturnAndUnknown(t *testing.T) {
	for source, want := range map[string]string{
		`{{ give([1]) + [2] }}`: "[1, 2]",
		"a\r\n{{ 'b\r\n' }}":    "a\nb\n",
		`{{ unknown.a[0]() | upper + 1 }} {{ ('a' ~ unknown) | upper }} {{ [1, unknown] | join(',') }}`:           "? A? 1,?",
		`{{ ('a' ~ unknown) | length }} {{ ('a' ~ unknown) == 'ab' }} {{ 2 in [1, unknown] }}`:                    "? ? ?",
		`{{ unknown and false }} {{ unknown or true }} {{ unknown and true }} {{ 1 if unknown else 1 }}`:          "False True ? 1",
		`a {% if unknown %}b{% endif %} c{% if unknown %} {% endif %}{% if unknown %}d{% else %}d{% endif %}`:     "a ? c d",
		`{% set a, b = 1, 1 %}{% if unknown %}{% set a = 2 %}{% set b = 1 %}{% endif %}{{ a }}{{ b }}`:            "?1",
		`{% set l = [] %}{% for x in unknown %}{% do l.append(1) %}{% endfor %}{{ l | length }}`:                  "?",
		`{% set l = [] %}{% do l.extend(unknown) %}{{ l }}{% set m = [] %}{% do m.append(unknown) %}{{ m }}`:      "?[?]",
		`{% set n = namespace(a=1, b=2) %}{% if unknown %}{% set n.a = 3 %}{% endif %}{{ n.a }}{{ n.b }}`:         "?2",
		`{% for x in [1, 2] %}{% if unknown %}{% break %}{% endif %}{{ x }}{% endfor %}.`:                         "?.",
		`{% for x in [1, 2] if x == unknown %}{{ x }}{% endfor %}`:                                                "?",
		`{% if unknown %}{{ raise() }}{% else %}fine{% endif %}{% if unknown %}{{ none + 1 }}{% endif %}`:         "fine?",
		`{{ early(1, 1) }} {{ early(1, 2) }} {{ broken() }}`:                                                      "1 ? ?",
		`{% set d = {'a': 1} %}{% if unknown %}{% do d.update(b=2) %}{% endif %}{{ d.a }}{{ {'a': 1}[unknown] }}`: "??",
	} {
		got := render(source)
		if shown := holes.ReplaceAllString(got.Text, "?"); shown != want || len(got.Errors) > 0 {
			t.Errorf("%s\n got %q %v\nwant %q", source, shown, got.Errors, want)
		}
	}
}

func TestBranchesInDoubtAreVisited(t *testing.T) {
	h := &host{}
	run(jinja.Parse("", `{% if unknown %}{{ see('a') }}{% else %}{{ see('b') }}{% endif %}{% for x in unknown %}{{ see('c') }}{% endfor %}`), h)
	if !slices.Equal(h.seen, []string{"a", "b", "c"}) {
		t.Errorf("saw %v", h.seen)
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ source, at, message string }{
		{"{{ f(a b) }}", "b", "Expected ',' or ')', found 'b'"},
		{"{{ ref('a) }}\nfrom {{ 'x' }}", "'a", "This string is never closed"},
		{"{{ a \nfrom x {{ b }}", "a", "Expected '}}', found no more"},
		{"{{ f({{ a }}) }}", "{{", "found '{{'"},
		{"{% if a %}{% for x in y %}{% endif %}", "for", "This 'for' is never closed"},
		{"{% endfor %}", "endfor", "belongs to no open block"},
		{"{% if a %}{% endiff %}", "endiff", "Did you mean 'endif'?"},
		{"{% if a = 1 %}{% endif %}", "=", "Expected '%}'"},
		{"{# a", "{#", "never closed"},
		{"{{ 010 }}", "010", "can't start with 0"},
		{"{{ }}", "}}", "Expected an expression"},
		{"{{ 'a' | uper }}", "uper", "Did you mean 'upper'?"},
		{"{{ nope.a }} {{ 1 / 0 }}", "nope.a", "'nope' is undefined"},
		{"{{ wrap(fails()) }}", "fails()", "'+' does not work on None and int"},
		{"{{ wrap(1, 2) }}", "wrap(1, 2)", "takes at most 1"},
		{"{{ forever() }}", "forever()", "nested more than"},
		{"{{ 'ab' * 100000000 }}", "'ab' * 100000000", "MiB of text"},
		{"{{ [1] * 100000000 }}", "[1] * 100000000", "steps"},
		{"{% set l = [] %}{% do l.append(l) %}{{ l }}", "{{ l }}", "nested more than"},
		{"{{ " + strings.Repeat("(", 3000), "(", "nested more than"},
	} {
		parsed := jinja.Parse("model.sql", c.source)
		errors := slices.Concat(parsed.Errors, render(c.source).Errors)
		if len(errors) != 1 || errors[0].Span.In(c.source) != c.at || !strings.Contains(errors[0].Message, c.message) {
			t.Errorf("%.60s: got %v, want %q at %q", c.source, errors, c.message, c.at)
		}
	}
}

func TestErrorInMacroLeavesANoteAndAHole(t *testing.T) {
	got := render("a {{ fails() }} b")
	if note := got.Errors[0].Related[0]; note.File != "macros.sql" || note.Span.In(macros) != "none + 1" {
		t.Errorf("note is %v", note)
	}
	if got.Text != "a "+text.HoleWord(0)+" b" || !got.Holes[0].Failed {
		t.Errorf("got %q, %v", got.Text, got.Holes)
	}
}

func TestScanRecovers(t *testing.T) {
	var names []string
	for _, block := range jinja.Scan("{% macro a() %}{{ 'x }}\n{# {% macro no() %} #}{% test b(model) %}{% endtest %}{% docs c %}it's{% enddocs %}") {
		names = append(names, block.Kind+" "+block.Name)
	}
	if !slices.Equal(names, []string{"macro a", "test b", "docs c"}) {
		t.Errorf("found %v", names)
	}
}

func TestSourceMap(t *testing.T) {
	const source = "select {% set b %}blk{% endset %}{{ twice('col') }}, {{ wrap(b) }}, {{ 1 + 1 }} tail"
	got := render(source)
	for rendered, want := range map[string]string{"select": "select", "col": "col", "blk": "blk", "tail": "tail", "f(": "{{ twice('col') }}", "2": "{{ 1 + 1 }}"} {
		at := strings.Index(got.Text, rendered)
		span, exact := got.Map.Source(text.RenderedSpanOf(at, at+len(rendered)))
		if span.In(source) != want || exact != (want == rendered) {
			t.Errorf("%q maps to %q, exact %v", rendered, span.In(source), exact)
		}
		if back := got.Map.Offsets(int(span.Start) + 1); exact && !slices.Equal(back, []int{at + 1}) {
			t.Errorf("%q maps back to %d, not %d", rendered, back, at+1)
		}
	}
}

func FuzzRender(f *testing.F) {
	for _, c := range pythonCases(f) {
		f.Add(c[0])
	}
	f.Add(macros + "{% for x in unknown %}{% if x %}{{ early(x, raise()) }}{% break %}{% endif %}{% endfor %}")
	f.Fuzz(func(t *testing.T, source string) {
		inside := func(span text.Span) {
			if span.Start < 0 || span.Start > span.End || int(span.End) > len(source) {
				t.Fatalf("span %v is outside the file", span)
			}
		}
		parsed := jinja.Parse("model.sql", source)
		jinja.Walk(parsed.Body, func(n jinja.Node) bool { inside(n.Span()); return true })
		for _, block := range jinja.Scan(source) {
			inside(block.Span)
			inside(block.Inner)
		}
		got := run(parsed, &host{macros: macros})
		for _, found := range slices.Concat(parsed.Errors, got.Errors) {
			inside(found.Span)
		}
		covered := int32(0)
		for _, g := range got.Map {
			if inside(g.Source); g.Rendered.Start != covered || g.Exact && g.Source.In(source) != g.Rendered.In(got.Text) {
				t.Fatalf("segment %v is wrong", g)
			}
			covered = g.Rendered.End
		}
		if int(covered) != len(got.Text) {
			t.Fatalf("the map covers %d of %d bytes", covered, len(got.Text))
		}
	})
}
