// Command bench times Runnel through its command line and its language server, beside its peers.
//
//	bench [flags] [SUITE...]
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"runnel/cmd/bench/generate"
)

// bench is the settings of one run, and the folder that holds its projects.
type bench struct {
	// runnel and the peers are commands. A peer that is "" is left out.
	runnel, dbt, dbt2, sqb, python string
	// before is an earlier binary of Runnel to time beside runnel, or "".
	before string
	// projects are the user's own, to time beside the generated ones.
	projects []string
	sizes    []int
	seed     uint64
	runs     int
	scratch  string
}

// suites holds every benchmark by name. Each file adds its own.
var suites = map[string]func(context.Context, *bench) error{}

func main() {
	log.SetFlags(0)
	b := &bench{sizes: []int{100, 1000, 10000}}
	flag.StringVar(&b.runnel, "runnel", "bin/runnel", "the binary to time")
	flag.Func("before", "an earlier binary, to time beside it", func(binary string) (err error) {
		b.before, err = filepath.Abs(binary)
		return err
	})
	flag.StringVar(&b.dbt, "dbt", "", "the command of dbt-core 1.x with dbt-duckdb")
	flag.StringVar(&b.dbt2, "dbt2", "", "the command of dbt 2")
	flag.StringVar(&b.sqb, "sqb", "", "the command of SQLBuild")
	flag.StringVar(&b.python, "python", "", "a Python that has sqlglot")
	flag.Uint64Var(&b.seed, "seed", 1, "the seed of the generated projects")
	flag.IntVar(&b.runs, "runs", 5, "how often a quick command is run for its median")
	flag.StringVar(&b.scratch, "keep", "", "keep the generated projects in this folder")
	flag.Func("project", "also time this project folder (may be repeated)", func(dir string) error {
		absolute, err := filepath.Abs(dir)
		b.projects = append(b.projects, absolute)
		return err
	})
	flag.Func("sizes", "numbers of models, with commas (default 100,1000,10000)", b.setSizes)
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) setSizes(list string) error {
	b.sizes = nil
	for size := range strings.SplitSeq(list, ",") {
		models, err := strconv.Atoi(size)
		if err != nil {
			return err
		}
		b.sizes = append(b.sizes, models)
	}
	return nil
}

func (b *bench) run(names []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.runnel, err = filepath.Abs(b.runnel); err != nil {
		return err
	}
	if b.scratch == "" {
		if b.scratch, err = os.MkdirTemp("", "bench"); err != nil {
			return err
		}
		defer os.RemoveAll(b.scratch)
	}
	all := slices.Sorted(maps.Keys(suites))
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if suites[name] == nil {
			return fmt.Errorf("no suite '%s'; there are %s", name, strings.Join(all, ", "))
		}
		if err := suites[name](ctx, b); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// version is the bench for one binary of Runnel, and the name of its rows in a table.
type version struct {
	*bench
	name string
}

// latest is the name of the binary that is being timed.
const latest = "now"

// versions gives the binary to time, then the earlier one if there is one.
func (b *bench) versions() []version {
	versions := []version{{b, latest}}
	if b.before != "" {
		earlier := *b
		earlier.runnel, earlier.before = b.before, ""
		versions = append(versions, version{&earlier, "before"})
	}
	return versions
}

// generate writes a project with the run's seed, and returns its folder.
func (b *bench) generate(spec generate.Spec) (string, *generate.Project, error) {
	spec.Seed = b.seed
	project := generate.New(spec)
	dir := filepath.Join(b.scratch, fmt.Sprintf("%s-%s-%dx%d", layoutName(spec), cmp.Or(spec.Shape, generate.Layered), spec.Models, len(project.Models[0].Columns)))
	return dir, project, project.Write(dir)
}

func layoutName(spec generate.Spec) string {
	if spec.SQLBuild {
		return "SQLBuild"
	}
	return "dbt"
}
