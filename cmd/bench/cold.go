package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"runnel/cmd/bench/generate"
)

func init() {
	suites["cold"] = coldChecks
	suites["scaling"] = scaling
}

//go:embed sqlglot_check.py
var sqlglotCheck string

// peer is another tool's way to do a cold check, or a part of one.
type peer struct {
	name     string
	command  []string
	sqlbuild bool
	// largest is the most models that it is given, since some peers would take hours.
	largest int
}

func (b *bench) peers() []peer {
	return []peer{
		{"SQLBuild `compile`", []string{b.sqb, "compile", "--no-cache", "--profile-skip-write"}, true, 10000},
		{"dbt 2 `parse`", []string{b.dbt2, "parse"}, false, 10000},
		{"dbt 2 `compile`, strict", []string{b.dbt2, "compile", "--static-analysis", "strict"}, false, 10000},
		{"dbt-core `parse`", []string{b.dbt, "parse", "--no-partial-parse"}, false, 10000},
		{"dbt-core `compile`", []string{b.dbt, "compile", "--no-partial-parse", "--no-populate-cache"}, false, 1000},
		{"sqlglot, qualify and type", []string{b.python, "-c", sqlglotCheck}, true, 10000},
	}
}

// coldChecks times `lsp check` with no cache, and each peer on the same files.
func coldChecks(ctx context.Context, b *bench) error {
	table("Cold check", "Project", "Tool", "Time", "CPU", "Peak memory", "Time ÷ Runnel's")
	for _, size := range b.sizes {
		for _, sqlbuild := range []bool{false, true} {
			spec := generate.Spec{Models: size, SQLBuild: sqlbuild}
			dir, _, err := b.generate(spec)
			if err != nil {
				return err
			}
			name := fmt.Sprintf("%d models, %s", size, layoutName(spec))
			if err := b.coldCheck(ctx, name, dir, func(p peer) bool { return p.sqlbuild == sqlbuild && size <= p.largest }); err != nil {
				return err
			}
		}
	}
	for _, dir := range b.projects {
		_, err := os.Stat(filepath.Join(dir, "sqlbuild_project.toml"))
		// Only parsing is sure to need no warehouse and to run none of a stranger's SQL.
		parses := func(p peer) bool { return p.command[1] == "parse" && err != nil }
		if err := b.coldCheck(ctx, filepath.Base(dir), dir, parses); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) coldCheck(ctx context.Context, name, dir string, applies func(peer) bool) error {
	commands := [][]string{{"sh", "-c", "find . -type f -exec cat {} + > /dev/null"}}
	for _, v := range b.versions() {
		commands = append(commands, []string{v.runnel, "lsp", "check"})
	}
	costs, err := b.inTurns(ctx, dir, commands...)
	if err != nil {
		return err
	}
	reading, ours := costs[0], costs[1]
	compare := func(tool string, theirs cost) {
		row("", tool, theirs.wall, theirs.cpu, megabytes(theirs.peakBytes), ratio(theirs.wall, ours.wall))
	}
	row(name, "**Runnel**", ours.wall, ours.cpu, megabytes(ours.peakBytes), "")
	for _, earlier := range costs[2:] {
		compare("Runnel before", earlier)
	}
	compare("`find -exec cat`", reading)
	for _, p := range b.peers() {
		if p.command[0] == "" || !applies(p) {
			continue
		}
		theirs, err := b.median(ctx, dir, p.command...)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			row("", p.name, "failed", "", "", "")
			continue
		}
		compare(p.name, theirs)
	}
	return nil
}

// scaling compares a cold check of each shape with that of one ten times its size.
func scaling(ctx context.Context, b *bench) error {
	table("Ten times the input", "Shape", "Binary", "Small", "Large", "Time", "Time ratio", "Peak memory", "Memory ratio")
	pairs := [][2]generate.Spec{
		{{Models: 5000, Shape: generate.Layered}, {Models: 50000, Shape: generate.Layered}},
		{{Models: 1000, Shape: generate.Wide, Columns: 50}, {Models: 1000, Shape: generate.Wide, Columns: 500}},
		{{Models: 100, Shape: generate.Wide, Columns: 500}, {Models: 100, Shape: generate.Wide, Columns: 5000}},
	}
	for _, shape := range generate.Shapes {
		small := generate.Spec{Models: 1000, Shape: shape}
		if shape == generate.Wide {
			small.Models = 100
		}
		large := small
		large.Models *= 10
		pairs = append(pairs, [2]generate.Spec{small, large})
	}
	for _, pair := range pairs {
		if err := b.compareSizes(ctx, pair); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) compareSizes(ctx context.Context, pair [2]generate.Spec) error {
	var dirs, sizes [2]string
	for i, spec := range pair {
		dir, project, err := b.generate(spec)
		if err != nil {
			return err
		}
		dirs[i], sizes[i] = dir, fmt.Sprintf("%d × %d", spec.Models, len(project.Models[0].Columns))
	}
	for _, v := range b.versions() {
		check := func(dir string) []string { return []string{v.runnel, "lsp", "check", "--project-dir", dir} }
		costs, err := b.inTurns(ctx, b.scratch, check(dirs[0]), check(dirs[1]))
		if err != nil {
			return err
		}
		small, large := costs[0], costs[1]
		row(pair[0].Shape, v.name, sizes[0], sizes[1], large.wall, ratio(large.wall, small.wall), megabytes(large.peakBytes), ratio(large.peakBytes, small.peakBytes))
	}
	return nil
}
