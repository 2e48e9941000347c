package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
	y "runnel/analysis/yamldoc"
	"runnel/runner/datafile"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// sql renders SQL of the target, and puts its variables in as values.
func (t *task) sql(source text.Excerpt) (string, error) {
	source = t.Template(source)
	rendered := source.Text
	if jinja.HasTags(rendered) {
		var err error
		if rendered, err = t.warehouse.SQL(t.ctx, t.db, t.Target, &source, t.ForTemplates()); err != nil {
			return "", err
		}
	}
	return t.SQL(rendered, t.db.Dialect, literalFor(t.db))
}

func literalFor(db *engine.Session) func(spec.Argument) string {
	return func(argument spec.Argument) string {
		if argument.Type == "date" {
			return db.LiteralAs(argument.Value, types.Date)
		}
		return db.Literal(argument.Value)
	}
}

// literalIn writes a value of the YAML for comparing with a column.
func (t *task) literalIn(column engine.Column, written *y.Node) (string, error) {
	argument, err := t.Value(written)
	kind := t.db.KindOf(column.Type)
	_, isText := argument.Value.(string)
	switch {
	case argument.Value == nil:
	case kind == types.Text:
		return t.db.Literal(argument.String()), err
	case isText && kind != types.Other:
		return t.db.Cast(t.db.Literal(argument.Value), t.db.Translate(t.db.TypeOf(column.Type))), err
	}
	return literalFor(t.db)(argument), err
}

// query gives the SQL for a dataset's rows, or "" for a file's.
func (t *task) query(set spec.Dataset) (string, error) {
	switch node := set.Node; {
	case node != nil && standsForSQL(node):
		return t.warehouse.SQL(t.ctx, t.db, t.Target, new(text.Excerpt{File: t.Target.File(), Text: "select * from " + spec.Call(node)}), nil)
	case set.IsTable():
		return "select * from " + t.db.Name(set.Table), nil
	case set.Path != "":
		return "", nil
	case set.Fields.Get("sql") != nil:
		return t.sql(set.Fields.Get("sql").Excerpt())
	}
	return t.records(set.Fields.Get("records").Items(), set.Fields.Get("columns"))
}

// standsForSQL reports whether a node has no table: it is a model that is not built, or a source that is an expression.
func standsForSQL(node *snapshot.Node) bool {
	return node.Kind == project.Model && !spec.IsBuilt(node) || node.Source != nil && node.Source.Expression != ""
}

// withRows lends the query of a dataset. A file's rows are in a working table meanwhile.
func (t *task) withRows(written *y.Node, use func(query string) error) error {
	return t.withRowsFor(nil, written, use)
}

// withRowsFor is withRows for a table with these columns.
func (t *task) withRowsFor(columns []engine.Column, written *y.Node, use func(query string) error) error {
	set, err := t.Dataset(written)
	if err != nil {
		return err
	}
	if set.Path == "" {
		query, err := t.query(set)
		if err != nil {
			return err
		}
		return use(query)
	}
	file, err := t.fileToRead(set)
	if err != nil {
		return err
	}
	file.Into = columns
	fill := func(table project.Relation) (int64, error) { return datafile.Import(t.ctx, t.db, file, table) }
	return (&write.Table{Session: t.db}).With(t.ctx, fill, func(table project.Relation, _ int64) error {
		return use("select * from " + t.db.Name(table))
	})
}

// withColumns is withRows for the columns that the target lists, or all.
func (t *task) withColumns(written *y.Node, use func(listing) error) error {
	return t.withRows(written, func(query string) error {
		all, err := t.db.Describe(t.ctx, query)
		shown := all
		if listed := t.Fields.Get("columns"); err == nil && listed != nil {
			shown, err = t.pick(all, listed)
		}
		if err != nil {
			return err
		}
		return use(listing{query, all, shown})
	})
}

const rowsAlias = "runnel_rows"

func (t *task) from(query string) string {
	return engine.Subquery(t.db.Dialect, query) + " " + rowsAlias
}

