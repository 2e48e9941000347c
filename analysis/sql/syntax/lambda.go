package syntax

import "strings"

// lambdaLen is the number of tokens before the arrow of the lambda that comes next, or 0.
// When bare, several parameters need no brackets.
func (p *parser) lambdaLen(bare bool) int {
	if !p.has(Lambdas) {
		return 0
	}
	n := 1
	switch {
	case p.word == "(":
		for p.isName(n) || p.peek(n) == "," {
			n++
		}
		if p.peek(n) != ")" {
			return 0
		}
		n++
	case p.isName(0):
		for bare && p.peek(n) == "," && p.isName(n+1) {
			n += 2
		}
		if p.has(TypedLambdas) && p.isName(n) {
			n++
		}
	default:
		return 0
	}
	if p.peek(n) != "->" {
		return 0
	}
	return n
}

// lambda reads a lambda, or returns nil if none comes next.
func (p *parser) lambda(function string) Expr {
	start := p.start()
	if p.word == "lambda" && p.has(LambdaKeyword) && p.isName(1) && p.peekIs(2, ":", ",") {
		p.next()
		lambda := &Lambda{Keyword: true, Params: p.lambdaParams()}
		p.expect(":")
		lambda.Body = p.binary(precLowest)
		return finish(p, start, lambda)
	}
	length := p.lambdaLen(p.has(BareLambdaLists) && p.peek(-1) == "(")
	if length == 0 || length == 1 && p.atJSONArrow(function) {
		return nil
	}
	bracketed := p.accept("(")
	lambda := &Lambda{MaybeJSON: p.has(JSONArrows) && !bracketed}
	if p.word != ")" {
		lambda.Params = p.lambdaParams()
	}
	if bracketed {
		p.expect(")")
	}
	p.expect("->")
	p.rareIf(bracketed == (len(lambda.Params) == 1))
	lambda.Body = p.binary(precLowest)
	return finish(p, start, lambda)
}

func (p *parser) lambdaParams() []Ident {
	list := p.idents.begin()
	for more := true; more; more = p.comma(TrailingCommas) {
		if !p.isName(0) {
			p.expected("a parameter")
			break
		}
		p.idents.add(p.takeIdent())
		if p.isName(0) {
			p.keep(p.typeName())
		}
	}
	return p.idents.end(list)
}

// atJSONArrow reports whether the x -> that comes next takes a member of x: it is followed by a constant,
// in a function whose name doesn't speak of lists.
func (p *parser) atJSONArrow(function string) bool {
	key := p.ahead(2).Kind
	if !p.has(JSONArrows) || key != TokenString && key != TokenNumber {
		return false
	}
	if strings.HasPrefix(function, "json") || strings.HasPrefix(function, "regexp") {
		return true
	}
	for _, stem := range []string{"transform", "filter", "apply", "reduce", "map", "match", "columns", "exists", "forall"} {
		if strings.Contains(function, stem) {
			return false
		}
	}
	return true
}
