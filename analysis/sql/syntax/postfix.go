package syntax

func (p *parser) postfix(start int32, expr Expr) Expr {
	for links := 1; p.tok.Kind == TokenSymbol; links++ {
		switch {
		case p.word == "::", p.word == "?" && p.peek(1) == "::" && p.touches(1):
			try := p.accept("?")
			p.next()
			expr = p.cast(start, expr, p.typeName(), try, CastOperator)
		case p.word == "[":
			expr = p.subscript(start, expr)
		case p.word == ".":
			expr = p.field(start, expr)
		case p.word == "!" && p.has(ColonPaths) && p.touches(0) && p.touches(1) && p.isName(1):
			// Snowflake's model!method(x).
			p.next()
			expr = p.op(start, OpUnknown, p.call(start, p.idents.of(p.takeIdent()), nil))
		case p.word == ":" && p.atPath(expr):
			expr = p.path(start, expr)
		default:
			return expr
		}
		p.link(links)
	}
	return expr
}

func (p *parser) cast(start int32, expr Expr, to *Type, try bool, form CastForm) *Cast {
	return p.casts.New(Cast{At: p.from(start), Expr: expr, Type: to, Try: try, Form: form})
}

func (p *parser) atPath(left Expr) bool {
	_, literal := left.(*Literal)
	return p.has(ColonPaths) && (p.isName(1) || p.peek(1) == "[") && (!literal || p.ahead(-1).Kind == TokenParam) ||
		p.has(ColonPaths) && !p.has(PrefixAliases) && !literal
}

func (p *parser) path(start int32, expr Expr) Expr {
	if p.next(); p.word == "[" {
		return &Field{At: p.from(start), Expr: expr, Path: true}
	}
	name := p.member()
	return &Field{At: p.from(start), Expr: expr, Name: name, Path: true}
}

func (p *parser) field(start int32, expr Expr) Expr {
	p.next()
	if p.word == "*" {
		return p.star(&Star{At: p.from(start), Of: expr})
	}
	// ClickHouse's JSON has x.:Type and x.^object.
	p.acceptAny(":", "^")
	name := p.member()
	if p.word == "(" && p.has(MethodCalls) {
		return p.call(start, p.idents.of(name), expr)
	}
	return &Field{At: p.from(start), Expr: expr, Name: name}
}

// member reads the name after a dot. There any keyword is a name, unless it stands apart and starts a clause.
func (p *parser) member() Ident {
	switch {
	case p.isName(0) && (p.touches(0) || !p.atKeyword() || continuesOperand(p.peek(1))),
		p.tok.Kind == TokenNumber, p.tok.Kind == TokenParam, p.tok.Kind == TokenString && p.touches(0):
		return p.takeIdent()
	}
	dot := p.ahead(-1).Span
	p.report(dot, "Expected a name after "+display(dot.In(p.src)), "Finish the name, or remove this.")
	dot.Start = dot.End
	return Ident{Span: dot}
}

func (p *parser) subscript(start int32, expr Expr) Expr {
	open, op := p.pos, OpIndex
	list := p.exprs.begin()
	p.exprs.add(expr)
	for p.next(); ; op = OpSlice {
		switch {
		case p.word == ":" || p.word == "::" || p.word == "]" && op == OpSlice:
		case p.at("*", "]"), p.at("-", ":"), p.word == "]" && p.has(InlineAliases):
			op = OpSlice
			p.acceptAny("*", "-")
		default:
			p.exprs.add(p.expr())
		}
		if !p.acceptAny(":", "::") {
			break
		}
	}
	p.close(open)
	return p.ops.New(Op{Args: p.exprs.end(list), At: p.from(start), Op: op})
}
