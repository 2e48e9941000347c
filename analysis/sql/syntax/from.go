package syntax

import (
	"strings"

	"runnel/analysis/text"
)

// joins reads the tables of a FROM clause.
func (p *parser) joins(body *Select) []Join {
	return p.moreJoins(body, []Join{{Table: p.table()}})
}

func (p *parser) moreJoins(body *Select, joins []Join) []Join {
	for links := 1; ; {
		switch {
		case p.word == ",":
			if p.endsUnclosedCTE() || !p.comma(TrailingSelectComma) {
				return joins
			}
			if !p.atJoin() {
				joins = append(joins, Join{Table: p.table()})
			} else if !p.has(ConnectBy) {
				p.report(p.ahead(-1).Span, "Unexpected comma before a join", "Remove the comma.")
			}
		case p.at("lateral", "view"):
			joins = append(joins, p.lateralView())
		case p.atJoin():
			joins = p.join(joins)
		case len(joins) > 1 && p.atJoinCondition():
			p.joinCondition(joins)
		case p.atPivot():
			// After a join's condition, a pivot takes the whole join.
			p.link(links)
			links++
			joins = []Join{{Table: p.reshaped(&Nested{At: p.from(joins[0].Table.Extent().Start), From: joins})}}
		case p.tok.Kind == TokenHole:
			body.OpenScope = true
			p.next()
		default:
			return joins
		}
	}
}

func (p *parser) join(joins []Join) []Join {
	join := Join{Kind: JoinInner}
	start := p.start()
	for range p.joinLen() {
		join.Asof = join.Asof || p.word == "asof"
		join.Kind = joinKind(join.Kind, p.word)
		join.Natural = join.Natural || p.word == "natural"
		p.next()
	}
	join.Keywords = p.from(start).Span
	if join.Kind == JoinArray {
		return p.arrayJoin(joins)
	}
	join.Apply = p.peek(-1) == "apply"
	if join.Apply && p.peek(-2) == "outer" {
		join.Kind = JoinLeft
	}
	join.Table = p.table()
	if derived, isDerived := join.Table.(*Derived); isDerived && join.Apply {
		derived.Lateral = true
	}
	return append(joins, join)
}

// joinKind is the kind of a join after one more of its words.
func joinKind(kind JoinKind, word string) JoinKind {
	switch word {
	case "left":
		if kind == JoinInner {
			return JoinLeft
		}
	case "right":
		return onSide(JoinRight, kind)
	case "semi":
		return onSide(kind, JoinSemi)
	case "anti":
		return onSide(kind, JoinAnti)
	case "full":
		return JoinFull
	case "cross":
		return JoinCross
	case "positional", "paste":
		return JoinPositional
	case "array":
		return JoinArray
	}
	return kind
}

func onSide(side, filter JoinKind) JoinKind {
	switch {
	case side != JoinRight:
		return filter
	case filter == JoinSemi:
		return JoinRightSemi
	case filter == JoinAnti:
		return JoinRightAnti
	}
	return JoinRight
}

func (p *parser) atJoinCondition() bool {
	return p.word == "on" || p.word == "using" && p.peek(1) != "sample" || p.at("match_condition", "(")
}

// joinCondition reads a condition of the last join. In a JOIN b JOIN c ON x ON y, that join takes both.
func (p *parser) joinCondition(joins []Join) {
	last := &joins[len(joins)-1]
	if !p.accept("using") {
		p.next()
		last.On = p.and(last.On, p.expr())
		return
	}
	if p.word == "(" || !p.has(ArrayJoin) {
		last.Using = append(last.Using, p.identList()...)
	} else {
		for more := true; more; more = p.accept(",") {
			last.Using = append(last.Using, p.ident("a column name"))
		}
	}
	if p.accept("as") {
		p.ident("an alias")
	}
}

