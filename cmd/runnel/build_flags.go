package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"runnel/analysis/cursor"
	"runnel/analysis/duration"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/schedule"
)

// The ranges of the limit flags.
const (
	maxAttempts     = 10
	maxRetryMinutes = 60
	shortestRuntime = time.Hour
	longestRuntime  = 7 * duration.Day
)

// bounded is a flag that parses and checks its value, which is zero until it is set.
type bounded[T comparable] struct {
	value   T
	kind    string
	written string
	parse   func(string) (T, error)
}

func (b *bounded[T]) String() string { return b.written }
func (b *bounded[T]) Type() string   { return b.kind }

func (b *bounded[T]) Set(written string) (err error) {
	b.written = written
	b.value, err = b.parse(written)
	return err
}

func addBounded[T comparable](cmd *cobra.Command, name, kind, usage string, parse func(string) (T, error)) *bounded[T] {
	flag := &bounded[T]{kind: kind, parse: parse}
	cmd.Flags().Var(flag, name, usage)
	return flag
}

func parseCount(most int, unit string) func(string) (int, error) {
	return func(written string) (int, error) {
		count, err := strconv.Atoi(written)
		if err != nil || count < 1 || count > most {
			return 0, fmt.Errorf("it must be a whole number from 1 to %d%s", most, unit)
		}
		return count, nil
	}
}

func parseMinutes(written string) (int, error) {
	return parseCount(maxRetryMinutes, " minutes")(strings.TrimSuffix(written, "m"))
}

func parseRuntime(written string) (time.Duration, error) {
	period, err := duration.Parse(written)
	if err != nil || period.Months > 0 || period.Fixed < shortestRuntime || period.Fixed > longestRuntime {
		return 0, fmt.Errorf("it must be from %s to %s, written like 2d6h30m", duration.Period{Fixed: shortestRuntime}, duration.Period{Fixed: longestRuntime})
	}
	return period.Fixed, nil
}

// limitFlags are the flags for retries and time limits, by kind of asset. The kind "" has those for any.
type limitFlags struct {
	attempts, minutes map[project.Kind]*bounded[int]
	runtimes          map[project.Kind]*bounded[time.Duration]
	wholeRun          *bounded[time.Duration]
}

func addLimitFlags(cmd *cobra.Command) *limitFlags {
	f := &limitFlags{
		attempts: map[project.Kind]*bounded[int]{}, minutes: map[project.Kind]*bounded[int]{}, runtimes: map[project.Kind]*bounded[time.Duration]{},
		wholeRun: addBounded(cmd, "max-runtime-all", "duration", "time limit of the whole run, from 1h to 7d (default 4h)", parseRuntime),
	}
	for _, kind := range []project.Kind{"", project.Model, project.Source, project.Seed} {
		suffix, each := strings.TrimSuffix("-"+string(kind), "-"), string(cmp.Or(kind, "asset"))
		f.attempts[kind] = addBounded(cmd, "retry-attempts"+suffix, "count", "tries at each "+each+", from 1 to 10 (default 1)", parseCount(maxAttempts, ""))
		f.minutes[kind] = addBounded(cmd, "retry-interval"+suffix, "minutes", "wait between tries at each "+each+", from 1 to 60 (default 1)", parseMinutes)
		if kind != "" {
			f.runtimes[kind] = addBounded(cmd, "max-runtime"+suffix, "duration", "time limit of each "+each+", from 1h to 7d (default 48h)", parseRuntime)
		}
	}
	return f
}

func (f *limitFlags) byKind() map[project.Kind]schedule.Limits {
	limits := map[project.Kind]schedule.Limits{}
	for kind, runtime := range f.runtimes {
		limits[kind] = schedule.Limits{
			Attempts:   cmp.Or(f.attempts[kind].value, f.attempts[""].value),
			Interval:   time.Duration(cmp.Or(f.minutes[kind].value, f.minutes[""].value)) * time.Minute,
			MaxRuntime: runtime.value,
		}
	}
	return limits
}

type cursorFlags struct {
	cursor.Flags
	batches *bounded[int]
}

func addCursorFlags(cmd *cobra.Command) *cursorFlags {
	f := &cursorFlags{}
	cmd.Flags().StringVar(&f.Start, "start-cursor", "", "first `position` of cursor models' windows: a date, a timestamp or an integer")
	cmd.Flags().StringVar(&f.End, "end-cursor", "", "last `position` of cursor models' windows, inclusive")
	f.batches = addBounded(cmd, "max-microbatches", "count", "fail a model with more batches than this, whatever its own limit", parseCount(cursor.MaxBatches, ""))
	return f
}

// checked refuses positions that a selected model's cursor can't take.
func (f *cursorFlags) checked(nodes []*snapshot.Node) (cursor.Flags, error) {
	f.MaxBatches = f.batches.value
	for _, node := range nodes {
		if spec, err := cursor.Read(node.Config()); spec != nil && err == nil && node.Config().Materialized() == "incremental" {
			if err := spec.Scale.Check(f.Flags); err != nil {
				return f.Flags, usagef("%v (the cursor of %s)", err, node.DisplayName())
			}
		}
	}
	return f.Flags, nil
}
