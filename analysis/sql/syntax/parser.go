package syntax

import (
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
	pos    int
	tok    Token
	word   string
	tree   *Tree
	recovery
	depth, links int
	*arena
}

var tokenBuffers = sync.Pool{New: func() any { return new([]Token) }}

func newParser(src string, s reading, memory *arena) *parser {
	p := &parser{arena: memory, reading: s, src: src, lower: lowerASCII(src), tree: &Tree{arena: memory}, buffer: tokenBuffers.Get().(*[]Token)}
	p.respelledAt = -1
	tokens := (*p.buffer)[:0]
	l := newLexer(src, s)
	for {
		token := l.next()
		if token.Unclosed {
			p.unclosedToken = token
		}
		if token.Kind == TokenComment {
			continue
		}
		if tokens = append(tokens, token); token.Kind == tokenEnd {
			break
		}
	}
	p.tokens, p.tree.Holes = tokens, l.holes
	if s.has(StatementPipes) && strings.Contains(src, "->>") {
		p.readPipesAsSemicolons()
	}
	p.seek(0)
	return p
}

// readPipesAsSemicolons lets every rule that stops at the end of a statement stop at a ->> that leads to another.
func (p *parser) readPipesAsSemicolons() {
	lower := []byte(p.lower)
	for i, token := range p.tokens {
		if token.Span.In(p.src) == "->>" && p.tokens[i+1].Kind == TokenWord {
			lower[token.Span.Start], p.tokens[i].Span.End = ';', token.Span.Start+1
		}
	}
	p.lower = string(lower)
}

func (p *parser) release() {
	*p.buffer = p.tokens
	tokenBuffers.Put(p.buffer)
}

func lowerASCII(s string) string {
	var lower strings.Builder
	lower.Grow(len(s))
	var chunk [256]byte
	for s != "" {
		n := copy(chunk[:], s)
		for i, c := range chunk[:n] {
			if c-'A' <= 'Z'-'A' {
				chunk[i] = c | 0x20
			}
		}
		lower.Write(chunk[:n])
		s = s[n:]
	}
	return lower.String()
}

func (p *parser) seek(pos int) {
	p.pos = min(pos, len(p.tokens)-1)
	p.tok, p.word = p.tokens[p.pos], p.peek(0)
}

func (p *parser) next() { p.seek(p.pos + 1) }

func (p *parser) skip(count int) { p.seek(p.pos + count) }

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

// touches reports whether the token at an offset starts where the one before it ends.
func (p *parser) touches(offset int) bool {
	return p.ahead(offset).Span.Start == p.ahead(offset-1).Span.End
}

// startsLine reports whether a line break comes between the current token and the one before.
func (p *parser) startsLine() bool {
	return p.pos > 0 && strings.ContainsAny(p.src[p.ahead(-1).Span.End:p.tok.Span.Start], "\r\n")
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
	for _, word := range words {
		if p.accept(word) {
			return true
		}
	}
	return false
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

func (p *parser) start() int32 { return p.tok.Span.Start }

// from is the place from start to the end of the last token read.
func (p *parser) from(start int32) At {
	end := start
	if p.pos > 0 {
		end = max(start, p.tokens[p.pos-1].Span.End)
	}
	return At{text.RenderedSpan{Start: start, End: end}}
}

// here is the empty place at the current token.
func (p *parser) here() At { return At{text.RenderedSpan{Start: p.start(), End: p.start()}} }

// isName reports whether the token at an offset could be a name, keywords aside.
func (p *parser) isName(offset int) bool {
	kind := p.ahead(offset).Kind
	return kind == TokenWord || kind == TokenQuotedName || kind == TokenHole
}

// isQuotedAlias reports whether the current token is a string that the dialect, or a setting of it, takes for a name.
func (p *parser) isQuotedAlias() bool {
	return p.tok.Kind == TokenString && (p.has(StringAliases) || p.word[0] == '"' && p.has(LooseKeywords))
}

// takeIdent reads the current token as a name, whatever it is.
func (p *parser) takeIdent() Ident {
	ident := Ident{Name: p.tok.Span.In(p.src), Span: p.tok.Span, Hole: p.tok.Kind == TokenHole}
	switch p.tok.Kind {
	case TokenQuotedName:
		ident.Name, ident.Quoted = p.nameBody(ident.Name), true
	case TokenString:
		ident.Name, ident.Quoted = p.stringBody(ident.Name), true
	}
	if ident.Quoted && p.tree.Holes {
		_, ident.Hole = text.FindHole(ident.Name)
	}
	p.next()
	return ident
}

// ident reads a name at a place where nothing else can stand, so that any keyword will do unless it starts a clause.
func (p *parser) ident(what string) Ident {
	if p.isName(0) && (!p.atKeyword() || endsOperand(p.peek(1)) || p.peek(1) == "from") || p.isQuotedAlias() {
		return p.takeIdent()
	}
	p.expected(what)
	return Ident{}
}

// identList reads names in brackets.
func (p *parser) identList() []Ident {
	open := p.pos
	if !p.expect("(") {
		return nil
	}
	list := p.idents.begin()
	for more := p.word != ")"; more; more = p.comma(TrailingCommas) {
		name := p.ident("a column name")
		for p.accept(".") {
			name = p.ident("a column name")
		}
		p.idents.add(name)
	}
	p.close(open)
	return p.idents.end(list)
}

// comma moves past a list's comma and reports whether another item follows.
// A comma at the end of the list is an error unless the dialect has one of the features.
func (p *parser) comma(trailing Feature) bool {
	if !p.accept(",") {
		return false
	}
	for p.word == "," {
		p.report(p.tok.Span, "Two commas in a row", "Remove one, or write the missing item between them.")
		p.next()
	}
	if !p.endsList() {
		return true
	}
	if !p.has(trailing) {
		p.report(p.ahead(-1).Span, "Trailing comma before "+p.found(), "Remove the comma, or add the missing item after it.")
	}
	return false
}

func (p *parser) endsList() bool {
	return p.atCloser() || p.tok.Kind == TokenWord && p.atClause() && !p.keywordIsName()
}

// atCloser reports whether the current token ends a bracket, a statement or the text.
func (p *parser) atCloser() bool { return isCloser(p.word) }

func isCloser(word string) bool {
	switch word {
	case ")", "]", "}", ";", "", "|>":
		return true
	}
	return false
}

// exprList reads expressions with commas between them.
func (p *parser) exprList() []Expr {
	list := p.exprs.begin()
	for more := true; more; more = p.comma(TrailingCommas) {
		p.exprs.add(p.expr())
	}
	return p.exprs.end(list)
}

func (p *parser) op(start int32, op string, args ...Expr) *Op {
	return p.ops.New(Op{At: p.from(start), Op: op, Args: p.exprs.of(args...)})
}

// and joins two conditions, of which the first may be nil.
func (p *parser) and(left, right Expr) Expr {
	if left == nil {
		return right
	}
	if chain, isOp := left.(*Op); isOp && chain.Op == OpAnd {
		chain.Args, chain.Span = append(chain.Args, right), chain.Span.Cover(right.Extent())
		return chain
	}
	return p.op(left.Extent().Start, OpAnd, left, right)
}

func (p *parser) hole() *Hole {
	hole := &Hole{At{p.tok.Span}, p.holeIndex()}
	p.next()
	return hole
}

// bad reports that something is missing and returns the node that stands for it.
func (p *parser) bad(what string) *Bad {
	p.expected(what)
	return &Bad{p.here()}
}
