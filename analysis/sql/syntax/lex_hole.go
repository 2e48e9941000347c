package syntax

import (
	"slices"
	"strings"

	"runnel/analysis/text"
)

func holdsHole(sql string) bool {
	_, found := text.FindHole(sql)
	return found
}

// holeLessKeyword takes a keyword off either end of the word just read, which holds a hole. What fills a hole often
// starts and ends with a quote, so that from{{ table }}where is three tokens when it runs.
func (l *lexer) holeLessKeyword(start int) TokenKind {
	word := l.src[start:l.pos]
	head, _, _ := strings.Cut(word, "__")
	tail := word[strings.LastIndex(word, "__")+len("__"):]
	if l.isKeywordHere(strings.ToLower(head)) {
		l.pos = start + len(head)
		return TokenWord
	}
	if followsOperands(strings.ToLower(tail)) && l.operandFollows() {
		l.pos -= len(tail)
	}
	return TokenHole
}

// isKeywordHere reports whether a word is a keyword after the previous token, rather than the start of a name.
func (l *lexer) isKeywordHere(word string) bool {
	previous := strings.ToLower(l.previous.Span.In(l.src))
	switch {
	case word == "select":
		return slices.Contains([]string{"", "(", ")", ";", "union", "all"}, previous)
	case !followsOperands(word):
		return false
	case word == "by":
		return previous == "group" || previous == "order" || previous == "partition"
	case l.previous.Kind == TokenSymbol:
		return previous == ")" || previous == "]" || previous == "*" && word == "from"
	}
	return previous != "" && previous != "select" && previous != "distinct" && !followsOperands(previous)
}

func followsOperands(word string) bool {
	switch word {
	case "from", "join", "on", "where", "having", "by", "as", "and", "or", "in", "when", "then", "else", "union":
		return true
	}
	return false
}

// operandFollows reports whether the next token could start an operand.
func (l *lexer) operandFollows() bool {
	ahead := *l
	ahead.holes = false
	token := ahead.next()
	next := strings.ToLower(token.Span.In(l.src))
	if token.Kind == TokenSymbol {
		return next == "("
	}
	return next != "" && !followsOperands(next)
}
