package affected_test

import (
	"os"
	"testing"
	"testing/fstest"

	"runnel/analysis/affected"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

// YAML has .inf and .nan, which JSON lacks.
func TestAnInfiniteValueHidesNoChange(t *testing.T) {
	const query = "select {{ run_query('select ' ~ var('days')).rows[0][0] if execute else 0 }} as days"
	for name, settings := range map[string]struct{ before, after string }{
		"config": {"vars: {days: 1}\nmodels: {+ceiling: .inf, +sql_header: a}", "vars: {days: 1}\nmodels: {+ceiling: .inf, +sql_header: b}"},
		"vars":   {"vars: {ceiling: .inf, days: 1}", "vars: {ceiling: .inf, days: 2}"},
	} {
		base, head := load(t, settings.before, query), load(t, settings.after, query)
		loans := head.Named(project.Model, "loans")[0]
		if !affected.Nodes(t.Context(), base, head)(loans) {
			t.Errorf("a change to the %s was missed", name)
		}
		if affected.Nodes(t.Context(), load(t, settings.after, query), head)(loans) {
			t.Errorf("the same %s were taken for a change", name)
		}
	}
}

func load(t *testing.T, settings, query string) *snapshot.Snapshot {
	root := t.TempDir()
	files := fstest.MapFS{"dbt_project.yml": {Data: []byte("name: library\n" + settings)}, "models/loans.sql": {Data: []byte(query)}}
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	s, err := incremental.Load(t.Context(), root, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}
