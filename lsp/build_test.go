package lsp_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"

	"runnel/lsp"
	"runnel/lsp/lsptest"
)

const sqliteProfile = "shop: {target: dev, outputs: {dev: {type: sqlite, schema: main, schemas_and_paths: {main: shop.db}}}}\n"

const endless = "{{ config(materialized='table') }} with recursive n as (select 1 as i union all select i + 1 from n) select max(i) as i from n"

func buildable(models map[string]string) map[string]string {
	files := map[string]string{"dbt_project.yml": minimalProject, "profiles.yml": sqliteProfile}
	for name, sql := range models {
		files["models/"+name+".sql"] = sql
	}
	return files
}

func lensTitles(t *testing.T, client *lsptest.Client, path string) string {
	var lenses []protocol.CodeLens
	must(t, client.Call(t.Context(), protocol.MethodTextDocumentCodeLens, client.In(path), &lenses))
	return lines(lenses, func(lens protocol.CodeLens) string { return lens.Command.Title })
}

func TestLookingOpensNoDatabase(t *testing.T) {
	files := buildable(map[string]string{"a": "{% do run_query('create table made (x int)') %} select 1 as one"})
	client := serve(t, files, lsptest.Options{})
	must(t, client.Open(t.Context(), "models/a.sql"))
	wantText(t, hover(t, client, "models/a.sql", "one")+lensTitles(t, client, "models/a.sql"), "a.one", "Build this model", "!Built")
	must(t, client.Click(t.Context(), "models/a.sql", "Compiled SQL", nil))
	if entries, _ := os.ReadDir(client.Root); len(entries) != 3 {
		t.Errorf("the project now holds %v", entries)
	}
}

func TestMissingUpstreamIsOfferedAndHistoryGoesStale(t *testing.T) {
	files := buildable(map[string]string{"a": "select 1 as one", "b": "select one from {{ ref('a') }}"})
	client := serve(t, files, lsptest.Options{Choose: func(_ string, actions []string) string { return actions[0] }})
	must(t, client.Click(t.Context(), "models/b.sql", "Build this model", nil))
	must(t, client.Await(t.Context(), func(heard *lsptest.Heard) bool {
		return slices.ContainsFunc(heard.Messages, func(message string) bool { return strings.Contains(message, "b: PASS=1") })
	}))
	wantText(t, findings(client)+lensTitles(t, client, "models/b.sql"), "!missing-upstream", "Built at", "up to date")
	must(t, client.SetText(t.Context(), "models/a.sql", "select 2 as one"))
	wantText(t, lensTitles(t, client, "models/b.sql"), "stale")
}

func TestBuildErrorLastsUntilItsFileChanges(t *testing.T) {
	client := serve(t, buildable(map[string]string{"a": "select nonesuch(1) as one", "b": "select 1 as one"}), lsptest.Options{})
	must(t, client.Click(t.Context(), "models/a.sql", "Build this model", nil))
	must(t, client.Open(t.Context(), "models/a.sql"))
	must(t, client.SetText(t.Context(), "models/b.sql", "select 2 as one"))
	must(t, client.Settle(t.Context(), "models/a.sql"))
	wantText(t, findings(client), "build-error")
	must(t, client.SetText(t.Context(), "models/a.sql", "select abs(1) as one"))
	must(t, client.AwaitCodes(t.Context(), "models/a.sql"))
}

func TestBuildsCanBeCancelledWhileTheServerAnswers(t *testing.T) {
	for name, cancel := range map[string]func(*lsptest.Client, protocol.ProgressToken, context.CancelFunc) error{
		"request": func(_ *lsptest.Client, _ protocol.ProgressToken, abandon context.CancelFunc) error {
			abandon()
			return nil
		},
		"progress": func(client *lsptest.Client, token protocol.ProgressToken, _ context.CancelFunc) error {
			return client.Notify(t.Context(), protocol.MethodWindowWorkDoneProgressCancel, &protocol.WorkDoneProgressCancelParams{Token: token})
		},
		"command": func(client *lsptest.Client, _ protocol.ProgressToken, _ context.CancelFunc) error {
			return client.Execute(t.Context(), protocol.Command{Command: lsp.CommandCancel}, nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			client := serve(t, buildable(map[string]string{"slow": endless, "quick": "select 1 as one"}), lsptest.Options{})
			ctx, abandon := context.WithCancel(t.Context())
			defer abandon()
			go func() { _ = client.Click(ctx, "models/slow.sql", "Build this model", nil) }()
			must(t, client.Await(t.Context(), func(heard *lsptest.Heard) bool { return len(heard.Progress) > 1 }))
			wantText(t, hover(t, client, "models/quick.sql", "one"), "quick.one")
			must(t, cancel(client, client.Heard().Progress[0].Token, abandon))
			must(t, client.Click(t.Context(), "models/quick.sql", "Build this model", nil))
			must(t, client.Await(t.Context(), func(heard *lsptest.Heard) bool { return len(heard.Messages) == 2 }))
			wantText(t, strings.Join(client.Heard().Messages, "\n")+findings(client), "slow was cancelled", "quick: PASS=1", "!build-error")
		})
	}
}

