package syntax

// joins reads the tables of a FROM clause. It sets open when a hole among them may hide more.
func (p *parser) joins(open *bool) []Join {
	start := p.start()
	first := [...]Join{{Table: p.table()}}
	first[0].At = p.from(start)
	first[0] = finished(p, start, first[0])
	return p.moreJoins(first[:], open)
}

// moreJoins reads on after some tables of a FROM clause, and returns them all.
func (p *parser) moreJoins(before []Join, open *bool) []Join {
	list := p.joinLists.begin()
	p.joinLists.stack = append(p.joinLists.stack, before...)
	// waiting holds the joins that no condition has answered. In a JOIN b JOIN c ON x ON y, the later one is answered first.
	waiting := make([]int, 0, 8)
	hidden := false
	for links := 1; ; {
		switch {
		case p.word == ",":
			if !p.tableAfterComma() {
				return p.endJoins(list, waiting, hidden)
			}
		case p.at("lateral", "view") && p.atJoin():
			p.joinLists.add(p.lateralView())
		case p.atJoin():
			p.join()
			if last := len(p.joinLists.stack) - 1; takesCondition(&p.joinLists.stack[last]) {
				waiting = append(waiting, last)
			}
		case len(p.joinLists.stack) > list+1 && p.atJoinCondition():
			if p.word != "match_condition" {
				p.checkCondition(len(waiting) > 0 || hidden)
				waiting = waiting[:max(len(waiting)-1, 0)]
			}
			p.joinCondition()
		case p.atPivot() && len(p.joinLists.stack) > list:
			// After a join's condition, a pivot takes the whole join.
			p.link(links)
			links++
			p.pivotJoins(p.endJoins(list, waiting, hidden))
			waiting = waiting[:0]
		case p.tok.Kind == TokenHole:
			*open, hidden = true, true
			p.skipRare(1)
		default:
			return p.endJoins(list, waiting, hidden)
		}
	}
}

func (p *parser) pivotJoins(joins []Join) {
	nested := &Nested{At: p.from(joins[0].Span.Start), From: joins}
	p.spell(nested)
	start := nested.Span.Start
	p.addJoin(start, Join{Table: p.reshaped(start, nested)})
}

// tableAfterComma reads a comma and the table after it, and reports whether the FROM clause goes on.
func (p *parser) tableAfterComma() bool {
	if p.endsUnclosedCTE() || !p.comma(TrailingTableComma) {
		return false
	}
	if p.atJoin() && !p.keywordIsTable() {
		p.rare()
		if !p.has(CommaBeforeJoin) {
			p.report(p.ahead(-1).Span, "Unexpected comma before a join", "Remove the comma.")
		}
		return true
	}
	start := p.start()
	p.addJoin(start, Join{Table: p.table()})
	return true
}

func (p *parser) addJoin(start int32, join Join) {
	join.At = p.from(start)
	p.joinLists.add(finished(p, start, join))
}

// endJoins ends a list, and refuses the joins that are still waiting, unless a hole or an error may hide their conditions.
func (p *parser) endJoins(list int, waiting []int, hidden bool) []Join {
	if !hidden && (p.atCloser() || p.atClause()) {
		for _, index := range waiting {
			p.missCondition(&p.joinLists.stack[index])
		}
	}
	return p.joinLists.end(list)
}

func takesCondition(join *Join) bool {
	switch join.Kind {
	case JoinCross, JoinPositional, JoinArray:
		return false
	}
	return !join.Natural && !join.Apply
}

func (p *parser) missCondition(join *Join) {
	mayBeHidden := p.tree.Holes && holdsHole(join.Span.In(p.src))
	needsNone := p.has(ArrayTables) && mayBeArray(join.Table) || join.Asof && join.HasCondition()
	if mayBeHidden || needsNone {
		return
	}
	if join.Kind == JoinInner {
		p.usesAt(InnerJoinWithoutCondition, join.Keywords)
	} else {
		p.usesAt(OuterJoinWithoutCondition, join.Keywords)
	}
}

// mayBeArray reports whether a table may be made from a column of an earlier one.
func mayBeArray(table Table) bool {
	name, isName := table.(*TableName)
	return !isName || len(name.Parts) > 1 && name.Parts[0].Quote != '`'
}

// checkCondition refuses the condition that starts here if it follows a CROSS or NATURAL join and no earlier join waits for it.
func (p *parser) checkCondition(awaited bool) {
	last := &p.joinLists.stack[len(p.joinLists.stack)-1]
	p.usesIf(!awaited && (last.Kind == JoinCross || last.Natural) && !last.Apply, ConditionOnCrossJoin)
}

// join reads a join up to its condition, and adds it to the list being built.
func (p *parser) join() {
	start, length := p.start(), p.joinLen()
	join := Join{Kind: JoinInner, Keywords: p.coming(length)}
	for i := range length {
		join.noteWord(p.peek(i))
	}
	if join.Apply && join.Explicit {
		join.Kind = JoinLeft
	}
	p.noteJoinConstructs(&join)
	words := join.words()
	usual := len(words) == length && p.at(words...)
	p.skip(length)
	p.rareIf(!usual)
	if join.Kind == JoinArray {
		p.arrayJoin(start)
		return
	}
	join.Table = p.table()
	p.tree.Shorthand = p.tree.Shorthand || join.Apply
	p.addJoin(start, join)
}

