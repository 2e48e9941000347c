package syntax

import (
	"slices"
	"strings"
)

// isName reports whether the token at an offset could be a name, keywords aside.
func (p *parser) isName(offset int) bool {
	kind := p.ahead(offset).Kind
	return kind == TokenWord || kind == TokenQuotedName || kind == TokenHole
}

// isNameNotKeyword is isName for a token that atKeyword would not take for a keyword.
func (p *parser) isNameNotKeyword(offset int) bool {
	return p.isName(offset) && !lookAt(p, offset, (*parser).atKeyword)
}

// isQuotedAlias reports whether the current token is a string that the dialect, or a setting of it, takes for a name.
func (p *parser) isQuotedAlias() bool {
	return p.tok.Kind == TokenString && (p.has(StringAliases) || p.word[0] == '"' && p.has(DoubleQuotesMayName))
}

// takeIdent reads the current token as a name, whatever it is.
func (p *parser) takeIdent() Ident {
	written, kind := p.tok.Span.In(p.src), p.tok.Kind
	ident := Ident{Name: written, Span: p.tok.Span, Hole: kind == TokenHole}
	p.next()
	switch kind {
	case TokenQuotedName:
		ident.Name = p.nameBody(written)
	case TokenString:
		ident.Name = p.stringBody(written)
	default:
		return ident
	}
	ident.Quoted, ident.Quote = true, written[0]
	p.rareIf(len(written) != len(ident.Name)+2 || strings.Contains(ident.Name, closerOf(written[:1])))
	if written[0]|0x20 == 'u' && p.word == "uescape" && p.ahead(1).Kind == TokenString {
		p.skipRare(2)
	}
	if ident.Quote == '`' {
		p.usesAt(Backticks, ident.Span)
	}
	if p.tree.Holes {
		ident.Hole = holdsHole(ident.Name)
	}
	return ident
}

// closerOf is the mark that closes a bracket or a quote.
func closerOf(opener string) string {
	switch opener {
	case "(":
		return ")"
	case "[":
		return "]"
	case "{":
		return "}"
	}
	return opener
}

// ident reads a name at a place where nothing else can stand, so that any keyword will do unless it starts a clause.
func (p *parser) ident(what string) Ident {
	if p.isName(0) && (!p.atKeyword() || p.keywordFillsNamePlace()) || p.isQuotedAlias() {
		return p.takeIdent()
	}
	p.expected(what)
	return Ident{}
}

// keywordFillsNamePlace reports whether the current keyword, which stands where a name must, is that name.
func (p *parser) keywordFillsNamePlace() bool {
	return p.followedByItemEnd() || !p.isReservedHere() || lookAt(p, 1, (*parser).atKeyword)
}

// isReservedHere reports whether this engine reserves the current word.
func (p *parser) isReservedHere() bool { return isReserved(p.word) || p.grammar.ReservedWords[p.word] }

// identList reads names in brackets.
func (p *parser) identList() []Ident {
	open := p.pos
	if !p.expect("(") {
		return nil
	}
	list := p.idents.begin()
	p.rareIf(p.word == ")")
	for more := p.word != ")"; more; more = p.comma(TrailingCommas) {
		name := p.ident("a column name")
		for p.acceptRare(".") {
			name = p.ident("a column name")
		}
		p.idents.add(name)
	}
	p.close(open)
	return p.idents.end(list)
}

// member reads the name after a dot. There any keyword is a name, unless it stands apart and starts a clause.
func (p *parser) member() Ident {
	switch p.tok.Kind {
	case TokenNumber, TokenParam:
		return p.takeIdent()
	case TokenString:
		if p.touches(0) {
			return p.takeIdent()
		}
	case TokenWord, TokenQuotedName, TokenHole:
		if p.touches(0) || !p.atKeyword() || continuesOperand(p.peek(1)) {
			return p.takeIdent()
		}
	}
	dot := p.ahead(-1).Span
	p.report(dot, "Expected a name after "+display(dot.In(p.src)), "Finish the name, or remove this.")
	dot.Start = dot.End
	return Ident{Span: dot}
}

// nameOrCall reads a dotted name, and the brackets or the star after it.
func (p *parser) nameOrCall() Expr {
	start := p.start()
	list := p.idents.begin()
	p.idents.add(p.takeIdent())
	for p.word == "." && p.ahead(1).Kind != TokenNumber && !p.peekIs(1, ":", "^") {
		p.next()
		switch {
		case p.word == "*":
			return p.star(start, p.stars.New(Star{Qualifier: p.idents.end(list)}))
		case p.word == "." && p.touches(0):
			p.rare()
		default:
			p.rareIf(!p.touches(0))
			p.idents.add(p.member())
		}
	}
	parts := p.idents.end(list)
	isOuterJoinMark := p.word == "(" && p.acceptRare("(", "+", ")")
	if p.word == "(" && !isOuterJoinMark {
		return p.call(start, parts, nil)
	}
	return finish(p, start, p.names.New(Name{Parts: parts}))
}

// columnName reads a dotted name at a place where no other expression can stand.
func (p *parser) columnName() *Name {
	start := p.start()
	list := p.idents.begin()
	p.idents.add(p.ident("a column name"))
	for p.accept(".") {
		p.rareIf(!p.touches(0) || !p.touches(-1))
		p.idents.add(p.member())
	}
	return finish(p, start, p.names.New(Name{Parts: p.idents.end(list)}))
}

// checkName refuses a bare name that the engine reserves.
func (p *parser) checkName(name Ident) {
	word := name.Span.In(p.lower)
	if !p.has(StrictReservedWords) || !p.grammar.ReservedWords[word] {
		return
	}
	if isValueWord(word) || slices.Contains(p.grammar.LooselyReserved, word) || p.holeMayExplain() {
		return
	}
	quoted := p.grammar.QuoteIdent(p.grammar.Stored(name.Name, false))
	p.addRefusal(Error{
		Span: name.Span, Message: "'" + name.Name + "' is a reserved word in " + p.grammar.Title,
		Help: "Choose another name, or quote it: " + quoted + ".", Replacement: quoted,
	})
}

// isValueWord reports whether a word may be reserved because it stands for a value, as CURRENT_DATE does.
func isValueWord(word string) bool {
	switch word {
	case "null", "true", "false", "default", "user", "session_user", "system_user", "localtime", "localtimestamp":
		return true
	}
	return strings.HasPrefix(word, "current_")
}

// checkItemNames checks the alias of a select item, and its column if it is only that.
func (p *parser) checkItemNames(item *Item) {
	if column, isName := item.Expr.(*Name); isName && len(column.Parts) == 1 {
		p.checkName(column.Parts[0])
	}
	mayBeReserved := item.Style == AliasAs && p.has(ReservedAfterAs) || item.Style == AliasBare && p.has(KeywordAliases)
	if item.Alias.Name != "" && !mayBeReserved {
		p.checkName(item.Alias)
	}
}
