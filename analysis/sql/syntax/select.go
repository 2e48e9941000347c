package syntax

func (p *parser) selectBody() *Select {
	body := &Select{At: p.here()}
	cases := p.cases
	p.cases = 0
	if p.word == "from" {
		p.clause(body)
	}
	if p.accept("select") {
		p.quantifiers(body)
		p.selectList(body)
	} else {
		body.Items = p.impliedStar(body.Span.Start)
	}
	failures := p.failures
	for p.clause(body) || p.passHole(body) || p.passStray(body) {
	}
	body.OpenScope = body.OpenScope || p.failures > failures
	body.Span.End, p.cases = p.start(), cases
	return body
}

func (p *parser) quantifiers(body *Select) {
	if p.word == "with" && p.isName(1) && p.has(DashedTables) {
		// BigQuery's WITH DIFFERENTIAL_PRIVACY OPTIONS (...).
		p.skip(2)
		p.accept("options")
		p.skipBrackets()
	}
	p.top(body)
	if body.Distinct = p.accept("distinct"); body.Distinct && p.accept("on") {
		if open := p.pos; p.expect("(") {
			body.DistinctOn = p.exprList()
			p.close(open)
		}
	} else if p.word == "all" && !continuesOperand(p.peek(1)) || p.at("all", "as", "struct") {
		p.next()
	}
	p.top(body)
	body.AsStruct, body.AsValue = p.acceptAll("as", "struct"), p.acceptAll("as", "value")
}

