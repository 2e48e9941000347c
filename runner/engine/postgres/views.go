package postgres

import (
	"context"
	"fmt"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

// object is a table or view in the catalog.
type object struct {
	project.Relation
	id   string
	kind engine.Kind
}

// objectColumns select an object from pg_class c and pg_namespace n.
const objectColumns = "c.oid::text, n.nspname, c.relname, " + kindOfClass

func objectOf(row []any) object {
	relation := project.Relation{Schema: row[1].(string), Identifier: row[2].(string), Quoting: project.Quoting{Schema: true, Identifier: true}}
	return object{relation, row[0].(string), engine.Kind(row[3].(string))}
}

func (o object) name() string { return o.SQL(traits.Dialect) }
func (o object) drop() string { return fmt.Sprintf("drop %s %s", o.kind, o.name()) }

// findObjects lists tables before views, and otherwise the older first.
func findObjects(ctx context.Context, s *engine.Session, condition string) (found []object, err error) {
	_, rows, err := s.Fetch(ctx, "select "+objectColumns+" from pg_class c join pg_namespace n on n.oid = c.relnamespace"+
		" where c.relkind in ('r', 'p', 'v', 'm') and "+condition+" order by c.relkind in ('v', 'm'), c.oid", -1)
	for _, row := range rows {
		found = append(found, objectOf(row))
	}
	return found, err
}

// dependent is a view that reads a relation, directly or through other views.
type dependent struct {
	object
	// reads has the ids through which it does so.
	reads []string
	// definition follows the view's name in CREATE.
	definition string
	populated  bool
}

const dependentsSQL = `
with recursive reader (id, through, depth) as (
  select unnest(array[%s]::oid[]), 0::oid, 0
  union
  select w.ev_class, reader.id, depth + 1 from reader
  join pg_depend d on d.refobjid = reader.id and d.refclassid = 'pg_class'::regclass and d.classid = 'pg_rewrite'::regclass
  join pg_rewrite w on w.oid = d.objid and w.ev_class <> reader.id and w.rulename = '_RETURN'
  where depth < 1000
)
select ` + objectColumns + `, reads,
  concat(' with (' || array_to_string(c.reloptions, ', ') || ')', ' as ', rtrim(pg_get_viewdef(c.oid), ';')), c.relispopulated
from (select id, string_agg(distinct through::text, ' ') as reads, max(depth) as depth from reader where depth > 0 group by id) found
join pg_class c on c.oid = found.id join pg_namespace n on n.oid = c.relnamespace
order by depth, n.nspname, c.relname`

// dependentsOf lists views, each after those that it reads. ids is the SQL of the relations' ids, with commas.
func dependentsOf(ctx context.Context, s *engine.Session, ids string) (views []dependent, err error) {
	_, rows, err := s.Fetch(ctx, fmt.Sprintf(dependentsSQL, ids), -1)
	for _, row := range rows {
		views = append(views, dependent{objectOf(row), strings.Fields(row[4].(string)), row[5].(string), row[6].(bool)})
	}
	return views, err
}

// takeTurn waits for other changes to tables that views read. Two under one view would each hold a table and wait for the other's.
func takeTurn(ctx context.Context, s *engine.Session, ids string) (hasViews bool, err error) {
	taken, err := s.Value(ctx, "select true from (select pg_advisory_xact_lock(hashtext('runnel swap'), 0) where exists"+
		" (select from pg_depend where classid = 'pg_rewrite'::regclass and deptype = 'n' and refobjid in ("+ids+"))) turn")
	return taken == true, err
}

// refresh gives a materialized view the rows of what it reads, or warns that it can't.
func refresh(ctx context.Context, s *engine.Session, view dependent) {
	if view.kind != engine.MaterializedView || !view.populated {
		return
	}
	if err := attempt(ctx, s, "refresh materialized view "+view.name()); err != nil {
		s.Warnf("The materialized view %s keeps its old rows: %v", view.Identifier, err)
	}
}

// attempt runs statements inside a transaction, and undoes only them if one fails.
func attempt(ctx context.Context, s *engine.Session, statements ...string) error {
	_, err := s.Exec(ctx, "savepoint runnel; "+strings.Join(statements, ";\n")+"; release runnel")
	if err != nil {
		_, _ = s.Exec(ctx, "rollback to runnel; release runnel") // If this fails, so does the transaction.
	}
	return err
}
