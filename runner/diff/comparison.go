package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/preview"
)

// maxKeys is how many inferred keys are tried, since each try reads both sides.
const maxKeys = 3

// comparison is one run of Compare.
type comparison struct {
	source  *preview.Source
	db      *engine.Database
	samples int
	// oldFrom and newFrom are the table and the query, as FROM takes them.
	oldFrom, newFrom string
	// pairs is parallel to the result's Columns.
	pairs  []pair
	result *Result
}

// pair is a column as each side has it. A side that lacks it has no name.
type pair struct {
	old, new engine.Column
	// oldValue and newValue are expressions of types that the engine can compare and group.
	oldValue, newValue string
	// kind is the portable kind of both values, or Other.
	kind types.Kind
}

func (p pair) isShared() bool { return p.old.Name != "" && p.new.Name != "" }

func newComparison(ctx context.Context, source *preview.Source, table string, samples int) (*comparison, error) {
	c := &comparison{
		source: source, db: source.DB, samples: samples, oldFrom: table, newFrom: engine.Subquery(source.DB.Dialect, source.SQL),
		result: &Result{Model: source.Snapshot.PublicID(source.Node), Table: table, Key: []string{}, Samples: []Sample{}, Notices: []string{}},
	}
	newColumns, err := source.Session().Describe(ctx, source.SQL)
	if err != nil {
		return nil, err
	}
	oldColumns, err := source.Session().Describe(ctx, "select * from "+table)
	if err != nil {
		return nil, err
	}
	for _, column := range newColumns {
		old, _ := c.db.FindColumn(oldColumns, column.Name)
		c.add(old, column)
	}
	for _, column := range oldColumns {
		if _, kept := c.db.FindColumn(newColumns, column.Name); !kept {
			c.add(column, engine.Column{})
		}
	}
	if !slices.ContainsFunc(c.pairs, pair.isShared) {
		return nil, outcome.FailAt(source.Node, diag.BuildError, "The query of '%s' and its table have no column in common", source.Node.DisplayName())
	}
	if source.Notice != "" {
		c.notice("%s", source.Notice)
	}
	if source.Node.Materialization() == project.AsIncremental {
		c.notice("The model is incremental, and this is what a full refresh would change")
	}
	return c, nil
}

func (c *comparison) notice(format string, args ...any) {
	c.result.Notices = append(c.result.Notices, fmt.Sprintf(format, args...))
}

func (c *comparison) add(old, now engine.Column) {
	p := pair{old: old, new: now}
	column := Column{Name: cmp.Or(now.Name, old.Name), OldType: old.Type, NewType: now.Type}
	switch {
	case old.Name == "":
		column.Change = Added
	case now.Name == "":
		column.Change = Removed
	default:
		p.oldValue, p.newValue, p.kind = c.comparable(old, now)
		if !c.db.Untyped && !sameType(c.db.TypeOf(old.Type), c.db.TypeOf(now.Type)) {
			column.Change = Retyped
		}
	}
	c.pairs, c.result.Columns = append(c.pairs, p), append(c.result.Columns, column)
}

// sameType overlooks what an engine may change when it stores a column: the length of text, or the precision of a time.
func sameType(a, b types.Type) bool {
	if a.Kind() != b.Kind() {
		return false
	}
	switch a.Kind() {
	case types.Array:
		return sameType(a.Element(), b.Element())
	case types.Decimal, types.Struct, types.Map, types.Other:
		return a == b
	}
	return true
}

// comparable gives expressions whose equality is that of the values. Numbers of any types compare as numbers, and dates
// with timestamps as moments. Other types that differ compare as text, so 1 equals '1'.
func (c *comparison) comparable(old, now engine.Column) (oldValue, newValue string, kind types.Kind) {
	oldValue, newValue = c.db.Dialect.QuoteIdent(old.Name), c.db.Dialect.QuoteIdent(now.Name)
	a, b := c.db.TypeOf(old.Type), c.db.TypeOf(now.Type)
	lacksEquality := a.Portable() == types.Other && c.db.SomeTypesLackEquality
	switch {
	case c.db.Untyped:
		// The sign keeps the engine from converting a value to the type that the other's column declares.
		return "+" + oldValue, "+" + newValue, types.Other
	case a.Portable() == b.Portable() && a.Portable() != types.Other, a == b && !lacksEquality:
		return oldValue, newValue, a.Portable()
	case a.IsNumber() && b.IsNumber():
		return oldValue, newValue, types.Decimal
	case a.HasDate() && b.HasDate():
		moment := c.db.TypeName(types.Timestamp)
		if a.Kind() == types.TimestampTZ || b.Kind() == types.TimestampTZ {
			moment = c.db.TypeName(types.TimestampTZ)
		}
		return c.db.Cast(oldValue, moment), c.db.Cast(newValue, moment), types.Other
	}
	return c.db.AsText(oldValue, a), c.db.AsText(newValue, b), types.Text
}

