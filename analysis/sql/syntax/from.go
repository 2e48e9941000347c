package syntax

import (
	"strings"

	"runnel/analysis/text"
)

// table reads one table with its alias, and any pivots of it.
func (p *parser) table() Table {
	defer p.leave()
	if !p.enter() {
		return &Bad{p.here()}
	}
	start := p.start()
	var prefix Ident
	if p.atPrefixAlias() {
		prefix = p.takeIdent()
		p.skipRare(1)
	}
	table := p.tablePrimary()
	if alias := aliasOf(table); alias != nil {
		alias.Name = prefix
	}
	p.tableSuffixes(table)
	finish(p, start, table)
	p.checkAlias(table)
	return p.reshaped(start, table)
}

func (p *parser) checkAlias(table Table) {
	if alias := aliasOf(table); alias != nil {
		p.checkName(alias.Name)
	}
	derived, isDerived := table.(*Derived)
	if isDerived && derived.Alias.Name.Name == "" && p.tok.Kind != TokenHole && p.word != ")" && p.setOperatorLen() == 0 {
		p.usesAt(SubqueryWithoutAlias, p.ahead(-1).Span)
	}
}

// tablePrimary reads a table up to its alias. Its caller finishes the node.
func (p *parser) tablePrimary() Table {
	lateral := p.atLateral()
	if lateral {
		p.uses(Lateral)
		p.next()
	} else if p.atTablePrefix() {
		p.skipRare(1)
	}
	switch {
	case p.word == "(":
		return p.bracketedTable(lateral)
	case p.word == "values" && p.atQuery(0) && !p.has(ValuesIsFunction):
		p.rareIf(lateral)
		return valuesTable(p.values())
	case p.at("table", "("), p.at("rows", "from", "("):
		return p.wrappedFunction(lateral)
	case p.word == "unpivot" && p.unpivotsObject():
		p.skipRare(1)
		return &TableFunc{Lateral: true, Expr: p.binary(precUnary)}
	case p.word == "{" && p.has(BracedParameters):
		return p.parameterTable()
	case p.peekIs(0, "@", "@~", "@%", "#"), p.tok.Kind == TokenParam, p.word == ":" && p.touches(1):
		return p.stage()
	case p.tok.Kind == TokenString && (p.has(StringTables) || p.isQuotedAlias()) && p.peek(1) != ".":
		return p.file(p.takeIdent(), p.has(StringTables))
	case p.word == "." && p.has(OmittedDatabases):
		p.skipRare(1)
		p.accept(".")
		return p.namedTable(lateral)
	case p.isName(0) && (!p.atKeyword() || p.keywordIsTable()) || p.isQuotedAlias():
		return p.namedTable(lateral)
	}
	return p.bad("a table")
}

// unpivotsObject reports whether the current UNPIVOT starts Redshift's UNPIVOT x AS v AT k, rather than naming a table.
func (p *parser) unpivotsObject() bool {
	if !p.has(AtPositions) || !p.isName(1) {
		return false
	}
	return p.peekIs(2, ".", "[") || p.peek(2) == "as" && p.peek(4) == "at"
}

func (p *parser) atLateral() bool {
	return p.word == "lateral" && (p.peek(1) == "(" || p.isName(1) && (p.isReservedHere() || p.peekIs(2, "(", ".")))
}

// atTablePrefix reports whether ONLY or STREAM comes before a table, rather than naming one.
func (p *parser) atTablePrefix() bool {
	if p.word != "only" && p.word != "stream" || !p.isNameNotKeyword(1) {
		return false
	}
	return p.peekIs(2, ".", "(") || p.isReservedHere()
}

// parameterTable reads {name:Identifier}, which may be any table.
func (p *parser) parameterTable() Table {
	for more := true; more; more = p.accept(".") {
		if p.word == "{" {
			p.keep(p.braces(p.start(), false))
		} else {
			p.member()
		}
	}
	return &Bad{}
}

func (p *parser) bracketedTable(lateral bool) Table {
	open := p.pos
	isStatement := startsOtherStatement(p.peek(1)) && (p.peek(2) == "select" || p.grammar.ReservedWords[p.peek(1)])
	if p.atQuery(1) || p.atDescription(1) || isStatement {
		return &Derived{Lateral: lateral, Query: p.subquery()}
	}
	p.next()
	start := p.start()
	var query *Query
	var joins []Join
	hidden := false
	if p.tok.Kind == TokenHole && (p.peek(1) == ")" || p.holeLeadsQuery() || isReserved(p.peek(1)) && p.peek(1) != "as") {
		query = p.query()
	} else {
		joins = p.joins(&hidden)
		if inner := loneSubquery(joins); inner != nil {
			query = p.longerQuery(start, inner)
		}
	}
	p.close(open)
	if query != nil {
		query.Parens++
		return &Derived{Lateral: lateral, Query: query}
	}
	p.rareIf(lateral)
	if hidden {
		joins = append(joins, Join{At: p.here(), Table: &Bad{p.here()}})
	}
	return &Nested{From: joins}
}

