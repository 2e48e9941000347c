package syntax

// startsOperand reports whether an expression could start at the current token.
func (p *parser) startsOperand() bool {
	switch p.tok.Kind {
	case TokenWord:
		return !p.atKeyword()
	case TokenSymbol:
		return p.peekIs(0, "(", "[", "{", "-", "*")
	}
	return p.tok.Kind != tokenEnd
}

func (p *parser) primary() Expr {
	switch p.tok.Kind {
	case TokenWord:
		return p.wordPrimary()
	case TokenQuotedName:
		return p.nameOrCall()
	case TokenHole:
		if p.peek(1) == "." || p.peek(1) == "(" && p.touches(1) {
			return p.nameOrCall()
		}
		return p.hole()
	case TokenString:
		if p.peek(1) == "." && p.word[0] == '"' && p.isQuotedAlias() {
			return p.nameOrCall()
		}
		return p.stringLiteral()
	case TokenNumber:
		return p.literal(LitNumber)
	case TokenParam:
		return p.literal(LitParam)
	}
	return p.symbolPrimary()
}

func (p *parser) symbolPrimary() Expr {
	start := p.start()
	switch p.word {
	case "(":
		return p.bracketed()
	case "[":
		p.uses(BracketArray)
		return p.array(start, "", false)
	case "{":
		return p.braces(start, false)
	case "*":
		if p.at("*", "columns", "(") {
			p.next()
			return p.unknown(start, p.columns())
		}
		return p.star(start, p.stars.New(Star{}))
	case "?", ":", "@", "#":
		if p.word == "?" || p.touches(1) && p.continuesParameter(1) {
			return p.parameter()
		}
	}
	return p.missingOperand()
}

func (p *parser) wordPrimary() Expr {
	if expr := p.keywordPrimary(); expr != nil {
		return expr
	}
	if p.atKeyword() && !p.keywordIsName() && !p.keywordIsFunction() {
		return p.missingOperand()
	}
	if p.atTypedLiteral() {
		return p.typedLiteral()
	}
	return p.nameOrCall()
}

// keywordIsFunction covers BigQuery's a[OFFSET(0)] and ClickHouse's and(a, b).
func (p *parser) keywordIsFunction() bool {
	if p.peek(1) != "(" {
		return false
	}
	return !p.isReservedHere() || p.word == "offset" || p.has(OperatorCalls) && p.touches(1) && p.peekIs(0, "and", "or", "in")
}

// keywordPrimary reads an expression that starts with a keyword. It returns nil if the current word starts none.
func (p *parser) keywordPrimary() Expr {
	start := p.start()
	switch p.word {
	case "null":
		if p.peek(1) != "." {
			return p.literal(LitNull)
		}
	case "true", "false":
		if p.peek(1) != "." {
			return p.literal(LitBool)
		}
	case "case":
		if p.atCase() {
			return p.caseExpr()
		}
	case "interval":
		if p.atInterval() {
			return p.interval()
		}
	case "exists":
		if p.peek(1) == "(" && (p.atQuery(2) || p.peek(2) == "(") {
			p.next()
			return p.op(start, OpExists, p.bracketed())
		}
	case "array", "struct", "range":
		return p.constructor()
	case "map":
		if p.peek(1) == "{" {
			p.skipRare(1)
			return p.braces(start, true)
		}
	case "collation":
		if p.acceptAll("collation", "for", "(") {
			p.skip(-1)
			return p.unknown(start, p.bracketed())
		}
	case "next":
		if p.at("next", "value", "for") {
			p.expectRule("next_value")
			return p.unknown(start)
		}
	case "with":
		if p.peek(1) == "(" && p.peek(3) == "as" {
			return p.let()
		}
	case "columns":
		if p.peek(1) == "(" {
			return p.columns()
		}
	}
	return nil
}

// let reads BigQuery's WITH(a AS x, result).
func (p *parser) let() Expr {
	start, open := p.start(), p.pos+1
	let := &Let{}
	p.skip(2)
	for p.peek(1) == "as" {
		let.Names = append(let.Names, p.takeIdent())
		p.next()
		let.Values = append(let.Values, p.expr())
		p.expect(",")
	}
	let.Result, p.tree.Shorthand = p.expr(), true
	p.close(open)
	return finish(p, start, let)
}

// bracketed reads a subquery, a row, or an expression in brackets.
func (p *parser) bracketed() Expr {
	start, open := p.start(), p.pos
	if p.atQuery(1) || p.atDescription(1) {
		return p.subquery()
	}
	p.next()
	inner, list := p.start(), p.exprs.begin()
	row := p.word == ")"
	for more := !row; more; more = p.comma(TrailingRowComma) {
		p.exprs.add(p.element())
		row = row || p.word == ","
	}
	if row {
		p.close(open)
		return finish(p, start, p.ops.New(Op{Args: p.exprs.end(list), Op: OpRow}))
	}
	expr := p.exprs.pop()
	if first, isBody := expr.(Body); isBody && p.continuesQuery() {
		expr = p.longerQuery(inner, first)
	}
	expr.place().Parens++
	p.close(open)
	return expr
}

// element reads one expression of a list in brackets, with the holes that touch it.
func (p *parser) element() Expr {
	if !p.has(JSONArrows) && p.lambdaLen(false) > 0 {
		return p.argument("")
	}
	start := p.start()
	expr := p.withHoles(start, p.binary(precLowest))
	if p.word == "as" && p.has(ArgumentAliases) {
		return p.named(start, expr)
	}
	return expr
}

// withHoles joins to an expression, which starts there, the holes after it and what follows them with no comma between.
func (p *parser) withHoles(start int32, expr Expr) Expr {
	if !p.tree.Holes {
		return expr
	}
	list := p.exprs.begin()
	p.exprs.add(expr)
	for p.tok.Kind == TokenHole || p.ahead(-1).Kind == TokenHole && p.startsOperand() {
		p.exprs.add(p.binary(precLowest))
	}
	if len(p.exprs.stack) == list+1 {
		return p.exprs.pop()
	}
	return p.unknown(start, p.exprs.end(list)...)
}
