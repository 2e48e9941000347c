package sqlite

import (
	"context"
	"fmt"
	"regexp"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

// creation matches the SQL that SQLite keeps of an index or a trigger up to its name, from which it has taken the schema.
var creation = regexp.MustCompile(`^CREATE (UNIQUE INDEX|INDEX|TRIGGER) `)

func (lite) Belongings(ctx context.Context, s *engine.Session, table project.Relation) (engine.Belongings, error) {
	items, _, err := indexesAndTriggers(ctx, s, table)
	return engine.Belongings{Items: items}, err
}

// indexesAndTriggers also gives the statement that drops each.
func indexesAndTriggers(ctx context.Context, s *engine.Session, table project.Relation) (items []engine.Belonging, drops []string, err error) {
	schema := quoteName(table.Schema)
	_, rows, err := s.Fetch(ctx, "select type, name, sql, substr(sql, instr(sql, '(')) from "+schema+".sqlite_schema"+
		" where type in ('index', 'trigger') and sql is not null and tbl_name = "+quote(table.Identifier)+" collate nocase", -1)
	for _, row := range rows {
		kind, name, sql := row[0].(string), row[1].(string), row[2].(string)
		head := creation.FindString(sql)
		item := engine.Belonging{Label: fmt.Sprintf("the %s %s", kind, name), Restore: head + schema + "." + sql[len(head):]}
		if kind == "index" {
			item.Uses = row[3].(string)
		}
		items, drops = append(items, item), append(drops, fmt.Sprintf("drop %s %s.%s", kind, schema, quoteName(name)))
	}
	return items, drops, err
}

// Alter drops the indexes of a dropped column first, as other engines do by themselves.
func (l lite) Alter(ctx context.Context, s *engine.Session, table project.Relation, change engine.Alteration, write func() error) error {
	if len(change.Retype) > 0 {
		return rebuild(ctx, s, table, change, write)
	}
	items, drops, err := indexesAndTriggers(ctx, s, table)
	if err != nil {
		return err
	}
	for i, item := range items {
		if column, isLost := s.UsedBy(item, change.Drop); isLost {
			if err := s.ExecAll(ctx, drops[i]); err != nil {
				return err
			}
			s.WarnOfLoss(table, item, column)
		}
	}
	return l.Standard.Alter(ctx, s, table, change, write)
}

// rebuild is the only way to declare a column with another type.
func rebuild(ctx context.Context, s *engine.Session, table project.Relation, change engine.Alteration, write func() error) error {
	had, err := s.Belongings(ctx, table)
	if err != nil {
		return err
	}
	if err := s.Rebuild(ctx, table, change, s.Definitions(change.Applied(had.Columns)), had); err != nil {
		return err
	}
	return write()
}
