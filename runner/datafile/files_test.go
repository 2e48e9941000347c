package datafile_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"runnel/analysis/project"
	"runnel/analysis/seed"
	"runnel/analysis/sql/types"
	"runnel/runner/datafile"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

func named(name string) project.Relation {
	return project.Relation{Identifier: name, Quoting: project.Quoting{Identifier: true}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func holds(t *testing.T, s *engine.Session, name string, want ...string) {
	t.Helper()
	same(t, enginetest.Rows(t, s, "select * from "+s.Name(named(name))+" order by 1"), want)
}

func write(t testing.TB, dir, name, content string) datafile.File {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return datafile.File{Path: path}
}

const loans = "id,title,fee,lent_on,code\n1,\"Emma, \"\"2nd\"\"\",1.5,2026-01-31,007\n2,,0.25,2026-02-01,010\n"

var loanRows = []string{`1|Emma, "2nd"|1.5|2026-01-31|007`, "2|null|0.25|2026-02-01|010"}

func TestFilesGoInAndOut(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s, ctx := target.Open(t), t.Context()
		file := write(t, target.Root, "it's [1].csv", loans)
		for _, format := range []string{"parquet", "json", "csv"} {
			table := "before_" + format
			imported, err := datafile.Import(ctx, s, file, named(table))
			must(t, err)
			holds(t, s, table, loanRows...)
			file = datafile.File{Path: filepath.Join(target.Root, "out."+format)}
			exported, err := datafile.Export(ctx, s, "select * from "+s.Name(named(table))+" order by id;", file)
			must(t, err)
			same(t, []int64{imported, exported}, []int64{2, 2})
		}
		written, err := os.ReadFile(file.Path)
		must(t, err)
		same(t, string(written), loans)
	})
}

func TestEveryEngineWritesTheSameCSV(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s := target.Open(t)
		file := datafile.File{Path: filepath.Join(target.Root, "out.csv"), Layout: seed.Layout{Delimiter: "|", Quote: "'", Escape: `\`}, Newline: "\r\n"}
		query := fmt.Sprintf(`select '' as "a|b", nullif('', '') as b, 'it''s \' as c, 'x%sy' as d, cast(2000000 as %s) as e, 'p,q' as f`, "\n", s.TypeName(types.Double))
		_, err := datafile.Export(t.Context(), s, query, file)
		must(t, err)
		written, err := os.ReadFile(file.Path)
		must(t, err)
		same(t, string(written), "'a|b'|b|c|d|e|f\r\n''||'it\\'s \\\\'|'x\ny'|2000000.0|p,q\r\n")
	})
}

func TestImportReadsFilesAsPeopleSaveThem(t *testing.T) {
	target := enginetest.New(t, "duckdb")
	s := target.Open(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(loans)
	must(t, err)
	for name, content := range map[string]string{
		"bom_crlf":   "\ufeff" + strings.ReplaceAll(loans, "\n", "\r\n"),
		"semicolons": strings.NewReplacer(", ", ", ", ",", ";").Replace(loans),
		"title":      "Loans of 2026\n\n" + loans + "\n\n",
		"utf16":      utf16,
	} {
		_, err := datafile.Import(t.Context(), s, write(t, target.Root, name+".CSV", content), named(name))
		must(t, err)
		holds(t, s, name, loanRows...)
	}
}

func TestImportGuessesNoDate(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		var warnings []string
		s := target.Open(t)
		for name, content := range map[string]string{
			"csv":  "it's,b,c,d\n01/02/2026,01-02-2026 08:00:00,2026-01-02,007\n",
			"json": `{"a": "01/02/2026", "b": "01-02-2026 08:00:00", "c": "2026-01-02", "d": "007"}`,
		} {
			file := write(t, target.Root, "dates."+name, content)
			file.Warn = func(messages ...string) { warnings = append(warnings, messages...) }
			_, err := datafile.Import(t.Context(), s, file, named(name))
			must(t, err)
			holds(t, s, name, "01/02/2026|01-02-2026 08:00:00|2026-01-02|007")
			columns, err := s.Columns(t.Context(), named(name))
			must(t, err)
			same(t, s.KindsOf(columns), []types.Kind{types.Text, types.Text, types.Date, types.Text})
		}
		same(t, warnings, []string{
			"dates.csv: Line 2: '01/02/2026' is a date that is not written as 2024-12-31, so the column 'it's' is text",
			"dates.csv: Line 2: '01-02-2026 08:00:00' is a date that is not written as 2024-12-31, so the column 'b' is text",
			"dates.csv: Line 2: '007' would lose its leading zero as a number, so the column 'd' is text",
		})
	})
}

