package runner

import (
	"context"
	"errors"
	"time"

	"runnel/analysis/jobspec"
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
	logged := history.Run{Invocation: r.ID, Command: r.Command, Target: HistoryTarget(r.Snapshot), Started: r.Started}
	var measured []metrics.Metric
	for _, result := range r.report.Results {
		if result.Status == outcome.Skipped || result.Started.IsZero() {
			continue
		}
		if logged.Entries = append(logged.Entries, result.Entry()); result.Node.IsWritten() {
			labels := metrics.LabelsOf(r.Snapshot, "target", "relation", result.Name, jobspec.Build)
			measured = append(measured, metrics.Runtime(labels, result.Seconds), metrics.Records(labels, result.Rows))
		}
	}
	logged.Metrics = metrics.ForHistory(measured)
	err := errors.Join(history.Append(ctx, r.Snapshot.Root, logged), r.writeResults())
	if len(measured) > 0 {
		err = errors.Join(err, metrics.Publish(ctx, r.Snapshot, measured, r.Notice))
	}
	return err
}

func (r *Run) writeResults() error {
	folder, err := output.Open(r.Snapshot)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.WriteJSON(ResultsFile, struct {
		Version    int       `json:"version"`
		Invocation string    `json:"invocation_id"`
		Command    string    `json:"command"`
		Target     string    `json:"target"`
		Started    time.Time `json:"started_at"`
		Seconds    float64   `json:"seconds"`
		*outcome.Report
	}{ResultsVersion, r.ID, r.Command, r.Snapshot.Project.Target.Name, r.Started, time.Since(r.Started).Seconds(), &r.report})
}
