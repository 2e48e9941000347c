package lsp_test

import (
	"encoding/json"
	"testing"

	"runnel/lsp"
	"runnel/lsp/lsptest"
)

func TestCompare(t *testing.T) {
	const before, after = "select 1 as id, 5 as n", "select 1 as id, 9007199254740993 as n"
	client := serve(t, map[string]string{
		"dbt_project.yml": minimalProject, "profiles.yml": twoTargets,
		"models/a.sql": before, "models/b.sql": "select n from {{ ref('a') }}",
	}, lsptest.Options{})
	click(t, client, "models/a.sql", "Build this model")
	must(t, client.Open(t.Context(), "models/a.sql"))
	must(t, client.SetText(t.Context(), "models/a.sql", after))

	wantText(t, click(t, client, "models/a.sql", "Compare"), `"changed":1`, `"downstream":["model.b"]`)
	wantText(t, awaitShown(t, client), "0 added, 0 removed, 1 changed", "9007199254740993")

	var forPanel json.RawMessage
	must(t, client.Call(t.Context(), lsp.MethodCompare, lsp.Target{URI: client.URI("models/a.sql")}, &forPanel))
	wantText(t, string(forPanel), `"new":{"id":1,"n":"9007199254740993"}`)
}
