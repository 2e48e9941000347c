package seed

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
)

// plainDelimiter takes the place of a delimiter that encoding/csv can't be given.
const plainDelimiter = ','

// needsRequoting reports whether the layout is beyond encoding/csv.
func (l Layout) needsRequoting() bool {
	quote := cmp.Or(l.Quote, `"`)
	return quote != `"` || cmp.Or(l.Escape, quote) != quote || l.Delimiter != "" && !isDelimiter(l.Delimiter)
}

// requoter rewrites text with another quote, escape or delimiter as RFC 4180 has it. Every value stays on its line.
type requoter struct {
	from                     *bufio.Reader
	delimiter, quote, escape string
	// separator is the delimiter that is written.
	separator rune
	value     []byte
	out       bytes.Buffer
	err       error
}

func newRequoter(from io.Reader, layout Layout, separator rune) *requoter {
	quote := cmp.Or(layout.Quote, `"`)
	return &requoter{
		from: bufio.NewReader(from), separator: separator,
		delimiter: cmp.Or(layout.Delimiter, string(separator)), quote: quote, escape: cmp.Or(layout.Escape, quote),
	}
}

func (r *requoter) Read(p []byte) (int, error) {
	for r.out.Len() < len(p) && r.err == nil {
		r.err = r.copyValue()
	}
	if r.out.Len() == 0 {
		return 0, r.err
	}
	return r.out.Read(p)
}

// skip passes over some text if it comes next.
func (r *requoter) skip(text string) bool {
	next, err := r.from.Peek(len(text))
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	if string(next) != text {
		return false
	}
	_, _ = r.from.Discard(len(text)) // It was peeked at.
	return true
}

// copyValue rewrites one value, and the delimiter or the line's end after it.
func (r *requoter) copyValue() error {
	r.value = r.value[:0]
	quoted := r.skip(r.quote)
	for open := quoted; len(r.value) <= MaxRowSize; {
		switch {
		case open && r.skip(r.escape+r.quote):
			r.value = append(r.value, r.quote...)
		case open && r.escape != r.quote && r.skip(r.escape+r.escape):
			r.value = append(r.value, r.escape...)
		case open && r.skip(r.quote):
			open = false
		case !open && r.skip(r.delimiter):
			r.write(quoted, string(r.separator))
			return r.err
		case !open && (r.skip("\n") || r.skip("\r\n")):
			r.write(quoted, "\n")
			return r.err
		default:
			next, err := r.from.ReadByte()
			if err == nil {
				r.value = append(r.value, next)
				continue
			}
			if r.write(quoted, ""); open {
				r.out.Truncate(r.out.Len() - 1) // The reader then finds the quote open too, and names its line.
			}
			return cmp.Or(r.err, err)
		}
	}
	return errRowTooLong
}

func (r *requoter) write(quoted bool, end string) {
	if quoted || bytes.ContainsRune(r.value, '"') || bytes.ContainsRune(r.value, r.separator) {
		r.out.WriteByte('"')
		r.out.Write(bytes.ReplaceAll(r.value, []byte(`"`), []byte(`""`)))
		r.out.WriteByte('"')
	} else {
		r.out.Write(r.value)
	}
	r.out.WriteString(end)
}
