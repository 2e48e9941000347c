package syntax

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
			if p.setOperatorLen() > 0 || p.has(InlineAliases) {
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
	if query.OrderBy == nil && query.Limits == nil {
		return query.Body
	}
	inner := &Query{At: p.from(query.Body.Extent().Start), Body: query.Body, OrderBy: query.OrderBy, Directions: query.Directions, Limits: query.Limits}
	query.OrderBy, query.Directions, query.Limits = nil, nil, nil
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
		more = p.peek(1) != "lateral" && p.peek(1) != "table" && p.peek(1) != "values" && p.comma(TrailingCommas)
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
