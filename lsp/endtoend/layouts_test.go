package endtoend

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestOtherLayoutsInTheEditor(t *testing.T) {
	for layout, c := range map[string]struct{ path, ref, typo, column, traced string }{
		"olytix":   {"models/marts/fct_crossings.sql", "stg_crossings", "stg_crosings", "route_name", "RENAMED [`routes.name`]"},
		"sqlbuild": {"models/marts/variety_yields.sql", "stg_pickings", "stg_pikings", "crates\nFROM", "AGGREGATED [`stg_pickings.kilos`]"},
	} {
		t.Run(layout, func(t *testing.T) {
			client := start(t, copyOf(t, "../../testdata/projects/"+layout), "{}")
			retype(t, client, c.path, c.ref, c.typo)
			wantText(t, strings.Join(client.Findings(), "\n"), "«"+c.typo+"» unknown-ref", "Did you mean '"+c.ref+"'?")
			if retype(t, client, c.path, c.typo, c.ref); len(client.Findings()) > 0 {
				t.Errorf("the sample has findings: %q", client.Findings())
			}
			trace, err := client.Hover(t.Context(), c.path, strings.LastIndex(client.Text(c.path), c.column))
			must(t, err)
			wantText(t, trace, c.traced)
			var built json.RawMessage
			must(t, client.Click(t.Context(), c.path, "Build with upstream", &built))
			wantText(t, string(built), `"name":"`+c.ref+`"`, `"error":0,"skip":0`)
		})
	}
}
