package syntax

func (p *parser) atMatchOption() bool {
	return p.at("one", "row") || p.at("all", "rows") || p.at("after", "match") || p.at("pattern", "(")
}

// match reads the inside of MATCH_RECOGNIZE (...).
func (p *parser) match(source Table) *Match {
	match := &Match{Source: source}
	p.rare()
	if p.acceptAll("partition", "by") {
		match.PartitionBy = p.exprList()
	}
	if p.word == "order" {
		match.OrderBy, match.Directions = p.orderBy()
	}
	for more := p.accept("measures"); more; more = p.accept(",") {
		match.Measures = append(match.Measures, p.item())
	}
	match.AllRows = p.at("all", "rows")
	p.acceptRule("rows_per_match")
	for p.patternClause(match) {
	}
	p.acceptRule("match_options")
	return match
}

// patternClause reads one of the clauses that say what a match is, and reports whether there was one.
func (p *parser) patternClause(match *Match) bool {
	switch {
	case p.word == "after":
		p.expectRule("after_match")
		return p.word != "after"
	case p.acceptAny("initial", "seek"):
	case p.at("pattern", "("):
		p.next()
		p.patternTerm(match)
	case p.accept("subset"):
		p.definitions(match, func() {
			p.expect("=")
			p.expectRule("names")
		})
	case p.accept("define"):
		p.definitions(match, func() {
			p.expect("as")
			match.Define = append(match.Define, p.expr())
		})
	default:
		return false
	}
	return true
}

// definitions reads the list of DEFINE a AS condition, or of SUBSET u = (a, b).
func (p *parser) definitions(match *Match, meaning func()) {
	for more := true; more; more = p.accept(",") {
		match.Variables = append(match.Variables, p.ident("a pattern variable"))
		meaning()
	}
}

// patternTerm reads a variable, an anchor or a group of a row pattern, with its quantifier.
func (p *parser) patternTerm(match *Match) {
	defer p.leave()
	open := p.pos
	switch {
	case !p.enter():
	case p.acceptAny("^", "$", "|", "||"):
	case p.word == "permute" && p.peek(1) == "(":
		p.next()
	case p.accept("("):
		for !p.atCloser() && p.patternGoesOn(match) {
			p.accept(",")
		}
		p.close(open)
	case p.acceptAll("{", "-"):
		for p.word != "-" && !p.atCloser() && p.patternGoesOn(match) {
		}
		p.expect("-")
		p.close(open)
	default:
		match.Variables = append(match.Variables, p.ident("a pattern variable"))
	}
	if !p.at("{", "-") {
		p.acceptRule("pattern_quantifier")
	}
}

// patternGoesOn reads one term of a group, and reports whether it was sound.
func (p *parser) patternGoesOn(match *Match) bool {
	failures := p.failures
	p.patternTerm(match)
	return p.failures == failures
}