// loneSubquery is the query in brackets that is all of a FROM clause, if there is one.
func loneSubquery(joins []Join) *Query {
	derived, isDerived := joins[0].Table.(*Derived)
	if !isDerived || len(joins) > 1 {
		return nil
	}
	hasAlias := derived.Alias.Name.Name != "" || derived.Alias.Columns != nil
	if hasAlias || derived.Lateral || derived.Spelling != nil {
		return nil
	}
	return derived.Query
}

// wrappedFunction reads TABLE(f(x)) or ROWS FROM (f(x), g(y)).
func (p *parser) wrappedFunction(lateral bool) Table {
	p.next()
	p.accept("from")
	open := p.pos
	p.skipRare(1)
	start := p.start()
	function := &TableFunc{Lateral: lateral, Expr: p.argument("")}
	if p.acceptRule("more_row_sources") {
		function.Expr = p.unknown(start, function.Expr)
	}
	p.close(open)
	return function
}

// skipTouching moves past the current token and those that touch it, up to punctuation that ends a table's name.
func (p *parser) skipTouching() text.RenderedSpan {
	start := p.start()
	p.next()
	for p.touches(0) && !endsOperand(p.word) && p.word != "(" {
		p.next()
	}
	return p.from(start).Span
}

// stage reads a table that is no name: @stage/path, #temporary or a variable.
func (p *parser) stage() Table {
	span := p.skipTouching()
	p.rare()
	if p.word == "(" && p.has(MethodCalls) && strings.Contains(span.In(p.src), ".") {
		// @document.nodes('/a') is a call whose columns are not known.
		p.keep(p.bracketed())
		return &TableFunc{Expr: p.unknown(span.Start)}
	}
	return p.file(Ident{Name: span.In(p.src), Span: span}, true)
}

func (p *parser) file(name Ident, isFile bool) Table {
	if p.word == "(" {
		p.expectRule("stage_options")
	}
	p.rare()
	return &TableName{Parts: p.idents.of(name), NameSpan: name.Span, File: isFile}
}

func (p *parser) namedTable(lateral bool) Table {
	start := p.start()
	if p.tok.Kind == TokenHole && !p.peekIs(1, ".", "(", "as") && !lookAt(p, 1, (*parser).atTableAlias) {
		p.rareIf(lateral)
		return p.hole()
	}
	parts := p.tableParts()
	if p.word == "(" && !p.atBareTableHint() {
		call := p.call(start, parts, nil)
		for p.word == "." {
			// As in OPENDATASOURCE(...).database.schema.table.
			call = p.field(start, call)
		}
		return &TableFunc{Lateral: lateral, Expr: call}
	}
	name := p.tableNames.New(TableName{Parts: parts, NameSpan: p.from(start).Span})
	p.rareIf(lateral)
	if p.word == "@" && p.touches(0) {
		p.expectRule("table_version")
	}
	for p.word == "[" || name.Steps && p.word == "." {
		name.Steps = true
		p.pathStep()
	}
	p.acceptRare("*")
	return name
}

func (p *parser) pathStep() {
	open := p.pos
	if p.acceptRare(".") {
		p.member()
		return
	}
	p.next()
	p.keep(p.expr())
	p.close(open)
}

func (p *parser) tableParts() []Ident {
	list := p.idents.begin()
	for first := true; first || p.accept("."); first = false {
		p.rareIf(!first && (!p.touches(0) || !p.touches(-1)))
		switch {
		case !first && p.word == ".":
			p.rare()
			p.idents.add(Ident{Name: p.grammar.OmittedSchema, Span: p.here().Span})
		case p.has(DashedTables) && p.tok.Kind == TokenWord && p.touches(1) && p.peekIs(1, "-", "*"):
			p.splitParts(p.skipTouching(), 0)
		case p.has(QuotedPaths) && p.tok.Kind == TokenQuotedName && p.word[0] == '`' && strings.Contains(p.word, ".") && !p.tok.Unclosed:
			inside := text.RenderedSpan{Start: p.start() + 1, End: p.tok.Span.End - 1}
			p.next()
			p.splitParts(inside, '`')
		case first:
			p.idents.add(p.takeIdent())
		default:
			p.idents.add(p.member())
		}
	}
	return p.idents.end(list)
}

// splitParts adds the dotted parts of a span, which is inside that quote or none, to the list of names being built.
func (p *parser) splitParts(span text.RenderedSpan, quote byte) {
	start := int(span.Start)
	p.rareIf(strings.Contains(span.In(p.src), "`"))
	for part := range strings.SplitSeq(span.In(p.src), ".") {
		end := start + len(part)
		p.idents.add(Ident{
			Name: strings.Trim(part, "`"), Span: text.RenderedSpanOf(start, end), Hole: holdsHole(part),
			Quoted: quote != 0, Quote: quote, SharesQuotes: quote != 0 && end < int(span.End),
		})
		start = end + 1
	}
}

func aliasOf(table Table) *Alias {
	switch table := table.(type) {
	case *TableName:
		return &table.Alias
	case *Derived:
		return &table.Alias
	case *TableFunc:
		return &table.Alias
	case *Nested:
		return &table.Alias
	case *Pivot:
		return &table.Alias
	case *Match:
		return &table.Alias
	}
	return nil
}