func (p *parser) arrayJoin(joins []Join) []Join {
	for more := true; more; more = p.comma(TrailingCommas) {
		start := p.start()
		array := &TableFunc{Lateral: true, Expr: p.binary(precLowest)}
		if p.accept("as") || p.atTableAlias() {
			array.Alias.Name = p.ident("an alias")
		}
		array.At = p.from(start)
		joins = append(joins, Join{Kind: JoinArray, Table: array})
	}
	return joins
}

func (p *parser) lateralView() Join {
	start := p.start()
	p.skip(2)
	p.accept("outer")
	view := &TableFunc{Lateral: true, Expr: p.binary(precUnary)}
	if p.atTableAlias() {
		view.Alias.Name = p.takeIdent()
	}
	for more := p.accept("as") || p.atTableAlias(); more; more = p.accept(",") {
		view.Alias.Columns = append(view.Alias.Columns, p.ident("a column name"))
	}
	view.At = p.from(start)
	return Join{Kind: JoinLateralView, Table: view}
}

// table reads one table with its alias, and any pivots of it.
func (p *parser) table() Table {
	defer p.leave()
	if !p.enter() {
		return &Bad{p.here()}
	}
	var prefix Ident
	if p.atPrefixAlias() {
		prefix = p.takeIdent()
		p.next()
	}
	table := p.tablePrimary()
	if alias := aliasOf(table); alias != nil {
		alias.Name = prefix
	}
	p.tableSuffixes(table)
	return p.reshaped(table)
}

func (p *parser) tablePrimary() Table {
	start := p.start()
	lateral := p.word == "lateral" && (p.peek(1) == "(" || p.isName(1))
	if lateral || (p.word == "only" || p.word == "stream") && p.isName(1) && (p.peek(2) == "." || p.peek(2) == "(" && !p.keywordAt(1) || p.grammar.Reserved(p.word)) {
		p.next()
	}
	switch {
	case p.word == "(":
		return p.bracketedTable(lateral)
	case p.word == "values" && p.atQuery(0) && !p.has(InlineAliases):
		return p.valuesTable()
	case p.at("table", "("), p.at("rows", "from", "("):
		return p.wrappedFunction(start, lateral)
	case p.word == "unpivot" && p.isName(1) && (p.peek(2) == "." || p.peek(2) == "as" && p.peek(4) == "at"):
		p.next()
		expr := p.binary(precUnary)
		return &TableFunc{At: p.from(start), Lateral: true, Expr: expr}
	case p.word == "{" && p.has(LooseKeywords):
		p.skipOne()
		return &Bad{p.from(start)}
	case p.word == "@", p.word == "@~", p.word == "@%", p.word == "#", p.tok.Kind == TokenParam, p.word == ":" && p.touches(1):
		return p.stage()
	case p.tok.Kind == TokenString && (p.has(StringTables) || p.isQuotedAlias()) && p.peek(1) != ".":
		name := p.takeIdent()
		p.skipBrackets()
		return &TableName{At: p.from(start), Parts: p.idents.of(name), NameSpan: name.Span, File: p.has(StringTables)}
	case p.isName(0) && (!p.atKeyword() || p.peek(1) == "." || p.tableKeywordIsName()) || p.isQuotedAlias():
		return p.namedTable(lateral)
	}
	return p.bad("a table")
}

func (p *parser) tableKeywordIsName() bool {
	if isReserved(p.word) || p.grammar.Reserved(p.word) {
		return p.has(LooseKeywords) && (endsOperand(p.peek(1)) || p.peek(1) == "as")
	}
	return !p.atJoin()
}

