package syntax

// quantifiers reads the words between SELECT and its list.
func (p *parser) quantifiers(body *Select) {
	if p.word == "with" && p.peekIs(1, "differential_privacy", "aggregation_threshold", "anonymization") {
		p.expectRule("privacy")
	}
	p.top(body)
	isAll := p.word == "all" && !continuesOperand(p.peek(1)) || p.at("all", "as", "struct")
	if isAll {
		p.skipRare(1)
	} else if p.word == "distinct" && !p.keywordIsName() {
		p.rareIf(body.Top != nil)
		p.next()
		body.Distinct = true
		p.distinctOn(body)
	}
	if body.Top == nil {
		p.top(body)
	}
	body.AsStruct, body.AsValue = p.acceptAll("as", "struct"), p.acceptAll("as", "value")
}

func (p *parser) distinctOn(body *Select) {
	if p.word != "on" || p.keywordIsName() {
		return
	}
	p.usesAt(DistinctOn, p.ahead(-1).Span.Cover(p.tok.Span))
	p.next()
	open := p.pos
	if p.expect("(") {
		body.DistinctOn = p.exprList()
		p.close(open)
	}
}

func (p *parser) top(body *Select) {
	if p.word != "top" {
		return
	}
	count := p.ahead(1).Kind
	if count != TokenNumber && (!p.has(Top) || count != TokenHole && p.peek(1) != "(") {
		return
	}
	start := p.start()
	p.uses(TopClause)
	p.next()
	top := &Limit{Kind: LimitTop}
	if count == TokenHole {
		top.Count = p.hole()
	} else {
		top.Count = p.primary()
	}
	top.Percent = p.word == "percent" && !continuesOperand(p.peek(1)) && p.accept("percent")
	top.WithTies = p.acceptAll("with", "ties")
	body.Top = finish(p, start, top)
}

func (p *parser) selectList(body *Select) {
	failures := p.failures
	if p.endsList() {
		if !p.has(EmptySelect) {
			p.expected("a column or an expression")
		}
		body.OpenItems = p.failures > failures
		return
	}
	list := p.items.begin()
	for more := true; more; more = p.itemSeparator(body) {
		item := p.selectItem()
		_, isHole := item.Expr.(*Hole)
		isNamed := item.Alias.Name != "" && item.Style != AliasBare
		body.OpenItems = body.OpenItems || isHole && !isNamed || item.Alias.Hole
		p.checkItemNames(&item)
		p.items.add(item)
	}
	body.Items = p.items.end(list)
	body.OpenItems = body.OpenItems || p.failures > failures
}

// itemSeparator moves on from one item of a select list, and reports whether another follows.
func (p *parser) itemSeparator(body *Select) bool {
	for {
		switch {
		case p.word == ",":
			if p.has(TrailingSelectComma) && lookAt(p, 1, (*parser).endsList) {
				body.TrailingComma = p.accept(",")
				return false
			}
			return !p.endsUnclosedCTE() && p.comma(TrailingSelectComma)
		case p.atCloser() && !p.atStrayCloser(), p.atClause():
			return false
		case p.acceptRule("exclude_list"), p.acceptRule("transform"):
			// Redshift's EXCLUDE and Spark's TRANSFORM clauses follow the whole list.
			body.OpenItems = true
		case p.tok.Kind == TokenHole, p.ahead(-1).Kind == TokenHole && p.startsOperand():
			p.rare()
			body.OpenItems = true
			return true
		case p.startsOperand():
			p.missingComma()
			return true
		default:
			p.skipStray()
		}
	}
}

func (p *parser) selectItem() Item {
	if !p.has(EqualsAliases) {
		return p.item()
	}
	start := p.start()
	switch {
	case p.peek(1) == "=" && (p.isName(0) || p.tok.Kind == TokenString):
		item := Item{Alias: p.takeIdent(), Style: AliasEquals}
		p.next()
		item.Expr = p.binary(precLowest)
		item.At = p.from(start)
		return finished(p, start, item)
	case p.word == "@" && (p.peek(2) == "=" || p.peek(3) == "=" || p.peek(2) == "^="):
		// The assignment @total += x makes no column.
		p.expectRule("assignment")
		value := p.unknown(start, p.binary(precLowest))
		return Item{At: At{Span: value.Span}, Expr: value}
	}
	return p.item()
}

// item reads an expression and its alias.
func (p *parser) item() Item {
	start := p.start()
	var item Item
	if p.atPrefixAlias() {
		item.Alias, item.Style = p.takeIdent(), AliasColon
		p.next()
	}
	item.Expr = p.binary(precLowest)
	switch {
	case p.accept("as"):
		p.rareIf(item.Style == AliasColon)
		if p.word == "(" {
			item.Aliases = p.identList()
		} else {
			item.Alias = p.ident("an alias")
		}
	case item.Style != AliasColon && p.atBareAlias():
		item.Alias, item.Style = p.takeIdent(), AliasBare
	}
	item.At = p.from(start)
	return finished(p, start, item)
}

// atPrefixAlias reports whether DuckDB's name: comes next. Where paths exist too, a space after the colon decides.
func (p *parser) atPrefixAlias() bool {
	if !p.has(PrefixAliases) || p.peek(1) != ":" {
		return false
	}
	return (p.isName(0) || p.tok.Kind == TokenString) && (!p.has(ColonPaths) || !p.touches(2))
}

// atBareAlias reports whether the current token is an alias with no AS. A name that more of an expression follows
// is rather the next item, after a missing comma.
func (p *parser) atBareAlias() bool {
	if p.tok.Kind != TokenWord && p.tok.Kind != TokenQuotedName && !p.isQuotedAlias() {
		return false
	}
	if p.atKeyword() {
		return p.keywordIsAlias()
	}
	if endsOperand(p.peek(1)) || p.ahead(1).Kind == TokenHole {
		return true
	}
	return lookAt(p, 1, (*parser).followsItem)
}

func (p *parser) followsItem() bool {
	return p.atClause() || p.peekIs(0, "for", "asc", "desc") || p.atMatchOption() || p.at("exclude", "(")
}
