package syntax

// star reads * and its modifiers into a node that holds what came before it.
func (p *parser) star(star *Star) *Star {
	p.next()
	return p.starModifiers(star)
}

func (p *parser) starModifiers(star *Star) *Star {
	for p.starModifier(star) {
	}
	star.At = p.from(star.Span.Start)
	return star
}

func (p *parser) starModifier(star *Star) bool {
	switch next := p.peek(1); p.word {
	case "except", "exclude":
		if p.word == "except" && (p.atQuery(1) || next == "all" || next == "distinct" || next == "(" && p.peek(2) == "select") {
			return false
		}
		p.modifierList(star, func() { p.excluded(star) })
	case "replace":
		p.modifierList(star, func() { star.Replace = append(star.Replace, p.aliasedItem(star)) })
	case "rename":
		p.modifierList(star, func() { star.Rename = append(star.Rename, p.aliasedItem(star)) })
	case "apply":
		p.next()
		p.argument("")
		star.Dynamic = true
	default:
		if !isPatternWord(p.word) && (p.word != "not" || !isPatternWord(next)) {
			return false
		}
		p.accept("not")
		p.next()
		p.accept("to")
		p.binary(precPattern)
		star.Dynamic = true
	}
	return true
}

// modifierList reads a modifier's word, then one entry or several in brackets.
func (p *parser) modifierList(star *Star, entry func()) {
	p.next()
	if p.has(InlineAliases) {
		p.accept("strict")
	}
	failures, open := p.failures, p.pos
	if p.accept("(") {
		for more := true; more; more = p.comma(TrailingCommas) {
			entry()
		}
		p.close(open)
	} else {
		entry()
	}
	star.Dynamic = star.Dynamic || p.failures > failures
}

func (p *parser) excluded(star *Star) {
	if p.tok.Kind == TokenString && !p.has(StringAliases) {
		p.next()
		star.Dynamic = true
		return
	}
	name := p.columnName()
	if name.Parts[len(name.Parts)-1].Hole {
		star.Dynamic = true
		return
	}
	star.Except = append(star.Except, name)
}

func (p *parser) aliasedItem(star *Star) Item {
	item := p.item()
	star.Dynamic = star.Dynamic || item.Alias.Name == "" || item.Alias.Hole
	return item
}

// columns reads COLUMNS(...).
func (p *parser) columns() *Star {
	start := p.start()
	p.next()
	open := p.pos
	p.next()
	star, isStar := p.argument("columns").(*Star)
	if !isStar || p.word == "," {
		star = &Star{Dynamic: true}
		p.skipToCloser()
	}
	p.close(open)
	star.Span.Start, star.Columns = start, true
	if p.has(InlineAliases) {
		return p.starModifiers(star)
	}
	star.At = p.from(start)
	return star
}