func (p *parser) top(body *Select) {
	if p.word == "top" && p.has(Top) && (p.ahead(1).Kind == TokenNumber || p.ahead(1).Kind == TokenHole || p.peek(1) == "(") {
		start := p.start()
		p.next()
		body.Top = &Limit{Kind: LimitTop, Count: p.primary()}
		body.Top.Percent = p.grammar.Reserved("percent") && p.accept("percent")
		body.Top.WithTies = p.acceptAll("with", "ties")
		body.Top.At = p.from(start)
	}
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
		if _, hole := item.Expr.(*Hole); hole && p.ahead(-2).Span.In(p.lower) != "as" || item.Alias.Hole {
			body.OpenItems = true
		}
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
			return !p.endsUnclosedCTE() && p.comma(TrailingSelectComma)
		case p.atCloser() && !p.atStrayCloser(), p.atClause():
			return false
		case p.word == "exclude", p.at("row", "format"), p.word == "using" && p.ahead(1).Kind == TokenString:
			// Redshift's EXCLUDE and Spark's TRANSFORM clauses follow the whole list.
			body.OpenItems = true
			for !p.atCloser() && !p.atClause() {
				p.skipOne()
			}
		case p.tok.Kind == TokenHole, p.ahead(-1).Kind == TokenHole && p.startsOperand():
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

// endsUnclosedCTE reports whether the comma here leads to the next CTE, though the current one is still open.
func (p *parser) endsUnclosedCTE() bool {
	return p.peek(2) == "as" && p.peek(3) == "(" && (p.peek(4) == "select" || p.peek(4) == "with")
}

// atStrayCloser reports whether the current bracket closes nothing. Inside brackets, the sign is that a query can't go on so.
func (p *parser) atStrayCloser() bool {
	if bracketDepth(p.word) >= 0 {
		return false
	}
	return p.depth == 1 || p.word != ")"
}

func (p *parser) skipStray() {
	p.unexpected()
	if bracketDepth(p.word) < 0 {
		p.surplus++
	}
	p.skipOne()
}

func (p *parser) selectItem() Item {
	if !p.has(EqualsAliases) || p.peek(1) != "=" || !p.isName(0) && p.tok.Kind != TokenString {
		return p.item()
	}
	alias := p.takeIdent()
	p.next()
	expr := p.binary(precLowest)
	return Item{At: p.from(alias.Span.Start), Expr: expr, Alias: alias}
}

// item reads an expression and its alias.
func (p *parser) item() Item {
	start := p.start()
	var item Item
	if p.atPrefixAlias() {
		item.Alias = p.takeIdent()
		p.next()
	}
	item.Expr = p.binary(precLowest)
	switch {
	case p.accept("as"):
		if p.word == "(" {
			item.Aliases = p.identList()
		} else {
			item.Alias = p.ident("an alias")
		}
	case p.atBareAlias():
		item.Alias = p.takeIdent()
	}
	item.At = p.from(start)
	return item
}

// atPrefixAlias reports whether DuckDB's name: comes next. Where paths exist too, a space after the colon decides.
func (p *parser) atPrefixAlias() bool {
	return p.has(PrefixAliases) && p.peek(1) == ":" && (p.isName(0) || p.tok.Kind == TokenString) &&
		(!p.has(ColonPaths) || !p.touches(2))
}

// atBareAlias reports whether the current token is an alias with no AS. A name that more of an expression follows
// is rather the next item, after a missing comma.
func (p *parser) atBareAlias() bool {
	if p.tok.Kind != TokenWord && p.tok.Kind != TokenQuotedName && !p.isQuotedAlias() {
		return false
	}
	next := p.peek(1)
	if p.atKeyword() {
		// PostgreSQL takes most keywords for an alias, and other engines those that they don't reserve.
		return !isReserved(p.word) && !p.atClause() && !p.atJoin() && !p.grammar.Reserved(p.word) && (endsOperand(next) || next == "from")
	}
	if endsOperand(next) || p.ahead(1).Kind == TokenHole {
		return true
	}
	p.next()
	defer p.skip(-1)
	return p.atClause() || p.word == "for" || p.atMatchOption() || p.word == "asc" || p.word == "desc"
}

// clause reads one clause after the select list, and reports whether there was one.
func (p *parser) clause(body *Select) bool {
	if !p.atClause() {
		return false
	}
	switch p.word {
	case "into":
		for p.next(); !p.atCloser() && !p.atClause(); {
			p.next()
		}
	case "from":
		p.misplacedIf(body.From != nil || body.Where != nil || body.Grouped)
		body.From = append(body.From, p.joins(body)...)
	case "where", "prewhere":
		early := p.word == "prewhere"
		p.misplacedIf(body.Where != nil || body.Grouped || body.Having != nil)
		if body.Where = p.and(body.Where, p.expr()); early && p.accept("where") {
			body.Where = p.and(body.Where, p.expr())
		}
	case "group":
		p.misplacedIf(body.Grouped)
		p.groupBy(body)
	case "having":
		p.misplacedIf(body.Having != nil)
		body.Having = p.and(body.Having, p.expr())
	case "qualify":
		p.misplacedIf(body.Qualify != nil)
		body.Qualify = p.and(body.Qualify, p.expr())
	case "window":
		p.windowClause(body)
	case "start", "connect":
		p.skip(2)
		p.accept("nocycle")
		body.ConnectBy = append(body.ConnectBy, p.exprList()...)
	case "using":
		p.next()
		p.sample()
	default:
		return false
	}
	return true
}

// misplacedIf moves past a clause's first word, which is an error if the clause comes too late.
func (p *parser) misplacedIf(late bool) {
	if late {
		p.unexpected()
	}
	p.next()
}

// passHole moves past a hole among the clauses, which may stand for joins, for clauses or for more of a condition.
func (p *parser) passHole(body *Select) bool {
	if p.tok.Kind != TokenHole {
		return false
	}
	body.OpenScope = true
	p.next()
	if p.acceptAny("and", "or") || p.startsOperand() && p.tok.Kind != TokenHole && body.Where != nil && !body.Grouped {
		body.Where = p.and(body.Where, p.expr())
	}
	return true
}

// passStray reports and skips text that no clause explains, so that the clauses after it are still read.
func (p *parser) passStray(body *Select) bool {
	switch {
	case p.atCloser() && !p.atStrayCloser(), p.atClause(), p.word == "," && p.endsUnclosedCTE():
		return false
	case p.at("with", "totals"):
		p.skip(2)
	case p.atJoin() && body.From != nil:
		p.unexpected()
		body.From = p.moreJoins(body, body.From)
	default:
		p.skipStray()
	}
	return true
}

func (p *parser) groupBy(body *Select) {
	p.acceptAll("and", "order")
	p.expect("by")
	body.Grouped = true
	if (p.word == "all" || p.word == "auto" && p.grammar.Reserved("auto") || p.word == "*") && !continuesOperand(p.peek(1)) || p.at("all", ")") {
		p.next()
		if body.GroupByAll = !p.startsOperand() || p.word == "with" || p.tok.Kind == TokenHole; body.GroupByAll {
			p.groupModifiers(body)
			return
		}
	}
	p.accept("distinct")
	body.GroupBy = append(body.GroupBy, p.groupKeys()...)
	p.groupModifiers(body)
}

func (p *parser) groupModifiers(body *Select) {
	if p.at("grouping", "sets") {
		body.GroupBy = append(body.GroupBy, p.groupKey())
	}
	if kind := p.peek(1); p.word == "with" && (kind == OpRollup || kind == OpCube) {
		start := p.start()
		if p.skip(2); body.GroupBy != nil {
			start = body.GroupBy[0].Extent().Start
		}
		body.GroupBy = p.exprs.of(p.op(start, kind, body.GroupBy...))
	}
}

func (p *parser) groupKeys() []Expr {
	list := p.exprs.begin()
	for more := true; more; more = !p.endsUnclosedCTE() && p.comma(TrailingCommas) {
		p.exprs.add(p.groupKey())
	}
	return p.exprs.end(list)
}

func (p *parser) groupKey() Expr {
	start, op := p.start(), p.word
	switch {
	case p.at("grouping", "sets", "("):
		op = OpGroupingSets
		p.skip(2)
	case (op == OpRollup || op == OpCube) && p.peek(1) == "(":
		p.next()
	default:
		return p.expr()
	}
	defer p.leave()
	open := p.pos
	var keys []Expr
	if p.next(); p.enter() && p.word != ")" {
		keys = p.groupKeys()
	}
	p.close(open)
	return p.op(start, op, keys...)
}

func (p *parser) windowClause(body *Select) {
	p.next()
	for more := true; more; more = p.comma(TrailingCommas) {
		name := p.ident("a window's name")
		p.expect("as")
		window := p.window()
		window.Name = name
		body.Windows = append(body.Windows, window)
	}
}

// window reads what follows OVER.
func (p *parser) window() *Window {
	start, open := p.start(), p.pos
	window := &Window{}
	if p.accept("(") {
		p.windowParts(window)
		p.close(open)
	} else {
		window.Base = p.ident("'(' or a window's name")
	}
	window.At = p.from(start)
	return window
}

func (p *parser) windowParts(window *Window) {
	atFrame := func() bool { return p.word == "rows" || p.word == "range" || p.word == "groups" }
	if p.isName(0) && p.peek(1) != "by" && p.word != "partition" && p.word != "order" && p.word != "measures" && !atFrame() && !p.atKeyword() {
		window.Base = p.takeIdent()
	}
	if p.acceptAny("partition", "distribute", "cluster") {
		p.expect("by")
		window.PartitionBy = p.exprList()
	}
	if p.word == "order" || p.word == "sort" {
		window.OrderBy, window.Directions = p.orderBy()
	}
	if atFrame() {
		window.Unit = p.word
		p.next()
		between := p.accept("between")
		window.Start = p.frameBound(window)
		if between && p.expect("and") {
			window.End = p.frameBound(window)
		}
	}
	switch p.word {
	case "exclude", "measures", "after", "initial", "seek", "pattern":
		p.skipToCloser()
	}
}

func (p *parser) frameBound(window *Window) Bound {
	switch {
	case p.acceptAll("current", "row"):
		return CurrentRow
	case p.acceptAll("unbounded", "preceding"):
		return UnboundedPreceding
	case p.acceptAll("unbounded", "following"):
		return UnboundedFollowing
	}
	window.Frame = append(window.Frame, p.binary(precNot))
	if p.accept("following") {
		return Following
	}
	if !p.accept("preceding") {
		p.expected("PRECEDING or FOLLOWING")
	}
	return Preceding
}
