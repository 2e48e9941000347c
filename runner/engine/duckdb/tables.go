package duckdb

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

func (duck) CommentsSQL(r project.Relation) string {
	return "select '', comment from duckdb_tables()" + matching(r, "table_name") +
		" union all select column_name, comment from duckdb_columns()" + matching(r, "table_name")
}

// IndexSQL makes up a name, which DuckDB wants, and which a table that was renamed may still have.
func (duck) IndexSQL(table project.Relation, index engine.Index) string {
	index.Method = "" // dbt-duckdb has no such setting.
	return index.SQL(quoteName(table.Identifier+"_"+strings.ToLower(rand.Text()[:8])), table.SQL(traits.Dialect))
}

// Belongings has, of the constraints, those that ALTER TABLE can add.
func (duck) Belongings(ctx context.Context, s *engine.Session, table project.Relation) (engine.Belongings, error) {
	items, err := s.ListBelongings(ctx, fmt.Sprintf(`
select if(constraint_type = 'NOT NULL', '', 'its primary key'),
  'alter table ' || %s || if(constraint_type = 'NOT NULL', ' alter ' || names || ' set not null', ' add ' || constraint_text), names, false
from (%s) where constraint_type in ('NOT NULL', 'PRIMARY KEY') order by constraint_type`, quote(s.Name(table)), constraintsSQL(table)))
	if err != nil {
		return engine.Belongings{}, err
	}
	others, err := indexesAndComments(ctx, s, table)
	return engine.Belongings{Items: append(items, others...)}, err
}

// constraintsSQL selects a table's constraints, with their columns as SQL in names.
func constraintsSQL(table project.Relation) string {
	return `select *, array_to_string(['"' || replace(name, '"', '""') || '"' for name in constraint_column_names], ', ') as names` +
		" from duckdb_constraints()" + matching(table, "table_name")
}

// indexesAndComments names the table in full, because the catalog's own SQL of an index leaves out the database.
func indexesAndComments(ctx context.Context, s *engine.Session, table project.Relation) ([]engine.Belonging, error) {
	indexes, err := s.ListBelongings(ctx, fmt.Sprintf(`
select 'the index ' || index_name,
  format('create {}index "{}" on {} {}', if(is_unique, 'unique ', ''), replace(index_name, '"', '""'), %s, keys), keys, false
from (select *, regexp_extract(sql, '^(?:[^"(]|"[^"]*")*(\(.*\))', 1, 's') as keys from duckdb_indexes() %s)`,
		quote(s.Name(table)), matching(table, "table_name")))
	if err != nil {
		return nil, err
	}
	comments, err := s.CommentBelongings(ctx, table)
	return append(indexes, comments...), err
}

// Alter rebuilds a table that has an index or a constraint, since DuckDB then refuses to drop or retype most columns.
func (d duck) Alter(ctx context.Context, s *engine.Session, table project.Relation, change engine.Alteration, write func() error) error {
	if change.OnlyAdds() {
		return d.Standard.Alter(ctx, s, table, change, write)
	}
	constraints, err := s.ListBelongings(ctx, "select 'the constraint ' || constraint_text, constraint_text, names, false from ("+
		constraintsSQL(table)+") where constraint_type <> 'NOT NULL'")
	if err != nil {
		return err
	}
	indexes, err := s.Count(ctx, "(from duckdb_indexes()"+matching(table, "table_name")+")")
	if err != nil {
		return err
	}
	if indexes == 0 && len(constraints) == 0 {
		return d.Standard.Alter(ctx, s, table, change, write)
	}
	if err := rebuild(ctx, s, table, change, constraints); err != nil {
		return err
	}
	return write()
}

func rebuild(
	ctx context.Context, s *engine.Session, table project.Relation, change engine.Alteration, constraints []engine.Belonging,
) (err error) {
	var had engine.Belongings
	if had.Columns, err = s.Columns(ctx, table); err != nil {
		return err
	}
	if had.Items, err = indexesAndComments(ctx, s, table); err != nil {
		return err
	}
	definitions, err := alteredDefinitions(ctx, s, table, change)
	if err != nil {
		return err
	}
	for _, constraint := range constraints {
		if column, isLost := s.UsedBy(constraint, change.Drop); isLost {
			s.WarnOfLoss(table, constraint, column)
		} else {
			definitions = append(definitions, constraint.Restore)
		}
	}
	return s.Rebuild(ctx, table, change, definitions, had)
}

// alteredDefinitions are the table's columns after a change, with their defaults and NOT NULL.
func alteredDefinitions(ctx context.Context, s *engine.Session, table project.Relation, change engine.Alteration) ([]string, error) {
	_, rows, err := s.Fetch(ctx, `select column_name, column_type, concat(' default ' || "default", if("null" = 'NO', ' not null', ''))`+
		" from (describe "+s.Name(table)+")", -1)
	var definitions []string
	for _, row := range rows {
		column := engine.Column{Name: row[0].(string), Type: row[1].(string)}
		if slices.Contains(change.Drop, column) {
			continue
		}
		if retyped, isRetyped := s.FindColumn(change.Retype, column.Name); isRetyped {
			column.Type = retyped.Type
		}
		definitions = append(definitions, quoteName(column.Name)+" "+column.Type+row[2].(string))
	}
	return append(definitions, s.Definitions(change.Add)...), err
}
