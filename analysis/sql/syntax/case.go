package syntax

func (p *parser) caseExpr() Expr {
	start, keyword := p.start(), p.tok.Span
	p.next()
	p.cases++
	node := &Case{}
	if p.word != "when" {
		node.Operand = p.withHoles(p.expr())
	}
	if p.word != "when" && p.ahead(-1).Kind != TokenHole {
		p.expected("WHEN")
	}
	list := p.exprs.begin()
	for p.accept("when") {
		p.exprs.add(p.whenCondition())
		p.expect("then")
		p.exprs.add(p.withHoles(p.expr()))
	}
	branches := p.exprs.stack[list:]
	node.When, node.Then = p.exprs.Take(len(branches)/2), p.exprs.Take(len(branches)/2)
	for i := range node.When {
		node.When[i], node.Then[i] = branches[2*i], branches[2*i+1]
	}
	p.exprs.stack = p.exprs.stack[:list]
	if p.accept("else") {
		node.Else = p.withHoles(p.expr())
	}
	p.cases--
	switch {
	case p.accept("end"):
	case p.word == "," && p.peek(1) == "when", p.word == "," && p.peek(1) == "else", p.word == "," && p.peek(1) == "end":
		p.report(p.tok.Span, "Unexpected comma in a CASE", "The branches of a CASE take no commas.")
	case p.word == "as" || endsOperand(p.word) || p.atClause():
		p.report(keyword, "CASE has no END", "Add END before "+p.found()+".")
	default:
		p.expected("WHEN, ELSE or END")
	}
	node.At = p.from(start)
	return node
}

func (p *parser) whenCondition() Expr {
	condition := p.withHoles(p.expr())
	if p.word != "," || !p.has(ConnectBy) {
		return condition
	}
	p.next()
	return p.op(condition.Extent().Start, OpUnknown, append(p.exprList(), condition)...)
}
