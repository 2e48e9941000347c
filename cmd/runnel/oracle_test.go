package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

var (
	oracleProjects = flag.Uint64("dbt-projects", 1, "random projects for each engine in TestBuildsAsDbtDoes")
	oracleCases    = flag.Int("dbt-cases", 20, "random cases in each of those projects")
	oracleSeed     = flag.Uint64("dbt-seed", 0, "the seed of the first of those projects")
)

const oracleSteps = 3

var oracleZones = []string{"Asia/Tokyo", "America/New_York", "UTC", "Australia/Lord_Howe"}

// TestBuildsAsDbtDoes builds random projects with dbt-core and with Runnel, step by step, and compares what they leave.
// A project holds many cases that have nothing to do with each other, because dbt is slow to start.
// The cases keep clear of the differences that docs/dbt-comparison.md lists.
func TestBuildsAsDbtDoes(t *testing.T) {
	dbt := os.Getenv("RUNNEL_TEST_DBT")
	if dbt == "" {
		t.Skip("RUNNEL_TEST_DBT is not set; `make test-real` runs this")
	}
	for seed := *oracleSeed; seed < *oracleSeed+*oracleProjects; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
				zone := oracleZones[seed%uint64(len(oracleZones))]
				ours, theirs := newBuilder(t, "runnel", target, zone), newBuilder(t, dbt, enginetest.New(t, target.Adapter), zone)
				compareBuilds(t, ours, theirs, seed)
			}, "duckdb", "postgres")
		})
	}
}

func compareBuilds(t *testing.T, ours, theirs *builder, seed uint64) {
	var cases []*randomCase
	for i := range *oracleCases {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		cases = append(cases, newRandomCase(random, fmt.Sprint("case_", i), ours.Adapter == "postgres"))
	}
	built := 0
	for step := range oracleSteps {
		files := map[string]string{}
		for _, c := range cases {
			c.writeStep(step, files)
		}
		got, want := ours.build(t, files, cases), theirs.build(t, files, cases)
		cases = slices.DeleteFunc(cases, func(c *randomCase) bool {
			if slices.Contains(want[c.name], "status success") {
				built++
			}
			differs := !slices.Equal(got[c.name], want[c.name])
			if differs {
				difference := diff.Diff("dbt", []byte(strings.Join(want[c.name], "\n")+"\n"), "runnel", []byte(strings.Join(got[c.name], "\n")+"\n"))
				t.Errorf("%s differs at step %d\n%s\ndbt: %s\nRunnel: %s\n%s",
					c.name, step, strings.Join(c.history, "\n"), theirs.messages[c.name], ours.messages[c.name], difference)
			}
			return differs
		})
	}
	t.Logf("%d of %d cases agree; dbt built %d of their steps and failed the rest", len(cases), *oracleCases, built)
	if built < *oracleCases*oracleSteps/2 {
		t.Error("too little was built for agreement to mean much")
	}
}

// builder is one of the two tools, with a project folder and a schema of its own.
type builder struct {
	enginetest.Target
	program string
	zone    *time.Location
	// runs have the start and the end of each build, as the connection's clock shows them.
	runs     [][2]time.Time
	messages map[string]string
}

func newBuilder(t *testing.T, program string, target enginetest.Target, zone string) *builder {
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	if target.Adapter == "postgres" {
		target = target.Setting(t, "password", "")
		target.With(t, func(s *engine.Session) {
			for _, role := range grantees {
				if len(enginetest.Rows(t, s, "select 1 from pg_roles where rolname = '"+role+"'")) == 0 {
					enginetest.Rows(t, s, "create role "+role)
				}
			}
		})
	} else {
		target = target.Setting(t, "settings", data.Map{{Key: "TimeZone", Value: zone}})
	}
	writeFiles(t, target.Root, map[string]string{"dbt_project.yml": "name: shop\nprofile: test\n"})
	return &builder{Target: target, program: program, zone: location}
}

func (b *builder) wallClock() time.Time {
	now := time.Now().In(b.zone)
	_, offset := now.Zone()
	return now.Add(time.Duration(offset) * time.Second).UTC()
}

