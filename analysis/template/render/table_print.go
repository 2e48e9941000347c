package render

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"runnel/analysis/template/jinja"
)

func printed(c *jinja.Call, content string) jinja.Value {
	if r := rendererOf(c.State); r.logs(c) {
		r.Run.Log(strings.TrimSuffix(content, "\n"))
	}
	return nil
}

// cellText is empty for a null.
func cellText(s *jinja.State, cell jinja.Value) string {
	if cell == nil {
		return ""
	}
	return s.Str(cell)
}

func (t *resultTable) printCSV(c *jinja.Call) jinja.Value {
	var out strings.Builder
	writer := csv.NewWriter(&out)
	for _, cells := range append([][]jinja.Value{t.columns.labels}, cellsOf(t.items)...) {
		record := make([]string, len(cells))
		for i, cell := range cells {
			record[i] = cellText(c.State, isoIfMoment(cell))
		}
		_ = writer.Write(record) // A strings.Builder can't fail.
	}
	writer.Flush()
	return printed(c, out.String())
}

func isoIfMoment(cell jinja.Value) jinja.Value {
	if at, isMoment := cell.(*moment); isMoment {
		return at.iso("T")
	}
	return cell
}

func (t *resultTable) printJSON(c *jinja.Call) jinja.Value {
	rows := jinja.NewList()
	for _, cells := range cellsOf(t.items) {
		row := jinja.NewDict()
		for i, cell := range cells {
			row.Set(t.columns.labels[i], isoIfMoment(cell))
		}
		rows.Items = append(rows.Items, row)
	}
	return printed(c, c.JSON(rows, false, c.Int(-1, "indent", -1)))
}

const ellipsis = "..."

// printTable writes a Markdown table, cut to 20 rows of 6 columns of 20 characters unless told otherwise.
func (t *resultTable) printTable(c *jinja.Call) jinja.Value {
	limit := func(position int, name string, standard int) int {
		if given, isGiven := c.Lookup(position, name); isGiven && given == nil {
			return math.MaxInt
		}
		return max(c.Int(position, name, standard), 0)
	}
	height, count := min(limit(0, "max_rows", 20), len(t.items)), min(limit(1, "max_columns", 6), len(t.kinds))
	width, places := limit(3, "max_column_width", 20), limit(5, "max_precision", 3)
	var columns [][]string
	for i, column := range t.columns.items[:count] {
		texts := columnTexts(c.State, t.kinds[i], column.(*labelled).items[:height], places)
		columns = append(columns, append([]string{c.Str(t.columns.labels[i])}, texts...))
	}
	if count < len(t.kinds) {
		columns = append(columns, slices.Repeat([]string{ellipsis}, height+1))
	}
	lines := slices.Repeat([]string{"|"}, height+2+min(len(t.items)-height, 1))
	for i, texts := range columns {
		for j, cell := range layOutColumn(texts, width, t.kinds[i] == textCells, height < len(t.items)) {
			lines[j] += " " + cell + " |"
		}
	}
	return printed(c, strings.Join(lines, "\n"))
}

// layOutColumn gives a heading and its cells one width, with a rule between them.
func layOutColumn(texts []string, limit int, alignsLeft, isCut bool) []string {
	width := 0
	for i, cell := range texts {
		if characters := []rune(cell); len(characters) > limit {
			texts[i] = string(characters[:max(limit-len(ellipsis), 0)]) + ellipsis
		}
		width = max(width, utf8.RuneCountInString(texts[i]))
	}
	if texts = slices.Insert(texts, 1, strings.Repeat("-", width)); isCut {
		texts = append(texts, ellipsis)
	}
	for i, cell := range texts {
		padding := strings.Repeat(" ", max(width-utf8.RuneCountInString(cell), 0))
		if texts[i] = padding + cell; alignsLeft {
			texts[i] = cell + padding
		}
	}
	return texts
}

// columnTexts writes fractions with commas between thousands, and each with as many places as the longest.
func columnTexts(s *jinja.State, kind cellKind, cells []jinja.Value, mostPlaces int) []string {
	texts, places := make([]string, len(cells)), 0
	for i, cell := range cells {
		texts[i] = cellText(s, cell)
		_, fraction, _ := strings.Cut(texts[i], ".")
		places = max(places, len(strings.TrimRight(fraction, "0")))
	}
	if kind != numberCells {
		return texts
	}
	format := s.Attr("{:,."+strconv.Itoa(min(places, mostPlaces))+"f}", "format")
	for i, cell := range cells {
		if cell == nil {
			continue
		}
		if texts[i] = s.Str(s.Invoke(format, []jinja.Value{cell})); places > mostPlaces {
			texts[i] += "…"
		}
	}
	return texts
}
