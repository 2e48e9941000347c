package syntax

// comma moves past a list's comma and reports whether another item follows.
// A comma at the end of the list is an error unless the dialect has the feature.
func (p *parser) comma(trailing Feature) bool {
	if !p.accept(",") {
		return false
	}
	for p.word == "," {
		p.reportLocal(p.tok.Span, "Two commas in a row", "Remove one, or write the missing item between them.")
		p.next()
	}
	if !p.endsList() {
		return true
	}
	p.rare()
	if !p.has(trailing) {
		p.reportLocal(p.ahead(-1).Span, "Trailing comma before "+p.found(), "Remove the comma, or add the missing item after it.")
	}
	return false
}

func (p *parser) endsList() bool {
	return p.atCloser() || p.tok.Kind == TokenWord && p.atClause() && !p.keywordIsName() && !p.atUnionType()
}

// atUnionType reports whether UNION(name type, ...) comes next.
func (p *parser) atUnionType() bool {
	return p.at("union", "(") && p.isName(2) && p.isName(3) && !p.atQuery(2)
}

// atCloser reports whether the current token ends a bracket, a statement or the text.
func (p *parser) atCloser() bool { return isCloser(p.word) }

func isCloser(word string) bool {
	switch word {
	case ")", "]", "}", ";", "", "|>", statementPipe:
		return true
	}
	return false
}

// exprList reads expressions with commas between them.
func (p *parser) exprList() []Expr {
	list := p.exprs.begin()
	for more := true; more; more = p.comma(TrailingCommas) {
		p.exprs.add(p.expr())
	}
	return p.exprs.end(list)
}

// membersOf takes a row apart, for a list that stands for it. Any other expression is a list of one.
func (p *parser) membersOf(expr Expr) []Expr {
	row, isOp := expr.(*Op)
	if !isOp || row.Op != OpRow {
		return p.exprs.of(expr)
	}
	p.rareIf(row.Spelling != nil || row.Parens > 0)
	return row.Args
}
