package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/sql/types"
	y "runnel/analysis/yamldoc"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// shownRows is how many offending rows a message lists.
const shownRows = 5

// violation is an assertion that ran and does not hold, unlike one that could not run.
type violation struct{ error }

func violated(format string, args ...any) error { return violation{fmt.Errorf(format, args...)} }

func planAssertions(t *task) (action, error) {
	mode := t.word("mode", map[string]string{"validate": "failFast", "verify": "failAtEnd"}[t.Kind])
	return action{run: func() error {
		var failures []error
		for _, assertion := range spec.Assertions(t.Fields) {
			err := t.assert(assertion.Fields)
			switch named := fmt.Errorf("%s: %w", assertion.Name, err); {
			case err == nil:
			case mode == "failnever" && errors.As(err, &violation{}):
				t.warn(named.Error())
			case mode == "failfast", t.ctx.Err() != nil:
				return named
			default:
				failures = append(failures, named)
			}
		}
		return errors.Join(failures...)
	}}, nil
}

func (t *task) assert(fields *y.Node) error {
	kind := strings.ToLower(fields.Get("kind").String())
	if kind == "sql" {
		return t.assertQuery(fields)
	}
	return t.withRows(fields.Get("mapping"), func(query string) error {
		columns, err := t.db.Describe(t.ctx, query)
		switch {
		case err != nil:
			return err
		case kind == "schema":
			return t.sameColumns(columns, t.declared(fields.Get("columns")), fields)
		case kind == "uniquekey":
			key, err := t.pick(columns, fields.Get("key"))
			if err != nil {
				return err
			}
			return t.assertNoRows("these keys repeat", fmt.Sprintf("select %s from %s group by %[1]s having count(*) > 1", t.db.ColumnList(key), t.from(query)))
		}
		for _, expected := range fields.Get("expected").Items() {
			if kind == "columns" {
				err = errors.Join(err, t.assertColumn(columns, expected.Text))
			} else {
				err = errors.Join(err, t.assertCondition(query, expected))
			}
		}
		return err
	})
}

// assertNoRows is violated when a query has rows, and shows the first.
func (t *task) assertNoRows(complaint, query string) error {
	columns, rows, err := t.db.Fetch(t.ctx, fmt.Sprintf("select * from %s limit %d", t.from(query), shownRows+1), -1)
	if err != nil || len(rows) == 0 {
		return err
	}
	var shown []string
	for _, line := range t.textOf(columns, rows)[1:] {
		shown = append(shown, "("+strings.Join(line, ", ")+")")
	}
	slices.Sort(shown)
	if len(shown) > shownRows {
		shown[shownRows] = "and more"
	}
	return violated("%s: %s", complaint, strings.Join(shown, ", "))
}

// assertCondition takes a condition that is null for one that is not met.
func (t *task) assertCondition(query string, written *y.Node) error {
	condition, err := t.sql(written.Excerpt())
	if err != nil {
		return err
	}
	return t.assertNoRows("these rows don't meet "+strings.TrimSpace(condition), fmt.Sprintf("select * from %s where not coalesce((%s\n), false)", t.from(query), condition))
}

func (t *task) assertColumn(columns []engine.Column, written string) error {
	test, err := spec.ParseColumnTest(written)
	column, present := write.Find(columns, test.Column)
	hasType := func(name string) bool { return !t.typesDiffer(column, t.column("", false, name)) }
	switch {
	case err != nil:
		return err
	case present == test.Absent:
		return violated("%s does not hold", written)
	case test.Types != nil && !slices.ContainsFunc(test.Types, hasType):
		return violated("%s does not hold: it is %s", written, column.Type)
	}
	return nil
}

func (t *task) typesDiffer(a, b engine.Column) bool {
	return differ(t.db.TypeOf(a.Type), t.db.TypeOf(b.Type))
}

func (t *task) assertQuery(fields *y.Node) error {
	query, err := t.sql(fields.Get("query").Excerpt())
	if err != nil {
		return err
	}
	rows := fields.Get("expected").Items()
	if len(rows) == 0 {
		return t.assertNoRows("no rows were expected, but there are", query)
	}
	columns, err := t.db.Describe(t.ctx, query)
	if err != nil {
		return err
	}
	if len(columns) > 1 && rows[0].Is(y.Scalar|y.Null) {
		rows = []*y.Node{fields.Get("expected")} // A flat list is then one row.
	}
	expected, err := t.records(rows, nil)
	if err != nil {
		return err
	}
	return t.sameRows(query, expected, nil)
}

func planCompare(t *task) (action, error) {
	return action{run: func() error {
		return t.withRows(t.Fields.Get("actual"), func(actual string) error {
			return t.withRows(t.Fields.Get("expected"), func(expected string) error { return t.sameRows(actual, expected, t.Fields) })
		})
	}}, nil
}

