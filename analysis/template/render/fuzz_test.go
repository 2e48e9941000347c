package render_test

import (
	"strings"
	"testing"

	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

func FuzzRender(f *testing.F) {
	for source := range contextCases {
		f.Add(source)
	}
	f.Add(strings.TrimSpace(rootMacros) + "{{ config(post_hook=['{{ ref(1) }}', this], alias=pick('a')) }}")
	w := newWorld("duckdb", "")
	f.Fuzz(func(t *testing.T, source string) {
		inside := func(at text.Location) {
			if at.Span.Start < 0 || at.Span.Len() < 0 || int(at.Span.End) > len(source) {
				t.Fatalf("%v is outside the file", at)
			}
		}
		_, found := w.discover(w.model("m", source))
		for _, reference := range found.References {
			inside(reference.Location)
		}
		out := w.render(w.model("m", source), render.Request{})
		for _, d := range append(found.Diagnostics, out.Diagnostics...) {
			inside(d.Location)
		}
		at, _ := out.Locate(text.RenderedSpanOf(0, len(out.SQL)))
		inside(at)
	})
}
