package format

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/parallel"
	"runnel/analysis/sql/syntax"
)

// Macros tells what formatting one file must know of the others: which macros' text may end inside a comment, so that the
// line break after a call stays, and which macros' text may end up in a string.
type Macros struct {
	sourcesOf func(name string) []string
	templates iter.Seq[string]
	mu        sync.Mutex // guards known
	known     map[string]bool
	// quoted is filled when the first macro is formatted, since that takes reading all the templates.
	quoted     map[string]bool
	findQuoted sync.Once
}

// NewMacros takes a function that gives the whole text of each macro that a name may call, and the text of each SQL file.
func NewMacros(sourcesOf func(name string) []string, templates iter.Seq[string]) *Macros {
	return &Macros{sourcesOf: sourcesOf, templates: templates, known: map[string]bool{}, quoted: map[string]bool{}}
}

func (m *Macros) isQuoted(name string, g *syntax.Grammar) bool {
	if m == nil {
		return false
	}
	m.findQuoted.Do(func() {
		templates := slices.Collect(m.templates)
		calls := make([][]string, len(templates))
		_ = parallel.Each(context.Background(), len(templates), func(i int) error {
			if d := peek(templates[i], g, func(string) bool { return false }); d != nil {
				calls[i] = d.quotedCalls()
			}
			return nil
		})
		m.markQuoted(slices.Concat(calls...))
	})
	_, dispatched, _ := strings.Cut(name, "__")
	return m.quoted[name] || m.quoted[dispatched]
}

// markQuoted notes some macros, and all that they call in turn.
func (m *Macros) markQuoted(names []string) {
	for _, name := range names {
		if !m.quoted[name] {
			m.quoted[name] = true
			for _, source := range m.sourcesOf(name) {
				m.markQuoted(callsIn(source))
			}
		}
	}
}

// peek reads a text that is not being formatted. It gives nil if that fails.
func peek(source string, g *syntax.Grammar, endsInComment func(macro string) bool) *document {
	_, plain, err := decode(source)
	if err != nil {
		return nil
	}
	d, _ := read(plain, g, surroundings{endsInComment: endsInComment})
	return d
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
		d := peek(source, g, func(called string) bool { return m.lookInto(called, g) })
		m.known[name] = m.known[name] || d != nil && d.openEnded[d.definedBy(0)]
	}
	return m.known[name]
}

// definedBy is the name that a {% macro %} or a {% set %} gives to its block.
func (d *document) definedBy(open int) string {
	_, code, _ := tagParts(d.text(open))
	return firstWord(strings.TrimSpace(code[len(firstWord(code)):]))
}

// mayEndInComment reports whether an expression names a macro or a block whose text may end inside a comment.
func (d *document) mayEndInComment(i int) (may bool) {
	tag := d.text(i)
	if len(d.openEnded) > 0 || strings.Count(tag, "(") > strings.Count(tag, " ref(")+strings.Count(tag, " source(") {
		namesIn(tag, func(name string, isCall bool) {
			may = may || d.openEnded[name] || isCall && d.surroundings.endsInComment(name)
		})
	}
	return may
}
