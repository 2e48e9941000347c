package endtoend

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"
	"golang.org/x/tools/txtar"

	"runnel/lsp/lsptest"
)

// TestRenamesKeepTheProject renames random columns, models and macros in a project with stored history. After each,
// a build must give the same values and each selector as many nodes. Where dbt is at hand, it must parse the project too.
func TestRenamesKeepTheProject(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	root := t.TempDir()
	must(t, os.CopyFS(root, files))
	// The second load changes one order and lacks another, so only the stored tables still know the first.
	runnel(t, root, "build")
	must(t, os.Rename(path.Join(root, "later_orders.csv"), path.Join(root, "seeds/raw_orders.csv")))
	want := builtValues(t, root)

	client, random, parse := start(t, root, "{}"), rand.New(rand.NewPCG(setting(t, "RUNNEL_SEED", 1), 0)), dbtParser(t, root)
	findings, made := countByCode(client), map[string]int{}
	for n := range int(setting(t, "RUNNEL_RENAMES", 12)) {
		kind := []string{"property", "class", "property", "macro"}[n%4]
		file, at := randomName(t, client, random, kind)
		step := fmt.Sprintf("rename %d, at %s:%d:%d", n, file, at.Line+1, at.Character+1)
		if err := renameAndSave(t, client, file, at, fmt.Sprint("renamed_", n)); err != nil {
			t.Logf("%s: %v", step, err)
			continue
		}
		made[kind]++
		if difference := cmp.Diff(findings, countByCode(client)); difference != "" {
			t.Fatalf("%s gave %q", step, client.Findings())
		}
		if difference := cmp.Diff(want, builtValues(t, root)); difference != "" {
			t.Fatalf("%s changed the build:\n%s", step, difference)
		}
		if err := parse(); err != nil {
			t.Fatalf("after %s, dbt parse: %v", step, err)
		}
	}
	if t.Logf("made: %v", made); len(made) < 3 {
		t.Error("some kind of name was never renamed")
	}
}

func setting(t *testing.T, variable string, usual uint64) uint64 {
	if written := os.Getenv(variable); written != "" {
		_, err := fmt.Sscan(written, &usual)
		must(t, err)
	}
	return usual
}

// randomName picks a semantic token of one type from any SQL or YAML file.
func randomName(t *testing.T, client *lsptest.Client, random *rand.Rand, kind string) (string, protocol.Position) {
	var files []string
	must(t, fs.WalkDir(os.DirFS(client.Root), ".", func(file string, _ fs.DirEntry, err error) error {
		if file == "target" || file == ".runnel" {
			return fs.SkipDir
		}
		if path.Ext(file) == ".sql" || path.Ext(file) == ".yml" && path.Base(file)[0] != '.' {
			files = append(files, file)
		}
		return err
	}))
	for {
		file := files[random.IntN(len(files))]
		if names := namesIn(t, client, file, kind); len(names) > 0 {
			return file, names[random.IntN(len(names))]
		}
	}
}

// renameAndSave returns the reason for a refusal.
func renameAndSave(t *testing.T, client *lsptest.Client, file string, at protocol.Position, newName string) error {
	var edit protocol.WorkspaceEdit
	err := client.Call(t.Context(), protocol.MethodTextDocumentRename, lsptest.With(lsptest.With(client.In(file), "position", at), "newName", newName), &edit)
	if lsptest.IsRefusal(err) {
		return err
	}
	must(t, errors.Join(err, client.Apply(t.Context(), &edit)))
	for _, open := range client.OpenPaths() {
		must(t, errors.Join(client.Save(t.Context(), open), client.CloseFile(t.Context(), open)))
	}
	must(t, client.Settle(t.Context(), "."))
	return nil
}

// builtValues builds, with no full refresh, and describes the result in a way that no name decides.
func builtValues(t *testing.T, root string) []string {
	var report struct {
		Summary json.RawMessage
		Results []struct {
			Name string
			Kind string `json:"resource_type"`
		}
	}
	must(t, json.Unmarshal(runnel(t, root, "build", "--json"), &report))
	var queries []string
	for _, result := range report.Results {
		if slices.Contains([]string{"model", "seed", "snapshot"}, result.Kind) {
			queries = append(queries, fmt.Sprintf("select string_agg(r, '; ' order by r) from (select concat_ws('|', *columns(*)) as r from {{ ref('%s') }})", result.Name))
		}
	}
	var table struct{ Rows [][]string }
	must(t, json.Unmarshal(runnel(t, root, "show", "--json", "--inline", strings.Join(queries, " union all ")), &table))
	values := append(slices.Sorted(slices.Values(slices.Concat(table.Rows...))), string(report.Summary))
	for _, selector := range []string{"near", "spelled_out"} {
		values = append(values, fmt.Sprint(selector, strings.Count(string(runnel(t, root, "ls", "--selector", selector)), "\n")))
	}
	return values
}

// dbtParser gives a function that runs `dbt parse`. It does nothing unless RUNNEL_TEST_DBT names dbt.
func dbtParser(t *testing.T, root string) func() error {
	dbt, scratch := os.Getenv("RUNNEL_TEST_DBT"), t.TempDir()
	return func() error {
		if dbt == "" {
			return nil
		}
		command := exec.CommandContext(t.Context(), dbt, "parse", "--no-partial-parse", "--target-path", scratch, "--log-path", scratch)
		command.Dir = root
		if output, err := command.CombinedOutput(); err != nil || strings.Contains(string(output), "Did not find matching node") {
			return fmt.Errorf("%w\n%s", err, output)
		}
		return nil
	}
}
