package syntax

import "strings"

// startsOperand reports whether an expression could start at the current token.
func (p *parser) startsOperand() bool {
	switch p.tok.Kind {
	case TokenWord:
		return !p.atKeyword()
	case TokenSymbol:
		return p.word == "(" || p.word == "[" || p.word == "{" || p.word == "-" || p.word == "*"
	}
	return p.tok.Kind != tokenEnd
}

func (p *parser) startsOperandAt(offset int) bool {
	defer p.seek(p.pos)
	p.skip(offset)
	return p.startsOperand()
}

func (p *parser) primary() Expr {
	switch p.tok.Kind {
	case TokenWord:
		return p.wordPrimary()
	case TokenQuotedName:
		return p.nameOrCall()
	case TokenHole:
		if next := p.peek(1); next == "." || next == "(" && p.touches(1) {
			return p.nameOrCall()
		}
		return p.hole()
	case TokenString:
		if p.peek(1) == "." && p.word[0] == '"' && p.isQuotedAlias() {
			return p.nameOrCall()
		}
		return p.stringLiteral()
	case TokenNumber:
		return p.literal(LitNumber)
	case TokenParam:
		return p.literal(LitParam)
	}
	return p.symbolPrimary()
}

func (p *parser) literal(kind LiteralKind) *Literal {
	literal := p.literals.New(Literal{At: At{p.tok.Span}, Kind: kind, Text: p.tok.Span.In(p.src)})
	p.next()
	return literal
}

// typedValue reads the string of DATE '2020-01-01'. A cast after it applies to the whole literal.
func (p *parser) typedValue() Expr {
	if p.tok.Kind == TokenString {
		return p.stringLiteral()
	}
	return p.binary(precUnary)
}

func (p *parser) stringPiece() *Literal {
	kind := LitString
	if prefix := p.word[0]; prefix == 'x' || prefix == 'b' || prefix == 'r' && p.word[1] == 'b' {
		kind = LitBytes
	}
	prefix := p.word[:strings.IndexAny(p.word, `'"$`)]
	literal := p.literal(kind)
	literal.Prefix, literal.Text = prefix, p.stringBody(literal.Text)
	return literal
}

func (p *parser) stringLiteral() *Literal {
	literal := p.stringPiece()
	for last := literal; p.tok.Kind == TokenString && (p.has(AdjacentStrings) || p.has(ContinuedStrings) && p.startsLine()); {
		last.Next = p.stringPiece()
		last = last.Next
	}
	if p.word == "uescape" && p.ahead(1).Kind == TokenString {
		p.skip(2)
	}
	literal.At = p.from(literal.Span.Start)
	return literal
}

func (p *parser) symbolPrimary() Expr {
	start := p.start()
	switch p.word {
	case "(":
		return p.bracketed()
	case "[":
		return p.array(start)
	case "{":
		return p.braces(start, false)
	case "*":
		if p.peek(1) == "columns" && p.peek(2) == "(" {
			p.next()
			return p.op(start, OpUnknown, p.columns())
		}
		return p.star(&Star{At: p.here()})
	case "?", ":", "@", "#":
		if p.word != "?" && (!p.touches(1) || p.ahead(1).Kind == TokenSymbol && p.peek(1) != "@" || p.ahead(1).Kind == tokenEnd) {
			break
		}
		for p.next(); p.touches(0) && (p.isName(0) || p.tok.Kind == TokenNumber || p.word == "@"); {
			p.next()
		}
		at := p.from(start)
		return p.literals.New(Literal{At: at, Kind: LitParam, Text: at.Span.In(p.src)})
	}
	return p.bad("an expression")
}

func (p *parser) wordPrimary() Expr {
	if expr := p.keywordPrimary(); expr != nil {
		return expr
	}
	if p.atKeyword() && !p.keywordIsName() && (p.peek(1) != "(" || !p.keywordIsFunction()) {
		return p.bad("an expression")
	}
	if p.atTypedLiteral() {
		start := p.start()
		to := p.typeName()
		return p.cast(start, p.typedValue(), to, false, CastLiteral)
	}
	return p.nameOrCall()
}

// keywordIsFunction covers BigQuery's a[OFFSET(0)] and ClickHouse's and(a, b).
func (p *parser) keywordIsFunction() bool {
	return p.word == "offset" || p.has(LooseKeywords) && p.touches(1) && (p.word == "and" || p.word == "or" || p.word == "in")
}

