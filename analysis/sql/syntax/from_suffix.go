package syntax

// tableSuffixes reads a table's alias and the clauses around it, which engines put in different orders.
func (p *parser) tableSuffixes(table Table) {
	alias := aliasOf(table)
	if alias == nil {
		alias = &Alias{}
	}
	for aliased := false; p.tok.Kind != tokenEnd; {
		switch {
		case p.tok.Kind == TokenSymbol:
			if !p.atBareTableHint() {
				return
			}
			p.expectRule("bare_table_hint")
		case p.position(table, aliased), p.declaredColumns(table), p.tableOption(aliased):
		case !aliased && (p.word == "as" || p.atTableAlias()):
			p.alias(alias)
			p.rareIf(aliasOf(table) == nil)
			aliased = true
		default:
			return
		}
	}
}

// position reads a clause that adds a column with each element's position.
func (p *parser) position(table Table, aliased bool) bool {
	function, isFunction := table.(*TableFunc)
	var offset Ident
	switch {
	case p.acceptAll("with", "ordinality"):
		p.rareIf(aliased || !isFunction || function.Ordinality)
		if isFunction {
			function.Ordinality = true
		}
		return true
	case p.acceptRare("with", "offset"):
		offset = Ident{Name: "offset", Span: p.ahead(-1).Span}
		if p.accept("as") || p.atTableAlias() {
			offset = p.ident("an alias")
		}
	case p.word == "at" && aliased && p.has(AtPositions) && p.isNameNotKeyword(1):
		p.skipRare(1)
		offset = p.takeIdent()
	default:
		return false
	}
	if isFunction {
		function.Offset = offset
	} else if name, isName := table.(*TableName); isName {
		name.Offset = offset
	}
	return true
}

// declaredColumns reads the WITH (name type, ...) that gives the columns of OPENJSON and its like.
func (p *parser) declaredColumns(table Table) bool {
	function, isFunction := table.(*TableFunc)
	if isFunction && p.word == "with" && p.isName(1) && p.has(RowsetFunctions) && p.acceptRule("row_schema") {
		return true
	}
	if !isFunction || !p.at("with", "(") || !p.isName(2) || !p.isName(3) {
		return false
	}
	open := p.pos + 1
	p.skipRare(2)
	for more := true; more; more = p.comma(TrailingCommas) {
		function.Alias.Columns = append(function.Alias.Columns, p.ident("a column name"))
		function.Alias.Types = append(function.Alias.Types, p.typeName())
		p.acceptRule("column_source")
	}
	p.close(open)
	return true
}

// atBareTableHint reports whether a hint such as (NOLOCK) comes next, with no WITH.
func (p *parser) atBareTableHint() bool {
	return p.word == "(" && p.has(BareTableHints) && p.peekIs(1, "nolock", "readuncommitted", "readcommitted", "repeatableread",
		"serializable", "updlock", "tablock", "tablockx", "paglock", "rowlock", "nowait", "readpast", "xlock", "snapshot", "noexpand")
}

// tableOption reads a clause that picks a table's rows or its version, and reports whether there was one.
func (p *parser) tableOption(aliased bool) bool {
	switch p.word {
	case "tablesample", "sample":
		if !p.atSample() {
			return false
		}
		p.expectRule("sample")
		if p.has(SampleOffset) {
			p.acceptRule("sample_offset")
		}
		return true
	case "at", "before", "changes", "end":
		return p.peek(3) == "=>" && p.acceptRule("point_in_time")
	case "with":
		return p.acceptRule("table_hints")
	case "for", "version", "timestamp", "system_time", "system_version":
		return (p.word == "for" || p.peek(1) == "as" && p.peek(2) == "of") && p.acceptRule("time_travel")
	case "final":
		return (p.has(Final) || aliased && p.grammar.Has(Final)) && p.acceptRare("final")
	case "watermark":
		return p.isNameNotKeyword(1) && p.peekIs(2, "delay", "(", ".", "as") && p.acceptRule("watermark")
	case "indexed", "not":
		return p.acceptRule("index_choice")
	}
	return false
}

// atSample tells SAMPLE and TABLESAMPLE from aliases of those names.
func (p *parser) atSample() bool {
	if p.word == "tablesample" && p.isReservedHere() {
		return true
	}
	hasSize := p.peek(1) == "(" || p.ahead(1).Kind == TokenNumber || p.peek(2) == "("
	listsColumns := p.peek(1) == "(" && p.isName(2) && p.ahead(2).Kind != TokenHole && endsOperand(p.peek(3))
	return hasSize && !listsColumns && !lookAt(p, 1, (*parser).atKeyword)
}

// atTableAlias reports whether the current token is a table's alias with no AS.
func (p *parser) atTableAlias() bool {
	if p.tok.Kind != TokenWord {
		return p.tok.Kind == TokenQuotedName || p.isQuotedAlias()
	}
	switch p.word {
	case "natural":
		return !p.isReservedHere()
	case "insert":
		return !p.peekIs(1, "into", "overwrite") && !p.atKeyword()
	case "left", "right", "inner", "full", "cross", "with":
		return p.has(KeywordNames) && endsOperand(p.peek(1))
	case "end", "when":
		return !p.isReservedHere() || p.has(KeywordNames)
	}
	if p.atKeyword() {
		return p.keywordIsTableAlias()
	}
	return !p.atPivot() && !p.atJoinCondition()
}

func (p *parser) alias(alias *Alias) {
	alias.Bare = !p.accept("as")
	p.rareIf(alias.Name.Name != "" || p.word == "(")
	if p.word != "(" {
		alias.Name = p.ident("an alias")
	}
	if p.word == "(" && !p.atBareTableHint() {
		p.aliasColumns(alias)
	}
}

func (p *parser) aliasColumns(alias *Alias) {
	open := p.pos
	p.uses(AliasColumns)
	p.next()
	p.rareIf(p.word == ")")
	typed := p.isName(1) && p.has(TypedAliasColumns)
	alias.Columns, alias.Types = nil, nil
	for more := p.word != ")"; more; more = p.comma(TrailingCommas) {
		alias.Columns = append(alias.Columns, p.ident("a column name"))
		if typed {
			alias.Types = append(alias.Types, p.castType())
		}
	}
	p.close(open)
}