func TestExportFindsTypesThatAreNotDeclared(t *testing.T) {
	for adapter, test := range map[string]struct{ query, want string }{
		"sqlite":   {"select 1 as a, 1 as b, 1 as c union all select 2, 2.5, 'x'", `{"a":1,"b":1.0,"c":"1"}` + "\n" + `{"a":2,"b":2.5,"c":"x"}`},
		"postgres": {"select 1.5::numeric as a union all select 0.123456789012", `{"a":1.500000000000}` + "\n" + `{"a":0.123456789012}`},
	} {
		t.Run(adapter, func(t *testing.T) {
			target := enginetest.New(t, adapter)
			file := datafile.File{Path: filepath.Join(target.Root, "out.json")}
			_, err := datafile.Export(t.Context(), target.Open(t), test.query, file)
			must(t, err)
			written, err := os.ReadFile(file.Path)
			must(t, err)
			same(t, string(written), test.want+"\n")
		})
	}
}

func TestImportRefusesAFileWithNoColumns(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s := target.Open(t)
		for name, content := range map[string]string{
			"zero.csv": "", "blank.csv": "\uFEFF\r\n \n", "zero.json": "", "list.json": "[]", "zero.parquet": "", "zero.csv.gz": "",
		} {
			_, err := datafile.Import(t.Context(), s, write(t, target.Root, name, content), named(strings.ReplaceAll(name, ".", "_")))
			if err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}, "duckdb", "sqlite")
}

func TestImportJoinsFilesByColumnName(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		var packed bytes.Buffer
		zipped := gzip.NewWriter(&packed)
		_, _ = zipped.Write([]byte("Code;id;fee\nx;2;2,5\n"))
		must(t, zipped.Close())
		s, file := target.Open(t), write(t, target.Root, "a.csv", "id,code\n1,1.50\n")
		file.More = []string{write(t, target.Root, "b.csv", "").Path, write(t, target.Root, "c.csv.gz", packed.String()).Path}
		_, err := datafile.Import(t.Context(), s, file, named("t"))
		must(t, err)
		holds(t, s, "t", "1|1.50|null", "2|x|2.5")

		cut := write(t, target.Root, "cut.csv.gz", packed.String()[:packed.Len()-4])
		if _, err := datafile.Import(t.Context(), s, cut, named("cut")); err == nil {
			t.Error("half an archive was loaded")
		}
	})
}

func TestImportFollowsItsDestination(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s, file := target.Open(t), write(t, target.Root, "a.csv", "code,fee,day\n1.50,12345678901234567.89,\n")
		file.Into = []engine.Column{{Name: "code", Type: "varchar(9)"}, {Name: "fee", Type: "decimal(30,4)"}, {Name: "day", Type: "date"}}
		_, err := datafile.Import(t.Context(), s, file, named("t"))
		must(t, err)
		holds(t, s, "t", "1.50|12345678901234567.89|null")
		columns, err := s.Columns(t.Context(), named("t"))
		must(t, err)
		same(t, s.KindsOf(columns), []types.Kind{types.Text, types.Decimal, types.Date})
	}, "duckdb", "postgres", "trino")
}

func TestExportEscapesFormulasAndNoNumbers(t *testing.T) {
	formulas := []string{"=1+2", "@SUM(A1)", "-2+3", "+cmd|x", " =1", "\tx", "-1-A1"}
	others := []string{"-5", "-1.5e3", "+1 (555) 010-2000 x12", "+49 30/123", "-", "a=b", " x"}
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s, file := target.Open(t), datafile.File{Path: filepath.Join(target.Root, "out.csv")}
		var items []string
		for i, text := range append(formulas, others...) {
			items = append(items, fmt.Sprintf("%s as c%d", s.Literal(text), i))
		}
		for _, mark := range []string{"'", ""} {
			file.KeepFormulas = mark == ""
			_, err := datafile.Export(t.Context(), s, `select -1 as "=n", `+strings.Join(items, ", "), file)
			must(t, err)
			written, err := os.ReadFile(file.Path)
			must(t, err)
			header, row, _ := strings.Cut(string(written), "\n")
			same(t, strings.Split(header, ",")[0], mark+"=n")
			same(t, row, "-1,"+mark+strings.Join(formulas, ","+mark)+","+strings.Join(others, ",")+"\n")
		}
	})
}
