package lsp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"runnel/lsp"
	"runnel/lsp/lsptest"
)

func status(t *testing.T, client *lsptest.Client, path string) (status lsp.Status) {
	t.Helper()
	must(t, client.Call(t.Context(), lsp.MethodStatus, lsp.Target{URI: client.URI(path)}, &status))
	return status
}

func findings(client *lsptest.Client) string { return strings.Join(client.Findings(), "\n") }

func TestEachProjectLoadsWhenItsFileOpens(t *testing.T) {
	client := serve(t, map[string]string{
		"north/dbt_project.yml":        "name: north\n",
		"north/models/a.sql":           "select * from {{ ref('only_south') }}",
		"south/dbt_project.yml":        "name: south\n",
		"south/models/only_south.sql":  "select 1 as one",
		"south/models/b.sql":           "select two from {{ ref('only_south') }}",
		"south/inner/dbt_project.yml":  "name: inner\n",
		"south/inner/models/inner.sql": "select 1 as one",
	}, lsptest.Options{})
	must(t, client.Open(t.Context(), "south/models/only_south.sql"))
	if got := status(t, client, "south/models/b.sql"); got.Project != "south" || got.Models != 2 || got.Errors != 1 {
		t.Errorf("south has %+v", got)
	}
	wantText(t, findings(client), "south/models/b.sql:1:8", "!north")
	if got := status(t, client, "south/inner/models/inner.sql"); got.Project != "inner" {
		t.Errorf("the nested project has %+v", got)
	}
	must(t, client.Settle(t.Context(), "north/models/a.sql"))
	wantText(t, findings(client), "south/models/b.sql", "north/models/a.sql:1:23 «only_south» unknown-ref")

	removed := lsptest.Params{"removed": []lsptest.Params{{"uri": client.URI("north"), "name": "north"}}, "added": []any{}}
	must(t, client.Notify(t.Context(), protocol.MethodWorkspaceDidChangeWorkspaceFolders, lsptest.Params{"event": removed}))
	must(t, client.AwaitCodes(t.Context(), "north/models/a.sql"))
}

func TestPackagesFollowUnsavedEdits(t *testing.T) {
	client := serve(t, map[string]string{
		"app/dbt_project.yml":                    "name: app\n",
		"app/packages.yml":                       "packages: [{local: ../kit}, {package: x/tools, version: 1.0.0}]\n",
		"app/models/a.sql":                       "select one from {{ ref('shared') }}",
		"app/dbt_packages/tools/dbt_project.yml": "name: tools\n",
		"app/dbt_packages/tools/models/t.sql":    "select one from {{ ref('a') }}",
		"kit/dbt_project.yml":                    "name: kit\n",
		"kit/models/shared.sql":                  "select 1 as one",
	}, lsptest.Options{})
	wantText(t, hover(t, client, "app/dbt_packages/tools/models/t.sql", "one"), "shared.one", string(client.URI("kit/models/shared.sql")))
	must(t, client.SetText(t.Context(), "kit/models/shared.sql", "select 1 as uno"))
	must(t, client.AwaitCodes(t.Context(), "app/models/a.sql", "unknown-column"))
	must(t, client.CloseFile(t.Context(), "kit/models/shared.sql"))
	must(t, client.AwaitCodes(t.Context(), "app/models/a.sql"))
}

func TestProjectBehindALinkKeepsTheEditorsPaths(t *testing.T) {
	root := writeFiles(t, map[string]string{"dbt_project.yml": minimalProject, "models/a.sql": "select 1 as one", "models/b.sql": "select one from {{ ref('a') }}"})
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(root, link))
	client := connect(t, lsptest.Options{Root: link})
	must(t, client.SetText(t.Context(), "models/a.sql", "select 1 as uno"))
	must(t, client.AwaitCodes(t.Context(), "models/b.sql", "unknown-column"))
}

