package syntax

func (p *parser) query() *Query {
	defer p.leave()
	query := p.queries.New(Query{At: p.here()})
	if !p.enter() {
		query.Body = &Bad{p.here()}
		return query
	}
	p.with(query)
	start := p.start()
	return p.finishQuery(query, start, p.operand())
}

// continuesQuery reports whether the query in brackets that was just read is only the start of a longer one.
func (p *parser) continuesQuery() bool {
	if p.setOperatorLen() > 0 || p.word == "|>" || p.at("order", "by") {
		return true
	}
	return p.peekIs(0, "limit", "offset", "fetch") && p.atClause()
}

// longerQuery reads the rest of a query whose first operand, which starts there, has been read.
func (p *parser) longerQuery(start int32, first Body) *Query {
	query := p.queries.New(Query{})
	query.Span.Start = start
	return p.finishQuery(query, start, first)
}

// finishQuery reads what follows a query's first operand, which starts there.
func (p *parser) finishQuery(query *Query, start int32, first Body) *Query {
	query.Body = first
	modified := p.setOperatorLen() == 0 && p.modifiers(&query.Modifiers, first)
	if p.setOperatorLen() > 0 {
		p.setOperation(query, start, modified)
	}
	p.pipes(query)
	query.Span = p.from(query.Span.Start).Span.Cover(query.Body.Extent())
	p.seal(query)
	return query
}

// operand reads a query that holds no set operator outside brackets.
func (p *parser) operand() Body {
	for p.tok.Kind == TokenHole && p.atQuery(1) && p.peek(1) != "from" {
		p.skipRare(1)
	}
	start := p.start()
	switch {
	case p.word == "select", p.word == "from":
		return p.selectBody()
	case p.word == "(":
		return p.bracketedOperand()
	case p.word == "values":
		return p.valuesBody()
	case p.tok.Kind == TokenHole:
		return p.holeBody()
	case p.depth > 1 && p.atDescription(0):
		return p.description()
	case startsOtherStatement(p.word):
		return p.otherStatement()
	case p.accept("table"):
		return p.allRows(start, p.table(), true)
	case p.word != "with" && p.atQuery(0):
		return p.allRows(start, p.pivotStatement(), false)
	}
	return p.bad("SELECT")
}

// bracketedOperand reads a query in brackets, which may take an alias when a pipe follows.
func (p *parser) bracketedOperand() Body {
	start := p.start()
	query := p.subquery()
	if !p.at("as") || p.peek(2) != "|>" {
		return query
	}
	table := &Derived{Query: query}
	p.alias(&table.Alias)
	return p.allRows(start, finish(p, start, table), false)
}

func (p *parser) allRows(start int32, table Table, keyword bool) *AllRows {
	p.tree.Shorthand = true
	return finish(p, start, &AllRows{Keyword: keyword, Table: table})
}

// holeBody reads a query whose start, at least, is a hole. What follows it can't be read without knowing the hole.
func (p *parser) holeBody() Body {
	hole := p.hole()
	for !p.atCloser() && p.setOperatorLen() == 0 {
		p.skipOne()
		p.rare()
	}
	return finish(p, hole.Span.Start, hole)
}

func (p *parser) atDescription(offset int) bool {
	if !p.has(DescribeQueries) || !p.peekIs(offset, "describe", "desc", "summarize", "show") {
		return false
	}
	next := p.peek(offset + 1)
	return !continuesOperand(next) || next == "from"
}

// description reads DESCRIBE, SUMMARIZE or SHOW as a subquery. Its columns are the engine's own.
func (p *parser) description() Body {
	start := p.start()
	p.next()
	if p.atQuery(0) || p.word == "(" {
		p.keep(p.query())
	} else {
		p.expectRule("described")
	}
	return p.opaque(start)
}

func (p *parser) subquery() *Query {
	open := p.pos
	if p.expect("(") {
		query := p.query()
		query.Parens++
		p.close(open)
		return query
	}
	if !p.atQuery(0) {
		return &Query{At: p.here(), Body: &Bad{p.here()}}
	}
	query := p.query()
	p.accept(")")
	return query
}

// valuesBody reads VALUES as a query. Spark lets it name its columns there.
func (p *parser) valuesBody() Body {
	start := p.start()
	values := p.values()
	if p.word != "as" && !p.atTableAlias() {
		return values
	}
	table := valuesTable(values)
	p.tableSuffixes(table)
	return p.allRows(start, finish(p, start, table), false)
}

func valuesTable(values *Values) *Derived {
	return &Derived{Query: &Query{At: At{Span: values.Span}, Body: values}}
}

func (p *parser) values() *Values {
	start := p.start()
	p.uses(ValuesTable)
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
		more = !p.peekIs(1, "lateral", "table", "values") && p.comma(TrailingCommas)
		if more && p.word == "as" && p.has(TrailingCommas) {
			p.rare()
			break
		}
	}
	return finish(p, start, values)
}

func (p *parser) valuesRow() []Expr {
	row := p.binary(precLowest)
	switch written := row.(type) {
	case *Op:
		if written.Op == OpRow {
			return p.membersOf(row)
		}
	case *Call:
		if written.Func.Span.In(p.lower) == "row" {
			p.rare()
			return written.Args
		}
	}
	// The brackets of a row of one value are the row's, not the value's.
	at := row.place()
	p.rareIf(at.Parens == 0)
	at.Parens = max(at.Parens-1, 0)
	return p.exprs.of(row)
}
