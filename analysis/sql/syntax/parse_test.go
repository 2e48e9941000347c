package syntax_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

var update = flag.Bool("update", false, "rewrite the expected results in testdata")

// example is a line "dialect: sql" of a file in testdata, where \n is a line break and ?? is a hole.
// The indented lines after it are its expected result.
type example struct {
	line    string
	dialect *dialect.Dialect
	src     string
}

func examples(t testing.TB, file string) (list []example, content string) {
	raw, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(raw)) {
		if name, src, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); line[0] != '\t' {
			d, known := dialects.ByName(name)
			if !known {
				t.Fatalf("no dialect in %q", line)
			}
			list = append(list, example{line, d, strings.NewReplacer(`\n`, "\n", "??", text.HoleWord(0)).Replace(src)})
		}
	}
	return list, string(raw)
}

func golden(t *testing.T, file string, result func(example, *syntax.Tree) []string) {
	list, want := examples(t, file)
	var got strings.Builder
	for _, e := range list {
		got.WriteString(e.line)
		for _, line := range result(e, checkedParse(t, e.src, e.dialect)) {
			got.WriteString("\t" + line + "\n")
		}
	}
	if *update {
		if err := os.WriteFile(filepath.Join("testdata", file), []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}

func errorLines(e example, tree *syntax.Tree) (lines []string) {
	for _, err := range slices.Concat(tree.Errors, tree.Refusals) {
		lines = append(lines, fmt.Sprintf("%d %q: %s. %s", err.Span.Start, err.Span.In(e.src), err.Message, err.Help))
	}
	return lines
}

func TestTrees(t *testing.T) {
	golden(t, "trees.txt", func(e example, tree *syntax.Tree) []string { return append(errorLines(e, tree), show(tree.Query)) })
}

func TestErrors(t *testing.T) {
	golden(t, "errors.txt", func(e example, tree *syntax.Tree) []string {
		if len(tree.Errors)+len(tree.Refusals) == 0 {
			t.Errorf("no error in %s", e.line)
		}
		return errorLines(e, tree)
	})
}

func TestValidSQLIsAcceptedByItsDialectAndByAny(t *testing.T) {
	list, _ := examples(t, "valid.txt")
	for _, e := range list {
		for _, d := range []*dialect.Dialect{e.dialect, dialects.Any} {
			if tree := checkedParse(t, e.src, d); tree.Recovered || tree.Refusals != nil || tree.Query == nil {
				t.Errorf("%s as %s: %v", e.src, d, errorLines(e, tree))
			}
		}
	}
}

func TestHoleInPlaceOfAnyTokensGivesNoError(t *testing.T) {
	list, _ := examples(t, "valid.txt")
	random := rand.New(rand.NewPCG(1, 2))
	for _, e := range list {
		tokens := slices.Collect(syntax.Lex(e.src, e.dialect.Grammar))
		for first := range tokens {
			last := min(first+random.IntN(6), len(tokens)-1)
			src := e.src[:tokens[first].Span.Start] + " " + text.HoleWord(0) + " " + e.src[tokens[last].Span.End:]
			if tree := checkedParse(t, src, e.dialect); len(tree.Errors) > 0 {
				t.Errorf("%s: %s", src, tree.Errors[0].Message)
			}
		}
	}
}

func TestEveryPrefixGivesASoundTree(t *testing.T) {
	list, _ := examples(t, "valid.txt")
	for _, e := range list {
		for end := range e.src {
			checkedParse(t, e.src[:end], e.dialect)
		}
	}
}

func TestReleasedMemoryGivesTheSameTrees(t *testing.T) {
	list, _ := examples(t, "valid.txt")
	for _, e := range list {
		kept := syntax.Parse(e.src, e.dialect.Grammar)
		want := show(kept.Query)
		for range 2 {
			tree := syntax.Parse(e.src, e.dialect.Grammar)
			if got := show(tree.Query); got != want || show(kept.Query) != want {
				t.Errorf("got %s, want %s", got, want)
			}
			tree.Release()
		}
	}
}

func TestOtherStatements(t *testing.T) {
	for src, hasQuery := range map[string]bool{
		"create table t (a int)":                             false,
		"with a as (select 1) insert into t select * from a": false,
		"set x = 1; select x;":                               true,
	} {
		tree := syntax.Parse(src, postgres.Dialect.Grammar)
		if !tree.NotQuery || len(tree.Errors) > 0 || hasQuery != (tree.Query != nil) {
			t.Errorf("%s: got %+v", src, tree)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(open, closer string, n int) string {
		return strings.Repeat(open, n) + "1" + strings.Repeat(closer, n)
	}
	for name, c := range map[string]struct {
		src     string
		refused bool
	}{
		"unions":            {"select 1" + strings.Repeat(" union all select 1", 5000), false},
		"values":            {"values (1, 'a')" + strings.Repeat(", (1, 'a')", 100_000), false},
		"one operator":      {"select a" + strings.Repeat(" + b", 2*syntax.MaxChain), false},
		"mixed operators":   {"select a" + strings.Repeat(" + b - c", 10_000), false},
		"deep brackets":     {"select " + nested("(", ")", syntax.MaxNesting-10), false},
		"too many casts":    {"select a" + strings.Repeat("::int", 2*syntax.MaxChain), true},
		"too deep":          {"select " + nested("f(", ")", syntax.MaxNesting), true},
		"too deep, queries": {nested("select * from (", ")", syntax.MaxNesting), true},
		"too deep, types":   {"select a::" + nested("array<", ">", syntax.MaxNesting), true},
	} {
		errors := checkedParse(t, c.src, dialects.Any).Errors
		if refused := len(errors) == 1 && errors[0].Limit; refused != c.refused || !refused && len(errors) > 0 {
			t.Errorf("%s: got %v", name, errors)
		}
	}
}

func TestSplitAndCompact(t *testing.T) {
	const src = "-- a; b\nSELECT ';', $$ ; $$ /* ; */ ;;\r\n  select\t\"A\" -- end"
	var got []string
	for _, span := range syntax.Split(src, postgres.Dialect.Grammar) {
		got = append(got, syntax.Compact(span.In(src), postgres.Dialect.Grammar))
	}
	if diff := cmp.Diff([]string{"select ';' , $$ ; $$", `select "A"`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestParseTypeAndExpr(t *testing.T) {
	if got, want := show(syntax.ParseType("Numeric(10, 2)[]", postgres.Dialect.Grammar)), "Type{Name:array Elems:[Type{Name:numeric Params:[10 2]}]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := syntax.ParseType("not a type", postgres.Dialect.Grammar); got != nil {
		t.Errorf("got %s", show(got))
	}
	if expr, errors := syntax.ParseExpr("a + 1", dialects.Any.Grammar); show(expr) != "(+ a 1)" || errors != nil {
		t.Errorf("got %s, %v", show(expr), errors)
	}
	if _, errors := syntax.ParseExpr("a b", dialects.Any.Grammar); len(errors) != 1 {
		t.Errorf("got %v", errors)
	}
}

// checkedParse parses, and checks what must hold of any tree.
func checkedParse(t testing.TB, src string, d *dialect.Dialect) *syntax.Tree {
	tree := syntax.Parse(src, d.Grammar)
	check := func(span text.RenderedSpan, of any) {
		if span.Start < 0 || span.Start > span.End || int(span.End) > len(src) {
			t.Fatalf("%s: %q: %T has span %v", d, src, of, span)
		}
	}
	for _, err := range tree.Errors {
		check(err.Span, err)
	}
	for _, refusal := range tree.Refusals {
		check(refusal.Span, refusal)
	}
	syntax.Walk(&tree.Script, func(node syntax.Node) bool {
		check(node.Extent(), node)
		return true
	})
	checkPrintsBack(t, src, d, tree)
	return tree
}

func FuzzParse(f *testing.F) {
	dialects := append([]*dialect.Dialect{dialects.Any}, dialects.All...)
	for _, file := range []string{"valid.txt", "errors.txt", "trees.txt"} {
		list, _ := examples(f, file)
		for _, e := range list {
			f.Add(e.src, uint8(slices.Index(dialects, e.dialect)))
		}
	}
	f.Fuzz(func(t *testing.T, src string, which uint8) { checkedParse(t, src, dialects[int(which)%len(dialects)]) })
}

func BenchmarkParse(b *testing.B) {
	columns := strings.Repeat(`
        loans.member_id,
        coalesce(loans.returned_at, members.left_at) as closed_at, -- whichever is known
        case when loans.days_late > 0 then loans.fine_cents::numeric / 100 else 0 end as fine,`, 10)
	step := "(\n    select" + columns + " 1 as one\n    from loans left join members on loans.member_id = members.id\n)"
	src := "with a as " + step + ", b as " + step + " select * from a"
	b.SetBytes(int64(len(src)))
	b.ReportAllocs()
	for b.Loop() {
		syntax.Parse(src, duckdb.Dialect.Grammar).Release()
	}
}
