package bind_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/bind/bindtest"
)

func TestCases(t *testing.T) {
	for _, c := range bindtest.Read(t, "testdata") {
		t.Run(c.Name, func(t *testing.T) {
			in := bindtest.Input(c.SQL, c.Dialect)
			if len(in.Tree.Errors) > 0 && !strings.Contains(c.SQL, "-- broken") {
				t.Fatalf("%s\n%v", c.SQL, in.Tree.Errors)
			}
			result := bindBothWays(t, in)
			if got := withMarks(c.SQL, result.Problems); got != c.Marked {
				t.Errorf("problems:\n got %s\nwant %s", got, c.Marked)
			}
			if got := outputs(result, c.Outputs); c.Outputs != nil && !slices.Equal(got, c.Outputs) {
				t.Errorf("%s\n got = %s\nwant = %s", c.SQL, strings.Join(got, "\n     = "), strings.Join(c.Outputs, "\n     = "))
			}
		})
	}
}

// bindBothWays checks that asking for detail changes nothing else.
func bindBothWays(t *testing.T, in bind.Input) *bind.Result {
	plain := lint.Query(in)
	in.Detail = true
	detailed := *lint.Query(in)
	for offset := 0; offset <= len(in.SQL); offset += 7 {
		detailed.Detail.ScopeAt(offset)
	}
	plain.Release()
	detailed.Release()
	if detailed.Detail = nil; !reflect.DeepEqual(*plain, detailed) {
		t.Errorf("detail changes the result of %s:\n%+v\n%+v", in.SQL, *plain, detailed)
	}
	return plain
}

func withMarks(query string, problems []bind.Problem) string {
	byPosition := slices.SortedFunc(slices.Values(problems), func(a, b bind.Problem) int { return cmp.Compare(b.Span.Start, a.Span.Start) })
	for _, p := range byPosition {
		code := string(p.Code)
		if p.Severity == diag.Warning {
			code += "?"
		}
		query = query[:p.Span.Start] + "«" + code + " " + p.Span.In(query) + "»" + query[p.Span.End:]
	}
	return query
}

func outputs(result *bind.Result, want []string) []string {
	var lines []string
	for i, column := range result.Signature.Columns {
		typ := cmp.Or(column.Type.String(), "?")
		if i < len(want) && strings.Contains(want[i]+" ", " _ ") {
			typ = "_"
		}
		line, lineage := column.Name+" "+typ, result.Lineage.Columns[i]
		if len(lineage.From) > 0 {
			line += " < " + origins(lineage.From)
		}
		if lineage.Stop != "" {
			line += " (stops)"
		}
		lines = append(lines, line)
	}
	if !result.Signature.Closed {
		passthrough := strings.Trim(fmt.Sprint(result.Lineage.Passthrough), "[]")
		lines = append(lines, strings.TrimSpace("... "+passthrough))
	}
	return lines
}

func origins(list []bind.Origin) string {
	var parts []string
	for _, o := range list {
		part := strings.TrimSuffix(fmt.Sprintf("%s.%s:%s", cmp.Or(strings.Join(bind.HardCodedName(o.Node), "."), string(o.Node)), o.Column, o.Path), ":")
		parts = append(parts, strings.TrimSuffix(part+" "+o.Kind.String(), " DIRECT"))
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}
