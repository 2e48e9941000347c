package lsp_test

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"runnel/analysis/text"
	"runnel/lsp"
	"runnel/lsp/lsptest"
)

const twoTargets = `shop:
  target: dev
  outputs:
    dev: {type: sqlite, schema: main, schemas_and_paths: {main: dev.db}}
    prod: {type: sqlite, schema: main, schemas_and_paths: {main: prod.db}}
`

// picking answers each message with the first of its actions that is among the titles.
func picking(titles ...string) lsptest.Options {
	return lsptest.Options{Choose: func(_ string, actions []string) string {
		if at := slices.IndexFunc(actions, func(action string) bool { return slices.Contains(titles, action) }); at >= 0 {
			return actions[at]
		}
		return ""
	}}
}

func click(t *testing.T, client *lsptest.Client, path, title string) string {
	t.Helper()
	var answer json.RawMessage
	must(t, client.Click(t.Context(), path, title, &answer))
	return string(answer)
}

func messages(client *lsptest.Client) string { return strings.Join(client.Heard().Messages, "\n") }

func awaitMessage(t *testing.T, client *lsptest.Client, want string) {
	t.Helper()
	must(t, client.Await(t.Context(), func(heard *lsptest.Heard) bool { return strings.Contains(strings.Join(heard.Messages, "\n"), want) }))
}

func awaitShown(t *testing.T, client *lsptest.Client) string {
	t.Helper()
	must(t, client.Await(t.Context(), func(heard *lsptest.Heard) bool { return len(heard.Shown) > 0 }))
	shown, err := os.ReadFile(client.Heard().Shown[0])
	must(t, err)
	return string(shown)
}

// built lists the nodes that runs have ended well, in order.
func built(client *lsptest.Client) string {
	var names []string
	for _, logged := range client.Heard().Logs {
		if words := strings.Fields(logged); words[0] == "success" {
			names = append(names, words[1])
		}
	}
	return "[" + strings.Join(names, " ") + "]"
}

func TestTheOfferBuildsWhatIsMissingAndRepeatsTheCommand(t *testing.T) {
	files := buildable(map[string]string{
		"root": "select 1 as id", "far": "select id from {{ ref('root') }}", "near": "select id from {{ ref('far') }}",
		"subject": "{{ config(materialized='table') }} select id from {{ ref('near') }}",
		"side":    "select 1 as id", "below": "{{ config(materialized='table') }} select id from {{ ref('near') }} join {{ ref('side') }} using (id)",
	})
	start := func(t *testing.T) *lsptest.Client {
		client := serve(t, files, picking("Build what is missing"))
		click(t, client, "models/root.sql", "Build this model")
		return client
	}
	t.Run("preview", func(t *testing.T) {
		client := start(t)
		if err := client.Click(t.Context(), "models/subject.sql", "Preview", nil); err == nil {
			t.Error("the preview found its table")
		}
		wantText(t, awaitShown(t, client)+built(client), "id", "[root far near]")
	})
	t.Run("downstream", func(t *testing.T) {
		client := start(t)
		click(t, client, "models/far.sql", "Build this model")
		click(t, client, "models/near.sql", "Build with downstream")
		awaitMessage(t, client, "near: PASS=3")
		wantText(t, built(client)+findings(client), " side near ", "!root root", "!far far", "!missing-upstream")
	})
}

func TestTheOfferKeepsAFullRefreshAndATest(t *testing.T) {
	files := buildable(map[string]string{
		"a": "select 1 as id", "b": "select 1 as id",
		"log": "{{ config(materialized='incremental') }} select 1 as id",
	})
	files["models/schema.yml"] = "models: [{name: log, columns: [{name: id, data_tests: [{relationships: {to: ref('b'), field: id}}]}]}]"
	client := serve(t, files, picking("Build what is missing"))
	click(t, client, "models/log.sql", "Build this model")
	must(t, client.SetText(t.Context(), "models/log.sql", "{{ config(materialized='incremental') }} select id + 1 as id from {{ ref('a') }}"))
	click(t, client, "models/log.sql", "Full refresh")
	must(t, client.Await(t.Context(), func(heard *lsptest.Heard) bool { return len(heard.Messages) == 3 }))
	// The old row would pass the test, and the new one alone is left.
	click(t, client, "models/log.sql", "Test")
	awaitMessage(t, client, "found 1 failing row")
	must(t, client.SetText(t.Context(), "models/b.sql", "select count(*) as rows_in_log, 0 as id from {{ ref('log') }}"))
	wantText(t, click(t, client, "models/b.sql", "Preview")+built(client), `"rows":[[1,0]]`, "[log a log b]")
}

