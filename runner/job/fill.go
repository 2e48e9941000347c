package job

import (
	"fmt"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	y "runnel/analysis/yamldoc"
	"runnel/runner/engine"
	"runnel/runner/state"
	"runnel/runner/write"
)

// destination names the table and its partition in the target's records.
func (b *table) destination() string {
	key := state.Key(b.db.Database, b.Table)
	for name, value := range b.partition.Entries {
		filled, _ := b.Text(value.Text) // What can't be filled in fails when it is used.
		key += fmt.Sprintf(" %s=%q", name.Text, filled)
	}
	return key
}

// writer writes to the table as a build does. With rows, it records that the target wrote them.
func (b *table) writer(rows *y.Node) *write.Table {
	var record func(func() error) error
	if rows != nil {
		record = func(work func() error) error { return b.remember(b.destination(), rows, work) }
	}
	return &write.Table{Session: b.db, Destination: b.Table, Commit: func(step func() error) error { return b.change(b.Table, record, step) }}
}

// fill is the action that writes a dataset's rows, by the target's mode.
func (b *table) fill(rows *y.Node) (action, error) {
	mode, err := b.writeMode()
	if err != nil {
		return action{}, err
	}
	b.rowsRead, b.appends = rows, mode == "append"
	if mode == "ignore" {
		return action{check: b.empty, binding: true, run: func() error { return b.write(rows, mode) }}, nil
	}
	return action{run: func() error { return b.write(rows, mode) }, check: b.byPolicy(func() (verdict, error) {
		if found, err := b.empty(); err != nil || found.dirty {
			return found, err
		}
		return b.outdated(b.destination(), rows)
	})}, nil
}

// partitioned keeps the rows of the partition, and adds those of its columns that a query lacks.
func (b *table) partitioned(query string) (string, error) {
	if b.partition == nil {
		return query, nil
	}
	columns, err := b.db.Describe(b.ctx, query)
	if err != nil {
		return "", err
	}
	existing, err := b.columns()
	if err != nil {
		return "", err
	}
	declared, _ := b.declaredColumns()
	items := "*"
	for name, value := range b.partition.Entries {
		if _, has := write.Find(columns, name.Text); has {
			continue
		}
		column, known := write.Find(slices.Concat(declared, existing), name.Text)
		if !known {
			column = b.column(name.Text, false, "")
		}
		literal, err := b.literalIn(column, value)
		if err != nil {
			return "", err
		}
		if column.Type != "" {
			literal = b.db.Cast(literal, column.Type)
		}
		items, columns = items+", "+literal+" as "+b.db.Dialect.QuoteIdent(column.Name), append(columns, column)
	}
	condition, err := b.where(columns)
	return "select * from " + b.from("select "+items+" from "+b.from(query)) + " where " + condition, err
}

func (b *table) write(rows *y.Node, mode string) error {
	if mode == "error" || mode == "ignore" {
		// This asks again, since a check that failed lets a target run.
		if err := expect(opposite(b.empty)).run(); err != nil {
			return fmt.Errorf("%w, and the mode is %s", err, mode)
		}
	}
	return b.withRowsToWrite(rows, func(query string) error {
		query, err := b.partitioned(query)
		if err != nil {
			return err
		}
		writer := b.writer(rows)
		if err = b.put(writer, query, mode); err == nil {
			b.wroteRows(writer.Rows)
			b.warn(writer.Warnings...)
		}
		return err
	})
}

func (b *table) put(writer *write.Table, query, mode string) error {
	existing, err := b.ensure(query)
	if err != nil {
		return err
	}
	columns, err := b.db.Describe(b.ctx, query)
	if err != nil {
		return err
	}
	change := write.Change{Strategy: settings.DeleteInsert, OnSchemaChange: settings.AppendNewColumns}
	if _, closed := b.declaredColumns(); closed {
		change.OnSchemaChange = settings.IgnoreColumns
	}
	switch mode {
	case "append":
		change.Strategy = settings.Append
	case "update", "upsert":
		change.Strategy = settings.Merge
		change.Keys, err = b.texts(b.Fields.Get("mergeKey"))
	default:
		if mode == "overwrite_dynamic" && b.Fields.Get("mergeKey") != nil {
			change.Keys, err = b.texts(b.Fields.Get("mergeKey"))
			break
		}
		var condition string
		condition, err = b.where(existing)
		change.Cursor = &write.Cursor{
			Column: columns[0].Name, Within: func(engine.Column) string { return condition }, OnlyNewRows: true, Late: &write.LateColumns{},
		}
	}
	if err != nil {
		return err
	}
	return writer.Apply(b.ctx, func(staged project.Relation) (int64, error) {
		count, err := b.db.CreateTableAs(b.ctx, staged, query)
		if err != nil {
			return 0, err
		}
		return count, writer.Fit(b.ctx, "select * from "+b.db.Name(staged), b.mayWiden())
	}, change)
}

// withRowsToWrite is withRows for rows that go into the table, whose columns settle what a file leaves open.
func (b *table) withRowsToWrite(rows *y.Node, use func(query string) error) error {
	existing, err := b.columns()
	if err != nil {
		return err
	}
	if existing == nil {
		existing, _ = b.declaredColumns()
	}
	return b.withRowsFor(existing, rows, use)
}

// mayWiden is false where the project says what the table's types are, or that it is not to be altered.
func (b *table) mayWiden() bool {
	declared, _ := b.declaredColumns()
	strategy := b.word("migrationStrategy", "alter")
	return b.Node == nil && declared == nil && strategy != "fail" && strategy != "never"
}

// ensure creates the table if CREATE could not, and gives its columns.
func (b *table) ensure(query string) ([]engine.Column, error) {
	if existing, err := b.columns(); err != nil || existing != nil {
		return existing, err
	}
	declared, closed := b.declaredColumns()
	wanted, err := b.shapeOf(query, declared)
	if exact := (shape{columns: declared}); closed && exact.isWhole() {
		wanted = exact
	}
	if err == nil {
		err = b.createEmpty(wanted)
	}
	if err != nil {
		return nil, err
	}
	return b.columns()
}
