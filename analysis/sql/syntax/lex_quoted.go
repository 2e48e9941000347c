package syntax

import (
	"regexp"
	"strings"
)

// skipPast moves over an opening of that size and on past closer.
func (l *lexer) skipPast(opening int, closer string) {
	if at := strings.Index(l.src[l.pos+opening:], closer); at >= 0 {
		l.pos += opening + at + len(closer)
		return
	}
	l.pos, l.unclosed = len(l.src), true
}

func (l *lexer) comment(c byte) bool {
	switch next := l.peek(1); {
	case c == '-' && next == '-', c == '/' && next == '/' && l.startsComment(SlashComments), c == '#' && l.startsComment(HashComments):
		for l.pos < len(l.src) && l.src[l.pos] != '\n' && l.src[l.pos] != '\r' {
			l.pos++
		}
	case c != '/' || next != '*':
		return false
	case l.has(NestedComments):
		l.nestedComment()
	default:
		l.skipPast(2, "*/")
	}
	return true
}

// operatorUse matches DuckDB's a // b and #1, and PostgreSQL's #> and #-, as they are usually written.
var operatorUse = regexp.MustCompile(`^(#[\d>-]|// ?([\d("]|[\w.]+ ?([(),*/+<>=]|(?i:as|from)\b)))`)

// startsComment settles // and #, which start a comment in some engines and are operators in others.
// When the engine isn't known, the text after them decides.
func (l *lexer) startsComment(feature Feature) bool {
	if !l.grammar.IsUnion() {
		return l.has(feature)
	}
	before := strings.TrimRight(l.src[:l.pos], " \t")
	lacksDividend := feature == SlashComments && (before == "" || strings.ContainsAny(before[len(before)-1:], "\r\n,("))
	return lacksDividend || !operatorUse.MatchString(l.src[l.pos:])
}

func (l *lexer) nestedComment() {
	for depth := 0; l.pos < len(l.src); l.pos++ {
		switch {
		case l.peek(0) == '/' && l.peek(1) == '*':
			depth++
			l.pos++
		case l.peek(0) == '*' && l.peek(1) == '/':
			l.pos++
			if depth--; depth == 0 {
				l.pos++
				return
			}
		}
	}
	l.unclosed = true
}

// prefixedString reads the rest of a string whose prefix, such as the e of e'\n', was just read.
func (l *lexer) prefixedString(prefix string) bool {
	quote := l.peek(0)
	if quote == '&' && l.peek(1) == '\'' && strings.EqualFold(prefix, "u") {
		l.pos++
		l.string(false)
		return true
	}
	if quote != '\'' && (quote != '"' || l.has(DoubleQuotedNames)) {
		return false
	}
	switch strings.ToLower(prefix) {
	case "e":
		l.string(true)
	case "r", "rb", "br":
		if !l.has(RawStrings) {
			return false
		}
		// In BigQuery's raw strings a backslash is kept, but still hides the quote after it.
		l.string(l.has(TripleQuotes))
	case "b", "n", "x":
		l.string(l.has(BackslashEscapes))
	default:
		return false
	}
	return true
}

func (l *lexer) string(backslash bool) TokenKind {
	quote := l.peek(0)
	if !l.has(TripleQuotes) || l.peek(1) != quote || l.peek(2) != quote {
		l.quoted(quote, backslash)
		return TokenString
	}
	for l.pos += 3; l.pos < len(l.src); l.pos++ {
		if l.peek(0) == '\\' {
			l.pos++
		} else if l.peek(0) == quote && l.peek(1) == quote && l.peek(2) == quote {
			l.pos += 3
			return TokenString
		}
	}
	l.pos, l.unclosed = len(l.src), true
	return TokenString
}

func (l *lexer) quoted(quote byte, backslash bool) {
	for l.pos++; l.pos < len(l.src); l.pos++ {
		switch c := l.src[l.pos]; {
		case c == '\\' && backslash, c == quote && l.peek(1) == quote:
			l.pos++
		case c == quote:
			l.pos++
			return
		}
	}
	l.pos, l.unclosed = len(l.src), true
}

func (l *lexer) dollar() TokenKind {
	if l.peek(1) == '{' {
		l.skipPast(2, "}")
		return TokenParam
	}
	if l.has(MoneyLiterals) && strings.IndexByte("0123456789.+-", l.peek(1)) >= 0 {
		l.pos++
		for strings.IndexByte("0123456789.", l.peek(0)) >= 0 || !isDigit(l.src[l.pos-1]) && strings.IndexByte("+-$", l.peek(0)) >= 0 {
			l.pos++
		}
		return TokenParam
	}
	size := 1
	for wordBytes[l.peek(size)] && l.peek(size) != '$' {
		size++
	}
	if l.peek(size) == '$' && !isDigit(l.peek(1)) && l.has(DollarQuotes) {
		l.skipPast(size+1, l.src[l.pos:l.pos+size+1])
		return TokenString
	}
	l.pos += size
	return TokenParam
}

// stringBody strips a string token of its prefix and quotes.
func (s *reading) stringBody(token string) string {
	if token[0] == '$' {
		tag := token[:strings.IndexByte(token[1:], '$')+2]
		return strings.TrimSuffix(token[len(tag):], tag)
	}
	token = token[strings.IndexAny(token, `'"`):]
	quote := token[:1]
	if len(token) >= 6 && token[1] == token[0] && token[2] == token[0] && s.has(TripleQuotes) {
		quote = token[:3]
	}
	return strings.TrimSuffix(token[len(quote):], quote)
}

// nameBody strips a quoted name of its quotes and escapes.
func (s *reading) nameBody(token string) string {
	token = strings.TrimLeft(token, "uU&")
	quote := closerOf(token[:1])
	name := strings.TrimSuffix(token[1:], quote)
	if s.has(BackslashInNames) && strings.Contains(name, `\`) {
		return strings.NewReplacer(`\\`, `\`, `\`+quote, quote, quote+quote, quote).Replace(name)
	}
	if strings.Contains(name, quote) {
		return strings.ReplaceAll(name, quote+quote, quote)
	}
	return name
}
