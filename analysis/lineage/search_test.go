package lineage_test

import (
	"strings"
	"testing"

	"runnel/analysis/lineage"
)

const describedYAML = `
models:
  - name: m0
    description: One row a loan.
    columns: [{name: fine, description: What a late member owes.}, {name: day, description: When it is due.}]
  - name: m1
    columns: [{name: day, description: When it came back.}]
`

var describedQueries = []string{
	"select fine, day, fine_paid from {{ source('desk', 'raw') }}",
	"select fine as owed, day, fine * 2 as doubled from {{ ref('m0') }}",
	"select owed, day from {{ ref('m1') }} union all select fine, day from {{ ref('m0') }}",
}

func TestSearch(t *testing.T) {
	s := load(t, describedQueries, describedYAML)
	for query, want := range map[string]string{
		"FINE":        "m0.fine desk.raw.fine m0.fine_paid desk.raw.fine_paid",
		"m1":          "m1.",
		"m0.fine":     "m0.fine m0.fine_paid",
		"raw paid":    "desk.raw.fine_paid",
		"late member": "m0.fine",
		"m1 back":     "m1.day",
		"loan":        "m0.",
		"giraffe":     "",
		" ":           "",
	} {
		var names []string
		for _, match := range lineage.Search(s, query).Best {
			names = append(names, match.Name+"."+match.Column)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func TestDescriptionsAreInheritedOnlyWithTheValue(t *testing.T) {
	s := load(t, describedQueries, describedYAML)
	for name, want := range map[string]lineage.Description{
		"m1.owed":    {Text: "What a late member owes.", InheritedFrom: "m0.fine"},
		"m1.day":     {Text: "When it came back."},
		"m1.doubled": {},
		"m2.owed":    {Text: "What a late member owes.", InheritedFrom: "m0.fine"},
		"m2.day":     {},
	} {
		node, column, err := lineage.Find(s, name)
		if err != nil {
			t.Fatal(err)
		}
		if got := lineage.New(s).Describe(node, column); got != want {
			t.Errorf("%s is described as %+v, want %+v", name, got, want)
		}
	}
}
