package syntax

// The limits of the parser. They bound the depth of a tree, and so of any recursion over it.
const (
	// MaxNesting is how deep brackets, subqueries, CASEs and prefix operators may nest.
	MaxNesting = 1000
	// MaxChain is how many times a text's long chains may change operator, as a + b - c + ... does at each step.
	// A chain of one operator has no limit.
	MaxChain = 100_000
)

// Parse reads a text's statements. It returns a tree for any text.
func Parse(src string, g *Grammar) *Tree {
	tree := parseAs(src, g, arenas.Get().(*arena), (*parser).statements)
	if len(tree.Errors) == 0 || tree.Errors[0].Limit {
		return tree
	}
	if g.Has(KeywordNames) {
		if other := withKeywordTables(src, readingOf(g), tree.arena); other != nil {
			return other
		}
	}
	return respelled(src, readingOf(g), tree)
}

// ParseExpr reads a text that is one expression.
func ParseExpr(src string, g *Grammar) (Expr, []Error) {
	exprs := map[*Tree]Expr{}
	tree := parseAs(src, g, new(arena), func(p *parser) {
		exprs[p.tree] = p.expr()
		if p.tok.Kind != tokenEnd {
			p.expected("the end of the expression")
		}
	})
	return exprs[tree], tree.Errors
}

// ParseType reads a text that is one type. It returns nil for any other text.
func ParseType(src string, g *Grammar) *Type {
	p := newParser(src, readingOf(g), new(arena))
	defer p.release()
	t := p.castType()
	if p.tok.Kind != tokenEnd || p.tree.Recovered {
		return nil
	}
	return t
}

// parseAs applies a rule of the grammar. Engines read some text in ways that exclude each other, so when a union
// finds an error each engine's own reading gets its turn.
func parseAs(src string, g *Grammar, memory *arena, rule func(*parser)) *Tree {
	tree := newParser(src, readingOf(g), memory).run(rule)
	if !g.IsUnion() || len(tree.Errors) == 0 || tree.Errors[0].Limit {
		return tree
	}
	var furthest *Grammar
	reached := tree.Errors[0].Span
	for _, engine := range g.members {
		trial := newParser(src, readingOf(engine), memory)
		trial.stopsAtError = true
		other := trial.run(rule)
		if len(other.Errors) == 0 {
			other.Refusals = nil
			return other
		}
		if other.Errors[0].Span.Start > reached.End {
			furthest, reached = engine, other.Errors[0].Span
		}
	}
	if furthest != nil {
		return newParser(src, readingOf(furthest), memory).run(rule)
	}
	return tree
}

func (p *parser) run(rule func(*parser)) *Tree {
	defer p.release()
	rule(p)
	if p.unclosedToken.Unclosed {
		p.reportUnclosedToken()
	}
	if len(p.tree.Errors) > 0 {
		p.tree.Refusals = nil
	}
	return p.tree
}
