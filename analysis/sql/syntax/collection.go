package syntax

// constructor reads ARRAY[...], and the typed forms ARRAY<T>[...], STRUCT<T>(...) and RANGE<T> '...'.
// It returns nil if none comes next.
func (p *parser) constructor() Expr {
	start := p.start()
	// Where there is no such keyword, array[0] is an element of a column named array.
	if p.at("array", "[") && (!p.lacks(ArrayKeyword) || p.peek(3) != "]") {
		p.uses(ArrayKeyword)
		return p.array(start, p.take(), true)
	}
	if !p.has(TypedConstructors) || !p.peekIs(1, "<", "<>") || p.word == "range" && p.peek(3) != ">" {
		return nil
	}
	cast := Cast{Type: p.simpleType(), Form: CastConstructor}
	if p.word == "[" {
		cast.Expr = p.array(p.start(), "", false)
	} else {
		cast.Expr = p.primary()
	}
	return finish(p, start, p.casts.New(cast))
}

// array reads the square brackets of an array, which starts there with that word or none.
// nested says that it is ARRAY[...] or a row of one.
func (p *parser) array(start int32, word string, nested bool) Expr {
	open := p.pos
	p.next()
	list := p.exprs.begin()
	for more := p.word != "]"; more; more = p.comma(TrailingElementComma) {
		switch {
		case p.word == "select" && p.atQuery(0):
			p.exprs.add(p.query())
		case p.word == "[" && nested && p.lacks(BracketArray):
			// The inner rows of ARRAY[[1, 2], [3, 4]] need no keyword.
			p.exprs.add(p.innerArray())
		default:
			p.exprs.add(p.element())
		}
	}
	elements := p.exprs.end(list)
	if p.word == "for" && len(elements) == 1 {
		p.rareIf(word != "")
		return p.comprehension(start, open, elements[0])
	}
	p.close(open)
	return finish(p, start, p.ops.New(Op{Op: OpArray, Word: word, Args: elements}))
}

func (p *parser) innerArray() Expr {
	defer p.leave()
	if !p.enter() {
		return &Bad{p.here()}
	}
	return p.array(p.start(), "", true)
}

func (p *parser) comprehension(start int32, open int, result Expr) Expr {
	node := &Comprehension{Result: result}
	p.next()
	for more := true; more; more = p.accept(",") {
		node.Params = append(node.Params, p.ident("a variable"))
	}
	p.expect("in")
	node.List, p.tree.Shorthand = p.expr(), true
	if p.accept("if") {
		node.Condition = p.expr()
	}
	p.close(open)
	return finish(p, start, node)
}

// braces reads a struct, a map, a parameter such as {name:Type}, or an ODBC escape such as {fn now()}.
func (p *parser) braces(start int32, isMap bool) Expr {
	open := p.pos
	p.next()
	isParameter := p.has(BracedParameters) && p.acceptRule("braced_parameter")
	if isParameter || !isMap && !p.peekIs(1, ":", ".") && p.acceptRule("odbc_escape") {
		p.close(open)
		return p.unknown(start)
	}
	p.usesAt(BraceStruct, p.tokens[open].Span)
	var fields, pairs []Expr
	for more := p.word != "}"; more; more = p.comma(TrailingElementComma) {
		if !isMap && p.peek(1) == ":" && (p.isName(0) || p.tok.Kind == TokenString) {
			fields = append(fields, p.namedValue((*parser).expr))
			continue
		}
		pairs = append(pairs, p.expr())
		p.rare()
		if p.accept(":") {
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
	return p.unknown(start, append(fields, pairs...)...)
}

// namedValue reads a name, the mark after it, and a value.
func (p *parser) namedValue(value func(*parser) Expr) *Named {
	start := p.start()
	named := &Named{Name: p.takeIdent(), Mark: p.take()}
	named.Expr = value(p)
	return finish(p, start, named)
}