// keywordPrimary reads an expression that starts with a keyword. It returns nil if the current word starts none.
func (p *parser) keywordPrimary() Expr {
	start := p.start()
	switch p.word {
	case "null":
		return p.literal(LitNull)
	case "true", "false":
		if p.peek(1) != "." {
			return p.literal(LitBool)
		}
	case "case":
		if !continuesOperand(p.peek(1)) || p.peek(1) == "end" || p.peek(1) == "else" || p.peek(1) == "from" && !p.has(LooseKeywords) {
			return p.caseExpr()
		}
	case "interval":
		if p.atInterval() {
			return p.interval()
		}
	case "exists":
		if p.peek(1) == "(" && (p.atQuery(2) || p.peek(2) == "(") {
			p.next()
			return p.op(start, OpExists, p.bracketed())
		}
	case "array", "struct", "range":
		return p.constructor()
	case "map":
		if p.peek(1) == "{" {
			p.next()
			return p.braces(start, true)
		}
	case "collation":
		if p.at("collation", "for", "(") {
			p.skip(2)
			return p.op(start, OpUnknown, p.bracketed())
		}
	case "with":
		if p.peek(1) == "(" && p.peek(3) == "as" {
			return p.withExpr()
		}
	case "columns":
		if p.peek(1) == "(" {
			return p.columns()
		}
	}
	return nil
}

// withExpr reads BigQuery's WITH(a AS x, result). Its variables are written as the parameters of a lambda.
func (p *parser) withExpr() Expr {
	start, open := p.start(), p.pos+1
	lambda := &Lambda{}
	var parts []Expr
	for p.skip(2); p.peek(1) == "as"; p.expect(",") {
		lambda.Params = append(lambda.Params, p.takeIdent())
		p.next()
		parts = append(parts, p.expr())
	}
	lambda.Body = p.op(start, OpUnknown, append(parts, p.expr())...)
	p.close(open)
	lambda.At = p.from(start)
	return p.op(start, OpUnknown, lambda)
}

// constructor reads ARRAY[...], and the typed forms ARRAY<T>[...], STRUCT<T>(...) and RANGE<T> '...'.
func (p *parser) constructor() Expr {
	start := p.start()
	if p.at("array", "[") {
		p.next()
		return p.array(start)
	}
	if !p.has(DashedTables) || p.peek(1) != "<" || p.word == "range" && p.peek(3) != ">" {
		return nil
	}
	to := p.simpleType()
	return p.cast(start, p.binary(precUnary), to, false, CastConstructor)
}

func (p *parser) atTypedLiteral() bool {
	switch next := p.ahead(1); next.Kind {
	case TokenString:
		return !p.has(LooseTypes) && (isTypeWord(p.word) || p.has(CustomOperators) && !p.lineBreakAfter())
	case TokenWord:
		return isTypeWord(p.word) && (p.peek(2) == "time" && p.peek(3) == "zone" && p.peek(1) != "at" ||
			(p.peek(1) == "precision" || p.peek(1) == "varying") && p.ahead(2).Kind == TokenString)
	case TokenHole:
		return isTypeWord(p.word) && !p.lineBreakAfter()
	}
	return p.peek(1) == "(" && p.peek(3) == ")" && p.ahead(2).Kind == TokenNumber && isTypeWord(p.word) &&
		(p.ahead(4).Kind == TokenString || p.peek(5) == "time" && p.peek(4) != "at")
}

func (p *parser) lineBreakAfter() bool {
	defer p.seek(p.pos)
	p.next()
	return p.startsLine()
}

func (p *parser) nameOrCall() Expr {
	start := p.start()
	list := p.idents.begin()
	p.idents.add(p.takeIdent())
	for p.word == "." && p.ahead(1).Kind != TokenNumber && p.peek(1) != ":" && p.peek(1) != "^" {
		if p.next(); p.word == "*" {
			return p.star(&Star{At: p.from(start), Qualifier: p.idents.end(list)})
		}
		if !p.touches(0) || p.word != "." {
			p.idents.add(p.member())
		}
	}
	parts := p.idents.end(list)
	if p.word == "(" && !p.at("(", "+", ")") {
		return p.call(start, parts, nil)
	}
	name := p.names.New(Name{p.from(start), parts})
	p.acceptAll("(", "+", ")")
	return name
}

// columnName reads a dotted name at a place where no other expression can stand.
func (p *parser) columnName() *Name {
	start := p.start()
	list := p.idents.begin()
	for p.idents.add(p.ident("a column name")); p.accept("."); {
		p.idents.add(p.member())
	}
	return p.names.New(Name{p.from(start), p.idents.end(list)})
}

