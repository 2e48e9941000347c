package job

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/project"
	y "runnel/analysis/yamldoc"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// clause is one WHEN of a merge. values are by quoted column.
type clause struct {
	action, condition string
	values            map[string]string
}

func planMerge(t *task) (action, error) {
	b, err := t.table(t.Fields.Get("relation"), nil)
	if err != nil {
		return action{}, err
	}
	rows := t.Fields.Get("mapping")
	return b.around(func() (action, error) {
		return action{run: func() error {
			return t.withRows(rows, func(query string) error {
				existing, err := b.ensure(query)
				if err != nil {
					return err
				}
				writer := b.writer(rows)
				return writer.With(t.ctx, writer.Query(t.ctx, query), func(source project.Relation, count int64) error {
					t.wroteRows(count)
					return b.merge(writer, source, existing)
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
	// Engines differ in what they do with two rows for one, and some pick either.
	numbered := "(select *, row_number() over () as runnel_row from " + b.name() + ") target"
	twice, err := b.db.Value(b.ctx, fmt.Sprintf("select 1 from %s join %s source on %s group by target.runnel_row having count(*) > 1 limit 1",
		numbered, b.db.Name(source), match))
	if err != nil || twice != nil {
		return cmp.Or(err, fmt.Errorf("several rows of the mapping match one row of %s, so it is not known which one counts", b))
	}
	if b.db.Merge {
		return writer.Commit(func() error { return b.db.ExecAll(b.ctx, mergeStatement(b.name(), b.db.Name(source), match, clauses)) })
	}
	merged := mergedRows(b.db, existing, b.name(), b.db.Name(source), match, clauses)
	everything := &write.Cursor{Column: existing[0].Name, Within: func(string) string { return "1 = 1" }}
	return writer.Apply(b.ctx, writer.Query(b.ctx, merged), write.Change{Strategy: write.DeleteInsert, Cursor: everything})
}

func (b *table) conditionIn(fields *y.Node) (string, error) {
	if fields.Get("condition").Is(y.Null) {
		return "1 = 1", nil
	}
	condition, err := b.sql(fields.Get("condition").Excerpt())
	return "(" + condition + "\n)", err
}

func (b *table) clauses(existing, incoming []engine.Column) (clauses []clause, err error) {
	shared := map[string]string{}
	for _, column := range existing {
		if same, has := b.db.FindColumn(incoming, column.Name); has {
			shared[b.db.Dialect.QuoteIdent(column.Name)] = "source." + b.db.Dialect.QuoteIdent(same.Name)
		}
	}
	for _, written := range b.Fields.Get("clauses").Items() {
		c := clause{action: strings.ToLower(written.Get("action").String()), values: shared}
		if c.condition, err = b.conditionIn(written); err != nil {
			return nil, err
		}
		if written.Get("columns") != nil {
			c.values = map[string]string{}
		}
		for name, value := range written.Get("columns").Entries {
			column, has := write.Find(existing, name.Text)
			expression, err := b.sql(value.Excerpt())
			if err != nil || !has {
				return nil, cmp.Or(err, fmt.Errorf("%s has no column '%s'", b, name.Text))
			}
			c.values[b.db.Dialect.QuoteIdent(column.Name)] = "(" + cmp.Or(expression, "null") + "\n)"
		}
		clauses = append(clauses, c)
	}
	if clauses == nil {
		clauses = []clause{{"update", "1 = 1", shared}, {"insert", "1 = 1", shared}}
	}
	return clauses, nil
}

func mergeStatement(target, source, match string, clauses []clause) string {
	statement := fmt.Sprintf("merge into %s as target using %s as source on %s", target, source, match)
	for _, c := range clauses {
		names := slices.Sorted(maps.Keys(c.values))
		var values, sets []string
		for _, name := range names {
			values, sets = append(values, c.values[name]), append(sets, name+" = "+c.values[name])
		}
		statement += map[string]string{
			"delete": fmt.Sprintf("\nwhen matched and %s then delete", c.condition),
			"update": fmt.Sprintf("\nwhen matched and %s then update set %s", c.condition, strings.Join(sets, ", ")),
			"insert": fmt.Sprintf("\nwhen not matched and %s then insert (%s) values (%s)", c.condition, strings.Join(names, ", "), strings.Join(values, ", ")),
		}[c.action]
	}
	return statement
}

// mergedRows is the query for what a table holds after a merge, for an engine that has no MERGE.
func mergedRows(db *engine.Session, columns []engine.Column, target, source, match string, clauses []clause) string {
	// choose writes a CASE that gives, for the first clause that applies to a row, a value of that clause.
	choose := func(inserts bool, value func(clause) string, otherwise string) string {
		cases := "case when 1 = 0 then " + otherwise
		for _, c := range clauses {
			if inserts && c.action == "insert" {
				cases += " when " + c.condition + " then " + value(c)
			} else if !inserts && c.action != "insert" {
				cases += " when source.runnel_found = 1 and " + c.condition + " then " + value(c)
			}
		}
		return cases + " else " + otherwise + " end"
	}
	var kept, added []string
	for _, column := range columns {
		name := db.Dialect.QuoteIdent(column.Name)
		kept = append(kept, choose(false, func(c clause) string { return cmp.Or(c.values[name], "target."+name) }, "target."+name)+" as "+name)
		added = append(added, choose(true, func(c clause) string { return cmp.Or(c.values[name], "null") }, "null"))
	}
	action := func(c clause) string { return "'" + c.action + "'" }
	return fmt.Sprintf(`select %s from %s target left join (select *, 1 as runnel_found from %s) source on %s where %s <> 'delete'
union all
select %[6]s from %[3]s source where not exists (select 1 from %[2]s target where %[4]s) and %[7]s = 'insert'`,
		strings.Join(kept, ", "), target, source, match, choose(false, action, "'keep'"), strings.Join(added, ", "), choose(true, action, "'skip'"))
}
