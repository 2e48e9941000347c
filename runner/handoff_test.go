package runner

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	compiler "runnel/incremental"
	"runnel/runner/deferral"
	"runnel/runner/engine/all"
)

// loadForDbt compiles a project on a warehouse with no driver, whose dbt is a shell script. "tangerine" and "clementine" are its secrets.
func loadForDbt(t *testing.T, script string) *snapshot.Snapshot {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for dbt is a shell script")
	}
	root := t.TempDir()
	for name, content := range map[string]string{
		"dbt_project.yml":  "name: shop\nprofile: test\n",
		"profiles.yml":     "test: {target: dev, outputs: {dev: {type: databricks, catalog: c, schema: d, token: clementine}, prod: {type: databricks, catalog: c, schema: p}}}\n",
		"models/m.sql":     "select 1 as n",
		"macros/greet.sql": "{% macro greet() %}{% endmacro %}",
		"bin/dbt":          "#!/bin/sh\n" + script,
	} {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o750))
		must(t, os.WriteFile(path, []byte(content), 0o700))
	}
	s, err := compiler.Load(t.Context(), root, project.Options{Env: map[string]string{"RUNNEL_DBT": "bin/dbt", "DBT_ENV_SECRET_HOST": "tangerine"}})
	must(t, err)
	return s
}

func TestAResultThatDbtCorrectsShowsNoSecret(t *testing.T) {
	s := loadForDbt(t, `
echo '{"info": {"name": "NodeFinished"}, "data": {"node_info": {"unique_id": "model.shop.m"}, "run_result": {"status": "success"}}}'
while [ "$1" != --target-path ]; do shift; done
echo '{"results": [{"unique_id": "model.shop.m", "status": "error", "message": "no route to tangerine with clementine"}]}' > "$2/run_results.json"
exit 1`)
	if got := build(t, s, Options{}).Results[0].Message; got != "no route to ***** with *****" {
		t.Errorf("got %q", got)
	}
}

func TestWhyDbtStoppedShowsNoSecret(t *testing.T) {
	s := loadForDbt(t, `echo '{"info": {"name": "MainEncounteredError", "msg": "no route to tangerine"}}'; exit 2`)
	prod, err := deferral.Load(t.Context(), s, deferral.Options{Target: "prod"})
	must(t, err)
	for _, baseline := range []*deferral.Baseline{nil, prod} {
		_, err := Build(t.Context(), s, Options{Open: all.Open, Nodes: s.Nodes(), Defer: baseline})
		if err == nil || !strings.Contains(err.Error(), "no route to *****") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnOperationPrintsEveryLineAndNoSecret(t *testing.T) {
	s := loadForDbt(t, `printf 'no route to tangerine\nlast words'`)
	var printed []string
	_, err := RunOperation(t.Context(), s, Options{Open: all.Open}, Operation{Macro: "greet", Print: func(line string) { printed = append(printed, line) }})
	must(t, err)
	if want := []string{"no route to *****", "last words"}; !slices.Equal(printed, want) {
		t.Errorf("got %q, want %q", printed, want)
	}
}
