package syntax

import (
	"strings"

	"runnel/analysis/text"
)

// longestTypeName is far more than any real type needs.
const longestTypeName = 100

// castType reads a type at a place where no alias can follow, so that SQLite's types may have any number of words.
func (p *parser) castType() *Type {
	t := p.typeName()
	for p.has(LooseTypes) && p.tok.Kind == TokenWord && !p.atKeyword() && len(t.Name) < longestTypeName {
		t.Name += " " + p.simpleType().Name
		p.rare()
		finish(p, t.Span.Start, t)
	}
	return t
}

// typeName reads a type with its array suffixes.
func (p *parser) typeName() *Type {
	t := p.simpleType()
	for links := 1; p.arraySuffix(); links++ {
		t = finish(p, t.Span.Start, p.types.New(Type{Name: "array", Elems: []*Type{t}}))
		p.link(links)
	}
	return t
}

func (p *parser) arraySuffix() bool {
	if p.acceptAll("[", "]") {
		return true
	}
	if !p.has(ArrayTypeSuffixes) {
		return false
	}
	word := p.word == "array" && !p.atJoin() && p.acceptRare("array")
	if p.word == "[" && p.ahead(1).Kind == TokenNumber && p.peek(2) == "]" {
		p.skipRare(3)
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
	if p.word == "setof" && p.isName(1) {
		p.skipRare(1)
	}
	for more := true; more; more = p.atTypeInSchema() && p.acceptRare(".") {
		t.Schema, t.Name, t.Written = t.Name, strings.Trim(p.word, "\"`[]"), p.tok.Span.In(p.src)
		name := p.takeIdent()
		t.Hole = name.Hole
		p.rareIf(name.Quoted)
	}
	p.typeWords(t)
	named := len(t.Name)
	switch {
	case p.word == "(":
		p.rareIf(strings.Contains(t.Name, " with") || t.Unit != "")
		p.typeArguments(t)
	case p.word == "<" && isContainer(t.Name) && t.Name != "variant":
		p.angleElements(t)
	case t.Name == "struct":
		p.acceptRare("<>")
	}
	units := t.Unit
	p.typeWords(t)
	p.rareIf(len(t.Name) > named && !strings.HasPrefix(t.Name[named:], " with") || t.Unit != units)
	return finish(p, start, t)
}

func (p *parser) atTypeInSchema() bool {
	return p.word == "." && p.has(QualifiedTypes) && p.isName(1) && (p.peek(2) != "(" || !p.has(MethodCalls))
}

// typeWords adds the later words of a type's name.
func (p *parser) typeWords(t *Type) {
	for p.tok.Kind == TokenWord && len(t.Name) < longestTypeName {
		words := p.typeWordsLen(t.Name)
		if words == 0 {
			break
		}
		for range words {
			t.Name += " " + p.take()
		}
	}
	if t.Name == "interval" && t.Unit == "" {
		p.intervalUnits(t)
	}
}

// typeWordsLen is how many of the next words go on the name of a type.
func (p *parser) typeWordsLen(name string) int {
	switch {
	case p.word == "precision" && name == "double", p.word == "varying", p.peekIs(0, "unsigned", "signed") && p.peek(1) == ")",
		name == "national" && p.peekIs(0, "character", "char", "text"),
		(name == "signed" || name == "unsigned") && p.peekIs(0, "int", "integer"):
		return 1
	case p.peekIs(0, "with", "without") && p.peek(1) == "time" && p.peek(2) == "zone":
		return 3
	case p.at("with", "local", "time", "zone"):
		return 4
	}
	return 0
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
	p.rareIf(p.word == ")")
	if isContainer(t.Name) && p.tok.Kind != TokenString || t.Name == "struct" {
		p.typeElements(t, ")")
	} else {
		for more := !p.atCloser(); more; more = p.comma(TrailingCommas) {
			p.typeParameter(t)
		}
	}
	p.close(open)
}

func (p *parser) typeParameter(t *Type) {
	start := p.start()
	if p.tok.Kind != TokenSymbol && !isReserved(p.word) && endsOperand(p.peek(1)) {
		p.next()
	} else {
		p.expectRule("type_parameter")
	}
	param := p.from(start).Span.In(p.src)
	t.Params, t.Hole = append(t.Params, param), t.Hole || p.tree.Holes && holdsHole(param)
}

func (p *parser) typeElements(t *Type, closer string) {
	for more := !strings.HasPrefix(p.word, closer); more; more = p.comma(TrailingCommas) {
		var field Ident
		if hasFields(t.Name) && p.atField() {
			field = p.takeIdent()
			p.acceptRare(":")
		}
		elem := p.typeName()
		elem.Field = field
		t.Elems = append(t.Elems, elem)
		if p.tok.Kind == TokenWord {
			p.acceptRule("type_field_options")
		}
	}
}

// atField reports whether a field's name comes before the next type.
func (p *parser) atField() bool {
	return p.peek(1) == ":" || p.isName(1) && !p.peekIs(1, "precision", "varying", "with", "without", "not")
}

// angleElements reads <...>, whose > may be the start of a longer token such as >>.
func (p *parser) angleElements(t *Type) {
	t.Angles = true
	p.next()
	p.angles++
	p.typeElements(t, ">")
	closesOuter := len(p.word) > 1 && len(p.word) <= p.angles && strings.Trim(p.word, ">") == ""
	p.angles--
	if closesOuter {
		p.tok.Span.Start++
		p.word, p.angleEnd = p.word[1:], p.tok.Span.Start
		return
	}
	isApart := p.peek(-1) == ">" || p.peek(-1) == ">>" || t.Elems == nil
	if p.expect(">") {
		p.rareIf(isApart)
	}
}

// moveTo gives a type that was read from a string that string's place.
func (t *Type) moveTo(span text.RenderedSpan) {
	t.At = At{Span: span}
	if t.Field.Name != "" {
		t.Field.Span = span
	}
	for _, elem := range t.Elems {
		elem.moveTo(span)
	}
}
