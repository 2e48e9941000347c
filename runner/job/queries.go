package job

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"runnel/analysis/compile"
	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	y "runnel/analysis/yamldoc"
	"runnel/incremental"
	"runnel/runner/engine"
	"runnel/runner/metrics"
	"runnel/runner/write"
)

// MaxMeasureRows bounds the series that one measure makes.
const MaxMeasureRows = 10_000

func planCount(t *task) (action, error) {
	return action{run: func() error {
		return t.withRows(t.Fields.Get("mapping"), func(query string) error {
			count, err := t.db.Count(t.ctx, engine.Subquery(t.db.Dialect, query))
			if err == nil {
				t.result.Output = fmt.Sprintf("%s: %d rows\n", t.Name, count)
			}
			return err
		})
	}}, nil
}

// planBlackhole stores the rows for a moment, because an engine skips whatever a count or a limit does not need.
func planBlackhole(t *task) (action, error) {
	return action{run: func() error {
		return t.withRows(t.Fields.Get("mapping"), func(query string) error {
			scratch := &write.Table{Session: t.db}
			return scratch.With(t.ctx, scratch.Query(t.ctx, query), func(project.Relation, int64) error { return nil })
		})
	}}, nil
}

func planConsole(t *task) (action, error) {
	limit := t.Fields.Map().Int("limit", 100)
	return action{run: func() error {
		return t.withColumns(t.Fields.Get("input"), func(input listing) error {
			columns, rows, err := t.db.Fetch(t.ctx, fmt.Sprintf("%s limit %d", t.selectInOrder(t.db.ColumnList(input.shown), input), max(limit, 0)), -1)
			if err != nil {
				return err
			}
			lines := t.textOf(columns, rows)
			if !t.Fields.Get("header").Bool(true) {
				lines = lines[1:]
			}
			var out strings.Builder
			if t.Fields.Get("csv").Bool(true) {
				err = csv.NewWriter(&out).WriteAll(lines)
			} else {
				aligned := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
				for _, line := range lines {
					fmt.Fprintln(aligned, strings.Join(line, "\t"))
				}
				err = aligned.Flush()
			}
			t.result.Output = out.String()
			return err
		})
	}}, nil
}

// textOf gives the names of the columns, and then each row as text.
func (t *task) textOf(columns []engine.Column, rows [][]any) [][]string {
	lines := make([][]string, len(rows)+1)
	for i, column := range columns {
		lines[0] = append(lines[0], column.Name)
		for r, row := range rows {
			lines[r+1] = append(lines[r+1], engine.Format(row[i], t.db.KindOf(column.Type)))
		}
	}
	return lines
}

// number reads a cell that is a number or a truth.
func number(cell any) (float64, bool) {
	switch value := cell.(type) {
	case bool:
		if value {
			return 1, true
		}
		return 0, true
	case int64, float64, engine.Number:
		parsed, err := strconv.ParseFloat(engine.Format(value, types.Other), 64)
		return parsed, err == nil && !math.IsNaN(parsed) && !math.IsInf(parsed, 0)
	}
	return 0, false
}

func planMeasure(t *task) (action, error) {
	return action{run: func() error {
		for name, measure := range t.Fields.Get("measures").Entries {
			if err := t.measure(name.Text, measure.Get("query")); err != nil {
				return fmt.Errorf("measure %s: %w", name.Text, err)
			}
		}
		return nil
	}}, nil
}

func (t *task) measure(name string, written *y.Node) error {
	query, err := t.sql(written.Excerpt())
	if err != nil {
		return err
	}
	columns, rows, err := t.db.Fetch(t.ctx, query, MaxMeasureRows+1)
	if err != nil || len(rows) > MaxMeasureRows {
		return cmp.Or(err, fmt.Errorf("limit-exceeded: it gives more than %d rows", MaxMeasureRows))
	}
	for _, row := range rows {
		labels, first := metrics.Labels{"measure": name}, len(t.result.measured)
		var named []string
		for i, cell := range row {
			if value, isNumber := number(cell); isNumber {
				t.result.measured = append(t.result.measured, metrics.Metric{Name: columns[i].Name, Labels: labels, Value: value})
			} else if _, isFloat := cell.(float64); cell != nil && !isFloat {
				labels[columns[i].Name] = engine.Format(cell, t.db.KindOf(columns[i].Type))
				named = append(named, " "+labels[columns[i].Name])
			}
		}
		for _, metric := range t.result.measured[first:] {
			t.result.Output += fmt.Sprintf("%s%s: %s\n", metric.Name, strings.Join(named, ""), data.String(metric.Value))
		}
	}
	return nil
}

