package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"runnel/cmd/bench/generate"
	"runnel/lsp/lsptest"
)

func init() { suites["projects"] = compareProjects }

// pace is what a project costs.
type pace struct {
	models          int
	cold, keystroke time.Duration
}

// compareProjects sets the user's projects and the other shapes beside the layered one, model for model.
func compareProjects(ctx context.Context, b *bench) error {
	size := b.sizes[len(b.sizes)/2]
	specs := []generate.Spec{{Models: 1}, {Models: size}}
	for _, shape := range []generate.Shape{generate.Macros, generate.GraphInRef, generate.Settings} {
		specs = append(specs, generate.Spec{Models: size, Shape: shape})
	}
	var dirs []string
	for _, spec := range specs {
		dir, _, err := b.generate(spec)
		if err != nil {
			return err
		}
		dirs = append(dirs, dir)
	}
	table("Beside the layered shape", "Project", "Models", "Cold check", "A model's time ÷ layered", "Keystroke p95", "p95 ÷ layered")
	var paces []pace
	for i, dir := range append(dirs, b.projects...) {
		own, err := b.paceOf(ctx, dir)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		if paces = append(paces, own); i == 0 {
			continue
		}
		startUp, layered := paces[0].cold, paces[1]
		perModel := func(p pace) time.Duration { return (p.cold - startUp) / time.Duration(max(p.models, 1)) }
		row(nameOf(dir), own.models, own.cold, ratio(perModel(own), perModel(layered)), own.keystroke, ratio(own.keystroke, layered.keystroke))
	}
	return nil
}

// nameOf has the folder above too, since many projects are in one called dbt or integration_tests.
func nameOf(dir string) string {
	return filepath.Join(filepath.Base(filepath.Dir(dir)), filepath.Base(dir))
}

func (b *bench) paceOf(ctx context.Context, dir string) (pace, error) {
	files, err := b.modelFiles(ctx, dir)
	if err != nil {
		return pace{}, err
	}
	cold, err := b.median(ctx, dir, b.runnel, "check")
	if err != nil {
		return pace{}, err
	}
	times, err := b.typeInModelsOf(ctx, dir, files)
	if err != nil {
		return pace{}, err
	}
	return pace{len(files), cold.wall, percentile(times, 95)}, nil
}

// modelFiles lists the files of a project's SQL models, those of its packages too.
func (b *bench) modelFiles(ctx context.Context, dir string) (files []string, err error) {
	output, err := exec.CommandContext(ctx, b.runnel, "ls", "-s", "resource_type:model", "--indirect-selection", "empty",
		"--json", "--project-dir", dir).Output()
	var listed struct{ Nodes []struct{ File string } }
	if err := cmp.Or(err, json.Unmarshal(output, &listed)); err != nil {
		return nil, err
	}
	for _, node := range listed.Nodes {
		if filepath.Ext(node.File) != ".py" {
			files = append(files, node.File)
		}
	}
	if len(files) == 0 {
		return nil, errors.New("it has no SQL model")
	}
	return files, nil
}

var selectWord = regexp.MustCompile(`(?i)\bselect\b`)

// typeInModelsOf adds a column after the first SELECT of random models, or at the start of one that has none.
func (b *bench) typeInModelsOf(ctx context.Context, dir string, files []string) (times []time.Duration, err error) {
	client, err := lsptest.Exec(ctx, exec.CommandContext(ctx, b.runnel, "lsp"), lsptest.Options{Root: dir})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, client.Close(ctx)) }()
	e, random := &editor{Client: client}, rand.New(rand.NewPCG(b.seed, 0))
	for range 60 {
		file := files[random.IntN(len(files))]
		more, err := e.typeAndUndo(ctx, file, selectWord.FindString(e.Text(file)), " 1 + 1 as two,")
		if err != nil {
			return nil, err
		}
		times = append(times, more...)
	}
	return times, nil
}
