package standin

import (
	"strings"
	"testing"

	"runnel/analysis/sql/dialect/trino"
)

func TestFit(t *testing.T) {
	for template, want := range map[string]string{
		"from @":                      `from (q) "t"`,
		"from @ where t.a":            `from (q) "t" where t.a`,
		"from @ limit 1":              `from (q) "t" limit 1`,
		"from @ /* mine */ x, @ as y": `from (q)     /* mine */ x, (q)     as y`,
		`select @.a from @ "order"`:   `select     "t".a from (q)     "order"`,
	} {
		set := Set{Dialect: trino.Dialect}
		if got := set.Fit(strings.ReplaceAll(template, "@", set.Write("q", `"t"`))); got != want {
			t.Errorf("%s: got %s, want %s", template, got, want)
		}
	}
}
