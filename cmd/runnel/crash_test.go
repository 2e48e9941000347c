package main

import (
	"bufio"
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

var kills = flag.Int("kills", 3, "builds to kill on each engine in TestKilledBuildsLoseNothing")

const (
	generationRows = 2000
	fromInput      = "select generation, id from {{ source('raw', 'a') }}"
	newestOnly     = " where generation = (select max(generation) from {{ source('raw', 'a') }})"
	byGeneration   = "materialized='incremental', cursor='generation', cursor_type='integer', incremental_strategy="
)

// crashModels each hold whole generations of the input: the newest, or with "all" in their name every one.
var crashModels = map[string]string{
	"swapped":      "{{ config(materialized='table') }}" + fromInput + newestOnly,
	"hooked":       "{{ config(materialized='table', post_hook='delete from {{ this }} where generation < (select max(generation) from {{ this }})') }}" + fromInput,
	"viewed":       "select * from {{ ref('swapped') }}",
	"replaced":     "{{ config(materialized='incremental', unique_key='id') }} select * from {{ ref('viewed') }}",
	"merged":       "{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }}" + fromInput + newestOnly,
	"all_appended": "{{ config(" + byGeneration + "'append') }}" + fromInput,
	"all_windowed": "{{ config(" + byGeneration + "'delete_insert', lookback='2s') }}" + fromInput,
	"all_plain": "{{ config(materialized='incremental') }}" + fromInput +
		"{% if is_incremental() %} where generation > (select max(generation) from {{ this }}){% endif %}",
	"seeded": "",
}

type crashProject struct {
	*testing.T
	target     enginetest.Target
	generation int
}

func newCrashProject(t *testing.T, target enginetest.Target) *crashProject {
	files := maps.Clone(engineProject)
	for name, query := range crashModels {
		if query != "" {
			files["models/"+name+".sql"] = query
		}
		// One test stores its failures, which builds its table outside a transaction.
		files["tests/"+name+"_has_ids.sql"] = fmt.Sprintf("{{ config(store_failures=%t) }} select * from {{ ref('%s') }} where id is null", name == "swapped", name)
	}
	writeFiles(t, target.Root, files)
	p := &crashProject{T: t, target: target}
	p.arrive()
	p.finish()
	return p
}

// arrive adds a generation to the input, and makes it the seed.
func (p *crashProject) arrive() {
	p.generation++
	seed := []byte("generation,id\n")
	for id := range generationRows {
		seed = fmt.Appendf(seed, "%d,%d\n", p.generation, id)
	}
	writeFiles(p.T, p.target.Root, map[string]string{"seeds/seeded.csv": string(seed)})
	p.target.With(p, func(s *engine.Session) {
		err := cmp.Or(s.CreateSchema(p.Context(), s.Home), s.ExecAll(p.Context(), portable(s, fmt.Sprintf(`
			create table if not exists $S.a (generation integer, id integer);
			insert into $S.a with recursive n(i) as (select 1 union all select i + 1 from n where i < %d) select %d, i from n`,
			generationRows, p.generation))))
		if err != nil {
			p.Fatal(err)
		}
	})
}

func (p *crashProject) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), "runnel", append([]string{"build"}, args...)...)
	cmd.Dir = p.target.Root
	return cmd
}

// finish runs a build to its end, and returns how long it took.
func (p *crashProject) finish() time.Duration {
	start := time.Now()
	if output, err := p.command().CombinedOutput(); err != nil {
		p.Fatalf("%v\n%s", err, output)
	}
	took := time.Since(start)
	p.expectGenerations(p.generation)
	expectNoLeftovers(p.T, p.target)
	return took
}

// expectGenerations checks that each model is just as it would be at one of the generations, and counts those at the last.
func (p *crashProject) expectGenerations(allowed ...int) (atLast int) {
	p.Helper()
	p.target.With(p, func(s *engine.Session) {
		for name := range crashModels {
			got := enginetest.Rows(p, s, portable(s, "select min(generation), max(generation), count(*), count(distinct generation * 10000 + id) from $S."+name))[0]
			at := slices.IndexFunc(allowed, func(last int) bool {
				first := last
				if strings.Contains(name, "all") {
					first = 1
				}
				return got == fmt.Sprintf("%d|%d|%d|%[3]d", first, last, (last-first+1)*generationRows)
			})
			if at < 0 {
				p.Errorf("%s has first|last|rows|distinct %s, which is none of the generations %v", name, got, allowed)
			} else if at == len(allowed)-1 {
				atLast++
			}
		}
	})
	return atLast
}

func TestKilledBuildsLoseNothing(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		p, random := newCrashProject(t, target), rand.New(rand.NewPCG(1, 2))
		p.arrive()
		usual, halfDone := p.finish(), 0
		for range *kills {
			p.arrive()
			cmd := p.command(fmt.Sprintf("--full-refresh=%t", random.IntN(4) == 0))
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			// The moment only varies what is tried: any outcome must pass.
			kill := time.AfterFunc(time.Duration(random.Int64N(int64(usual))), func() { _ = cmd.Process.Kill() })
			_ = cmd.Wait()
			kill.Stop()
			if done := p.expectGenerations(p.generation-1, p.generation); done > 0 && done < len(crashModels) {
				halfDone++
			}
			usual = p.finish()
		}
		t.Logf("%d of %d builds were killed with some tables old and some new", halfDone, *kills)
	}, "duckdb", "sqlite", "postgres")
}

func TestBuildsAtOnceTakeTurns(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		p := newCrashProject(t, target)
		p.arrive()
		var builds sync.WaitGroup
		for range 3 {
			builds.Go(func() {
				// DuckDB's file is waited for only briefly.
				if output, err := p.command().CombinedOutput(); err != nil && !bytes.Contains(output, []byte(engine.ErrBusy.Error())) {
					t.Errorf("%v\n%s", err, output)
				}
			})
		}
		builds.Wait()
		p.expectGenerations(p.generation)
	}, "duckdb", "sqlite", "postgres")
}

func TestInterruptCancelsTheQuery(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		p := newCrashProject(t, target)
		writeFiles(t, target.Root, map[string]string{"models/swapped.sql": `{{ config(materialized='table', pre_hook="{{ log('running', true) }}") }}
			with recursive n(i) as (select 1 union all select 1 from n) select count(*) as id from n`})
		var stdout bytes.Buffer
		cmd := p.command("-s", "swapped+")
		cmd.Stdout = &stdout
		stderr, _ := cmd.StderrPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			if lines.Text() == "running" {
				_ = cmd.Process.Signal(os.Interrupt)
			}
		}
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(stdout.String(), "cancel model swapped: interrupted") {
			t.Errorf("%v\n%s", cmd.ProcessState, &stdout)
		}
		p.expectGenerations(p.generation)
	}, "duckdb", "sqlite", "postgres")
}
