package syntax

// with reads a WITH clause, and the holes that may stand for one or for some of its CTEs.
func (p *parser) with(query *Query) {
	inList := false
	for p.tok.Kind == TokenHole && p.holeLeadsQuery() {
		query.OpenWith = true
		p.next()
		inList = p.accept(",") || p.atCTE(0)
	}
	if !inList && !p.accept("with") {
		return
	}
	for more := true; more; more = p.cteSeparator(query) {
		p.newStretch()
		if p.word == "recursive" && p.peek(1) != "as" {
			query.Recursive = true
			p.next()
		}
		p.withItem(query)
	}
	p.newStretch()
}

// holeLeadsQuery reports whether the current hole comes before a query or a CTE rather than standing for the query.
func (p *parser) holeLeadsQuery() bool {
	next := p.peek(1)
	return next == "select" || next == "with" || next == "," && p.atCTE(2) || p.atCTE(1) || p.ahead(1).Kind == TokenHole
}

func (p *parser) withItem(query *Query) {
	switch {
	case p.tok.Kind == TokenHole && !p.atCTE(0):
		query.OpenWith = true
		if !isCloser(p.peek(1)) {
			p.next()
		}
	case p.word == "function" && p.isName(1) && p.peek(2) == "(":
		// Trino's inline functions have a grammar of their own.
		for p.word != "select" && (p.word != "with" || !p.isName(1) || p.peek(1) == "time") && p.tok.Kind != tokenEnd {
			p.skipOne()
		}
		if p.accept("with") {
			query.Recursive = p.accept("recursive")
			query.With = append(query.With, p.cte())
		}
	case p.has(InlineAliases) && !p.atCTE(0):
		if scalar, named := p.argument("").(*Named); named {
			query.Scalars = append(query.Scalars, scalar)
		}
	default:
		cte := p.cte()
		query.With = append(query.With, cte)
		query.OpenWith = query.OpenWith || cte.Name.Hole || cte.Name.Name == ""
	}
}

// cteSeparator moves on from one entry of a WITH, and reports whether another follows.
func (p *parser) cteSeparator(query *Query) bool {
	afterHole := p.ahead(-1).Kind == TokenHole
	switch {
	case p.at(",", "with"), p.word == "with" && !afterHole:
		p.accept(",")
		p.report(p.tok.Span, "Unexpected second WITH", "Write WITH once, and separate the CTEs with commas.")
		p.next()
	case p.accept(","):
		if p.word == "select" || p.atCloser() || p.word == "from" && p.atQuery(0) && !p.atCTE(0) {
			if !p.has(LooseWith|TrailingCommas) || p.atCloser() {
				p.report(p.ahead(-1).Span, "Trailing comma after the last CTE", "Remove the comma, or add the missing CTE after it.")
			}
			return false
		}
	case p.tok.Kind == TokenHole:
		return p.holeLeadsQuery() || p.peek(1) == ","
	case p.atCTE(0) && !p.atQuery(0):
		if !afterHole {
			p.report(p.tok.Span, "Missing comma before the CTE "+p.found(), "Separate CTEs with commas.")
		}
	case p.word == ")" && p.surplusNow() < 0:
		p.unexpected()
		p.next()
		p.surplus++
		return p.word != ")" && p.cteSeparator(query)
	default:
		return false
	}
	return true
}

// atCTE reports whether name [(columns)] AS ( starts at an offset.
func (p *parser) atCTE(offset int) bool {
	if !p.isName(offset) {
		return false
	}
	offset++
	if p.peek(offset) == "(" {
		for offset++; p.isName(offset) && (p.peek(offset+1) == "," || p.peek(offset+1) == ")"); {
			if offset += 2; p.peek(offset-1) == ")" {
				break
			}
		}
	}
	next := p.peek(offset + 1)
	return p.peek(offset) == "as" && (next == "(" || next == "materialized" && p.peek(offset+2) == "(" || next == "not")
}

func (p *parser) cte() *CTE {
	start := p.start()
	cte := &CTE{}
	if p.isName(0) && p.peek(1) == "as" || p.atCTE(0) {
		cte.Name = p.takeIdent()
	} else {
		cte.Name = p.ident("a CTE's name")
	}
	if p.word == "(" && !p.atQuery(1) {
		cte.Columns = p.identList()
	}
	if p.acceptAll("using", "key") {
		p.skipBrackets()
	}
	if p.acceptAll("max", "recursion", "level") {
		p.next()
	}
	if p.word != "(" || !p.has(LooseWith) {
		p.expect("as")
	}
	p.accept("not")
	p.accept("materialized")
	cte.Query = p.subquery()
	p.searchAndCycle(cte)
	cte.At = p.from(start)
	return cte
}

func (p *parser) searchAndCycle(cte *CTE) {
	for (p.word == "search" || p.word == "cycle") && p.peek(1) != "as" {
		for p.word != "set" && !p.atCloser() {
			p.next()
		}
		p.expect("set")
		cte.Added = append(cte.Added, p.ident("a column name"))
		if p.accept("to") {
			p.expr()
			p.expect("default")
			p.expr()
		}
		if p.accept("using") {
			cte.Added = append(cte.Added, p.ident("a column name"))
		}
	}
}
