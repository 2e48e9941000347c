package syntax

// atCase tells a CASE expression from a column of that name.
func (p *parser) atCase() bool {
	if p.has(KeywordNames) && p.keywordIsName() {
		return p.peekIs(2, "when", ".") && p.isName(1)
	}
	return !continuesOperand(p.peek(1)) || p.isName(1) && p.peek(2) == "when" || p.peekIs(1, "end", "else", "from")
}

func (p *parser) caseExpr() Expr {
	start, keyword := p.start(), p.tok.Span
	outer := p.narrowDoubtInside()
	p.next()
	p.cases++
	node := p.caseNodes.New(Case{})
	if p.word != "when" {
		node.Operand = p.casePart()
	}
	if p.word != "when" && p.ahead(-1).Kind != TokenHole {
		p.expected("WHEN")
	}
	p.branches(node)
	if p.accept("else") {
		node.Else = p.casePart()
	}
	p.cases--
	switch {
	case p.accept("end"):
	case p.word == "," && p.peekIs(1, "when", "else", "end"):
		p.report(p.tok.Span, "Unexpected comma in a CASE", "The branches of a CASE take no commas.")
	case p.word == "as" || endsOperand(p.word) || p.atClause():
		p.report(keyword, "CASE has no END", "Add END before "+p.found()+".")
	default:
		p.expected("WHEN, ELSE or END")
	}
	p.widenDoubt(outer)
	return finish(p, start, node)
}

func (p *parser) casePart() Expr { return p.withHoles(p.start(), p.expr()) }

func (p *parser) branches(node *Case) {
	list := p.exprs.begin()
	for p.accept("when") {
		p.exprs.add(p.whenCondition())
		p.expect("then")
		p.exprs.add(p.casePart())
	}
	branches := p.exprs.stack[list:]
	node.When, node.Then = p.exprs.Take(len(branches)/2), p.exprs.Take(len(branches)/2)
	for i := range node.When {
		node.When[i], node.Then[i] = branches[2*i], branches[2*i+1]
	}
	p.exprs.stack = p.exprs.stack[:list]
}

func (p *parser) whenCondition() Expr {
	start := p.start()
	condition := p.casePart()
	if p.word != "," || !p.has(WhenLists) {
		return condition
	}
	p.next()
	return p.unknown(start, append([]Expr{condition}, p.exprList()...)...)
}
