// Package bindtest reads the binder's test cases, so that they can also be run on real engines.
//
// A case is a paragraph of a file in ../testdata:
//
//	in duckdb postgres              the dialects, or "in all", or "in all but sqlite"
//	select a, «unknown-column x»    the query, with a mark around each problem; a warning is «unknown-column? x»
//	= a INTEGER < t.a               a line for each output, if they are checked: name, type, origins
//	= ...                           the result is open
//
// An origin is followed by its kind unless that is DIRECT. The type "_" is not checked.
package bindtest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
)

// Tables are the tables of all cases, as DuckDB would create them. Those whose names start with "open" have more columns.
var Tables = map[string][]string{
	"t":      {"a integer", "b varchar", "c date"},
	"u":      {"a integer", "d decimal(9,2)", "e timestamp"},
	"v":      {"a bigint", "f double", "g boolean"},
	"n":      {"id integer", "tags varchar[]", "info struct(x integer, y varchar)", "items struct(k varchar, w double)[]", "doc json"},
	"open1":  {"id integer"},
	"open2":  {},
	"listed": {"a integer"},
}

// Case is one query in one dialect.
type Case struct {
	Name    string
	Dialect *dialect.Dialect
	// Marked is the query with its marks, and SQL without.
	Marked, SQL string
	Outputs     []string
}

var mark = regexp.MustCompile(`«\S+ |»`)

// Read reads the cases in a folder.
func Read(t testing.TB, folder string) []Case {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	if len(paths) == 0 {
		t.Fatalf("no cases in %s", folder)
	}
	var cases []Case
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		line := 1
		for paragraph := range strings.SplitSeq(string(content), "\n\n") {
			cases = append(cases, parse(fmt.Sprintf("%s:%d", filepath.Base(path), line), paragraph)...)
			line += strings.Count(paragraph, "\n") + 2
		}
	}
	return cases
}

func parse(name, paragraph string) []Case {
	var header, query, outputs []string
	for line := range strings.SplitSeq(strings.TrimSpace(paragraph), "\n") {
		switch {
		case strings.HasPrefix(line, "# "):
		case header == nil:
			header = strings.Fields(line)
		case strings.HasPrefix(line, "= "):
			outputs = append(outputs, line[2:])
		default:
			query = append(query, line)
		}
	}
	var cases []Case
	marked := strings.Join(query, "\n")
	for _, d := range append(slices.Clone(dialects.All), dialects.Any) {
		if slices.Contains(header, d.Name) != slices.Contains(header, "all") {
			cases = append(cases, Case{name + "/" + d.Name, d, marked, mark.ReplaceAllString(marked, ""), outputs})
		}
	}
	return cases
}

// Catalog has Tables. The columns of "listed" rest on a catalog.
func Catalog(written string) *bind.Table {
	columns, found := Tables[written]
	if !found {
		return nil
	}
	signature := &bind.Signature{Closed: !strings.HasPrefix(written, "open"), Advisory: written == "listed"}
	for _, column := range columns {
		name, typ, _ := strings.Cut(column, " ")
		signature.Columns = append(signature.Columns, bind.Column{Name: name, Type: duckdb.Dialect.Types.Parse(typ)})
	}
	return &bind.Table{Node: project.ID(written), Name: written, Identifier: written, Signature: signature}
}

// Input parses a query over Tables.
func Input(query string, d *dialect.Dialect) bind.Input {
	return bind.Input{Tree: syntax.Parse(query, d.Grammar), SQL: query, Dialect: d, Catalog: Catalog, Holes: []string{"it asks the warehouse"}}
}
