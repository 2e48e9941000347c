package handoff

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel/analysis/cursor"
	"runnel/analysis/snapshot"
)

// logFlags have dbt print each event as JSON. Only its debug events say how a node ended as soon as it has.
// They are kept in a file of ours, so that dbt need not write them twice.
var logFlags = strings.Fields("--log-format json --log-level debug --log-level-file none --no-quiet --write-json")

// commandsWith are dbt's commands that take a flag.
var commandsWith = map[string][]string{
	"--full-refresh":     {"build", "run", "seed", "clone"},
	"--empty":            {"build", "run", "snapshot", "seed"},
	"--store-failures":   {"build", "test"},
	"--event-time-start": {"build", "run"},
}

func (r Request) takes(flag string) bool {
	only := commandsWith[flag]
	return only == nil || slices.Contains(only, r.Command)
}

func (r Request) command() []string {
	if r.Command == freshnessCommand {
		return []string{"source", "freshness"}
	}
	return []string{r.Command}
}

func (r Request) flags() ([]string, error) {
	flags, options := slices.Clone(logFlags), &r.Snapshot.Project.Options
	add := func(flag string, isOn bool) {
		if isOn && r.takes(flag) {
			flags = append(flags, flag)
		}
	}
	add("--full-refresh", r.FullRefresh)
	add("--empty", r.Empty)
	add("--store-failures", options.IsOn("STORE_FAILURES"))
	add("--fail-fast", r.FailFast)
	if r.Threads > 0 {
		flags = append(flags, "--threads", strconv.Itoa(r.Threads))
	}
	window, err := r.windowFlags()
	return append(flags, window...), err
}

func isMicrobatch(node *snapshot.Node) bool {
	return node.IsWritten() && node.Config().String("incremental_strategy") == "microbatch"
}

// windowFlags convert the cursor flags. dbt needs both bounds, in UTC and in whole seconds, and its end is exclusive.
func (r Request) windowFlags() ([]string, error) {
	asked := r.Cursor
	switch {
	case !r.takes("--event-time-start") || !slices.ContainsFunc(r.Nodes, isMicrobatch):
		return nil, nil
	case asked.MaxBatches > 0:
		return nil, errors.New("dbt builds the microbatch models here, and it has no --max-microbatches")
	case asked.Start == "" && asked.End == "":
		return nil, nil
	case asked.Start == "":
		return nil, errors.New("dbt builds the microbatch models here, so --end-cursor needs a --start-cursor")
	}
	if asked.End == "" {
		asked.End = r.Started.Format(time.DateTime)
	}
	start, startErr := cursor.Second.Parse(asked.Start)
	_, endErr := cursor.Second.Parse(asked.End)
	if err := errors.Join(startErr, endErr); err != nil {
		return nil, err
	}
	const layout = "2006-01-02T15:04:05"
	return []string{
		"--event-time-start", start.Time().Format(layout), "--event-time-end", cursor.Second.InclusiveEnd(asked.End).Time().Format(layout),
	}, nil
}