func TestABuildAsksAboutAnotherTargetOnce(t *testing.T) {
	files := buildable(map[string]string{"a": "select 1 as id"})
	files["profiles.yml"] = twoTargets
	for _, agrees := range []bool{false, true} {
		options := picking(map[bool]string{true: "Build on prod"}[agrees])
		options.Initialization = lsp.Settings{Target: "prod"}
		client := serve(t, files, options)
		click(t, client, "models/a.sql", "Build this model")
		click(t, client, "models/a.sql", "Build this model")
		_, err := os.Stat(client.OnDisk("prod.db"))
		if asked := strings.Count(messages(client), "not the profile's default"); agrees != (err == nil) || agrees != (asked == 1) {
			t.Errorf("agreeing %v: asked %d times, and the database: %v", agrees, asked, err)
		}
	}
}

func TestAJobAsksAboutAnotherTarget(t *testing.T) {
	files := buildable(map[string]string{"a": "select 1 as id"})
	files["profiles.yml"], files["jobs/main.yml"] = twoTargets, "jobs:\n  main:\n    targets: [a]\n"
	for choice, writes := range map[string]bool{"": false, "Build on prod": true} {
		options := picking(choice)
		options.Initialization = lsp.Settings{Target: "prod"}
		client := serve(t, files, options)
		click(t, client, "jobs/main.yml", "Run")
		wantText(t, messages(client), "not the profile's default")
		if _, err := os.Stat(client.OnDisk("prod.db")); writes != (err == nil) {
			t.Errorf("choosing %q, the database: %v", choice, err)
		}
	}
}

func TestAPanelIsToldThatAFileHasNoRows(t *testing.T) {
	files := buildable(nil)
	files["macros/one.sql"] = "{% macro one() %}1{% endmacro %}"
	client := serve(t, files, lsptest.Options{})
	for _, method := range []string{lsp.MethodPreview, lsp.MethodCompare} {
		err := client.Call(t.Context(), method, lsp.Target{URI: client.URI("macros/one.sql")}, nil)
		if err == nil || !strings.Contains(err.Error(), "this file holds no model") {
			t.Errorf("%s: got the error %v", method, err)
		}
	}
}

func TestABuildAsksAboutOtherUnsavedFiles(t *testing.T) {
	files := buildable(map[string]string{"a": "select 1 as id", "other": "select 1 as id"})
	files["dbt_project.yml"] += "models:\n  +materialized: incremental\n"
	for choice, want := range map[string]string{"": "null", "Use the saved text": `"pass":1`, "Use the unsaved text": "--full-refresh"} {
		client := serve(t, files, picking(choice))
		must(t, client.SetText(t.Context(), "models/a.sql", "select 2 as id"))
		must(t, client.SetText(t.Context(), "models/other.sql", "select 2 as id"))
		wantText(t, click(t, client, "models/a.sql", "Build this model")+messages(client), `"pass":1`, "!Unsaved")
		must(t, client.SetText(t.Context(), "dbt_project.yml", minimalProject))
		answer := click(t, client, "models/a.sql", "Build this model")
		wantText(t, answer+map[bool]string{true: "null"}[answer == ""]+messages(client), want, "Unsaved changes in dbt_project.yml")
	}
}

