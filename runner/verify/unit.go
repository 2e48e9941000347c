package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/seed"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
	"runnel/analysis/template/render"
	"runnel/runner/attempt"
	"runnel/runner/cursorsql"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/write"
)

// shownDifferences is how many rows a failed unit test lists.
const shownDifferences = 10

func (c checker) unitTest(ctx context.Context, spec *project.UnitTestSpec, model *snapshot.Node) error {
	if err := attempt.CheckCompiles(c.Snapshot, model); err != nil {
		return err
	}
	query, err := c.queryOverGiven(ctx, spec, model)
	if err != nil {
		return err
	}
	columns, err := c.Session.Describe(ctx, query)
	if err != nil {
		return err
	}
	expected, compared, err := c.fixture(ctx, spec.Expect, columns)
	if err != nil {
		return err
	}
	_, rows, err := c.Session.Fetch(ctx, fmt.Sprintf("select 1, %s from %s actual union all select -1, %[1]s from %[3]s expected",
		c.DB.ColumnList(compared), engine.Subquery(c.DB.Dialect, query), engine.Subquery(c.DB.Dialect, expected)), -1)
	if err != nil {
		return err
	}
	differences := c.differingRows(compared, rows)
	if c.Result.Failures = int64(len(differences)); len(differences) == 0 {
		return nil
	}
	return outcome.FailAt(c.Node, diag.TestFailed, "%s: the rows of '%s' differ from those expected\n%s",
		c.Node.Name, model.DisplayName(), strings.Join(differences[:min(len(differences), shownDifferences)], "\n"))
}

func (c checker) queryOverGiven(ctx context.Context, spec *project.UnitTestSpec, model *snapshot.Node) (string, error) {
	given := map[project.ID]string{}
	how := attempt.Rendering{Subject: model, Unit: spec, Variables: cursorsql.Unbounded(c.DB, model.Config())}
	var notGiven []string
	how.StandIn = func(entry *render.Entry, _ string) string {
		if given[entry.ID] == "" && entry.ID != model.ID && slices.Contains(model.Parents, entry.ID) {
			notGiven = append(notGiven, entry.Resource.LookupName())
		}
		return given[entry.ID]
	}
	// The model's own table comes last: before it is built, its columns are those of the query over the other inputs.
	for _, this := range []bool{false, true} {
		for _, input := range spec.Given {
			if input.This != this {
				continue
			}
			node := model
			if !this {
				if node = c.Snapshot.Resolve(c.Node.Resource, &input.Input); node == nil {
					return "", outcome.FailureOf(diag.Errorf(diag.UnknownRef, input.Input.Location, "'%s' does not exist", input.Input.LookupName()))
				}
			}
			var err error
			if given[node.ID], err = c.givenRows(ctx, input, node, how); err != nil {
				return "", err
			}
		}
	}
	c.IsIncremental = spec.Macros.Bool("is_incremental", false)
	query, err := c.Query(ctx, how)
	if err == nil && len(notGiven) > 0 {
		err = outcome.FailAt(c.Node, diag.BadValue, "%s gives no rows for '%s', which '%s' reads", c.Node.Name, notGiven[0], model.Name)
	}
	return query, err
}

func (c checker) givenRows(ctx context.Context, input project.Given, node *snapshot.Node, model attempt.Rendering) (string, error) {
	if input.Format == "sql" {
		return c.fixtureText(input.Rows)
	}
	from, err := c.RelationSQL(ctx, node)
	if input.This {
		firstBuild := *model.Unit
		firstBuild.Macros, model.Unit = firstBuild.Macros.With("is_incremental", false), &firstBuild
		from, err = c.Query(ctx, model)
		from = engine.Subquery(c.DB.Dialect, from)
	}
	if err != nil {
		return "", err
	}
	// BigQuery refuses a query of some partitioned tables unless it has a filter.
	columns, err := c.Session.Describe(ctx, "select * from "+from+" runnel_input where 1 = 0")
	if errors.Is(err, engine.ErrNoRelation) && !input.This && node.Materialization() != project.AsEphemeral {
		return "", outcome.MissingFailure(c.Node, []*snapshot.Node{node})
	} else if err != nil {
		return "", err
	}
	query, _, err := c.fixture(ctx, input.Rows, columns)
	return query, err
}

