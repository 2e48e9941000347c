package dbtfile_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"runnel/analysis/artifact/dbtfile"
	"runnel/analysis/project"
	"runnel/incremental"
)

type sections map[string]map[string]any

// manifestOf writes the manifest of testdata/shop.txtar, with each file changed by edit.
func manifestOf(t *testing.T, edit func(content string) string) sections {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	must(t, err)
	for i, file := range archive.Files {
		archive.Files[i].Data = []byte(edit(string(file.Data)))
	}
	files, err := txtar.FS(archive)
	must(t, err)
	root := t.TempDir()
	must(t, os.CopyFS(root, files))
	s, err := incremental.Load(t.Context(), root, project.Options{})
	must(t, err)
	var written bytes.Buffer
	must(t, dbtfile.WriteManifest(&written, s, dbtfile.Options{}))
	var manifest sections
	must(t, json.Unmarshal(written.Bytes(), &manifest))
	delete(manifest, "metadata")
	return manifest
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ofTheRun are the fields that differ with the time and the folder.
var ofTheRun = cmp.FilterPath(func(path cmp.Path) bool {
	key, isKey := path.Last().(cmp.MapIndex)
	return isKey && (key.Key().String() == "created_at" || key.Key().String() == "root_path")
}, cmp.Ignore())

// testdata/shop.json is what `dbt parse` of dbt-core 1.11.17 wrote for the project, less the metadata and dbt's own macros and docs.
// The members of each group are sorted.
func TestManifestIsDbts(t *testing.T) {
	t.Parallel()
	recorded, err := os.ReadFile("testdata/shop.json")
	must(t, err)
	var want sections
	must(t, json.Unmarshal(recorded, &want))
	if difference := cmp.Diff(want, manifestOf(t, func(content string) string { return content }), ofTheRun); difference != "" {
		t.Errorf("-dbt +runnel:\n%s", difference)
	}
}

func TestIDsAndEdgesDoNotRestOnLineEnds(t *testing.T) {
	t.Parallel()
	plain := manifestOf(t, func(content string) string { return content })
	saved := manifestOf(t, func(content string) string { return "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n") })
	if difference := cmp.Diff(plain["parent_map"], saved["parent_map"]); difference != "" {
		t.Errorf("-LF +CRLF:\n%s", difference)
	}
}