// pick finds the columns that a field lists.
func (t *task) pick(columns []engine.Column, listed *y.Node) (picked []engine.Column, err error) {
	names, err := t.texts(listed)
	for _, name := range names {
		column, found := write.Find(columns, name)
		if !found {
			return nil, fmt.Errorf("there is no column '%s' among %s", name, t.db.ColumnList(columns))
		}
		picked = append(picked, column)
	}
	return picked, err
}

// declared reads a list of columns, whose types may be missing, or a mapping from names to types.
func (t *task) declared(list *y.Node) (columns []engine.Column) {
	if list.Is(y.Mapping) {
		for name, typeName := range list.Entries {
			columns = append(columns, t.column(name.Text, false, typeName.String()))
		}
		return columns
	}
	for _, item := range list.Items() {
		columns = append(columns, t.column(cmp.Or(item.Get("name"), item).String(), false, item.Get("type").String()))
	}
	return columns
}

// column spells a column as people write it the way the engine does. Flowman's own names of types are understood.
func (t *task) column(name string, quoted bool, typeName string) engine.Column {
	if kind, isAlias := map[string]types.Kind{"string": types.Text, "long": types.BigInt, "double": types.Double}[strings.ToLower(typeName)]; isAlias {
		typeName = t.db.TypeName(kind)
	}
	return engine.Column{Name: t.db.Dialect.Stored(name, quoted || t.db.Dialect.Spell(name) != name), Type: typeName}
}

// records writes a query for rows that are given in YAML: each a scalar, a list, or a mapping by column.
func (t *task) records(rows []*y.Node, listed *y.Node) (string, error) {
	columns := t.declared(listed)
	if columns == nil && len(rows) > 0 {
		columns = t.columnsOfRecord(rows[0])
	}
	if columns == nil {
		return "", errors.New("a dataset with no records needs 'columns'")
	}
	var values, items []string
	for _, row := range rows {
		cells, err := t.record(row, columns)
		if err != nil {
			return "", err
		}
		values = append(values, "("+strings.Join(cells, ", ")+")")
	}
	for _, column := range columns {
		name := t.db.Dialect.QuoteIdent(column.Name)
		if column.Type != "" {
			name = t.db.Cast(name, column.Type) + " as " + name
		}
		items = append(items, name)
	}
	if values == nil {
		values = []string{"(null" + strings.Repeat(", null", len(columns)-1) + ")"}
	}
	return fmt.Sprintf("with records (%s) as (values %s) select %s from records limit %d",
		t.db.ColumnList(columns), strings.Join(values, ", "), strings.Join(items, ", "), len(rows)), nil
}

// columnsOfRecord names columns by a record's keys, or else by position.
func (t *task) columnsOfRecord(row *y.Node) (columns []engine.Column) {
	if row.Is(y.Mapping) {
		for name := range row.Entries {
			columns = append(columns, t.column(name.Text, false, ""))
		}
		return columns
	}
	for i := range max(len(row.Items()), 1) {
		columns = append(columns, engine.Column{Name: fmt.Sprint("column_", i+1)})
	}
	return columns
}

func (t *task) record(row *y.Node, columns []engine.Column) (literals []string, err error) {
	cells := row.Items()
	if row.Is(y.Null) {
		cells = []*y.Node{row}
	} else if row.Is(y.Mapping) {
		cells = make([]*y.Node, len(columns))
		for name, cell := range row.Entries {
			column, found := write.Find(columns, name.Text)
			if !found {
				return nil, fmt.Errorf("a record has '%s', which is not among %s", name.Text, t.db.ColumnList(columns))
			}
			cells[slices.Index(columns, column)] = cell
		}
	}
	if len(cells) != len(columns) {
		return nil, fmt.Errorf("a record has %d values for %d columns", len(cells), len(columns))
	}
	for i, cell := range cells {
		literal, err := t.literalIn(columns[i], cell)
		if err != nil {
			return nil, err
		}
		literals = append(literals, literal)
	}
	return literals, nil
}
