package syntax

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/text"
)

// recovery is what the parser knows about errors. What follows an error is read by guesswork, so a text is cut into
// stretches at its outermost CTEs, and each reports at most one.
type recovery struct {
	// failed says that the current stretch has reported an error.
	failed bool
	// silent says that no more errors are to be reported.
	silent bool
	// stopsAtError is set for a trial, of which only the place of the first error matters.
	stopsAtError bool
	doubt
	// failures counts the errors met, reported or not, and failedAt is the offset of the last.
	failures int
	failedAt int32
	// surplus is how many more brackets open than close. It is counted when first needed.
	surplus int
	counted bool
	// cases is how many CASEs are open around the current token.
	cases         int
	unclosedToken Token
	// respelling is read in place of the token at respelledAt.
	respelling  string
	respelledAt int
}

// doubt says which holes could explain an error. A hole may hold any text, but the clause, the call or the CASE
// that starts after it is read the same whatever that is.
type doubt struct {
	// doubtFrom is the first token of the innermost of those.
	doubtFrom int
	// excused says that a hole has explained an error in it, so that the parser may have lost its way.
	excused bool
}

// narrowDoubt starts a clause, which finds the way again. It returns what to give widenDoubt.
func (p *parser) narrowDoubt() doubt {
	outer := p.doubt
	p.doubt = doubt{doubtFrom: p.pos}
	return outer
}

// narrowDoubtInside starts a part of an expression.
func (p *parser) narrowDoubtInside() doubt {
	outer := p.doubt
	p.doubtFrom = p.pos
	return outer
}

func (p *parser) widenDoubt(outer doubt) {
	p.doubt = doubt{outer.doubtFrom, outer.excused || p.excused}
}

// isGuessing reports whether what is being read may have been misread.
func (p *parser) isGuessing() bool { return p.failed || p.silent || p.excused }

// lookahead is how many tokens past the current one may have led to an error.
const lookahead = 2

func (p *parser) report(span text.RenderedSpan, message, help string) {
	surplus := p.surplusNow()
	p.failures++
	p.tree.Recovered, p.failedAt = true, p.start()
	if p.isGuessing() {
		return
	}
	p.excused, p.silent = p.holeMayExplain(), surplus != 0
	if !p.excused {
		p.failed = true
		p.tree.Errors = append(p.tree.Errors, Error{Span: span, Message: message, Help: help})
	}
	if p.failed && p.stopsAtError {
		p.silent = true
		p.seek(len(p.tokens))
	}
}

// reportLocal reports an error that holds in any clause, so that only a hole beside it could explain it.
func (p *parser) reportLocal(span text.RenderedSpan, message, help string) {
	outer := p.narrowDoubtInside()
	p.report(span, message, help)
	p.widenDoubt(outer)
}

func (p *parser) holeMayExplain() bool {
	if !p.tree.Holes {
		return false
	}
	first := max(p.doubtFrom-lookahead, 0)
	if p.surplus != 0 {
		first = 0
	}
	near := p.tokens[min(first, p.pos):min(p.pos+lookahead+1, len(p.tokens))]
	return slices.ContainsFunc(near, func(t Token) bool { return t.Kind == TokenHole })
}

// missingOperand reports that no expression starts here.
func (p *parser) missingOperand() *Bad {
	if before := p.peek(-1); !isComparison(before) && before != "and" && before != "or" && before != "||" {
		return p.bad("an expression")
	}
	defer p.widenDoubt(p.narrowDoubtInside())
	return p.bad("an expression")
}

// surplusNow is surplus, counted if it has not been.
func (p *parser) surplusNow() int {
	if !p.counted {
		p.counted = true
		for _, token := range p.tokens {
			p.surplus += bracketDepth(token.Span.In(p.src))
		}
	}
	return p.surplus
}

