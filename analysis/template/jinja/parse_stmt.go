package jinja

import (
	"slices"
)

// TagWords are the words that can follow {%.
var TagWords = []string{
	"if", "elif", "else", "endif", "for", "endfor", "set", "endset", "do", "macro", "endmacro", "call", "endcall",
	"filter", "endfilter", "with", "endwith", "raw", "endraw", "break", "continue", "print", "test", "endtest",
	"data_test", "enddata_test", "snapshot", "endsnapshot", "materialization", "endmaterialization", "docs", "enddocs",
}

func isDefinition(word string) bool {
	return slices.Contains([]string{"macro", "test", "data_test", "materialization", "snapshot", "docs"}, word)
}

// block is what every statement's parser needs to know of its start.
type block struct {
	start  int32
	opener Token
	faults int
}

func (p *parser) finish(b block) stmt {
	p.closeBlock(b.opener, b.faults)
	return stmt{p.since(b.start)}
}

func (p *parser) finishTag(b block) stmt {
	p.endTag(TokenBlockClose)
	return stmt{p.since(b.start)}
}

func (p *parser) statement() Stmt {
	word := p.tagWord()
	b := block{start: p.advance().Span.Start, opener: p.token, faults: p.faults}
	if word == "" {
		p.unexpected("a word such as 'if' or 'set'")
		return &BadStmt{p.finishTag(b)}
	}
	p.advance()
	switch word {
	case "if":
		return p.ifStmt(b)
	case "for":
		return p.forStmt(b)
	case "set":
		return p.setStmt(b)
	case "do":
		value := p.tuple(true)
		return &Do{p.finishTag(b), value}
	case "print":
		value := p.expression()
		return &Print{p.finishTag(b), value}
	case "filter":
		return p.capture(b, &Capture{Filters: []*Filter{p.filter(nil)}})
	case "with":
		return p.withStmt(b)
	case "block", "autoescape":
		// With no inheritance and no HTML, both only scope their bodies.
		for p.inTag() {
			p.advance()
		}
		return p.withStmt(b)
	case "call":
		return p.callBlock(b)
	case "break", "continue":
		if !slices.Contains(p.open, "for") {
			p.fail(b.opener.Span, "", "'%s' is outside a for loop", word)
		}
		return &Jump{p.finishTag(b), word == "break"}
	}
	if isDefinition(word) {
		return p.definition(b, word)
	}
	p.strayTag(b.opener, word)
	return &BadStmt{p.finishTag(b)}
}

func (p *parser) strayTag(opener Token, word string) {
	count := len(p.Errors)
	switch {
	case slices.Contains([]string{"include", "import", "from", "extends"}, word):
		p.fail(opener.Span, "Put shared text in a macro.", "dbt has no '%s' tag", word)
	case slices.Contains(TagWords, word):
		p.fail(opener.Span, "Remove it, or add the tag that opens the block.", "This '%s' belongs to no open block", word)
	default:
		p.fail(opener.Span, "", "Unknown tag '%s'", word)
		if len(p.Errors) > count {
			p.Errors[count] = p.Errors[count].Suggest(word, opener.Span, slices.Values(TagWords))
		}
	}
}

func (p *parser) ifStmt(b block) Stmt {
	n := &If{Cond: p.tuple(false)}
	p.endTag(TokenBlockClose)
	n.Then = p.blockBody("if")
	if start := p.token.Span.Start; p.acceptTag("elif") {
		p.deeper()
		n.Else = []Stmt{p.ifStmt(block{start, b.opener, b.faults})}
		p.depth--
		n.node = p.since(b.start)
		return n
	}
	n.Else = p.elseBody("if")
	n.stmt = p.finish(b)
	return n
}

func (p *parser) elseBody(word string) []Stmt {
	if !p.acceptTag("else") {
		return nil
	}
	if p.word() == "if" {
		p.fail(p.token.Span, "Jinja writes 'elif'.", "Expected '%%}', found 'if'")
	}
	p.endTag(TokenBlockClose)
	return p.blockBody(word)
}

func (p *parser) forStmt(b block) Stmt {
	n := &For{Target: p.targets()}
	p.expect("in")
	n.Iter = p.tuple(false)
	if p.accept("if") {
		n.Cond = p.expression()
	}
	n.Recursive = p.accept("recursive")
	p.endTag(TokenBlockClose)
	n.Body = p.blockBody("for")
	n.Else = p.elseBody("for")
	n.stmt = p.finish(b)
	return n
}

