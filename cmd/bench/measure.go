package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// cost is what one command took.
type cost struct {
	wall, cpu time.Duration
	peakBytes int64
}

// longRun is the time past which a command is not repeated.
const longRun = 10 * time.Second

// median runs a command in a folder several times, and gives the run of median wall time.
func (b *bench) median(ctx context.Context, dir string, command ...string) (cost, error) {
	medians, err := b.inTurns(ctx, dir, command)
	if err != nil {
		return cost{}, err
	}
	return medians[0], nil
}

// inTurns is median for several commands. They take turns, so that a slow spell of the machine slows them all.
func (b *bench) inTurns(ctx context.Context, dir string, commands ...[]string) (medians []cost, err error) {
	costs := make([][]cost, len(commands))
	for run := range b.runs {
		for i, command := range commands {
			if run > 0 && costs[i][0].wall >= longRun {
				continue
			}
			taken, err := once(ctx, dir, command...)
			if err != nil {
				return nil, err
			}
			costs[i] = append(costs[i], taken)
		}
	}
	for _, runs := range costs {
		slices.SortFunc(runs, func(a, b cost) int { return int(a.wall - b.wall) })
		medians = append(medians, runs[len(runs)/2])
	}
	return medians, nil
}

// once runs a command in a folder. It must succeed.
func once(ctx context.Context, dir string, command ...string) (cost, error) {
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Dir, process.Env = dir, append(os.Environ(), "DO_NOT_TRACK=1", "DBT_SEND_ANONYMOUS_USAGE_STATS=false")
	forgetOwnPeak()
	started := time.Now()
	output, err := process.CombinedOutput()
	// A check that finds errors in someone's project has still done its work.
	isCheck := slices.Contains(command, "check") || slices.Contains(command, "--check")
	if err != nil && (!isCheck || process.ProcessState.ExitCode() != 1) {
		return cost{}, fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, output[max(0, len(output)-2000):])
	}
	return costOf(process.ProcessState, time.Since(started)), nil
}

func costOf(state *os.ProcessState, wall time.Duration) cost {
	return cost{wall, state.UserTime() + state.SystemTime(), peakMemory(state)}
}

// percentile sorts the times.
func percentile(times []time.Duration, percent int) time.Duration {
	slices.Sort(times)
	return times[min(len(times)*percent/100, len(times)-1)]
}

// medianAndP95 is a cell for some times, which is empty if there are none.
func medianAndP95(times []time.Duration) string {
	if len(times) == 0 {
		return ""
	}
	return readable(percentile(times, 50)) + " / " + readable(percentile(times, 95))
}

// table starts a table in Markdown.
func table(title string, columns ...any) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

// row prints a row of the current table. Durations are rounded to be read.
func row(cells ...any) {
	for _, cell := range cells {
		if duration, isTime := cell.(time.Duration); isTime {
			cell = readable(duration)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

func readable(duration time.Duration) string {
	switch milliseconds := duration.Seconds() * 1000; {
	case duration >= time.Second:
		return fmt.Sprintf("%.2f s", duration.Seconds())
	case milliseconds >= 20:
		return fmt.Sprintf("%.0f ms", milliseconds)
	case milliseconds >= 1:
		return fmt.Sprintf("%.1f ms", milliseconds)
	default:
		return fmt.Sprintf("%.2f ms", milliseconds)
	}
}

func megabytes(bytes int64) string { return fmt.Sprintf("%d MB", bytes/1e6) }

func ratio[T time.Duration | int64](a, b T) string {
	return fmt.Sprintf("%.2f×", float64(a)/float64(b))
}
