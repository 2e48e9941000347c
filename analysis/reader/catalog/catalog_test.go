package catalog

import (
	"strings"
	"testing"

	"runnel/analysis/project"
)

func names(columns []project.Column) (joined string) {
	for _, column := range columns {
		joined += column.Name + ":" + column.Type + ";"
	}
	return joined
}

func TestOddNamesSurviveTheFile(t *testing.T) {
	columns := []project.Column{{Name: "z", Type: "DECIMAL(9, 2)"}, {Name: "no"}, {Name: "<<", Type: "TEXT"}, {Name: "a: \"é\"\n\x01#", Type: "INT[]"}}
	content := string(Marshal(Columns{"source.p.desk.loans": columns}))
	read, problems := Parse(content)
	if got := names(read["source.p.desk.loans"]); got != names(columns) || problems != nil {
		t.Errorf("got %q %v", got, problems)
	}
	if read, problems := Parse(strings.Replace(content, "version: 1", "version: 2", 1)); read != nil || len(problems) != 1 {
		t.Errorf("a later version gave %v %v", read, problems)
	}
}

func TestDbtColumnsComeInOrder(t *testing.T) {
	read, err := ParseDbt(`{"sources": {"s": {"columns": {"b": {"name": "b", "type": "STRUCT<c INT64>", "index": 2, "comment": null},
		"b.c": {"name": "b.c", "type": "INT64", "index": 3}, "z": {"name": "z", "type": "DATE", "index": 1}}}}}`)
	if got := names(read["s"]); got != "z:DATE;b:STRUCT<c INT64>;" || err != nil {
		t.Errorf("got %q %v", got, err)
	}
}
