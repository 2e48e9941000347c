package datafile

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// A spreadsheet runs a cell that matches formulaPattern, unless an apostrophe comes first. Numbers and phone numbers
// start alike and can call nothing, so they are left as they are. Go and DuckDB read these patterns the same way.
const (
	formulaPattern  = `^([\t\r]|\s*[-+=@])`
	harmlessPattern = `^ *[-+][\d ().,/%-]*([eE][-+]?\d+|(x|ext\.? ?)\d+)?$`
	// formulaStarts are the characters that a match can start with. Testing for them spares most cells the patterns.
	formulaStarts = "-+=@ \t\r\n\f"
)

var (
	formula  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(formulaPattern) })
	harmless = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(harmlessPattern) })
)

func withoutFormula(text string) string {
	mayRun := text != "" && strings.IndexByte(formulaStarts, text[0]) >= 0
	if mayRun && formula().MatchString(text) && !harmless().MatchString(text) {
		return "'" + text
	}
	return text
}

// selectWithoutFormulas is withoutFormula for the names and the text of a query, in a session that reads files.
func selectWithoutFormulas(ctx context.Context, s *engine.Session, query string) (string, error) {
	columns, err := s.Describe(ctx, query)
	if err != nil {
		return "", err
	}
	var starts []string
	for _, start := range []byte(formulaStarts) {
		starts = append(starts, fmt.Sprint(start))
	}
	items := make([]string, len(columns))
	for i, column := range columns {
		item := s.Dialect.QuoteIdent(column.Name)
		if kind := s.KindOf(column.Type); kind == types.Text || kind == types.Other || kind == types.Bytes {
			item = fmt.Sprintf(`case when unicode(%[1]s) in (%s) and regexp_matches(%[1]s, %[3]s) and not regexp_matches(%[1]s, %[4]s)
  then '''' || %[1]s else %[1]s end`,
				s.Cast(item, s.TypeName(types.Text)), strings.Join(starts, ", "), s.Literal(formulaPattern), s.Literal(harmlessPattern))
		}
		items[i] = item + " as " + s.Dialect.QuoteIdent(withoutFormula(column.Name))
	}
	return fmt.Sprintf("select %s from %s exported", strings.Join(items, ", "), engine.Subquery(s.Dialect, query)), nil
}
