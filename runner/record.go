package runner

import (
	"context"
	"errors"
	"time"

	"runnel/analysis/artifact/dbtfile"
	"runnel/analysis/jobspec"
	"runnel/analysis/snapshot"
	"runnel/incremental/output"
	"runnel/runner/history"
	"runnel/runner/metrics"
	"runnel/runner/outcome"
)

// ResultsFile is written to the output folder after each run, in the format with ResultsVersion.
const (
	ResultsFile    = "run_results.json"
	ResultsVersion = 1
)

func (r *Run) record(ctx context.Context) error {
	var measured []metrics.Metric
	for _, result := range r.report.Results {
		if wasTried(result) && result.Node.IsWritten() {
			labels := metrics.LabelsOf(r.Snapshot, "target", "relation", result.Name, jobspec.Build)
			measured = append(measured, metrics.Runtime(labels, result.Seconds), metrics.Records(labels, result.Rows))
		}
	}
	logged := history.Run{Invocation: r.ID, Command: r.Command, Started: r.Started}
	return errors.Join(r.writeResults(), Log(ctx, r.Snapshot, logged, r.report.Results, measured, r.Notice))
}

func wasTried(result *outcome.Result) bool {
	return result.Status != outcome.Skipped && !result.Started.IsZero()
}

// Log adds a build or a job to the local history, with its results, and publishes what it measured.
func Log(
	ctx context.Context, s *snapshot.Snapshot, run history.Run, results []*outcome.Result, measured []metrics.Metric, notice func(string),
) error {
	run.Target, run.Metrics = HistoryTarget(s), metrics.ForHistory(measured)
	for _, result := range results {
		if wasTried(result) {
			run.Entries = append(run.Entries, result.Entry())
		}
	}
	err := history.Append(ctx, s.Root, run)
	if len(measured) > 0 {
		err = errors.Join(err, metrics.Publish(ctx, s, measured, notice))
	}
	return err
}

func (r *Run) writeResults() error {
	folder, err := output.Open(r.Snapshot)
	if err != nil {
		return err
	}
	defer folder.Close()
	// `source_status:` compares this with an earlier one.
	if options := dbtOptions(&r.report, r.options); hasFreshness(options) {
		if err := folder.WriteDbt(dbtfile.Sources, r.Snapshot, options); err != nil {
			return err
		}
	}
	return folder.WriteJSON(ResultsFile, struct {
		Version    int            `json:"version"`
		Invocation string         `json:"invocation_id"`
		Command    string         `json:"command"`
		Arguments  map[string]any `json:"args,omitempty"`
		Target     string         `json:"target"`
		Started    time.Time      `json:"started_at"`
		Seconds    float64        `json:"seconds"`
		*outcome.Report
	}{ResultsVersion, r.ID, r.Command, r.options.Arguments, r.Snapshot.Project.Target.Name, r.Started, time.Since(r.Started).Seconds(), &r.report})
}
