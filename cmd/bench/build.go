package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"runnel/analysis/compile"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/cmd/bench/generate"
	"runnel/incremental"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
	"runnel/runner/schedule"
)

const (
	builtModels  = 1000
	buildThreads = 2
	seedBytes    = 1e9
)

func init() {
	suites["build"] = timeBuild
	suites["seed"] = timeSeed
}

// timeBuild builds one project into a new database in each way.
func timeBuild(ctx context.Context, b *bench) error {
	dir, _, err := b.generate(generate.Spec{Models: builtModels})
	if err != nil {
		return err
	}
	s, err := incremental.Load(ctx, dir, project.Options{})
	if err != nil {
		return err
	}
	command := func(program string) func() (time.Duration, error) {
		return func() (time.Duration, error) {
			taken, err := once(ctx, dir, program, "build", "--threads", strconv.Itoa(buildThreads))
			return taken.wall, err
		}
	}
	direct := func(staged bool) func() (time.Duration, error) {
		return func() (time.Duration, error) { return buildDirectly(ctx, s, staged) }
	}
	names := []string{"DuckDB, one bare statement a node", "DuckDB, with a build's staging and state", "runnel build", "dbt build"}
	ways := []func() (time.Duration, error){direct(false), direct(true), command(b.runnel), command(b.dbt)}
	times := make([][]time.Duration, len(ways))
	// The ways take turns, so that a busy spell of the machine falls on all of them.
	for round := range b.runs {
		for i, way := range ways {
			if names[i] == "dbt build" && (b.dbt == "" || round > 0) {
				continue
			}
			if err := os.RemoveAll(filepath.Join(dir, s.Project.Target.Connection.String("path"))); err != nil {
				return err
			}
			taken, err := way()
			if err != nil {
				return err
			}
			times[i] = append(times[i], taken)
		}
	}
	table(fmt.Sprintf("Building %d models on %d connections", builtModels, buildThreads), "", "Wall", "Against bare", "Against staged")
	for i, name := range names {
		if len(times[i]) > 0 {
			row(name, percentile(times[i], 50), ratio(percentile(times[i], 50), percentile(times[0], 50)), ratio(percentile(times[i], 50), percentile(times[1], 50)))
		}
	}
	return nil
}

// buildDirectly times each node's SQL, compiled beforehand. With staged, a table is swapped in and recorded as a build does it.
func buildDirectly(ctx context.Context, s *snapshot.Snapshot, staged bool) (time.Duration, error) {
	sessions := make(chan *engine.Session, buildThreads)
	nodes := s.Nodes()
	tasks := make([]schedule.Task, len(nodes))
	for i, node := range nodes {
		for _, parent := range s.Lookup(node.Parents) {
			at, _ := slices.BinarySearchFunc(nodes, parent, snapshot.Compare)
			tasks[i].After = append(tasks[i].After, at)
		}
		if statement := directSQL(ctx, s, node, staged); statement != "" {
			tasks[i].Run = func(ctx context.Context, _ int) error {
				session := <-sessions
				defer func() { sessions <- session }()
				return session.ExecAll(ctx, statement)
			}
		}
	}
	started := time.Now()
	db, err := all.Open(ctx, s.Project.Target, engine.Options{Root: s.Root})
	if err != nil {
		return 0, err
	}
	for range buildThreads {
		session, err := db.Session(ctx)
		if err == nil {
			err = session.ExecAll(ctx, "create table if not exists built (name varchar, fingerprint varchar)")
		}
		if err != nil {
			return 0, errors.Join(err, db.Close())
		}
		sessions <- session
	}
	for _, outcome := range schedule.Run(ctx, tasks, schedule.Options{Threads: buildThreads}) {
		err = cmp.Or(err, outcome.Err)
	}
	for range buildThreads {
		err = errors.Join(err, (<-sessions).Close())
	}
	err = errors.Join(err, db.Close())
	return time.Since(started), err
}

func directSQL(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, staged bool) string {
	d := s.Project.Dialect
	switch {
	case node.Kind == project.Seed:
		return fmt.Sprintf("create table %s as from read_csv(%s)", node.Relation().SQL(d), d.QuoteString(filepath.Join(s.Root, node.File())))
	case node.Kind == project.Test:
		return "select count(*) from " + engine.Subquery(d, compile.SQL(ctx, s, node, compile.Request{}).SQL)
	case !node.IsWritten():
		return ""
	}
	format := "create table %s as %s"
	if node.Config().Materialized() == string(engine.View) {
		format = "create view %s as %s"
	} else if staged {
		format = "begin; create table %s_new as %s\n; drop table if exists %[1]s; alter table %[1]s_new rename to %[1]s; " +
			"insert into built values ('%[1]s', md5('%[1]s')); commit"
	}
	return fmt.Sprintf(format, node.Name, compile.SQL(ctx, s, node, compile.Request{}).SQL)
}

// timeSeed loads one file as a seed, and through DuckDB's own reader, whose memory is the engine's share.
func timeSeed(ctx context.Context, b *bench) error {
	dir := filepath.Join(b.scratch, "seed")
	defer os.RemoveAll(dir)
	files := &generate.Project{Files: map[string]string{
		"dbt_project.yml":   "name: seed\n",
		"seeds/loans.csv":   "",
		"models/direct.sql": "{{ config(materialized='table') }} from read_csv('seeds/loans.csv')",
	}}
	if err := cmp.Or(files.Write(dir), writeLoans(filepath.Join(dir, "seeds", "loans.csv"), b.seed)); err != nil {
		return err
	}
	table("Loading a "+megabytes(seedBytes)+" CSV file into DuckDB", "", "Wall", "CPU", "Peak memory")
	for _, way := range [][2]string{{"DuckDB's read_csv", "direct"}, {"a seed", "loans"}} {
		taken, err := once(ctx, dir, b.runnel, "build", "-s", way[1])
		if err = cmp.Or(err, os.RemoveAll(filepath.Join(dir, engine.StateDir))); err != nil {
			return err
		}
		row(way[0], taken.wall, taken.cpu, megabytes(taken.peakBytes))
	}
	return nil
}

func writeLoans(path string, seed uint64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(seed, 0))
	size, err := out.WriteString("id,member_id,lent_at,fine,returned,branch,note\n")
	for id := 0; size < seedBytes && err == nil; id++ {
		var written int
		written, err = fmt.Fprintf(out, "%d,%d,%s,%.2f,%t,branch %d,\"note %x, and %x\"\n", id, random.IntN(1e5),
			time.Unix(1.7e9+int64(id), 0).UTC().Format(time.DateTime), random.Float64()*20, id%3 == 0, random.IntN(40), random.Uint64(), random.Uint64())
		size += written
	}
	return errors.Join(err, out.Flush(), file.Close())
}
