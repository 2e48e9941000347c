package syntax

func (p *parser) atPivot() bool {
	switch next := p.peek(1); p.word {
	case "pivot", "match_recognize":
		return next == "("
	case "resample":
		return next == "(" && p.peek(2) == "using"
	case "unpivot":
		return next == "(" || next == "include" || next == "exclude"
	}
	return false
}

// reshaped reads the PIVOT, UNPIVOT and MATCH_RECOGNIZE clauses that follow a table.
func (p *parser) reshaped(table Table) Table {
	for links := 1; p.atPivot(); links++ {
		p.link(links)
		kind := p.word
		if p.next(); p.acceptAny("include", "exclude") {
			p.expect("nulls")
		}
		open := p.pos
		if !p.expect("(") {
			break
		}
		start := table.Extent().Start
		if kind == "match_recognize" {
			match := p.match(table)
			p.close(open)
			match.At, table = p.from(start), match
		} else {
			pivot := p.pivot(table, kind)
			p.close(open)
			pivot.At, table = p.from(start), pivot
		}
		p.tableSuffixes(table)
	}
	return table
}

func (p *parser) pivot(source Table, kind string) *Pivot {
	pivot := &Pivot{Source: source, Unpivot: kind == "unpivot"}
	if kind == "resample" {
		// Snowflake's RESAMPLE keeps the table's columns and may add some, as a pivot does whose values aren't listed.
		p.skipToCloser()
		pivot.On = []PivotOn{{Dynamic: true}}
		return pivot
	}
	if pivot.Unpivot {
		pivot.Values = p.oneOrMoreNames()
		p.expect("for")
		pivot.Names = p.oneOrMoreNames()
		pivot.On = []PivotOn{p.pivotValues(nil)}
		return pivot
	}
	pivot.Aggregates = p.pivotItems(precLowest)
	for more := p.expect("for"); more; more = p.startsOperand() && p.word != "default" {
		keys := p.pivotKeys()
		for p.accept(",") {
			keys = append(keys, p.pivotKeys()...)
		}
		pivot.On = append(pivot.On, p.pivotValues(keys))
	}
	if p.acceptAll("default", "on", "null") {
		p.skipBrackets()
	}
	p.pivotGroups(pivot)
	return pivot
}

func (p *parser) pivotGroups(pivot *Pivot) {
	if pivot.Grouped = p.acceptAll("group", "by"); pivot.Grouped {
		pivot.GroupBy = p.exprList()
	}
}

func (p *parser) oneOrMoreNames() []Ident {
	if p.word == "(" {
		return p.identList()
	}
	return p.idents.of(p.ident("a column name"))
}

func (p *parser) pivotKeys() []Expr {
	key := p.binary(precPattern)
	if row, isOp := key.(*Op); isOp && row.Op == OpRow {
		return row.Args
	}
	return p.exprs.of(key)
}

// pivotItems reads expressions whose aliases may be names, strings or numbers.
func (p *parser) pivotItems(prec precedence) []Item {
	list := p.items.begin()
	for more := true; more; more = p.comma(TrailingSelectComma) && p.word != "for" {
		start := p.start()
		item := Item{Expr: p.binary(prec)}
		if p.accept("as") || p.word != "for" && (p.atTableAlias() || p.tok.Kind == TokenString) {
			switch {
			case p.tok.Kind == TokenString || p.tok.Kind == TokenNumber:
				item.Alias = p.takeIdent()
			case p.word == "(":
				p.skipBrackets()
			default:
				item.Alias = p.ident("an alias")
			}
		}
		item.At = p.from(start)
		p.items.add(item)
	}
	return p.items.end(list)
}

func (p *parser) pivotValues(keys []Expr) PivotOn {
	on := PivotOn{Keys: keys, Dynamic: true}
	if !p.expect("in") {
		return on
	}
	open := p.pos
	switch {
	case !p.accept("("):
		p.ident("'('")
		return on
	case p.word == "any" || p.atQuery(0):
		p.skipToCloser()
	default:
		failures := p.failures
		on.In = p.pivotItems(precLowest)
		on.Dynamic = p.failures > failures || p.word != ")" || hasHole(on.In)
	}
	p.close(open)
	return on
}

