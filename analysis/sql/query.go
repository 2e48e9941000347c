package sql

import "runnel/analysis/dialect"

func (p *parser) query() *Query {
	defer p.leave()
	query := &Query{At: p.here()}
	if !p.enter() {
		query.Body = &Bad{p.here()}
		return query
	}
	p.with(query)
	return p.finishQuery(query, p.operand())
}

// continuesQuery reports whether the query in brackets that was just read is only the start of a longer one.
func (p *parser) continuesQuery() bool {
	return p.setOperatorLen() > 0 || p.word == "|>" || p.at("order", "by") || (p.word == "limit" || p.word == "offset") && p.atClause()
}

// finishQuery reads what follows a query's first operand.
func (p *parser) finishQuery(query *Query, first Body) *Query {
	query.Body = first
	if p.setOperatorLen() == 0 {
		p.modifiers(query)
	}
	if p.setOperatorLen() > 0 {
		p.setOperation(query)
	}
	query.Span = p.from(query.Span.Start).Span.Cover(query.Body.Extent())
	if p.word == "|>" {
		p.pipes(query)
	}
	return query
}

func (p *parser) setOperation(query *Query) {
	set := &SetOp{At: At{query.Body.Extent()}, Arms: []Arm{{Body: p.detach(query)}}}
	for p.setOperatorLen() > 0 {
		arm := p.setOperator()
		if p.word == "with" {
			arm.Body = p.query()
		} else {
			query.Body = p.operand()
			p.modifiers(query)
			arm.Body = query.Body
			// In ClickHouse, ORDER BY and LIMIT belong to the last select and not to the union.
			if p.setOperatorLen() > 0 || p.has(dialect.InlineAliases) {
				arm.Body = p.detach(query)
			}
		}
		set.Arms = append(set.Arms, arm)
		set.Span = set.Span.Cover(arm.Body.Extent())
	}
	query.Body = set
}

// detach takes a query's body out of it, along with its ORDER BY and LIMIT.
func (p *parser) detach(query *Query) Body {
	if query.OrderBy == nil && query.Limit == nil {
		return query.Body
	}
	inner := &Query{At: p.from(query.Body.Extent().Start), Body: query.Body, OrderBy: query.OrderBy, Limit: query.Limit}
	query.OrderBy, query.Limit = nil, nil
	return inner
}

func (p *parser) setOperator() Arm {
	var arm Arm
	start, length := p.start(), p.setOperatorLen()
	if length > 1 {
		if arm.Mode = p.word; arm.Mode == "outer" {
			arm.Mode = "full"
		}
	}
	if arm.Op = p.peek(length - 1); arm.Op == "minus" {
		arm.Op = "except"
	}
	p.skip(length)
	if arm.All = p.accept("all"); !arm.All {
		p.accept("distinct")
	}
	strict := p.accept("strict")
	if p.accept("corresponding") {
		if arm.ByName = true; arm.Mode == "" && !strict {
			arm.Mode = "inner"
		}
	} else {
		arm.ByName = p.acceptAll("by", "name")
	}
	if arm.ByName && p.acceptAny("on", "by") {
		arm.On = p.identList()
	}
	arm.OpSpan = p.from(start).Span
	return arm
}

// operand reads a query that holds no set operator outside brackets.
func (p *parser) operand() Body {
	for p.tok.Kind == TokenHole && p.atQuery(1) && p.peek(1) != "from" {
		p.next()
	}
	switch {
	case p.word == "select", p.word == "from":
		return p.selectBody()
	case p.word == "(":
		return p.subquery()
	case p.word == "values":
		return p.aliasedValues()
	case p.tok.Kind == TokenHole:
		return p.holeBody()
	case startsOtherStatement(p.word):
		// A data-modifying CTE, or DuckDB's DESCRIBE as a subquery.
		bad := &Bad{p.here()}
		if p.depth > 1 {
			p.skipToCloser()
		}
		return bad
	case p.word == "table":
		start := p.start()
		p.next()
		return p.selectAll(start, p.table())
	case p.word != "with" && p.atQuery(0):
		return p.pivotStatement()
	}
	return p.bad("SELECT")
}

// holeBody reads a query whose start, at least, is a hole.
func (p *parser) holeBody() Body {
	hole := p.hole()
	for !p.atCloser() && p.setOperatorLen() == 0 {
		p.skipOne()
	}
	return hole
}

// selectAll is SELECT * FROM table.
func (p *parser) selectAll(start int32, table Table) *Select {
	return &Select{At: p.from(start), Items: p.impliedStar(start), From: []Join{{Table: table}}}
}

// impliedStar is the select list of a query that has none written. Its span is empty.
func (p *parser) impliedStar(at int32) []Item {
	var place At
	place.Span.Start, place.Span.End = at, at
	return p.items.of(Item{At: place, Expr: &Star{At: place}})
}

func (p *parser) subquery() *Query {
	open := p.pos
	if !p.expect("(") {
		if p.atQuery(0) {
			defer p.accept(")")
			return p.query()
		}
		return &Query{At: p.here(), Body: &Bad{p.here()}}
	}
	query := p.query()
	p.close(open)
	return query
}

// aliasedValues reads VALUES as a query. Spark lets it name its columns there.
func (p *parser) aliasedValues() Body {
	start := p.start()
	rows := p.valuesTable()
	if p.word != "as" && !p.atTableAlias() {
		return rows.Query.Body
	}
	p.tableSuffixes(rows)
	return p.selectAll(start, rows)
}

func (p *parser) valuesTable() *Derived {
	values := p.values()
	return &Derived{At: values.At, Query: &Query{At: values.At, Body: values}}
}

func (p *parser) values() *Values {
	start := p.start()
	p.next()
	values := &Values{}
	for more := true; more; {
		failures := p.failures
		values.Rows = append(values.Rows, p.valuesRow())
		if p.word == "(" && failures == p.failures {
			p.missingComma()
			continue
		}
		// After FROM VALUES (1), a comma may also lead to the next table.
		more = p.peek(1) != "lateral" && p.peek(1) != "table" && p.peek(1) != "values" && p.comma(dialect.TrailingCommas)
	}
	values.At = p.from(start)
	return values
}

func (p *parser) valuesRow() []Expr {
	switch row := p.binary(precLowest).(type) {
	case *Op:
		if row.Op == OpRow {
			return row.Args
		}
		return p.exprs.of(row)
	case *Call:
		if row.Func.Span.In(p.lower) == "row" {
			return row.Args
		}
		return p.exprs.of(row)
	default:
		return p.exprs.of(row)
	}
}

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
	case p.has(dialect.InlineAliases) && !p.atCTE(0):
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
			if !p.has(dialect.LooseWith|dialect.TrailingCommas) || p.atCloser() {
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
	if p.word != "(" || !p.has(dialect.LooseWith) {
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
		if p.word == "order" && query.Limit != nil && !p.has(dialect.InlineAliases) && p.peek(-1) != "|>" {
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
	for more := true; more; more = p.comma(dialect.TrailingCommas) {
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
