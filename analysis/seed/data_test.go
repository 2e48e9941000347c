package seed

import (
	"encoding/json"
	"strings"
	"testing"

	"runnel/analysis/data"
	"runnel/analysis/sql/dialect/duckdb"
)

func TestDataFilesFollowTheirLayout(t *testing.T) {
	for _, c := range []struct {
		content string
		layout  Layout
		want    string
	}{
		{"1,x\n2,y\n", Layout{NoHeader: true}, "column0 integer, column1 text | 1,x | 2,y"},
		{"a b,\n\nc,d\n1,2\n", Layout{NoHeader: true, Names: []string{"n"}}, "n text, column1 text | a b,∅ | c,d | 1,2"},
		{"a;b\n'x;\n''y''';\"z\r\n", Layout{Quote: "'"}, "a text, b text | x;\n'y',\"z"},
		{"a,b\n\"x\\\"\\\\\",c:\\d\n", Layout{Escape: `\`}, `a text, b text | x"\,c:\d`},
		{"a||b\n1,5x||\"p||q\"", Layout{Delimiter: "||"}, "a text, b text | 1,5x,p||q"},
		{"a,b\n1,2\n3,'open\n", Layout{Quote: "'"}, "Line 3 has a quoted value"},
		{"a\n2026-01-02 10:00:00.25\n2026-01-02\n2026-01-02 12:00+02:00\n", Layout{}, "a timestamp | 2026-01-02 10:00:00.25 | 2026-01-02 00:00:00 | 2026-01-02 10:00:00"},
	} {
		table, problems := ScanData(strings.NewReader(c.content), c.layout, nil, duckdb.Dialect)
		if err := Refusal(problems); err != nil {
			if !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("%q: %v", c.content, err)
			}
		} else if got := show(t, table, c.content); got != c.want {
			t.Errorf("%q: got %q", c.content, got)
		}
	}
}

func TestFilesThatAreReadAsOneShareTheirTypes(t *testing.T) {
	contents := []string{"n,code,day,late\n1,1.50,2026-01-02,\n", "Code,n,day,late,more\nx,2.5,2026-01-02 10:00:00,true,1\n"}
	var tables []*Table
	for _, content := range contents {
		table, _ := ScanData(strings.NewReader(content), Layout{}, nil, duckdb.Dialect)
		tables = append(tables, table)
	}
	var got []string
	for _, column := range Unite(tables, duckdb.Dialect) {
		got = append(got, column.Name+" "+column.Type)
	}
	if got := strings.Join(got, ", "); got != "n float8, code text, day timestamp, late boolean, more integer" {
		t.Errorf("got %s", got)
	}
	if got := show(t, tables[0], contents[0]); !strings.HasSuffix(got, "| 1,1.50,2026-01-02,∅") {
		t.Errorf("got %s", got)
	}
}

func TestFixturesKeepTheirText(t *testing.T) {
	types := data.Map{{Key: "FEE", Value: "double"}}
	for content, want := range map[string]string{
		"code,fee\n1.50,null\nnull,2\n,\n007\n": `[{"code":"1.50","fee":null},{"code":"null","fee":"2"},{"code":null,"fee":null},{"code":"007","fee":null}]`,
		"\uFEFFcode;fee\r\n5\" disk;1,5\r\n":    `[{"code":"5\" disk","fee":"1.5"}]`,
		"code,fee\n":                            "null",
		"":                                      "null",
	} {
		rows, err := Fixture(content, types, duckdb.Dialect)
		if got, _ := json.Marshal(rows); string(got) != want || err != nil {
			t.Errorf("%q: got %s %v", content, got, err)
		}
	}
	if _, err := Fixture("a,b\n1,2,3\n", nil, duckdb.Dialect); err == nil || !strings.HasPrefix(err.Error(), "Line 2 has 3 values") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkScanAndRows(b *testing.B) {
	content := "id,member,lent_at,fine,returned,branch,note\n" +
		strings.Repeat("1234567,48213,2026-01-02 10:11:12,12.34,true,branch 12,\"note 5f3a9c0e5f3a9c0e, and 77ab01cd77ab01cd\"\n", 50_000)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		table, _ := ScanData(strings.NewReader(content), Layout{}, nil, duckdb.Dialect)
		if err := table.Rows(strings.NewReader(content), func([]Cell) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
