package incremental

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runnel/analysis/lint"
	"runnel/analysis/project"
)

// largeSchema describes many models and tables, some of them wrongly, so that there are findings to carry over.
func largeSchema() (schema string, content map[string]string) {
	content = map[string]string{"dbt_project.yml": "name: shop\n"}
	var models, tables strings.Builder
	for i := range 100 {
		content[fmt.Sprintf("models/m%d.sql", i)] = fmt.Sprintf("select 1 as id, 2 as fee from {{ source('desk', 't%d') }}", i)
		fmt.Fprintf(&models, "  - name: m%d\n    owner_team: desk\n    columns:\n      - name: id\n        description: Key %d.\n        tests: [unique]\n", i, i)
		if i%30 == 0 {
			models.WriteString("      - name: fees\n")
		}
		fmt.Fprintf(&tables, "      - name: t%d\n        description: Table %d.\n", i, i)
	}
	return "version: 2\nmodels:\n" + models.String() + "sources:\n  - name: desk\n    tables:\n" + tables.String() + "    schema: main\n", content
}

func TestTypingInLargeYAMLCompilesOnlyItsEntry(t *testing.T) {
	const path, readWhole = "models/schema.yml", -1
	schema, content := largeSchema()
	root := openSession(t, content).root
	compile := func(typed string) *compiler {
		c, _ := newCompiler(root, files{disk{root}, map[string]buffer{path: {content: typed}}}, project.Options{Home: root}, func(string) {})
		c.settle(t.Context())
		return c
	}
	for _, test := range []struct {
		name, old, new string
		rendered       int
	}{
		{"a description", "Key 50.", "The key 50.", 2},
		{"an unknown docs block", "Key 50.", `"{{ doc('key') }}"`, 2},
		{"a column that the model lacks", "Key 50.\n", "Key 50.\n      - name: fe\n", 3},
		{"a column mended", "Key 60.\n        tests: [unique]\n      - name: fees", "Key 60.\n        tests: [unique]\n      - name: fee", 2},
		{"an unknown test", "Key 50.\n        tests: [unique", "Key 50.\n        tests: [uniqe", 3},
		{"a misspelt key", "description: Key 50.", "descriptio: Key 50.", 2},
		{"an entry of no model", "name: m50\n", "name: m500\n", 3},
		{"a new entry", "  - name: m50\n", "  - name: other\n  - name: m50\n", 2},
		{"a source's table", "Table 50.", "Table 50.\n        colums: []", 2},
		{"the last table", "Table 99.", "[a]", 1},
		{"the source itself", "schema: main", "schema: raw", 100},
		{"a line above all entries", "version: 2", "# Shop\nversion: 2", readWhole},
		{"a new section", "  - name: m50\n", "seeds:\n  - name: m50\n", readWhole},
		{"a test that another entry has", "name: m50\n", "name: m5\n", readWhole},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, lineEnd := range []string{"\n", "\r\n"} {
				edited := strings.ReplaceAll(strings.Replace(schema, test.old, test.new, 1), "\n", lineEnd)
				c, cold := compile(strings.ReplaceAll(schema, "\n", lineEnd)), compile(edited).draft.Freeze()
				c.keepReadings([]string{path})
				c.draft.Freeze()
				rendered := readWhole
				if c.typeInEntries(t.Context(), path, buffer{content: edited}) {
					shown := c.draft.Freeze()
					rendered = countsOf(shown)["rendering"]
					if difference := cmp.Diff(describe(lint.File(cold, path)), describe(lint.File(shown, path))); difference != "" {
						t.Errorf("the findings differ (-cold +typed):\n%s", difference)
					}
				}
				if rendered != test.rendered {
					t.Errorf("%d nodes were rendered, want %d", rendered, test.rendered)
				}
				c.update(c.files.with(path, &buffer{content: edited}), set[string]{path: true})
				c.settle(t.Context())
				if difference := cmp.Diff(dump(cold), dump(c.draft.Freeze())); difference != "" {
					t.Errorf("once read whole, the snapshot differs (-cold +live):\n%s", difference)
				}
			}
		})
	}
}

func TestTypingBrokenYAMLShowsItsErrorAndNoOther(t *testing.T) {
	const path = "models/schema.yml"
	schema, content := largeSchema()
	s := openSession(t, content)
	schema = strings.Replace(strings.ReplaceAll(strings.ReplaceAll(schema, "      - name: fees\n", ""), "    owner_team: desk\n", ""), "Key 1.", "&key Key.", 1)
	s.edit(path, schema)
	s.settle()
	s.edit(path, strings.Replace(schema, "Key 50.\n", "Key 50.\n        data_ty\n", 1))
	s.await(path + ": Missing colon after this key")
	s.settle()
	s.edit(path, strings.Replace(schema, "Key 50.", "*key", 1))
	s.await()
}
