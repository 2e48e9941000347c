package seed

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

var resource = &project.Resource{Location: text.Location{File: "seeds/s.csv"}}

// load returns a file as "name type, ... | cell,... | ...", or "refused", and its messages.
func load(t *testing.T, content, settings string) (loaded, messages string) {
	t.Helper()
	config, _ := yamldoc.Parse("", settings)
	table, problems := Scan(iotest.OneByteReader(strings.NewReader(content)), resource, project.Config{Map: config.Map()}, duckdb.Dialect)
	for _, problem := range problems {
		messages += problem.Severity.String() + ": " + problem.Message + "\n"
	}
	if diag.HasErrors(problems) {
		return "refused", messages
	}
	return show(t, table, content), messages
}

func show(t *testing.T, table *Table, content string) (loaded string) {
	t.Helper()
	var columns []string
	for _, column := range table.Columns {
		columns = append(columns, column.Name+" "+column.Type)
	}
	loaded = strings.Join(columns, ", ")
	err := table.Rows(strings.NewReader(content), func(cells []Cell) error {
		separator := " | "
		for _, cell := range cells {
			if cell.Null {
				cell.Text = "∅"
			}
			loaded, separator = loaded+separator+cell.Text, ","
		}
		return nil
	})
	if err != nil {
		t.Errorf("%q: %v", content, err)
	}
	return loaded
}

func TestSavedFormsGiveTheCleanResult(t *testing.T) {
	const clean = "id,name,fee\n1,Zoë,1.5\n2,,1234.25\n"
	utf16 := "\xff\xfe"
	for _, r := range strings.ReplaceAll(clean, ",", "\t") {
		utf16 += string([]byte{byte(r), byte(r >> 8)})
	}
	for name, content := range map[string]string{
		"clean": clean, "BOM": "\uFEFF" + clean, "UTF-16 with tabs": utf16, "no last newline": strings.TrimSpace(clean),
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"pipes":             strings.ReplaceAll(clean, ",", "|"),
		"spaces":            strings.ReplaceAll(clean, ",", ", "),
		"blank lines":       "\n \n" + strings.ReplaceAll(clean, "\n", "\n\n") + "  \n",
		"empty rows":        ",,\n" + strings.ReplaceAll(clean, "\n", "\n,,\n"),
		"empty columns":     strings.ReplaceAll(clean, "\n", ",,\n"),
		"title":             "Fees\n" + clean,
		"padded titles":     "Fees for May,,\nExported today,,\n,,\n" + clean,
		"sep line":          "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"European":          "Fees, May\nid;name;fee\n1;Zoë;1,5\n2;;1.234,25\n",
		"quoted, formatted": "\"id\",\"name\",\"fee\"\n\"1.0\",\"Zoë\",\"$1.5\"\n\"2\",NULL,\"$1,234.25\"\n",
	} {
		got, messages := load(t, content, "")
		if want := "id integer, name text, fee float8 | 1,Zoë,1.5 | 2,∅,1234.25"; got != want || strings.Contains(messages, "warning") {
			t.Errorf("%s: got %s\n%s", name, got, messages)
		}
	}
}

