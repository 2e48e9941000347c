package jinja

import (
	"math/big"
	"strconv"
	"strings"

	"runnel/analysis/text"
)

// How tightly operators bind, loosest first.
const (
	levelOr = iota + 1
	levelAnd
	levelNot
	levelCompare
	levelSum
	levelConcat
	levelProduct
	levelPower
)

func (p *parser) bad() Expr { return &BadExpr{expr{p.since(p.end)}} }

func (p *parser) after(first Expr) expr { return expr{p.since(first.Span().Start)} }

// tuple parses expressions joined by commas with no brackets around them.
func (p *parser) tuple(conditional bool) Expr {
	var items []Expr
	for {
		var item Expr
		if conditional {
			item = p.expression()
		} else {
			item = p.binary(levelOr)
		}
		more := p.accept(",")
		if !more && items == nil {
			return item
		}
		if items = append(items, item); !more || !p.inTag() || p.word() == ")" {
			return &Sequence{p.after(items[0]), true, items}
		}
	}
}

func (p *parser) expression() Expr {
	depth := p.depth
	value := p.binary(levelOr)
	for p.accept("if") {
		p.deeper()
		n := &Conditional{Then: value, Cond: p.binary(levelOr)}
		if p.accept("else") {
			n.Else = p.expression()
		}
		n.expr = p.after(value)
		value = n
	}
	p.depth = depth
	return value
}

func (p *parser) operator() (op string, level int) {
	switch op = p.word(); op {
	case "or":
		return op, levelOr
	case "and":
		return op, levelAnd
	case "==", "!=", "<", "<=", ">", ">=", "in":
		return op, levelCompare
	case "not":
		if p.textOf(p.peek()) == "in" {
			return "not in", levelCompare
		}
	case "+", "-":
		return op, levelSum
	case "~":
		return op, levelConcat
	case "*", "/", "//", "%":
		return op, levelProduct
	case "**":
		return op, levelPower
	}
	return "", 0
}

func (p *parser) binary(loosest int) Expr {
	depth := p.depth
	p.deeper()
	var left, compared Expr
	if start := p.token.Span.Start; loosest <= levelNot && p.accept("not") {
		value := p.binary(levelNot)
		left = &Unary{expr{p.since(start)}, "not", value}
	} else {
		left = p.filtered(p.unary())
	}
	for op, level := p.operator(); level >= loosest; op, level = p.operator() {
		if p.advance(); op == "not in" {
			p.advance()
		}
		p.deeper()
		right := p.binary(level + 1)
		if level == levelCompare && compared != nil {
			left = &Binary{p.after(left), "and", left, &Binary{p.after(compared), op, sharedOperand(compared), right}}
		} else {
			left = &Binary{p.after(left), op, left, right}
		}
		if compared = nil; level == levelCompare {
			compared = right
		}
	}
	p.depth = depth
	return left
}

// repeated is the middle operand of a < b < c in its second comparison. Walking it again would cost
// time exponential in the depth of such chains, so it has no children.
type repeated struct {
	expr
	operand Expr
}

func sharedOperand(operand Expr) Expr { return &repeated{expr{node{operand.Span()}}, operand} }

func (p *parser) unary() Expr {
	start, op := p.token.Span.Start, p.word()
	if op != "-" && op != "+" {
		return p.postfix(p.primary())
	}
	p.advance()
	p.deeper()
	value := p.unary()
	return &Unary{expr{p.since(start)}, op, value}
}

func (p *parser) postfix(value Expr) Expr { return p.suffixes(value, false) }

func (p *parser) filtered(value Expr) Expr { return p.suffixes(value, true) }

// suffixes parses calls with either attributes and subscripts, or filters and tests, which bind looser than a sign.
func (p *parser) suffixes(value Expr, filters bool) Expr {
	for {
		switch {
		case p.word() == "(":
			value = p.call(value)
		case !filters && p.accept("."):
			value = p.attr(value)
		case !filters && p.accept("["):
			value = p.subscript(value)
		case filters && p.accept("|"):
			value = p.filter(value)
		case filters && p.accept("is"):
			value = p.test(value)
		default:
			return value
		}
		p.deeper()
	}
}

func (p *parser) call(callee Expr) Expr {
	args := p.arguments()
	return &CallExpr{p.after(callee), callee, args}
}

func (p *parser) attr(owner Expr) Expr {
	if p.token.Kind == TokenNumber {
		key := p.number()
		return &Index{p.after(owner), owner, key}
	}
	name := p.name()
	return &Attr{p.after(owner), owner, name.Name, name.span}
}

func (p *parser) subscript(owner Expr) Expr {
	var bounds [3]Expr
	colons := 0
	for {
		if word := p.word(); word != ":" && word != "]" {
			bounds[colons] = p.tuple(true)
		}
		if colons == 2 || !p.accept(":") {
			break
		}
		colons++
	}
	if colons == 0 && bounds[0] == nil {
		bounds[0] = &Sequence{expr: expr{p.since(p.end)}, Tuple: true}
	}
	p.expect("]")
	if colons == 0 {
		return &Index{p.after(owner), owner, bounds[0]}
	}
	return &Slice{p.after(owner), owner, bounds[0], bounds[1], bounds[2]}
}

func (p *parser) filter(value Expr) *Filter {
	name := p.name()
	n := &Filter{Value: value, Name: name.Name, NameSpan: name.span}
	if p.word() == "(" {
		n.Args = p.arguments()
	}
	if value == nil {
		value = name
	}
	n.expr = p.after(value)
	return n
}

