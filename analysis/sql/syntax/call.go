package syntax

// The usual order of the clauses inside a call's brackets, and of those after them.
const (
	rankNullsInside sequence = iota + 1
	rankCallOrder
	rankCallLimit
	rankWithinGroup
	rankFilter
	rankNullsAfter
	rankOver
)

// call reads a call from its opening bracket. The receiver of a method call becomes its first argument.
func (p *parser) call(start int32, name []Ident, receiver Expr) Expr {
	last := len(name) - 1
	function := name[last].Span.In(p.lower)
	if last == 0 && receiver == nil {
		if cast := p.castCall(start, function); cast != nil {
			return cast
		}
	}
	call := p.calls.New(Call{Func: name[last], Method: receiver != nil})
	if last > 0 {
		call.Qualifier = name[:last:last]
	}
	var rank sequence
	p.arguments(call, function, receiver, &rank)
	if p.word == "(" && p.takesParameters(function) {
		p.rareIf(call.Args == nil || call.Distinct || call.Method || rank > 0)
		call.Params = call.Args
		p.arguments(call, function, nil, &rank)
	}
	for p.tok.Kind == TokenWord && p.callSuffix(call, &rank) {
	}
	return finish(p, start, call)
}

// takesParameters reports whether the bracket after a call's arguments holds the real ones. When the engine isn't
// known, it must touch them.
func (p *parser) takesParameters(function string) bool {
	return function == "identifier" || p.has(ParametricCalls) && (p.touches(0) || !p.grammar.IsUnion())
}

func (p *parser) arguments(call *Call, function string, receiver Expr, last *sequence) {
	open, outer, zoneAllowed := p.pos, p.narrowDoubtInside(), p.zoneAllowed
	p.zoneAllowed = function == "extract"
	p.next()
	list := p.exprs.begin()
	if receiver != nil {
		p.exprs.add(receiver)
	}
	if p.word == "distinct" && !p.keywordIsName() {
		call.Distinct = p.accept("distinct")
	} else if p.word == "all" && lookAt(p, 1, (*parser).startsOperand) && !continuesOperand(p.peek(1)) {
		p.skipRare(1)
	}
	isPlainName := call.Qualifier == nil && receiver == nil
	more := p.word != ")" && !p.atArgumentSuffix() && (!isPlainName || p.keywordArguments(function))
	for ; more; more = p.argumentSeparator(call, function, last) {
		p.exprs.add(p.argument(function))
	}
	p.argumentSuffixes(call, last)
	call.Args = p.exprs.end(list)
	p.close(open)
	p.zoneAllowed = zoneAllowed
	p.widenDoubt(outer)
}

func (p *parser) argumentSeparator(call *Call, function string, last *sequence) bool {
	if p.word != "," && p.word != ")" {
		if p.keywordSeparator(function) {
			return true
		}
		p.argumentSuffixes(call, last)
		p.rareIf(p.word == ",")
	}
	if p.word == "," && p.peek(2) == "on" && lookAt(p, 1, (*parser).atArgumentSuffix) {
		p.skipRare(1)
		return false
	}
	return p.comma(TrailingCommas)
}

// argumentSuffixes reads the clauses that an aggregate takes inside its brackets.
func (p *parser) argumentSuffixes(call *Call, last *sequence) {
	for p.tok.Kind == TokenWord {
		switch {
		case p.atNullTreatment():
			p.usesAt(NullsInsideCall, p.coming(2))
			call.Nulls = p.take()
			p.next()
			p.inSequence(last, rankNullsInside)
		case p.at("order", "by"):
			p.usesAt(OrderInAggregate, p.coming(2))
			call.OrderBy, call.Directions = p.orderBy()
			p.inSequence(last, rankCallOrder)
		case p.word == "limit" && lookAt(p, 1, (*parser).startsOperand):
			p.next()
			p.inSequence(last, rankCallLimit)
			call.Limit = p.expr()
		case p.acceptRare("having", "max"), p.acceptRare("having", "min"):
			call.Filter = p.expr()
		case p.atAggregateClause(call) && p.acceptRare("group", "by"):
			call.GroupBy = p.exprList()
		case p.atAggregateClause(call) && p.acceptAny("where", "having"):
			p.keep(p.expr())
		case !p.acceptRule("argument_option"):
			return
		}
	}
}

// atArgumentSuffix reports whether the arguments have ended, though a comma or nothing at all came last.
func (p *parser) atArgumentSuffix() bool {
	switch p.word {
	case "order":
		return p.peek(1) == "by"
	case "null", "absent":
		return p.peek(1) == "on"
	case "returning":
		return p.isName(1) && p.peek(2) == ")"
	}
	return false
}

func (p *parser) atNullTreatment() bool {
	return p.peekIs(0, "ignore", "respect") && p.peek(1) == "nulls"
}

// atAggregateClause reports whether the clause that starts here is the call's own. If a bracket is left open, it is
// rather the select's.
func (p *parser) atAggregateClause(call *Call) bool {
	isClause := p.peekIs(0, "where", "group") || p.word == "having" && call.GroupBy != nil
	return isClause && p.has(AggregateClauses) && p.surplusNow() <= 0
}

// callSuffix reads one clause after a call's brackets, and reports whether there was one.
func (p *parser) callSuffix(call *Call, last *sequence) bool {
	switch {
	case p.at("within", "group", "("):
		p.withinGroup(call, last)
	case p.at("filter", "("):
		open := p.pos + 1
		p.uses(FilterClause)
		p.skip(2)
		p.inSequence(last, rankFilter)
		p.rareIf(!p.accept("where"))
		call.Filter = p.expr()
		p.close(open)
	case p.word == "over" && !endsOperand(p.peek(1)) && p.peek(1) != "from":
		p.next()
		p.inSequence(last, rankOver)
		call.Over = p.window()
	case p.atNullTreatment() && (p.peek(2) == "over" || !p.lacks(NullsAfterCall)):
		// Otherwise the words belong to the call around this one.
		p.usesAt(NullsAfterCall, p.coming(2))
		p.rareIf(call.Nulls != "")
		call.Nulls, call.NullsAfter = p.take(), true
		p.next()
		p.inSequence(last, rankNullsAfter)
	case p.word == "from" && p.peekIs(1, "first", "last") && p.peekIs(2, "over", "ignore", "respect"):
		p.skipRare(2)
	default:
		return p.acceptRare("export_state")
	}
	return true
}

func (p *parser) withinGroup(call *Call, last *sequence) {
	open := p.pos + 2
	p.usesAt(WithinGroup, p.coming(2))
	p.skip(3)
	p.inSequence(last, rankWithinGroup)
	p.rareIf(call.OrderBy != nil)
	call.WithinGroup = true
	if p.word == "order" {
		call.OrderBy, call.Directions = p.orderBy()
	} else if !p.acceptRare("graph", "path") {
		p.expected("ORDER BY")
	}
	p.close(open)
}
