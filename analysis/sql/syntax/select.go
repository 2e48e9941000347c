package syntax

// The usual order of a select's clauses.
const (
	rankFrom sequence = iota + 1
	rankWhere
	rankGroup
	rankHaving
	rankWindow
	rankQualify
)

func (p *parser) selectBody() *Select {
	body := p.selects.New(Select{At: p.here()})
	cases, outer := p.cases, p.narrowDoubt()
	p.cases = 0
	first := p.tok.Span
	var last sequence
	if p.word == "from" {
		body.FromFirst = true
		p.clause(body, &last)
	}
	if body.FromFirst && (p.word == "select" || p.lacks(Pipes)) {
		p.usesAt(FromFirst, first)
	}
	if p.accept("select") {
		p.quantifiers(body)
		p.selectList(body)
	} else {
		body.ImpliedStar, p.tree.Shorthand = true, true
	}
	failures := p.failures
	for p.clause(body, &last) || p.passHole(body) || p.passStray(body) {
	}
	body.OpenScope = body.OpenScope || p.failures > failures
	body.Span.End, p.cases = p.start(), cases
	p.widenDoubt(outer)
	p.seal(body)
	return body
}

// clause reads one clause after the select list, and reports whether there was one.
func (p *parser) clause(body *Select, last *sequence) bool {
	if !p.atClause() {
		return false
	}
	switch p.word {
	case "into":
		p.expectRule("into")
	case "from":
		p.startClause(body, body.From != nil || body.Where != nil || body.Grouped)
		p.inSequence(last, rankFrom)
		body.From = concat(body.From, p.joins(&body.OpenScope))
	case "prewhere":
		p.startClause(body, body.Where != nil || body.Grouped || body.Having != nil)
		p.moreWhere(body)
	case "where":
		p.usesIf(body.Qualify != nil, ClauseAfterQualify)
		p.startClause(body, body.Where != nil || body.Grouped || body.Having != nil)
		p.inSequence(last, rankWhere)
		p.condition(body, &body.Where)
	case "group":
		p.usesIf(body.Qualify != nil, ClauseAfterQualify)
		p.usesIf(body.Having != nil, HavingBeforeGroupBy)
		p.startClause(body, body.Grouped)
		p.inSequence(last, rankGroup)
		p.groupBy(body)
	case "having":
		p.usesIf(body.Qualify != nil, ClauseAfterQualify)
		p.startClause(body, body.Having != nil)
		p.inSequence(last, rankHaving)
		p.condition(body, &body.Having)
	case "qualify":
		p.uses(Qualify)
		p.startClause(body, body.Qualify != nil)
		p.inSequence(last, rankQualify)
		p.condition(body, &body.Qualify)
	case "window":
		p.next()
		p.inSequence(last, rankWindow)
		body.Windows = append(body.Windows, p.windowDefinitions()...)
	case "start", "connect":
		p.skipRare(2)
		p.accept("nocycle")
		body.ConnectBy = append(body.ConnectBy, p.exprList()...)
	case "using":
		p.next()
		p.expectRule("sample")
	default:
		return false
	}
	return true
}

// concat is append that makes no copy for an empty list.
func concat[T any](list, more []T) []T {
	if list == nil {
		return more
	}
	return append(list, more...)
}

// startClause moves past a clause's first word, which is an error if the clause comes too late.
// A clause that is in its place is read afresh: no hole before it explains an error in it.
func (p *parser) startClause(body *Select, late bool) {
	switch {
	case late:
		p.doubtFrom = min(p.doubtFrom, p.tokenAt(body.Span.Start))
		p.unexpected()
	case p.word == "from" && (p.excused || p.peekIs(1, "first", "last")), p.word == "group" && p.peek(1) != "by":
		// These may be words of IS DISTINCT FROM, FROM LAST or WITHIN GROUP.
	default:
		p.narrowDoubt()
	}
	p.next()
}

// condition reads a clause's condition. That of a repeated clause is kept with those of WHERE.
func (p *parser) condition(body *Select, field *Expr) {
	if *field == nil {
		*field = p.expr()
	} else {
		p.moreWhere(body)
	}
}

func (p *parser) moreWhere(body *Select) {
	p.rare()
	body.MoreWhere, p.tree.Shorthand = append(body.MoreWhere, p.expr()), true
}

// passHole moves past a hole among the clauses, which may stand for joins, for clauses or for more of a condition.
func (p *parser) passHole(body *Select) bool {
	if p.tok.Kind != TokenHole {
		return false
	}
	body.OpenScope = true
	p.skipRare(1)
	inWhere := body.Where != nil && !body.Grouped
	if p.acceptAny("and", "or") || inWhere && p.startsOperand() && p.tok.Kind != TokenHole {
		p.moreWhere(body)
	}
	return true
}

// passStray reports and skips text that no clause explains, so that the clauses after it are still read.
func (p *parser) passStray(body *Select) bool {
	switch {
	case p.atCloser() && !p.atStrayCloser(), p.atClause(), p.word == "," && p.endsUnclosedCTE():
		return false
	case p.acceptRare("with", "totals"):
	case p.word == "insert" && body.ImpliedStar:
		// FROM t INSERT INTO u SELECT ... is no query.
		p.tree.NotQuery, p.silent = true, true
		p.skipStray()
	case p.atJoin() && body.From != nil:
		p.unexpected()
		body.From = p.moreJoins(body.From, &body.OpenScope)
	default:
		p.skipStray()
	}
	return true
}

// endsUnclosedCTE reports whether the comma here leads to the next CTE, though the current one is still open.
func (p *parser) endsUnclosedCTE() bool {
	return p.peek(2) == "as" && p.peek(3) == "(" && p.peekIs(4, "select", "with")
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
