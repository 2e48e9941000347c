package verify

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
	"runnel/analysis/sql/types"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/write"
)

func (c checker) test(ctx context.Context, moved map[project.Relation]project.Relation) error {
	query, err := c.Query(ctx, attempt.Rendering{Moved: moved})
	if err != nil {
		return err
	}
	config := c.Node.Config()
	if limit := config.String("limit"); limit != "" {
		query += "\nlimit " + limit
	}
	rows := engine.Subquery(c.DB.Dialect, query)
	if StoresFailures(c.Node) {
		stored := (&write.Table{Session: c.Session}).Aside(c.Node.Relation())
		if err := stored.Replace(ctx, stored.Query(ctx, query)); err != nil {
			return err
		}
		rows = c.DB.Name(c.Node.Relation())
	}
	failures := cmp.Or(config.String("fail_calc"), "count(*)")
	items := []string{failures}
	for _, key := range []string{"warn_if", "error_if"} {
		if condition := config.String(key); condition != "" {
			items = append(items, failures+" "+condition+" as "+key)
		}
	}
	columns, verdict, err := c.Session.Fetch(ctx, fmt.Sprintf("select %s from %s dbt_internal_test", strings.Join(items, ", "), rows), 2)
	if err != nil {
		return err
	}
	if len(verdict) != 1 {
		return outcome.FailAtKey(c.Node, "fail_calc", diag.BadValue, "fail_calc must give one row, as an aggregate does")
	}
	return c.judge(columns, verdict[0])
}

// judge reads the number of failures, and whether it meets the thresholds that are set. Any failure meets the others.
func (c checker) judge(columns []engine.Column, verdict []any) error {
	count, _ := strconv.ParseFloat(engine.Format(verdict[0], types.Double), 64)
	if verdict[0] == true {
		count = 1
	}
	c.Result.Failures = int64(count)
	met := func(key string) bool {
		at := slices.IndexFunc(columns, func(c engine.Column) bool { return c.Name == key })
		return at < 0 && count != 0 || at >= 0 && (verdict[at] == true || verdict[at] == int64(1))
	}
	found := fmt.Sprintf("%s found %s", c.Node.Name, report.Count(int(count), "failing row"))
	if StoresFailures(c.Node) {
		found += ", kept in " + c.DB.Name(c.Node.Relation())
	}
	switch {
	case met("error_if") && !strings.EqualFold(c.Node.Config().String("severity"), "warn"):
		return outcome.FailAt(c.Node, diag.TestFailed, "%s", found)
	case met("warn_if"):
		c.Result.Code, c.Result.Message = diag.TestFailed, found
		c.Result.Diagnostics = []diag.Diagnostic{diag.Warningf(diag.TestFailed, c.Node.Location, "%s", c.Result.Message)}
		c.Warn(c.Result.Message)
	}
	return nil
}

// StoresFailures reports whether a test keeps its failing rows in a table.
func StoresFailures(node *snapshot.Node) bool {
	if as := node.Config().String("store_failures_as"); as != "" {
		return node.Kind == project.Test && as != "ephemeral"
	}
	return node.Kind == project.Test && node.Config().Bool("store_failures", false)
}