func bracketDepth(word string) int {
	switch word {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// newStretch lets the parser report an error again, at an outermost CTE or at the select after the last.
func (p *parser) newStretch() {
	if p.depth == 1 && (p.word == "select" || p.atCTE(0)) {
		p.failed = false
		p.narrowDoubt()
	}
}

// blame is the span to mark for the current token: the one before it at the end of the text.
func (p *parser) blame() text.RenderedSpan {
	if p.tok.Kind == tokenEnd {
		return p.ahead(-1).Span
	}
	return p.tok.Span
}

func (p *parser) found() string {
	const longest = 40
	switch {
	case p.tok.Kind == tokenEnd:
		return "the end of the query"
	case p.atKeyword():
		return display(p.word)
	case p.tok.Kind == TokenString:
		return "a string"
	}
	return fmt.Sprintf("'%.*s'", longest, p.tok.Span.In(p.src))
}

// display writes a keyword or a symbol for a message.
func display(word string) string {
	if wordBytes[word[0]] {
		return strings.ToUpper(word)
	}
	return "'" + word + "'"
}

func (p *parser) expected(what string) {
	help := "Write " + what + " before it."
	switch {
	case p.tok.Kind == tokenEnd:
		help = "The query stops too early: write " + what + " after this."
	case p.atKeyword() && p.followedByItemEnd():
		help = "If this is a name, quote it: " + p.grammar.QuoteIdent(p.tok.Span.In(p.src)) + "."
	}
	p.report(p.blame(), "Expected "+what+" but found "+p.found(), help)
}

func (p *parser) unexpected() {
	help := "Look for a missing comma, operator or keyword before it."
	switch {
	case bracketDepth(p.word) < 0:
		help = "No bracket is open here. Remove this one, or add the one that it closes."
	case p.word == "select" || p.word == "with":
		help = "A model is one query. Join two with UNION ALL, or make the first a CTE."
	case p.atClause():
		help = "Clauses come once each, in the order SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT."
	}
	p.report(p.blame(), "Unexpected "+p.found(), help)
}

func (p *parser) missingComma() {
	p.report(p.blame(), "Missing comma before "+p.found(), "Separate the items of a list with commas.")
}

// close reads the bracket that closes the one at token open, skipping what is in the way.
func (p *parser) close(open int) {
	opener := p.tokens[open].Span
	closer := closerOf(opener.In(p.src))
	if p.accept(closer) {
		return
	}
	switch surplus := p.surplusNow(); {
	case surplus > 0 && (p.atCloser() || p.atKeyword() || p.word == ","):
		p.report(opener, "Unclosed "+display(opener.In(p.src)), "Add "+display(closer)+" before "+p.found()+".")
	case p.startsOperand():
		p.report(p.blame(), "Expected ',' or "+display(closer)+" but found "+p.found(), "A comma or an operator may be missing before it.")
	default:
		p.expected(display(closer))
	}
	for !p.atCloser() && (p.surplus <= 0 || !p.endsUnclosedBracket()) {
		p.skipOne()
	}
	if bracketDepth(p.word) < 0 && (p.word == closer || p.surplus <= 0) {
		p.next()
	} else {
		p.surplus--
	}
}

// endsUnclosedBracket reports whether the current token is the likeliest place of a missing closing bracket.
func (p *parser) endsUnclosedBracket() bool {
	return p.atClause() || p.atJoin() || p.word == "as" || p.atCTE(1)
}

// skipOne moves past a token, or past a whole bracket when it opens one.
func (p *parser) skipOne() {
	depth := bracketDepth(p.word)
	for p.next(); depth > 0 && p.tok.Kind != tokenEnd; p.next() {
		depth += bracketDepth(p.word)
	}
}

// skipToCloser passes over the rest of a bracket's content.
func (p *parser) skipToCloser() {
	for !p.atCloser() {
		p.skipOne()
	}
}

// enter goes one level deeper, unless that passes MaxNesting. Pair it with leave either way.
func (p *parser) enter() bool {
	p.depth++
	if p.depth > MaxNesting {
		p.giveUp(fmt.Sprintf("The query nests more than %d levels deep", MaxNesting))
		return false
	}
	return true
}

func (p *parser) leave() { p.depth-- }

// link counts the nth step of a chain, each step of which puts the tree so far one level down.
func (p *parser) link(n int) {
	const short = 32
	if n <= short {
		return
	}
	p.links++
	if p.links > MaxChain {
		p.giveUp(fmt.Sprintf("The query chains more than %d operations", MaxChain))
	}
}

// giveUp ends the parse at one of the limits.
func (p *parser) giveUp(message string) {
	if p.tok.Kind != tokenEnd {
		p.tree.Errors = []Error{{Span: p.blame(), Message: message, Help: "Split it into CTEs or into several models.", Limit: true}}
	} else {
		p.expected("the rest of the query")
	}
	p.tree.Recovered, p.silent, p.unclosedToken = true, true, Token{}
	p.failures++
	p.seek(len(p.tokens))
}

// reportUnclosedToken replaces the errors that a missing quote caused. Every later quote is then read the wrong
// way round, so the first string that spans lines is the likeliest cause.
func (p *parser) reportUnclosedToken() {
	token := p.unclosedToken
	if token.Kind == TokenComment && p.has(OpenComments) {
		return
	}
	p.tree.Recovered = true
	for _, earlier := range p.tokens {
		if earlier.Kind == token.Kind && strings.Contains(earlier.Span.In(p.src), "\n") {
			token = earlier
			break
		}
	}
	what, help := "string", "Add the closing quote. A quote inside a string must be escaped."
	switch token.Kind {
	case TokenComment:
		what, help = "comment", "Close it with */."
	case TokenQuotedName, TokenParam:
		what, help = "name", "Add the closing quote or bracket."
	}
	span := token.Span
	if line := strings.IndexAny(span.In(p.src), "\r\n"); line > 0 {
		span.End = span.Start + int32(line)
	}
	p.tree.Errors = []Error{{Span: span, Message: "Unclosed " + what, Help: help}}
}
