package job

import (
	"cmp"
	"fmt"
	"strings"

	"runnel/analysis/project"
	y "runnel/analysis/yamldoc"
	"runnel/runner/engine"
	"runnel/runner/write"
)

func planMerge(t *task) (action, error) {
	b, err := t.table(t.Fields.Get("relation"), nil)
	if err != nil {
		return action{}, err
	}
	rows := t.Fields.Get("mapping")
	return b.around(func() (action, error) {
		return action{run: func() error {
			return b.withRowsToWrite(rows, func(query string) error {
				existing, err := b.ensure(query)
				if err != nil {
					return err
				}
				writer := b.writer(nil)
				return writer.With(t.ctx, writer.Query(t.ctx, query), func(source project.Relation, count int64) error {
					if err := b.merge(writer, source, existing); err != nil {
						return err
					}
					t.wroteRows(count)
					t.warn(writer.Warnings...)
					return nil
				})
			})
		}}, nil
	})
}

func (b *table) merge(writer *write.Table, source project.Relation, existing []engine.Column) error {
	incoming, err := b.db.Columns(b.ctx, source)
	if err != nil {
		return err
	}
	keys, keyErr := b.pick(incoming, b.Fields.Get("mergeKey"))
	match, matchErr := b.conditionIn(b.Fields)
	clauses, err := b.clauses(existing, incoming)
	if err = cmp.Or(keyErr, matchErr, err); err != nil {
		return err
	}
	for _, key := range keys {
		match += fmt.Sprintf(" and target.%s = source.%[1]s", b.db.Dialect.QuoteIdent(key.Name))
	}
	return writer.ApplyClauses(b.ctx, source, write.Clauses{Match: match, When: clauses, MayWiden: b.mayWiden()})
}

func (b *table) conditionIn(fields *y.Node) (string, error) {
	if fields.Get("condition").Is(y.Null) {
		return "1 = 1", nil
	}
	condition, err := b.sql(fields.Get("condition").Excerpt())
	return "(" + condition + "\n)", err
}

func (b *table) clauses(existing, incoming []engine.Column) (clauses []write.Clause, err error) {
	shared := map[string]string{}
	for _, column := range existing {
		if same, has := b.db.FindColumn(incoming, column.Name); has {
			shared[b.db.Dialect.QuoteIdent(column.Name)] = "source." + b.db.Dialect.QuoteIdent(same.Name)
		}
	}
	for _, written := range b.Fields.Get("clauses").Items() {
		c := write.Clause{Action: write.Action(strings.ToLower(written.Get("action").String())), Values: shared}
		if c.Condition, err = b.conditionIn(written); err != nil {
			return nil, err
		}
		if written.Get("columns") != nil {
			c.Values = map[string]string{}
		}
		for name, value := range written.Get("columns").Entries {
			column, has := write.Find(existing, name.Text)
			expression, err := b.sql(value.Excerpt())
			if err != nil || !has {
				return nil, cmp.Or(err, fmt.Errorf("%s has no column '%s'", b, name.Text))
			}
			c.Values[b.db.Dialect.QuoteIdent(column.Name)] = "(" + cmp.Or(expression, "null") + "\n)"
		}
		clauses = append(clauses, c)
	}
	if clauses == nil {
		clauses = []write.Clause{{Action: write.Update, Values: shared}, {Action: write.Insert, Values: shared}}
	}
	return clauses, nil
}
