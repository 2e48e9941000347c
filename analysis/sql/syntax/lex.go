package syntax

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"runnel/analysis/text"
)

// Token is a word, a literal, a symbol or a comment.
type Token struct {
	Span text.RenderedSpan
	Kind TokenKind
	// Unclosed says that the text ended inside the string, quoted name or comment.
	Unclosed bool
}

// TokenKind is the kind of a Token.
type TokenKind uint8

// The kinds of token.
const (
	tokenEnd TokenKind = iota
	// TokenWord is a keyword or a bare name.
	TokenWord
	TokenQuotedName
	// TokenHole is a word that holds a template's hole.
	TokenHole
	TokenString
	TokenNumber
	// TokenParam is $1, $name or ${name}.
	TokenParam
	// TokenSymbol is an operator, a bracket, punctuation, or a character that means nothing.
	TokenSymbol
	TokenComment
)

// Lex yields every token of src, comments included. Only white space lies between them.
func Lex(src string, g *Grammar) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		l := newLexer(src, readingOf(g))
		for token := l.next(); token.Kind != tokenEnd && yield(token); token = l.next() {
		}
	}
}

// Split returns the statements that semicolons separate, each from its first token to its last, less comments at its ends.
func Split(src string, g *Grammar) []text.RenderedSpan {
	var statements []text.RenderedSpan
	inside := false
	for token := range Lex(src, g) {
		switch {
		case token.Kind == TokenComment:
		case token.Span.In(src) == ";":
			inside = false
		case inside:
			statements[len(statements)-1].End = token.Span.End
		default:
			statements, inside = append(statements, token.Span), true
		}
	}
	return statements
}

// Compact writes src without its comments and layout: the tokens with one space between them, and bare words in
// lower case unless the dialect tells cases apart.
func Compact(src string, g *Grammar) string {
	var compact strings.Builder
	for token := range Lex(src, g) {
		if token.Kind == TokenComment {
			continue
		}
		if compact.Len() > 0 {
			compact.WriteByte(' ')
		}
		word := token.Span.In(src)
		if token.Kind == TokenWord && g.Case != Sensitive {
			word = strings.ToLower(word)
		}
		compact.WriteString(word)
	}
	return compact.String()
}

// reading is a grammar less the features that are set aside.
type reading struct {
	grammar  *Grammar
	features Features
}

func readingOf(g *Grammar) reading {
	if g.IsUnion() {
		return reading{g, g.Features.without(contested)}
	}
	return reading{g, g.Features}
}

func (s *reading) has(feature Feature) bool { return s.features.has(feature) }

type lexer struct {
	reading
	src      string
	pos      int
	holes    bool
	unclosed bool
	// afterDot says that the last token was a dot, after which digits start a name or a tuple's index.
	afterDot bool
	// previous is the last token that was no comment.
	previous Token
}

func newLexer(src string, s reading) lexer {
	return lexer{reading: s, src: src, holes: holdsHole(src)}
}

func (l *lexer) next() Token {
	l.skipSpace()
	start := l.pos
	if start == len(l.src) {
		return Token{Span: text.RenderedSpanOf(start, start)}
	}
	l.unclosed = false
	kind := l.scan()
	l.afterDot = kind == TokenSymbol && l.src[start] == '.'
	token := Token{text.RenderedSpanOf(start, l.pos), kind, l.unclosed}
	if kind != TokenComment {
		l.previous = token
	}
	return token
}

func (l *lexer) skipSpace() {
	for l.pos < len(l.src) {
		if c := l.src[l.pos]; c <= ' ' {
			l.pos++
		} else if size := wideSpace(l.src[l.pos:]); size > 0 {
			l.pos += size
		} else {
			return
		}
	}
}

// wideSpace is the size of the non-ASCII space that starts s, as pasted text often holds, or 0.
func wideSpace(s string) int {
	if s[0] < utf8.RuneSelf {
		return 0
	}
	if r, size := utf8.DecodeRuneInString(s); unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' {
		return size
	}
	return 0
}

// peek is the byte at an offset from the current one, or 0 past the end.
func (l *lexer) peek(offset int) byte {
	if l.pos+offset < len(l.src) {
		return l.src[l.pos+offset]
	}
	return 0
}

func (l *lexer) scan() TokenKind {
	switch c := l.src[l.pos]; {
	case isDigit(c), c == '.' && isDigit(l.peek(1)) && !l.followsOperand():
		return l.number()
	case c == '$':
		return l.dollar()
	case wordBytes[c], c == '#' && l.has(HashNames):
		return l.word()
	case c == '\'', c == '"' && !l.has(DoubleQuotedNames):
		return l.string(l.has(BackslashEscapes))
	case c == '"', c == '`':
		l.quoted(c, l.has(BackslashInNames))
		return TokenQuotedName
	case c == '[' && l.has(BracketNames):
		l.quoted(']', false)
		return TokenQuotedName
	case l.comment(c):
		return TokenComment
	}
	l.symbol()
	return TokenSymbol
}

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isLetter(byte(c)) || isDigit(byte(c)) || c == '_' || c == '$' || c >= utf8.RuneSelf
	}
	return table
}()

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (l *lexer) followsOperand() bool {
	return l.pos > 0 && (wordBytes[l.src[l.pos-1]] || strings.IndexByte(")]`\"", l.src[l.pos-1]) >= 0)
}

