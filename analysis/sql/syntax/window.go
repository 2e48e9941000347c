package syntax

// windowDefinitions reads what follows the word WINDOW.
func (p *parser) windowDefinitions() (windows []*Window) {
	for more := true; more; more = p.comma(TrailingCommas) {
		name := p.ident("a window's name")
		p.expect("as")
		window := p.window()
		window.Name = name
		windows = append(windows, window)
	}
	return windows
}

// window reads what follows OVER.
func (p *parser) window() *Window {
	start, open := p.start(), p.pos
	window := p.windows.New(Window{})
	if p.accept("(") {
		p.windowParts(window)
		p.close(open)
	} else {
		window.Base, window.Bare = p.ident("'(' or a window's name"), true
	}
	return finish(p, start, window)
}

func (p *parser) atFrame() bool { return p.peekIs(0, "rows", "range", "groups") && !p.atWindowName() }

// atWindowName reports whether the current word names a window, though it could start a clause of one.
func (p *parser) atWindowName() bool {
	return p.peek(1) == ")" || p.peek(2) == "by" && p.peekIs(1, "partition", "order")
}

func (p *parser) windowParts(window *Window) {
	startsClause := p.peek(1) == "by" || p.peekIs(0, "partition", "order", "measures") || p.atFrame() || p.atKeyword()
	if p.isName(0) && (!startsClause || p.atWindowName() && !p.isReservedHere()) {
		window.Base = p.takeIdent()
	}
	if p.accept("partition") || p.acceptRare("distribute") || p.acceptRare("cluster") {
		p.expect("by")
		window.PartitionBy = p.exprList()
	}
	if p.word == "order" || p.word == "sort" {
		window.OrderBy, window.Directions = p.orderBy()
	}
	if p.word == "measures" {
		p.expectRule("window_measures")
	}
	if p.atFrame() {
		p.frame(window)
	}
	if p.tok.Kind == TokenWord {
		p.windowPattern()
	}
}

func (p *parser) frame(window *Window) {
	window.Unit = p.take()
	between := p.accept("between")
	window.Start = p.frameBound(window)
	if between && p.expect("and") {
		window.End = p.frameBound(window)
	}
	if p.word == "exclude" {
		p.expectRule("frame_exclusion")
	}
}

func (p *parser) frameBound(window *Window) Bound {
	switch {
	case p.acceptAll("current", "row"):
		return CurrentRow
	case p.acceptAll("unbounded", "preceding"):
		return UnboundedPreceding
	case p.acceptAll("unbounded", "following"):
		return UnboundedFollowing
	}
	window.Frame = append(window.Frame, p.binary(precNot))
	if p.accept("following") {
		return Following
	}
	if !p.accept("preceding") {
		p.expected("PRECEDING or FOLLOWING")
	}
	return Preceding
}

// windowPattern reads the row pattern that may end a window. It bears on no column outside it.
func (p *parser) windowPattern() {
	var match Match
	for p.patternClause(&match) {
		p.rare()
	}
	for _, condition := range match.Define {
		p.keep(condition)
	}
}
