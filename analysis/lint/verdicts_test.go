package lint_test

import (
	"slices"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/bind/bindtest"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// leastCaught is the share of the refused queries of each section that must be reported, in percent. Many of the everyday
// ones are refused for syntax or functions that only the engine's hosted or later versions have.
var leastCaught = map[string]int{"[random]": 90, "[words]": 90, "[everyday]": 80}

// TestVerdicts goes through seeded random queries, with what the engines said of them. cmd/oracle/judge.py records
// them and describes the format. With -v it lists the refused queries that were missed.
func TestVerdicts(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"duckdb", "postgres", "trino", "databricks", "clickhouse", "bigquery"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, _ := dialects.ByName(name)
			j := judging{T: t, dialect: d, table: &bind.Table{Node: "t", Name: "t", Identifier: "t", Signature: &bind.Signature{Closed: true}}}
			for section := range strings.SplitSeq(bindtest.Recorded(t, "testdata/verdicts/"+name+".tsv.gz"), "\n\n") {
				heading, lines, _ := strings.Cut(section, "\n")
				if heading == "[columns]" {
					j.addColumns(lines)
				} else {
					j.judge(heading, lines)
				}
			}
		})
	}
}

type judging struct {
	*testing.T
	dialect *dialect.Dialect
	table   *bind.Table
}

func (j *judging) addColumns(lines string) {
	for line := range strings.Lines(lines) {
		verdict, query, _ := strings.Cut(line, "\t")
		j.table.Columns = append(j.table.Columns, bind.Column{Name: strings.Fields(query)[1], Type: j.dialect.Types.Parse(verdict)})
	}
}

func (j *judging) judge(heading, lines string) {
	refusals, caught, accepted, typed := 0, 0, 0, 0
	for line := range strings.Lines(lines) {
		verdict, query, _ := strings.Cut(strings.TrimSpace(line), "\t")
		ours, worst := j.check(query)
		switch verdict {
		case "either":
		case refused:
			if refusals++; worst.Severity != 0 {
				caught++
			} else if testing.Verbose() {
				j.Logf("missed %s", query)
			}
		default:
			if accepted++; ours.Known() {
				typed++
			}
			j.requireRight(query, strings.Split(verdict, "|"), ours, worst)
		}
	}
	j.Logf("%s: caught %d of %d refused queries, and typed %d of %d others", heading, caught, refusals, typed, accepted)
	if caught*100 < refusals*leastCaught[heading] {
		j.Errorf("%s: caught less than %d%%", heading, leastCaught[heading])
	}
}

// requireRight checks what we say of a query that runs. Its type must be that of some version or mode of the engine.
func (j *judging) requireRight(query string, theirs []string, ours types.Type, worst bind.Problem) {
	if worst.Severity == diag.Error {
		j.Errorf("%s runs, but: %s", query, worst.Message)
	} else if !slices.ContainsFunc(theirs, func(written string) bool { return !bindtest.IsWrong(ours, j.dialect.Types.Parse(written)) }) {
		j.Errorf("%s is %s, not %s", query, strings.Join(theirs, " or "), ours.Spell(j.dialect.Types))
	}
}

// check gives the type of a query's first column, and its worst problem if that is at least a warning.
func (j *judging) check(query string) (first types.Type, worst bind.Problem) {
	tree := syntax.Parse(query, j.dialect.Grammar)
	if faults := slices.Concat(tree.Errors, tree.Refusals); len(faults) > 0 {
		return first, bind.Problem{Severity: diag.Error, Message: faults[0].Message}
	}
	result := lint.Query(bind.Input{Tree: tree, SQL: query, Dialect: j.dialect, Catalog: func(string) *bind.Table { return j.table }})
	for _, p := range result.Problems {
		if p.Severity == diag.Error || p.Severity == diag.Warning && worst.Severity == 0 {
			worst = p
		}
	}
	return result.Signature.Columns[0].Type, worst
}
