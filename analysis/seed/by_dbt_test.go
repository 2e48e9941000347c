package seed

import (
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/bigquery"
)

// The types are those that dbt-core 1.11's CSV reader gives.
func TestTypesWhereDbtLoads(t *testing.T) {
	for rows, want := range map[string]string{
		"007\n012": "int64", "1.0\n1e3": "int64", "1.5\n2": "float64", `"1,234"` + "\n$5\n5%": "int64", "(5)": "string", "null": "int64",
		"true\nFalse": "bool", "yes": "string", "1\ntrue": "string", "1.2.3": "string", "01/02/2024": "string",
		"2024-01-31": "date", "2024-01-31T10:00:00Z": "datetime", "2024-01-31 10:00:00": "datetime", "2024-02-30": "string",
	} {
		columns, closed, _ := InspectAsDbt(strings.NewReader("v\n"+rows), &project.Resource{}, project.Config{}, bigquery.Dialect)
		if !closed || columns[0].Type != want {
			t.Errorf("%q: got %v, want %s", rows, columns, want)
		}
	}
}

func TestFindingsWhereDbtLoads(t *testing.T) {
	for content, want := range map[string]struct {
		columns  int
		severity diag.Severity
		message  string
	}{
		"a,b\r\n1\r\n":          {2, diag.Warning, "dbt fills it with nulls"},
		"\uFEFFa,b\n1,2,3\n":    {2, diag.Error, "one too many"},
		"a;b\nx;y\n":            {1, diag.Warning, "seem separated by ';'"},
		"a,b\n\"x\"y,2\n":       {2, diag.Warning, "quote out of place"},
		"zip,town\n01234,Ely\n": {2, diag.Warning, "loses its leading zero"},
	} {
		columns, _, found := InspectAsDbt(strings.NewReader(content), &project.Resource{}, project.Config{}, bigquery.Dialect)
		if len(columns) != want.columns || len(found) != 1 || found[0].Severity != want.severity || !strings.Contains(found[0].Message, want.message) {
			t.Errorf("%q: got %v, %v", content, columns, found)
		}
	}
}