func (c checker) fixtureText(rows project.Rows) (string, error) {
	if rows.Fixture == "" {
		return rows.Text, nil
	}
	if content, found := c.Snapshot.Fixture(c.Node.Package, rows.Fixture); found {
		return content, nil
	}
	return "", outcome.FailureOf(diag.Errorf(diag.BadValue, rows.Location, "There is no fixture called '%s'", rows.Fixture))
}

// fixture gives the query of a fixture's rows, with the columns of a table, and lists those that the fixture names.
func (c checker) fixture(ctx context.Context, rows project.Rows, columns []engine.Column) (query string, named []engine.Column, err error) {
	written, err := c.fixtureText(rows)
	if err != nil {
		return "", nil, err
	}
	switch rows.Format {
	case "sql":
		named, err = c.Session.Describe(ctx, written)
		return written, named, err
	case "csv":
		if rows.Values, err = c.csvRows(written, columns); err != nil {
			return "", nil, outcome.FailureOf(diag.Errorf(diag.BadValue, rows.Location, "The rows are not CSV: %v", err))
		}
	}
	var selects []string
	for _, row := range rows.Values {
		cells := map[engine.Column]any{}
		for _, cell := range row {
			column, exists := write.Find(columns, cell.Key)
			if !exists {
				return "", nil, outcome.FailureOf(diag.Errorf(diag.UnknownColumn, rows.Location, "The rows have a column '%s', which is not among %s", cell.Key, c.DB.ColumnList(columns)))
			}
			if c.DB.DbtWrites && cell.Value != nil && !isPlainKind(c.DB.KindOf(column.Type)) {
				return "", nil, engine.LeaveToDbt("Each dbt adapter has its own way to write a value of a type such as %s", column.Type)
			}
			if cells[column] = cell.Value; !slices.Contains(named, column) {
				named = append(named, column)
			}
		}
		selects = append(selects, c.selectRow(columns, cells))
	}
	if len(selects) == 0 {
		selects = []string{c.selectRow(columns, nil) + " limit 0"}
	}
	if len(named) == 0 {
		named = columns
	}
	return strings.Join(selects, "\nunion all "), named, nil
}

// isPlainKind reports whether a cast of a literal gives what the same literal means to dbt.
func isPlainKind(kind types.Kind) bool { return kind != types.Other && kind != types.Bytes }

func (c checker) selectRow(columns []engine.Column, cells map[engine.Column]any) string {
	items := make([]string, len(columns))
	for i, column := range columns {
		value, kind := c.DB.Literal(cells[column]), c.DB.KindOf(column.Type)
		switch isNumber := kind == types.BigInt || kind == types.Double || kind == types.Decimal; {
		case c.DB.Untyped && !isNumber && kind != types.Text: // SQLite would cast a date to its year.
		case kind == types.Text:
			value = fmt.Sprintf("cast(%s as %s)", value, c.DB.TypeName(types.Text)) // With no length, nothing is cut off.
		default:
			value = fmt.Sprintf("cast(%s as %s)", value, column.Type)
		}
		items[i] = value + " as " + c.DB.Dialect.QuoteIdent(column.Name)
	}
	return "select " + strings.Join(items, ", ")
}

func (c checker) csvRows(written string, columns []engine.Column) ([]data.Map, error) {
	var typed data.Map
	for _, column := range columns {
		if column.Type != "" && c.DB.KindOf(column.Type) != types.Text {
			typed = append(typed, data.Entry{Key: column.Name, Value: column.Type})
		}
	}
	return seed.Fixture(written, typed, c.DB.Dialect)
}

// differingRows takes rows that start with 1 when actual and -1 when expected, and describes those that don't cancel out.
func (c checker) differingRows(columns []engine.Column, rows [][]any) (differences []string) {
	surplus := map[string]int64{}
	for _, row := range rows {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cell := engine.Format(row[i+1], c.DB.KindOf(column.Type))
			if _, isText := row[i+1].(string); isText {
				cell = strconv.Quote(cell)
			} else if row[i+1] == nil {
				cell = "null"
			}
			cells[i] = column.Name + ": " + cell
		}
		surplus[strings.Join(cells, ", ")] += row[0].(int64)
	}
	for _, row := range slices.Sorted(maps.Keys(surplus)) {
		differences = append(differences, slices.Repeat([]string{"unexpected {" + row + "}"}, int(max(surplus[row], 0)))...)
		differences = append(differences, slices.Repeat([]string{"missing    {" + row + "}"}, int(max(-surplus[row], 0)))...)
	}
	return differences
}
