package datafile

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// surveyDates says of each column of text whether it holds DATE or TIMESTAMP values alone. For one with a date that does
// not start with its whole year, such as 01/02/2026 or 26-02-01 08:00, it gives spelledMark and an example.
// The answers sort in the order in which they overrule each other.
const surveyDates = `select max(case
  when regexp_full_match(trim(columns(*)), '\d\d?[-/. ]\d\d?[-/. ](\d\d|\d{4})([ T]\d.*)?') then '` + spelledMark + `' || columns(*)
  when regexp_full_match(columns(*), '\d{4}[-/]\d\d?[-/]\d\d?([ T][\d:.]+)?') and try_cast(columns(*) as timestamp) is not null
    then if(length(columns(*)) > 10, 'TIMESTAMP', 'DATE')
  when columns(*) is not null then 'other'
end) from `

const spelledMark = "spelled "

// query is the query for the file's rows, for a session of DuckDB. As in a seed, a column of CSV with a date in another
// spelling stays text, with a warning: DuckDB would guess which part is the day, and none of its options stops that.
func (f File) query(ctx context.Context, duck *engine.Session, warn func(string)) (string, error) {
	read, err := f.reader()
	if err != nil {
		return "", err
	}
	if format, _ := f.format(); format != "csv" {
		return read(""), nil
	}
	columns, found, err := duck.Fetch(ctx, surveyDates+"("+read(", all_varchar = true")+")", 1)
	var texts, items []string
	hasSpelled := false
	for i, column := range columns {
		item, holds := duck.Dialect.QuoteIdent(column.Name), engine.Format(found[0][i], types.Text)
		example, isSpelled := strings.CutPrefix(holds, spelledMark)
		isTime := duck.KindOf(holds) != types.Other
		if isSpelled || isTime {
			texts = append(texts, duck.Literal(column.Name)+": 'VARCHAR'")
		}
		if isTime {
			// DuckDB's guess at one column's spelling spoils its types for the others, so we cast those.
			item = duck.Cast(item, holds) + " as " + item
		}
		if isSpelled && warn != nil {
			warn(fmt.Sprintf("%s: '%s' is a date that is not written as 2024-12-31, so the column '%s' is text", filepath.Base(f.Path), example, column.Name))
		}
		items, hasSpelled = append(items, item), hasSpelled || isSpelled
	}
	if !hasSpelled {
		return read(""), err
	}
	return fmt.Sprintf("select %s from (%s)", strings.Join(items, ", "), read(", types = {"+strings.Join(texts, ", ")+"}")), nil
}
