package yamldoc

import (
	"strings"
	"unicode/utf8"
)

// cursor turns the library's lines and columns, which count runes from 1, into offsets. It only moves forward,
// so a file of one long line costs no more than any other.
type cursor struct {
	content              string
	offset, line, column int
	// tabWidth, if not 0, is how many spaces the library was given for each tab that starts a line.
	tabWidth int
	// rareBreaks says that some line ends in neither LF nor CRLF.
	rareBreaks bool
}

func newCursor(content string, tabWidth int) cursor {
	c := cursor{content: content, offset: len(content) - len(strings.TrimPrefix(content, "\uFEFF")), tabWidth: tabWidth}
	c.rareBreaks = strings.Count(content, "\r") != strings.Count(content, "\r\n") ||
		strings.Contains(content, "\u0085") || strings.Contains(content, "\u2028") || strings.Contains(content, "\u2029")
	c.startLine()
	return c
}

func (c *cursor) startLine() {
	c.line, c.column = c.line+1, 1
	for c.tabWidth > 0 && strings.HasPrefix(c.content[c.offset:], "\t") {
		c.offset, c.column = c.offset+1, c.column+c.tabWidth
	}
}

func (c *cursor) seek(line, column int) int {
	for c.line < line && !c.rareBreaks {
		length := strings.IndexByte(c.content[c.offset:], '\n')
		if length < 0 {
			break
		}
		c.offset += length + 1
		c.startLine()
	}
	for c.offset < len(c.content) && (c.line < line || c.line == line && c.column < column) {
		r, size := rune(c.content[c.offset]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(c.content[c.offset:])
		}
		c.offset += size
		c.column++
		if r == '\n' || isRareBreak(r) || r == '\r' && !strings.HasPrefix(c.content[c.offset:], "\n") {
			c.startLine()
		}
	}
	return c.offset
}

// isRareBreak is true for the three line breaks that YAML 1.1 has and editors don't.
func isRareBreak(r rune) bool { return r == '\u0085' || r == '\u2028' || r == '\u2029' }
