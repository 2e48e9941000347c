package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"runnel/cmd/bench/generate"
)

func init() { suites["cubes"] = typingWithCubes }

// typingWithCubes times the same keystrokes in a project with no cubes and with 500, and keystrokes in a cube.
func typingWithCubes(ctx context.Context, b *bench) error {
	const keystrokes = 2000
	spec := generate.Spec{Models: 1000}
	dir, project, err := b.generate(spec)
	if err != nil {
		return err
	}
	// Other suites use the same folder.
	defer os.RemoveAll(filepath.Join(dir, "cubes"))
	table("Keystroke to diagnostics, at 1,000 models", "Cubes", "Median in a model", "p95 in a model", "p95 in a cube")
	for _, count := range []int{0, 500} {
		if err := cubesOver(project.Models[len(project.Models)-count:]).Write(dir); err != nil {
			return err
		}
		e, err := b.edit(ctx, spec)
		if err != nil {
			return err
		}
		var inCube any = ""
		inModels, err := e.typeInModels(ctx, keystrokes)
		if count > 0 && err == nil {
			var times []time.Duration
			if times, err = e.typeAndUndo(ctx, cubeFile(count/2), "sql: id", strings.Repeat(" + id", 40)); err == nil {
				inCube = percentile(times, 95)
			}
		}
		if _, stopErr := e.stop(ctx); err != nil || stopErr != nil {
			return errors.Join(err, stopErr)
		}
		row(count, percentile(inModels, 50), percentile(inModels, 95), inCube)
	}
	return nil
}

func cubeFile(index int) string { return fmt.Sprintf("cubes/cube_%d.yml", index) }

// cubesOver gives each model a cube with a measure for every column, a join to another cube, and a metric.
func cubesOver(models []*generate.Model) *generate.Project {
	cubes := &generate.Project{Files: map[string]string{}}
	for i, model := range models {
		content := fmt.Sprintf("cubes:\n  - name: cube_%d\n    model: %s\n    measures:\n", i, model.Name)
		for _, column := range model.Columns {
			content += fmt.Sprintf("      - {name: distinct_%s, type: count_distinct, sql: %[1]s}\n", column.Name)
		}
		if i > 0 {
			content += fmt.Sprintf("    joins: [{cube: cube_%d, sql: '{CUBE}.id = {cube_%[1]d}.id', relationship: many_to_one}]\n", i/10)
		}
		cubes.Files[cubeFile(i)] = content + fmt.Sprintf("metrics: [{name: metric_%d, expression: cube_%[1]d.distinct_id / 2}]\n", i)
	}
	return cubes
}