// bracketed reads a subquery, a row, or an expression in brackets.
func (p *parser) bracketed() Expr {
	start, open := p.start(), p.pos
	if p.atQuery(1) {
		return p.subquery()
	}
	p.next()
	list := p.exprs.begin()
	row := p.word == ")"
	for more := !row; more; more = p.comma(TrailingCommas) {
		p.exprs.add(p.element())
		row = row || p.word == ","
	}
	if row {
		p.close(open)
		return p.ops.New(Op{Args: p.exprs.end(list), At: p.from(start), Op: OpRow})
	}
	expr := p.exprs.stack[list]
	p.exprs.stack = p.exprs.stack[:list]
	if first, isBody := expr.(Body); isBody && p.continuesQuery() {
		expr = p.finishQuery(&Query{At: At{expr.Extent()}}, first)
	}
	p.close(open)
	return expr
}

// element reads one expression of a list in brackets, with the holes that touch it.
func (p *parser) element() Expr {
	if !p.has(JSONArrows) && p.lambdaLen(false) > 0 {
		return p.argument("")
	}
	expr := p.withHoles(p.binary(precLowest))
	if p.word == "as" && p.has(LooseKeywords) {
		return p.named(expr)
	}
	return expr
}

// withHoles joins to an expression the holes after it, and what follows them with no comma between.
func (p *parser) withHoles(expr Expr) Expr {
	if !p.tree.Holes {
		return expr
	}
	list := p.exprs.begin()
	for p.exprs.add(expr); p.tok.Kind == TokenHole || p.ahead(-1).Kind == TokenHole && p.startsOperand(); {
		p.exprs.add(p.binary(precLowest))
	}
	if parts := p.exprs.end(list); len(parts) > 1 {
		return p.op(expr.Extent().Start, OpUnknown, parts...)
	}
	return expr
}

func (p *parser) array(start int32) Expr {
	open := p.pos
	p.next()
	list := p.exprs.begin()
	for more := p.word != "]"; more; more = p.comma(TrailingSelectComma) {
		if p.word == "select" {
			p.exprs.add(p.query())
		} else {
			p.exprs.add(p.element())
		}
	}
	elements := p.exprs.end(list)
	if p.word == "for" && len(elements) == 1 {
		return p.comprehension(start, open, elements[0])
	}
	p.close(open)
	return p.ops.New(Op{At: p.from(start), Op: OpArray, Args: elements})
}

func (p *parser) comprehension(start int32, open int, result Expr) Expr {
	var params []Ident
	for p.next(); len(params) == 0 || p.accept(","); {
		params = append(params, p.ident("a variable"))
	}
	apply := func(name string, list, body Expr) Expr {
		at := p.from(start)
		function := Ident{Name: name, Span: p.here().Span}
		return &Call{At: at, Func: function, Args: p.exprs.of(list, &Lambda{At: at, Params: params, Body: body})}
	}
	p.expect("in")
	list := p.expr()
	if p.accept("if") {
		list = apply("list_filter", list, p.expr())
	}
	p.close(open)
	return apply("list_transform", list, result)
}

// braces reads a struct, a map, or ClickHouse's {name:Type} parameter.
func (p *parser) braces(start int32, isMap bool) Expr {
	open := p.pos
	if p.has(InlineAliases) && p.isName(1) || p.ahead(1).Kind == TokenWord && p.peek(2) != ":" && p.peek(2) != "." && !isMap {
		p.skipOne()
		return p.op(start, OpUnknown)
	}
	p.next()
	var fields, pairs []Expr
	for more := p.word != "}"; more; more = p.comma(TrailingSelectComma) {
		if !isMap && p.peek(1) == ":" && (p.isName(0) || p.tok.Kind == TokenString) {
			name := p.takeIdent()
			p.next()
			value := p.expr()
			fields = append(fields, &Named{At: p.from(name.Span.Start), Name: name, Expr: value})
		} else if pairs = append(pairs, p.expr()); p.accept(":") {
			pairs = append(pairs, p.expr())
		}
	}
	p.close(open)
	switch {
	case pairs == nil && !isMap:
		return p.op(start, OpStruct, fields...)
	case fields == nil && len(pairs)%2 == 0:
		return p.op(start, OpMap, pairs...)
	}
	return p.op(start, OpUnknown, append(fields, pairs...)...)
}
