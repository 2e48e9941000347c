package seed

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"runnel/analysis/text"
)

// shape is how a file is laid out, as judged from its start.
type shape struct {
	delimiter rune
	// spaced says that a space follows each delimiter, as when a file is typed by hand.
	spaced bool
	// header is the number of rows above the header, and title the first of them that has text.
	header int
	title  string
}

const (
	sampleBytes = 32 << 10
	sampleRows  = 40
)

// decode returns a file as UTF-8 text whose lines end in LF or CRLF, and a sample from its start.
func decode(file io.Reader) (decoded io.Reader, sample []byte) {
	return sampled(transform.NewReader(file, transform.Chain(text.Decoder(), loneReturns{})))
}

// sampled returns all that is left to read, and the whole lines at its start.
func sampled(rest io.Reader) (all io.Reader, sample []byte) {
	sample, _ = io.ReadAll(io.LimitReader(rest, sampleBytes)) // The reader gives its error again when the rows reach it.
	all = io.MultiReader(bytes.NewReader(sample), rest)
	if len(sample) == sampleBytes {
		sample = sample[:bytes.LastIndexByte(sample, '\n')+1]
	}
	return all, sample
}

// loneReturns turns the line ending of Excel's "Macintosh" CSV, which encoding/csv doesn't know, into LF.
type loneReturns struct{ transform.NopResetter }

func (loneReturns) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	n := copy(dst, src)
	if n < len(src) {
		err = transform.ErrShortDst
	} else if n > 0 && src[n-1] == '\r' && !atEOF {
		n, err = n-1, transform.ErrShortSrc
	}
	for at := 0; ; at++ {
		skipped := bytes.IndexByte(dst[at:n], '\r')
		if skipped < 0 {
			return n, n, err
		}
		if at += skipped; at+1 == len(src) || src[at+1] != '\n' {
			dst[at] = '\n'
		}
	}
}

// findShape takes the delimiter that is given, or that Excel's `sep=` line names, or else the one that fits best.
func findShape(sample []byte, given rune, hasHeader bool) shape {
	firstLine, rest, _ := bytes.Cut(sample, []byte("\n"))
	if named, found := strings.CutPrefix(strings.Trim(string(firstLine), "\"\r"), "sep="); found && isDelimiter(named) {
		delimiter, _ := utf8.DecodeRuneInString(named)
		below, _, _ := shapeWith(rest, delimiter, hasHeader)
		below.header++
		return below
	}
	if given != 0 {
		found, _, _ := shapeWith(sample, given, hasHeader)
		return found
	}
	best, bestFit, bestWidth := shapeWith(sample, ',', hasHeader)
	for _, delimiter := range ";\t|" {
		if !bytes.ContainsRune(sample, delimiter) {
			continue
		}
		if other, fit, width := shapeWith(sample, delimiter, hasHeader); fit > bestFit || fit == bestFit && fit > 0 && width > bestWidth {
			best, bestFit, bestWidth = other, fit, width
		}
	}
	return best
}

func isDelimiter(s string) bool {
	return utf8.RuneCountInString(s) == 1 && !strings.ContainsAny(s, "\"\r\n\x00\uFFFD")
}

// shapeWith finds the header under one delimiter. fit is the share of rows as wide as it, and 0 for a single column.
func shapeWith(sample []byte, delimiter rune, hasHeader bool) (found shape, fit float64, width int) {
	var rows [][]string
	for reader := newRecords(bytes.NewReader(sample), delimiter, false); len(rows) < sampleRows; {
		cells, err := reader.next()
		if err != nil {
			break
		}
		rows = append(rows, slices.Clone(cells))
	}
	found = shape{delimiter: delimiter}
	for found.header < len(rows) && filled(rows[found.header]) == 0 {
		found.header++
	}
	if found.header == len(rows) {
		return found, 0, 0
	}
	if titles := countTitles(rows[found.header:]); titles > 0 && hasHeader {
		found.title = strings.Trim(strings.Join(rows[found.header], string(delimiter)), string(delimiter)+" ")
		found.header += titles
	}
	header := rows[found.header]
	if len(header) < 2 {
		return found, 0, 1
	}
	found.spaced = delimiter != '\t' && !slices.ContainsFunc(header[1:], func(name string) bool { return !strings.HasPrefix(name, " ") })
	for _, row := range rows[found.header:] {
		if len(row) == len(header) || filled(row) == 0 {
			fit++
		}
	}
	return found, fit / float64(len(rows)-found.header), len(header)
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// countTitles counts the rows above the header, the first of which has text. It answers 0 unless it is sure:
// they are much narrower than a row of names, and something shows that this row is not data.
func countTitles(rows [][]string) int {
	widest := 0
	for _, row := range rows {
		widest = max(widest, filled(row))
	}
	at := slices.IndexFunc(rows, func(row []string) bool { return filled(row) == widest })
	if at <= 0 || at == len(rows)-1 || slices.ContainsFunc(rows[at], isTyped) {
		return 0
	}
	header, apart := rows[at], false
	for _, row := range rows[:at] {
		if filled(row) > max(1, widest/2) && len(row) == len(header) {
			return 0
		}
		apart = apart || filled(row) == 0
	}
	first := strings.TrimSpace(rows[0][0])
	isProse := filled(rows[0]) == 1 && strings.ContainsAny(first, " #") || strings.HasPrefix(first, "#")
	if apart || isProse && widest > 2 || hasTypedColumn(rows[at+1:]) {
		return at
	}
	return 0
}

// hasTypedColumn reports whether some column holds numbers or dates throughout.
func hasTypedColumn(rows [][]string) bool {
	for column, cell := range rows[0] {
		if isTyped(cell) && !slices.ContainsFunc(rows, func(row []string) bool {
			return column < len(row) && !isNull(row[column]) && !isTyped(row[column])
		}) {
			return true
		}
	}
	return false
}

func isTyped(cell string) bool { return readings(strings.TrimSpace(cell), everyReading) != 0 }
