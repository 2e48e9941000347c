package syntax

// The usual order of the clauses that end a query.
const (
	rankOrder sequence = iota + 1
	rankLimit
)

// modifiers reads ORDER BY, LIMIT and the other clauses that may follow a body, and reports whether there were any.
func (p *parser) modifiers(m *Modifiers, body Body) bool {
	first := p.pos
	var last sequence
	for p.modifier(m, body, &last) {
	}
	return p.pos > first
}

func (p *parser) modifier(m *Modifiers, body Body, last *sequence) bool {
	if p.tok.Kind == TokenHole {
		p.skipRare(1)
		return true
	}
	if !p.atClause() {
		return false
	}
	switch p.word {
	case "order":
		if m.Limits != nil && m.OtherKeys == nil && !p.has(ModifiersOnLastArm) {
			p.unexpected()
		}
		keys, directions := p.orderBy()
		p.inSequence(last, rankOrder)
		m.OrderBy, m.Directions, m.OrderByAll = concat(m.OrderBy, keys), concat(m.Directions, directions), keys == nil
	case "sort", "cluster", "distribute":
		keys, _ := p.orderBy()
		p.otherKeys(m, keys)
	case "limit", "offset", "fetch":
		*last = rankLimit
		p.limit(m, body)
	case "settings", "format":
		p.expectRule(p.word)
	case "option":
		p.expectRule("query_hints")
	case "into":
		p.expectRule("into")
	case "for":
		p.forClause(m)
	case "using":
		p.next()
		p.expectRule("sample")
	case "window", "qualify":
		return p.lateClause(body)
	default:
		return false
	}
	return true
}

func (p *parser) otherKeys(m *Modifiers, keys []Expr) {
	p.rare()
	m.OtherKeys, p.tree.Shorthand = append(m.OtherKeys, keys...), true
}

func (p *parser) forClause(m *Modifiers) {
	switch {
	case p.acceptRare("for", "browse"):
	case p.peekIs(1, "xml", "json"):
		m.Serialized, p.tree.Shorthand = true, true
		p.expectRule("serialization")
	default:
		p.expectRule("lock")
	}
}

// lateClause reads a select's WINDOW or QUALIFY that comes after its ORDER BY, and so outside its span.
func (p *parser) lateClause(body Body) bool {
	owner, isSelect := body.(*Select)
	if !isSelect {
		return false
	}
	var last sequence
	p.clause(owner, &last)
	p.rare()
	p.spell(owner)
	return true
}

func (p *parser) limit(m *Modifiers, body Body) {
	start := p.start()
	limit := Limit{Kind: p.limitKind(m, body)}
	p.next()
	if limit.Kind == LimitFetch {
		p.fetch(&limit)
	} else {
		p.limitCount(&limit)
		p.rareIf(p.acceptAny("row", "rows"))
		limit.WithTies = p.acceptAll("with", "ties")
	}
	limit.At = p.from(start)
	m.Limits = append(m.Limits, finished(p, start, limit))
	if p.acceptRare("by") && !p.accept("all") {
		p.otherKeys(m, p.exprList())
	}
}

// fetch reads what follows the word FETCH. Its usual form is FIRST n ROWS, then ONLY or WITH TIES.
func (p *parser) fetch(limit *Limit) {
	saysFirst := p.accept("first")
	if !saysFirst {
		p.accept("next")
	}
	p.limitCount(limit)
	saysRows := p.accept("rows")
	p.accept("row")
	limit.WithTies = p.acceptAll("with", "ties")
	isEnded := limit.WithTies || p.accept("only")
	p.rareIf(!saysFirst || !saysRows || !isEnded)
}

// limitKind is the kind of the clause that starts at the current word, after those in m.
func (p *parser) limitKind(m *Modifiers, body Body) LimitKind {
	afterLimit := len(m.Limits) > 0 && m.Limits[len(m.Limits)-1].Kind == LimitRows
	if p.word == "limit" {
		p.uses(LimitClause)
		if afterLimit && m.OtherKeys == nil && !p.has(ModifiersOnLastArm) && p.peek(-1) != "all" {
			p.unexpected()
		}
		return LimitRows
	}
	// A hole may hold the clause that seems to be missing.
	if own, isSelect := body.(*Select); isSelect && !own.OpenScope && p.ahead(-1).Kind != TokenHole {
		p.usesIf(m.OrderBy == nil && m.Limits == nil, OffsetWithoutOrder)
		p.usesIf(p.word == "offset" && m.Limits == nil, OffsetWithoutLimit)
	}
	if p.word == "fetch" {
		p.uses(FetchClause)
		return LimitFetch
	}
	p.usesIf(afterLimit, OffsetAfterLimit)
	return LimitOffset
}

func (p *parser) limitCount(limit *Limit) {
	switch {
	case p.accept("all"):
		p.rareIf(limit.Kind != LimitRows)
	case limit.Kind == LimitFetch && p.peekIs(0, "row", "rows"):
	default:
		limit.Count = p.binary(precLowest)
		if p.word == "," && limit.Kind == LimitRows && !p.endsUnclosedCTE() {
			p.uses(LimitWithComma)
			p.next()
			limit.Skip, limit.Count = limit.Count, p.binary(precLowest)
		}
	}
	limit.Percent = p.accept("percent") || p.acceptRare("%")
}

// orderBy reads ORDER BY, or a clause of the same form, from its first word. ORDER BY ALL has no keys.
func (p *parser) orderBy() ([]Expr, []Direction) {
	p.rareIf(p.take() != "order")
	p.acceptRare("siblings")
	p.expect("by")
	keys, directions := p.exprs.begin(), p.directions.begin()
	for more := true; more; more = !p.endsUnclosedCTE() && p.comma(TrailingCommas) {
		if p.atOrderAll() {
			p.skipRare(1)
			p.direction()
		} else {
			p.exprs.add(p.expr())
			p.directions.add(p.direction())
		}
	}
	if p.word == "interpolate" {
		p.expectRule("interpolate")
	}
	return p.exprs.end(keys), p.directions.end(directions)
}

func (p *parser) atOrderAll() bool {
	if p.word != "all" || p.lacks(GroupByAll) && !p.isReservedHere() {
		return false
	}
	return p.peekIs(1, ")", "asc", "desc") || !continuesOperand(p.peek(1)) && p.peek(1) != "("
}

func (p *parser) direction() (direction Direction) {
	if p.tok.Kind != TokenWord {
		return direction
	}
	switch {
	case p.accept("asc"), p.acceptRare("ascending"):
		direction.Order = Ascending
	case p.accept("desc"), p.acceptRare("descending"):
		direction.Order = Descending
	case p.word == "using" && (p.ahead(1).Kind == TokenSymbol || p.peek(1) == "operator"):
		p.expectRule("sort_operator")
	}
	if p.word == "nulls" {
		p.usesAt(NullsFirstOrLast, p.coming(2))
		p.next()
		switch {
		case p.accept("first"):
			direction.Nulls = NullsFirst
		case p.accept("last"):
			direction.Nulls = NullsLast
		default:
			p.expected("FIRST or LAST")
		}
	}
	if p.word == "collate" {
		p.expectRule("collation")
	}
	if p.at("with", "fill") {
		p.expectRule("fill")
	}
	return direction
}
