package syntax

import (
	"strings"
)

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
	expr := p.binary(precLowest)
	if p.word == "as" && p.has(InlineAliases) {
		return p.named(expr)
	}
	return expr
}

// named reads the AS name that follows an expression.
func (p *parser) named(expr Expr) *Named {
	p.next()
	name := p.ident("an alias")
	return &Named{At: p.from(expr.Extent().Start), Name: name, Expr: expr, As: true}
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
	switch p.word {
	case "and":
		return precAnd
	case "or":
		return precOr
	case "is", "isnull", "notnull":
		return precIs
	case "in":
		return precPattern
	case "not":
		if next := p.peek(1); next == "null" || next == "in" || next == "between" || isPatternWord(next) {
			return precPattern
		}
	case "global":
		if p.peek(1) == "in" || p.peek(1) == "not" {
			return precPattern
		}
	case "at":
		if p.peek(1) == "time" && p.peek(2) == "zone" || p.peek(1) == "local" {
			return precZone
		}
	case "operator":
		if p.peek(1) == "(" && p.has(CustomOperators) {
			return precOther
		}
	default:
		return p.wordPrecedence()
	}
	return precLowest
}

// wordPrecedence covers the operators whose words may also be aliases.
func (p *parser) wordPrecedence() precedence {
	prec := precLowest
	switch p.word {
	case "between", "overlaps":
		prec = precPattern
	case OpXor:
		prec = precXor
	case "div", "mod":
		prec = precProduct
	case "collate":
		prec = precZone
	default:
		if isPatternWord(p.word) {
			prec = precPattern
		}
	}
	if prec != precLowest && p.word != "like" && p.word != "between" && (endsOperand(p.peek(1)) || isReserved(p.peek(1)) && !p.has(LooseKeywords) || p.peek(1) == "from") {
		return precLowest
	}
	return prec
}

func isPatternWord(word string) bool {
	switch word {
	case "like", "ilike", "rlike", "regexp", "glob", "match", "similar":
		return true
	}
	return false
}

func (p *parser) symbolPrecedence() precedence {
	switch p.word {
	case ",", ")", "(", "=>", ":=", "|>":
		return precLowest
	case "+", "-":
		return precSum
	case "%":
		if endsOperand(p.peek(1)) || p.peek(1) == "offset" && p.ahead(2).Kind == TokenNumber {
			return precLowest // DuckDB's LIMIT 10%.
		}
		return precProduct
	case "*", "/", "//":
		return precProduct
	case "^", "**":
		return precPower
	case "||", "|", "&", "<<", ">>", ">>>", "->", "->>", "~":
		return precOther
	case "?":
		if p.has(Ternary) {
			return precTernary
		}
	}
	if isComparison(p.word) {
		return precComparison
	}
	if p.has(CustomOperators) && strings.IndexByte(operatorBytes, p.word[0]) >= 0 {
		return precOther
	}
	return precLowest
}

func (p *parser) infix(start int32, left Expr, prec precedence) Expr {
	switch {
	case prec == precIs:
		return p.postfix(start, p.is(start, left))
	case prec == precPattern:
		return p.predicate(start, left)
	case prec == precTernary:
		p.next()
		then := p.binary(precLowest)
		p.expect(":")
		otherwise := p.binary(precLowest)
		return &Case{At: p.from(start), When: p.exprs.of(left), Then: p.exprs.of(then), Else: otherwise}
	case p.accept("collate"):
		for more := true; more; more = p.accept(".") {
			p.next()
		}
		return p.op(start, OpCollate, left)
	case p.acceptAll("at", "local"):
		return p.op(start, OpAtTimeZone, left)
	case p.acceptAll("at", "time", "zone"):
		return p.op(start, OpAtTimeZone, left, p.binary(prec))
	case p.accept("operator"):
		p.skipBrackets()
		return p.op(start, OpUnknown, left, p.binary(prec))
	case p.word == "!" && !p.startsOperandAt(1):
		p.next()
		return p.op(start, OpUnknown, left)
	}
	return p.chain(start, left, prec)
}

// chain reads the operands that one operator joins.
func (p *parser) chain(start int32, left Expr, prec precedence) Expr {
	written := p.word
	list := p.exprs.begin()
	p.exprs.add(left)
	for more := true; more; more = p.word == written && prec != precComparison && p.infixPrecedence() == prec {
		p.next()
		p.exprs.add(p.rightOperand(prec))
	}
	return p.ops.New(Op{Args: p.exprs.end(list), At: p.from(start), Op: canonicalOperator(written), Word: written})
}

func canonicalOperator(written string) string {
	switch written {
	case "!=", "^=":
		return "<>"
	case "==":
		return "="
	case "mod":
		return OpMod
	}
	return written
}

