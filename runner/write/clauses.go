package write

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/runner/engine"
)

// Action is what a clause of a merge does to a row.
type Action string

// Insert is for a new row that matches no old one, and the others for an old row that is matched.
const (
	Insert Action = "insert"
	Update Action = "update"
	Delete Action = "delete"
	// Skip and Raise are for any row, on an engine that has them.
	Skip  Action = "do_nothing"
	Raise Action = "error"
)

// Clause is one WHEN of a merge. The first that applies to a row is used.
type Clause struct {
	Action Action
	// Condition is SQL, or "" for every row.
	Condition string
	// Values are expressions, by quoted column.
	Values map[string]string
	// Rows are those that the Action is usually for, unless set.
	Rows settings.MergeRows
	// Message is SQL for the text that Raise fails with, or "".
	Message string
}

func (c Clause) applies() string { return cmp.Or(c.Condition, "1 = 1") }

// mergeStatement writes a MERGE. The target and the source have their aliases.
func mergeStatement(target, source, match string, clauses ...Clause) string {
	statement := fmt.Sprintf("merge into %s using %s on %s", target, source, match)
	for _, c := range clauses {
		names := slices.Sorted(maps.Keys(c.Values))
		var values, sets []string
		for _, name := range names {
			values, sets = append(values, c.Values[name]), append(sets, name+" = "+c.Values[name])
		}
		when := cmp.Or(c.Rows, settings.Matched)
		if c.Action == Insert {
			when = settings.OnlyNew
		}
		if statement += "\nwhen " + string(when); c.Condition != "" {
			statement += " and " + c.Condition
		}
		switch c.Action {
		case Delete:
			statement += " then delete"
		case Update:
			statement += " then update set " + strings.Join(sets, ", ")
		case Insert:
			statement += fmt.Sprintf(" then insert (%s) values (%s)", strings.Join(names, ", "), strings.Join(values, ", "))
		case Skip:
			statement += " then do nothing"
		case Raise:
			statement += " then error " + c.Message
		}
	}
	return statement
}

// Clauses are a merge that a user spells out. Their SQL calls the destination `target` and the new rows `source`.
type Clauses struct {
	Match string
	When  []Clause
	// MayWiden is as for Fit.
	MayWiden bool
}

// ApplyClauses merges a table's rows into the destination.
func (t *Table) ApplyClauses(ctx context.Context, rows project.Relation, merge Clauses) error {
	target, source := t.Name(t.Destination), t.Name(rows)
	// Engines differ in what they do with two rows for one, and some pick either.
	twice, err := t.Value(ctx, fmt.Sprintf(`select 1 from (select *, row_number() over () as runnel_row from %s) target
join %s source on %s group by target.runnel_row having count(*) > 1 limit 1`, target, source, merge.Match))
	if err != nil || twice != nil {
		return cmp.Or(err, refuse("several rows of the mapping match one row of the table, so it is not known which one counts"))
	}
	for i, clause := range merge.When {
		if clause.Action != Delete {
			if err := t.Fit(ctx, merge.valuesOf(i, target, source), merge.MayWiden); err != nil {
				return err
			}
		}
	}
	if t.Merge {
		return t.Commit(func() error {
			return t.ExecAll(ctx, mergeStatement(target+" as target", source+" as source", merge.Match, merge.When...))
		})
	}
	columns, err := t.Columns(ctx, t.Destination)
	if err != nil {
		return err
	}
	return t.With(ctx, t.Query(ctx, merge.rowsAfter(t.Session, columns, target, source)), func(merged project.Relation, _ int64) error {
		return t.Commit(func() error {
			return t.ExecAll(ctx, "delete from "+target, "insert into "+target+" select * from "+t.Name(merged))
		})
	})
}

// valuesOf is the query for what one clause writes.
func (m Clauses) valuesOf(index int, target, source string) string {
	clause := m.When[index]
	var items []string
	for _, name := range slices.Sorted(maps.Keys(clause.Values)) {
		items = append(items, clause.Values[name]+" as "+name)
	}
	from := fmt.Sprintf("%s target join %s source on %s where 1 = 1", target, source, m.Match)
	if clause.Action == Insert {
		from = m.unmatched(target, source)
	}
	for _, earlier := range m.When[:index] {
		if (earlier.Action == Insert) == (clause.Action == Insert) {
			from += " and not coalesce(" + earlier.applies() + ", false)"
		}
	}
	return fmt.Sprintf("select %s from %s and %s", strings.Join(items, ", "), from, clause.applies())
}

func (m Clauses) unmatched(target, source string) string {
	return fmt.Sprintf("%s source where not exists (select 1 from %s target where %s)", source, target, m.Match)
}

// rowsAfter is the query for what the table holds after the merge, for an engine that has no MERGE.
func (m Clauses) rowsAfter(s *engine.Session, columns []engine.Column, target, source string) string {
	// choose writes a CASE that gives, for the first clause that applies to a row, a value of that clause.
	choose := func(inserts bool, value func(Clause) string, otherwise string) string {
		cases := "case when 1 = 0 then " + otherwise
		for _, c := range m.When {
			if inserts && c.Action == Insert {
				cases += " when " + c.applies() + " then " + value(c)
			} else if !inserts && c.Action != Insert {
				cases += " when source.runnel_found = 1 and " + c.applies() + " then " + value(c)
			}
		}
		return cases + " else " + otherwise + " end"
	}
	var kept, added []string
	for _, column := range columns {
		name := s.Dialect.QuoteIdent(column.Name)
		kept = append(kept, choose(false, func(c Clause) string { return cmp.Or(c.Values[name], "target."+name) }, "target."+name)+" as "+name)
		added = append(added, choose(true, func(c Clause) string { return cmp.Or(c.Values[name], "null") }, "null"))
	}
	action := func(c Clause) string { return "'" + string(c.Action) + "'" }
	return fmt.Sprintf(`select %s from %s target left join (select *, 1 as runnel_found from %s) source on %s where %s <> 'delete'
union all
select %s from %s and %s = 'insert'`,
		strings.Join(kept, ", "), target, source, m.Match, choose(false, action, "'keep'"),
		strings.Join(added, ", "), m.unmatched(target, source), choose(true, action, "'skip'"))
}
