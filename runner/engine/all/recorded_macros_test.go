package all_test

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
)

var update = flag.Bool("update", false, "list the macros' new SQL for testdata/record_macros.py to ask")

// answersFile has a line for each query: an adapter, the SQL, and what the engine gave, with tabs between them.
const answersFile = "testdata/macro_answers.txt"

// arrayResults are for macros that some of the engines we build on lack.
var arrayResults = map[string]string{
	`array_append(array_construct([1, 2]), 3)`: "[1, 2, 3]", `array_concat(array_construct([1]), array_construct([2]))`: "[1, 2]",
	`bool_or("x = 'a'") ~ letters`: "true", `listagg("'k'", "'-'", none, 1) ~ letters`: "k",
	`"x from (select 'a' as x " ~ intersect() ~ " select 'a') t"`: "a", `"x from (select 'a' as x " ~ except() ~ " select 'b') t"`: "a",
	`cast(2, type_bigint())`: "2", `cast("'true'", type_boolean())`: "true", `cast("'1.5'", type_float())`: "1.5",
	`cast("'2024-01-02 03:04:05'", type_timestamp())`: "2024-01-02 03:04:05", `'round(' ~ cast(2, type_numeric()) ~ ') = 2'`: "true",
	`current_timestamp() ~ ' is not null'`: "true",
}

// adapterResults are where dbt's own macro for an adapter gives another result. "" leaves a call out.
var adapterResults = map[string]map[string]string{
	"bigquery": {
		// Weeks start on Sunday.
		`date_trunc('week', eve)`: "2023-12-31",
		// BigQuery has this name for INT64, and its open-source evaluator does not.
		`cast(2, type_bigint())`: "",
	},
	"clickhouse": {
		`replace("'aba'", "'a'", "'c'")`: "", `replace("'aba'", 'a', 'c')`: "cbc",
		// Weeks start on Monday, and a condition is a number.
		`datediff(eve, morning, 'week')`: "1", `datediff(leap, eve, 'week')`: "200",
		`bool_or("x = 'a'") ~ letters`: "1", `'round(' ~ cast(2, type_numeric()) ~ ') = 2'`: "1", `current_timestamp() ~ ' is not null'`: "1",
	},
	"databricks": {
		// Weeks start on Monday, and listagg ignores its order.
		`datediff(eve, morning, 'week')`: "1", `datediff(leap, eve, 'week')`: "200", `listagg('x', "'-'", 'order by x desc') ~ letters`: "a-b",
	},
}

// These engines take minutes to start or are not in Go, so their answers are recorded.
func TestBuiltinMacrosOnRecordedEngines(t *testing.T) {
	content, err := os.ReadFile(answersFile)
	if err != nil {
		t.Fatal(err)
	}
	answers := map[string]string{}
	for line := range strings.Lines(string(content)) {
		at := strings.LastIndexByte(line, '\t')
		answers[line[:at]] = strings.TrimRight(line[at+1:], "\r\n")
	}
	var lines []string
	for adapter, own := range adapterResults {
		results, write := maps.Clone(macroResults), macroWriter(project.Target{Adapter: adapter})
		maps.Copy(results, arrayResults)
		maps.Copy(results, own)
		for call, want := range results {
			if want == "" {
				continue
			}
			key := adapter + "\t" + strings.Join(strings.Fields(write(call)), " ")
			lines = append(lines, key+"\t"+answers[key]+"\n")
			if !*update && !isResult(answers[key], want) {
				t.Errorf("%s on %s gives %q, not %s", call, adapter, answers[key], want)
			}
		}
	}
	slices.Sort(lines)
	if *update {
		if err := os.WriteFile(answersFile, []byte(strings.Join(slices.Compact(lines), "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// A model must never be blamed for SQL that Runnel wrote.
func TestBuiltinMacrosPassOurChecks(t *testing.T) {
	for _, d := range dialects.All {
		write := macroWriter(project.Target{Adapter: d.Name})
		for call := range macroResults {
			if want, differs := adapterResults[d.Name][call]; differs && want == "" {
				continue
			}
			query := write(call)
			if d.Name == "sqlserver" {
				// It has no typed literals, and a condition is no value.
				query = strings.NewReplacer("timestamp '", "'", "1 = 1", "1").Replace(query)
			}
			tree := syntax.Parse(query, d.Grammar)
			result := lint.Query(bind.Input{Tree: tree, SQL: query, Dialect: d, Transient: true, Catalog: func(string) *bind.Table { return nil }})
			faults := slices.DeleteFunc(result.Problems, func(p bind.Problem) bool { return p.Severity > diag.Warning })
			if len(tree.Errors)+len(faults) > 0 {
				t.Errorf("%s: %s\n%v %v", d, strings.TrimSpace(query), tree.Errors, faults)
			}
		}
	}
}