// sameColumns compares names, order and types, less what the options leave out.
func (t *task) sameColumns(actual, expected []engine.Column, options *y.Node) error {
	ignores := func(what string) bool { return options.Get("ignore" + what).Bool(false) }
	arrange := func(columns []engine.Column) []engine.Column {
		columns = slices.Clone(columns)
		if ignores("Case") {
			for i := range columns {
				columns[i].Name = strings.ToLower(columns[i].Name)
			}
		}
		if ignores("Order") {
			slices.SortFunc(columns, func(a, b engine.Column) int { return cmp.Compare(a.Name, b.Name) })
		}
		return columns
	}
	if slices.EqualFunc(arrange(actual), arrange(expected), func(a, b engine.Column) bool {
		return a.Name == b.Name && (ignores("Types") || !t.typesDiffer(a, b))
	}) {
		return nil
	}
	return violated("the columns are (%s), and not (%s)", describe(actual), describe(expected))
}

func describe(columns []engine.Column) string {
	described := make([]string, len(columns))
	for i, column := range columns {
		described[i] = strings.TrimSpace(column.Name + " " + column.Type)
	}
	return strings.Join(described, ", ")
}

// sameRows compares two queries in the engine, in any order and counting repeats. Columns are matched by name,
// or else by position.
func (t *task) sameRows(actual, expected string, options *y.Node) error {
	found, actualErr := t.db.Describe(t.ctx, actual)
	wanted, err := t.db.Describe(t.ctx, expected)
	if err = cmp.Or(actualErr, err); err == nil && options.Get("compareSchema").Bool(false) {
		err = t.sameColumns(found, wanted, options)
	}
	if err != nil {
		return err
	}
	byName := !repeatsName(wanted) && !slices.ContainsFunc(wanted, func(c engine.Column) bool { _, has := write.Find(found, c.Name); return !has })
	if len(found) != len(wanted) {
		return violated("there are %d columns, and not %d: %s", len(found), len(wanted), t.db.ColumnList(found))
	}
	var names, left, right []string
	for i, column := range wanted {
		at := i
		if byName {
			own, _ := write.Find(found, column.Name)
			at = slices.Index(found, own)
		}
		// Columns are renamed by position, since a query may give two the same name.
		names = append(names, fmt.Sprint("c", i))
		a, b := t.comparable(fmt.Sprint("c", at), found[at], names[i], column)
		left, right = append(left, a+" as "+names[i]), append(right, b)
	}
	list := strings.Join(names, ", ")
	return t.assertNoRows("these rows differ", fmt.Sprintf(`with runnel_actual (%s) as %s, runnel_expected (%[1]s) as %[3]s
select case when sum(weight) > 0 then 'unexpected' else 'missing' end as side, %[1]s
from (select %[4]s, 1 as weight from runnel_actual union all select %[5]s, -1 from runnel_expected) sides
group by %[1]s having sum(weight) <> 0`,
		list, engine.Subquery(t.db.Dialect, actual), engine.Subquery(t.db.Dialect, expected), strings.Join(left, ", "), strings.Join(right, ", ")))
}

func repeatsName(columns []engine.Column) bool {
	for i, column := range columns {
		if _, isRepeat := write.Find(columns[:i], column.Name); isRepeat {
			return true
		}
	}
	return false
}

// comparable gives two columns one type. Text is read as the other's type, but no number is rounded to another's.
func (t *task) comparable(a string, actual engine.Column, b string, expected engine.Column) (string, string) {
	actualKind, expectedKind := t.db.KindOf(actual.Type), t.db.KindOf(expected.Type)
	isNumber := func(kind types.Kind) bool { return types.Of(kind).Family() == types.Numeric }
	isTime := func(kind types.Kind) bool {
		return kind == types.Date || kind == types.Timestamp || kind == types.TimestampTZ
	}
	eitherIsText := actualKind == types.Text || expectedKind == types.Text
	bothHaveKinds := actualKind != types.Other && expectedKind != types.Other
	switch asText := t.db.TypeName(types.Text); {
	case isTime(actualKind) && isTime(expectedKind), t.db.Untyped && (isTime(actualKind) || isTime(expectedKind)):
		return t.db.Instant(a), t.db.Instant(b)
	case t.db.Untyped && eitherIsText && bothHaveKinds:
		return "cast(" + a + " as text)", "cast(" + b + " as text)"
	case actualKind == types.Other && t.db.SomeTypesLackEquality, actualKind == types.Text:
		return t.db.Cast(a, asText), t.db.Cast(b, asText)
	case actualKind == expectedKind, isNumber(actualKind) && isNumber(expectedKind):
		return a, b
	case actualKind == types.Other:
		return a, t.db.Cast(b, actual.Type)
	case isNumber(actualKind) && actualKind != types.Double:
		return a, t.db.Cast(b, t.db.TypeName(types.Decimal))
	}
	return a, t.db.Cast(b, t.db.TypeName(actualKind))
}
