package runner

import (
	"context"
	"errors"
	"time"

	"runnel/analysis/diag"
	"runnel/analysis/jobspec"
	"runnel/incremental/output"
	"runnel/runner/history"
	"runnel/runner/metrics"
)

// ResultsFile is written to the output folder after each run, in the format with ResultsVersion.
const (
	ResultsFile    = "run_results.json"
	ResultsVersion = 1
)

func (r *Run) record(ctx context.Context) error {
	logged := history.Run{Invocation: r.Invocation, Command: r.Command, Target: HistoryTarget(r.Snapshot), Started: r.Started}
	var measured []metrics.Metric
	for _, result := range r.report.Results {
		if result.Status == Skipped || result.Started.IsZero() {
			continue
		}
		if logged.Entries = append(logged.Entries, result.Entry()); IsWritten(result.Node) {
			labels := metrics.LabelsOf(r.Snapshot, "target", "relation", result.Name, jobspec.Build)
			measured = append(measured, metrics.Runtime(labels, result.Seconds), metrics.Records(labels, result.Rows))
		}
	}
	logged.Metrics = metrics.ForHistory(measured)
	err := errors.Join(history.Append(ctx, r.Snapshot.Root, logged), r.writeResults())
	if len(measured) > 0 {
		err = errors.Join(err, metrics.Publish(ctx, r.Snapshot, measured, r.notice))
	}
	return err
}

// Entry is the result as the local history keeps it.
func (r *Result) Entry() history.Entry {
	return history.Entry{
		Node: r.UniqueID, Status: string(r.Status), Message: r.Message, Started: r.Started,
		Duration: time.Duration(r.Seconds * float64(time.Second)), Rows: r.Rows, Fingerprint: r.Fingerprint,
	}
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
		*Report
	}{ResultsVersion, r.Invocation, r.Command, r.Snapshot.Project.Target.Name, r.Started, time.Since(r.Started).Seconds(), &r.report})
}

// dbtStatus is a result's status in the words of dbt, which on-run-end hooks expect.
func dbtStatus(result *Result) string {
	switch {
	case result.Status == Cancelled:
		return string(Skipped)
	case !isTest(result.ResourceType) || result.Status == Skipped:
		return string(result.Status)
	case result.Status == Success && len(result.Warnings) > 0:
		return "warn"
	case result.Status == Success:
		return "pass"
	case result.Code == diag.TestFailed:
		return "fail"
	}
	return string(Error)
}
