package selection_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"runnel/analysis/project"
	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

func load(t testing.TB) *snapshot.Snapshot {
	archive, err := txtar.ParseFile("testdata/project.txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	root := t.TempDir()
	must(t, os.CopyFS(root, files))
	s, err := incremental.Load(t.Context(), root, project.Options{})
	must(t, err)
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cases are "SELECT [--exclude X | --selector NAME | --indirect MODE]" and the names, then any warning or error.
var cases = [][2]string{
	{"b", "b spans"},
	{"a+", "a b board c spans unique_c_id y"},
	{"+b", "a b desk.src spans x"},
	{"a+1", "a b spans y"},
	{"1+b", "a b spans x"},
	{"0+y", "y"},
	{"@x", "a b c desk.src spans unique_c_id x"},
	{"x y", "x y"},
	{"+c,a+", "a b c spans unique_c_id"},
	{"a+ --exclude c b", "a board y"},
	{"--exclude package:this", "p"},
	{"source:desk+2", "a b desk.src spans y"},
	{"source:shop.*.s?c", "desk.src"},
	{"+exposure:board", "a board desk.src spans y"},
	{"tag:h*", "x"},
	{"staging", "a spans x"},
	{"shop.marts.[!b]", "c unique_c_id"},
	{"extra", "p"},
	{"models/staging/", "a spans x"},
	{`models\staging\x.sql`, "x"},
	{"path:**/y.sql", "y"},
	{"path:models/schema.yml", "board c desk.src m.v1 m.v2 unique_c_id"},
	{"s.csv", "s"},
	{"config.materialized:table", "b c spans unique_c_id"},
	{"config.materialized:seed", "s"},
	{"config.meta.team:desk", "x"},
	{"resource_type:test,test_type:singular", "spans"},
	{"test_name:unique", "unique_c_id"},
	{"m", "m.v1 m.v2"},
	{"m.v1 m_v1", "m.v1"},
	{"version:prerelease", "m.v2"},
	{"model.m.v2 source.desk.src", "desk.src m.v2"},

	{"b --indirect cautious", "b"},
	{"a b --indirect cautious", "a b spans"},
	{"b --indirect buildable", "b spans"},
	{"a --indirect buildable", "a"},
	{"c --indirect empty", "c"},

	{"column:a.note+ --indirect empty", "a y"},
	{"column:desk.src.amount+ --indirect empty", "a b c desk.src"},
	{"+column:b.total --indirect empty", "a b desk.src"},
	{"column:a.amount+1 --indirect empty", "a b"},

	{"--selector text", "b spans x"},
	{"--selector nested", "x"},
	{"--selector full", "a b c spans"},
	{"--selector loop", "error: selector 'loop' is defined by itself"},
	{"--selector ful", "error: unknown selector 'ful'. Did you mean 'full'?"},

	{"stagin", "error: 'stagin' matches nothing. Did you mean 'staging'?"},
	{"src", "error: 'src' matches nothing. Did you mean 'source:desk.src'?"},
	{"y stagin", "y; 'stagin' matches nothing. Did you mean 'staging'?"},
	{"tag:dayly", "; 'tag:dayly' matches nothing. Did you mean 'daily'?"},
	{"off", "; 'off' matches only disabled nodes"},
	{"x,y", ""},
	{"tga:daily", "error: unknown selection method 'tga'. Did you mean 'tag'?"},
	{"column:a.amout", "error: a has no column 'amout'. Did you mean 'amount'?"},
	{"@a+", "error: '@a+' has both '@' and a trailing '+'; '@' already includes the descendants"},
	{"a, b", "error: 'a,' has a comma with nothing on one side; a comma intersects, and takes no space around it"},
	{"a+99999999999", "error: in 'a+99999999999': '99999999999' is not a usable depth"},
}

func parseRequest(line string) selection.Request {
	var request selection.Request
	for i, part := range strings.Split(line, "--") {
		switch flag, value, _ := strings.Cut(part, " "); {
		case i == 0 && part != "":
			request.Select = []string{part}
		case flag == "exclude":
			request.Exclude = []string{value}
		case flag == "selector":
			request.Selector = value
		case flag == "indirect":
			request.Indirect, _ = selection.ParseIndirect(value)
		}
	}
	return request
}

func describe(result selection.Result, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var names []string
	for _, node := range result.Nodes {
		names = append(names, node.DisplayName())
	}
	slices.Sort(names)
	return strings.Join(append([]string{strings.Join(names, " ")}, result.Warnings...), "; ")
}

func TestSelect(t *testing.T) {
	s := load(t)
	for _, c := range cases {
		if got := describe(selection.Select(s, parseRequest(c[0]))); got != c[1] {
			t.Errorf("%s\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
	if got := describe(selection.Select(s, selection.Request{Select: []string{""}})); got != "; the selection is empty" {
		t.Errorf("a blank selection gave %s", got)
	}
}

// FuzzSelect checks that any selection is refused or else splits the project in two with its exclusion.
func FuzzSelect(f *testing.F) {
	s := load(f)
	for _, c := range cases {
		f.Add(strings.Split(c[0], "--")[0])
	}
	f.Fuzz(func(t *testing.T, written string) {
		kept, err := selection.Select(s, selection.Request{Select: []string{written}})
		if err != nil {
			return
		}
		rest, err := selection.Select(s, selection.Request{Exclude: []string{written}})
		if err != nil {
			return
		}
		both := slices.SortedFunc(slices.Values(slices.Concat(kept.Nodes, rest.Nodes)), snapshot.Compare)
		if !slices.Equal(both, s.Nodes()) {
			t.Errorf("%q keeps %s, and its exclusion keeps %s", written, describe(kept, nil), describe(rest, nil))
		}
	})
}