// run pairs rows by the first key that proves unique on both sides, or else compares whole rows.
func (c *comparison) run(ctx context.Context, given []string) error {
	candidates := c.inferredKeys()
	if len(given) > 0 {
		key, missing := c.findKey(given)
		if missing != "" {
			return outcome.FailAt(c.source.Node, diag.UnknownColumn, "The key '%s' is not a column of both the query and the table", missing)
		}
		candidates = [][]int{key}
	}
	for _, key := range candidates {
		m := &matching{comparison: c, key: key}
		repeatsIn, err := m.count(ctx)
		if err != nil {
			return err
		}
		if repeatsIn == "" {
			c.result.Matched, c.result.Key = true, c.names(key)
			return m.sample(ctx)
		}
		if len(key) > 0 {
			c.notice("The key (%s) repeats in %s, so it can't pair rows", strings.Join(c.names(key), ", "), repeatsIn)
		}
	}
	return c.compareWholeRows(ctx)
}

// inferredKeys gives the places of their columns, the smallest key first.
func (c *comparison) inferredKeys() (keys [][]int) {
	for _, known := range c.source.Node.Signature.Facts().Smallest() {
		if key, missing := c.findKey(known.Columns); missing == "" && len(keys) < maxKeys {
			keys = append(keys, key)
		}
	}
	return keys
}

// findKey looks for names as a person writes them: in any letter case, though the exact one wins.
func (c *comparison) findKey(names []string) (key []int, missing string) {
	for _, name := range names {
		name = strings.Trim(name, " \"`")
		index := slices.IndexFunc(c.pairs, func(p pair) bool { return p.new.Name == name })
		if index < 0 {
			index = slices.IndexFunc(c.pairs, func(p pair) bool { return strings.EqualFold(p.new.Name, name) })
		}
		if index < 0 || !c.pairs[index].isShared() {
			return nil, cmp.Or(name, " ")
		}
		if !slices.Contains(key, index) {
			key = append(key, index)
		}
	}
	return key, ""
}

func (c *comparison) names(columns []int) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = c.result.Columns[column].Name
	}
	return names
}

// shared gives the places of the columns that both sides have.
func (c *comparison) shared() (columns []int) {
	for i, p := range c.pairs {
		if p.isShared() {
			columns = append(columns, i)
		}
	}
	return columns
}

// cells are one row of a result, by the lower-case name of each column.
type cells map[string]any

func (c *comparison) fetch(ctx context.Context, query string) ([]cells, error) {
	columns, rows, err := c.source.Session().Fetch(ctx, query, -1)
	named := make([]cells, len(rows))
	for r, row := range rows {
		named[r] = cells{}
		for i, column := range columns {
			named[r][strings.ToLower(column.Name)] = engine.Plain(row[i], c.db.KindOf(column.Type))
		}
	}
	return named, err
}

// number reads a count, which an engine may give as a decimal. The sum of no rows is 0.
func (row cells) number(name string) int64 {
	n, _ := strconv.ParseInt(engine.Format(row[name], types.BigInt), 10, 64)
	return n
}

// values gives the cells whose names are a prefix and the place of a column, under the columns' names.
func (c *comparison) values(row cells, prefix string) (values data.Map) {
	for i, column := range c.result.Columns {
		if value, selected := row[prefix+strconv.Itoa(i)]; selected {
			values = append(values, data.Entry{Key: column.Name, Value: value})
		}
	}
	return values
}

// list fills a format with each number, which it names as %[1]d.
func list(numbers []int, format, separator string) string {
	parts := make([]string, len(numbers))
	for i, n := range numbers {
		parts[i] = fmt.Sprintf(format, n)
	}
	return strings.Join(parts, separator)
}
