package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/schedule"
	"runnel/runner/write"
)

// test runs a generic or singular test. moved puts a stand-in in the place of the table that it guards.
func (w *work) test(ctx context.Context, moved map[project.Relation]project.Relation) error {
	query, err := w.query(ctx, rendering{moved: moved})
	if err != nil {
		return err
	}
	config := w.node.Config()
	if limit := config.String("limit"); limit != "" {
		query += "\nlimit " + limit
	}
	rows := engine.Subquery(w.DB.Dialect, query)
	if storesFailures(w.node) {
		stored := (&write.Table{Session: w.session}).Aside(w.node.Relation())
		if err := stored.Replace(ctx, stored.Query(ctx, query)); err != nil {
			return err
		}
		rows = w.DB.Name(w.node.Relation())
	}
	failures := cmp.Or(config.String("fail_calc"), "count(*)")
	items := []string{failures}
	for _, key := range []string{"warn_if", "error_if"} {
		if condition := config.String(key); condition != "" {
			items = append(items, failures+" "+condition+" as "+key)
		}
	}
	columns, verdict, err := w.session.Fetch(ctx, fmt.Sprintf("select %s from %s dbt_internal_test", strings.Join(items, ", "), rows), 2)
	if err != nil {
		return err
	}
	if len(verdict) != 1 {
		return failAtKey(w.node, "fail_calc", diag.BadValue, "fail_calc must give one row, as an aggregate does")
	}
	return w.judge(columns, verdict[0])
}

// judge reads the number of failures, and whether it meets the thresholds that are set. Any failure meets the others.
func (w *work) judge(columns []engine.Column, verdict []any) error {
	count, _ := strconv.ParseFloat(engine.Format(verdict[0], engine.Float), 64)
	if verdict[0] == true {
		count = 1
	}
	w.result.Failures = int64(count)
	met := func(key string) bool {
		at := slices.IndexFunc(columns, func(c engine.Column) bool { return c.Name == key })
		return at < 0 && count != 0 || at >= 0 && (verdict[at] == true || verdict[at] == int64(1))
	}
	found := fmt.Sprintf("%s found %s", w.node.Name, report.Count(int(count), "failing row"))
	if storesFailures(w.node) {
		found += ", kept in " + w.DB.Name(w.node.Relation())
	}
	switch {
	case met("error_if") && !strings.EqualFold(w.node.Config().String("severity"), "warn"):
		return failAt(w.node, diag.TestFailed, "%s", found)
	case met("warn_if"):
		w.result.Code, w.result.Message = diag.TestFailed, found
		w.result.Diagnostics = []diag.Diagnostic{diag.Warningf(diag.TestFailed, w.node.Location, "%s", w.result.Message)}
		w.warn(w.result.Message)
	}
	return nil
}

func storesFailures(node *snapshot.Node) bool {
	if as := node.Config().String("store_failures_as"); as != "" {
		return node.Kind == project.Test && as != ephemeral
	}
	return node.Kind == project.Test && node.Config().Bool("store_failures", false)
}

func anyStoresFailures(tests []*snapshot.Node) bool {
	return slices.ContainsFunc(tests, storesFailures)
}

// gatesOfNode are the tests that must pass before the node's table is published. A view is tested afterwards.
func (w *work) gatesOfNode() []*snapshot.Node {
	if materialization(w.node) == view {
		return nil
	}
	return w.gates[w.node.ID]
}

// gate runs tests on the node's table, or on a stand-in for it, and refuses the table unless all pass.
func (w *work) gate(ctx context.Context, tests []*snapshot.Node, standIn *project.Relation) error {
	var moved map[project.Relation]project.Relation
	if standIn != nil {
		moved = map[project.Relation]project.Relation{w.node.Relation(): *standIn}
	}
	var failed []string
	final := true
	for _, test := range tests {
		t := w.newWork(w.session, test)
		result := t.settle(ctx, func(ctx context.Context) error {
			return firstError(func() error { return checkCompiles(w.Snapshot, test) }, func() error { return t.test(ctx, moved) })
		})
		if w.ranStatements = w.ranStatements || t.ranStatements; result.Status == Cancelled {
			return result.err
		}
		w.keepGated(test, result)
		if result.Status == Success {
			continue
		}
		if failed = append(failed, test.Name); result.Code != diag.TestFailed {
			final = schedule.IsPermanent(result.err)
			break // An error may have broken the transaction.
		}
	}
	if len(failed) == 0 {
		return nil
	}
	// The tests' own results have the diagnostics.
	return &Failure{Code: diag.TestFailed, final: final, Message: "not published, because " + strings.Join(failed, ", ") + " failed"}
}

func (r *Run) keepGated(test *snapshot.Node, result *Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.gated[test.ID] = result
}

func (r *Run) gatedResult(test *snapshot.Node) *Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.gated[test.ID]
}
