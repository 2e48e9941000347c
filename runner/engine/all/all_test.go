package all_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
	"runnel/runner/write"
)

func named(name string) project.Relation {
	return project.Relation{Identifier: name, Quoting: project.Quoting{Identifier: true}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func create(t *testing.T, s *engine.Session, name, query string) {
	t.Helper()
	_, err := s.CreateTableAs(t.Context(), named(name), query)
	must(t, err)
}

func holds(t *testing.T, s *engine.Session, name string, want ...string) {
	t.Helper()
	same(t, enginetest.Rows(t, s, "select * from "+s.Name(named(name))+" order by 1"), want)
}

func lists(t *testing.T, s *engine.Session, want map[string]engine.Kind) {
	t.Helper()
	kinds, err := s.List(t.Context(), project.Relation{})
	must(t, err)
	same(t, kinds, want)
}

func source(rows ...[]any) engine.RowSource {
	return func(yield func([]any, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}
}

func TestIntrospection(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s, ctx := target.Open(t), t.Context()
		columns := []engine.Column{{Name: "id", Type: s.TypeName(types.BigInt)}, {Name: `it's "odd"`, Type: s.TypeName(types.Timestamp)}}
		must(t, s.CreateTable(ctx, named("order"), columns))
		must(t, s.ReplaceView(ctx, named("v"), "select id from "+s.Name(named("order"))+"; -- done", engine.Layout{}))
		lists(t, s, map[string]engine.Kind{"order": engine.Table, "v": engine.View})
		got, err := s.Columns(ctx, project.Relation{Identifier: "ORDER"})
		must(t, err)
		same(t, got, columns)

		elsewhere := project.Relation{Schema: target.Schema + "_other", Identifier: "t"}
		for _, missing := range []project.Relation{named("gone"), elsewhere} {
			kind, err := s.Kind(ctx, missing)
			must(t, err)
			got, err := s.Columns(ctx, missing)
			must(t, err)
			if _, err := s.Count(ctx, s.Name(missing)); kind != engine.Missing || got != nil || !errors.Is(err, engine.ErrNoRelation) {
				t.Errorf("%v: kind %q, columns %v, error %v", missing, kind, got, err)
			}
		}

		other := target.Open(t)
		must(t, s.CreateSchema(ctx, elsewhere))
		must(t, s.CreateTable(ctx, elsewhere, columns))
		if s.DropSchema(ctx, elsewhere) == nil {
			t.Error("a schema with a table was dropped")
		}
		must(t, s.Vacuum(ctx, elsewhere, engine.VacuumOptions{Compact: true}))
		must(t, s.Drop(ctx, elsewhere))
		must(t, s.DropSchema(ctx, elsewhere))
		exists, err := other.HasSchema(ctx, elsewhere)
		must(t, err)
		same(t, exists, false)
	})
}

func TestValuesSurviveLoadAndLiterals(t *testing.T) {
	at := time.Date(2026, 3, 4, 5, 6, 7, 123456000, time.UTC)
	kinds := []types.Kind{types.BigInt, types.Text, types.Bool, types.Double, types.Date, types.Timestamp, types.TimestampTZ, types.Time, types.Bytes}
	typed := []any{int64(-1 << 62), "a'b\\n\t\r\n;é?😀", true, 0.1, at.Truncate(24 * time.Hour), at, at, "05:06:07", []byte{0, 255}}
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s, ctx := target.Open(t), t.Context()
		var columns []engine.Column
		var literals []string
		texts := make([]any, len(typed))
		for i, kind := range kinds {
			columns = append(columns, engine.Column{Name: fmt.Sprint("c", i), Type: s.TypeName(kind)})
			literals = append(literals, s.LiteralAs(typed[i], kind))
			if texts[i] = engine.Format(typed[i], kind); kind == types.Bytes {
				texts[i] = typed[i]
			}
		}
		must(t, s.CreateTable(ctx, named("t"), columns))
		loaded, err := s.Load(ctx, named("t"), columns, source(typed, texts, make([]any, len(typed))))
		must(t, err)
		inserted, err := s.Exec(ctx, "insert into "+s.Name(named("t"))+" values ("+strings.Join(literals, ", ")+");")
		must(t, err)
		same(t, []int64{loaded, inserted}, []int64{3, 1})
		_, rows, err := s.Fetch(ctx, "select * from "+s.Name(named("t"))+" order by c0 nulls last", -1)
		must(t, err)
		same(t, rows, [][]any{typed, typed, typed, make([]any, len(typed))})

		broken := errors.New("the stream broke")
		_, err = s.Load(ctx, named("t"), columns, func(yield func([]any, error) bool) { _ = yield(typed, nil) && yield(nil, broken) })
		if err == nil || err.Error() != broken.Error() {
			t.Errorf("a broken stream gave %v", err)
		}
	})
}

func TestExactAndNestedValues(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		query := "select cast('12345678901234567890.10' as decimal(30,2)), cast(0.1 as real), cast('12151fd2-7586-11e9-8f9e-2a86e4085a59' as uuid)"
		same(t, enginetest.Rows(t, target.Open(t), query), []string{"12345678901234567890.10|0.1|12151fd2-7586-11e9-8f9e-2a86e4085a59"})
	}, "duckdb", "postgres", "trino")
	s := enginetest.New(t, "duckdb").Open(t)
	same(t, enginetest.Rows(t, s, "select [1.5, 2], {'a': [1]}, map {1: 'x'}, sum(1), interval 90 second"),
		[]string{`[1.5,2.0]|{"a":[1]}|{"1":"x"}|1|00:01:30`})
}

