package syntax_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// tokensOf lists a text's tokens and comments, with bare words and the prefixes of strings in lower case.
func tokensOf(src string, g *syntax.Grammar) (tokens []string, closed bool) {
	closed = true
	for token := range syntax.Lex(src, g) {
		word := token.Span.In(src)
		switch token.Kind {
		case syntax.TokenWord:
			word = strings.ToLower(word)
		case syntax.TokenString:
			quote := strings.IndexAny(word, `'"$`)
			word = strings.ToLower(word[:quote]) + word[quote:]
		}
		tokens, closed = append(tokens, word), closed && !token.Unclosed
	}
	return tokens, closed
}

// checkPrintsBack checks that a tree, with errors or not, prints as the tokens of its text.
func checkPrintsBack(t testing.TB, src string, d *dialect.Dialect, tree *syntax.Tree) {
	want, closed := tokensOf(src, tree.Grammar())
	if !closed || slices.ContainsFunc(tree.Errors, func(e syntax.Error) bool { return e.Limit || e.Replacement != "" }) {
		return
	}
	printed := syntax.Print(tree)
	if got, _ := tokensOf(printed, tree.Grammar()); !slices.Equal(got, want) {
		t.Errorf("%s: %.500q printed as %.500q", d, src, printed)
	}
}

func TestShuffledTokensPrintBack(t *testing.T) {
	list, _ := examples(t, "valid.txt")
	random := rand.New(rand.NewPCG(3, 4))
	pieces := func(e example) []string {
		tokens, _ := tokensOf(e.src, e.dialect.Grammar)
		return append(tokens, text.HoleWord(0), "/* note */")
	}
	for range 5000 {
		e := list[random.IntN(len(list))]
		tokens, others := pieces(e), pieces(list[random.IntN(len(list))])
		at, from := random.IntN(len(tokens)-1), random.IntN(len(others))
		inserted := others[from:min(from+random.IntN(4), len(others))]
		tokens = slices.Replace(tokens[:len(tokens)-1], at, min(at+random.IntN(3), len(tokens)-1), inserted...)
		checkedParse(t, strings.Join(tokens, " "), e.dialect)
	}
}

func TestPrintFollowsTheTreeAndNotTheText(t *testing.T) {
	tree := syntax.Parse("SELECT a  ILIKE 'x' -- why\nFROM t LEFT JOIN u USING (k) ORDER BY a DESC LIMIT 5", duckdb.Dialect.Grammar)
	syntax.Walk(tree.Query, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Name:
			n.Parts[0] = syntax.Ident{Name: `say "b"`, Quoted: true}
		case *syntax.Op:
			n.Word = "like"
		case *syntax.Join:
			if n.Kind == syntax.JoinLeft {
				n.Kind, n.Explicit = syntax.JoinFull, true
			}
		case *syntax.Limit:
			n.Kind = syntax.LimitFetch
		case *syntax.Query:
			n.Directions[0] = syntax.Direction{Order: syntax.Ascending, Nulls: syntax.NullsLast}
		}
		return true
	})
	const want = `select "say ""b""" like 'x' -- why
 from t full outer join u using (k) order by "say ""b""" asc nulls last fetch first 5 rows only`
	if got := syntax.Print(tree); got != want {
		t.Errorf("got %s", got)
	}
}
