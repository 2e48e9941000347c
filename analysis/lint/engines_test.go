package lint_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/bind/bindtest"
	"runnel/analysis/sql/dialects"
)

const refused = "refused"

// verdict is what the versions of one engine said of a query: the names of its columns, unless all refused it.
type verdict struct{ query, dialect, answer string }

// readVerdicts reads what testdata/engines/record.py wrote.
func readVerdicts(t *testing.T) []verdict {
	content, err := os.ReadFile("testdata/engines/verdicts.txt")
	if err != nil {
		t.Fatal(err)
	}
	var verdicts []verdict
	for paragraph := range strings.SplitSeq(string(content), "\n\n") {
		lines := strings.Split(strings.TrimSpace(paragraph), "\n")
		answers := map[string]string{}
		for _, line := range lines[1:] {
			engines, answer, _ := strings.Cut(line, ": ")
			for engine := range strings.FieldsSeq(engines) {
				if engine = strings.TrimRight(engine, "0123456789"); answers[engine] == "" || answers[engine] == refused {
					answers[engine] = answer
				}
			}
		}
		for engine, answer := range answers {
			verdicts = append(verdicts, verdict{lines[0], engine, answer})
		}
	}
	return verdicts
}

// shapeCodes are the findings about names and structure. Syntax, types and functions have oracles of their own.
var shapeCodes = []diag.Code{
	diag.UnknownColumn, diag.UnknownTable, diag.AmbiguousColumn, diag.DuplicateName, diag.SetWidth, diag.WrongWidth,
	diag.UngroupedColumn, diag.MisplacedAggregate, diag.BadWindow, diag.BadPosition, diag.DistinctOrder,
}

func TestFindingsAgreeWithEngines(t *testing.T) {
	faults, caught := map[string]int{}, map[string]int{}
	for _, v := range readVerdicts(t) {
		d, _ := dialects.ByName(v.dialect)
		in := bindtest.Input(v.query, d)
		in.Transient = true
		if len(in.Tree.Errors) > 0 {
			continue
		}
		result := lint.Query(in)
		if v.answer != refused {
			requireAccepted(t, v, result)
			// What one engine accepts is no error where the engine isn't known.
			in = bindtest.Input(v.query, dialects.Any)
			in.Transient = true
			requireNoError(t, verdict{v.query, "any", v.answer}, lint.Query(in))
			continue
		}
		faults[v.dialect]++
		if slices.ContainsFunc(result.Problems, func(p bind.Problem) bool { return p.Severity <= diag.Warning }) {
			caught[v.dialect]++
		} else {
			t.Logf("missed in %s: %s", v.dialect, v.query)
		}
	}
	for name, all := range faults {
		if t.Logf("%s: %d of %d refused queries are caught", name, caught[name], all); caught[name]*100 < all*65 {
			t.Fail()
		}
	}
}

func requireNoError(t *testing.T, v verdict, result *bind.Result) {
	for _, p := range result.Problems {
		if p.Severity == diag.Error && slices.Contains(shapeCodes, p.Code) {
			t.Errorf("%s accepts %s\n\t%s", v.dialect, v.query, p.Message)
		}
	}
}

// requireAccepted also compares the columns' names, but for those that the engine makes up.
func requireAccepted(t *testing.T, v verdict, result *bind.Result) {
	requireNoError(t, v, result)
	isMadeUp := func(name string) bool { return strings.ContainsAny(name, "$( :") }
	agree := slices.EqualFunc(result.Signature.Columns, strings.Split(v.answer, " | "), func(ours bind.Column, theirs string) bool {
		// A stored result has its repeated names numbered.
		numbered := strings.HasPrefix(ours.Name, theirs) && strings.Count(v.answer, theirs) > 1
		return strings.EqualFold(ours.Name, theirs) || numbered || isMadeUp(theirs) || slices.Contains(result.Signature.Tolerated, theirs)
	})
	if result.Signature.Closed && !agree {
		t.Errorf("%s gives %s for %s\n\twe give %v", v.dialect, v.answer, v.query, result.Signature.Columns)
	}
}
