package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"runnel/cmd/bench/generate"
)

func init() { suites["recheck"] = recheck }

// recheck times the peers with their caches warm and one model edited, beside a keystroke of ours, at the largest size.
func recheck(ctx context.Context, b *bench) error {
	size := b.sizes[len(b.sizes)-1]
	e, err := b.edit(ctx, generate.Spec{Models: size})
	if err != nil {
		return err
	}
	times, err := e.typeInModels(ctx, 2000)
	if _, stopErr := e.stop(ctx); err != nil || stopErr != nil {
		return errors.Join(err, stopErr)
	}
	ours := percentile(times, 95)
	table("After one edit", "Tool", "Time", "Time ÷ Runnel's")
	row("**Runnel**, p95 of a keystroke", ours, "")
	for _, p := range []peer{
		{name: "SQLBuild `compile`", command: []string{b.sqb, "compile"}, sqlbuild: true},
		{name: "dbt 2 `compile`, strict", command: []string{b.dbt2, "compile", "--static-analysis", "strict", "--dirty"}},
		{name: "dbt-core `parse`", command: []string{b.dbt, "parse"}},
	} {
		if p.command[0] == "" {
			continue
		}
		theirs, err := b.afterOneEdit(ctx, generate.Spec{Models: size, SQLBuild: p.sqlbuild}, p.command)
		if err != nil {
			return err
		}
		row(p.name, theirs.wall, ratio(theirs.wall, ours))
	}
	return nil
}

func (b *bench) afterOneEdit(ctx context.Context, spec generate.Spec, command []string) (cost, error) {
	dir, project, err := b.generate(spec)
	if err != nil {
		return cost{}, err
	}
	if _, err := once(ctx, dir, command...); err != nil {
		return cost{}, err
	}
	last := project.Models[spec.Models-1].Path
	edited := strings.Replace(project.Files[last], "id is not null", "id > 0", 1)
	if err := os.WriteFile(filepath.Join(dir, last), []byte(edited), 0o644); err != nil {
		return cost{}, err
	}
	return once(ctx, dir, command...)
}