func TestValuesAreReadAsMeantOrNamed(t *testing.T) {
	const date, number = "column_types: {a: date}", "column_types: {A: 'decimal(9,2)'}"
	for _, c := range []struct{ content, config, want, message string }{
		{"a,b,c,d\nTRUE,2024-1-5,2024-01-05T10:00:00+02:00,\n", "", "a boolean, b date, c timestamp, d integer | true,2024-01-05,2024-01-05 08:00:00,∅", ""},
		{"a,b,c\n3000000000,99999999999999999999,1e3\n", "", "a bigint, b decimal(38,0), c float8 | 3000000000,99999999999999999999,1e3", ""},
		{"a,a,a_2,A\nw,x,y,z\n", "", "a text, a_2 text, a_2_2 text, A_3 text | w,x,y,z", "warning: Column 2 has no name of its own"},
		{"a,b\nx,''\n", "", "a text, b text | x,∅", ""},
		{"a,b\n\"x\",''\n", "", "a text, b text | x,''", ""},
		{"a\n12\n007\n", "", "a text | 12 | 007", "warning: Line 3: '007' would lose"},
		{"a\n007\n", "column_types: {a: integer}", "a integer | 007", ""},
		{"a\n1\nN/A\n", "", "a text | 1 | N/A", "warning: Line 3: 'N/A'"},
		{"a\n1\nN/A\n", "null_values: [N/A]", "a integer | 1 | ∅", ""},
		{"a\n1\nabout 2\n3\n4\n", "", "a text | 1 | about 2 | 3 | 4", "warning: Line 3: 'about 2' is the only"},
		{"a\n１２\n", number, "a decimal(9,2) | 12", ""},
		{"a,b,c\n1,x,2\nTotal,,2\n", "", "refused", "Line 3: 'Total' starts a row of totals"},
		{"a\n45322\n", date, "refused", "Line 2: '45322'"},
		{"a\n1\nfree\n", number, "a decimal(9,2) | 1 | free", "warning: Line 3: 'free' is not a number"},
		{"a\n13/1/2024\n", "column_types: {a: timestamp}", "a timestamp | 2024-01-13 00:00:00", ""},
		{"paid_on\n45322\n", "", "paid_on integer | 45322", "count of days"},
		{"a\n$1\n€2\n", "", "a text | $1 | €2", "warning: Line 3"},
		{"a\n\"1,2,3\"\n", "", "a text | 1,2,3", ""},
		{"a\n\"1,5\"\n", "", "a float8 | 1.5", "decimal comma"},
		{"a,b,c\n192.168.100.200,1.200.300,1.234\n", "", "a text, b text, c float8 | 192.168.100.200,1.200.300,1.234", ""},
		{"a\n10.120.130.140\n10.0.0.1\n10.120.130.141\n10.120.130.142\n", "", "a text | 10.120.130.140 | 10.0.0.1 | 10.120.130.141 | 10.120.130.142", ""},
		{"a;b;c\n192.168.100.200;1.200.300;2,5\n", "", "a text, b integer, c float8 | 192.168.100.200,1200300,2.5", "info"},
		{"a;b\n1.200.300;x\n", "", "a text, b text | 1.200.300,x", "warning: Line 2: '1.200.300' may be a number"},
		{"a\n1.200.300\n", "decimal_mark: ','", "a integer | 1200300", ""},
		{"a\n1.200.300\n", number, "a decimal(9,2) | 1200300", "decimal comma"},
		{"a;b\n1.200.300 €;x\n", "", "a integer, b text | 1200300,x", "info"},
		{"a\n1.234\n", "", "a float8 | 1.234", ""},
		{"a\n\"1,234\"\n", "", "a integer | 1234", "warning: Line 2: '1,234'"},
		{"a;b\n1,234;x\n", "", "refused", "Line 2: '1,234' in the column 'a' may have"},
		{"a;b\n1.234;x\n", "", "refused", "Line 2: '1.234'"},
		{"a;b\n1.234;2,5\n", "delimiter: ;", "a integer, b float8 | 1234,2.5", ""},
		{"a;b\n1.234;x\n", "{delimiter: ;, meta: {decimal_mark: .}}", "a float8, b text | 1.234,x", ""},
		{"a\n(1 234.50)\n", "", "a text | (1 234.50)", "not a plain number"},
		{"a\n(1 234.50)\n", number, "a decimal(9,2) | -1234.50", ""},
		{"a\n01/02/2024\n", "", "a text | 01/02/2024", "warning: Line 2: '01/02/2024' is a date"},
		{"a\n01/02/2024\n", date, "refused", "the day or the month first"},
		{"a\n01/02/2024\n", date + "\ndate_order: mdy", "a date | 2024-01-02", ""},
		{"a\n01.02.2024\n13.02.2024\n", date, "a date | 2024-02-01 | 2024-02-13", ""},
		{"a\n13/02/2024\n02/13/2024\n", date, "refused", "Line 3: '02/13/2024'"},
		{"a\n01/02/24\n", date, "refused", "Line 2: '01/02/24'"},
		{"a\n5-Mar-2024\n\"March 6, 2024\"\n2024/03/07\n", date, "a date | 2024-03-05 | 2024-03-06 | 2024-03-07", ""},
		{"a\n1/13/2024 2:05 pm\n", "column_types: {a: timestamp}", "a timestamp | 2024-01-13 14:05:00", ""},
		{"a,b\n5\" disk,\"x\r\ny\"\n", "", "refused", "Line 2"},
		{"a,b\n5\" disk,x\n\"y\r\nz\",w\n", "", "a text, b text | 5\" disk,x | y\nz,w", ""},
		{"a,b\n1,\"open\n2,x\n", "", "refused", "Line 2 has a quoted value"},
		{"a,b\n1,x\n2,x,y\n", "", "refused", "Line 3 has 3 values"},
		{"a,b\n1,x\n2 rows\n", "", "refused", "Line 3: '2 rows' has fewer"},
		{"a,b\n1,x\na,b\n", "", "refused", "second copy of the header"},
		{"a\nx,y\nz,w\n", "", "refused", "Line 2 has 2 values"},
		{"a\nx;y\nz;w\n", "", "a text | x;y | z;w", ""},
		{"a,b\n1,\n,2\n,\n", "", "a integer, b integer | 1,∅ | ∅,2 | ∅,∅", "row of nulls"},
		{",x,x\n0,1,2\n", "", "a integer, x integer, x_2 integer | 0,1,2", "no name of its own"},
		{"a\ncaf\xe9\n", "", "refused", "Line 2 is not UTF-8"},
		{"PK\x03\x04\x00", "", "refused", "binary"},
		{"", "", "", "warning: The seed is empty"},
	} {
		got, messages := load(t, c.content, c.config)
		if got != c.want || !strings.Contains(messages, c.message) || c.message == "" && messages != "" {
			t.Errorf("%q: got %s\n%s", c.content, got, messages)
		}
	}
}