func (p *parser) bracketedTable(lateral bool) Table {
	start, open := p.start(), p.pos
	if p.atQuery(1) || startsOtherStatement(p.peek(1)) && p.peek(2) == "select" {
		query := p.subquery()
		return &Derived{At: p.from(start), Lateral: lateral, Query: query}
	}
	p.next()
	var query *Query
	var joins []Join
	var scope Select
	if p.tok.Kind == TokenHole && (p.peek(1) == ")" || p.holeLeadsQuery() || isReserved(p.peek(1)) && p.peek(1) != "as") {
		query = p.query()
	} else {
		joins = p.joins(&scope)
		if derived, isDerived := joins[0].Table.(*Derived); isDerived && len(joins) == 1 && derived.Alias.Name.Name == "" {
			query = p.finishQuery(&Query{At: derived.At}, derived.Query)
		}
	}
	p.close(open)
	if query != nil {
		return &Derived{At: p.from(start), Lateral: lateral, Query: query}
	}
	if scope.OpenScope {
		joins = append(joins, Join{Table: &Bad{p.here()}})
	}
	return &Nested{At: p.from(start), From: joins}
}

// wrappedFunction reads TABLE(f(x)) or ROWS FROM (f(x), g(y)).
func (p *parser) wrappedFunction(start int32, lateral bool) Table {
	p.next()
	p.accept("from")
	open := p.pos
	p.next()
	function := &TableFunc{Lateral: lateral, Expr: p.argument("")}
	if p.word == "," || p.word == "as" {
		p.skipToCloser()
		function.Expr = p.op(start, OpUnknown, function.Expr)
	}
	p.close(open)
	function.At = p.from(start)
	return function
}

// skipTouching moves past the current token and those that touch it, up to punctuation that ends a table's name.
func (p *parser) skipTouching() text.RenderedSpan {
	start := p.start()
	for p.next(); p.touches(0) && !endsOperand(p.word) && p.word != "("; {
		p.next()
	}
	return p.from(start).Span
}

// stage reads a table that is no name: @stage/path, #temporary or a variable.
func (p *parser) stage() Table {
	span := p.skipTouching()
	p.skipBrackets()
	return &TableName{At: p.from(span.Start), Parts: p.idents.of(Ident{Name: span.In(p.src), Span: span}), NameSpan: span, File: true}
}

func (p *parser) namedTable(lateral bool) Table {
	start := p.start()
	if p.tok.Kind == TokenHole && p.peek(1) != "." && p.peek(1) != "(" {
		hole := p.hole()
		if p.word != "as" && !p.atTableAlias() {
			return hole
		}
		p.skip(-1)
	}
	parts := p.tableParts()
	if p.word == "(" {
		return &TableFunc{Lateral: lateral, Expr: p.call(start, parts, nil), At: p.from(start)}
	}
	name := &TableName{At: p.from(start), Parts: parts}
	name.NameSpan = name.Span
	if p.word == "@" && p.touches(0) {
		p.skipTouching()
	}
	for p.word == "[" {
		p.skipOne()
	}
	p.accept("*")
	return name
}

func (p *parser) tableParts() []Ident {
	list := p.idents.begin()
	for first := true; first || p.accept("."); first = false {
		switch {
		case !first && p.word == ".":
			// Snowflake's db..table leaves out the schema.
			p.idents.add(Ident{Name: "public", Span: p.here().Span})
		case p.has(DashedTables) && p.tok.Kind == TokenWord && p.touches(1) && (p.peek(1) == "-" || p.peek(1) == "*"):
			p.splitParts(p.skipTouching(), false)
		case p.has(DashedTables) && p.tok.Kind == TokenQuotedName && p.word[0] == '`' && strings.Contains(p.word, ".") && !p.tok.Unclosed:
			p.splitParts(text.RenderedSpan{Start: p.start() + 1, End: p.tok.Span.End - 1}, true)
			p.next()
		case first:
			p.idents.add(p.takeIdent())
		default:
			p.idents.add(p.member())
		}
	}
	return p.idents.end(list)
}

// splitParts adds the dotted parts of a span to the list of names being built.
func (p *parser) splitParts(span text.RenderedSpan, quoted bool) {
	start := int(span.Start)
	for part := range strings.SplitSeq(span.In(p.src), ".") {
		_, hole := text.FindHole(part)
		p.idents.add(Ident{Name: strings.Trim(part, "`"), Span: text.RenderedSpanOf(start, start+len(part)), Quoted: quoted, Hole: hole})
		start += len(part) + 1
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
