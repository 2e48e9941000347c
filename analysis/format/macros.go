package format

import (
	"strings"
	"sync"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
)

// Macros tells which macros' text may end inside a comment. The line break after a call of one ends that comment, so it stays.
type Macros struct {
	sourcesOf func(name string) []string
	mu        sync.Mutex // guards known
	known     map[string]bool
}

// NewMacros takes a function that gives the whole text of each macro that a name may call.
func NewMacros(sourcesOf func(name string) []string) *Macros {
	return &Macros{sourcesOf: sourcesOf, known: map[string]bool{}}
}

func (m *Macros) endsInComment(name string, g *syntax.Grammar) bool {
	if m == nil || name == "ref" || name == "source" || name == "config" || name == "var" {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.lookInto(name, g)
}

func (m *Macros) lookInto(name string, g *syntax.Grammar) bool {
	if answer, isKnown := m.known[name]; isKnown {
		return answer
	}
	m.known[name] = false // For a macro that calls itself.
	for _, source := range m.sourcesOf(name) {
		if _, plain, err := decode(source); err == nil {
			d, err := read(plain, g, func(called string) bool { return m.lookInto(called, g) })
			m.known[name] = m.known[name] || err == nil && d.openEnded[d.definedBy(0)]
		}
	}
	return m.known[name]
}

// definedBy is the name that a {% macro %} or a {% set %} gives to its block.
func (d *document) definedBy(open int) string {
	_, code, _ := tagParts(d.text(open))
	return firstWord(strings.TrimSpace(code[len(firstWord(code)):]))
}

// mayEndInComment reports whether an expression names a macro or a block whose text may end inside a comment.
func (d *document) mayEndInComment(i int) bool {
	tag := d.text(i)
	if len(d.openEnded) == 0 && !strings.Contains(tag, "(") {
		return false
	}
	tokens := jinja.Lex(tag)
	for at, t := range tokens {
		if t.Kind != jinja.TokenName {
			continue
		}
		name, isCall := t.Span.In(tag), tokens[at+1].Span.In(tag) == "("
		if d.openEnded[name] || isCall && d.callEndsInComment(name) {
			return true
		}
	}
	return false
}