func TestExitStopsABuild(t *testing.T) {
	client := serve(t, buildable(map[string]string{"slow": endless}), lsptest.Options{})
	go func() {
		_ = client.Click(context.WithoutCancel(t.Context()), "models/slow.sql", "Build this model", nil)
	}()
	// The clean-up, which shuts the server down, would hang if the build went on.
	must(t, client.Await(t.Context(), func(heard *lsptest.Heard) bool { return len(heard.Progress) > 1 }))
}

// TestEverythingAtOnce edits, switches branches, builds and cancels together. It is meant for the race detector.
func TestEverythingAtOnce(t *testing.T) {
	const models, rounds = 12, 30
	path := func(i int) string { return fmt.Sprintf("models/m%d.sql", i) }
	files := buildable(map[string]string{"m0": "select 1 as id, 2 as extra"})
	for i := 1; i < models; i++ {
		files[path(i)] = fmt.Sprintf("select id, extra from {{ ref('m%d') }}", i/2)
	}
	client := serve(t, files, lsptest.Options{})
	git := func(args ...string) error {
		command := exec.Command("git", append([]string{"-C", client.Root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w\n%s", args, err, output)
		}
		return nil
	}
	must(t, errors.Join(git("init", "-b", "one"), git("add", "."), git("commit", "-m", "one"), git("switch", "-c", "two")))
	must(t, errors.Join(os.Remove(client.OnDisk(path(2))), os.Mkdir(client.OnDisk("models/new"), 0o755)))
	must(t, os.WriteFile(client.OnDisk("models/new/added.sql"), []byte("select missing from {{ ref('m1') }}"), 0o644))
	must(t, errors.Join(git("add", "models"), git("commit", "-m", "two")))

	var actors sync.WaitGroup
	for seed, act := range []func(*rand.Rand, int) error{
		func(_ *rand.Rand, round int) error { return git("switch", []string{"one", "two"}[round%2]) },
		func(random *rand.Rand, _ int) error {
			file := path(3 + random.IntN(models-3))
			err := client.SetText(t.Context(), file, strings.Replace(files[file], "extra", []string{"1 as other", "extra +", "extra"}[random.IntN(3)], 1))
			return errors.Join(err, client.Call(t.Context(), protocol.MethodTextDocumentCompletion, client.At(file, len("select ")), nil))
		},
		func(random *rand.Rand, _ int) error {
			// A build may well be cancelled, or find its model gone.
			target := lsp.Target{URI: client.URI(path(random.IntN(models))), Upstream: true}
			_ = client.Call(t.Context(), protocol.MethodWorkspaceExecuteCommand, lsptest.Params{"command": lsp.CommandBuild, "arguments": []any{target}}, nil)
			return nil
		},
		func(*rand.Rand, int) error {
			return errors.Join(client.Settle(t.Context(), path(0)), client.Execute(t.Context(), protocol.Command{Command: lsp.CommandCancel}, nil))
		},
	} {
		actors.Go(func() {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			for round := range rounds {
				if err := act(random, round); err != nil {
					t.Error(err)
				}
			}
		})
	}
	actors.Wait()

	for _, open := range client.OpenPaths() {
		must(t, client.Save(t.Context(), open))
	}
	// The watcher reports changes in order, so it has caught up once it has seen one more.
	must(t, os.WriteFile(filepath.Join(client.Root, "models", "last.sql"), []byte("select * from {{ ref('nowhere') }}"), 0o644))
	must(t, client.AwaitCodes(t.Context(), "models/last.sql", "unknown-ref"))
	cold := connect(t, lsptest.Options{Root: client.Root})
	must(t, errors.Join(client.Settle(t.Context(), path(0)), cold.Settle(t.Context(), path(0))))
	live := slices.DeleteFunc(client.Findings(), func(finding string) bool {
		return strings.Contains(finding, "build-error") || strings.Contains(finding, "missing-upstream")
	})
	if difference := cmp.Diff(cold.Findings(), live); difference != "" {
		t.Errorf("-cold +live:\n%s", difference)
	}
}
