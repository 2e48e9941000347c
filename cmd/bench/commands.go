package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runnel/cmd/bench/generate"
)

func init() { suites["commands"] = timeCommands }

// timeCommands times every command on the smallest and the largest project.
func timeCommands(ctx context.Context, b *bench) error {
	sizes := []int{b.sizes[0], b.sizes[len(b.sizes)-1]}
	commands := []string{
		"check", "check --base HEAD", "compile", "compile -s LAST", "ls", "ls -s +LAST", "lineage --json", "lineage LAST.id",
		"build -s +LAST", "plan", "plan -s +LAST", "test -s LAST", "show LAST", "query --metrics cube_0.rows", "job build",
	}
	rows := make([][]any, len(commands))
	for _, size := range sizes {
		dir, last, err := b.committedProject(ctx, size)
		if err != nil {
			return err
		}
		for i, command := range commands {
			taken, err := b.median(ctx, dir, slices.Concat([]string{b.runnel}, strings.Fields(strings.ReplaceAll(command, "LAST", last)))...)
			if err != nil {
				return err
			}
			rows[i] = append(rows[i], taken.wall, megabytes(taken.peakBytes))
		}
	}
	table("Every command", "Command", sizes[0], "Memory", sizes[1], "Memory")
	for i, command := range commands {
		row(append([]any{"`" + command + "`"}, rows[i]...)...)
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
