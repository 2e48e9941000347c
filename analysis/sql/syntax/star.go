package syntax

// The usual order of a star's modifiers.
const (
	rankExcept sequence = iota + 1
	rankReplace
	rankRename
)

// star reads * and its modifiers into a node that holds what came before it.
func (p *parser) star(start int32, star *Star) *Star {
	p.next()
	var last sequence
	for p.starModifier(star, &last) {
	}
	return finish(p, start, star)
}

func (p *parser) starModifier(star *Star, last *sequence) bool {
	switch p.word {
	case "except":
		if p.atQuery(1) || p.peekIs(1, "all", "distinct") || p.peek(1) == "(" && p.peek(2) == "select" {
			return false
		}
		p.usesWord(StarExcept, p.tok.Span, StarExclude, "exclude")
		p.modifierList(star, last, rankExcept, (*parser).excluded)
	case "exclude":
		star.Exclude = true
		p.usesWord(StarExclude, p.tok.Span, StarExcept, "except")
		p.modifierList(star, last, rankExcept, (*parser).excluded)
	case "replace":
		p.uses(StarReplace)
		p.modifierList(star, last, rankReplace, func(p *parser, star *Star) { star.Replace = append(star.Replace, p.aliasedItem(star)) })
	case "rename":
		p.uses(StarRename)
		p.modifierList(star, last, rankRename, func(p *parser, star *Star) { star.Rename = append(star.Rename, p.aliasedItem(star)) })
	case "apply":
		p.next()
		p.keep(p.argument(""))
		star.Dynamic = true
	default:
		if !isPatternWord(p.word) && (p.word != "not" || !isPatternWord(p.peek(1))) {
			return false
		}
		p.accept("not")
		p.skipRare(1)
		p.accept("to")
		p.keep(p.binary(precPattern))
		if p.accept("escape") {
			p.keep(p.binary(precPattern))
		}
		star.Dynamic = true
	}
	return true
}

// modifierList reads a modifier's word, then one entry or several in brackets.
func (p *parser) modifierList(star *Star, last *sequence, rank sequence, entry func(*parser, *Star)) {
	p.next()
	p.inSequence(last, rank)
	if p.has(StarTransformers) {
		p.acceptRare("strict")
	}
	failures, open := p.failures, p.pos
	if p.accept("(") {
		for more := true; more; more = p.comma(TrailingCommas) {
			entry(p, star)
		}
		p.close(open)
	} else {
		p.rare()
		entry(p, star)
	}
	star.Dynamic = star.Dynamic || p.failures > failures
}

func (p *parser) excluded(star *Star) {
	if p.tok.Kind == TokenString && !p.has(StringAliases) {
		p.skipRare(1)
		star.Dynamic = true
		return
	}
	name := p.columnName()
	if name.Parts[len(name.Parts)-1].Hole {
		p.keep(name)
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
	start, open := p.start(), p.pos+1
	p.skipRare(2)
	star := &Star{Columns: true, Dynamic: true}
	picker := p.argument("columns")
	if inner, isStar := picker.(*Star); isStar && p.word != "," && !inner.Columns {
		star, inner.Columns = inner, true
	} else {
		p.keep(picker)
		for p.comma(TrailingCommas) {
			p.keep(p.expr())
		}
	}
	p.close(open)
	var last sequence
	for p.has(StarTransformers) && p.starModifier(star, &last) {
	}
	return finish(p, start, star)
}