// rightOperand reads an operand that may be quantified, as in x = ANY (...).
func (p *parser) rightOperand(prec precedence) Expr {
	if p.word != "any" && p.word != "all" && p.word != "some" || prec < precComparison || prec > precOther ||
		p.peek(1) != "(" && p.peek(1) != "unnest" || p.has(InlineAliases) && !p.atQuery(2) {
		return p.binary(prec)
	}
	start, word := p.start(), p.word
	p.next()
	return worded(p.op(start, OpAny, p.binary(precUnary)), word)
}

func worded(op *Op, word string) *Op {
	op.Word = word
	return op
}

func (p *parser) negated(op *Op, not bool) *Op {
	op.Not = not
	return op
}

func (p *parser) is(start int32, left Expr) Expr {
	if not := p.word == "notnull"; !p.accept("is") {
		p.next()
		return p.negated(worded(p.op(start, OpIs, left), "null"), not)
	}
	not := p.accept("not")
	tested := p.word
	switch {
	case p.accept("distinct"):
		p.expect("from")
		return p.negated(p.op(start, OpDistinctFrom, left, p.binary(precIs)), not)
	case p.acceptAny("null", "true", "false", "unknown", "document", "normalized", "nan", "infinite"):
	case p.acceptAny("nfc", "nfd", "nfkc", "nfkd"):
		p.expect("normalized")
	case p.accept("of"):
		p.skipBrackets()
	case p.accept("json"):
		p.acceptAny("value", "scalar", "array", "object")
		if p.acceptAll("with", "unique") || p.acceptAll("without", "unique") || p.accept("unique") {
			p.accept("keys")
		}
	case p.has(IsAnyValue) || p.tok.Kind == TokenHole:
		return p.negated(p.op(start, OpIs, left, p.binary(precIs)), not)
	default:
		p.expected("NULL, TRUE, FALSE or DISTINCT FROM")
	}
	return p.negated(worded(p.op(start, OpIs, left), tested), not)
}

func (p *parser) predicate(start int32, left Expr) Expr {
	p.accept("global")
	not := p.accept("not")
	word := p.word
	p.next()
	switch word {
	case "null":
		return p.negated(worded(p.op(start, OpIs, left), word), not)
	case "in":
		return p.negated(p.in(start, left), not)
	case "overlaps":
		return p.op(start, OpOverlaps, left, p.binary(precPattern))
	case "between":
		p.acceptAny("symmetric", "asymmetric")
		low := p.binary(precIs)
		p.expect("and")
		return p.negated(p.op(start, OpBetween, left, low, p.binary(precPattern)), not)
	case "similar":
		p.accept("to")
		word = "similar to"
	}
	pattern := p.rightOperand(precPattern)
	var escape Expr
	if p.word == "escape" && p.startsOperandAt(1) {
		p.next()
		escape = p.binary(precPattern)
	}
	like := p.op(start, OpLike, left, pattern)
	like.Not, like.Word, like.Escape = not, word, escape
	return like
}

func (p *parser) in(start int32, left Expr) *Op {
	bracketed := p.word == "("
	switch right := p.binary(precPattern).(type) {
	case *Name:
		if !bracketed || p.has(InlineAliases) {
			return p.op(start, OpInTable, left, right)
		}
		return p.op(start, OpIn, left, right)
	case *Op:
		if right.Op != OpRow {
			return p.op(start, OpIn, left, right)
		}
		list := p.exprs.Take(len(right.Args) + 1)
		list[0] = left
		copy(list[1:], right.Args)
		right.At, right.Op, right.Args = p.from(start), OpIn, list
		return right
	default:
		return p.op(start, OpIn, left, right)
	}
}

func (p *parser) unary() Expr {
	start, word := p.start(), p.word
	switch word {
	case "not", "!":
		p.next()
		return p.op(start, OpNot, p.binary(precNot))
	case "-", "+", "~":
		p.next()
		return p.op(start, word, p.binary(precZone))
	case "prior", "connect_by_root":
		if p.has(ConnectBy) && p.isName(1) && !p.keywordAt(1) {
			p.next()
			return p.op(start, OpPrior, p.binary(precUnary))
		}
	case "running", "final", "approximate":
		if p.peek(2) == "(" && p.isName(1) && !p.keywordAt(1) && p.infixPrecedenceAt(1) == precLowest {
			p.next()
		}
	case "**", "@", "@-", "|/", "||/", "@@", "@-@", "!!":
		if word == "**" || p.has(CustomOperators) {
			p.next()
			return p.op(start, OpUnknown, p.binary(precZone))
		}
	}
	return p.postfix(start, p.primary())
}
