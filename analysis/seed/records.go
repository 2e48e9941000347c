package seed

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"runnel/analysis/text"
)

// MaxRowSize is the longest row, in bytes. It keeps memory constant when a quote is never closed.
const MaxRowSize = 16 << 20

var errRowTooLong = fmt.Errorf("is longer than the limit of %d MiB for a row; is a quote left open?", MaxRowSize>>20)

// records reads the rows of decoded CSV text, and remembers how the current one was written.
type records struct {
	csv    *csv.Reader
	source *recorder
	// raw is the current row as written, start its offset and line its line, from 1.
	raw   []byte
	start int64
	line  int
}

func newRecords(decoded io.Reader, delimiter rune, spaced bool) *records {
	source := &recorder{from: decoded}
	reader := csv.NewReader(source)
	reader.Comma, reader.TrimLeadingSpace, reader.FieldsPerRecord, reader.ReuseRecord = delimiter, spaced, -1, true
	return &records{csv: reader, source: source, line: 1}
}

// next returns the next row's cells, which are valid until the following call, or io.EOF.
func (r *records) next() ([]string, error) {
	before := r.csv.InputOffset()
	cells, err := r.csv.Read()
	written := r.source.take(int(r.csv.InputOffset() - before))
	r.raw = bytes.TrimLeft(written, "\r\n")
	r.start = r.csv.InputOffset() - int64(len(r.raw))
	if err == nil {
		r.line, _ = r.csv.FieldPos(0)
		return cells, nil
	}
	var parse *csv.ParseError
	if !errors.As(err, &parse) {
		return nil, err
	}
	if r.line = parse.StartLine; errors.Is(err, csv.ErrBareQuote) {
		// A quote inside a plain value, as in 5" disk, is harmless. Only this row is read leniently,
		// because a lenient reader lets an open quote swallow the rest of the file.
		lenient := csv.NewReader(bytes.NewReader(r.raw))
		lenient.Comma, lenient.TrimLeadingSpace, lenient.LazyQuotes = r.csv.Comma, r.csv.TrimLeadingSpace, true
		if cells, err = lenient.Read(); err == nil && !strings.HasSuffix(cells[len(cells)-1], "\n") {
			return cells, nil
		}
	}
	return nil, csv.ErrQuote
}

// span is the place of a value in the current row, or of the row's first line if the value isn't written as it reads.
func (r *records) span(value string) text.Span { return r.spanAfter(0, value) }

// spanAfter is span for a value that comes after an offset of the file.
func (r *records) spanAfter(offset int32, value string) text.Span {
	from := int(max(int64(offset)-r.start, 0))
	at, length := from+bytes.Index(r.raw[from:], []byte(value)), len(value)
	if at < from || value == "" {
		first, _, _ := bytes.Cut(r.raw, []byte("\n"))
		at, length = 0, len(bytes.TrimRight(first, "\r"))
	}
	if r.start+int64(at+length) > math.MaxInt32 {
		return text.Span{}
	}
	return text.SpanOf(int(r.start)+at, int(r.start)+at+length)
}

// recorder keeps what was read until it is taken.
type recorder struct {
	from  io.Reader
	kept  []byte
	taken int
}

func (r *recorder) Read(p []byte) (int, error) {
	if r.taken > 0 {
		r.kept, r.taken = r.kept[:copy(r.kept, r.kept[r.taken:])], 0
	}
	if len(r.kept) > MaxRowSize {
		return 0, errRowTooLong
	}
	n, err := r.from.Read(p)
	r.kept = append(r.kept, p[:n]...)
	return n, err
}

func (r *recorder) take(n int) []byte {
	r.taken += n
	return r.kept[r.taken-n : r.taken]
}
