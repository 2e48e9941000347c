package syntax

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/text"
)

// parser is a recursive descent over a text's tokens. It never backtracks.
type parser struct {
	reading
	src string
	// lower is src with its ASCII letters in lower case. Keywords and symbols are compared as slices of it;
	// a quoted token keeps its quotes there, so it equals none of them.
	lower  string
	tokens []Token
	buffer *[]Token
	cursor
	tree *Tree
	recovery
	depth, links int
	// angles is how many < of types are open, and angleEnd is the end of the last > that was cut from a longer token.
	angles   int
	angleEnd int32
	// zoneAllowed says that the token is in EXTRACT or in the FORMAT of a cast, which take AT TIME ZONE in every engine.
	zoneAllowed bool
	*arena
}

// cursor is the current token, its index and its text in lower case.
type cursor struct {
	pos  int
	tok  Token
	word string
}

var tokenBuffers = sync.Pool{New: func() any { return new([]Token) }}

func newParser(src string, s reading, memory *arena) *parser {
	p := &parser{arena: memory, reading: s, src: src, lower: lowerASCII(src), buffer: tokenBuffers.Get().(*[]Token)}
	p.tree = &Tree{arena: memory, reading: s}
	p.respelledAt, p.failedAt, p.rarities = -1, -1, p.rarities[:0]
	p.readTokens()
	if s.has(StatementPipes) && strings.Contains(src, "->>") {
		p.markStatementPipes()
	}
	p.seek(0)
	return p
}

func (p *parser) readTokens() {
	tokens, comments := (*p.buffer)[:0], p.comments.begin()
	l := newLexer(p.src, p.reading)
	for {
		token := l.next()
		if token.Unclosed {
			p.unclosedToken = token
		}
		if token.Kind == TokenComment {
			p.comments.add(Comment{token.Span, token.Span.In(p.src), len(tokens), startsLine(p.src, token.Span.Start)})
			continue
		}
		tokens = append(tokens, token)
		if token.Kind == tokenEnd {
			break
		}
	}
	p.tokens, p.tree.Holes, p.tree.Comments = tokens, l.holes, p.comments.end(comments)
}

func startsLine(src string, offset int32) bool {
	for offset > 0 && (src[offset-1] == ' ' || src[offset-1] == '\t') {
		offset--
	}
	return offset == 0 || src[offset-1] == '\n' || src[offset-1] == '\r'
}

// statementPipe is what the parser reads in place of a ->> that leads to another statement.
const statementPipe = ";>>"

func (p *parser) markStatementPipes() {
	lower := []byte(p.lower)
	for i, token := range p.tokens {
		if token.Span.In(p.src) == "->>" && p.tokens[i+1].Kind == TokenWord {
			copy(lower[token.Span.Start:], statementPipe)
		}
	}
	p.lower = string(lower)
}

func (p *parser) release() {
	*p.buffer = p.tokens
	tokenBuffers.Put(p.buffer)
}

func lowerASCII(s string) string {
	same := 0
	for ; same+8 <= len(s); same += 8 {
		if eight := binary.LittleEndian.Uint64([]byte(s[same : same+8])); lowerEight(eight) != eight {
			break
		}
	}
	if rest := s[same:]; len(rest) < 8 && strings.ToLower(rest) == rest {
		return s
	}
	var lower strings.Builder
	lower.Grow(len(s))
	lower.WriteString(s[:same])
	var chunk [256]byte
	for s = s[same:]; s != ""; {
		n := copy(chunk[:], s)
		for i := 0; i < n; i += 8 {
			binary.LittleEndian.PutUint64(chunk[i:], lowerEight(binary.LittleEndian.Uint64(chunk[i:])))
		}
		lower.Write(chunk[:n])
		s = s[n:]
	}
	return lower.String()
}

// lowerEight lowers eight bytes at once. Adding to each byte's low seven bits sets its high bit if it is past a letter.
func lowerEight(bytes uint64) uint64 {
	const each, high = 0x0101010101010101, 0x8080808080808080
	low := bytes &^ high
	isUpper := (low + (0x80-'A')*each) &^ (low + (0x7f-'Z')*each) &^ bytes & high
	return bytes | isUpper>>2
}

func (p *parser) seek(pos int) {
	p.pos = min(pos, len(p.tokens)-1)
	p.tok = p.tokens[p.pos]
	p.word = p.tok.Span.In(p.lower)
	if p.pos == p.respelledAt {
		p.word = p.respelling
	}
}

func (p *parser) next() { p.seek(p.pos + 1) }

