package endtoend

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel/lsp/lsptest"
)

func TestTheOfferCanDefer(t *testing.T) {
	root := t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, "models"), 0o755))
	for name, content := range map[string]string{
		"dbt_project.yml": "name: shop\nprofile: shop\n",
		"profiles.yml":    "shop: {target: dev, outputs: {dev: {type: duckdb, path: dev.duckdb}, prod: {type: duckdb, path: prod.duckdb}}}",
		"models/a.sql":    "select 7 as id",
		"models/b.sql":    "{{ config(materialized='table') }} select id from {{ ref('a') }}",
	} {
		must(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
	}
	runnel(t, root, "build", "--select", "a", "--target", "prod")
	client := start(t, root, "{}")
	client.Choose = func(_ string, actions []string) string { return actions[len(actions)-1] }
	must(t, client.Click(t.Context(), "models/b.sql", "Build this model", nil))
	must(t, client.Await(t.Context(), func(heard *lsptest.Heard) bool { return len(heard.Messages) > 1 }))
	wantText(t, strings.Join(client.Heard().Messages, "\n"), "b: PASS=1")
	if slices.Contains(client.Heard().Logs, "success a ") {
		t.Error("the missing model was built, and not deferred")
	}
}
