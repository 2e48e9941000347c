package job

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"

	"runnel/analysis/diag"
	spec "runnel/analysis/jobspec"
	"runnel/runner/engine"
	"runnel/runner/metrics"
	"runnel/runner/outcome"
	"runnel/runner/storage"
)

// Result is the outcome of one target in one phase. Work that was cut short is an Error.
type Result struct {
	*outcome.Result
	Kind  string
	Phase spec.Phase
	// Reason says why the target ran or was skipped, and Output is what it prints.
	Reason, Output string
	// WroteRows tells work that wrote no rows this time from work that never writes any.
	WroteRows  bool
	Parameters map[string]string

	measured []metrics.Metric
	// built are the results of the target's model, and of its tests.
	built []*outcome.Result
}

// MarshalJSON writes the documented form.
func (r *Result) MarshalJSON() ([]byte, error) {
	var rows *int64
	if r.WroteRows {
		rows = &r.Rows
	}
	return json.Marshal(struct {
		Target     string            `json:"target"`
		Kind       string            `json:"kind"`
		Phase      spec.Phase        `json:"phase"`
		Status     outcome.Status    `json:"status"`
		Reason     string            `json:"reason"`
		Code       diag.Code         `json:"code,omitempty"`
		Message    string            `json:"message,omitempty"`
		Attempts   int               `json:"attempts"`
		Warnings   []string          `json:"warnings,omitempty"`
		Output     string            `json:"output,omitempty"`
		Rows       *int64            `json:"rows,omitempty"`
		Seconds    float64           `json:"seconds"`
		Parameters map[string]string `json:"parameters,omitempty"`
	}{r.Name, r.Kind, r.Phase, r.Status, r.Reason, r.Code, r.Message, r.Attempts, r.Warnings, r.Output, rows, r.Seconds, r.Parameters})
}

// Report is the outcome of a command. Its results are in the order in which they ended.
type Report struct {
	Results []*Result        `json:"results"`
	Metrics []metrics.Metric `json:"metrics"`
}

// Count gives the results with a status.
func (r *Report) Count(status outcome.Status) (count int) {
	for _, result := range r.Results {
		if result.Status == status {
			count++
		}
	}
	return count
}

// Summary counts the results, for the last line of a command.
func (r *Report) Summary() string {
	return fmt.Sprintf("SUCCESS=%d SKIPPED=%d ERROR=%d", r.Count(outcome.Success), r.Count(outcome.Skipped), r.Count(outcome.Error))
}

// failureOf makes an error final unless an engine or a connection caused it, and none of the task's work took effect.
func (t *task) failureOf(err error) *outcome.Failure {
	failure := &outcome.Failure{Code: diag.BuildError, Message: err.Error()}
	if known, isFailure := errors.AsType[*outcome.Failure](err); isFailure {
		failure.Code, failure.Diagnostics, failure.Final = known.Code, known.Diagnostics, known.Final
	} else {
		_, fromEngine := errors.AsType[*engine.Error](err)
		_, fromNetwork := errors.AsType[*net.OpError](err)
		failure.Final = !fromEngine && !fromNetwork && !storage.IsTransient(err)
	}
	failure.Final = failure.Final || t.tookEffect
	return failure
}
