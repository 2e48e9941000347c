package format

import "strings"

// isSpaced reports whether a space goes between the previous piece and this one.
func (r *reader) isSpaced(p *piece) bool {
	i, previous := int(p.first), r.previous.kind
	wasSpaced := !r.touches(i)
	followsTag := i > 0 && r.tokens[i-1].class.isJinja()
	keepsGapAfterTag := wasSpaced && followsTag && !r.isStripped(i)
	switch {
	case r.tokens[i].glued:
		return false
	case p.kind == blockText, p.kind == blockEnd && r.hasClass(i-1, classText):
		return wasSpaced
	case keepsGapAfterTag && r.tokens[i].before&inWord != 0 && (p.kind == name || p.kind == number || p.kind >= expression):
		return true
	case keepsGapAfterTag && r.tokens[i].before&r.edgeOf(i)&^inWord != 0:
		return true
	case previous == bracketStart, previous == cast:
		return false
	}
	switch p.kind {
	case bracketEnd, cast, colon, comma, dot, semicolon:
		// A dot that touches a number becomes part of it, and a tag may write one.
		return p.kind == dot && (previous == number || previous == expression) && wasSpaced
	case clause, setOperator, caseStart, caseEnd, wordOperator:
		return true
	case name, star, expression:
		if previous == dot || previous == colon {
			return p.kind == expression && wasSpaced && r.is(i-1, ".") && !r.hasClass(i-2, classWord) && !r.hasClass(i-2, classQuoted)
		}
	case number:
		if previous == colon || previous == dot && !wasSpaced {
			return false
		}
	case bracketStart:
		isCallOrIndex := previous == name || previous == bracketEnd || previous == colon && p.text == "["
		return strings.HasSuffix(p.text, "<") || !isCallOrIndex
	}
	if p.kind >= expression {
		return wasSpaced || followsTag && r.tokens[i-1].class != classExpression
	}
	return previous != expression || wasSpaced || r.tokens[i-1].class != classExpression
}
