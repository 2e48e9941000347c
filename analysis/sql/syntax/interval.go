package syntax

// atInterval tells INTERVAL 1 DAY from a column named interval.
func (p *parser) atInterval() bool {
	next := p.peek(1)
	switch p.ahead(1).Kind {
	case TokenWord, TokenQuotedName:
		if isTimeUnit(p.peek(2)) && !isReserved(next) && !p.peekIs(1, "between", "like") {
			return true
		}
		if !p.prefixesName() || p.peekIs(1, "rows", "range", "not") {
			return false
		}
		return !endsOperand(p.peek(2)) && !isReserved(p.peek(2))
	case TokenSymbol:
		return next == "(" || (next == "-" || next == "+") && p.unitFollows()
	}
	return next != ""
}

// unitFollows reports whether the signed amount after INTERVAL has a unit. With none, it is a sum of a column of that name.
func (p *parser) unitFollows() bool {
	const longestAmount = 200
	depth := 0
	for offset := 2; offset < longestAmount; offset++ {
		word := p.peek(offset)
		switch {
		case depth == 0 && (endsOperand(word) || isReserved(word)):
			return p.ahead(2).Kind == TokenString && offset == 3
		case depth == 0 && offset > 2 && (isTimeUnit(word) || p.ahead(offset).Kind == TokenHole):
			return true
		}
		depth += bracketDepth(word)
	}
	return true
}

func (p *parser) interval() Expr {
	start := p.start()
	p.uses(IntervalLiteral)
	to := p.types.New(Type{At: At{Span: p.tok.Span}, Name: "interval", Written: p.tok.Span.In(p.src)})
	p.next()
	if p.word == "(" && p.peek(2) == ")" && p.ahead(3).Kind == TokenString {
		p.expectRule("precision")
	}
	cast := Cast{Type: to, Form: CastInterval}
	// A cast after the string applies to the whole interval, unless a unit comes after the cast.
	if p.tok.Kind == TokenString && (p.peek(1) != "::" || !isTimeUnit(p.peek(3))) {
		cast.Expr = p.stringLiteral()
	} else {
		p.usesIf(p.tok.Kind == TokenNumber || p.tok.Kind == TokenWord, UnquotedInterval)
		cast.Expr = p.binary(precPattern)
		if !isTimeUnit(p.word) && p.isName(0) && !p.atKeyword() && !p.peekIs(0, "preceding", "following") {
			to.Unit = p.take()
			p.rare()
		}
	}
	p.intervalUnits(to)
	// Spark's INTERVAL 1 YEAR 2 MONTHS.
	for p.acceptIntervalPart() {
	}
	return finish(p, start, p.casts.New(cast))
}

// intervalUnits reads DAY, or DAY(3) TO SECOND.
func (p *parser) intervalUnits(t *Type) {
	if !isTimeUnit(p.word) {
		return
	}
	t.Unit = p.unit()
	if p.word == "to" && isTimeUnit(p.peek(1)) {
		p.next()
		t.ToUnit = p.unit()
	}
}

func (p *parser) unit() string {
	unit := p.take()
	if p.word == "(" && p.ahead(1).Kind == TokenNumber {
		p.expectRule("precision")
	}
	return unit
}

func (p *parser) acceptIntervalPart() bool {
	sign := 0
	if p.word == "-" || p.word == "+" {
		sign = 1
	}
	amount := p.ahead(sign).Kind
	// After a sign, the unit could as well be an alias: interval 1 day - 2 hours.
	if amount != TokenNumber && amount != TokenString || !isTimeUnit(p.peek(sign+1)) || sign == 1 && !p.has(SignedIntervalParts) {
		return false
	}
	p.skipRare(sign + 2)
	return true
}
