package syntax

// tableSuffixes reads a table's alias and the clauses around it, which engines put in different orders.
func (p *parser) tableSuffixes(table Table) {
	alias := aliasOf(table)
	if alias == nil {
		alias = &Alias{}
	}
	for aliased := false; ; {
		switch {
		case p.tok.Kind == TokenSymbol || p.tok.Kind == tokenEnd:
			return
		case p.position(table), p.tableOption():
		case !aliased && (p.word == "as" || p.atTableAlias()):
			p.alias(alias)
			aliased = true
		default:
			return
		}
		if placed, ok := table.(interface{ extendTo(At) }); ok {
			placed.extendTo(p.from(table.Extent().Start))
		}
	}
}

func (a *At) extendTo(other At) { a.Span = a.Span.Cover(other.Span) }

// position reads a clause that adds a column with each element's position.
func (p *parser) position(table Table) bool {
	var offset Ident
	ordinality := p.acceptAll("with", "ordinality")
	switch {
	case ordinality:
	case p.acceptAll("with", "offset"):
		if p.accept("as") || p.atTableAlias() {
			offset = p.ident("an alias")
		} else {
			offset = Ident{Name: "offset", Span: p.ahead(-1).Span}
		}
	case p.word == "at" && p.has(ConnectBy) && p.isName(1) && !p.keywordAt(1) && p.peek(-2) == "as":
		p.next()
		offset = p.takeIdent()
	default:
		return false
	}
	switch table := table.(type) {
	case *TableFunc:
		table.Offset, table.Ordinality = offset, ordinality
	case *TableName:
		table.Offset = offset
	}
	return true
}

func (p *parser) keywordAt(offset int) bool {
	defer p.seek(p.pos)
	p.skip(offset)
	return p.atKeyword()
}

// tableOption passes over a clause that picks a table's rows or its version, and reports whether there was one.
func (p *parser) tableOption() bool {
	switch next := p.peek(1); p.word {
	case "tablesample":
		p.sample()
	case "sample":
		if next != "(" && p.ahead(1).Kind != TokenNumber && p.peek(2) != "(" || p.atColumnNames(1) || p.keywordAt(1) {
			return false
		}
		p.sample()
	case "at", "before", "changes", "end", "with":
		if next != "(" || p.word != "with" && p.peek(3) != "=>" {
			return false
		}
		p.next()
		p.skipBrackets()
	case "for", "version", "timestamp", "system_time", "system_version":
		return p.timeTravel()
	case "final":
		return p.has(ArrayJoin) && (p.has(InlineAliases) || p.peek(-2) == "as") && p.accept("final")
	case "indexed":
		if next != "by" {
			return false
		}
		p.skip(2)
		p.columnName()
	default:
		return p.acceptAll("not", "indexed")
	}
	return true
}

func (p *parser) atColumnNames(offset int) bool {
	return p.peek(offset) == "(" && p.ahead(offset+1).Kind == TokenWord && endsOperand(p.peek(offset+2))
}

func (p *parser) timeTravel() bool {
	for words := 1; words <= 3 && (words == 1 || p.word == "for"); words++ {
		if p.peek(words) == "as" && p.peek(words+1) == "of" {
			p.skip(words + 2)
			p.binary(precComparison)
			return true
		}
	}
	return false
}

// sample passes over SAMPLE or TABLESAMPLE and its method, size and seed.
func (p *parser) sample() {
	p.next()
	if p.isName(0) {
		p.next()
	}
	for p.tok.Kind == TokenNumber {
		if p.next(); !p.accept("/") && (!p.has(InlineAliases) || !p.accept("offset")) {
			p.acceptAny("%", "percent", "rows")
			break
		}
	}
	p.skipBrackets()
	if p.peek(1) == "(" && p.acceptAny("repeatable", "seed") {
		p.skipBrackets()
	}
}

// atTableAlias reports whether the current token is a table's alias with no AS.
func (p *parser) atTableAlias() bool {
	if p.tok.Kind != TokenWord {
		return p.tok.Kind == TokenQuotedName || p.isQuotedAlias()
	}
	switch p.word {
	case "left", "right", "inner", "full", "cross", "natural", "with", "tablesample":
		return false
	case "end", "when":
		return !p.grammar.Reserved(p.word)
	}
	return !p.atKeyword() && !p.atPivot() && !p.atJoinCondition()
}

func (p *parser) alias(alias *Alias) {
	if p.accept("as"); p.word != "(" {
		alias.Name = p.ident("an alias")
	}
	open := p.pos
	if !p.accept("(") {
		return
	}
	typed := false
	for more := p.word != ")"; more; more = p.comma(TrailingCommas) {
		alias.Columns = append(alias.Columns, p.ident("a column name"))
		if len(alias.Columns) == 1 {
			typed = p.isName(0) && (p.has(CustomOperators) || p.grammar.IsUnion())
		}
		if typed {
			alias.Types = append(alias.Types, p.castType())
		}
	}
	p.close(open)
}
