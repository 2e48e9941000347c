package postgres

// A PostgreSQL view is bound to its table, not to the table's name: it follows a rename and blocks a drop.
// So the old relation is renamed aside ("retired"), its views are defined again over the new one, and it is dropped.
// A view that no longer fits keeps the retired relation, and so its old rows, until it is rebuilt or fits again.

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

const retiredTagLength = 6

// dependent is a view that reads a relation, directly or through other views.
type dependent struct {
	name   string
	direct bool
	// replace is empty for a materialized view. create also restores owner, grants, comment and indexes.
	replace, drop, create string
}

// dependentsSQL lists views, each after those that it reads. A view is depth 1 when it reads the relation itself.
const dependentsSQL = `
with recursive reader (id, depth) as (
  select %s::oid, 0
  union
  select w.ev_class, depth + 1 from reader
  join pg_depend d on d.refobjid = reader.id and d.refclassid = 'pg_class'::regclass and d.classid = 'pg_rewrite'::regclass
  join pg_rewrite w on w.oid = d.objid and w.ev_class <> reader.id and w.rulename = '_RETURN'
  where depth < 1000
)
select name, direct, case when c.relkind = 'v' then 'create or replace view ' || body else '' end, format('drop %%s %%s', kind, name),
  concat_ws(';', format('create %%s %%s', kind, body),
    format('alter %%s %%s owner to %%s', kind, name, c.relowner::regrole),
    format('comment on %%s %%s is %%L', kind, name, obj_description(c.oid, 'pg_class')),
    (select string_agg(pg_get_indexdef(indexrelid), ';') from pg_index where indrelid = c.oid),
    (select string_agg(pg_get_triggerdef(oid), ';') from pg_trigger where tgrelid = c.oid),
    (select string_agg(format('grant %%s on %%s to %%s %%s', privilege_type, name,
        case grantee when 0 then 'public' else grantee::regrole::text end, case when is_grantable then 'with grant option' end), ';')
      from aclexplode(c.relacl)))
from (select id, min(depth) = 1 as direct, max(depth) as depth from reader where depth > 0 group by id) found
join pg_class c on c.oid = found.id,
lateral (select format('%%s.%%I', c.relnamespace::regnamespace, c.relname) as name, ` + kindOfClass + ` as kind) named,
lateral (select concat(name, ' with (' || array_to_string(c.reloptions, ', ') || ')', ' as ', rtrim(pg_get_viewdef(c.oid), ';')) as body) defined
order by depth, name`

func dependentsOf(ctx context.Context, s *engine.Session, relation project.Relation) ([]dependent, error) {
	_, rows, err := s.Fetch(ctx, fmt.Sprintf(dependentsSQL, oid(relation)), -1)
	var views []dependent
	for _, row := range rows {
		views = append(views, dependent{row[0].(string), row[1].(bool), row[2].(string), row[3].(string), row[4].(string)})
	}
	return views, err
}

func (server) Publish(ctx context.Context, s *engine.Session, staged, destination project.Relation) error {
	return swap(ctx, s, engine.Table, staged, destination)
}

func (server) ReplaceView(ctx context.Context, s *engine.Session, view project.Relation, query string) error {
	staged := s.Aside(view, "view")
	if _, err := s.ExecQuery(ctx, "create view "+s.Name(staged)+" as", query); err != nil {
		return err
	}
	return swap(ctx, s, engine.View, staged, view)
}

func swap(ctx context.Context, s *engine.Session, kind engine.Kind, staged, destination project.Relation) error {
	retired, views, err := retire(ctx, s, destination)
	if err != nil {
		return err
	}
	if err := s.Rename(ctx, kind, staged, destination); err != nil {
		return err
	}
	misfit := redefine(ctx, s, views)
	for _, old := range retired {
		if err := attempt(ctx, s, old.drop(s)); err != nil && s.Options.Warn != nil {
			s.Options.Warn(fmt.Sprintf("The old rows of %s stay in %s for what still depends on them: %v",
				destination.Identifier, old.Identifier, cmp.Or(misfit, err)))
		}
	}
	return ctx.Err()
}

type retiree struct {
	project.Relation
	kind engine.Kind
}

func (r retiree) drop(s *engine.Session) string {
	return fmt.Sprintf("drop %s %s", r.kind, s.Name(r.Relation))
}