func TestColumnsAreLocatedInTheHeader(t *testing.T) {
	columns, _, _ := Inspect(strings.NewReader("\uFEFF\r\nloan_id,\"id\"\r\n"), resource, project.Config{}, duckdb.Dialect)
	if got := columns[1].Location.Span; got != text.SpanOf(11, 13) {
		t.Errorf("id is at %v", got)
	}
}

func TestAFailedReadIsNoEndOfFile(t *testing.T) {
	file := io.MultiReader(strings.NewReader("a\n1\n"), iotest.ErrReader(io.ErrClosedPipe))
	if _, problems := Scan(file, resource, project.Config{}, duckdb.Dialect); !diag.HasErrors(problems) {
		t.Errorf("got %v", problems)
	}
}

type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e))), nil
}

func TestWorkIsBounded(t *testing.T) {
	file := io.MultiReader(strings.NewReader("n,word\n"), endless("1,a\n"))
	columns, closed, problems := Inspect(file, resource, project.Config{}, duckdb.Dialect)
	if got := fmt.Sprintf("%q %q", columns[0].Type, columns[1].Type); got != `"" "text"` || !closed || problems != nil {
		t.Errorf("got %s %v %v", got, closed, problems)
	}
	file = io.MultiReader(strings.NewReader("n\n\""), endless("1,a\n"))
	if _, problems := Scan(file, resource, project.Config{}, duckdb.Dialect); len(problems) != 1 || problems[0].Code != diag.LimitExceeded {
		t.Errorf("an open quote gave %v", problems)
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "T\n\na;b\r\n1,5;\"x\"\"\"\r\n", "sep=|\na|b\n01/02/2024|(1 000)\n", "a\n5\"\n2024-01-01T00:00Z\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		load(t, content, "column_types: {b: date}")
		decoded, _ := text.Decode([]byte(content))
		_, _, problems := Inspect(strings.NewReader(content), resource, project.Config{}, duckdb.Dialect)
		for _, problem := range problems {
			if !text.SpanOf(0, len(decoded)).Contains(problem.Span) {
				t.Errorf("%v is outside the file", problem.Span)
			}
		}
	})
}
