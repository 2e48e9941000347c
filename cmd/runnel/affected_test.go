package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"runnel/analysis/affected"
	"runnel/analysis/compile"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/incremental"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

// In these pieces of SQL, <t> is a table with the columns a to d, <e> an expression, <c> a column and <n> a number.
var (
	randomExpressions = []string{"<c>", "<c>", "<c>", "<c> + <n>", "<c> % 2", "<n>", "coalesce(<c>, <c>)", "case when <c> > <n> then <c> end"}
	randomSelects     = []string{
		"select * from <t>",
		"select * from <t>",
		"select <e> as a, <e> as b, <e> as c, <e> as d from <t>",
		"select a, b, <e> as c, <e> as d from <t>",
		"select a, <e> as b, c, 0 as d from <t> where <e> < 4",
		"select a, <c> as b, 1 as c, 2 as d from <t>",
		"select * replace (<e> as b) from <t>",
		"select * exclude (d), <e> as d from <t>",
		"select distinct * from <t>",
		"select distinct <e> as a, <e> as b, c, d from <t>",
		"select a, 0 as b, 0 as c, 0 as d from (select distinct <c> as a, <e> as b from <t>)",
		"select <e> as a, count(*) as b, sum(<e>) as c, max(<c>) as d from <t> group by 1",
		"select a, b, count(*) as c, min(<e>) as d from <t> group by a, b having sum(<c>) > <n>",
		"select count(*) as a, <e> as b, <e> as c, 0 as d from <t> group by all",
		"select <e> as k, count(*) as a, 0 as b, 0 as c, 0 as d from <t> group by k",
		"select 1 as a, <max(b)|2|sum(c)> as b, 3 as c, 4 as d from <t>",
		"select <x|y>.<c> as a, <x|y>.<c> as b, x.c, y.d from <t> x <left|inner> join <t> y on x.<c> = y.<c> + 1",
		"select <x|y>.* from <t> x join <t> y on x.<c> < y.<c>",
		"select a, <x|y>.b, x.c, y.d from <t> x <full|inner> join <t> y using (a)",
		"select a, 0 as b, 0 as c, 0 as d from <t> natural join <t>",
		"select a, b, c, d from <t> <union|union all|except|intersect> select <e>, <e>, c, d from <t>",
		"select * from <t> <union|union all|union all by name> select * from <t>",
		"select a, b, c, sum(<c>) over (partition by <c>) as d from <t>",
		"select a, b, c, rank() over w as d from <t> window w as (order by <e>)",
		"select * from <t> qualify rank() over (order by <c>) <= 3",
		"select a, b, c, rank() over (order by <c>) as d from <t> qualify d <= 3",
		"select a, b, c, (select max(<c>) from <t> y where y.<c> < x.<c>) as d from <t> x",
		"select * from <t> where <c> in (select <e> from <t>)",
		"select <e> as a, <e> as b, <e> as c, <e> as d from <t> order by <1, 2, 3, 4|all|4 desc, 3, 2, 1> limit 3",
		"select a, b, c, unnest(range(abs(coalesce(<c>, 0))::int % 3)) as d from <t>",
		"select a, b, c, u as d from <t>, unnest([<c>, <c>]) as each_one(u)",
		"select a, b, c, hash(x) % 5 as d from <t> x",
		"select a, b, c, greatest(*columns(*)) as d from <t>",
		"select * from (select <e>, <e>, <e>, <e> from <t>) renamed(a, b, c, d)",
		"select a, <e> as e, e + 1 as b, c, d from <t> where e > 0",
	}
	randomPart = regexp.MustCompile(`<[^<> ][^<>]*>`)
)

const randomModels = 6

// choices are the numbers from which a random project follows. To change one is to make a small edit.
type choices struct {
	// values are by the place in the project that each decides, so that an edit leaves the other places alone.
	values map[string]int
	used   []string
	random *rand.Rand
}

func (c *choices) pick(place string, options ...string) string {
	if _, made := c.values[place]; !made {
		c.values[place] = c.random.IntN(1 << 20)
	}
	c.used = append(c.used, place)
	return options[c.values[place]%len(options)]
}

func (c *choices) fill(place, piece string, tables []string) string {
	count := 0
	return randomPart.ReplaceAllStringFunc(piece, func(part string) string {
		count++
		place := fmt.Sprint(place, ".", count)
		named := map[string][]string{"<t>": tables, "<e>": randomExpressions, "<c>": {"a", "b", "c", "d"}, "<n>": {"1", "2", "3"}}
		if named[part] == nil {
			return c.pick(place, strings.Split(part[1:len(part)-1], "|")...)
		}
		return c.fill(place, c.pick(place, named[part]...), tables)
	})
}

func (c *choices) project(sourceIsOpen bool) map[string]string {
	files := map[string]string{
		"dbt_project.yml": "name: shop\nprofile: test\n",
		"models/raw.yml":  "sources: [{name: raw, schema: '{{ target.schema }}', tables: [{name: given}]}]\n",
	}
	first := c.fill("first", "<e> as a, <e> as b, <e> as c, <e> as d", nil)
	if sourceIsOpen {
		first = c.fill("first", "* replace (<e> as <c>)", nil)
	}
	files["models/m0.sql"] = "select " + first + " from {{ source('raw', 'given') }}"
	for i := 1; i < randomModels; i++ {
		name := fmt.Sprint("m", i)
		inputs := []string{fmt.Sprintf("{{ ref('m%d') }}", i-1), fmt.Sprintf("{{ ref('m%d') }}", max(i-2, 0))}
		step := c.fill(name+".step", c.pick(name+".step", randomSelects...), inputs)
		last := c.fill(name+".last", c.pick(name+".last", randomSelects...), []string{"step"})
		list := c.pick(name+".list", "*", "a, b, c, d", "a, b, 0 as c, 0 as d", "a, a as b, a as c, a as d")
		files["models/"+name+".sql"] = fmt.Sprintf("with step as (%s),\nlast_step as (%s)\nselect %s from last_step", step, last, list)
	}
	return files
}