func (p *parser) skip(count int) { p.seek(p.pos + count) }

// lookAt asks a question about the token at an offset as though it were the current one.
func lookAt[T any](p *parser, offset int, ask func(*parser) T) T {
	saved := p.cursor
	p.skip(offset)
	answer := ask(p)
	p.cursor = saved
	return answer
}

// ahead is the token at an offset from the current one, which may be negative.
func (p *parser) ahead(offset int) Token {
	return p.tokens[max(0, min(p.pos+offset, len(p.tokens)-1))]
}

// peek is the text, in lower case, of the token at an offset from the current one.
func (p *parser) peek(offset int) string {
	if p.pos+offset == p.respelledAt {
		return p.respelling
	}
	return p.ahead(offset).Span.In(p.lower)
}

// peekIs reports whether the token at an offset is one of the words.
func (p *parser) peekIs(offset int, words ...string) bool {
	return slices.Contains(words, p.peek(offset))
}

// touches reports whether the token at an offset starts where the one before it ends.
func (p *parser) touches(offset int) bool {
	return p.ahead(offset).Span.Start == p.ahead(offset-1).Span.End
}

// startsLine reports whether a line break comes between the token at an offset and the one before.
func (p *parser) startsLine(offset int) bool {
	before, start := p.ahead(offset-1).Span.End, p.ahead(offset).Span.Start
	return before < start && strings.ContainsAny(p.src[before:start], "\r\n")
}

func (p *parser) accept(word string) bool {
	if p.word != word {
		return false
	}
	p.next()
	return true
}

// acceptAny moves past the current token if it is one of the words.
func (p *parser) acceptAny(words ...string) bool {
	if !slices.Contains(words, p.word) {
		return false
	}
	p.next()
	return true
}

// at reports whether the next tokens are these words.
func (p *parser) at(words ...string) bool {
	for i, word := range words {
		if p.peek(i) != word {
			return false
		}
	}
	return true
}

// acceptAll moves past the words if they come next, in order.
func (p *parser) acceptAll(words ...string) bool {
	if p.word != words[0] || !p.at(words...) {
		return false
	}
	p.skip(len(words))
	return true
}

func (p *parser) expect(word string) bool {
	if p.accept(word) {
		return true
	}
	p.expected(display(word))
	return false
}

// take returns the current word and moves past it.
func (p *parser) take() string {
	word := p.word
	p.next()
	return word
}

func (p *parser) start() int32 { return p.tok.Span.Start }

// from is the place from start to the end of the last token read.
func (p *parser) from(start int32) At {
	end := start
	if p.pos > 0 {
		end = max(start, p.tokens[p.pos-1].Span.End, p.angleEnd)
	}
	return At{Span: text.RenderedSpan{Start: start, End: end}}
}

// here is the empty place at the current token.
func (p *parser) here() At { return At{Span: text.RenderedSpan{Start: p.start(), End: p.start()}} }

// coming covers the next tokens.
func (p *parser) coming(count int) text.RenderedSpan {
	return p.tok.Span.Cover(p.ahead(count - 1).Span)
}

// inCaseOf writes a keyword in the letter case of the text that it will replace.
func (p *parser) inCaseOf(span text.RenderedSpan, keyword string) string {
	if span.In(p.src) != span.In(p.lower) {
		return strings.ToUpper(keyword)
	}
	return keyword
}

func (p *parser) op(start int32, op string, args ...Expr) *Op {
	return finish(p, start, p.ops.New(Op{Op: op, Args: p.exprs.of(args...)}))
}

// unknown joins expressions in a way that analysis doesn't follow.
func (p *parser) unknown(start int32, args ...Expr) *Op {
	op := p.ops.New(Op{At: p.from(start), Op: OpUnknown, Args: p.exprs.of(args...)})
	p.spell(op)
	return op
}

// hole reads a hole. It leaves the node to be finished by a caller that reads more of it.
func (p *parser) hole() *Hole {
	index, _ := text.FindHole(p.word)
	hole := &Hole{At: At{Span: p.tok.Span}, Index: index, Word: p.tok.Span.In(p.src)}
	p.next()
	return hole
}

// bad reports that something is missing and returns the node that stands for it.
func (p *parser) bad(what string) *Bad {
	p.expected(what)
	return &Bad{p.here()}
}

// opaque is a node for the tokens read since start, which are kept but not analysed.
func (p *parser) opaque(start int32) *Bad {
	bad := &Bad{p.from(start)}
	p.spell(bad)
	return bad
}
