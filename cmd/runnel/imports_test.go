package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers is the order of ARCHITECTURE.md: a package imports its own layer and those after it.
var layers = []string{"cmd", "lsp", "runner", "incremental", "analysis", "alloc", "testdata"}

// confined are the imports that only some packages may have, by prefix.
var confined = map[string][]string{
	"go.lsp.dev/":                        {"runnel/lsp", "runnel/cmd/bench"},
	"github.com/modelcontextprotocol/":   {"runnel/lsp/mcp"},
	"database/sql":                       {"runnel/runner/engine", "runnel/runner/history", "runnel/cmd/bench"},
	"github.com/duckdb/":                 {"runnel/runner/engine/duckdb", "runnel/cmd/bench"},
	"github.com/mattn/go-sqlite3":        {"runnel/runner/engine/sqlite", "runnel/runner/history"},
	"github.com/jackc/pgx":               {"runnel/runner/engine/postgres", "runnel/runner/engine/redshift"},
	"github.com/snowflakedb/":            {"runnel/runner/engine/snowflake"},
	"google.golang.org/api":              {"runnel/runner/engine/bigquery"},
	"runnel/alloc":                       {"runnel/cmd/runnel"},
	"runnel/runner/engine/snowflake":     {"runnel/cmd/runnel"},
	"runnel/runner/engine/bigquery":      {"runnel/cmd/runnel"},
	"github.com/trinodb/trino-go-client": {"runnel/runner/engine/trino"},
}

// impure are the ways to reach the machine, which analysis must not have.
var impure = []string{"os", "os/exec", "net", "net/http", "syscall", "io/ioutil"}

func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "runnel/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(path string) int { return slices.Index(layers, strings.Split(path, "/")[1]) }
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		importer := fields[0]
		if layerOf(importer) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, imported := range fields[1:] {
			if strings.HasPrefix(imported, "runnel/") && layerOf(imported) < layerOf(importer) {
				t.Errorf("%s imports %s, from a layer above it", importer, imported)
			}
			if strings.HasPrefix(importer, "runnel/analysis") && !strings.HasSuffix(importer, "test") && slices.Contains(impure, imported) {
				t.Errorf("%s imports %s, but analysis is pure", importer, imported)
			}
			if importer == "runnel/lsp/live" && (imported == "runnel/lsp" || strings.HasPrefix(imported, "go.lsp.dev/")) {
				t.Errorf("%s imports %s, but serves any protocol", importer, imported)
			}
			for prefix, allowed := range confined {
				if strings.HasPrefix(imported, prefix) && !slices.ContainsFunc(allowed, func(owner string) bool { return strings.HasPrefix(importer, owner) }) {
					t.Errorf("%s imports %s, which belongs to %v", importer, imported, allowed)
				}
			}
		}
	}
}