func (l *lexer) skipWord() {
	src, pos := l.src, l.pos
	for pos < len(src) && wordBytes[src[pos]] && (src[pos] < utf8.RuneSelf || wideSpace(src[pos:]) == 0) {
		pos++
	}
	l.pos = pos
}

func (l *lexer) word() TokenKind {
	start := l.pos
	l.skipWord()
	for l.has(HashNames) && (l.peek(0) == '#' || l.peek(0) == '@') {
		l.pos++
		l.skipWord()
	}
	if l.pos-start <= 2 && !l.afterDot && l.prefixedString(l.src[start:l.pos]) {
		return TokenString
	}
	isUnicodePrefix := l.pos-start == 1 && l.src[start]|0x20 == 'u' && l.peek(0) == '&'
	if isUnicodePrefix && l.peek(1) == '"' && l.has(DoubleQuotedNames) {
		l.pos++
		l.quoted('"', false)
		return TokenQuotedName
	}
	if l.passedHole(start) {
		return l.holeLessKeyword(start)
	}
	return TokenWord
}

// passedHole reports whether the text read since start holds a hole.
func (l *lexer) passedHole(start int) bool { return l.holes && holdsHole(l.src[start:l.pos]) }

func (l *lexer) number() TokenKind {
	start := l.pos
	if l.peek(0) == '0' && !l.afterDot && l.radixFollows() {
		l.skipWord()
		if l.passedHole(start) {
			return TokenHole
		}
		return TokenNumber
	}
	l.skipDigits()
	if !l.afterDot {
		l.skipFraction()
	}
	end := l.pos
	l.skipWord()
	switch {
	case l.pos == end:
	case l.passedHole(start):
		return TokenHole
	case !l.afterDot && l.has(DigitNames) && isNumberSuffix(l.src[end:l.pos]):
	case l.afterDot || l.has(DigitNames) && !strings.Contains(l.src[start:end], "."):
		return TokenWord
	default:
		l.pos = end
	}
	return TokenNumber
}

// radixFollows reports whether the current 0 starts 0x, 0b or 0o. In a = 0or b, the letter starts a keyword.
func (l *lexer) radixFollows() bool {
	radix := l.peek(1) | 0x20
	return radix == 'x' || (radix == 'b' || radix == 'o') && !isLetter(l.peek(2))
}

func isNumberSuffix(s string) bool {
	return len(s) == 1 && strings.ContainsAny(s, "lsydfLSYDF") || strings.EqualFold(s, "bd")
}

func (l *lexer) skipDigits() {
	for isDigit(l.peek(0)) || l.peek(0) == '_' && isDigit(l.peek(1)) {
		l.pos++
	}
}

func (l *lexer) skipFraction() {
	if l.peek(0) == '.' {
		l.pos++
		l.skipDigits()
	}
	if sign := l.peek(1); l.peek(0)|0x20 == 'e' && (isDigit(sign) || (sign == '+' || sign == '-') && isDigit(l.peek(2))) {
		l.pos += 2
		l.skipDigits()
	}
}

// longSymbols are ordered so that the first match is the longest.
var longSymbols = []string{
	"::", "<>", "!=", ">=", "<=>", "<=", "||", "=>", "->>", "->", ":=", "==", "|>", "<<", ">>>", ">>", "**", "//", "^=", "!<", "!>",
}

const operatorBytes = "+-*/<>=~!@#%^&|?"

func (l *lexer) symbol() {
	c := l.src[l.pos]
	if c == ',' || c == '(' || c == ')' || c == '.' || l.peek(1) == ' ' {
		l.pos++
		return
	}
	if c != ':' && l.has(CustomOperators) {
		l.pos += customOperatorLen(l.src[l.pos:])
		return
	}
	for _, symbol := range longSymbols {
		if strings.HasPrefix(l.src[l.pos:], symbol) {
			l.pos += len(symbol)
			return
		}
	}
	l.pos++
}

// customOperatorLen follows PostgreSQL: an operator stops at a comment, and ends in + or - only when it holds
// a character that the standard's operators lack. Its length is bounded as a name's is.
func customOperatorLen(s string) int {
	const maxLen = 63
	n := 0
	for n < min(len(s), maxLen) && strings.IndexByte(operatorBytes, s[n]) >= 0 &&
		!strings.HasPrefix(s[n:], "--") && !strings.HasPrefix(s[n:], "/*") {
		n++
	}
	if !strings.ContainsAny(s[:n], "~!@#%^&|?") {
		n = len(strings.TrimRight(s[:n], "+-"))
	}
	return max(n, 1)
}
