package jinja

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"runnel/analysis/text"
)

// TokenKind classifies a token.
type TokenKind uint8

// The kinds of token. Keywords are names, since Jinja reserves none.
const (
	TokenEOF        TokenKind = iota
	TokenText                 // literal text, less what whitespace control strips
	TokenComment              // {# ... #}, delimiters included
	TokenRawTag               // a whole {% raw %} or {% endraw %}
	TokenPrintOpen            // {{
	TokenPrintClose           // }}
	TokenBlockOpen            // {%
	TokenBlockClose           // %}
	TokenName
	TokenString // quotes included
	TokenNumber
	TokenOperator // brackets and punctuation too
	TokenInvalid
)

// Token is a piece of a template.
type Token struct {
	Kind TokenKind
	// Unclosed marks a string, comment or raw section that never ends.
	Unclosed bool
	Span     text.Span
}

// Lex splits a template into tokens, the last of which is TokenEOF.
func Lex(source string) []Token { return lexRange(nil, source, 0) }

// lexRange appends the tokens of source[start:].
func lexRange(tokens []Token, source string, start int) []Token {
	l := lexer{source: source, at: start, tokens: tokens}
	for l.at < len(source) {
		l.next()
	}
	l.emit(TokenEOF, l.at)
	return l.tokens
}

type lexer struct {
	source  string
	at      int
	tokens  []Token
	retries int
}

// maxRetries keeps the lexing of a file full of unclosed tags linear.
const maxRetries = 20

func (l *lexer) emit(kind TokenKind, end int) {
	l.tokens = append(l.tokens, Token{Kind: kind, Span: text.SpanOf(l.at, end)})
	l.at = end
}

func (l *lexer) emitUnclosed(kind TokenKind, end int) {
	l.emit(kind, end)
	l.tokens[len(l.tokens)-1].Unclosed = true
}

// next reads the text up to the next tag, and that tag.
func (l *lexer) next() {
	open := nextOpener(l.source, l.at)
	l.textUntil(open)
	switch {
	case open == len(l.source):
	case l.source[open+1] == '#':
		l.comment()
	default:
		if end, isRaw := wordTag(l.source, open, "raw"); isRaw {
			l.raw(end)
		} else {
			l.tag()
		}
	}
}

func nextOpener(source string, from int) int {
	for {
		at := strings.IndexByte(source[from:], '{')
		if from += at + 1; at < 0 || from == len(source) {
			return len(source)
		}
		if c := source[from]; c == '{' || c == '%' || c == '#' {
			return from - 1
		}
	}
}

func (l *lexer) textUntil(open int) {
	end := open
	if open+2 < len(l.source) && l.source[open+2] == '-' {
		end = l.at + len(strings.TrimRightFunc(l.source[l.at:open], unicode.IsSpace))
	}
	if end > l.at {
		l.emit(TokenText, end)
	}
	l.at = open
}

// closeTag emits a token that ends with a closing delimiter, and strips what its minus sign asks for.
func (l *lexer) closeTag(kind TokenKind, end int) {
	strips := end-3 >= l.at && l.source[end-3] == '-'
	l.emit(kind, end)
	if strips {
		l.at = skipSpace(l.source, end)
	}
}

func skipSpace(source string, at int) int {
	for at < len(source) && (source[at] == ' ' || source[at] == '\n') {
		at++
	}
	if at < len(source) && source[at] > ' ' && source[at] < utf8.RuneSelf {
		return at
	}
	return len(source) - len(strings.TrimLeftFunc(source[at:], unicode.IsSpace))
}

func skipSign(source string, at int) int {
	if at < len(source) && (source[at] == '-' || source[at] == '+') {
		return at + 1
	}
	return at
}

func (l *lexer) comment() {
	if length := strings.Index(l.source[l.at+2:], "#}"); length >= 0 {
		l.closeTag(TokenComment, l.at+length+4)
	} else {
		l.emitUnclosed(TokenComment, len(l.source))
	}
}

// wordTag matches {% word %} at open, and returns its end.
func wordTag(source string, open int, word string) (int, bool) {
	if source[open+1] != '%' {
		return 0, false
	}
	at := skipSpace(source, skipSign(source, open+2))
	if !strings.HasPrefix(source[at:], word) {
		return 0, false
	}
	at = skipSign(source, skipSpace(source, at+len(word)))
	return at + 2, strings.HasPrefix(source[at:], "%}")
}

