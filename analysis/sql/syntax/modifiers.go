package syntax

// modifiers reads ORDER BY, LIMIT and the other clauses that may end a query.
func (p *parser) modifiers(query *Query) {
	for p.modifier(query) {
	}
}

func (p *parser) modifier(query *Query) bool {
	if p.tok.Kind == TokenHole {
		p.next()
		return true
	}
	if !p.atClause() {
		return false
	}
	switch p.word {
	case "order", "sort", "cluster", "distribute":
		if p.word == "order" && query.Limits != nil && !p.has(InlineAliases) && p.peek(-1) != "|>" {
			p.unexpected()
		}
		keys, directions := p.orderBy()
		query.OrderBy, query.Directions = append(query.OrderBy, keys...), append(query.Directions, directions...)
	case "limit", "offset", "fetch":
		p.limit(query)
	case "settings":
		p.settings()
	case "format":
		p.skip(2)
	case "for":
		for !p.atCloser() && p.word != "limit" {
			p.next()
		}
	case "using":
		p.next()
		p.sample()
	case "window", "qualify":
		body, isSelect := query.Body.(*Select)
		return isSelect && p.clause(body)
	default:
		return false
	}
	return true
}

func (p *parser) limit(query *Query) {
	start := p.start()
	var limit Limit
	switch {
	case p.accept("fetch"):
		limit.Kind = LimitFetch
		p.acceptAny("first", "next")
	case p.accept("offset"):
		limit.Kind = LimitOffset
	default:
		p.next()
	}
	for more := !p.accept("all") && p.word != "row" && p.word != "rows"; more; more = p.accept(",") {
		limit.Skip, limit.Count = limit.Count, p.binary(precLowest)
	}
	limit.Percent = p.acceptAny("percent", "%")
	p.acceptAny("row", "rows")
	p.accept("only")
	limit.WithTies = p.acceptAll("with", "ties")
	limit.At = p.from(start)
	query.Limits = append(query.Limits, limit)
	if p.accept("by") && !p.accept("all") {
		query.OrderBy = append(query.OrderBy, p.exprList()...)
		query.Directions = append(query.Directions, make([]Direction, len(query.OrderBy)-len(query.Directions))...)
	}
}

func (p *parser) settings() {
	for p.next(); ; p.next() {
		if p.binary(precLowest); p.word != "," {
			return
		}
	}
}

// orderBy reads ORDER BY, or a clause of the same form, from its first word.
func (p *parser) orderBy() ([]Expr, []Direction) {
	p.next()
	p.accept("siblings")
	p.expect("by")
	list, directions := p.exprs.begin(), p.directions.begin()
	for more := true; more; more = p.comma(TrailingCommas) {
		if p.word == "all" && p.peek(1) != "(" && p.peek(1) != "." {
			p.next()
			p.direction()
		} else {
			p.exprs.add(p.expr())
			p.directions.add(p.direction())
		}
	}
	if p.accept("interpolate") {
		p.skipBrackets()
	}
	return p.exprs.end(list), p.directions.end(directions)
}

func (p *parser) direction() (direction Direction) {
	if p.word == "using" && (p.ahead(1).Kind == TokenSymbol || p.peek(1) == "operator") {
		p.skip(2)
		p.skipBrackets()
	}
	if p.acceptAny("asc", "ascending") {
		direction.Order = Ascending
	} else if p.acceptAny("desc", "descending") {
		direction.Order = Descending
	}
	switch {
	case p.acceptAll("nulls", "first"):
		direction.Nulls = NullsFirst
	case p.acceptAll("nulls", "last"):
		direction.Nulls = NullsLast
	case p.accept("nulls"):
		p.expected("FIRST or LAST")
	}
	if p.accept("collate") {
		p.next()
	}
	if p.acceptAll("with", "fill") {
		for p.acceptAny("from", "to", "step", "staleness") {
			p.binary(precLowest)
		}
	}
	return direction
}
