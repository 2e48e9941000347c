package lint_test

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
	"runnel/incremental"
)

var update = flag.Bool("update", false, "rewrite the expected results")

// Each case is a project, and last a file "want" with its relations' columns and all its diagnostics.
func TestProjects(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range cases {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want, got := &archive.Files[len(archive.Files)-1], report(load(t, archive))
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if difference := cmp.Diff(string(want.Data), got); difference != "" {
				t.Errorf("(-want +got):\n%s", difference)
			}
		})
	}
}

func TestAFixInASettingLeavesLongerNamesAlone(t *testing.T) {
	const model = "{{ config(materialized='incremental', unique_key=['dya', 'order_dya']) }} select 1 as day, 2 as order_dya"
	found := lint.All(load(t, txtar.Parse([]byte("-- dbt_project.yml --\nname: shop\n-- models/keyed.sql --\n"+model))))
	if len(found) != 1 || len(found[0].Fixes) != 1 {
		t.Fatalf("got %v, want one finding with a fix", found)
	}
	fix := found[0].Fixes[0]
	if got := model[:fix.Span.Start] + fix.NewText + model[fix.Span.End:]; !strings.Contains(got, "['day', 'order_dya']") {
		t.Errorf("the fix gives %s", got)
	}
}

func load(t *testing.T, archive *txtar.Archive) *snapshot.Snapshot {
	root := t.TempDir()
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(root, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	s, err := incremental.Load(t.Context(), root, project.Options{Home: root})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func report(s *snapshot.Snapshot) string {
	var lines strings.Builder
	for _, node := range s.Nodes() {
		if !node.Kind.IsRelation() {
			continue
		}
		var columns []string
		for _, column := range node.Signature.Columns {
			columns = append(columns, column.Name)
		}
		if !node.Signature.Closed {
			columns = append(columns, "...")
		}
		fmt.Fprintf(&lines, "%s(%s)\n", s.PublicID(node), strings.Join(columns, ", "))
	}
	for _, d := range lint.All(s) {
		fmt.Fprintf(&lines, "%s «%s» %s[%s] %s\n", d.File, d.Span.In(s.File(d.File).Lines().Content()), d.Severity, d.Code, d.Message)
	}
	return lines.String()
}
