package syntax

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/text"
)

// recovery is what the parser knows about errors. What follows an error is read by guesswork, so a text is cut into
// stretches at its outermost CTEs, and each reports at most one.
type recovery struct {
	// stretch is the token at which the current stretch starts, and failed says that it has met an error.
	stretch int
	failed  bool
	// silent says that no more errors are to be reported.
	silent bool
	// failures counts the errors met, reported or not.
	failures int
	// surplus is how many more brackets open than close. It is counted at the first error.
	surplus int
	// cases is how many CASEs are open around the current token.
	cases         int
	unclosedToken Token
	// respelling is read in place of the token at respelledAt.
	respelling  string
	respelledAt int
}

// lookahead is how many tokens past the current one may have led to an error.
const lookahead = 2

func (p *parser) report(span text.RenderedSpan, message, help string) {
	if p.failures++; p.failures == 1 {
		p.tree.Recovered = true
		p.surplus = p.countSurplus()
	}
	if p.failed || p.silent {
		return
	}
	p.failed = true
	excused := p.holeMayExplain()
	p.silent = p.surplus != 0 || excused
	if !excused {
		p.tree.Errors = append(p.tree.Errors, Error{Span: span, Message: message, Help: help})
	}
}

func (p *parser) holeMayExplain() bool {
	first := max(p.stretch-lookahead, 0)
	if p.surplus != 0 {
		first = 0
	}
	return slices.ContainsFunc(p.tokens[first:min(p.pos+lookahead+1, len(p.tokens))], func(t Token) bool { return t.Kind == TokenHole })
}

func (p *parser) countSurplus() (surplus int) {
	for _, token := range p.tokens {
		surplus += bracketDepth(token.Span.In(p.src))
	}
	return surplus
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

func (p *parser) newStretch() {
	if p.depth == 1 && (p.word == "select" || p.atCTE(0)) {
		p.stretch, p.failed = p.pos, false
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
	case p.atKeyword() && (endsOperand(p.peek(1)) || p.peek(1) == "from"):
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
	closer := ")"
	switch opener.In(p.src) {
	case "[":
		closer = "]"
	case "{":
		closer = "}"
	}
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
	for !p.atCloser() && (p.surplus <= 0 || !p.atClause() && !p.atJoin() && p.word != "as" && !p.atCTE(1)) {
		p.skipOne()
	}
	if bracketDepth(p.word) < 0 && (p.word == closer || p.surplus <= 0) {
		p.next()
	} else {
		p.surplus--
	}
}

func (p *parser) surplusNow() int {
	if p.failures == 0 {
		return p.countSurplus()
	}
	return p.surplus
}

// skipOne moves past a token, or past a whole bracket when it opens one.
func (p *parser) skipOne() {
	depth := bracketDepth(p.word)
	for p.next(); depth > 0 && p.tok.Kind != tokenEnd; p.next() {
		depth += bracketDepth(p.word)
	}
}

// skipToComma passes over the rest of a list's item, whose syntax says nothing about columns.
func (p *parser) skipToComma() {
	for p.word != "," && !p.atCloser() {
		p.skipOne()
	}
}

// skipToCloser passes over the rest of a bracket's content.
func (p *parser) skipToCloser() {
	for !p.atCloser() {
		p.skipOne()
	}
}

// skipBrackets passes over a bracket, if one comes next.
func (p *parser) skipBrackets() {
	if open := p.pos; p.accept("(") {
		p.skipToCloser()
		p.close(open)
	}
}

// enter goes one level deeper, unless that passes MaxNesting. Pair it with leave either way.
func (p *parser) enter() bool {
	if p.depth++; p.depth > MaxNesting {
		p.refuse(fmt.Sprintf("The query nests more than %d levels deep", MaxNesting))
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
	if p.links++; p.links > MaxChain {
		p.refuse(fmt.Sprintf("The query chains more than %d operations", MaxChain))
	}
}

func (p *parser) refuse(message string) {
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

var respellable = strings.Fields(`select from where group order by having limit join left right inner outer full cross union all
	distinct case when then else end with as and or on using over partition between like null not is in qualify desc asc`)

// respelled looks near a tree's first error for a misspelt keyword. If the text parses on with the keyword in its
// place, that tree is returned, with an error that names the keyword.
func respelled(src string, s reading, tree *Tree) *Tree {
	const after = 3
	p := newParser(src, s, tree.arena)
	defer p.release()
	at, _ := slices.BinarySearchFunc(p.tokens, tree.Errors[0].Span.Start, func(t Token, start int32) int { return int(t.Span.Start - start) })
	p.seek(at)
	for _, offset := range []int{0, -1, -2, -3, 1} {
		word, span := p.peek(offset), p.ahead(offset).Span
		if p.pos+offset < 0 || p.ahead(offset).Kind != TokenWord || slices.Contains(respellable, word) {
			continue
		}
		for _, keyword := range keywordsNear(word) {
			trial := newParser(src, s, tree.arena)
			trial.respelledAt, trial.respelling = p.pos+offset, keyword
			trial.seek(0)
			mended := trial.run((*parser).statements)
			if mended.NotQuery || len(mended.Errors) > 0 && (len(mended.Errors) >= len(tree.Errors) || mended.Errors[0].Span.Start <= p.ahead(after).Span.End) {
				continue
			}
			written := span.In(src)
			if written != word {
				keyword = display(keyword)
			}
			mended.Recovered = true
			mended.Errors = slices.Insert(mended.Errors, 0, Error{
				Span: span, Message: "Unexpected '" + written + "'. Did you mean '" + keyword + "'?",
				Help: "Correct the keyword.", Replacement: keyword,
			})
			return mended
		}
	}
	return tree
}

// keywordsNear lists the keywords that word may misspell, nearest first.
func keywordsNear(word string) (near []string) {
	const most = 3
	candidates := slices.Clone(respellable)
	for len(near) < most {
		keyword, found := diag.Closest(word, slices.Values(candidates))
		if !found {
			break
		}
		near = append(near, keyword)
		candidates = slices.DeleteFunc(candidates, func(c string) bool { return c == keyword })
	}
	return near
}
