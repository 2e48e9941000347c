package functions_test

import (
	"slices"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/bind/bindtest"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// leastCaught is the share of the calls that an engine refuses which must be reported, in percent.
var leastCaught = map[string]int{
	"duckdb": 70, "postgres": 90, "sqlite": 85, "trino": 88, "bigquery": 80, "databricks": 50,
}

// TestTablesAgreeWithEngines goes through calls of every function, with what the engines said of them: a type,
// "?" where their versions give different ones, or "!" where all refuse the call. generate/README.md says how to record them.
func TestTablesAgreeWithEngines(t *testing.T) {
	t.Parallel()
	for name, least := range leastCaught {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, _ := dialects.ByName(name)
			header, verdicts, _ := strings.Cut(bindtest.Recorded(t, "testdata/"+name+".tsv.gz"), "\n")
			samples := sampleTable(d, header)
			refused, caught, accepted, typed := 0, 0, 0, 0
			for line := range strings.Lines(verdicts) {
				call, verdict, _ := strings.Cut(strings.TrimSpace(line), "\t")
				ours, complaint := check(d, samples, call)
				if verdict == "!" {
					refused++
					if complaint != "" {
						caught++
					} else if testing.Verbose() {
						t.Logf("missed %s", call)
					}
					continue
				}
				accepted++
				if ours.Known() {
					typed++
				}
				if complaint != "" {
					t.Errorf("%s runs, but: %s", call, complaint)
				} else if bindtest.IsWrong(ours, d.Types.Parse(verdict)) {
					t.Errorf("%s is %s, not %s", call, verdict, ours)
				}
			}
			t.Logf("caught %d of %d refused calls, and typed %d of %d others", caught, refused, typed, accepted)
			if caught*100 < refused*least {
				t.Errorf("caught less than %d%%", least)
			}
		})
	}
}

// sampleTable is the table that the engines were asked about. It holds only NULLs, so no conversion fails on its rows.
func sampleTable(d *dialect.Dialect, header string) *bind.Table {
	signature := &bind.Signature{Closed: true}
	for column := range strings.SplitSeq(header, "\t") {
		name, written, _ := strings.Cut(column, " ")
		signature.Columns = append(signature.Columns, bind.Column{Name: name, Type: d.Types.Parse(written), Basis: types.OnlyNull})
	}
	return &bind.Table{Node: "samples", Name: "samples", Identifier: "samples", Signature: signature}
}

// check gives the type of a call, and the first thing that is reported of its function or arguments.
func check(d *dialect.Dialect, samples *bind.Table, call string) (types.Type, string) {
	query := "select " + call + " as it from samples"
	tree := syntax.Parse(query, d.Grammar)
	result := bind.Bind(bind.Input{Tree: tree, SQL: query, Dialect: d, Catalog: func(string) *bind.Table { return samples }})
	if len(tree.Errors) > 0 {
		return types.Type{}, tree.Errors[0].Message
	}
	if i := slices.IndexFunc(result.Problems, func(p bind.Problem) bool { return p.Severity <= diag.Warning }); i >= 0 {
		return types.Type{}, result.Problems[i].Message
	}
	if len(result.Signature.Columns) == 0 {
		return types.Type{}, ""
	}
	return result.Signature.Columns[0].Type, ""
}
