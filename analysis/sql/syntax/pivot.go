package syntax

import "slices"

func (p *parser) atPivot() bool {
	switch p.word {
	case "pivot", "match_recognize":
		return p.peek(1) == "(" && !p.atAliasColumns(1)
	case "resample":
		return p.peek(1) == "(" && p.peek(2) == "using"
	case "unpivot":
		return p.peekIs(1, "(", "include", "exclude") && !p.atAliasColumns(1)
	}
	return false
}

// atAliasColumns reports whether the bracket at an offset starts a list of plain names.
func (p *parser) atAliasColumns(offset int) bool {
	return p.peek(offset) == "(" && p.isName(offset+1) && p.ahead(offset+1).Kind != TokenHole && endsOperand(p.peek(offset+2))
}

// reshaped reads the PIVOT, UNPIVOT and MATCH_RECOGNIZE clauses that follow a table, which starts there.
func (p *parser) reshaped(start int32, table Table) Table {
	for links := 1; p.atPivot(); links++ {
		p.link(links)
		p.usesIf(p.word == "pivot" || p.word == "unpivot", PivotClause)
		kind := p.take()
		if p.acceptRare("include") || p.acceptRare("exclude") {
			p.expect("nulls")
		}
		open := p.pos
		if !p.expect("(") {
			break
		}
		switch kind {
		case "match_recognize":
			table = p.match(table)
		case "unpivot":
			table = p.unpivot(table)
		case "resample":
			// It keeps the table's columns and may add some, as a pivot does whose values aren't listed.
			p.expectRule("resample")
			table = &Pivot{Source: table, On: []PivotOn{{Dynamic: true}}}
		default:
			table = p.pivot(table)
		}
		p.close(open)
		p.tableSuffixes(table)
		finish(p, start, table)
	}
	return table
}

func (p *parser) unpivot(source Table) *Pivot {
	pivot := &Pivot{Source: source, Unpivot: true, Values: p.oneOrMoreNames()}
	p.expect("for")
	pivot.Names = p.oneOrMoreNames()
	pivot.On = []PivotOn{p.pivotValues(nil)}
	return pivot
}

func (p *parser) pivot(source Table) *Pivot {
	pivot := &Pivot{Source: source, Aggregates: p.pivotItems()}
	for more := p.expect("for"); more; more = p.startsOperand() && p.word != "default" {
		keys := p.pivotKeys()
		for p.acceptRare(",") {
			keys = append(keys, p.pivotKeys()...)
		}
		pivot.On = append(pivot.On, p.pivotValues(keys))
	}
	p.acceptRule("pivot_default")
	p.pivotGroups(pivot)
	return pivot
}

func (p *parser) pivotGroups(pivot *Pivot) {
	pivot.Grouped = p.acceptRare("group", "by")
	if pivot.Grouped {
		pivot.GroupBy = p.exprList()
	}
}

func (p *parser) oneOrMoreNames() []Ident {
	if p.word != "(" {
		return p.idents.of(p.ident("a column name"))
	}
	names := p.identList()
	p.rareIf(len(names) < 2)
	return names
}

func (p *parser) pivotKeys() []Expr {
	keys := p.membersOf(p.binary(precPattern))
	p.rareIf(len(keys) == 0)
	return keys
}

// pivotItems reads expressions whose aliases may be names, strings or numbers.
func (p *parser) pivotItems() []Item {
	list := p.items.begin()
	for more := true; more; more = p.comma(TrailingTableComma) && !p.atPivotFor() {
		start := p.start()
		item := Item{Expr: p.binary(precLowest)}
		if p.accept("as") {
			p.pivotLabel(&item)
		} else if p.word != "for" && (p.atTableAlias() || p.tok.Kind == TokenString) {
			item.Style = AliasBare
			p.pivotLabel(&item)
		}
		item.At = p.from(start)
		p.items.add(finished(p, start, item))
	}
	return p.items.end(list)
}

// atPivotFor reports whether FOR follows the comma just read.
func (p *parser) atPivotFor() bool {
	p.rareIf(p.word == "for")
	return p.word == "for"
}

func (p *parser) pivotLabel(item *Item) {
	switch {
	case p.tok.Kind == TokenString || p.tok.Kind == TokenNumber:
		item.Alias = p.takeIdent()
	case p.word == "(":
		p.expectRule("pivot_label")
	default:
		item.Alias = p.ident("an alias")
	}
}

func (p *parser) pivotValues(keys []Expr) PivotOn {
	on := PivotOn{Keys: keys, Dynamic: true}
	if !p.expect("in") {
		return on
	}
	open := p.pos
	switch {
	case !p.accept("("):
		p.rare()
		p.ident("'('")
		return on
	case p.word == "any" && p.peekIs(1, ")", "order"):
		p.expectRule("pivot_any")
	case p.atQuery(0):
		p.keep(p.query())
	default:
		failures := p.failures
		on.In = p.pivotItems()
		on.Dynamic = p.failures > failures || p.word != ")" || hasHole(on.In)
	}
	p.close(open)
	return on
}

func hasHole(items []Item) bool {
	return slices.ContainsFunc(items, func(item Item) bool {
		_, isHole := item.Expr.(*Hole)
		return isHole || item.Alias.Hole
	})
}

// pivotStatement reads DuckDB's PIVOT t ON ... USING ... and UNPIVOT t ON ... INTO ....
func (p *parser) pivotStatement() *Pivot {
	start := p.start()
	pivot := &Pivot{Unpivot: p.word == "unpivot" || p.word == "pivot_longer"}
	p.skipRare(1)
	pivot.Source = p.pivotSource()
	if pivot.Unpivot {
		p.unpivotClauses(pivot)
	} else {
		p.pivotClauses(pivot)
	}
	return finish(p, start, pivot)
}

// pivotSource reads a table and joins that take one condition each, so that a later ON is left to the PIVOT.
func (p *parser) pivotSource() Table {
	start := p.start()
	first := p.table()
	if p.joinLen() == 0 {
		return first
	}
	list := p.joinLists.begin()
	p.addJoin(start, Join{Table: first})
	for p.joinLen() > 0 {
		p.join()
		if takesCondition(&p.joinLists.stack[len(p.joinLists.stack)-1]) && p.atJoinCondition() {
			p.joinCondition()
		}
	}
	p.rare()
	return finish(p, start, &Nested{From: p.joinLists.end(list)})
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
		pivot.Aggregates = p.pivotItems()
	}
	p.pivotGroups(pivot)
}

func (p *parser) unpivotClauses(pivot *Pivot) {
	p.expect("on")
	columns := p.pivotItems()
	pivot.On = []PivotOn{{In: columns, Dynamic: hasHole(columns)}}
	if !p.acceptAll("into", "name") {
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
