package cube_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialects"
	"runnel/incremental"
)

var update = flag.Bool("update", false, "rewrite each case's want")

// TestCases lays each archive in testdata over the shared models. Its last file, want, lists the diagnostics and
// then the members of every cube and metric with their lineage.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := parse(t, path)
			s := load(t, archive, "duckdb")
			got, want := diagnostics(s)+members(s), &archive.Files[len(archive.Files)-1]
			if *update {
				want.Data = []byte(got)
				check(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSoundCubesHaveNoErrorInAnyDialect(t *testing.T) {
	for _, d := range append([]*dialect.Dialect{dialects.Any}, dialects.All...) {
		if found := diagnostics(load(t, parse(t, "testdata/lineage.txtar"), d.Name)); found != "" {
			t.Errorf("%s:\n%s", d, found)
		}
	}
}

func parse(t *testing.T, path string) *txtar.Archive {
	archive, err := txtar.ParseFile(path)
	check(t, err)
	return archive
}

func load(t *testing.T, archive *txtar.Archive, dialectName string) *snapshot.Snapshot {
	root := t.TempDir()
	for _, layer := range []*txtar.Archive{parse(t, "testdata/shared/models.txtar"), archive} {
		files, err := txtar.FS(layer)
		check(t, err)
		check(t, os.CopyFS(root, files))
	}
	s, err := incremental.Load(t.Context(), root, project.Options{Dialect: dialectName})
	check(t, err)
	return s
}

func diagnostics(s *snapshot.Snapshot) string {
	var out strings.Builder
	for _, d := range lint.All(s) {
		content := s.File(d.File).Content
		line := strings.Count(content[:d.Span.Start], "\n") + 1
		fmt.Fprintf(&out, "%s:%d %s %s %q: %s\n", d.File, line, d.Severity, d.Code, d.Span.In(content), d.Message)
		if d.Help != "" {
			fmt.Fprintf(&out, "\t%s\n", d.Help)
		}
	}
	return out.String()
}

func members(s *snapshot.Snapshot) string {
	var out strings.Builder
	for _, node := range s.Nodes() {
		if node.Kind.IsRelation() || len(lint.File(s, node.File())) > 0 {
			continue
		}
		fmt.Fprint(&out, s.PublicID(node), " reads")
		for _, parent := range s.Lookup(node.Parents) {
			fmt.Fprint(&out, " ", s.PublicID(parent))
		}
		for i, column := range node.Signature.Columns {
			fmt.Fprint(&out, "\n\t", strings.TrimSpace(column.Name+" "+column.Type.String()))
			for _, origin := range node.Lineage.Columns[i].From {
				fmt.Fprintf(&out, " <- %s.%s %s", s.PublicID(s.Origin(origin.Node)), origin.Column, origin.Kind)
			}
		}
		out.WriteString("\n")
	}
	return out.String()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