func (p *parser) noteJoinConstructs(join *Join) {
	switch {
	case join.Apply:
		p.usesAt(Apply, join.Keywords)
	case p.at("outer", "join"):
		p.usesAt(BareOuterJoin, join.Keywords)
	case join.Natural:
		p.usesAt(NaturalJoin, join.Keywords)
	case join.Asof:
		p.usesAt(AsofJoin, join.Keywords)
	case JoinSemi <= join.Kind && join.Kind <= JoinRightAnti:
		p.usesAt(SemiJoin, join.Keywords)
	}
}

// noteWord takes in one more of the words before a join's table.
func (j *Join) noteWord(word string) {
	switch word {
	case "natural":
		j.Natural = true
	case "asof":
		j.Asof = true
	case "apply":
		j.Apply = true
	case "inner", "outer":
		j.Explicit = true
	case "left":
		if j.Kind == JoinInner {
			j.Kind = JoinLeft
		}
	case "right":
		j.Kind = onSide(JoinRight, j.Kind)
	case "semi":
		j.Kind = onSide(j.Kind, JoinSemi)
	case "anti":
		j.Kind = onSide(j.Kind, JoinAnti)
	case "full":
		j.Kind = JoinFull
	case "cross":
		j.Kind = JoinCross
	case "positional", "paste":
		j.Kind = JoinPositional
	case "array":
		j.Kind = JoinArray
	}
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

// joinWords are the usual words of each kind of join, without and with INNER or OUTER.
var joinWords = [JoinLateralView + 1][2][]string{
	JoinCross:      {{"cross", "join"}},
	JoinInner:      {{"join"}, {"inner", "join"}},
	JoinLeft:       {{"left", "join"}, {"left", "outer", "join"}},
	JoinRight:      {{"right", "join"}, {"right", "outer", "join"}},
	JoinFull:       {{"full", "join"}, {"full", "outer", "join"}},
	JoinSemi:       {{"semi", "join"}},
	JoinAnti:       {{"anti", "join"}},
	JoinRightSemi:  {{"right", "semi", "join"}},
	JoinRightAnti:  {{"right", "anti", "join"}},
	JoinPositional: {{"positional", "join"}},
}

// words are those that usually come before the join's table.
func (j *Join) words() []string {
	words := joinWords[j.Kind][0]
	if j.Explicit {
		words = joinWords[j.Kind][1]
	}
	switch {
	case j.Apply && j.Kind == JoinCross:
		return []string{"cross", "apply"}
	case j.Apply:
		return []string{"outer", "apply"}
	case j.Natural:
		return append([]string{"natural"}, words...)
	case j.Asof:
		return append([]string{"asof"}, words...)
	}
	return words
}

func (p *parser) atJoinCondition() bool {
	return p.word == "on" || p.word == "using" && !p.atClause() || p.at("match_condition", "(")
}

// joinCondition reads a condition of the last join in the list being built.
func (p *parser) joinCondition() {
	last := p.joinLists.pop()
	keyword := p.tok.Span
	word := p.take()
	p.rareIf(last.HasCondition() || last.Spelling != nil || word == "match_condition")
	switch {
	case word == "using":
		p.usesAt(JoinUsing, keyword)
		last.Using = concat(last.Using, p.usingColumns())
	case word == "on" && last.On == nil:
		last.On = p.expr()
	default:
		last.MoreOn, p.tree.Shorthand = append(last.MoreOn, p.expr()), true
	}
	p.addJoin(last.Span.Start, last)
}

func (p *parser) usingColumns() (columns []Ident) {
	if p.word == "(" || !p.has(UsingWithoutBrackets) {
		columns = p.identList()
	} else {
		for more := true; more; more = p.accept(",") {
			columns = append(columns, p.ident("a column name"))
		}
		p.rare()
	}
	if p.acceptRare("as") {
		p.ident("an alias")
	}
	return columns
}

// arrayJoin reads the arrays of an ARRAY JOIN that starts there. Each is a join of its own.
func (p *parser) arrayJoin(start int32) {
	for more := true; more; more = p.comma(TrailingCommas) {
		p.rare()
		arrayStart := p.start()
		array := &TableFunc{Lateral: true, Expr: p.binary(precLowest)}
		if p.accept("as") || p.atTableAlias() {
			array.Alias.Name = p.ident("an alias")
		}
		p.rare()
		p.addJoin(start, Join{Kind: JoinArray, Table: finish(p, arrayStart, array)})
		start = p.start()
	}
}

func (p *parser) lateralView() Join {
	start := p.start()
	p.usesAt(LateralView, p.coming(2))
	p.skipRare(2)
	p.accept("outer")
	view := &TableFunc{Lateral: true, Expr: p.binary(precUnary)}
	if p.atTableAlias() {
		view.Alias.Name = p.takeIdent()
	}
	for more := p.accept("as") || p.atTableAlias(); more; more = p.accept(",") {
		view.Alias.Columns = append(view.Alias.Columns, p.ident("a column name"))
	}
	finish(p, start, view)
	return Join{At: At{Span: view.Span}, Kind: JoinLateralView, Table: view}
}
