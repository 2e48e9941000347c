package syntax

// withKeywordTables reads a text again, for an engine that lets any keyword name a table. The keywords that qualify a
// column somewhere, as in `from.rate`, are taken for names there and where a table's alias stands.
// It returns nil unless that leaves no error.
func withKeywordTables(src string, s reading, memory *arena) *Tree {
	p := newParser(src, s, memory)
	qualifiers := map[string]bool{}
	for ; p.tok.Kind != tokenEnd; p.next() {
		if p.atQualifier() && (p.atKeyword() || p.peekIs(0, "with", "between", "asc", "desc", "case", "not")) {
			qualifiers[p.word] = true
		}
	}
	if len(qualifiers) == 0 {
		p.release()
		return nil
	}
	lower := []byte(p.lower)
	for p.seek(0); p.tok.Kind != tokenEnd; p.next() {
		if qualifiers[p.word] && (p.atQualifier() || p.mayBeTableAlias()) {
			lower[p.tok.Span.Start] = '_' // No keyword starts so.
		}
	}
	p.lower = string(lower)
	p.seek(0)
	if tree := p.run((*parser).statements); len(tree.Errors) == 0 {
		return tree
	}
	return nil
}

func (p *parser) atQualifier() bool {
	return p.tok.Kind == TokenWord && p.peek(1) == "." && p.touches(1)
}

// mayBeTableAlias reports whether the current word stands between what can end a table and what can follow its alias.
func (p *parser) mayBeTableAlias() bool {
	followsTable := p.peekIs(-1, ")", "as") || p.isName(-1) && p.peekIs(-2, "from", "join", ".")
	return followsTable && (p.peekIs(1, "on", "using", "where", "group", "order") || lookAt(p, 1, (*parser).atJoin))
}
