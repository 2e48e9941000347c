package syntax

import "strings"

type precedence uint8

const (
	precLowest precedence = iota
	precTernary
	precOr
	precXor
	precAnd
	precNot
	precIs
	precComparison
	precPattern
	precOther
	precSum
	precProduct
	precPower
	precZone
	precUnary
)

// expr reads an expression at a place where an alias is no part of the grammar around it.
func (p *parser) expr() Expr {
	start := p.start()
	expr := p.binary(precLowest)
	if p.word == "as" && p.has(InlineAliases) {
		return p.named(start, expr)
	}
	return expr
}

// named reads the AS name that follows an expression, which starts there.
func (p *parser) named(start int32, expr Expr) *Named {
	p.next()
	name := p.ident("an alias")
	return finish(p, start, &Named{Name: name, Expr: expr, As: true})
}

// binary reads an expression whose operators all bind tighter than floor.
func (p *parser) binary(floor precedence) Expr {
	if !p.enter() {
		p.leave()
		return &Bad{p.here()}
	}
	start := p.start()
	left := p.unary()
	for links := 1; ; links++ {
		prec := p.infixPrecedence()
		if prec <= floor {
			p.leave()
			return left
		}
		operator := p.tok.Span
		left = p.infix(start, left, prec)
		if op, isOp := left.(*Op); isOp {
			op.OpSpan = operator
		}
		p.link(links)
	}
}

// infixPrecedence is that of the operator at the current token, or precLowest if it is none.
func (p *parser) infixPrecedence() precedence {
	if p.tok.Kind == TokenSymbol {
		return p.symbolPrecedence()
	}
	prec := p.wordPrecedence()
	if prec != precLowest && p.operatorIsAlias() {
		return precLowest
	}
	return prec
}

func (p *parser) wordPrecedence() precedence {
	switch p.word {
	case "and":
		return precAnd
	case "or":
		return precOr
	case OpXor:
		return precXor
	case "is", "isnull", "notnull":
		return precIs
	case "in", "between", "overlaps":
		return precPattern
	case OpDiv, "mod":
		return precProduct
	case "collate":
		return precZone
	case "not":
		if p.peekIs(1, "null", "in", "between") || isPatternWord(p.peek(1)) {
			return precPattern
		}
	case "global":
		if p.peek(1) == "in" || p.at("global", "not", "in") {
			return precPattern
		}
	case "at":
		if p.at("at", "time", "zone") || p.peek(1) == "local" {
			return precZone
		}
	case "operator":
		if p.peek(1) == "(" && p.has(CustomOperators) {
			return precOther
		}
	default:
		if isPatternWord(p.word) {
			return precPattern
		}
	}
	return precLowest
}

func (p *parser) symbolPrecedence() precedence {
	switch p.word {
	case ",", ")", "(", "=>", ":=", "|>":
		return precLowest
	case "+", "-":
		return precSum
	case "%":
		if endsOperand(p.peek(1)) || p.peek(1) == "offset" && lookAt(p, 1, (*parser).atClause) {
			return precLowest // DuckDB's LIMIT 10%.
		}
		return precProduct
	case "*", "/", "//":
		return precProduct
	case "^", "**":
		return precPower
	case "||", "|", "&", "<<", ">>", ">>>", "->", "->>", "~":
		return precOther
	case "!":
		if p.has(BangAsNot) && (p.peekIs(1, "in", "between") || isPatternWord(p.peek(1))) {
			return precPattern
		}
	case "?":
		if p.has(Ternary) {
			return precTernary
		}
	}
	if isComparison(p.word) || p.atSpacedComparison() {
		return precComparison
	}
	if p.has(CustomOperators) && strings.IndexByte(operatorBytes, p.word[0]) >= 0 {
		return precOther
	}
	return precLowest
}

func (p *parser) atSpacedComparison() bool {
	return p.has(SpacedComparisons) && len(p.word) == 1 && p.peekIs(1, "=", ">", "<") && isComparison(p.word+p.peek(1))
}

func (p *parser) infix(start int32, left Expr, prec precedence) Expr {
	switch {
	case prec == precIs:
		return p.postfix(start, p.is(start, left))
	case prec == precPattern:
		return p.predicate(start, left)
	case prec == precTernary:
		return p.ternary(start, left)
	case prec == precZone:
		return p.zoneOrCollation(start, left)
	case p.word == "operator":
		p.expectRule("operator_call")
		return p.unknown(start, left, p.binary(prec))
	case prec == precComparison && p.atSpacedComparison():
		written := p.take() + p.take()
		p.rare()
		return p.worded(start, Op{Op: canonicalOperator(written), Word: written}, left, p.rightOperand(prec))
	case p.word == "!" && !lookAt(p, 1, (*parser).startsOperand):
		p.next()
		return p.unknown(start, left)
	}
	return p.chain(start, left, prec)
}

