package syntax

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// rulesText is the grammar of the clauses that bear on no column's name or type. Its head explains the notation.
//
//go:embed rules.txt
var rulesText string

// rule is a choice between sequences of terms.
type rule [][]term

type term struct {
	kind termKind
	// word is a keyword, a symbol, or the name of a rule or of a class of tokens.
	word string
	// inner is what brackets of any kind hold.
	inner rule
	// repeats is "...", ",..." or "".
	repeats string
}

type termKind uint8

const (
	termWord termKind = iota
	termReference
	termGroup
	termOptional
	termBrackets
)

var rules = sync.OnceValue(func() map[string]rule {
	symbols := regexp.MustCompile(`,?\.\.\.|'[^']+'|<\w+>|\w+|=>|\S`)
	all := map[string]rule{}
	var lines []string
	for line := range strings.Lines(rulesText) {
		if strings.HasPrefix(line, "\t") {
			lines[len(lines)-1] += line
		} else if !strings.HasPrefix(line, "#") && line != "\n" {
			lines = append(lines, line)
		}
	}
	for _, line := range lines {
		words := symbols.FindAllString(line, -1)
		all[words[0]], _ = readRule(words[2:])
	}
	return all
})

// readRule reads up to a closing bracket, and returns the words after it.
func readRule(words []string) (rule, []string) {
	choices := rule{nil}
	for len(words) > 0 {
		word, current := words[0], &choices[len(choices)-1]
		words = words[1:]
		switch word {
		case "}", "]", ")":
			return choices, words
		case "|":
			choices = append(choices, nil)
		case "...", ",...":
			(*current)[len(*current)-1].repeats = word
		case "{", "[", "(":
			group := term{kind: termGroup + termKind(strings.Index("{[(", word))}
			group.inner, words = readRule(words)
			*current = append(*current, group)
		default:
			if len(word) > 2 && word[0] == '<' {
				*current = append(*current, term{kind: termReference, word: strings.Trim(word, "<>")})
			} else {
				*current = append(*current, term{word: strings.Trim(word, "'")})
			}
		}
	}
	return choices, nil
}

// atRule reports whether the named rule of rules.txt starts at the current token.
func (p *parser) atRule(name string) bool { return p.choose(rules()[name]) != nil }

// acceptRule reads the named rule if it starts at the current token.
func (p *parser) acceptRule(name string) bool {
	if !p.atRule(name) {
		return false
	}
	p.expectRule(name)
	return true
}

// expectRule reads the named rule. Its words and expressions go into the Spelling of the node around it.
func (p *parser) expectRule(name string) {
	first := p.pos
	p.readChoice(rules()[name])
	p.rareIf(p.pos > first)
}

func (p *parser) readChoice(choices rule) {
	terms := p.choose(choices)
	if terms == nil && len(choices) > 1 {
		p.expected(choices.describe())
		return
	}
	if terms == nil {
		terms = choices[0]
	}
	failures := p.failures
	for i := 0; i < len(terms) && p.failures == failures; i++ {
		for more := true; more; more = p.failures == failures && p.repeatsTerm(terms[i]) {
			p.readTerm(terms[i])
		}
	}
}

func (p *parser) repeatsTerm(t term) bool {
	return t.repeats == "..." && p.starts([]term{t}) || t.repeats == ",..." && p.comma(TrailingCommas)
}

func (p *parser) readTerm(t term) {
	switch open := p.pos; t.kind {
	case termWord:
		p.expect(t.word)
	case termGroup:
		p.readChoice(t.inner)
	case termOptional:
		if p.choose(t.inner) != nil {
			p.readChoice(t.inner)
		}
	case termBrackets:
		if p.expect("(") {
			p.readChoice(t.inner)
			p.close(open)
		}
	default:
		p.readReference(t.word)
	}
}

