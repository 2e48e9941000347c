package syntax

// setOperatorLen is the number of words up to and including the set operator that comes next, or 0.
func (p *parser) setOperatorLen() int {
	if p.tok.Kind != TokenWord {
		return 0
	}
	n := 0
	if p.word == "inner" || p.word == "left" || p.word == "full" {
		n++
	}
	if p.peek(n) == "outer" {
		n++
	}
	switch p.peek(n) {
	case "union", "intersect", "except":
		return n + 1
	case "minus":
		if p.peekIs(n+1, "select", "(", "all", "distinct") {
			return n + 1
		}
	}
	return 0
}

// setOperation reads the arms after a query's body, which starts there. modified says that ORDER BY or the like followed it.
func (p *parser) setOperation(query *Query, start int32, modified bool) {
	list := p.arms.begin()
	var arm Arm
	armStart, bodyStart, bodyEnd := start, start, start
	for p.setOperatorLen() > 0 {
		p.usesIf(query.OrderBy != nil || query.Limits != nil, ModifiersBeforeSetOperator)
		p.addArm(arm, p.from(armStart), p.detach(query, bodyStart, modified))
		previous := arm
		armStart = p.start()
		arm = p.setOperator()
		if previous.Op != "" && (previous.Op != arm.Op || previous.All != arm.All) {
			p.usesAt(MixedSetOperators, arm.OpSpan)
		}
		bodyStart = p.start()
		if p.word == "with" {
			query.Body = p.query()
		} else {
			query.Body = p.operand()
		}
		bodyEnd = p.from(bodyStart).Span.End
		modified = p.modifiers(&query.Modifiers, query.Body)
	}
	place := p.from(armStart)
	if !p.has(ModifiersOnLastArm) {
		place.Span.End, modified = bodyEnd, false
	}
	p.addArm(arm, place, p.detach(query, bodyStart, modified))
	set := &SetOp{Arms: p.arms.end(list)}
	set.Span = set.Arms[0].Span.Cover(set.Arms[len(set.Arms)-1].Span)
	p.seal(set)
	query.Body = set
}

func (p *parser) addArm(arm Arm, place At, body Body) {
	arm.Body, arm.Span = body, place.Span.Cover(body.Extent())
	if body.place().Parens > 0 {
		p.usesAt(BracketedArm, p.tokens[max(p.tokenAt(body.Extent().Start)-1, 0)].Span)
	}
	p.arms.add(finished(p, arm.Span.Start, arm))
}

// detach takes a query's body out of it, along with its modifiers if it is to have them.
func (p *parser) detach(query *Query, start int32, withModifiers bool) Body {
	if !withModifiers {
		return query.Body
	}
	inner := p.queries.New(Query{Body: query.Body, Modifiers: query.Modifiers})
	query.Modifiers = Modifiers{}
	return finish(p, start, inner)
}

func (p *parser) setOperator() Arm {
	var arm Arm
	start, length := p.start(), p.setOperatorLen()
	if length > 1 {
		arm.Mode = p.word
		if arm.Mode == "outer" {
			arm.Mode = "full"
		}
		p.skipRare(length - 1)
	}
	operator := p.tok.Span
	arm.Op = p.take()
	if arm.Op == "minus" {
		arm.Op = "except"
		p.rare()
		p.usesWord(Minus, operator, Minus, "except")
	}
	arm.All = p.accept("all")
	arm.Distinct = !arm.All && p.accept("distinct")
	switch words := p.from(operator.Start).Span; {
	case arm.Distinct:
		p.usesWord(DistinctSetOperator, words, DistinctSetOperator, arm.Op)
	case !arm.All:
		p.usesWord(BareSetOperator, words, BareSetOperator, arm.Op+" distinct")
	case arm.Op != "union":
		p.usesAt(ExceptOrIntersectAll, words)
	}
	p.armColumns(&arm)
	arm.OpSpan = p.from(start).Span
	return arm
}

// armColumns reads the words that match an arm's columns by name.
func (p *parser) armColumns(arm *Arm) {
	strict := p.acceptRare("strict")
	switch {
	case p.acceptRare("corresponding"):
		arm.ByName = true
		if arm.Mode == "" && !strict {
			arm.Mode = "inner"
		}
	case p.at("by", "name"):
		p.usesAt(UnionByName, p.coming(2))
		p.skip(2)
		arm.ByName = true
	default:
		return
	}
	if p.acceptRare("on") || p.acceptRare("by") {
		arm.On = p.identList()
	}
}
