package all_test

import (
	"testing"

	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

func TestTrinoTakesOverAnExpiredLease(t *testing.T) {
	target := enginetest.New(t, "trino")
	s := target.Open(t)
	const lease = "runnel_lock_elsewhere"
	must(t, s.ExecAll(t.Context(), "create table "+lease+" (held boolean) comment '9999999999'"))
	waited := false
	run, release := target.Connect(t, engine.Options{Waiting: func(string) {
		waited = true
		must(t, s.ExecAll(t.Context(), "comment on table "+lease+" is '1'"))
	}})
	must(t, run.Lock(t.Context()))
	same(t, waited, true)
	names, err := s.List(t.Context(), project.Relation{})
	must(t, err)
	if len(names) != 1 || names[lease] != engine.Missing {
		t.Errorf("the schema holds %v", names)
	}
	release()
	lists(t, s, map[string]engine.Kind{})
}

// Iceberg has no grants without an outside authority, so this uses Hive.
func TestTrinoGrants(t *testing.T) {
	target := enginetest.New(t, "trino")
	target.Database, target.Connection = "guarded", target.Connection.With("user", "admin")
	s, release := target.Connect(t, engine.Options{})
	defer release()
	ctx := t.Context()
	must(t, s.ExecAll(ctx, "set role admin in guarded", "create role "+target.Schema+" in guarded"))
	must(t, s.CreateSchema(ctx, project.Relation{}))
	grants := func() []string {
		return enginetest.Rows(t, s, "select grantee, privilege_type from information_schema.table_privileges"+
			" where table_schema = current_schema and grantee <> 'admin' order by 1, 2")
	}
	create(t, s, "t", "select 1 as n")
	must(t, s.SetGrants(ctx, named("t"), []engine.Grant{{Privilege: "select", Grantee: "leaver"}, {Privilege: "insert", Grantee: "Jo@example.com"}}, true))
	wanted := []engine.Grant{{Privilege: "SELECT", Grantee: "role " + target.Schema}, {Privilege: "insert", Grantee: "Jo@example.com"}}
	must(t, s.SetGrants(ctx, named("t"), wanted, true))
	want := []string{"jo@example.com|INSERT", target.Schema + "|SELECT"}
	same(t, grants(), want)

	had, err := s.Belongings(ctx, named("t"))
	must(t, err)
	must(t, s.Drop(ctx, named("t")))
	create(t, s, "t", "select 2 as other")
	same(t, grants(), nil)
	must(t, s.Restore(ctx, named("t"), had))
	same(t, grants(), want)
}

func TestTrinoNestedValuesAreExact(t *testing.T) {
	query := "select array[date '2026-01-02'], cast(row(0.1234567890123456789, nan()) as row(z decimal(20,19), a double)), map(array['k'], array[x'ff'])"
	same(t, enginetest.Rows(t, enginetest.New(t, "trino").Open(t), query), []string{`["2026-01-02"]|{"z":0.1234567890123456789,"a":"NaN"}|{"k":"ff"}`})
}