func (p *parser) readReference(name string) {
	defer p.leave()
	if !p.enter() {
		return
	}
	if matches, isClass := p.inClass(name, 0); isClass {
		if !matches {
			p.expected("a " + name)
			return
		}
		p.next()
		return
	}
	switch name {
	case "expr":
		p.keep(p.withHoles(p.start(), p.binary(precLowest)))
	case "value":
		p.keep(p.binary(precComparison))
	case "argument":
		p.keep(p.argument(""))
	case "type":
		p.keep(p.typeName())
	case "query":
		p.keep(p.query())
	case "table":
		p.keep(p.table())
	case "order":
		keys, _ := p.orderBy()
		for _, key := range keys {
			p.keep(key)
		}
	case "foreign":
		p.skipToCloser()
	default:
		p.readChoice(rules()[name])
	}
}

// inClass reports whether the token at an offset is of the named class, and whether there is such a class.
func (p *parser) inClass(name string, offset int) (matches, isClass bool) {
	kind := p.ahead(offset).Kind
	switch name {
	case "name":
		return p.isName(offset) && (offset > 0 && p.peek(offset-1) == "." || !isReserved(p.peek(offset))), true
	case "word":
		return p.isName(offset), true
	case "number":
		return kind == TokenNumber || kind == TokenParam || kind == TokenHole, true
	case "string":
		return kind == TokenString || kind == TokenParam || kind == TokenHole, true
	case "operator":
		return kind == TokenSymbol && strings.Contains(operatorBytes, p.peek(offset)[:1]), true
	}
	return false, false
}

// choose returns the first sequence that starts at the current token, or nil.
func (p *parser) choose(choices rule) []term {
	for _, terms := range choices {
		if p.starts(terms) {
			return terms
		}
	}
	return nil
}

// starts reports whether the tokens that come next match the single tokens at the head of a sequence.
func (p *parser) starts(terms []term) bool {
	for offset := 0; len(terms) > 0; terms = terms[1:] {
		t := terms[0]
		matches, isClass := p.inClass(t.word, offset)
		switch {
		case offset > 0 && p.ahead(offset).Kind == TokenHole:
			return true
		case t.kind == termBrackets:
			return p.peek(offset) == "("
		case t.kind == termWord:
			matches = p.peek(offset) == t.word
		case isClass:
		case offset > 0:
			return true
		case t.kind == termOptional && p.choose(t.inner) == nil:
			continue
		default:
			return p.startsCompound(t)
		}
		if !matches || t.repeats != "" || len(terms) == 1 {
			return matches
		}
		offset++
	}
	return false
}

func (p *parser) startsCompound(t term) bool {
	switch t.word {
	case "":
		return p.choose(t.inner) != nil
	case "query":
		return p.atQuery(0)
	case "order":
		return p.at("order", "by")
	case "expr", "value", "argument", "type", "table", "foreign":
		return !endsOperand(p.word)
	}
	return p.atRule(t.word)
}

// describe says in a message what may start a rule.
func (r rule) describe() string {
	const most = 6
	starts := r.firstTerms(nil)
	switch {
	case len(starts) == 1:
		return starts[0]
	case len(starts) > most:
		return strings.Join(starts[:most], ", ") + " or the like"
	}
	return strings.Join(starts[:len(starts)-1], ", ") + " or " + starts[len(starts)-1]
}

func (r rule) firstTerms(found []string) []string {
	for _, terms := range r {
		first, shown := terms[0], "'('"
		switch {
		case first.kind == termWord:
			shown = display(first.word)
		case first.kind == termGroup || first.kind == termOptional:
			found = first.inner.firstTerms(found)
			continue
		case rules()[first.word] != nil:
			found = rules()[first.word].firstTerms(found)
			continue
		case first.word == "expr" || first.word == "argument":
			shown = "a value"
		case first.kind == termReference:
			shown = "a " + first.word
		}
		if !slices.Contains(found, shown) {
			found = append(found, shown)
		}
	}
	return found
}
