// Package outcome is how the work on a node ended: its result, or the failure and its places in the project.
package outcome

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"runnel/analysis/dbtnode"
	"runnel/analysis/diag"
	"runnel/analysis/previous"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/runner/history"
	"runnel/runner/schedule"
)

// Status is how the work on a node ended.
type Status string

// The statuses. A test that only warns is a Success with Warnings.
const (
	Success   Status = "success"
	Error     Status = "error"
	Skipped   Status = "skipped"
	Cancelled Status = "cancelled"
)

// Result is the outcome for one asset, test or run hook.
type Result struct {
	Name         string       `json:"name"`
	ResourceType project.Kind `json:"resource_type"`
	UniqueID     string       `json:"unique_id"`
	Status       Status       `json:"status"`
	Code         diag.Code    `json:"code"`
	Message      string       `json:"message"`
	Attempts     int          `json:"attempts"`
	Warnings     []string     `json:"warnings"`
	// Rows are those written, where the engine tells, and Failures those that a test found.
	Rows     int64   `json:"rows"`
	Failures int64   `json:"failures"`
	Seconds  float64 `json:"seconds"`

	EmptyCursorInputs    []string `json:"empty_cursor_inputs"`
	WaitingOnEmptyInputs bool     `json:"waiting_on_empty_inputs"`

	Node    *snapshot.Node `json:"-"`
	Started time.Time      `json:"-"`
	// Diagnostics put an error, or a test's warning, in the project's files.
	Diagnostics []diag.Diagnostic `json:"-"`
	// MissingUpstream are the nodes whose tables this one needs, and which are not built.
	MissingUpstream []*snapshot.Node `json:"-"`
	// Fingerprint is set when the node's table or view was written.
	Fingerprint string `json:"-"`

	// SQL is the node's own query, and Rendered the time at which it was first made.
	SQL      string    `json:"-"`
	Rendered time.Time `json:"-"`
	// Freshness is set once a source's age is asked for.
	Freshness *dbtnode.Freshness `json:"-"`

	// Err is the cause of an error or a cancellation, as the scheduler wants it.
	Err error `json:"-"`
}

// Report is the outcome of a build or a test run.
type Report struct {
	// Results are in the order in which they ended.
	Results []*Result `json:"results"`
	Summary Summary   `json:"summary"`
	// Snapshot is the project as this run compiled it.
	Snapshot   *snapshot.Snapshot `json:"-"`
	Invocation project.Invocation `json:"-"`
}

// Summary counts each result once. Warn is the successes with warnings, and Skip includes what was cancelled.
type Summary struct {
	Pass  int `json:"pass"`
	Warn  int `json:"warn"`
	Error int `json:"error"`
	Skip  int `json:"skip"`
}

func (s Summary) String() string {
	return fmt.Sprintf("PASS=%d WARN=%d ERROR=%d SKIP=%d", s.Pass, s.Warn, s.Error, s.Skip)
}

// Failed reports whether anything failed or was cancelled.
func (r *Report) Failed() bool { return r.Summary.Error+r.Summary.Skip > 0 }

// Add counts a result.
func (r *Report) Add(result *Result) {
	r.Results = append(r.Results, result)
	switch {
	case result.Status == Error:
		r.Summary.Error++
	case result.Status != Success:
		r.Summary.Skip++
	case len(result.Warnings) > 0:
		r.Summary.Warn++
	default:
		r.Summary.Pass++
	}
}

// NewResult is a success until it is told otherwise.
func NewResult(node *snapshot.Node) *Result {
	return &Result{
		Name: node.DisplayName(), ResourceType: node.Kind, UniqueID: node.UniqueID(), Node: node,
		Status: Success, Warnings: []string{}, EmptyCursorInputs: []string{},
	}
}

// Skip is the result of a node that was not tried.
func Skip(node *snapshot.Node, because string) *Result {
	result := NewResult(node)
	result.Status, result.Message = Skipped, because
	return result
}

// Failed is the result of a node that failed before any try.
func Failed(node *snapshot.Node, failure *Failure) *Result {
	result := NewResult(node)
	result.Fail(failure)
	return result
}

// Fail makes the result an error.
func (r *Result) Fail(failure *Failure) {
	r.Status, r.Code, r.Message, r.Err = Error, failure.Code, failure.Message, failure
	r.Diagnostics, r.MissingUpstream, r.Rows = failure.Diagnostics, failure.MissingUpstream, 0
	if failure.Final {
		r.Err = schedule.Permanent(failure)
	}
}

// Cancel makes the result that of interrupted work.
func (r *Result) Cancel(cause error) {
	r.Status, r.Code, r.Message, r.Err = Cancelled, "", cause.Error(), cause
	r.Diagnostics, r.MissingUpstream, r.Rows = nil, nil, 0
	if errors.Is(cause, context.Canceled) {
		r.Message = "interrupted"
	}
}

// Mask hides secrets in all that the result tells.
func (r *Result) Mask(secrets []string) {
	if len(secrets) == 0 {
		return
	}
	// The slices may be those of a snapshot, which never changes.
	r.Message, r.Warnings, r.Diagnostics = text.Mask(r.Message, secrets), slices.Clone(r.Warnings), slices.Clone(r.Diagnostics)
	for i, warning := range r.Warnings {
		r.Warnings[i] = text.Mask(warning, secrets)
	}
	for i, d := range r.Diagnostics {
		r.Diagnostics[i].Message = text.Mask(d.Message, secrets)
	}
}

// Conclude adds what the scheduler knows to the result of the last try. blocker names the task that a skipped one waited for.
func (r *Result) Conclude(scheduled schedule.Outcome, blocker string) {
	r.Attempts, r.Started, r.Seconds = scheduled.Attempts, scheduled.Started, scheduled.Duration.Seconds()
	switch {
	case scheduled.Status == schedule.Skipped:
		r.Status, r.Message = Skipped, blocker+" failed"
	case scheduled.Status == schedule.Cancelled:
		r.Cancel(scheduled.Err)
	case scheduled.Status == schedule.Failed && (r.Status != Error || !errors.Is(scheduled.Err, r.Err)):
		r.Fail(FailAt(r.Node, diag.BuildError, "%v", scheduled.Err))
	}
}

// DbtStatus is the result's status in the words of dbt, which on-run-end hooks expect.
func (r *Result) DbtStatus() string {
	return previous.DbtStatus(string(r.Status), r.ResourceType, r.Code, len(r.Warnings) > 0)
}

// Entry is the result as the local history keeps it.
func (r *Result) Entry() history.Entry {
	return history.Entry{
		Node: r.UniqueID, Status: string(r.Status), Message: r.Message, Started: r.Started,
		Duration: time.Duration(r.Seconds * float64(time.Second)), Rows: r.Rows, Fingerprint: r.Fingerprint,
	}
}
