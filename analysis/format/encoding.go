package format

import (
	"errors"
	"strings"
	"unicode/utf8"
)

// encoding is how a file was saved.
type encoding struct{ mark, newline string }

const byteOrderMark = "\uFEFF"

// decodeSafely is decode, but refuses a text in which one kind of line ending for all lines could change a string.
func (o Options) decodeSafely(source string) (encoding, string, error) {
	saved, plain, err := decode(source)
	if err != nil || !strings.Contains(source, "\r") || saved.encode(plain) == source {
		return saved, plain, err
	}
	d, err := o.read(plain)
	if err != nil {
		return saved, plain, err
	}
	for i, t := range d.tokens {
		if t.class == classQuoted && strings.Contains(d.text(i), "\n") {
			return saved, plain, errorAt(plain, t.start, "a string spans lines, and the file has line endings of several kinds")
		}
	}
	return saved, plain, nil
}

// decode gives a text with no byte order mark and with \n for every line ending, which is also how Jinja reads it.
func decode(source string) (encoding, string, error) {
	if !utf8.ValidString(source) || strings.Contains(source, "\x00") {
		return encoding{}, "", errors.New("it is not UTF-8 text")
	}
	saved := encoding{newline: "\n"}
	if rest, hasMark := strings.CutPrefix(source, byteOrderMark); hasMark {
		saved.mark, source = byteOrderMark, rest
	}
	if !strings.Contains(source, "\r") {
		return saved, source, nil
	}
	switch both, feeds := strings.Count(source, "\r\n"), strings.Count(source, "\n"); {
	case feeds == 0:
		saved.newline = "\r"
	case both*2 >= feeds:
		saved.newline = "\r\n"
	}
	return saved, strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n"), nil
}

func (e encoding) encode(plain string) string {
	return e.mark + strings.ReplaceAll(plain, "\n", e.newline)
}
