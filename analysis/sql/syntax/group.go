package syntax

// groupBy reads what follows the word GROUP.
func (p *parser) groupBy(body *Select) {
	p.acceptRare("and", "order")
	p.expect("by")
	body.Grouped = true
	if p.atGroupAll() {
		all := p.tok.Span
		word := p.take()
		// Before keys, ALL only says that repeated groupings are kept.
		body.GroupByAll = !p.startsOperand() || p.word == "with" || p.tok.Kind == TokenHole
		p.rareIf(word != "all" || !body.GroupByAll)
		if body.GroupByAll && word == "all" && p.tok.Kind != TokenHole {
			p.usesAt(GroupByAll, all)
		}
	}
	if !body.GroupByAll {
		if p.word == "distinct" && !p.keywordIsName() {
			p.skipRare(1)
		}
		body.GroupBy = concat(body.GroupBy, p.groupKeys())
	}
	p.groupModifiers(body)
}

func (p *parser) atGroupAll() bool {
	isAll := p.word == "all" || p.word == "*" || p.word == "auto" && p.grammar.Reserved("auto")
	return isAll && (!continuesOperand(p.peek(1)) || p.peek(1) == ")")
}

func (p *parser) groupModifiers(body *Select) {
	if p.at("grouping", "sets", "(") {
		p.rare()
		body.GroupBy = append(body.GroupBy, p.groupKey())
	}
	if p.word == "with" && p.peekIs(1, OpRollup, OpCube) {
		p.usesAt(WithRollup, p.coming(2))
		p.next()
		body.GroupWith, p.tree.Shorthand = p.take(), true
	}
}

func (p *parser) groupKeys() []Expr {
	list := p.exprs.begin()
	for more := true; more; more = !p.endsUnclosedCTE() && p.comma(TrailingCommas) {
		p.exprs.add(p.groupKey())
		p.acceptRare("with", "(", "distributed_agg", ")")
	}
	return p.exprs.end(list)
}

func (p *parser) groupKey() Expr {
	start, op := p.start(), p.word
	switch {
	case op == "grouping" && p.at("grouping", "sets", "("):
		op = OpGroupingSets
		p.usesAt(GroupingSets, p.coming(2))
		p.skip(2)
	case (op == OpRollup || op == OpCube) && p.peek(1) == "(":
		p.next()
	default:
		return p.expr()
	}
	defer p.leave()
	open := p.pos
	p.next()
	var keys []Expr
	if p.enter() && p.word != ")" {
		keys = p.groupKeys()
	}
	p.close(open)
	return p.op(start, op, keys...)
}