func TestSQLiteHasMD5(t *testing.T) {
	same(t, enginetest.Rows(t, enginetest.New(t, "sqlite").Open(t), "select md5(''), md5(1) = md5('1'), md5(null)"),
		[]string{"d41d8cd98f00b204e9800998ecf8427e|1|null"})
}

func TestPublish(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s, ctx := target.Open(t), t.Context()
		publish := func(query string, also ...string) error {
			create(t, s, "staged", query)
			return s.Transaction(ctx, func() error {
				must(t, s.Publish(ctx, named("staged"), named("t"), engine.Layout{}))
				return s.ExecAll(ctx, also...)
			})
		}
		must(t, publish("select 0 as n"))
		must(t, publish("select 0 as n"))
		must(t, s.Drop(ctx, named("t")))
		must(t, publish("select 1 as n"))
		must(t, s.ReplaceView(ctx, named("v"), "select n from "+s.Name(named("t")), engine.Layout{}))
		must(t, publish("select 2 as n, 'x' as added"))
		holds(t, s, "v", "2")
		must(t, s.ReplaceView(ctx, named("t"), "select 3 as n", engine.Layout{}))
		holds(t, s, "v", "3")
		must(t, publish("select 4 as n"))
		if s.ReplaceView(ctx, named("t"), "select nothing_here as n", engine.Layout{}) == nil {
			t.Error("a broken view replaced a table")
		}
		holds(t, s, "v", "4")
		lists(t, s, map[string]engine.Kind{"t": engine.Table, "v": engine.View})
		if s.Transactions {
			if publish("select 5 as n", "insert into no_such_state values (1)") == nil {
				t.Error("a failed record was not reported")
			}
			holds(t, s, "v", "4")
		}
	})
}

func TestReshapeKeepsRows(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s, ctx := target.Open(t), t.Context()
		create(t, s, "t", "select 1 as n, 2 as dropped")
		columns := []engine.Column{{Name: "n", Type: s.TypeName(types.Text)}, {Name: "a", Type: s.TypeName(types.Date)}, {Name: "b", Type: s.TypeName(types.Double)}}
		table := (&write.Table{Session: s}).Aside(named("t"))
		must(t, table.Reshape(ctx, columns[:2]))
		must(t, table.Reshape(ctx, columns))
		got, err := s.Columns(ctx, named("t"))
		must(t, err)
		same(t, got, columns)
		holds(t, s, "t", "1|null|null")
	})
}

func TestErrorsPointIntoTheQuery(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s := target.Open(t)
		for query, blamed := range map[string]string{
			"-- é\nselect 'é😀' as a,\n  'ü' as b, nope": "nope",
			"select 'é😀' as a\n, 'ü' as b where ] 1":    "] 1",
		} {
			_, created := s.CreateTableAs(t.Context(), named("t"), query)
			_, described := s.Describe(t.Context(), query)
			_, _, second := s.Fetch(t.Context(), "select 'é'; "+query, 1)
			for _, err := range []error{created, described, second} {
				var failure *engine.Error
				if !errors.As(err, &failure) {
					t.Fatalf("%q gave %v", query, err)
				}
				if failure.Offset < 0 || failure.Statement[failure.Offset:] != blamed {
					t.Errorf("%q: offset %d: %v", failure.Statement, failure.Offset, err)
				}
			}
		}
	})
}

// endless is a query that does not end in a test's time.
var endless = map[string]string{
	"duckdb":   "select sum(hash(range)) as n from range(1000000000000)",
	"sqlite":   "with recursive r(n) as (select 1 union all select n + 1 from r) select max(n) as n from r",
	"postgres": "select 1 as n from pg_sleep(3600)",
	"trino":    "select max(a * b * c) as n from unnest(sequence(1, 9999)) x(a), unnest(sequence(1, 9999)) y(b), unnest(sequence(1, 9999)) z(c)",
}

func TestCancellingStopsTheStatement(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s := target.Open(t)
		for _, run := range []func(context.Context) error{
			func(ctx context.Context) error { _, err := s.Value(ctx, endless[target.Adapter]); return err },
			func(ctx context.Context) error {
				table := (&write.Table{Session: s}).Aside(named("t"))
				return s.Transaction(ctx, func() error { return table.Replace(ctx, table.Query(ctx, endless[target.Adapter])) })
			},
		} {
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			if err := run(ctx); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			cancel()
			lists(t, s, map[string]engine.Kind{})
		}
	})
}

// A context may end at any moment of a statement's start.
func TestCancellingEarly(t *testing.T) {
	s := enginetest.New(t, "sqlite").Open(t)
	for delay := range 200 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(delay)*time.Microsecond)
		_, err := s.CreateTableAs(ctx, named("t"), endless["sqlite"])
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestLockMakesASecondRunWait(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		first, releaseFirst := target.Connect(t, engine.Options{})
		must(t, first.Lock(t.Context()))
		waited := false
		second, release := target.Connect(t, engine.Options{Waiting: func(string) { waited = true; releaseFirst() }})
		defer release()
		must(t, second.Lock(t.Context()))
		same(t, waited, true)
	})
}
