package dbtnode

import (
	"cmp"
	"fmt"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

// Result is how the work on a node ended, as hooks, run_results.json and sources.json have it.
type Result struct {
	Entry *Entry
	// Status is dbt's word, such as "success", "fail" or "runtime error".
	Status, Message string
	// Started is zero for a node that was not tried, and Rendered for one whose SQL was never made.
	Started, Rendered time.Time
	Seconds           float64
	Rows, Failures    int64
	// SQL is the node's query as it was rendered.
	SQL string
	// Freshness is set when a source's age was asked for.
	Freshness *Freshness
}

// RuntimeError is the status of a source whose age could not be found.
const RuntimeError = "runtime error"

// Freshness is the time of a source's newest row, and the time at which that was asked. Both are zero if the query failed.
type Freshness struct{ Newest, At time.Time }

// Timestamp writes a time as dbt's artifacts do.
func Timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000000Z") }

// Fields are all but the node. moment gives the value of each time, which a template wants as an object and a file as text.
func (r *Result) Fields(moment func(time.Time) any) data.Map {
	fields := data.Of("status", r.Status, "timing", r.timing(moment), "thread_id", r.thread(), "execution_time", r.Seconds,
		"adapter_response", r.response(), "message", r.message(), "failures", r.failures())
	if age := r.Freshness; age == nil {
		return append(fields, nones("batch_results")...)
	} else if !age.At.IsZero() {
		return append(fields, data.Of("max_loaded_at", moment(age.Newest), "snapshotted_at", moment(age.At),
			"age", float64(age.At.Unix()-age.Newest.Unix())+float64(age.At.Nanosecond()-age.Newest.Nanosecond())/1e9)...)
	}
	return fields
}

// Compiled are the fields that a node gains when its SQL is rendered.
func Compiled(sql string) data.Map {
	if sql == "" {
		return nil
	}
	return data.Of("compiled", true, "compiled_code", sql, "extra_ctes_injected", true, "extra_ctes", []any{})
}

func (r *Result) timing(moment func(time.Time) any) []any {
	if r.Started.IsZero() {
		return []any{}
	}
	ended := r.Started.Add(time.Duration(r.Seconds * float64(time.Second)))
	rendered := r.Rendered
	if rendered.Before(r.Started) || rendered.After(ended) {
		rendered = r.Started
	}
	return []any{
		data.Of("name", "compile", "started_at", moment(r.Started), "completed_at", moment(rendered)),
		data.Of("name", "execute", "started_at", moment(rendered), "completed_at", moment(ended)),
	}
}

// thread tells hooks from the rest, as dbt does. Nodes have no thread of their own here.
func (r *Result) thread() string {
	if r.Entry.Resource.Kind == project.Operation {
		return "main"
	}
	return "Thread-1"
}

func (r *Result) response() data.Map {
	switch {
	case r.Status == "success" && r.Entry.Resource.Kind != project.Operation:
		return data.Of("_message", "OK", "rows_affected", r.Rows)
	case r.Status == "pass", r.Status == "warn", r.Status == "fail", r.Status == "success":
		return data.Of("_message", "OK")
	}
	return data.Map{}
}

// message is in dbt's words for a data test, since other tools show it to people and read the count out of it.
func (r *Result) message() any {
	limitKey := map[string]string{"fail": "error_if", "warn": "warn_if"}[r.Status]
	switch {
	case r.Status == "success":
		return cmp.Or(r.Message, "OK")
	case r.Status == "pass":
		return nil
	case limitKey == "" || r.Entry.Resource.Kind != project.Test:
		return orNone(r.Message)
	}
	noun := "results"
	if r.Failures == 1 {
		noun = "result"
	}
	return fmt.Sprintf("Got %d %s, configured to %s if %s", r.Failures, noun, r.Status, cmp.Or(r.Entry.Config.String(limitKey), "!= 0"))
}

func (r *Result) failures() any {
	if r.Entry.Resource.Kind.IsTest() && r.Status != "error" && r.Status != "skipped" {
		return r.Failures
	}
	return nil
}
