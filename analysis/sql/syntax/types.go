package syntax

import (
	"strings"
)

// longestTypeName is far more than any real type needs.
const longestTypeName = 100

// castType reads a type at a place where no alias can follow, so that SQLite's types may have any number of words.
func (p *parser) castType() *Type {
	t := p.typeName()
	for p.has(LooseTypes) && p.tok.Kind == TokenWord && !p.atKeyword() && len(t.Name) < longestTypeName {
		t.Name += " " + p.simpleType().Name
		t.At = p.from(t.Span.Start)
	}
	return t
}

// typeName reads a type with its array suffixes.
func (p *parser) typeName() *Type {
	t := p.simpleType()
	for links := 1; p.arraySuffix(); links++ {
		t = p.types.New(Type{At: p.from(t.Span.Start), Name: "array", Elems: []*Type{t}})
		p.link(links)
	}
	return t
}

func (p *parser) arraySuffix() bool {
	word := p.word == "array" && p.has(JSONArrows|CustomOperators) && !p.atJoin() && p.accept("array")
	// Where there are paths, x::variant[0] takes an element.
	if p.at("[", "]") || p.word == "[" && p.ahead(1).Kind == TokenNumber && p.peek(2) == "]" && p.has(JSONArrows) {
		p.skipOne()
		return true
	}
	return word
}

func (p *parser) simpleType() *Type {
	defer p.leave()
	start := p.start()
	if !p.enter() || !p.isName(0) || isReserved(p.word) && !p.at("union", "(") {
		p.expected("a type")
		return &Type{At: p.here(), Hole: true}
	}
	t := p.types.New(Type{})
	for more := true; more; more = p.word == "." && p.has(CustomOperators) && p.isName(1) && p.peek(2) != "(" && p.accept(".") {
		t.Name = strings.Trim(p.word, "\"`")
		t.Hole = p.takeIdent().Hole
	}
	p.typeWords(t)
	switch {
	case p.word == "(":
		p.typeArguments(t)
	case p.word == "<" && isContainer(t.Name):
		p.next()
		p.typeElements(t, ">")
		p.closeAngle()
	case t.Name == "struct":
		p.accept("<>")
	}
	p.typeWords(t)
	t.At = p.from(start)
	return t
}

// typeWords adds the later words of a type's name.
func (p *parser) typeWords(t *Type) {
	for len(t.Name) < longestTypeName {
		words := 0
		switch p.word {
		case "precision", "varying", "unsigned", "signed":
			words = 1
		case "character", "char":
			if t.Name == "national" {
				words = 1
			}
		case "int", "integer":
			if t.Name == "signed" || t.Name == "unsigned" {
				words = 1
			}
		case "with", "without":
			if p.peek(1) == "time" {
				words = 3
			} else if p.peek(1) == "local" {
				words = 4
			}
		default:
			if t.Name == "interval" {
				p.intervalUnits(t)
			}
		}
		if words == 0 {
			return
		}
		for range words {
			t.Name += " " + p.word
			p.next()
		}
	}
}

func isContainer(name string) bool {
	switch name {
	case "array", "list", "map", "range", "nullable", "lowcardinality", "variant":
		return true
	}
	return hasFields(name)
}

func hasFields(name string) bool {
	switch name {
	case "struct", "row", "tuple", "union", "object", "nested", "record":
		return true
	}
	return false
}

func (p *parser) typeArguments(t *Type) {
	open := p.pos
	p.next()
	if isContainer(t.Name) && p.tok.Kind != TokenString || t.Name == "struct" {
		p.typeElements(t, ")")
	} else {
		for more := !p.atCloser(); more; more = p.accept(",") {
			start := p.start()
			for !endsOperand(p.word) && !isReserved(p.word) {
				t.Hole = t.Hole || p.tok.Kind == TokenHole
				p.skipOne()
			}
			t.Params = append(t.Params, p.from(start).Span.In(p.src))
		}
	}
	p.close(open)
}

func (p *parser) typeElements(t *Type, closer string) {
	for more := !strings.HasPrefix(p.word, closer); more; more = p.comma(TrailingCommas) {
		var field Ident
		if hasFields(t.Name) && p.atField() {
			field = p.takeIdent()
			p.accept(":")
		}
		elem := p.typeName()
		elem.Field = field
		t.Elems = append(t.Elems, elem)
		p.acceptAll("not", "null")
		if p.acceptAny("comment", "collate") {
			p.next()
		}
	}
}

// atField reports whether a field's name comes before the next type.
func (p *parser) atField() bool {
	next := p.peek(1)
	return next == ":" || p.isName(1) && next != "precision" && next != "varying" && next != "with" && next != "without" && next != "not"
}

// closeAngle reads one >, which may be the start of a longer token such as >>.
func (p *parser) closeAngle() {
	if len(p.word) < 2 || p.word[0] != '>' {
		p.expect(">")
		return
	}
	p.tokens[p.pos].Span.Start++
	p.seek(p.pos)
}

// placed moves a type that was read from a string to that string's place.
func (t *Type) placed(at At) *Type {
	if t.At = at; t.Field.Name != "" {
		t.Field.Span = at.Span
	}
	for _, elem := range t.Elems {
		elem.placed(at)
	}
	return t
}
