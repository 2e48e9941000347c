package format_test

import (
	"cmp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"runnel/analysis/format"
	"runnel/analysis/sql/dialects"
)

// example is two files of an archive: "DIALECT: purpose", then "gives" or "is refused".
type example struct {
	name, source, want string
	options            format.Options
	isRefused          bool
}

func examples(t testing.TB) (all []example) {
	for _, file := range []string{"testdata/style.txtar", "testdata/meaning.txtar"} {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			given, result := archive.Files[i], archive.Files[i+1]
			dialect, _, _ := strings.Cut(given.Name, ":")
			all = append(all, example{given.Name, string(given.Data), string(result.Data), optionsFor(dialect), result.Name == "is refused"})
		}
	}
	return all
}

func optionsFor(dialect string) format.Options {
	d, _ := dialects.ByName(dialect)
	return format.Options{Grammar: d.Grammar}
}

func TestExamples(t *testing.T) {
	for _, e := range examples(t) {
		got, err := format.Source(e.source, e.options)
		if err != nil {
			got = err.Error() + "\n"
		}
		if got != e.want || e.isRefused != (err != nil) {
			t.Errorf("%s gives\n%s\nwant\n%s", e.name, got, e.want)
		}
	}
}

func TestFilesKeepHowTheyWereSaved(t *testing.T) {
	for _, e := range examples(t) {
		for _, newline := range []string{"\r\n", "\r"} {
			save := func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", newline) }
			if got, err := format.Source(save(e.source), e.options); !e.isRefused && got != save(e.want) {
				t.Errorf("%s with %q gives %q, %v", e.name, newline, got, err)
			}
		}
	}
	for _, other := range []string{"select 'caf\xe9'", "\xff\xfes\x00e\x00", "s\x00e\x00"} {
		if _, err := format.Source(other, optionsFor("duckdb")); err == nil {
			t.Errorf("%q is taken for UTF-8", other)
		}
	}
}

func TestRefusesWhatCouldChangeItsMeaning(t *testing.T) {
	for name, source := range map[string]string{
		"a string with a line ending of its own": "SELECT 'a\r\nb'\n\n\n",
		"a control character that stops a strip": "SELECT -- note\n\x1e{{- x }}",
		"a division that looks like a comment":   "SELECT {% if target.type == 'duckdb' %}7\n// 2\n{% endif %}",
	} {
		if got, err := format.Source(source, optionsFor("duckdb")); err == nil {
			t.Errorf("%s became %q", name, got)
		}
	}
}

func TestLines(t *testing.T) {
	const source = "SELECT A,B\nFROM T\nWHERE X=1 -- why\n  AND Y=2\nUNION ALL\nSELECT 1,\n2"
	for _, c := range []struct {
		first, last int
		old, new    string
	}{
		{0, 0, "SELECT A,B", "select a, b"},
		{2, 2, "WHERE X=1 -- why", "where\n    x = 1  -- why"},
		{3, 4, "  AND Y=2\nUNION ALL", "    and y = 2\nunion all"},
		{6, 6, "SELECT 1,\n2", "select 1, 2\n"},
	} {
		got, err := format.Lines(source, c.first, c.last, optionsFor("duckdb"))
		if want := strings.Replace(source, c.old, c.new, 1); got != want {
			t.Errorf("lines %d to %d give %q, %v; want %q", c.first, c.last, got, err, want)
		}
	}
}

// Time is not measured in tests, so allocations stand for the work that is done.
func TestWorkGrowsLinearly(t *testing.T) {
	for _, part := range []string{"a.b + 1 as c,\n", "a or\n", "a[1]::int ||", "-- note\n", "{% if x %}a{% endif %},", "case when a then b end,\n\n"} {
		cost := func(times int) float64 {
			source := "select " + strings.Repeat(part, times) + " 1"
			return testing.AllocsPerRun(1, func() {
				if _, err := format.Source(source, optionsFor("duckdb")); err != nil {
					t.Error(err)
				}
			})
		}
		if small, large := cost(500), cost(5000); large > 11*cmp.Or(small, 1) {
			t.Errorf("%q: %v allocations grow to %v", part, small, large)
		}
	}
}
