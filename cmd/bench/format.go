package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"runnel/cmd/bench/generate"
)

func init() { suites["format"] = formatting }

var sqlfmt = flag.String("sqlfmt", "", "the command of sqlfmt")

// formatting times one model of growing length through the server, and then whole projects beside sqlfmt.
func formatting(ctx context.Context, b *bench) error {
	e, err := b.edit(ctx, generate.Spec{Models: b.sizes[0]})
	if err != nil {
		return err
	}
	table("Formatting a model", "Lines", "Median", "p95")
	for _, lines := range []int{1000, 20000} {
		var times []time.Duration
		if times, err = e.timeFormatting(ctx, lines); err != nil {
			break
		}
		row(lines, percentile(times, 50), percentile(times, 95))
	}
	if _, stopErr := e.stop(ctx); err != nil || stopErr != nil {
		return errors.Join(err, stopErr)
	}
	table("Checking a project's format", "Project", "Runnel", "CPU", "sqlfmt", "CPU", "Time ÷ Runnel's")
	for _, dir := range b.projects {
		// Each tool exits with 1 if a file would change.
		ours, err := b.median(ctx, dir, "sh", "-c", `"$0" fmt --check models; [ $? -le 1 ]`, b.runnel)
		if err != nil {
			return err
		}
		if *sqlfmt == "" {
			row(filepath.Base(dir), ours.wall, ours.cpu, "", "", "")
			continue
		}
		theirs, err := b.median(ctx, dir, "sh", "-c", `"$0" --check --reset-cache --no-jinjafmt models; [ $? -le 2 ]`, *sqlfmt)
		if err != nil {
			return err
		}
		row(filepath.Base(dir), ours.wall, ours.cpu, theirs.wall, theirs.cpu, ratio(theirs.wall, ours.wall))
	}
	return nil
}

func (e *editor) timeFormatting(ctx context.Context, lines int) (times []time.Duration, err error) {
	var model strings.Builder
	model.WriteString("SELECT\n")
	for i := range lines / 4 {
		fmt.Fprintf(&model, "  base.column_%d,\n  CASE WHEN base.id > %d AND kind = '{{ var(\"kind\", 1) }}'\n", i, i)
		fmt.Fprintf(&model, "    THEN COALESCE(amount, 0) END AS amount_%d,\n  -- A note.\n", i)
	}
	model.WriteString("  1 AS id FROM base\n")
	path := e.Models[len(e.Models)-1].Path
	err = errors.Join(e.SetText(ctx, path, model.String()), e.Settle(ctx, path))
	for len(times) < 40 && err == nil {
		started := time.Now()
		err = e.Call(ctx, "textDocument/formatting", e.In(path), nil)
		times = append(times, time.Since(started))
	}
	return times, err
}