func (p *parser) setStmt(b block) Stmt {
	target := p.targets()
	if p.accept("=") {
		value := p.tuple(true)
		return &Set{p.finishTag(b), target, value}
	}
	if word := p.word(); p.quiet || p.token.Kind != TokenBlockClose && word != "|" && word != ":" {
		if word == "[" {
			p.fail(p.token.Span, "Write {% do d.update({key: value}) %}.", "Jinja can't assign to an item")
		}
		p.unexpected("'='")
		value := p.bad()
		return &Set{p.finishTag(b), target, value}
	}
	return p.capture(b, &Capture{Target: target})
}

func (p *parser) capture(b block, n *Capture) Stmt {
	for p.accept("|") {
		n.Filters = append(n.Filters, p.filter(nil))
	}
	p.endTag(TokenBlockClose)
	n.Body = p.blockBody(p.textOf(b.opener))
	n.stmt = p.finish(b)
	return n
}

func (p *parser) withStmt(b block) Stmt {
	n := &With{}
	for more := p.inTag(); more; more = p.accept(",") {
		target := p.target()
		p.expect("=")
		value := p.expression()
		n.Bindings = append(n.Bindings, &Set{stmt{p.since(target.Span().Start)}, target, value})
	}
	p.endTag(TokenBlockClose)
	n.Body = p.blockBody(p.textOf(b.opener))
	n.stmt = p.finish(b)
	return n
}

func (p *parser) targets() Expr {
	first := p.target()
	if p.word() != "," {
		return first
	}
	items := []Expr{first}
	for p.accept(",") && p.word() != "in" && p.word() != "=" && p.word() != ")" {
		items = append(items, p.target())
	}
	return &Sequence{expr{p.since(first.Span().Start)}, true, items}
}

func (p *parser) target() Expr {
	if p.accept("(") {
		p.deeper()
		inner := p.targets()
		p.depth--
		p.expect(")")
		return inner
	}
	name := p.name()
	if p.accept(".") {
		return p.attr(name)
	}
	return name
}

func (p *parser) name() *Name {
	if p.token.Kind != TokenName {
		p.unexpected("a name")
		return &Name{expr: expr{p.since(p.end)}}
	}
	token := p.advance()
	return &Name{expr{node{token.Span}}, p.textOf(token)}
}

func (p *parser) callBlock(b block) Stmt {
	n := &CallBlock{Caller: &Definition{Kind: "call"}}
	if p.accept("(") {
		p.params(n.Caller)
		p.expect(")")
	}
	n.Call = p.expression()
	if _, isCall := n.Call.(*CallExpr); !isCall {
		p.fail(n.Call.Span(), "Write {% call name(arguments) %}.", "Expected a call")
	}
	p.definitionBody(b, n.Caller)
	n.stmt = n.Caller.stmt
	return n
}

func (p *parser) definition(b block, kind string) Stmt {
	n := &Definition{Kind: kind, Name: p.name()}
	switch kind {
	case "snapshot", "docs":
	case "materialization":
		if p.accept(",") {
			p.params(n)
		}
	default:
		p.expect("(")
		p.params(n)
		p.expect(")")
	}
	p.definitionBody(b, n)
	return n
}

func (p *parser) params(n *Definition) {
	for p.token.Kind == TokenName {
		param := Param{Name: p.name()}
		if p.accept(":") {
			// dbt allows a type here, such as Dict[str, int], and does nothing with it.
			p.expression()
		}
		if p.accept("=") {
			param.Default = p.expression()
		} else if n.Kind != "materialization" && len(n.Params) > 0 && n.Params[len(n.Params)-1].Default != nil {
			p.fail(param.Name.span, "Give it a default, or move it forward.", "'%s' has no default but follows a parameter that has one", param.Name.Name)
		}
		n.Params = append(n.Params, param)
		if !p.accept(",") {
			return
		}
	}
}

func (p *parser) definitionBody(b block, n *Definition) {
	p.endTag(TokenBlockClose)
	n.Inner.Start = p.end
	p.definitions = append(p.definitions, n)
	n.Body = p.blockBody(n.Kind)
	p.definitions = p.definitions[:len(p.definitions)-1]
	n.Inner.End = p.token.Span.Start
	n.stmt = p.finish(b)
	n.span.End = max(n.span.End, n.Inner.End)
	n.broken = p.faults > b.faults
}
