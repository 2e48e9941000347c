package syntax

// with reads a WITH clause, and the holes that may stand for one or for some of its CTEs.
func (p *parser) with(query *Query) {
	inList := false
	for p.tok.Kind == TokenHole && p.holeLeadsQuery() {
		query.OpenWith = true
		p.skipRare(1)
		inList = p.accept(",") || p.atCTE(0)
	}
	if !inList && !p.accept("with") {
		return
	}
	for more := true; more; more = p.cteSeparator(query) {
		p.newStretch()
		p.recursive(query)
		p.withItem(query)
	}
	p.newStretch()
}

func (p *parser) recursive(query *Query) {
	if p.word != "recursive" || p.atCTE(0) {
		return
	}
	p.uses(RecursiveKeyword)
	p.next()
	p.rareIf(query.Recursive || query.With != nil || query.Scalars != nil)
	query.Recursive = true
}

// holeLeadsQuery reports whether the current hole comes before a query or a CTE rather than standing for the query.
func (p *parser) holeLeadsQuery() bool {
	return p.peekIs(1, "select", "with") || p.peek(1) == "," && p.atCTE(2) || p.atCTE(1) || p.ahead(1).Kind == TokenHole
}

func (p *parser) withItem(query *Query) {
	switch {
	case p.atCTE(0):
		p.addCTE(query)
	case p.tok.Kind == TokenHole:
		query.OpenWith = true
		p.rare()
		if !isCloser(p.peek(1)) {
			p.next()
		}
	case p.at("xmlnamespaces", "("):
		p.expectRule("xml_namespaces")
	case p.word == "function" && p.isName(1) && p.peekIs(2, "(", "."):
		p.expectRule("inline_function")
		p.withAfterFunctions(query)
	case p.word == "session" && p.isName(1) && p.peekIs(2, "=", "."):
		p.expectRule("session_settings")
		p.withAfterFunctions(query)
	case p.has(ScalarWith):
		p.scalar(query)
	default:
		p.addCTE(query)
	}
}

// withAfterFunctions reads the second WITH that Trino puts after the one that declares functions or settings.
func (p *parser) withAfterFunctions(query *Query) {
	defer p.leave()
	if p.enter() && p.acceptRare("with") {
		p.recursive(query)
		p.withItem(query)
	}
}

func (p *parser) scalar(query *Query) {
	value := p.argument("")
	scalar, isNamed := value.(*Named)
	if !isNamed {
		p.keep(value)
		return
	}
	p.rareIf(query.With != nil)
	query.Scalars = append(query.Scalars, scalar)
}

func (p *parser) addCTE(query *Query) {
	cte := p.cte()
	query.With = append(query.With, cte)
	query.OpenWith = query.OpenWith || cte.Name.Hole || cte.Name.Name == ""
}

// cteSeparator moves on from one entry of a WITH, and reports whether another follows.
func (p *parser) cteSeparator(query *Query) bool {
	for p.word == ")" && p.surplusNow() < 0 {
		p.unexpected()
		p.next()
		p.surplus++
	}
	afterHole := p.ahead(-1).Kind == TokenHole
	switch {
	case p.at(",", "with") && !p.atCTE(1), p.word == "with" && !afterHole:
		p.accept(",")
		p.report(p.tok.Span, "Unexpected second WITH", "Write WITH once, and separate the CTEs with commas.")
		p.next()
	case p.accept(","):
		return p.cteFollowsComma()
	case p.tok.Kind == TokenHole:
		p.rare()
		return p.holeLeadsQuery() || p.peek(1) == ","
	case p.atCTE(0) && !p.atQuery(0):
		if !afterHole {
			p.report(p.tok.Span, "Missing comma before the CTE "+p.found(), "Separate CTEs with commas.")
		}
	default:
		return false
	}
	return true
}

func (p *parser) cteFollowsComma() bool {
	startsBody := p.peekIs(0, "select", "from") && p.atQuery(0) && !p.atCTE(0)
	if !startsBody && !p.atCloser() {
		return true
	}
	p.rare()
	if !p.has(TrailingCTEComma) || p.atCloser() {
		p.report(p.ahead(-1).Span, "Trailing comma after the last CTE", "Remove the comma, or add the missing CTE after it.")
	}
	return false
}

// atCTE reports whether name [(columns)] AS ( starts at an offset.
func (p *parser) atCTE(offset int) bool {
	if !p.isName(offset) {
		return false
	}
	offset++
	for before := "("; p.peek(offset) == before && p.isName(offset+1); before = "," {
		offset += 2
		if p.peek(offset) == ")" {
			offset++
			break
		}
	}
	if p.peek(offset) != "as" {
		return false
	}
	return p.peekIs(offset+1, "(", "not") || p.peek(offset+1) == "materialized" && p.peek(offset+2) == "("
}

func (p *parser) cte() *CTE {
	start := p.start()
	cte := p.ctes.New(CTE{})
	if p.isName(0) && p.peek(1) == "as" || p.atCTE(0) {
		cte.Name = p.takeIdent()
	} else {
		cte.Name = p.ident("a CTE's name")
	}
	p.checkName(cte.Name)
	if p.word == "(" && (!p.atQuery(1) || endsOperand(p.peek(2))) {
		cte.Columns = p.identList()
	}
	if p.word == "using" || p.word == "max" {
		p.acceptRule("cte_option")
	}
	if p.word == "(" && p.has(CTEWithoutAs) {
		p.rare()
	} else {
		p.expect("as")
	}
	p.materialization(cte)
	if p.at("procedure", "(") {
		// WITH p AS PROCEDURE ... CALL p() is no query.
		p.tree.NotQuery, p.silent = true, true
	}
	cte.Query = p.subquery()
	p.searchAndCycle(cte)
	return finish(p, start, cte)
}

func (p *parser) materialization(cte *CTE) {
	start := p.start()
	switch {
	case p.accept("materialized"):
		cte.Materialized = "materialized"
	case p.acceptAll("not", "materialized"):
		cte.Materialized = "not materialized"
	default:
		return
	}
	p.usesAt(MaterializedCTE, p.from(start).Span)
}

func (p *parser) searchAndCycle(cte *CTE) {
	for (p.word == "search" || p.word == "cycle") && !p.atCTE(0) {
		p.expectRule(p.word)
		cte.Added = append(cte.Added, p.ident("a column name"))
		p.acceptRule("cycle_values")
		if p.accept("using") {
			cte.Added = append(cte.Added, p.ident("a column name"))
		}
	}
}