func (l *lexer) raw(tagEnd int) {
	for open := nextOpener(l.source, tagEnd); open < len(l.source); open = nextOpener(l.source, open+1) {
		if end, found := wordTag(l.source, open, "endraw"); found {
			l.closeTag(TokenRawTag, tagEnd)
			l.textUntil(open)
			l.closeTag(TokenRawTag, end)
			return
		}
	}
	l.emitUnclosed(TokenRawTag, tagEnd)
	l.textUntil(len(l.source))
}

// tag reads {{ ... }} or {% ... %}. One that does not close is read again line by line,
// so that a half-typed tag does not swallow the rest of the file.
func (l *lexer) tag() {
	start, count := l.at, len(l.tokens)
	if l.retries < maxRetries {
		if l.tagTokens(false) {
			return
		}
		l.retries++
		l.at, l.tokens = start, l.tokens[:count]
	}
	l.tagTokens(true)
}

func (l *lexer) tagTokens(byLine bool) (closed bool) {
	open, closeKind, closer := TokenPrintOpen, TokenPrintClose, "}}"
	if l.source[l.at+1] == '%' {
		open, closeKind, closer = TokenBlockOpen, TokenBlockClose, "%}"
	}
	l.emit(open, skipSign(l.source, l.at+2))
	braces, brackets := 0, 0
	for {
		at := skipSpace(l.source, l.at)
		rest := l.source[at:]
		if end := skipSign(l.source, at); strings.HasPrefix(l.source[end:], closer) && (braces <= 0 || open == TokenBlockOpen) {
			l.at = at
			l.closeTag(closeKind, end+2)
			return true
		}
		if rest == "" || strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "{%") ||
			byLine && brackets+braces <= 0 && strings.Contains(l.source[l.at:at], "\n") {
			return false
		}
		l.at = at
		switch rest[0] {
		case '{':
			braces++
		case '}':
			braces--
		case '(', '[':
			brackets++
		case ')', ']':
			brackets--
		}
		l.tagToken(byLine, closer)
		if l.tokens[len(l.tokens)-1].Unclosed {
			if !byLine {
				return false
			}
			braces, brackets = 0, 0
		}
	}
}

func (l *lexer) tagToken(byLine bool, closer string) {
	rest := l.source[l.at:]
	switch c := rest[0]; {
	case c == '\'' || c == '"':
		l.quoted(byLine, closer)
	case isDigit(c):
		l.emit(TokenNumber, l.at+numberLength(rest, strings.HasSuffix(l.source[:l.at], ".")))
	case len(rest) > 1 && (rest[1] == '=' && strings.IndexByte("=!<>", c) >= 0 || rest[1] == c && (c == '*' || c == '/')):
		l.emit(TokenOperator, l.at+2)
	case strings.IndexByte("().,=|[]{}:~+-*/%<>", c) >= 0:
		l.emit(TokenOperator, l.at+1)
	default:
		if length := nameLength(rest); length > 0 {
			l.emit(TokenName, l.at+length)
			return
		}
		_, size := utf8.DecodeRuneInString(rest)
		l.emit(TokenInvalid, l.at+size)
	}
}

func (l *lexer) quoted(byLine bool, closer string) {
	quote, at := l.source[l.at], l.at+1
	for ; at < len(l.source) && (!byLine || l.source[at] != '\n'); at++ {
		switch l.source[at] {
		case '\\':
			at++
		case quote:
			l.emit(TokenString, at+1)
			return
		}
	}
	content, _, _ := strings.Cut(l.source[l.at:min(at, len(l.source))], closer)
	l.emitUnclosed(TokenString, l.at+len(strings.TrimRight(content, ") \r")))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func nameLength(s string) int {
	for at, r := range s {
		if r != '_' && !unicode.IsLetter(r) && (at == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r)) {
			return at
		}
	}
	return len(s)
}

// numberLength measures a number. After a dot it is an index, as in pair.0.1, and has no fraction.
func numberLength(s string, afterDot bool) int {
	span := func(at int, digits string) int { return len(s) - len(strings.TrimLeft(s[at:], digits)) }
	const decimal = "0123456789_"
	if len(s) > 2 && s[0] == '0' && strings.IndexByte("xXoObB", s[1]) >= 0 {
		return span(2, decimal+"abcdefABCDEF")
	}
	at := span(0, decimal)
	if afterDot {
		return at
	}
	if at+1 < len(s) && s[at] == '.' && isDigit(s[at+1]) {
		at = span(at+1, decimal)
	}
	if at < len(s) && s[at]|0x20 == 'e' {
		if exponent := skipSign(s, at+1); exponent < len(s) && isDigit(s[exponent]) {
			at = span(exponent, decimal)
		}
	}
	return at
}
