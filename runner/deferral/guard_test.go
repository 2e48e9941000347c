package deferral

import (
	"testing"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/runner/engine"
)

func TestCheckOnlyReads(t *testing.T) {
	db := &engine.Database{Traits: engine.Traits{Dialect: postgres.Dialect}, Home: project.Relation{Database: "db", Schema: "dev"}}
	deferred := Deferred{
		tables:  map[project.Relation]bool{keyOf(db, project.Relation{Schema: "prod", Identifier: "t"}): true},
		schemas: map[project.Relation]bool{keyOf(db, db.SchemaOf(project.Relation{Schema: "prod"})): true},
	}
	for _, script := range []string{
		`select prod.id from "db"."prod"."t" prod`,
		`insert into dev.log (id) select id from dev.a, prod.t join PROD.u using (id)`,
		`delete from dev.a where id in (select id from prod.t)`,
		`delete from dev.a using prod.t where a.id = prod.t.id`,
		`update dev.a set n = (select count(*) from prod.t) from prod.t`,
		`merge into dev.a using prod.t on true when matched then delete`,
		`create table dev.a (like prod.t)`,
		`insert into dev.log values ('delete from prod.t') -- drop table prod.t`,
		`drop table other.prod.t; grant usage on schema dev to prod`,
	} {
		if err := deferred.CheckOnlyReads(db, script); err != nil {
			t.Errorf("%s is refused: %v", script, err)
		}
	}
	for _, script := range []string{
		`select 1; delete from only "db"."prod"."t"`,
		`with gone as (delete from prod.t returning *) select * from gone`,
		`with kept as (select * from dev.a) update prod.t set id = 1`,
		`insert into prod /* there */ . t select * from dev.a`,
		`merge into prod.t using dev.a on true when matched then delete`,
		`select * into prod.copy from dev.a`,
		`truncate dev.a, prod.t`,
		`create index on prod.t (id)`,
		`alter table dev.a add foreign key (id) references prod.t (id)`,
		`alter table dev.a set schema prod`,
		`grant select on prod.t to reporter`,
		`comment on column prod.t.id is 'x'`,
		`comment on column db.prod.t.id is 'x'`,
		`drop schema if exists prod cascade`,
		`do $$ begin delete from prod.t; end $$`,
		`do $body$ begin execute 'drop table prod.t'; end $body$`,
	} {
		if deferred.CheckOnlyReads(db, script) == nil {
			t.Errorf("%s is let through", script)
		}
	}
}
