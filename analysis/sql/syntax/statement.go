package syntax

func (p *parser) statements() {
	list := p.nodes.begin()
	for p.tok.Kind != tokenEnd {
		switch {
		case p.acceptRare(";"), p.acceptRare(statementPipe):
		case p.atBatchEnd():
			p.expectRule("batch_end")
		case startsOtherStatement(p.word):
			p.nodes.add(p.otherStatement())
		default:
			p.statement()
		}
	}
	p.tree.Script.Statements = p.nodes.end(list)
	finish(p, 0, &p.tree.Script)
}

func (p *parser) statement() {
	query := p.query()
	p.nodes.add(query)
	_, isOther := query.Body.(*Bad)
	_, isHole := query.Body.(*Hole)
	if isOther && query.Body.Extent().Len() > 0 {
		return
	}
	if !isHole || p.tree.Query == nil {
		p.tree.Query = query
	}
	if p.atStatementEnd() {
		return
	}
	if p.atNextStatement() {
		p.rare()
		return
	}
	p.unexpected()
	for !p.atStatementEnd() {
		p.next()
	}
}

func (p *parser) atStatementEnd() bool {
	return p.tok.Kind == tokenEnd || p.word == ";" || p.word == statementPipe
}

// atNextStatement reports whether a statement starts here with no semicolon before it. SELECT doesn't count: after a
// model's query, it means that UNION is missing.
func (p *parser) atNextStatement() bool {
	if !p.has(OptionalSemicolons) {
		return false
	}
	if p.atBatchEnd() {
		return true
	}
	return startsOtherStatement(p.word) && p.isReservedHere() && !p.peekIs(0, "for", "desc", "end", "merge") && !p.peekIs(1, "hint", "plan")
}

// atBatchEnd reports whether GO stands on a line of its own.
func (p *parser) atBatchEnd() bool {
	if p.word != "go" || !p.has(OptionalSemicolons) || !p.startsLine(0) && p.peek(1) != "go" {
		return false
	}
	return p.startsLine(1) && p.peek(1) != "," && p.peek(1) != "from" || p.peekIs(1, "", ";") || p.ahead(1).Kind == TokenNumber
}

// otherStatement keeps the tokens of a statement that is no query, such as an INSERT, which may be in a CTE.
func (p *parser) otherStatement() *Bad {
	start := p.start()
	if p.depth > 1 {
		p.skipToCloser()
		return p.opaque(start)
	}
	// A script's blocks hold semicolons and words of their own, so nothing after this is certain to be wrong.
	p.tree.NotQuery, p.silent = true, true
	for !p.atStatementEnd() {
		p.next()
	}
	return p.opaque(start)
}
