package incremental

import (
	"fmt"
	"strings"
	"testing"

	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/cmd/bench/generate"
)

// These tests guard speed with counts of work, which do not depend on the clock.

func TestAnEditCostsWhatItChanges(t *testing.T) {
	generated := generate.New(generate.Spec{Models: 60, Shape: generate.FanOut})
	hub, schema := generated.Models[0], "models/area_0/schema.yml"
	const testsInSchema = 40
	for _, c := range []struct {
		name, path, old, new string
		rendered, analysed   int
	}{
		{"columns kept", hub.Path, "where id is not null", "where id > 0", 1, 1},
		{"a comment", hub.Path, "with base", "-- note\nwith base", 1, 1},
		// The children select named columns, so their own signatures stay.
		{"a column added", hub.Path, "select * from final", "select *, 1 as one from final", 1, 60},
		{"an unused macro", "macros/tidy.sql", "'trim'", "'ltrim'", 0, 0},
		{"a macro that all call", generate.MacroFile, "round(", "round( ", 60, 60},
		{"a line above the models in YAML", schema, "version: 2", "# note\nversion: 2", 20 + testsInSchema, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := openSession(t, generated.Files)
			work := s.workOf(func() { s.edit(c.path, strings.Replace(generated.Files[c.path], c.old, c.new, 1)) })
			if work["parsing"] != 1 || work["rendering"] != c.rendered || work["analysis"] != c.analysed {
				t.Errorf("the work was %v, want 1 parsed, %d rendered and %d analysed", work, c.rendered, c.analysed)
			}
			s.await()
		})
	}
}

func TestTypingInADocsBlockShowsOnlyWhatItMayChange(t *testing.T) {
	const docs, block = "models/docs.md", "{% docs fee %}A fee.{% enddocs %}"
	generated := generate.New(generate.Spec{Models: 100})
	generated.Files[docs] = block
	generated.Files["models/area_0/schema.yml"] += "      - name: id\n        description: \"{{ doc('fee') }}\"\n"
	s := openSession(t, generated.Files)
	if work := s.workOf(func() { s.edit(docs, strings.Replace(block, "A fee", "The fee", 1)) }); work["showing"] != 1 {
		t.Errorf("for a block's text the work was %v, want 1 file shown", work)
	}
	// The user of the block is a model, with its YAML.
	if work := s.workOf(func() { s.edit(docs, strings.Replace(block, "fee", "fees", 1)) }); work["showing"] != 3 {
		t.Errorf("for a block's name the work was %v, want 3 files shown", work)
	}
}

func TestTypingInAMacroCostsTheSameAmongAnyNumber(t *testing.T) {
	allocations := func(macros int) float64 {
		root := t.TempDir()
		from := files{disk{root}, map[string]buffer{"dbt_project.yml": {content: "name: shop"}}}
		for i := range macros {
			from.buffers[fmt.Sprintf("macros/m%d.sql", i)] = buffer{content: fmt.Sprintf("{%% macro m%d() %%}1{%% endmacro %%}", i)}
		}
		c, _ := newCompiler(root, from, project.Options{Home: root}, func(string) {})
		return testing.AllocsPerRun(10, func() {
			from.buffers["macros/m0.sql"] = buffer{content: " " + from.buffers["macros/m0.sql"].content}
			c.update(from, set[string]{"macros/m0.sql": true})
		})
	}
	if few, many := allocations(10), allocations(2000); many > few+10 {
		t.Errorf("a keystroke makes %.0f allocations among 10 macros, and %.0f among 2,000", few, many)
	}
}

func TestOpeningAndSavingCostNoAnalysis(t *testing.T) {
	generated := generate.New(generate.Spec{Models: 10})
	s := openSession(t, generated.Files)
	work := s.workOf(func() {
		for _, path := range []string{generated.Models[0].Path, "dbt_project.yml", generate.MacroFile} {
			s.edit(path, generated.Files[path])
			s.DiskChanged(path)
		}
	})
	if work["rendering"]+work["analysis"] != 0 {
		t.Errorf("the work was %v", work)
	}
}

func TestAllocationsForAModel(t *testing.T) {
	const models, limit = 200, 900
	root := t.TempDir()
	if err := generate.New(generate.Spec{Models: models}).Write(root); err != nil {
		t.Fatal(err)
	}
	each := testing.AllocsPerRun(2, func() {
		s, err := Load(t.Context(), root, project.Options{})
		if err != nil || len(lint.All(s)) > 0 || s.Summary().Resolved != models {
			t.Fatal(err, lint.All(s), s.Summary())
		}
	}) / models
	t.Logf("%.0f allocations for a model", each)
	if each > limit {
		t.Errorf("a cold check makes %.0f allocations for a model; the limit is %d", each, limit)
	}
}
