package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/cmd/bench/generate"
	"runnel/incremental"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
	"runnel/runner/job"
	"runnel/runner/outcome"
)

const (
	exportedRows = 10_000_000
	cleanTargets = 1000
)

func init() {
	suites["export"] = timeExport
	suites["job"] = timeCleanJob
}

// timeExport writes a table from each embedded engine. The baseline is the same work with no export of ours.
func timeExport(ctx context.Context, b *bench) error {
	dir := filepath.Join(b.scratch, "export")
	defer os.RemoveAll(dir)
	files := &generate.Project{Files: map[string]string{
		"dbt_project.yml": "name: export\nprofile: export\n",
		"profiles.yml": `export: {target: duckdb, outputs: {duckdb: {type: duckdb, path: loans.duckdb},
  sqlite: {type: sqlite, database: database, schema: main, schemas_and_paths: {main: loans.db}}}}`,
		"models/loans.sql": fmt.Sprintf(`{{ config(materialized='table') }}
with recursive n (i) as (select 0 union all select i + 1 from n where i < 999)
select (a.i * 1000 + b.i) * 1000 + c.i as id, b.i * 0.25 as fine, 'branch ' || c.i as branch from n a, n b, n c where a.i < %d`, exportedRows/1_000_000),
		"jobs/main.yml": `targets:
  export: {kind: local, mapping: loans, filename: loans.csv}
  parquet: {kind: file, mapping: loans, location: loans.parquet}
  duckdb: {kind: jdbcCommand, build: {sql: "copy loans to '{{ env_var('EXPORT_DIR') }}/loans.csv'"}}
  sqlite: {kind: jdbcCommand, build: {sql: "select max(branch) from loans"}}`,
		".env": "EXPORT_DIR=" + filepath.ToSlash(dir),
	}}
	if err := files.Write(dir); err != nil {
		return err
	}
	table("Exporting 10 million rows", "", "Wall", "CPU", "Peak memory")
	for _, way := range [][3]string{
		{"duckdb", "", ""}, {"duckdb", "duckdb", "DuckDB's own COPY"}, {"duckdb", "export", "a local target on DuckDB"},
		{"sqlite", "", ""}, {"sqlite", "sqlite", "a scan inside SQLite"}, {"sqlite", "export", "a local target on SQLite"},
		{"sqlite", "parquet", "Parquet from SQLite, through DuckDB"},
	} {
		command := []string{b.runnel, "job", "build", way[1], "--force", "--target", way[0]}
		if way[1] == "" {
			command = []string{b.runnel, "build", "--target", way[0]}
		}
		taken, err := once(ctx, dir, command...)
		if err != nil {
			return err
		}
		if way[1] != "" {
			row(way[2], taken.wall, taken.cpu, megabytes(taken.peakBytes))
		}
	}
	return nil
}

// timeCleanJob runs a job of built tables, and the queries of its dirty checks alone. Both open the database.
func timeCleanJob(ctx context.Context, b *bench) error {
	dir := filepath.Join(b.scratch, "job")
	defer os.RemoveAll(dir)
	files, queries := &generate.Project{Files: map[string]string{"dbt_project.yml": "name: job\nmodels: {+materialized: table}\n"}}, map[string]string{}
	var targets, names []string
	for i := range cleanTargets {
		name := fmt.Sprint("loans_", i)
		queries[name] = fmt.Sprintf("select %d as id, 'Emma' as title, date '2026-03-01' as lent_on", i)
		files.Files["models/"+name+".sql"] = queries[name]
		targets, names = append(targets, fmt.Sprintf("  %s: {kind: relation, relation: %[1]s}", name)), append(names, name)
	}
	files.Files["jobs/main.yml"] = "targets:\n" + strings.Join(targets, "\n") + "\njobs: {main: {targets: [" + strings.Join(names, ", ") + "]}}"
	if err := files.Write(dir); err != nil {
		return err
	}
	_, buildErr := once(ctx, dir, b.runnel, "build")
	s, err := incremental.Load(ctx, dir, project.Options{})
	if err = cmp.Or(buildErr, err); err != nil {
		return err
	}
	var checks, runs []time.Duration
	for range b.runs {
		started := time.Now()
		if err := checkPlainly(ctx, s.Project.Target, dir, queries); err != nil {
			return err
		}
		checks, started = append(checks, time.Since(started)), time.Now()
		report, err := job.Run(ctx, s, job.Options{Open: all.Open, Phase: spec.Build})
		if err != nil || report.Count(outcome.Skipped) != 2*cleanTargets {
			return cmp.Or(err, fmt.Errorf("the job was not clean: %s", report.Summary()))
		}
		runs = append(runs, time.Since(started))
	}
	whole, err := b.median(ctx, dir, b.runnel, "job", "build")
	plain := percentile(checks, 50)
	table("A clean job of 1,000 targets on DuckDB", "", "Wall", "Against its queries")
	row("its dirty-check queries alone", plain, "")
	row("the job, with the project loaded", percentile(runs, 50), ratio(percentile(runs, 50), plain))
	row("runnel job build", whole.wall, ratio(whole.wall, plain))
	return err
}

// checkPlainly asks for each table's columns, its query's columns, and a row.
func checkPlainly(ctx context.Context, target project.Target, root string, queries map[string]string) error {
	db, err := all.Open(ctx, target, engine.Options{Root: root})
	if err != nil {
		return err
	}
	defer db.Close()
	session, err := db.Session(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	for name, query := range queries {
		_, columnsErr := session.Columns(ctx, project.Relation{Identifier: name})
		_, describeErr := session.Describe(ctx, query)
		_, err := session.Value(ctx, "select 1 from "+name+" limit 1")
		if err = cmp.Or(columnsErr, describeErr, err); err != nil {
			return err
		}
	}
	return nil
}
