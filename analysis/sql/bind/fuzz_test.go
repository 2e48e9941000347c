package bind_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/sql/bind/bindtest"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialects"
)

var allDialects = append(slices.Clone(dialects.All), dialects.Any)

// checkAnyText checks what must hold for the result of any text.
func checkAnyText(t *testing.T, query string, d *dialect.Dialect) {
	defer func() {
		if failure := recover(); failure != nil {
			t.Logf("%s: %q", d, query)
			panic(failure)
		}
	}()
	in := bindtest.Input(query, d)
	result := bindBothWays(t, in)
	width := len(result.Signature.Columns)
	if len(result.Spans) != width || len(result.Lineage.Columns) != width || !result.Signature.Closed && result.Signature.OpenBecause == "" {
		t.Errorf("%s: %q gives %+v", d, query, result)
	}
	for _, p := range result.Problems {
		if len(in.Tree.Errors) > 0 || p.Span.Len() < 0 || int(p.Span.End) > len(query) {
			t.Errorf("%s: %q gives %+v", d, query, p)
		}
	}
}

func FuzzBind(f *testing.F) {
	seen := map[string]bool{}
	for _, c := range bindtest.Read(f, "testdata") {
		if !seen[c.SQL] {
			seen[c.SQL] = true
			f.Add(c.SQL, uint8(slices.Index(allDialects, c.Dialect)))
		}
	}
	f.Fuzz(func(t *testing.T, query string, which uint8) {
		checkAnyText(t, query, allDialects[int(which)%len(allDialects)])
	})
}

// TestSplicedQueries cuts the cases between words and joins their pieces, which reaches the trees of half-typed text.
func TestSplicedQueries(t *testing.T) {
	cases := bindtest.Read(t, "testdata")
	random := rand.New(rand.NewPCG(1, 2))
	pieces := func() (before, after string) {
		words := strings.SplitAfter(cases[random.IntN(len(cases))].SQL, " ")
		cut := random.IntN(len(words) + 1)
		return strings.Join(words[:cut], ""), strings.Join(words[cut:], "")
	}
	for range 4000 {
		before, own := pieces()
		_, other := pieces()
		after := []string{other, "", " __runnel_hole_0__ " + own, other + " " + own}[random.IntN(4)]
		checkAnyText(t, before+after, allDialects[random.IntN(len(allDialects))])
	}
}
