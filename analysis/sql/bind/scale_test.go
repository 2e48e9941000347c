package bind

import (
	"fmt"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/syntax"
)

func repeat(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(parts, separator)
}

// wideInput binds over tables that all have the columns c0, c1 and so on.
func wideInput(query string, width int) Input {
	signature := &Signature{Closed: true}
	for i := range width {
		signature.Columns = append(signature.Columns, Column{Name: fmt.Sprint("c", i)})
	}
	return Input{Tree: syntax.Parse(query, duckdb.Dialect.Grammar), SQL: query, Dialect: duckdb.Dialect, Catalog: func(written string) *Table {
		return &Table{Node: project.ID(written), Name: written, Signature: signature}
	}}
}

func TestWorkIsLinear(t *testing.T) {
	for name, input := range map[string]func(n int) Input{
		"columns": func(n int) Input { return wideInput("select "+repeat(n, "c# + 1 as k#", ", ")+" from t", n) },
		"union":   func(n int) Input { return wideInput(repeat(n, "select * from t#", " union all "), 5) },
		"union by name": func(n int) Input {
			return wideInput(repeat(n, "select c0 as k#, c1 from t#", " union all by name "), 5)
		},
		"ctes": func(n int) Input {
			return wideInput("with "+repeat(n, "x@ as (select * from x#)", ", ")+fmt.Sprint(" select * from x", n), 5)
		},
		"aliases": func(n int) Input { return wideInput("select c0 as k0, "+repeat(n, "k# + k# as k@", ", ")+" from t", 5) },
	} {
		steps := func(n int) int {
			in := input(n)
			b := newBinder(in)
			if result := b.run(); len(result.Problems) > 0 || result.Unresolved != "" {
				t.Fatalf("%s: %v %s", name, result.Problems, result.Unresolved)
			}
			return b.steps
		}
		if small, large := steps(500), steps(2000); large > 5*small {
			t.Errorf("%s: four times the text takes %d steps rather than %d", name, large, small)
		}
	}
}

func TestTooManyColumns(t *testing.T) {
	query := "with " + repeat(40, "x@ as (select * from x# a, x# b)", ", ") + " select * from x40"
	result := Bind(wideInput(query, 5))
	if len(result.Problems) != 1 || result.Problems[0].Code != diag.LimitExceeded || result.Signature.Closed {
		t.Errorf("got %+v", result.Problems)
	}
}

func BenchmarkModel(b *testing.B) {
	columns := repeat(30, "c#", ", ")
	in := wideInput("with a as (select "+columns+" from t where c1 > 0), b as (select "+repeat(30, "coalesce(a.c#, u.c#) as c#", ", ")+
		" from a join u on a.c0 = u.c0), c as (select "+columns+" from b) select * from c", 30)
	b.ReportAllocs()
	for b.Loop() {
		Bind(in)
	}
}