func hasHole(items []Item) bool {
	for _, item := range items {
		if _, hole := item.Expr.(*Hole); hole || item.Alias.Hole {
			return true
		}
	}
	return false
}

// pivotStatement reads DuckDB's PIVOT t ON ... USING ... and UNPIVOT t ON ... INTO ....
func (p *parser) pivotStatement() Body {
	start := p.start()
	pivot := &Pivot{Unpivot: p.word == "unpivot" || p.word == "pivot_longer"}
	p.next()
	pivot.Source = p.table()
	if p.atJoin() {
		joins := p.moreJoinsOnce(pivot.Source)
		pivot.Source = &Nested{At: p.from(pivot.Source.Extent().Start), From: joins}
	}
	if pivot.Unpivot {
		p.unpivotClauses(pivot)
	} else {
		p.pivotClauses(pivot)
	}
	pivot.At = p.from(start)
	return p.selectAll(start, pivot)
}

// moreJoinsOnce reads joins that take one condition each, so that a later ON is left to the PIVOT.
func (p *parser) moreJoinsOnce(first Table) []Join {
	joins := []Join{{Table: first}}
	for p.joinLen() > 0 {
		joins = p.join(joins)
		if last := joins[len(joins)-1]; last.Kind != JoinCross && !last.Natural && p.atJoinCondition() {
			p.joinCondition(joins)
		}
	}
	return joins
}

func (p *parser) pivotClauses(pivot *Pivot) {
	for more := p.accept("on"); more; more = p.comma(TrailingCommas) {
		on := PivotOn{Keys: p.pivotKeys(), Dynamic: true}
		if p.word == "in" {
			on = p.pivotValues(on.Keys)
		}
		pivot.On = append(pivot.On, on)
	}
	if p.accept("using") {
		pivot.Aggregates = p.pivotItems(precLowest)
	}
	p.pivotGroups(pivot)
}

func (p *parser) unpivotClauses(pivot *Pivot) {
	p.expect("on")
	columns := p.pivotItems(precLowest)
	pivot.On = []PivotOn{{In: columns, Dynamic: hasHole(columns)}}
	if !p.acceptAll("into", "name") {
		pivot.Names = p.idents.of(Ident{Name: "name", Span: p.here().Span})
		pivot.Values = p.idents.of(Ident{Name: "value", Span: p.here().Span})
		return
	}
	pivot.Names = p.oneOrMoreNames()
	if !p.acceptAny("value", "values") {
		p.expected("VALUE")
	}
	for more := true; more; more = p.comma(TrailingCommas) {
		pivot.Values = append(pivot.Values, p.oneOrMoreNames()...)
	}
}

func (p *parser) atMatchOption() bool {
	return p.at("one", "row") || p.at("all", "rows") || p.at("after", "match") || p.at("pattern", "(")
}

func (p *parser) match(source Table) *Match {
	match := &Match{Source: source}
	for !p.atCloser() {
		switch {
		case p.acceptAll("partition", "by"):
			match.PartitionBy = p.exprList()
		case p.word == "order":
			match.OrderBy, match.Directions = p.orderBy()
		case p.accept("measures"):
			match.Measures = p.measures()
		case p.acceptAll("all", "rows"):
			match.AllRows = true
		case p.at("pattern", "("):
			p.next()
			p.patternVariables(match)
		case p.acceptAny("define", "subset"):
			p.definitions(match)
		default:
			p.skipOne()
		}
	}
	return match
}

func (p *parser) measures() []Item {
	list := p.items.begin()
	for more := true; more; more = p.accept(",") {
		p.items.add(p.item())
	}
	return p.items.end(list)
}

func (p *parser) patternVariables(match *Match) {
	for depth := 0; p.tok.Kind != tokenEnd; {
		if p.isName(0) {
			match.Variables = append(match.Variables, p.takeIdent())
			continue
		}
		depth += bracketDepth(p.word)
		if p.next(); depth == 0 {
			return
		}
	}
}

// definitions reads the list of DEFINE a AS condition, or of SUBSET u = (a, b).
func (p *parser) definitions(match *Match) {
	for more := true; more; more = p.accept(",") {
		match.Variables = append(match.Variables, p.ident("a pattern variable"))
		if p.accept("=") {
			p.skipBrackets()
		} else if p.expect("as") {
			match.Define = append(match.Define, p.expr())
		}
	}
}