func TestOneClickShowsTheRowsThatFailed(t *testing.T) {
	files := buildable(map[string]string{"a": "{{ config(materialized='table') }} select 1 as id"})
	files["models/schema.yml"] = "models:\n- name: a\n  columns:\n  - name: id\n    data_tests: [unique]\n"
	client := serve(t, files, picking("Show failing rows"))
	click(t, client, "models/a.sql", "Build this model")
	must(t, client.SetText(t.Context(), "models/a.sql", "{{ config(materialized='table') }} select 42 as id union all select 42"))
	click(t, client, "models/a.sql", "Build this model")
	wantText(t, awaitShown(t, client), "42")

	// The old table passes, but the model is still broken.
	wantText(t, click(t, client, "models/schema.yml", "Run unique")+findings(client)+messages(client), `"pass":1`, "test-failed", "out of date")
	var actions []protocol.CodeAction
	at := strings.Index(files["models/schema.yml"], "unique")
	must(t, client.Call(t.Context(), protocol.MethodTextDocumentCodeAction, client.Over("models/schema.yml", text.SpanOf(at, at)), &actions))
	var rows json.RawMessage
	must(t, client.Execute(t.Context(), actions[0].Command, &rows))
	wantText(t, string(rows), `"rows":[[42,2]]`)

	must(t, client.SetText(t.Context(), "models/a.sql", "{{ config(materialized='table') }} select 42 as id"))
	click(t, client, "models/a.sql", "Build this model")
	wantText(t, findings(client)+click(t, client, "models/schema.yml", "Show failing rows"), "!test-failed", `"rows":[]`)
}

func TestRowsThatOnlyTheStoredTableHasAreShown(t *testing.T) {
	files := buildable(map[string]string{"log": "{{ config(materialized='incremental') }} select 5 as id"})
	client := serve(t, files, lsptest.Options{})
	click(t, client, "models/log.sql", "Build this model")
	click(t, client, "models/log.sql", "Build this model")
	must(t, client.SetText(t.Context(), "models/schema.yml", "models: [{name: log, columns: [{name: id, data_tests: [unique]}]}]"))
	click(t, client, "models/log.sql", "Test")
	wantText(t, click(t, client, "models/schema.yml", "Show failing rows"), `"rows":[[5,2]]`)
}

func TestNotBuiltYetGoesWhenTheModelIsBuilt(t *testing.T) {
	client := serve(t, buildable(map[string]string{
		"a": "select 1 as id", "b": "select 1 as id", "c": "select id from {{ ref('a') }} join {{ ref('b') }} using (id)",
	}), lsptest.Options{})
	click(t, client, "models/c.sql", "Build this model")
	click(t, client, "models/a.sql", "Build this model")
	wantText(t, findings(client), "'b' is not built yet", "!'a' is not built yet")
}

func TestTheLensKnowsThatTheDatabaseIsGone(t *testing.T) {
	client := serve(t, buildable(map[string]string{"a": "select 1 as id"}), lsptest.Options{})
	click(t, client, "models/a.sql", "Build this model")
	must(t, os.Remove(client.OnDisk("shop.db")))
	wantText(t, lensTitles(t, client, "models/a.sql"), "the database file is gone", "!up to date")
	click(t, client, "models/a.sql", "Build this model")
	wantText(t, lensTitles(t, client, "models/a.sql"), "up to date")
}

func TestAnErrorWithNoPositionSaysSo(t *testing.T) {
	client := serve(t, buildable(map[string]string{"a": "{{ config(materialized='table') }}\nselect\n  abs(-9223372036854775807 - 1) as n"}), lsptest.Options{})
	click(t, client, "models/a.sql", "Build this model")
	found, _ := json.Marshal(client.Heard().Diagnostics)
	wantText(t, string(found), "overflow", "The engine gave no position")
}

func TestADoubleClickBuildsOnce(t *testing.T) {
	client := serve(t, buildable(map[string]string{"slow": endless}), lsptest.Options{})
	go func() {
		_ = client.Click(context.WithoutCancel(t.Context()), "models/slow.sql", "Build this model", nil)
	}()
	must(t, client.Await(t.Context(), func(heard *lsptest.Heard) bool { return len(heard.Progress) > 1 }))
	// A second build would wait for the first, which never ends.
	click(t, client, "models/slow.sql", "Build this model")
	if begun := slices.DeleteFunc(client.Heard().Progress, func(progress lsptest.Progress) bool { return progress.Kind != "begin" }); len(begun) != 1 {
		t.Errorf("%d builds began", len(begun))
	}
}