func planCommand(t *task) (action, error) {
	block := t.Fields.Get(t.phase.Word())
	db, prepare, err := t.commandConnection()
	act := action{binding: true, run: func() error {
		statements := func() error {
			for _, written := range block.Get("sql").Items() {
				statement, err := prepare(written.Excerpt())
				if err == nil && strings.TrimSpace(statement) != "" {
					err = db.ExecAll(t.ctx, statement)
				}
				if err != nil {
					return err
				}
			}
			return nil
		}
		if !block.Get("transactional").Bool(false) {
			t.tookEffect = true // A statement that fails may come after one that did not.
			return statements()
		}
		if !db.Transactions {
			return fmt.Errorf("%s has no transactions across statements, so the block can't be transactional", db.Dialect.Title)
		}
		return db.Transaction(t.ctx, statements)
	}}
	if condition := block.Get("condition"); !condition.Is(y.Null) {
		act.check = func() (verdict, error) {
			query, err := prepare(condition.Excerpt())
			if err != nil {
				return verdict{}, err
			}
			first, err := db.Value(t.ctx, query)
			if value, _ := number(first); value >= 1 {
				return dirty("its condition holds"), err
			}
			return clean("its condition does not hold"), err
		}
	}
	return act, err
}

// commandConnection gives the session of a command, and the way to render SQL with that connection's names.
func (t *task) commandConnection() (*engine.Session, func(text.Excerpt) (string, error), error) {
	own := t.snapshot.Project.Target
	name, err := t.Text(t.Fields.Get("connection").String())
	isOwn := slices.Contains([]string{"", "default", own.Name, own.Profile}, name)
	if err != nil || isOwn {
		return t.db, t.sql, err
	}
	other, err := t.projectOn(name)
	if err != nil {
		return nil, nil, err
	}
	db, err := t.lifecycle.Open(t.ctx, other.Project.Target, engine.Options{Root: other.Root, ReadOnly: t.lifecycle.DryRun})
	if err != nil {
		return nil, nil, err
	}
	t.cleanups = append(t.cleanups, func() { db.Close() })
	session, err := db.Session(t.ctx)
	if err != nil {
		return nil, nil, err
	}
	t.cleanups = append(t.cleanups, func() { session.Close() })
	return session, func(source text.Excerpt) (string, error) {
		run := project.Invocation{Command: "job", Started: t.warehouse.Started}
		request := compile.Request{Template: new(t.Template(source)), Run: &render.Run{Invocation: run, Variables: t.ForTemplates()}}
		output := compile.SQL(t.ctx, other, t.Target, request)
		if broken := errorsWhere(output.Diagnostics, func(diag.Diagnostic) bool { return true }); broken != nil {
			return "", errors.New(broken[0].Message)
		}
		if len(output.Holes) > 0 {
			return "", fmt.Errorf("the SQL for connection '%s' is not known: %s", name, output.Holes[0])
		}
		return t.SQL(output.SQL, db.Dialect, literalFor(session))
	}, nil
}

// projectOn loads the project for another target of its profile, or else for another profile.
func (t *task) projectOn(connection string) (*snapshot.Snapshot, error) {
	asTarget, asProfile := t.snapshot.Project.Options, t.snapshot.Project.Options
	asTarget.Target, asProfile.Profile, asProfile.Target = connection, connection, ""
	for _, options := range []project.Options{asTarget, asProfile} {
		other, err := incremental.LoadGraph(t.ctx, t.snapshot.Root, options)
		if err != nil {
			return nil, err
		}
		if target := other.Project.Target; target.Problem == "" && !target.Implicit {
			return other, nil
		}
	}
	return nil, fmt.Errorf("the connection '%s' is no target of the project's profile, and no other profile", connection)
}
