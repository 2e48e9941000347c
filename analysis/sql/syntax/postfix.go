package syntax

func (p *parser) postfix(start int32, expr Expr) Expr {
	for links := 1; p.tok.Kind == TokenSymbol; links++ {
		switch {
		case p.word == "::", p.word == "?" && p.peek(1) == "::" && p.touches(1):
			expr = p.doubleColon(start, expr)
		case p.word == "[":
			expr = p.subscript(start, expr)
		case p.word == ".":
			expr = p.field(start, expr)
		case p.word == "!" && p.has(BangMethods) && p.touches(0) && p.touches(1) && p.isName(1):
			expr = p.methodOfObject(start)
		case p.word == ":" && p.atPath(expr):
			expr = p.path(start, expr)
		default:
			return expr
		}
		p.link(links)
	}
	return expr
}

// methodOfObject reads the !f(x) or ::f(x) after the name of a model or a type, which is no column.
func (p *parser) methodOfObject(start int32) Expr {
	p.next()
	p.member()
	open := p.pos
	var args []Expr
	if p.accept("(") {
		for more := p.word != ")"; more; more = p.comma(TrailingCommas) {
			args = append(args, p.argument(""))
		}
		p.close(open)
	}
	return p.unknown(start, args...)
}

func (p *parser) doubleColon(start int32, expr Expr) Expr {
	if p.has(StaticMethods) && p.peekIs(-1, "geography", "geometry", "hierarchyid") || p.atStaticMethod(expr) {
		return p.methodOfObject(start)
	}
	cast := Cast{Expr: expr, Form: CastOperator, Try: p.accept("?")}
	operator := p.tok.Span
	p.next()
	cast.Type = p.typeName()
	if p.lacks(DoubleColonCast) {
		p.refuseDoubleColon(start, operator.Start, cast.Type)
	}
	return finish(p, start, p.casts.New(cast))
}

func (p *parser) atStaticMethod(of Expr) bool {
	_, isName := of.(*Name)
	return isName && p.has(StaticMethods) && p.peek(2) == "(" && !isTypeWord(p.peek(1))
}

// refuseDoubleColon offers to write x::t as a CAST. Of a chain of casts, only the first is reported.
func (p *parser) refuseDoubleColon(start, operator int32, to *Type) {
	whole := p.from(start).Span
	if n := len(p.tree.Refusals); n == mostRefusals || n > 0 && p.tree.Refusals[n-1].Span.Start == start {
		return
	}
	p.refuseConstruct(DoubleColonCast, whole, "cast("+p.src[start:operator]+" as "+to.Span.In(p.src)+")")
}

func (p *parser) atPath(left Expr) bool {
	if !p.has(ColonPaths) {
		return false
	}
	_, isLiteral := left.(*Literal)
	if p.isName(1) || p.peek(1) == "[" {
		return !isLiteral || p.ahead(-1).Kind == TokenParam || p.peek(-1) == "null" && p.touches(0) && p.touches(1)
	}
	return !isLiteral && !p.has(PrefixAliases)
}

func (p *parser) path(start int32, expr Expr) Expr {
	p.next()
	p.rareIf(!p.touches(0))
	field := &Field{Expr: expr, Path: true}
	if p.word != "[" {
		field.Name = p.member()
	}
	return finish(p, start, field)
}

func (p *parser) field(start int32, expr Expr) Expr {
	p.next()
	p.rareIf(!p.touches(0) || !p.touches(-1))
	if p.word == "*" {
		return p.star(start, p.stars.New(Star{Of: expr}))
	}
	// ClickHouse's JSON has x.:Type and x.^object.
	p.rareIf(p.acceptAny(":", "^"))
	name := p.member()
	if p.word == "(" && p.has(MethodCalls) {
		return p.call(start, p.idents.of(name), expr)
	}
	return finish(p, start, &Field{Expr: expr, Name: name})
}

func (p *parser) subscript(start int32, expr Expr) Expr {
	open, op := p.pos, OpIndex
	list := p.exprs.begin()
	p.exprs.add(expr)
	p.next()
	for {
		switch {
		case p.word == ":" || p.word == "::" || p.word == "]" && op == OpSlice:
		case p.at("*", "]"), p.at("-", ":"), p.word == "]" && p.has(EmptySubscripts):
			op = OpSlice
			p.acceptAny("*", "-")
		default:
			p.exprs.add(p.expr())
		}
		if !p.acceptAny(":", "::") {
			break
		}
		op = OpSlice
	}
	p.close(open)
	p.rareIf(op == OpSlice)
	return finish(p, start, p.ops.New(Op{Args: p.exprs.end(list), Op: op}))
}
