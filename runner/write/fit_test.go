package write_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
	"runnel/runner/write"
)

func TestFitWidensOrRefuses(t *testing.T) {
	const fits, widens, refuses = "fits", "widens", "refuses"
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s, ctx := target.Open(t), t.Context()
		double := "cast(%s as double precision)"
		for i, c := range []struct{ column, old, value, outcome, want string }{
			{"integer", "1", "cast(2147483647 as bigint)", fits, "2147483647"},
			{"integer", "1", "2.00", fits, "2"},
			{"integer", "1", "cast(2147483648 as bigint)", widens, "2147483648"},
			{"integer", "1", "10.49", widens, "10.49"},
			{"integer", "1", fmt.Sprintf(double, "10.49"), widens, "10.49"},
			{"decimal(4,2)", "1", fmt.Sprintf(double, "10.49"), fits, "10.49"},
			{"decimal(4,2)", "1", "10.499", widens, "10.499"},
			{"decimal(4,2)", "1", "100.25", widens, "100.25"},
			{"date", "date '2026-01-01'", "timestamp '2026-01-02 00:00:00'", fits, "2026-01-02"},
			{"date", "date '2026-01-01'", "timestamp '2026-01-02 10:00:00'", widens, "2026-01-02 10:00:00"},
			{"bigint", "9007199254740993", fmt.Sprintf(double, "1.5"), refuses, ""},
			{"double precision", "1", "9007199254740993", refuses, ""},
			{"integer", "1", "cast('007' as varchar)", refuses, ""},
			{"date", "date '2026-01-01'", "cast('2026-01-02 10:00:00' as varchar)", refuses, ""},
		} {
			table := &write.Table{Session: s, Destination: project.Relation{Identifier: fmt.Sprint("t", i)}}
			name, query := s.Name(table.Destination), "select "+c.value+" as v"
			if err := s.ExecAll(ctx, fmt.Sprintf("create table %s as select cast(%s as %s) as v", name, c.old, c.column)); err != nil {
				t.Fatal(err)
			}
			strict, lenient := table.Fit(ctx, query, false), table.Fit(ctx, query, true)
			if (strict == nil) != (c.outcome == fits) || (lenient != nil) != (c.outcome == refuses) {
				t.Errorf("%s into %s: got %v, then %v", c.value, c.column, strict, lenient)
			}
			if c.outcome == widens && !errors.As(strict, new(engine.Refusal)) {
				t.Errorf("%s into %s: %v is no refusal", c.value, c.column, strict)
			}
			if lenient == nil {
				err := s.ExecAll(ctx, "insert into "+name+" "+query)
				got := enginetest.Rows(t, s, "select max(v) from "+name)[0]
				if strings.Contains(got, ".") {
					got = strings.TrimRight(got, "0")
				}
				if got != c.want || err != nil {
					t.Errorf("%s into %s: got %s %v", c.value, c.column, got, err)
				}
			}
		}
	}, "duckdb", "postgres", "trino")
}
