package syntax

import "strings"

// castCall reads the calls that take a type. It returns nil for the others.
func (p *parser) castCall(start int32, function string) Expr {
	open := p.pos
	cast := Cast{Word: function, Try: strings.HasPrefix(function, "try_") || function == "safe_cast"}
	switch function {
	case "cast", "try_cast", "safe_cast":
		p.noteCast(function)
		p.castArguments(&cast)
	case "parse", "try_parse":
		if !p.has(ParseTakesType) {
			return nil
		}
		p.castArguments(&cast)
	case "convert", "try_convert":
		if !isTypeWord(p.peek(1)) && !p.has(ConvertTakesType) || p.has(ConvertTakesValue) {
			return nil
		}
		p.next()
		cast.Form, cast.Type = CastConvert, p.castType()
		p.expect(",")
		cast.Expr = p.expr()
		if p.accept(",") {
			cast.Format = p.expr()
		}
	default:
		return nil
	}
	p.close(open)
	return finish(p, start, p.casts.New(cast))
}

func (p *parser) noteCast(function string) {
	switch name := p.ahead(-1).Span; function {
	case "try_cast":
		p.usesWord(TryCast, name, SafeCast, "safe_cast")
	case "safe_cast":
		p.usesWord(SafeCast, name, TryCast, "try_cast")
	}
}

func (p *parser) castArguments(cast *Cast) {
	p.next()
	start := p.start()
	cast.Expr = p.withHoles(start, p.binary(precLowest))
	if p.has(InlineAliases) && p.word == "as" && p.peekIs(2, "as", ",") {
		cast.Expr = p.named(start, cast.Expr)
	}
	switch {
	case p.word == "," && p.has(CastWithComma):
		p.skipRare(1)
		cast.Type = p.typeInString()
	case !p.expect("as"), p.word == ")" && p.has(LooseTypes):
		cast.Type = &Type{At: p.here(), Hole: true}
	default:
		cast.Type = p.castType()
		if p.tok.Kind == TokenWord {
			p.castOptions(cast)
		}
	}
}

func (p *parser) castOptions(cast *Cast) {
	p.acceptRule("cast_default")
	if p.accept("format") || p.has(ParseTakesType) && p.acceptRare("using") {
		outer := p.zoneAllowed
		p.zoneAllowed = true
		cast.Format = p.binary(precComparison)
		p.zoneAllowed = outer
	}
	p.acceptRule("cast_options")
}

// typeInString reads the second argument of CAST(x, 'Type').
func (p *parser) typeInString() *Type {
	name := p.expr()
	to := &Type{Hole: true}
	if literal, isLiteral := name.(*Literal); isLiteral && !strings.Contains(literal.Text, "'") {
		if parsed := ParseType(literal.Text, p.grammar); parsed != nil {
			to = parsed
		}
	}
	to.moveTo(name.Extent())
	to.Spelling = &Spelling{[]Part{{Extra: name}}}
	return to
}
