package yamldoc

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"runnel/analysis/text"
)

// style is how a scalar is written.
type style uint8

const (
	plain style = iota
	singleQuoted
	doubleQuoted
	block
)

// dbt reads YAML 1.1, where more words are booleans, and 1e3 and 0o7 are strings.
var (
	booleans = map[string]bool{
		"true": true, "True": true, "TRUE": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
		"false": false, "False": false, "FALSE": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
	}
	integerPattern = regexp.MustCompile(`^[-+]?(0b[01_]+|0[0-7_]*|0x[\da-fA-F_]+|[1-9][\d_]*(:[0-5]?\d)*)$`)
	floatPattern   = regexp.MustCompile(`^(([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
)

func plainKind(s string) Kind {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return Null
	}
	if first := s[0]; first <= '9' {
		switch {
		case integerPattern.MatchString(s) && number(s) != s:
			return Int
		case floatPattern.MatchString(s):
			return Float
		}
	} else if len(s) <= len("false") {
		if _, found := booleans[s]; found {
			return Bool
		}
	}
	return String
}

// number gives an int64 or a float64. An integer too long for either stays text, so that no digit is lost.
func number(s string) any {
	digits := strings.ToLower(strings.ReplaceAll(s, "_", ""))
	switch {
	case digits == ".nan":
		return math.NaN()
	case strings.Contains(digits, "."):
		value, _ := strconv.ParseFloat(strings.Replace(digits, ".inf", "inf", 1), 64)
		return value
	case strings.Contains(digits, ":"):
		return sexagesimal(digits)
	}
	if value, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return value
	}
	return s
}

func sexagesimal(s string) (total int64) {
	for part := range strings.SplitSeq(strings.TrimLeft(s, "+-"), ":") {
		value, _ := strconv.ParseInt(part, 10, 64)
		total = total*60 + value
	}
	if s[0] == '-' {
		return -total
	}
	return total
}

// Excerpt is a scalar's text with the way back to the file, exact through quotes, escapes, folding and indentation.
func (n *Node) Excerpt() text.Excerpt {
	if !n.Is(Scalar) {
		return text.Excerpt{}
	}
	if n.Span.In(n.source.content) == n.Text {
		return text.Cut(n.source.path, n.source.content, n.Span)
	}
	excerpt := text.Excerpt{File: n.source.path, Text: n.Text}
	align(n.source.content, int(n.Span.Start), n.Text, n.style, func(at int, from text.Span) {
		excerpt.Pieces = append(excerpt.Pieces, text.Piece{At: int32(at), From: from})
	})
	return excerpt
}

// align walks a scalar's value along its source, which the library does not give, and returns where the source ends.
// The two differ only in escapes and in runs of white space.
func align(content string, start int, value string, style style, piece func(at int, from text.Span)) int {
	offset, at := start, 0
	for at < len(value) && offset < len(content) {
		written := sameRun(content[offset:], value[at:], style)
		meant := written
		if written == 0 {
			written, meant = differentRun(content[offset:], value[at:], style)
		}
		if style == block && at+meant == len(value) && strings.TrimSpace(value[at:]) == "" {
			written = 0 // What follows the last line is the next key's indentation.
		}
		piece(at, text.SpanOf(offset, offset+written))
		offset, at = offset+written, at+meant
	}
	return offset
}

// sameRun is the length of the prefix that is written as it is meant, up to the white space before any difference.
func sameRun(written, value string, style style) int {
	n := 0
	for n < len(written) && n < len(value) && written[n] == value[n] && written[n] != '\n' && !startsEscape(written[n], style) {
		n++
	}
	if n < len(value) && (isSpace(value[n]) || n < len(written) && isSpace(written[n])) {
		return len(strings.TrimRight(value[:n], " \t"))
	}
	return n
}

func differentRun(written, value string, style style) (writtenLen, valueLen int) {
	for width := spaceWidth(written, style); width > 0; width = spaceWidth(written[writtenLen:], style) {
		writtenLen += width
	}
	if writtenLen > 0 {
		return writtenLen, len(value) - len(strings.TrimLeft(value, " \t\r\n"))
	}
	_, valueLen = utf8.DecodeRuneInString(value)
	_, writtenLen = utf8.DecodeRuneInString(written)
	if startsEscape(written[0], style) && len(written) > 1 {
		writtenLen = min(2+hexDigits[written[1]], len(written))
	}
	return writtenLen, valueLen
}

var hexDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}

// spaceWidth is the length of the white space character, or the escape for one, that starts s.
func spaceWidth(s string, style style) int {
	switch {
	case s != "" && isSpace(s[0]):
		return 1
	case style == doubleQuoted && len(s) > 1 && s[0] == '\\' && (isSpace(s[1]) || strings.IndexByte("ntr", s[1]) >= 0):
		return 2
	}
	return 0
}

func startsEscape(c byte, style style) bool {
	return style == doubleQuoted && c == '\\' || style == singleQuoted && c == '\''
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

var plainWord = regexp.MustCompile(`^\w[\w.]*$`)

// Quote writes text as a scalar that reads back as the same text, in quotes only if it needs them.
func Quote(s string) string {
	if plainWord.MatchString(s) && plainKind(s) == String {
		return s
	}
	return strconv.Quote(s) // Every escape that Go writes means the same in YAML.
}