// retire frees the destination's name. It returns every retired copy, and their views defined in terms of that name.
func retire(ctx context.Context, s *engine.Session, destination project.Relation) (retired []retiree, views []dependent, err error) {
	fresh := s.Aside(destination, "old_"+strings.ToLower(rand.Text()[:retiredTagLength]))
	prefix := fresh.Identifier[:len(fresh.Identifier)-retiredTagLength]
	all, err := findRetirees(ctx, s, fmt.Sprintf("n.nspname = %s and (c.relname = %s or starts_with(c.relname, %s))",
		quote(destination.Schema), quote(destination.Identifier), quote(prefix)))
	if err != nil {
		return nil, nil, err
	}
	if at := slices.IndexFunc(all, func(r retiree) bool { return r.Identifier == destination.Identifier }); at > 0 {
		all[0], all[at] = all[at], all[0]
	}
	for _, old := range all {
		// Two swaps under one view would each hold a table and wait for the other's, so those take turns.
		_, err := s.Exec(ctx, "select pg_advisory_xact_lock(hashtext('runnel swap'), 0) where exists (select from pg_depend"+
			" where classid = 'pg_rewrite'::regclass and deptype = 'n' and refobjid = "+oid(old.Relation)+")")
		if old.Identifier == destination.Identifier {
			old.Relation = fresh
		} else if err == nil {
			err = s.Rename(ctx, old.kind, old.Relation, destination)
		}
		if err != nil {
			return nil, nil, err
		}
		found, err := dependentsOf(ctx, s, destination)
		if err == nil {
			err = s.Rename(ctx, old.kind, destination, old.Relation)
		}
		if err != nil {
			return nil, nil, err
		}
		retired, views = append(retired, old), append(views, found...)
	}
	return retired, views, nil
}

func findRetirees(ctx context.Context, s *engine.Session, condition string) ([]retiree, error) {
	_, rows, err := s.Fetch(ctx, "select n.nspname, c.relname, "+kindOfClass+" from pg_class c join pg_namespace n"+
		" on n.oid = c.relnamespace where c.relkind in ('r', 'p', 'v', 'm') and "+condition, -1)
	var found []retiree
	for _, row := range rows {
		relation := project.Relation{Schema: row[0].(string), Identifier: row[1].(string), Quoting: project.Quoting{Schema: true, Identifier: true}}
		found = append(found, retiree{relation, engine.Kind(row[2].(string))})
	}
	return found, err
}

// redefine points views at the new relation: in place if it can, and else, as when a column's type changed,
// by creating them all again. It returns why some were left as they are.
func redefine(ctx context.Context, s *engine.Session, views []dependent) error {
	var drops, creates []string
	inPlace := true
	for _, view := range views {
		if view.direct && (view.replace == "" || attempt(ctx, s, view.replace) != nil) {
			inPlace = false
		}
		if !slices.Contains(drops, view.drop) {
			drops, creates = append(drops, view.drop), append(creates, view.create)
		}
	}
	if inPlace {
		return nil
	}
	slices.Reverse(drops)
	if err := attempt(ctx, s, strings.Join(append(drops, creates...), ";\n")); err != nil {
		return fmt.Errorf("a view no longer fits, such as %s (%w)", views[0].name, err)
	}
	return nil
}

// attempt runs statements inside a transaction, and undoes only them if one fails.
func attempt(ctx context.Context, s *engine.Session, statements string) error {
	_, err := s.Exec(ctx, "savepoint runnel; "+statements+"; release runnel")
	if err != nil {
		_, _ = s.Exec(ctx, "rollback to runnel; release runnel") // If this fails, so does the transaction.
	}
	return err
}

// dropRetired drops our retired relations that no view reads any more. One that can't be dropped stays for next time.
func dropRetired(ctx context.Context, s *engine.Session) {
	retired, _ := findRetirees(ctx, s, fmt.Sprintf("c.relname ~ '__runnel_old_[a-z2-7]{%d}$' and c.relowner = to_regrole(quote_ident(current_user))", retiredTagLength))
	for _, old := range retired {
		_, _ = s.Exec(ctx, "set local lock_timeout = 100; "+old.drop(s))
	}
}
