// Package endtoend tests the real binary over stdio, with DuckDB and with real Neovim.
package endtoend

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runnel/analysis/text"
	"runnel/lsp/lsptest"
)

const sample = "../../testdata/projects/library"

// binary is the one that RUNNEL names, or else one built for these tests.
var binary = os.Getenv("RUNNEL")

func TestMain(m *testing.M) {
	if binary == "" {
		dir, err := os.MkdirTemp("", "runnel")
		if err != nil {
			log.Fatal(err)
		}
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "runnel.exe")
		if output, err := exec.Command("go", "build", "-o", binary, "runnel/cmd/runnel").CombinedOutput(); err != nil {
			log.Panicf("%v\n%s", err, output)
		}
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func copyOf(t *testing.T, project string) string {
	root := filepath.Join(t.TempDir(), "project")
	must(t, os.CopyFS(root, os.DirFS(project)))
	return root
}

// chosenProject serves a copy of the folder that RUNNEL_PROJECT names, with the settings in RUNNEL_SETTINGS, or else of our sample.
func chosenProject(t *testing.T) *lsptest.Client {
	return start(t, copyOf(t, cmp.Or(os.Getenv("RUNNEL_PROJECT"), sample)), cmp.Or(os.Getenv("RUNNEL_SETTINGS"), "{}"))
}

func start(t *testing.T, root, settings string) *lsptest.Client {
	ctx := context.WithoutCancel(t.Context())
	command := exec.Command(binary, "lsp", "--stdio")
	command.Stderr = os.Stderr
	client, err := lsptest.Exec(ctx, command, lsptest.Options{Root: root, Initialization: json.RawMessage(settings)})
	must(t, err)
	t.Cleanup(func() {
		for _, logged := range client.Heard().Logs {
			if strings.HasPrefix(logged, "panic") {
				t.Error(logged)
			}
		}
		must(t, client.Close(ctx))
	})
	must(t, client.Settle(ctx, "."))
	return client
}

func runnel(t *testing.T, root string, args ...string) []byte {
	t.Helper()
	output, err := exec.Command(binary, append(args, "--project-dir", root)...).Output()
	if err != nil {
		t.Fatalf("runnel %s: %v\n%.2000s", args, err, output)
	}
	return output
}

func retype(t *testing.T, client *lsptest.Client, path, old, typed string) {
	t.Helper()
	at := strings.Index(client.Text(path), old)
	must(t, client.Replace(t.Context(), path, text.SpanOf(at, at+len(old)), typed))
	must(t, client.Settle(t.Context(), path))
}

func TestDiagnosticsAndHover(t *testing.T) {
	client := start(t, copyOf(t, sample), "{}")
	const staging, loans, activity = "models/staging/stg_loans.sql", "models/marts/loans.sql", "models/marts/member_activity.sql"
	for _, slip := range []struct{ path, old, typed, want string }{
		{loans, "'stg_branches'", "'stg_branchs'", "«stg_branchs» unknown-ref: Unknown model 'stg_branchs'. Did you mean 'stg_branches'?"},
		{staging, "cents_to_units(", "cents_to_unit(", "Did you mean 'cents_to_units'?"},
		{staging, "'raw_loans'", "'loans'", "stg_loans → loans → int_loan_lengths → stg_loans"},
		{staging, " }} as fine", " }} as penalty", "models/marts/loans.sql:15:13 «fine» unknown-column"},
		{staging, "'fine_cents') }}", "'fine_cents' }}", "jinja-syntax"},
		{activity, "group by member_id", "group member_id", "sql-syntax"},
		{"models/marts/marts.yml", "models:", "models: [", "yaml-syntax"},
	} {
		retype(t, client, slip.path, slip.old, slip.typed)
		wantText(t, strings.Join(client.Findings(), "\n"), slip.want)
		if retype(t, client, slip.path, slip.typed, slip.old); len(client.Findings()) > 0 {
			t.Errorf("after undoing %q: %q", slip.typed, client.Findings())
		}
	}
	trace, err := client.Hover(t.Context(), activity, strings.LastIndex(client.Text(activity), "total_fines"))
	must(t, err)
	wantText(t, trace, "AGGREGATED [`loans.fine`]", "DIRECT [`stg_loans.fine`]", "DERIVED [`raw_loans.fine_cents`]")
}

// No message tells the server of these changes.
func TestServerWatchesTheDisk(t *testing.T) {
	client := start(t, copyOf(t, sample), "{}")
	write := func(path, content string) error { return os.WriteFile(client.OnDisk(path), []byte(content), 0o644) }
	move := func(from, to string) error { return os.Rename(client.OnDisk(from), client.OnDisk(to)) }
	git := func(args ...string) error {
		command := exec.Command("git", append([]string{"-C", client.Root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		return command.Run()
	}
	await := func(change error, path string, codes ...string) {
		t.Helper()
		must(t, change)
		must(t, client.AwaitCodes(t.Context(), path, codes...))
	}
	must(t, errors.Join(git("init", "-b", "clean"), git("add", "."), git("commit", "-m", "clean"), git("switch", "-c", "work")))
	must(t, os.MkdirAll(client.OnDisk("models/new/deep"), 0o755))
	await(write("models/new/deep/a.sql", "select one from {{ ref('b') }}"), "models/new/deep/a.sql", "unknown-ref")
	await(write("models/new/b.sql", "select 1 as one"), "models/new/deep/a.sql")
	await(errors.Join(write("models/new/b.tmp", "select 1 as c"), move("models/new/b.tmp", "models/new/b.sql")), "models/new/deep/a.sql", "unknown-column")
	await(move("models/new", "models/moved"), "models/moved/deep/a.sql", "unknown-column")
	await(nil, "models/new/deep/a.sql")
	await(os.Remove(client.OnDisk("models/moved/b.sql")), "models/moved/deep/a.sql", "unknown-ref")
	await(errors.Join(git("add", "."), git("commit", "-m", "work"), git("switch", "clean")), "models/moved/deep/a.sql")
	await(git("switch", "work"), "models/moved/deep/a.sql", "unknown-ref")
}

func TestLensBuilds(t *testing.T) {
	for engine, profiles := range map[string]string{"duckdb": "", "sqlite": "sqlite"} {
		t.Run(engine, func(t *testing.T) {
			client := start(t, copyOf(t, sample), `{"profilesDir": "`+profiles+`"}`)
			const loans = "models/marts/loans.sql"
			click := func(title string) string {
				var answer json.RawMessage
				must(t, client.Click(t.Context(), loans, title, &answer))
				return string(answer) + strings.Join(client.Findings(), "\n")
			}
			wantText(t, click("Build this model"), `"code":"missing-upstream"`, "missing-upstream:")
			wantText(t, click("Build with upstream"), `"name":"raw_loans"`, `"error":0,"skip":0`)
			wantText(t, click("Build this model"), `"name":"loans"`, `"error":0,"skip":0`)
			if progress := client.Heard().Progress; progress[0].Title != "Building loans" || progress[len(progress)-1].Kind != "end" {
				t.Errorf("the progress was %+v", progress)
			}
			retype(t, client, loans, "lengths.fine\n", "nonesuch(lengths.fine) as fine\n")
			wantText(t, click("Build this model"), loans+":15:5 «nonesuch» build-error")

			// Another process can write, so the server has let go of the database.
			shell := []string{"build", "--select", "raw_loans"}
			if engine == "sqlite" {
				shell = append(shell, "--profiles-dir", client.OnDisk("sqlite"))
			}
			runnel(t, client.Root, shell...)
		})
	}
}

func TestPreviewKeepsEveryDigit(t *testing.T) {
	client := start(t, copyOf(t, sample), `{"previewLimit": 1}`)
	const model = "models/marts/loans.sql"
	must(t, client.SetText(t.Context(), model, "select 7 as a, 9007199254740993 as b, 2.50::decimal(9,2) as c, [9007199254740993] as d from range(2)"))
	var rows json.RawMessage
	must(t, client.Call(t.Context(), "runnel/preview", lsptest.Params{"uri": client.URI(model)}, &rows))
	wantText(t, string(rows), `"rows":[[7,"9007199254740993","2.50","[9007199254740993]"]]`, `"truncated":true`)
}

func TestNeovim(t *testing.T) {
	nvim := os.Getenv("RUNNEL_NVIM")
	if nvim == "" {
		t.Skip("set RUNNEL_NVIM to Neovim 0.12 or later")
	}
	// The set-up is the one that the manual gives.
	manual, err := os.ReadFile("../../docs/editors.md")
	must(t, err)
	_, setUp, _ := strings.Cut(string(manual), "```lua\n")
	setUp, _, _ = strings.Cut(setUp, "```")
	home := t.TempDir()
	must(t, errors.Join(os.WriteFile(filepath.Join(home, "init.lua"), []byte(setUp), 0o644), os.Symlink(binary, filepath.Join(home, "runnel"))))
	journey, err := filepath.Abs("neovim.lua")
	must(t, err)
	command := exec.CommandContext(t.Context(), nvim, "--clean", "--headless", "-n", "-l", journey, filepath.Join(home, "init.lua"),
		filepath.Join(filepath.Dir(journey), "../../docs/formatting.md"))
	command.Dir = copyOf(t, sample)
	command.Env = append(os.Environ(), "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home, "PATH="+home+string(os.PathListSeparator)+os.Getenv("PATH"))
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