func (p *parser) ternary(start int32, condition Expr) Expr {
	p.skipRare(1)
	then := p.binary(precLowest)
	p.expect(":")
	otherwise := p.binary(precLowest)
	return finish(p, start, &Case{When: p.exprs.of(condition), Then: p.exprs.of(then), Else: otherwise})
}

func (p *parser) zoneOrCollation(start int32, left Expr) Expr {
	switch {
	case p.word == "collate":
		p.expectRule("collation")
		return p.op(start, OpCollate, left)
	case p.acceptRare("at", "local"):
		return p.op(start, OpAtTimeZone, left)
	}
	if !p.zoneAllowed {
		p.usesAt(AtTimeZone, p.coming(3))
	}
	p.skip(3)
	return p.op(start, OpAtTimeZone, left, p.binary(precZone))
}

// chain reads the operands that one operator joins.
func (p *parser) chain(start int32, left Expr, prec precedence) Expr {
	written := p.word
	if earlier, isOp := left.(*Op); isOp && prec == precComparison && earlier.Parens == 0 {
		p.usesIf(isComparison(earlier.Op) && bindAlike(earlier.Op, canonicalOperator(written)), ChainedComparison)
	}
	list := p.exprs.begin()
	p.exprs.add(left)
	for more := true; more; more = p.word == written && prec != precComparison && p.infixPrecedence() == prec {
		p.noteOperator()
		p.next()
		p.exprs.add(p.rightOperand(prec))
	}
	return finish(p, start, p.ops.New(Op{Args: p.exprs.end(list), Op: canonicalOperator(written), Word: written}))
}

// bindAlike reports whether two comparisons are both orderings or both equalities, which no engine ranks apart.
func bindAlike(a, b string) bool { return (a == "=" || a == "<>") == (b == "=" || b == "<>") }

func (p *parser) noteOperator() {
	switch p.word {
	case "==":
		p.usesWord(DoubleEquals, p.tok.Span, DoubleEquals, "=")
	case "<=>":
		p.uses(NullSafeEquals)
	case "%":
		p.uses(PercentOperator)
	case OpDiv:
		p.uses(DivOperator)
	case "->", "->>":
		if p.word == "->>" || p.ahead(1).Kind == TokenString {
			p.uses(ArrowOperator)
		} else {
			p.uses(ArrowLambda)
		}
	}
}

func canonicalOperator(written string) string {
	switch written {
	case "!=", "^=":
		return "<>"
	case "==":
		return "="
	case "!<":
		return ">="
	case "!>":
		return "<="
	case "mod":
		return OpMod
	}
	return written
}

// rightOperand reads an operand that may be quantified, as in x = ANY (...).
func (p *parser) rightOperand(prec precedence) Expr {
	if prec < precComparison || prec > precOther || !p.atQuantifier() {
		return p.binary(prec)
	}
	start := p.start()
	quantifier := Op{Op: OpAny, Word: p.take()}
	return p.worded(start, quantifier, p.binary(precUnary))
}

func (p *parser) atQuantifier() bool {
	if p.word != "any" && p.word != "all" && p.word != "some" {
		return false
	}
	return p.peekIs(1, "(", "unnest") && (!p.has(AnyIsAggregate) || p.atQuery(2))
}

// worded finishes an operation of which more is known than its operator.
func (p *parser) worded(start int32, op Op, args ...Expr) *Op {
	op.Args = p.exprs.of(args...)
	return finish(p, start, p.ops.New(op))
}

func (p *parser) unary() Expr {
	start, word := p.start(), p.word
	switch word {
	case "not", "!":
		if word == "not" && p.keywordIsName() {
			break
		}
		p.next()
		return p.worded(start, Op{Op: OpNot, Word: word}, p.binary(precNot))
	case "-", "+", "~":
		p.next()
		return p.op(start, word, p.binary(precZone))
	case "prior", "connect_by_root":
		if p.has(ConnectBy) && p.prefixesName() {
			p.next()
			return p.worded(start, Op{Op: OpPrior, Word: word}, p.binary(precUnary))
		}
	case "running", "final", "approximate":
		if p.peek(2) == "(" && p.prefixesName() {
			p.skipRare(1)
			name := p.idents.of(p.takeIdent())
			return p.postfix(start, p.call(start, name, nil))
		}
	case "**", "@", "@-", "|/", "||/", "@@", "@-@", "!!":
		if word == "**" || p.has(CustomOperators) {
			p.next()
			return p.unknown(start, p.binary(precZone))
		}
	}
	return p.postfix(start, p.primary())
}

// prefixesName reports whether a name follows the current word, rather than a keyword or an operator.
func (p *parser) prefixesName() bool {
	if !p.isNameNotKeyword(1) || lookAt(p, 1, (*parser).infixPrecedence) != precLowest {
		return false
	}
	return !continuesOperand(p.peek(1)) && !p.peekIs(1, "nulls", "preceding", "following")
}
