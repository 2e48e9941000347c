package syntax

import "strings"

func (p *parser) literal(kind LiteralKind) *Literal {
	literal := p.literals.New(Literal{At: At{Span: p.tok.Span}, Kind: kind, Text: p.tok.Span.In(p.src)})
	p.next()
	return literal
}

// stringLiteral reads a string and those that continue it.
func (p *parser) stringLiteral() *Literal {
	first := p.stringPiece()
	for last := first; p.tok.Kind == TokenString && (p.has(AdjacentStrings) || p.has(ContinuedStrings) && p.startsLine(0)); {
		last.Next = p.stringPiece()
		last = last.Next
	}
	if p.word == "uescape" && p.ahead(1).Kind == TokenString {
		p.skipRare(2)
	}
	return finish(p, first.Span.Start, first)
}

func (p *parser) stringPiece() *Literal {
	prefix := p.word[:strings.IndexAny(p.word, `'"$`)]
	kind := LitString
	if strings.ContainsAny(prefix, "xb") {
		kind = LitBytes
	}
	literal := p.literal(kind)
	quoted := literal.Text[len(prefix):]
	literal.Prefix, literal.Text = prefix, p.stringBody(quoted)
	literal.Quote = quoted[:(len(quoted)-len(literal.Text))/2]
	return literal
}

// parameter reads ?, ?1, :name, @name, @@name or #1.
func (p *parser) parameter() *Literal {
	start := p.start()
	p.next()
	for p.touches(0) && p.continuesParameter(0) {
		p.next()
	}
	at := p.from(start)
	return p.literals.New(Literal{At: at, Kind: LitParam, Text: at.Span.In(p.src)})
}

func (p *parser) continuesParameter(offset int) bool {
	return p.isName(offset) || p.ahead(offset).Kind == TokenNumber || p.ahead(offset).Kind == TokenParam || p.peek(offset) == "@"
}

func (p *parser) atTypedLiteral() bool {
	next := p.ahead(1).Kind
	if next == TokenString {
		return !p.has(LooseTypes) && (isTypeWord(p.word) || p.has(AnyTypeLiterals) && !p.startsLine(1)) && !p.atStringAlias()
	}
	if !isTypeWord(p.word) {
		return false
	}
	switch next {
	case TokenWord:
		hasZone := p.peek(2) == "time" && p.peek(3) == "zone" && p.peek(1) != "at"
		return hasZone || p.peekIs(1, "precision", "varying") && p.ahead(2).Kind == TokenString
	case TokenHole:
		return !p.startsLine(1)
	}
	hasLength := p.peek(1) == "(" && p.ahead(2).Kind == TokenNumber && p.peek(3) == ")"
	return hasLength && (p.ahead(4).Kind == TokenString && !p.has(EqualsAliases) || p.peek(5) == "time" && p.peek(4) != "at")
}

// atStringAlias reports whether the string after the current word names it, in an engine that has no typed literals.
func (p *parser) atStringAlias() bool {
	if !p.has(StringAliases) || !p.lacks(TypedLiteral) {
		return false
	}
	return p.peekIs(-1, ",", "select", "distinct") && p.peekIs(2, ",", "from")
}

func (p *parser) typedLiteral() Expr {
	start := p.start()
	p.usesAt(TypedLiteral, p.coming(2))
	cast := Cast{Type: p.typeName(), Form: CastLiteral}
	// A cast after the string applies to the whole literal.
	if p.tok.Kind == TokenString {
		cast.Expr = p.stringLiteral()
	} else {
		cast.Expr = p.binary(precUnary)
	}
	return finish(p, start, p.casts.New(cast))
}
