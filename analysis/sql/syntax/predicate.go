package syntax

func isPatternWord(word string) bool {
	switch word {
	case "like", "ilike", "rlike", "regexp", "glob", "match", "similar":
		return true
	}
	return false
}

// is reads IS and what it tests, or ISNULL or NOTNULL.
func (p *parser) is(start int32, left Expr) Expr {
	keyword := p.tok.Span
	if word := p.take(); word != "is" {
		p.rare()
		return p.worded(start, Op{Op: OpIs, Word: "null", Not: word == "notnull"}, left)
	}
	test := Op{Op: OpIs, Not: p.accept("not")}
	test.Word = p.word
	switch {
	case p.acceptAny("null", "unknown"):
	case p.acceptAny("true", "false"):
		p.usesAt(IsTrue, p.from(keyword.Start).Span)
	case p.accept("distinct"):
		p.expect("from")
		return p.worded(start, Op{Op: OpDistinctFrom, Not: test.Not}, left, p.binary(precIs))
	case p.has(IsAnyValue) || p.tok.Kind == TokenHole:
		return p.worded(start, Op{Op: OpIs, Not: test.Not}, left, p.binary(precIs))
	case !p.acceptRule("is_test"):
		p.expected("NULL, TRUE, FALSE or DISTINCT FROM")
	}
	return p.worded(start, test, left)
}

// predicate reads IN, BETWEEN, LIKE or one of their kind, with the NOT before it.
func (p *parser) predicate(start int32, left Expr) Expr {
	p.acceptRare("global")
	not := p.accept("not") || p.acceptRare("!")
	p.notePattern()
	switch word := p.take(); word {
	case "null":
		p.rare()
		return p.worded(start, Op{Op: OpIs, Word: word, Not: not}, left)
	case "in":
		return p.in(start, left, not)
	case "overlaps":
		return p.op(start, OpOverlaps, left, p.binary(precPattern))
	case "between":
		if p.peekIs(0, "symmetric", "asymmetric") && !continuesOperand(p.peek(1)) {
			p.skipRare(1)
		}
		low := p.binary(precIs)
		p.expect("and")
		return p.worded(start, Op{Op: OpBetween, Not: not}, left, low, p.binary(precPattern))
	default:
		return p.like(start, left, Op{Op: OpLike, Word: word, Not: not})
	}
}

func (p *parser) notePattern() {
	switch p.word {
	case "ilike":
		p.uses(ILike)
	case "rlike":
		p.uses(RLike)
	case "regexp":
		p.uses(Regexp)
	case "similar":
		p.usesAt(SimilarTo, p.coming(2))
	}
}

func (p *parser) like(start int32, left Expr, like Op) Expr {
	if like.Word == "similar" {
		p.rareIf(!p.accept("to"))
		like.Word = "similar to"
	}
	pattern := p.rightOperand(precPattern)
	if p.word == "escape" && lookAt(p, 1, (*parser).startsOperand) {
		p.next()
		like.Escape = p.binary(precPattern)
	} else if p.word == "{" && p.peek(1) == "escape" {
		p.keep(p.braces(p.start(), false))
	}
	return p.worded(start, like, left, pattern)
}

func (p *parser) in(start int32, left Expr, not bool) Expr {
	in := Op{Op: OpIn, Not: not}
	operand := p.binary(precPattern)
	switch right := operand.(type) {
	case *Name:
		if right.Parens == 0 || p.has(BracketedTableAfterIn) {
			in.Op = OpInTable
		}
	case *Op:
		if right.Op == OpRow && right.Parens == 0 {
			members := p.membersOf(right)
			in.Args = p.exprs.Take(len(members) + 1)
			in.Args[0] = left
			copy(in.Args[1:], members)
			*right = in
			return finish(p, start, right)
		}
	}
	return p.worded(start, in, left, operand)
}
