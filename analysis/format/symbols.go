package format

import (
	"strings"

	"runnel/analysis/sql/syntax"
)

// number reads a number, whose sign may be the token before it.
func (r *reader) number(first, i int) *piece {
	last := i
	continuesName := i > 0 && r.tokens[i-1].class.isJinja() && r.tokens[i].at&inWord != 0
	if (r.grammar.IsUnion() || continuesName) && r.hasClass(i+1, classWord) && r.touches(i+1) {
		last++ // Some engines read 10L or 1st_day as one token.
	}
	p := r.asWritten(number, first, last)
	if last == i && !r.keepsNames && !r.inExactName {
		p.text = strings.ToLower(p.text)
	}
	return p
}

func (r *reader) symbol(i int) *piece {
	p := r.asWritten(symbolOperator, i, i)
	startsOperand := (!r.previous.kind.endsOperand() || r.previous.kind == expression && !r.touches(i)) && r.touches(i+1)
	switch p.text {
	case ",":
		p.kind = comma
	case ".":
		p.kind = dot
	case ":":
		p.kind = colon
	case "::":
		p.kind, p.power = cast, powerTight
	case ";":
		p.kind, p.verbatim, r.statement = semicolon, r.statement == inOther && r.tokens[i].newlines == 0, inQuery
	case "(", "[", "{":
		p.kind = bracketStart
		if p.text == "[" && (r.previous.kind == name || r.previous.kind == bracketEnd) || p.text == "(" && r.previous.kind == bracketEnd && r.previous.text[0] == '>' {
			p.power = powerTight
		}
	case ")", "]", "}":
		p.kind = bracketEnd
	case "*":
		if p.kind = star; r.previous.kind != clause && r.previous.kind != comma && r.previous.kind != dot && r.previous.kind != none {
			p.power = powerProduct
		}
	case "?":
		p.kind = name
	default:
		return r.operator(i, startsOperand)
	}
	return p
}

func (r *reader) operator(i int, startsOperand bool) *piece {
	p := r.asWritten(symbolOperator, i, i)
	switch {
	case strings.Trim(p.text, ">") == "" && r.isInTypeParameters():
		p.kind = bracketEnd
		return p
	case (p.text == "-" || p.text == "+") && startsOperand && r.hasClass(i+1, classNumber):
		return r.number(i, i+1)
	case (p.text[0] == '@' || p.text == "#" || p.text == "%" && r.is(i+1, "s")) && startsOperand, p.text == `\`:
		r.inExactName = true
		return r.asWritten(name, i, r.variableEnd(i))
	}
	last := i
	// An operator that the lexer does not know, such as @> in an engine that is not known, must not be cut in two.
	for r.hasClass(last+1, classSymbol) && r.touches(last+1) && strings.ContainsAny(r.text(last + 1)[:1], "<>=~!@#%^&|?*") {
		last++
	}
	p = r.asWritten(symbolOperator, i, last)
	p.power = powerOf(p.text)
	return p
}

// variableEnd finds the last token of a variable or of a stage's path, such as @name or @Stage/2024/File.csv.
func (r *reader) variableEnd(i int) int {
	inPath := false
	for ; r.touches(i + 1); i++ {
		inPath = inPath || r.is(i+1, "/") && r.grammar.Has(syntax.StringTables)
		class := r.tokens[i+1].class
		isPart := class == classWord || class == classNumber || r.is(i+1, "@") || r.is(i+1, ".") || r.is(i+1, "~") || r.is(i+1, "%")
		if !isPart && (!inPath || class != classSymbol || strings.ContainsAny(r.text(i+1), "(),;")) {
			break
		}
	}
	return i
}
