package all_test

import (
	"os"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

// watched is a session on PostgreSQL in which bare names mean the test's schema, and whose warnings are kept.
type watched struct {
	*engine.Session
	t        *testing.T
	warnings []string
}

func watch(t *testing.T) *watched {
	target, w := enginetest.New(t, "postgres"), &watched{t: t}
	target.Connection = target.Connection.With("search_path", target.Schema)
	s, release := target.Connect(t, engine.Options{Warn: func(message string) { w.warnings = append(w.warnings, message) }})
	t.Cleanup(release)
	w.Session = s
	must(t, s.CreateSchema(t.Context(), project.Relation{}))
	return w
}

func (w *watched) run(statements string) {
	w.t.Helper()
	must(w.t, w.ExecAll(w.t.Context(), statements))
}

func (w *watched) publish(query string) {
	w.t.Helper()
	create(w.t, w.Session, "staged", query)
	must(w.t, w.Publish(w.t.Context(), named("staged"), named("t"), engine.Layout{}))
}

func (w *watched) gives(query string, want ...string) {
	w.t.Helper()
	same(w.t, enginetest.Rows(w.t, w.Session, query), want)
}

// blames expects one new warning, which names a view as the misfit and no other.
func (w *watched) blames(view string) {
	w.t.Helper()
	all := strings.Join(w.warnings, "\n")
	if len(w.warnings) != 1 || strings.Count(all, "no longer fits") != 1 || !strings.Contains(all, "."+view+" no longer fits") {
		w.t.Errorf("the warnings are %q", w.warnings)
	}
	w.warnings = nil
}

func TestPostgresKeepsDependentViews(t *testing.T) {
	w := watch(t)
	w.publish("select 1 as n")
	w.run(`create view v with (security_barrier) as select n from t; create view w as select v.n from v, t;
		create materialized view m as select n from w; create index i on m (n); grant select on v to public; comment on view v is 'kept'`)
	tidy := map[string]engine.Kind{"t": engine.Table, "v": engine.View, "w": engine.View, "m": engine.MaterializedView}

	w.publish("select 2 as n")
	w.gives("table m", "2")

	w.publish("select 'retyped'::text as n")
	w.gives("table m", "retyped")
	lists(t, w.Session, tidy)
	w.gives(`select obj_description('v'::regclass), has_table_privilege('public', 'v', 'select'),
		'i'::regclass::text, reloptions::text from pg_class where oid = 'v'::regclass`, "kept|true|i|{security_barrier=true}")

	w.publish("select 'x' as renamed")
	w.gives("table w", "retyped")
	w.blames("v")

	w.publish("select 'fits again'::text as n")
	w.gives("table w", "fits again")
	lists(t, w.Session, tidy)

	w.publish("select 'y' as renamed")
	must(t, w.ReplaceView(t.Context(), named("v"), "select renamed as n from t", engine.Layout{}))
	w.gives("table w", "y")
	must(t, w.Lock(t.Context()))
	lists(t, w.Session, tidy)
}

func TestPostgresViewsGetExactlyTheirOldGrants(t *testing.T) {
	w := watch(t)
	w.publish("select 1 as n, 'secret' as pay")
	w.run("alter default privileges in schema " + w.Home.Schema + ` grant select on tables to pg_signal_backend;
		create view v as select * from t; create materialized view m as select * from t with no data;
		revoke all on v, m from pg_signal_backend; grant select (n) on v, m to pg_monitor; comment on column v.pay is 'kept'`)
	w.publish("select 1.5 as n, 'secret' as pay")
	w.gives(`select has_any_column_privilege('pg_signal_backend', name, 'select'), has_column_privilege('pg_monitor', name, 'n', 'select'),
		has_column_privilege('pg_monitor', name, 'pay', 'select') from unnest(array['v', 'm']) name`, "false|true|false", "false|true|false")
	w.gives("select n, col_description('v'::regclass, 2), relispopulated from v, pg_class where oid = 'm'::regclass", "1.5|kept|false")
	same(t, w.warnings, nil)
}

func TestPostgresMisfitHoldsBackOnlyItsReaders(t *testing.T) {
	w := watch(t)
	w.publish("select 1 as n, 1 as spare")
	w.run("create materialized view a_fitting as select n from t; create view z_misfit as select spare from t")
	w.publish("select 2 as n")
	w.gives("select * from a_fitting, z_misfit", "2|1")
	w.blames("z_misfit")

	// A view that fits a retyped column may have a reader that does not. That one follows once the type is back.
	w.run("drop view z_misfit; create view v as select n from t; create view doubled as select n * 2 as n from v")
	w.publish("select 'text' as n")
	w.gives("select * from v, doubled", "text|4")
	w.blames("doubled")
	w.publish("select 5 as n")
	w.gives("select * from v, doubled", "5|10")
	lists(t, w.Session, map[string]engine.Kind{"t": engine.Table, "a_fitting": engine.MaterializedView, "v": engine.View, "doubled": engine.View})
}

func TestPostgresAltersUnderViews(t *testing.T) {
	w := watch(t)
	w.publish("select 1 as n, 7 as spare")
	w.run(`alter table t enable row level security, add primary key (n); create policy none on t using (false);
		create view fitting as select n from t; create view misfit with (security_invoker) as select * from t;
		grant select on t, misfit to pg_monitor; grant usage on schema ` + w.Home.Schema + " to pg_monitor")
	identity := enginetest.Rows(t, w.Session, "select 't'::regclass::oid")
	spare := []engine.Column{{Name: "spare", Type: "integer"}}
	change := engine.Alteration{Drop: spare, Retype: []engine.Column{{Name: "n", Type: "bigint"}}}
	must(t, w.Alter(t.Context(), named("t"), change, func() error { return w.ExecAll(t.Context(), "insert into t values (2)") }))
	w.gives("select 't'::regclass::oid", identity...)
	w.gives("select n, pg_typeof(n)::text from fitting order by n", "1|bigint", "2|bigint")
	w.gives("table misfit", "1|7")
	w.blames("misfit")
	// The old rows are as hidden as they were.
	must(t, w.Transaction(t.Context(), func() error {
		w.gives("set local role pg_monitor; select count(*) from misfit", "0")
		return nil
	}))

	must(t, w.Alter(t.Context(), named("t"), engine.Alteration{Add: spare}, func() error { return nil }))
	w.gives("select * from misfit order by n", "1|null", "2|null")
	lists(t, w.Session, map[string]engine.Kind{"t": engine.Table, "fitting": engine.View, "misfit": engine.View})
}

func TestPostgresBehindAPooler(t *testing.T) {
	port := os.Getenv("RUNNEL_TEST_PGBOUNCER")
	if port == "" {
		t.Skip("RUNNEL_TEST_PGBOUNCER is not set; `make test-real` runs this")
	}
	direct, ctx := enginetest.New(t, "postgres"), t.Context()
	must(t, direct.Open(t).ExecAll(ctx, "grant all on schema "+direct.Schema+" to pg_monitor"))
	plain, target := direct, direct
	plain.Connection = direct.Connection.With("port", port)
	target.Connection = plain.Connection.With("role", "pg_monitor").With("search_path", strings.ToUpper(direct.Schema)+", $user")

	first, releaseFirst := target.Connect(t, engine.Options{})
	must(t, first.Lock(ctx))
	must(t, first.ExecAll(ctx, "create table t (n bigint)", "vacuum "+first.Name(named("t"))))
	_, err := first.Load(ctx, named("t"), []engine.Column{{Name: "n", Type: "bigint"}}, source([]any{int64(1)}))
	must(t, err)
	const who = "select n, current_user::text, relowner::regrole::text from t, pg_class where oid = 't'::regclass"
	same(t, enginetest.Rows(t, first, who), []string{"1|pg_monitor|pg_monitor"})
	reader, releaseReader := target.Connect(t, engine.Options{ReadOnly: true})
	same(t, enginetest.Rows(t, reader, who), []string{"1|pg_monitor|pg_monitor"})
	releaseReader()

	// The lock keeps a second run out, ends with the first, and leaves no setting behind for other clients.
	waited := false
	second, release := plain.Connect(t, engine.Options{Waiting: func(string) { waited = true; releaseFirst() }})
	defer release()
	must(t, second.Lock(ctx))
	same(t, waited, true)
	for range 10 {
		same(t, enginetest.Rows(t, second, "select current_user::text"), []string{"postgres"})
	}
}

// A lock that held a snapshot would make CREATE INDEX CONCURRENTLY in a hook wait for the end of its own run.
func TestPostgresLockHoldsNoSnapshot(t *testing.T) {
	w := watch(t)
	w.publish("select 1 as n")
	must(t, w.Lock(t.Context()))
	w.gives(`select backend_xmin::text from pg_stat_activity join pg_locks using (pid)
		where locktype = 'advisory' and objid = hashtext(current_schema)::oid`, "null")
}
