package cube_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runnel/analysis/cube/query"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

// Each edit swaps one word or symbol of a file for another, or for nothing.
func TestAfterAnyEditTheLiveSnapshotEqualsAColdOne(t *testing.T) {
	first := load(t, parse(t, "testdata/lineage.txtar"), "duckdb")
	options := project.Options{Dialect: "duckdb"}
	workspace := incremental.Open(first.Root, options, func(incremental.Update) {})
	defer workspace.Stop()
	paths := []string{"cubes/all.yml", "cubes/all.yml", "cubes/more/extended.yaml", "metrics/all.yml", "models/loans.sql", "models/branches.sql"}
	random, token := rand.New(rand.NewPCG(5, 6)), regexp.MustCompile(`\w+|\S`)
	for version := range 120 {
		path := paths[random.IntN(len(paths))]
		content := first.File(path).Content
		if version%2 == 0 {
			tokens := token.FindAllStringIndex(content, -1)
			old, other := tokens[random.IntN(len(tokens))], tokens[random.IntN(len(tokens))]
			content = content[:old[0]] + strings.Repeat(content[other[0]:other[1]], min(random.IntN(4), 1)) + content[old[1]:]
		}
		workspace.Edit(path, content, int32(version))
		check(t, os.WriteFile(filepath.Join(first.Root, path), []byte(content), 0o600))
		live, err := workspace.Snapshot(t.Context())
		check(t, err)
		cold, err := incremental.Load(t.Context(), first.Root, options)
		check(t, err)
		want := diagnostics(cold) + members(cold)
		if diff := cmp.Diff(want, diagnostics(live)+members(live)); diff != "" || strings.Contains(want, string(diag.InternalError)) {
			t.Fatalf("%s:\n%s\n%s\n%s", path, content, diff, want)
		}
		queryEverything(t, cold)
	}
}

func queryEverything(t *testing.T, s *snapshot.Snapshot) {
	for _, node := range s.Nodes() {
		for _, column := range node.Signature.Columns {
			name := node.Name
			if node.Kind == project.Cube {
				name += "." + column.Name
			}
			compiled, err := query.Compile(t.Context(), s, query.Request{Metrics: []string{name}, By: []string{"branches.key"}})
			if (compiled == nil) == (err == nil) {
				t.Fatalf("%s: got %v and %v", name, compiled, err)
			}
		}
	}
}
