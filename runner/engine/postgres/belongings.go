package postgres

import (
	"context"
	"fmt"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	"runnel/runner/engine"
)

// belongingsSQL selects the fields of each engine.Belonging of a table or view, in the order of restoring them.
// A new relation gets the schema's default privileges, so its grants are revoked before the old ones are given.
// The old relation may live on under another name, so its indexes first give up their names.
const belongingsSQL = `
with c as (
  select c.*, format('%s.%I', relnamespace::regnamespace, relname) as name, ` + kindOfClass + ` as kind
  from pg_class c where c.oid = $relation
), a as (
  select a.*, quote_ident(attname) as quoted from c join pg_attribute a on attrelid = c.oid and attnum > 0 and not attisdropped
), used as (
  select classid, objid, string_agg(quoted, ', ') as names
  from a join pg_depend on refclassid = 'pg_class'::regclass and refobjid = attrelid and refobjsubid = attnum group by 1, 2
), granted as (
  select null as quoted, g.* from c, aclexplode(relacl) g union all select quoted, g.* from a, aclexplode(attacl) g
), item (turn, label, restore, uses) as (
  select 1, '', format('alter %s %s owner to %s', kind, name, relowner::regrole), '' from c
  union all
  select 2, '', format('do %L', format('declare who text; begin
      for who in select distinct case grantee when 0 then ''public'' else grantee::regrole::text end
        from pg_class, aclexplode(relacl) where oid = %L::regclass and grantee <> relowner
      loop execute ''revoke all on '' || %1$L || '' from '' || who; end loop; end', name)), '' from c
  union all
  select 3, '', concat('grant ', privilege_type, ' (' || quoted || ')', ' on ', name, ' to ',
      case grantee when 0 then 'public' else grantee::regrole::text end, case when is_grantable then ' with grant option' end), quoted
  from c, granted where grantee <> relowner
  union all
  select 4, '', format('alter table %s %s row level security', name, verb), ''
  from c, lateral (values ('enable', relrowsecurity), ('force', relforcerowsecurity)) flag (verb, is_set) where is_set
  union all
  select 5, 'the policy ' || polname, concat(format('create policy %I on %s as %s for %s to ', polname, name, p.permissive, p.cmd),
      (select string_agg(quote_ident(role), ', ') from unnest(p.roles) role),
      ' using (' || p.qual || ')', ' with check (' || p.with_check || ')'), names
  from c join pg_policy y on polrelid = c.oid
  join pg_policies p on quote_ident(p.schemaname) = relnamespace::regnamespace::text and p.tablename = relname and p.policyname = polname
  left join used on classid = 'pg_policy'::regclass and objid = y.oid
  union all
  select 6, '', format('comment on %s %s is %L', kind, name, obj_description(c.oid, 'pg_class')), '' from c
  union all
  select 6, '', format('comment on column %s.%s is %L', name, quoted, col_description(c.oid, attnum)), quoted
  from c, a where col_description(c.oid, attnum) is not null
  union all
  select 7, '', format('alter table %s alter %s set not null', name, quoted), quoted from c, a where attnotnull
  union all
  select 7, '', format('alter view %s alter %s set default %s', name, quoted, pg_get_expr(adbin, adrelid)), quoted
  from c, a join pg_attrdef on adrelid = attrelid and adnum = attnum where relkind = 'v'
  union all
  select 8, '', format('alter index if exists %s rename to runnel_old_%s', indexrelid::regclass, indexrelid), ''
  from c join pg_index on indrelid = c.oid
  union all
  select 9, 'the index ' || indexrelid::regclass, pg_get_indexdef(indexrelid), names
  from c join pg_index on indrelid = c.oid left join used on classid = 'pg_class'::regclass and objid = indexrelid
  where not exists (select from pg_constraint where conindid = indexrelid and contype in ('p', 'u', 'x'))
  union all
  select case contype when 'f' then 10 else 9 end, 'the constraint ' || conname,
    format('alter table %s add constraint %I %s', name, conname, pg_get_constraintdef(k.oid)), names
  from c join pg_constraint k on conrelid = c.oid and contype in ('p', 'u', 'x', 'c', 'f')
  left join used on classid = 'pg_constraint'::regclass and objid = k.oid
  union all
  select 11, 'the trigger ' || tgname, pg_get_triggerdef(t.oid), names
  from c join pg_trigger t on tgrelid = c.oid and not tgisinternal left join used on classid = 'pg_trigger'::regclass and objid = t.oid
  union all
  select 11, 'the rule ' || rulename, pg_get_ruledef(w.oid), names
  from c join pg_rewrite w on ev_class = c.oid and rulename <> '_RETURN'
  left join used on classid = 'pg_rewrite'::regclass and objid = w.oid
)
select label, restore, uses, turn <= 5 from item order by turn, restore`

func (server) Belongings(ctx context.Context, s *engine.Session, relation project.Relation) (engine.Belongings, error) {
	items, err := s.ListBelongings(ctx, strings.Replace(belongingsSQL, "$relation", oid(relation), 1))
	return engine.Belongings{Items: items}, err
}

func (server) CommentsSQL(r project.Relation) string {
	return fmt.Sprintf("select '', obj_description(%s, 'pg_class') union all select attname, col_description(attrelid, attnum)"+
		" from pg_attribute where attrelid = %[1]s and attnum > 0 and not attisdropped", oid(r))
}

// GrantsSQL leaves out the owner's and the session's own, as dbt does, and those that others have passed on.
func (server) GrantsSQL(r project.Relation) string {
	return `select lower(privilege_type), coalesce('"' || replace(rolname, '"', '""') || '"', 'public')
from pg_class c cross join aclexplode(relacl) left join pg_roles on pg_roles.oid = grantee
where c.oid = ` + oid(r) + " and grantor = relowner and grantee <> relowner and rolname is distinct from current_user"
}

// Grantee reads a name as SQL does, because dbt-postgres adds no quotes.
func (server) Grantee(written string) string {
	written = strings.TrimSpace(written)
	for token := range syntax.Lex(written, traits.Dialect.Grammar) {
		if token.Kind != syntax.TokenWord || token.Span.In(written) != written {
			break
		}
		switch name := traits.Dialect.Stored(written, false); name {
		case "public", "current_user", "current_role", "session_user":
			return name
		default:
			return quoteName(name)
		}
	}
	return written
}

func (server) IndexSQL(table project.Relation, index engine.Index) string {
	return index.SQL("", table.SQL(traits.Dialect))
}