func TestSettingsApplyWithoutARestart(t *testing.T) {
	client := serve(t, map[string]string{
		"dbt_project.yml":    minimalProject,
		".env":               "FROM_FILE=read\n",
		"other/profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb}, prod: {type: postgres, dbname: d, schema: s}}}\n",
		"models/a.sql":       "select {{ var('n', 0) + 1 }} as {{ env_var('FROM_FILE') }}_{{ target.name }}",
	}, lsptest.Options{Initialization: lsp.Settings{Vars: []byte(`{"n": 1}`), ProfilesDir: "other"}})
	for _, step := range []struct {
		settings     any
		sql, dialect string
	}{
		{nil, "select 2 as read_dev", "DuckDB"},
		{lsp.Settings{ProfilesDir: "other", Target: "prod"}, "select 1 as read_prod", "PostgreSQL"},
		{lsp.Settings{ProfilesDir: "other", Dialect: "snowflake", Vars: []byte(`{"n": 2.5}`)}, "select 3.5 as read_dev", "Snowflake"},
	} {
		must(t, client.Configure(t.Context(), step.settings))
		var compiled lsp.Compiled
		must(t, client.Call(t.Context(), lsp.MethodCompiled, lsp.Target{URI: client.URI("models/a.sql")}, &compiled))
		if got := status(t, client, "models/a.sql"); compiled.SQL != step.sql || got.Dialect != step.dialect {
			t.Errorf("with %+v: %q in %s, want %q in %s", step.settings, compiled.SQL, got.Dialect, step.sql, step.dialect)
		}
	}
	must(t, client.Configure(t.Context(), lsptest.Params{"target": 3}))
	must(t, client.Settle(t.Context(), "models/a.sql"))
	wantText(t, strings.Join(client.Heard().Messages, "\n"), "can't read some of its settings", "target")
}

func TestLongListsAndDeepTracesAreBounded(t *testing.T) {
	files := map[string]string{"dbt_project.yml": minimalProject, "seeds/origin.csv": "v\n1\n"}
	files["models/a0.sql"], files["models/b0.sql"] = "select v from {{ ref('origin') }}", "select v from {{ ref('origin') }}"
	const depth = 150
	for level := 1; level <= depth; level++ {
		for _, side := range "ab" {
			files[fmt.Sprintf("models/%c%d.sql", side, level)] = fmt.Sprintf("select a.v + b.v as v from {{ ref('a%d') }} a, {{ ref('b%[1]d') }} b", level-1)
		}
	}
	client, last := serve(t, files, lsptest.Options{}), fmt.Sprintf("models/a%d.sql", depth)
	trace := hover(t, client, last, "v from")
	if wantText(t, trace, "a149.v", "The trace goes on to", "origin.v"); strings.Count(trace, "\n") > 50 {
		t.Errorf("the trace is too long to read:\n%s", trace)
	}
	for typed, incomplete := range map[string]bool{"": true, "a14": false} {
		var list protocol.CompletionList
		offset := strings.Index(client.Text(last), "'a149") + len("'"+typed)
		must(t, client.Call(t.Context(), protocol.MethodTextDocumentCompletion, client.At(last, offset), &list))
		if list.IsIncomplete != incomplete || len(list.Items) > 200 || !strings.HasPrefix(list.Items[0].Label, typed) {
			t.Errorf("after %q: %d items from %s, incomplete: %v", typed, len(list.Items), list.Items[0].Label, list.IsIncomplete)
		}
	}
}

func TestPanelRequests(t *testing.T) {
	client := serve(t, map[string]string{
		"dbt_project.yml": minimalProject, "models/a.sql": "select\n1 as one", "models/b.sql": "select one, {{ env_var('UNSET') }} as two from {{ ref('a') }}",
	}, lsptest.Options{})
	ask := func(method string, target lsp.Target) string {
		var answer protocol.LSPAny
		target.URI = client.URI("models/b.sql")
		must(t, client.Call(t.Context(), method, target, &answer))
		return string(answer)
	}
	wantText(t, ask(lsp.MethodLineage, lsp.Target{}), `"focus":"model.b"`, `"from":[{"node":"model.a","column":"one","kind":"DIRECT"}]`)
	wantText(t, ask(lsp.MethodLocate, lsp.Target{Node: "model.a", Column: "one"}), "models/a.sql", `"start":{"line":1,"character":5}`)
	wantText(t, ask(lsp.MethodCompiled, lsp.Target{}), `"node":"model.b"`, "not known yet", "UNSET")
}
