package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runnel/cmd/bench/generate"
)

func init() { suites["commands"] = timeCommands }

var timedCommands = []string{
	"check --base HEAD", "compile", "compile -s LAST", "ls", "ls -s +LAST", "lineage --json", "lineage LAST.id",
	"build -s +LAST", "build -s LAST", "plan", "plan -s +LAST", "test -s LAST", "show LAST", "query --metrics cube_0.rows", "job build",
}

// laterCommands are not timed on an earlier binary, which may lack them.
var laterCommands = []string{
	"parse", "compile --dbt-artifacts target/dbt", "ls --state target/dbt -s state:modified+", "ls --base HEAD -s state:modified+",
	"ls --base HEAD -s state:affected", "diff LAST", "docs", "fmt --check",
}

// timeCommands times every command beside a check, on the smallest and the largest project.
func timeCommands(ctx context.Context, b *bench) error {
	for _, size := range slices.Compact([]int{b.sizes[0], b.sizes[len(b.sizes)-1]}) {
		table(fmt.Sprintf("Every command, %d models", size), "Command", "Binary", "Time", "Peak memory", "Time ÷ a check's")
		for _, v := range b.versions() {
			if err := v.timeCommands(ctx, size); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v version) timeCommands(ctx context.Context, size int) error {
	dir, last, err := v.committedProject(ctx, size)
	if err != nil {
		return err
	}
	commands := timedCommands
	if v.name == latest {
		commands = slices.Concat(commands, laterCommands)
	}
	for _, command := range commands {
		arguments := strings.Fields(strings.ReplaceAll(command, "LAST", last))
		costs, err := v.inTurns(ctx, dir, append([]string{v.runnel}, arguments...), []string{v.runnel, "check"})
		if err != nil {
			return err
		}
		row("`"+command+"`", v.name, costs[0].wall, megabytes(costs[0].peakBytes), ratio(costs[0].wall, costs[1].wall))
	}
	return nil
}

// committedProject is a git repository with a cube and a job over its last model, and one change that is not committed.
func (b *bench) committedProject(ctx context.Context, size int) (dir, last string, err error) {
	project := generate.New(generate.Spec{Models: size, Seed: b.seed})
	last = project.Models[size-1].Name
	project.Files["cubes/cube.yml"] = "cubes: [{name: cube_0, model: " + last + ", measures: [{name: rows, type: count}]}]\n"
	project.Files["jobs/main.yml"] = "targets: {export: {kind: local, mapping: " + last + ", filename: out/last.csv}}\njobs: {main: {targets: [export]}}\n"
	if dir, err = os.MkdirTemp(b.scratch, "commands"); err != nil {
		return "", "", err
	}
	if err := project.Write(dir); err != nil {
		return "", "", err
	}
	for _, arguments := range []string{"init", "add .", "-c user.name=bench -c user.email=bench@example.invalid -c gc.auto=0 commit -m generated"} {
		if _, err := once(ctx, dir, strings.Fields("git "+arguments)...); err != nil {
			return "", "", err
		}
	}
	first := project.Models[0].Path
	changed := strings.Replace(project.Files[first], "base.id,", "base.id + 0 as id,", 1)
	return dir, last, os.WriteFile(filepath.Join(dir, first), []byte(changed), 0o644)
}