func (p *parser) test(value Expr) Expr {
	negated := p.accept("not")
	n := p.filter(value)
	n.IsTest = true
	if p.end == n.NameSpan.End && p.startsTestArgument() {
		n.Args = []Arg{{Value: p.postfix(p.primary())}}
		n.expr = p.after(value)
	}
	if negated {
		return &Unary{n.expr, "not", n}
	}
	return n
}

func (p *parser) startsTestArgument() bool {
	word := p.word()
	switch p.token.Kind {
	case TokenName:
		return word != "else" && word != "or" && word != "and"
	case TokenString, TokenNumber:
		return true
	}
	return word == "[" || word == "{"
}

// items parses a list up to its closing bracket, with an optional comma at the end.
func (p *parser) items(closer string, item func()) {
	for p.inTag() && p.word() != closer {
		if item(); !p.accept(",") {
			break
		}
	}
	if !p.accept(closer) {
		p.unexpected("',' or '" + closer + "'")
	}
}

func (p *parser) arguments() []Arg {
	p.advance()
	var args []Arg
	named := false
	p.items(")", func() {
		var arg Arg
		if word := p.word(); word == "*" || word == "**" {
			arg.Name, arg.NameSpan = word, p.advance().Span
		} else if p.token.Kind == TokenName && p.textOf(p.peek()) == "=" {
			arg.Name, arg.NameSpan, named = word, p.advance().Span, true
			p.advance()
		}
		arg.Value = p.expression()
		if named && arg.Name == "" {
			p.fail(arg.Value.Span(), "Name it too, or move it forward.", "An argument with no name follows a named one")
		}
		args = append(args, arg)
	})
	return args
}

func (p *parser) primary() Expr {
	start := p.token.Span.Start
	switch {
	case p.token.Kind == TokenName:
		return p.nameOrConstant()
	case p.token.Kind == TokenString:
		return p.stringLiteral()
	case p.token.Kind == TokenNumber:
		return p.number()
	case p.accept("("):
		if p.accept(")") {
			return &Sequence{expr: expr{p.since(start)}, Tuple: true}
		}
		inner := p.tuple(true)
		p.expect(")")
		return inner
	case p.accept("["):
		n := &Sequence{}
		p.items("]", func() { n.Items = append(n.Items, p.expression()) })
		n.node = p.since(start)
		return n
	case p.accept("{"):
		n := &DictExpr{}
		p.items("}", func() {
			n.Keys = append(n.Keys, p.expression())
			p.expect(":")
			n.Values = append(n.Values, p.expression())
		})
		n.node = p.since(start)
		return n
	}
	p.unexpected("an expression")
	return p.bad()
}

func (p *parser) nameOrConstant() Expr {
	var value Value
	switch p.word() {
	case "true", "True":
		value = true
	case "false", "False":
		value = false
	case "none", "None":
	case "varargs", "kwargs":
		for _, definition := range p.definitions {
			definition.usesVarargs = definition.usesVarargs || p.word() == "varargs"
			definition.usesKwargs = definition.usesKwargs || p.word() == "kwargs"
		}
		fallthrough
	default:
		return p.name()
	}
	return &Literal{expr: expr{node{p.advance().Span}}, Value: value}
}

func (p *parser) number() Expr {
	token := p.advance()
	n := &Literal{expr: expr{node{token.Span}}}
	written := p.textOf(token)
	if digits := strings.TrimLeft(written, "0"); digits != written && digits != "" && strings.Trim(digits, "0123456789") == "" {
		p.fail(token.Span, "Write "+digits+".", "A whole number can't start with 0")
	}
	if small, err := strconv.ParseInt(written, 0, 64); err == nil {
		n.Value = small
	} else if large, ok := new(big.Int).SetString(written[:min(len(written), maxIntegerBits)], 0); ok {
		n.Value = large
	} else if n.Value, err = strconv.ParseFloat(strings.ReplaceAll(written, "_", ""), 64); err != nil {
		p.fail(token.Span, "", "'%s' is not a number", written)
	}
	return n
}

// stringLiteral joins neighbouring strings, as Python does.
func (p *parser) stringLiteral() Expr {
	start := p.token.Span.Start
	n := &Literal{}
	parts := make([]string, 0, 4)
	for p.token.Kind == TokenString {
		token := p.advance()
		content := text.Span{Start: token.Span.Start + 1, End: token.Span.End}
		if token.Unclosed {
			p.fail(token.Span, "Add the closing quote.", "This string is never closed")
		} else {
			content.End--
		}
		parts = append(parts, unescape(content.In(p.Source)))
		n.Content = text.Span{Start: start + 1, End: content.End}
	}
	n.node, n.Value = p.since(start), strings.Join(parts, "")
	return n
}

// unescape reads Python's escapes. Without any, the result shares the source's bytes, which the source map relies on.
func unescape(s string) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	if !strings.Contains(s, `\`) {
		return s
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(s, `\`)
		if out.WriteString(before); !found {
			return out.String()
		}
		octal := min(len(rest)-len(strings.TrimLeft(rest, "01234567")), 3)
		r, _, tail, err := strconv.UnquoteChar(s[len(before):], 0)
		switch {
		case octal > 0:
			code, _ := strconv.ParseInt(rest[:octal], 8, 32)
			out.WriteRune(rune(code))
			s = rest[octal:]
		case err == nil:
			out.WriteRune(r)
			s = tail
		case strings.HasPrefix(rest, "\n"):
			s = rest[1:]
		case strings.HasPrefix(rest, "'"), strings.HasPrefix(rest, `"`):
			s = rest
		default:
			out.WriteByte('\\')
			s = rest
		}
	}
}
