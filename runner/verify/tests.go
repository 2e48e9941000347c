package verify

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/write"
)

func (c checker) test(ctx context.Context, moved map[project.Relation]project.Relation) error {
	if failure := attempt.CheckSettings(c.Node, c.Settings); failure != nil {
		return failure
	}
	if err := c.RunHeader(ctx); err != nil {
		return err
	}
	rows, err := c.failingRows(ctx, moved)
	if err != nil {
		return err
	}
	test := c.Settings.Test
	items := []string{test.FailCalc}
	if test.WarnIf != "" {
		items = append(items, test.FailCalc+" "+test.WarnIf+" as warn_if")
	}
	if test.ErrorIf != "" {
		items = append(items, test.FailCalc+" "+test.ErrorIf+" as error_if")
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

// failingRows is what follows FROM to read them. It stores them first, if the test keeps them.
func (c checker) failingRows(ctx context.Context, moved map[project.Relation]project.Relation) (string, error) {
	query, err := c.limitedQuery(ctx, moved)
	if err != nil {
		return "", err
	}
	switch relation := c.Node.Relation(); c.Settings.Test.StoreAs {
	case project.AsTable:
		stored := (&write.Table{Session: c.Session}).Aside(relation)
		return c.DB.Name(relation), stored.Replace(ctx, stored.Query(ctx, query))
	case project.AsView:
		return c.DB.Name(relation), c.Session.ReplaceView(ctx, relation, query, engine.Layout{})
	}
	return engine.Subquery(c.DB.Dialect, query), nil
}

func (c checker) limitedQuery(ctx context.Context, moved map[project.Relation]project.Relation) (string, error) {
	query, err := c.Query(ctx, attempt.Rendering{Moved: moved})
	if limit := c.Settings.Test.Limit; limit != "" {
		query += "\nlimit " + limit
	}
	return query, err
}

// judge reads the number of failures, and whether it meets the thresholds that are set. Any failure meets the others.
func (c checker) judge(columns []engine.Column, verdict []any) error {
	count, _ := strconv.ParseFloat(engine.Format(verdict[0], types.Double), 64)
	if verdict[0] == true {
		count = 1
	}
	c.Result.Failures = int64(count)
	met := func(key string) bool {
		at := slices.IndexFunc(columns, func(c engine.Column) bool { return strings.EqualFold(c.Name, key) })
		return at < 0 && count != 0 || at >= 0 && (verdict[at] == true || verdict[at] == int64(1))
	}
	found := fmt.Sprintf("%s found %s", c.Node.Name, report.Count(int(count), "failing row"))
	if StoresFailures(c.Node) {
		found += ", kept in " + c.DB.Name(c.Node.Relation())
	}
	switch {
	case met("error_if") && !c.Settings.Test.OnlyWarns, met("warn_if") && c.Warnings.IsError(settings.TestWarning):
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
	return node.Kind == project.Test && node.Config().StoresFailures()
}
