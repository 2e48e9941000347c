package syntax

// atInterval tells INTERVAL 1 DAY from a column named interval.
func (p *parser) atInterval() bool {
	switch next := p.peek(1); p.ahead(1).Kind {
	case TokenWord, TokenQuotedName:
		return !p.keywordAt(1) && !continuesOperand(next) && next != "rows" && next != "range" && next != "not" && !isPatternWord(next) &&
			!endsOperand(p.peek(2)) && !isReserved(p.peek(2))
	case TokenSymbol:
		return next == "(" || next == "-" || next == "+"
	}
	return p.ahead(1).Kind != tokenEnd
}

func (p *parser) interval() Expr {
	start, word := p.start(), p.tok.Span
	p.next()
	if p.word == "(" && p.peek(2) == ")" && p.ahead(3).Kind == TokenString {
		p.skipBrackets()
	}
	var amount Expr
	quoted := p.tok.Kind == TokenString && (p.peek(1) != "::" || isTimeUnit(p.peek(3)))
	if quoted && p.peek(1) != "::" {
		amount = p.stringLiteral()
	} else {
		signed := p.word == "-" || p.word == "+"
		amount = p.binary(precPattern)
		if signed && !p.isName(0) || signed && p.atKeyword() {
			// With no unit, this was a sum of a column named interval.
			column := &Name{At{word}, p.idents.of(Ident{Name: word.In(p.src), Span: word})}
			return p.op(start, OpUnknown, column, amount)
		}
	}
	to := p.types.New(Type{At: At{word}, Name: "interval"})
	if !quoted && !isTimeUnit(p.word) && p.isName(0) && !p.atKeyword() && p.word != "preceding" && p.word != "following" {
		to.Unit = p.word
		p.next()
	}
	p.intervalUnits(to)
	// Spark's INTERVAL 1 YEAR 2 MONTHS.
	for (p.tok.Kind == TokenNumber || p.tok.Kind == TokenString) && isTimeUnit(p.peek(1)) {
		p.skip(2)
	}
	return p.cast(start, amount, to, false, CastInterval)
}

// intervalUnits reads DAY, or DAY(3) TO SECOND.
func (p *parser) intervalUnits(t *Type) {
	for more := isTimeUnit(p.word); more; more = p.word == "to" && isTimeUnit(p.peek(1)) && p.accept("to") {
		if t.Unit == "" {
			t.Unit = p.word
		} else {
			t.ToUnit = p.word
		}
		if p.next(); p.word == "(" && p.ahead(1).Kind == TokenNumber {
			p.skipBrackets()
		}
	}
}
