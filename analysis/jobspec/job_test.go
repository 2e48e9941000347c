package jobspec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

var bare = &project.Project{Packages: []*project.Package{{}}}

func TestRanges(t *testing.T) {
	for _, test := range []struct{ kind, start, end, step, want string }{
		{"date", "2026-03-01", "2026-03-04", "P1D", "[2026-03-01 2026-03-02 2026-03-03]"},
		{"date", "2026-01-31", "2026-04-01", "P1M", "[2026-01-31 2026-02-28 2026-03-31]"},
		{"date", "2026-03-01", "2026-03-09", "7", "[2026-03-01 2026-03-08]"},
		{"timestamp", "2026-03-01T23:00:00+01:00", "2026-03-02", "PT1H", "[2026-03-01 22:00:00 2026-03-01 23:00:00]"},
		{"float", "0", "0.4", "0.1", "[0 0.1 0.2 0.3]"},
		{"integer", "1", "1", "1", "is empty"},
		{"integer", "1", "5", "0", "must lead forward"},
		{"integer", "0", "999999999", "1", "limit-exceeded"},
		{"date", "2026-03-01", "2026-03-02", "PT1H", "whole days"},
		{"date", "01/03/2026", "2026-03-02", "1", "must be a date"},
		{"string", "a", "b", "1", "has no ranges"},
	} {
		values, err := Parameter{Name: "p", Type: test.kind}.between(test.start, test.end, test.step)
		if got := fmt.Sprint(values, err); !strings.Contains(got, test.want) {
			t.Errorf("%v: got %s", test, got)
		}
	}
}

func TestVariablesInText(t *testing.T) {
	outer := &Variables{project: bare, arguments: Arguments{"day": {"$x {{ 1 }}", "string"}}, environment: map[string]string{
		"dir": "out/$day", "self": "$self", "a": "$b$b$b$b", "b": "$c$c$c$c", "c": strings.Repeat("x", MaxExpansion/10),
	}}
	inner := &Variables{project: bare, outer: outer, environment: map[string]string{"dir": "$dir/more"}}
	for written, want := range map[string]string{
		"${dir}.csv costs $$5":  "out/$x {{ 1 }}/more.csv costs $5",
		"{{ day }}{{ 1 + 1 }}":  "$x {{ 1 }}2",
		"{{ var('day') }}":      "$x {{ 1 }}",
		"$self":                 "in terms of itself",
		"$a":                    "limit-exceeded",
		"$other":                "'other' has no value",
		"{{ env_var('NONE') }}": "NONE",
	} {
		if got, err := inner.Text(written); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %.50q, %v", written, got, err)
		}
	}
}

// Whatever a parameter holds, and wherever it stands, the statement keeps its tokens.
func TestParametersStayValuesInSQL(t *testing.T) {
	const written = `select $p, '$p', "${p}", '<{{ p }}>', '$.path' -- $p` + "\n, 1"
	d, random := postgres.Dialect, rand.New(rand.NewPCG(1, 2))
	kinds := func(statement string) (all []syntax.TokenKind) {
		for token := range syntax.Lex(statement, d.Grammar) {
			all = append(all, token.Kind)
		}
		return all
	}
	want := kinds(`select '', '', "a", '', '' -- ` + "\n, 1")
	for range 500 {
		value := "a"
		for range random.IntN(8) {
			value += []string{"'", `"`, `\`, "\n", ";", "--", "/*", "$p", "$$", "{{ 1 }}"}[random.IntN(10)]
		}
		v := &Variables{project: bare, arguments: Arguments{"p": {value, "string"}}}
		got, err := v.SQL(v.Template(text.Excerpt{Text: written}).Text, d, func(a Argument) string { return d.QuoteString(a.String()) })
		if err != nil || !slices.Equal(kinds(got), want) || !strings.Contains(got, d.QuoteString("<"+value+">")) {
			t.Fatalf("%q gave %s, %v", value, got, err)
		}
	}
}

func TestDurations(t *testing.T) {
	for written, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "5 minutes": 5 * time.Minute, "P7D": 7 * 24 * time.Hour, "pt1h": time.Hour, "1 day": 24 * time.Hour, "soon": 0, "0s": 0,
	} {
		if got, err := ParseDuration(written); got != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %s, %v", written, got, err)
		}
	}
}

// A script whose variables are unset must not run the job with its default.
func TestAnArgumentIsNeverDropped(t *testing.T) {
	job := &Job{
		Parameters: []Parameter{{Name: "day", Type: "date", Default: &yamldoc.Node{Kind: yamldoc.String, Text: "2026-01-01"}}},
		snapshot:   &snapshot.Snapshot{Project: bare},
	}
	for written, want := range map[string]string{
		"day:start= day:end=": "a range is given as",
		"day:=2026-03-01":     "must be written name=value",
		"day=2026-03-01":      "2026-03-01",
		"day:start=2026-03-01 day:end=2026-03-02 day:step=": "2026-03-01",
	} {
		runs, err := job.Bind(strings.Fields(written))
		if got := fmt.Sprint(runs, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", written, got)
		}
	}
}

func TestAPatternKeepsItsFlagsToItself(t *testing.T) {
	names, err := Pattern("(?i)loans", "fines")
	if err != nil || !names.MatchString("LOANS") || !names.MatchString("fines") || names.MatchString("FINES") {
		t.Errorf("got %v, %v", names, err)
	}
}