// build runs one step, and gives the facts of each case afterwards.
func (b *builder) build(t *testing.T, files map[string]string, cases []*randomCase) map[string][]string {
	writeFiles(t, b.Root, files)
	results := filepath.Join(b.Root, "out", "run_results.json")
	if err := os.RemoveAll(results); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), b.program, "build", "--target-path", "out")
	command.Dir, command.Env = b.Root, append(os.Environ(), "PGTZ="+b.zone.String(), "DBT_PROFILES_DIR="+b.Root)
	started := b.wallClock()
	output, _ := command.CombinedOutput() // Some cases are meant to fail.
	b.runs = append(b.runs, [2]time.Time{started, b.wallClock()})

	var report struct {
		Results []struct {
			ID              string `json:"unique_id"`
			Status, Message string
		}
	}
	content, err := os.ReadFile(results)
	if err != nil || json.Unmarshal(content, &report) != nil {
		t.Fatalf("%s left no results: %v\n%s", b.program, err, output)
	}
	facts := map[string][]string{}
	b.messages = map[string]string{}
	for _, result := range report.Results {
		name := result.ID[strings.LastIndex(result.ID, ".")+1:]
		facts[name], b.messages[name] = []string{"status " + result.Status}, result.Message
	}
	b.With(t, func(s *engine.Session) {
		for _, c := range cases {
			facts[c.name] = slices.Concat(facts[c.name], b.describe(t, s, c.name, c), b.describe(t, s, c.name+"_log", c))
		}
	})
	return facts
}

// catalogQueries give what a relation has besides columns and rows, less the names that either tool makes up.
var catalogQueries = map[string][]string{
	"duckdb": {
		"select 'constraint', constraint_text from duckdb_constraints() where schema_name = '$S' and table_name = '$T'",
		"select 'index', is_unique, expressions from duckdb_indexes() where schema_name = '$S' and table_name = '$T'",
	},
	"postgres": {
		"select 'constraint', pg_get_constraintdef(oid) from pg_constraint where conrelid = '$S.$T'::regclass",
		"select 'not null', attname from pg_attribute where attrelid = '$S.$T'::regclass and attnum > 0 and attnotnull",
		"select 'index', regexp_replace(indexdef, 'INDEX .* USING', '') from pg_indexes where schemaname = '$S' and tablename = '$T'",
		"select 'grant', privilege_type, grantee from information_schema.role_table_grants" +
			" where table_schema = '$S' and table_name = '$T' and grantee <> current_user",
	},
}

func (b *builder) describe(t *testing.T, s *engine.Session, name string, c *randomCase) (facts []string) {
	relation := project.Relation{Identifier: name}
	kind, err := s.Kind(t.Context(), relation)
	if err != nil {
		t.Fatal(err)
	}
	if kind == engine.Missing {
		return nil
	}
	columns, err := s.Columns(t.Context(), relation)
	if err != nil {
		t.Fatal(err)
	}
	if c.isWidened {
		columns = withoutWidening(columns, c.kind == "snapshot" || c.hasContract)
	}
	for _, query := range catalogQueries[b.Adapter] {
		facts = append(facts, enginetest.Rows(t, s, strings.NewReplacer("$S", b.Schema, "$T", name).Replace(query))...)
	}
	shown := slices.DeleteFunc(slices.Clone(columns), func(column engine.Column) bool { return c.hasClockIDs && column.Name == "dbt_scd_id" })
	for _, row := range enginetest.Rows(t, s, "select "+s.ColumnList(shown)+" from "+s.Name(relation)) {
		facts = append(facts, "row "+b.withoutClock(row))
	}
	slices.Sort(facts)
	return append([]string{fmt.Sprint(kind, " ", name, " ", columns)}, facts...)
}

// withoutWidening leaves out what the tools are known to do apart: the order, and with anyLength the length of the text.
func withoutWidening(columns []engine.Column, anyLength bool) []engine.Column {
	for i, column := range columns {
		if anyLength && column.Name == "label" {
			columns[i].Type, _, _ = strings.Cut(column.Type, "(")
		}
	}
	return slices.SortedFunc(slices.Values(columns), func(a, b engine.Column) int { return strings.Compare(a.Name, b.Name) })
}

// withoutClock puts the number of the step in the place of each time that the connection's clock showed during it.
func (b *builder) withoutClock(row string) string {
	cells := strings.Split(row, "|")
	for i, cell := range cells {
		at, err := time.Parse(time.DateTime, cell)
		step := slices.IndexFunc(b.runs, func(run [2]time.Time) bool { return !at.Before(run[0]) && !at.After(run[1]) })
		if err == nil && step >= 0 {
			cells[i] = fmt.Sprint("during step ", step)
		}
	}
	return strings.Join(cells, "|")
}