// TestAffectedLeavesOutNoChange edits random projects, and builds them before and after: a model that state:affected
// leaves out must have the same rows. RUNNEL_TEST_EDITS asks for more edits than the usual.
func TestAffectedLeavesOutNoChange(t *testing.T) {
	t.Parallel()
	const editsPerProject = 6
	edits, err := strconv.Atoi(os.Getenv("RUNNEL_TEST_EDITS"))
	if err != nil {
		edits = 60
	}
	target := enginetest.New(t, "duckdb")
	session := target.Open(t)
	given := "values (1, 1, 2, 3), (2, 1, 2, 0), (3, 2, null, 3), (4, 2, 1, 1), (4, 2, 1, 1), (0, 3, 5, 2)"
	if err := session.ExecAll(t.Context(), "set threads = 1; create table "+target.Schema+".given as from ("+given+") t(a, b, c, d)"); err != nil {
		t.Fatal(err)
	}
	// Snapshots of one workspace share what an edit left alone, as a revision shares it with the saved files.
	workspace := incremental.Open(target.Root, project.Options{}, func(incremental.Update) {})
	defer workspace.Stop()
	sharing := func() (*snapshot.Snapshot, error) { return workspace.CaughtUp(t.Context()) }
	afresh := func() (*snapshot.Snapshot, error) {
		return incremental.Load(t.Context(), target.Root, project.Options{})
	}
	spared, changed := 0, 0
	for seed := range uint64(edits / editsPerProject) {
		c := &choices{values: map[string]int{}, random: rand.New(rand.NewPCG(seed, 0))}
		load := sharing
		if seed%3 == 2 {
			load = afresh
		}
		before, rowsBefore := buildRandom(t, target, session, c.project(seed%4 == 0), load)
		for range editsPerProject {
			c.values[c.used[c.random.IntN(len(c.used)*2/3)]] += 1 + c.random.IntN(7)
			c.used = nil
			after, rowsAfter := buildRandom(t, target, session, c.project(seed%4 == 0), load)
			isAffected, isBelowEdit := affected.Nodes(t.Context(), before, after), false
			for i := range randomModels {
				old, node := modelNumber(before, i), modelNumber(after, i)
				isBelowEdit = isBelowEdit || old.Template.Text != node.Template.Text
				switch differs := !slices.Equal(rowsBefore[i], rowsAfter[i]); {
				case lacksInput(before, old, rowsBefore) || lacksInput(after, node, rowsAfter):
				case differs && !isAffected(node):
					t.Fatalf("seed %d: %s has other rows, and is left out\n%s", seed, node.Name, describeEdit(before, after))
				case differs:
					changed++
				case isBelowEdit && !isAffected(node):
					spared++
				}
			}
			before, rowsBefore = after, rowsAfter
		}
	}
	if t.Logf("%d edits: %d models had other rows, and %d that follow an edit were left out", edits, changed, spared); spared == 0 || changed == 0 {
		t.Error("the edits prove nothing")
	}
}

func modelNumber(s *snapshot.Snapshot, i int) *snapshot.Node {
	return s.Named(project.Model, fmt.Sprint("m", i))[0]
}

// lacksInput reports whether a model failed only because one that it reads did.
func lacksInput(s *snapshot.Snapshot, node *snapshot.Node, rows [][]string) bool {
	for i := range rows {
		if rows[i] == nil && slices.Contains(node.Parents, modelNumber(s, i).ID) {
			return true
		}
	}
	return false
}

// buildRandom gives the rows of each model, under its columns. Those of one that fails, or that reads one that did, are nil.
func buildRandom(t *testing.T, target enginetest.Target, session *engine.Session, files map[string]string,
	load func() (*snapshot.Snapshot, error),
) (*snapshot.Snapshot, [][]string) {
	t.Helper()
	writeFiles(t, target.Root, files)
	s, err := load()
	if err != nil {
		t.Fatal(err)
	}
	rows := make([][]string, randomModels)
	for i := range rows {
		node := modelNumber(s, i)
		table, query := session.Name(node.Relation()), compile.SQL(t.Context(), s, node, compile.Request{}).SQL
		if err := session.ExecAll(t.Context(), "drop table if exists "+table); err != nil {
			t.Fatal(err)
		}
		// A join of joins could grow without bound, so a model with too many rows counts as failed.
		count, err := session.Value(t.Context(), "select count(*) from (from ("+query+") limit 200)")
		if err != nil || count == int64(200) {
			continue
		}
		if session.ExecAll(t.Context(), "create table "+table+" as "+query) == nil {
			rows[i] = append(enginetest.Rows(t, session, "select to_json(t)::text from "+table+" t order by all"), "built")
		}
	}
	return s, rows
}

func describeEdit(before, after *snapshot.Snapshot) (text string) {
	for i := range randomModels {
		old, now := modelNumber(before, i).Template.Text, modelNumber(after, i).Template.Text
		if text += fmt.Sprintf("-- m%d\n%s\n", i, now); old != now {
			text += "-- which was\n" + old + "\n"
		}
	}
	return text
}
