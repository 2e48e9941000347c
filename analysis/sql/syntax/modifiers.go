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
		if p.word == "order" && query.Limit != nil && !p.has(InlineAliases) && p.peek(-1) != "|>" {
			p.unexpected()
		}
		query.OrderBy = append(query.OrderBy, p.orderBy()...)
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
	fetch := p.word == "fetch"
	p.next()
	if fetch {
		p.acceptAny("first", "next")
	}
	for more := !p.accept("all") && p.word != "row" && p.word != "rows"; more; more = p.accept(",") {
		query.Limit = append(query.Limit, p.binary(precLowest))
	}
	p.acceptAny("percent", "%")
	p.acceptAny("row", "rows")
	p.accept("only")
	p.acceptAll("with", "ties")
	if p.accept("by") && !p.accept("all") {
		query.OrderBy = append(query.OrderBy, p.exprList()...)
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
func (p *parser) orderBy() []Expr {
	p.next()
	p.accept("siblings")
	p.expect("by")
	list := p.exprs.begin()
	for more := true; more; more = p.comma(TrailingCommas) {
		if p.word == "all" && p.peek(1) != "(" && p.peek(1) != "." {
			p.next()
		} else {
			p.exprs.add(p.expr())
		}
		p.direction()
	}
	if p.accept("interpolate") {
		p.skipBrackets()
	}
	return p.exprs.end(list)
}

func (p *parser) direction() {
	if p.word == "using" && (p.ahead(1).Kind == TokenSymbol || p.peek(1) == "operator") {
		p.skip(2)
		p.skipBrackets()
	}
	p.acceptAny("asc", "desc", "ascending", "descending")
	if p.accept("nulls") && !p.acceptAny("first", "last") {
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
}
