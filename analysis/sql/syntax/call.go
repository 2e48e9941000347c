package syntax

import (
	"strings"
)

// call reads a call from its opening bracket. The receiver of a method call becomes its first argument.
func (p *parser) call(start int32, name []Ident, receiver Expr) Expr {
	last := len(name) - 1
	function := name[last].Span.In(p.lower)
	if last == 0 && receiver == nil {
		if cast := p.castCall(start, function); cast != nil {
			return cast
		}
	}
	call := p.calls.New(Call{Func: name[last]})
	if last > 0 {
		call.Qualifier = name[:last:last]
	}
	p.arguments(call, function, receiver)
	if p.word == "(" && (function == "identifier" || p.has(ArrayJoin) && p.touches(0) || p.has(InlineAliases)) {
		call.Params = call.Args
		p.arguments(call, function, nil)
	}
	for p.callSuffix(call) {
	}
	call.At = p.from(start)
	return call
}

// castCall reads the calls that take a type. It returns nil for the others.
func (p *parser) castCall(start int32, function string) Expr {
	open := p.pos
	switch function {
	case "cast", "try_cast", "safe_cast":
		p.next()
		expr := p.withHoles(p.binary(precLowest))
		if p.has(InlineAliases) && p.word == "as" && (p.peek(2) == "as" || p.peek(2) == ",") {
			expr = p.named(expr)
		}
		to := p.castTarget()
		p.close(open)
		return p.cast(start, expr, to, function != "cast", CastCall)
	case "convert", "try_convert":
		if !isTypeWord(p.peek(1)) && !p.has(ConvertTakesType) || p.has(ConvertTakesValue) {
			return nil
		}
		p.next()
		to := p.castType()
		p.expect(",")
		expr := p.expr()
		p.skipToCloser()
		p.close(open)
		return p.cast(start, expr, to, function != "convert", CastConvert)
	}
	return nil
}

func (p *parser) castTarget() *Type {
	if p.word == "," && p.has(ArrayJoin) {
		// ClickHouse's CAST(x, 'Type').
		p.next()
		name := p.expr()
		if literal, isLiteral := name.(*Literal); isLiteral && !strings.Contains(literal.Text, "'") {
			if to := ParseType(literal.Text, p.grammar); to != nil {
				return to.placed(literal.At)
			}
		}
		return &Type{At: At{name.Extent()}, Hole: true}
	}
	if !p.expect("as") {
		return &Type{At: p.here(), Hole: true}
	}
	if p.word == ")" && p.has(LooseTypes) {
		return &Type{At: p.here(), Hole: true}
	}
	to := p.castType()
	switch p.word {
	case "format", "rename", "add", "default", "collate", "at":
		p.skipToCloser()
	}
	return to
}

func (p *parser) arguments(call *Call, function string, receiver Expr) {
	open := p.pos
	if !p.accept("(") {
		return
	}
	list := p.exprs.begin()
	if receiver != nil {
		p.exprs.add(receiver)
	}
	if call.Distinct = p.accept("distinct"); p.word == "all" && p.startsOperandAt(1) {
		p.next()
	}
	more := p.word != ")" && !p.at("order", "by") && p.keywordArguments(function)
	for ; more; more = p.argumentSeparator(call, function) {
		p.exprs.add(p.argument(function))
	}
	p.argumentSuffixes(call)
	call.Args = p.exprs.end(list)
	p.close(open)
}

// keywordArguments reads the start of the arguments of the standard's functions that have a syntax of their own.
// It reports whether a plain argument comes next.
func (p *parser) keywordArguments(function string) bool {
	switch function {
	case "extract":
		if p.peek(1) == "from" && p.tok.Kind != TokenString || p.word == "week" && p.peek(4) == "from" {
			p.exprs.add(p.literal(LitWord))
			p.skipBrackets()
			p.next()
		}
	case "position":
		p.exprs.add(p.binary(precPattern))
		return p.acceptAny("in", ",")
	case "trim", "ltrim", "rtrim", "btrim":
		return p.trimArguments()
	case "xmlelement", "xmlparse", "xmlserialize", "xmlpi", "xmltable", "xmlexists", "xmlroot", "semantic_view", "graph_table":
		p.skipToCloser()
		return false
	}
	return true
}

func (p *parser) trimArguments() bool {
	if !endsOperand(p.peek(1)) && p.peek(1) != "." {
		p.acceptAny("both", "leading", "trailing")
	}
	if p.word == "from" && !p.keywordIsName() {
		p.next()
		return true
	}
	first := p.argument("")
	if p.accept("from") {
		p.exprs.add(p.expr())
	}
	p.exprs.add(first)
	return p.comma(TrailingCommas)
}

func (p *parser) argumentSeparator(call *Call, function string) bool {
	if p.word != "," && p.word != ")" {
		switch function {
		case "substring", "substr", "overlay", "extract", "date_part", "ceil", "floor", "char", "convert", "translate":
			if p.acceptAny("from", "for", "placing", "escape") {
				return true
			}
			if p.acceptAny("using", "to") {
				p.next()
			}
		}
		if strings.HasPrefix(function, "json") && p.jsonOptions() {
			return true
		}
		p.argumentSuffixes(call)
	}
	return p.comma(TrailingCommas)
}

// jsonOptions passes over what the standard's JSON functions allow after an argument, and reports whether a value follows.
func (p *parser) jsonOptions() bool {
	if p.acceptAny("value", ":") {
		return true
	}
	switch p.word {
	case "format", "returning", "passing", "null", "absent", "with", "without", "keep", "omit", "default", "error", "empty",
		"true", "false", "unknown", "columns", "as":
		p.skipToComma()
	}
	return false
}

// argumentSuffixes reads the clauses that an aggregate takes inside its brackets.
func (p *parser) argumentSuffixes(call *Call) {
	for p.tok.Kind == TokenWord {
		switch {
		case p.nullTreatment(call):
		case p.at("order", "by"):
			call.OrderBy, call.Directions = p.orderBy()
		case p.word == "limit" && p.startsOperandAt(1), p.word == "separator":
			p.next()
			p.expr()
		case p.acceptAll("having", "max"), p.acceptAll("having", "min"):
			call.Filter = p.expr()
		case p.at("on", "overflow"), p.at("null", "on"), p.at("absent", "on"), p.word == "returning", p.at("partition", "by"),
			p.at("with", "single"), p.at("group", "by") && p.has(DashedTables) && p.surplusFree():
			p.skipToCloser()
		default:
			return
		}
	}
}

func (p *parser) nullTreatment(call *Call) bool {
	if !p.at("ignore", "nulls") && !p.at("respect", "nulls") {
		return false
	}
	call.Nulls = p.word
	p.skip(2)
	return true
}

// surplusFree reports whether the bracket around the current token closes before the next clause.
func (p *parser) surplusFree() bool {
	defer p.seek(p.pos)
	for p.skip(2); !p.atCloser() && !p.atClause(); {
		p.skipOne()
	}
	return p.word == ")"
}

// argument reads one argument of a function, whose name is given in lower case.
func (p *parser) argument(function string) Expr {
	start := p.start()
	if p.word == "variadic" && p.grammar.Reserved(p.word) {
		p.next()
	}
	if next := p.peek(1); (next == "=>" || next == ":=") && p.isName(0) {
		name := p.takeIdent()
		p.next()
		value := p.argumentValue(function)
		return &Named{At: p.from(start), Name: name, Expr: value}
	}
	value := p.argumentValue(function)
	if p.word == "as" && (p.has(LooseKeywords) || takesAliases(function)) {
		return p.named(value)
	}
	return value
}

func takesAliases(function string) bool {
	return function == "struct" || function == "row" || strings.HasPrefix(function, "xml")
}

func (p *parser) argumentValue(function string) Expr {
	start := p.start()
	switch p.word {
	case "table", "model", "connection":
		if p.isName(1) && !p.keywordAt(1) && !continuesOperand(p.peek(1)) && p.infixPrecedenceAt(1) == precLowest {
			p.next()
			p.tableParts()
			return p.op(start, OpUnknown)
		}
		if p.at("table", "(") {
			p.next()
			p.skipBrackets()
			p.accept("as")
			p.skipToComma()
			return p.op(start, OpUnknown)
		}
	case "descriptor":
		if p.peek(1) == "(" {
			p.skipToComma()
			return p.op(start, OpUnknown)
		}
	case "key":
		if strings.HasPrefix(function, "json_object") && p.startsOperandAt(1) && p.peek(1) != "value" {
			p.next()
		}
	case "select", "with":
		if p.atQuery(0) {
			return p.query()
		}
	case "from", "values":
		if function == "array" && p.atQuery(0) {
			return p.query()
		}
	}
	if lambda := p.lambda(function); lambda != nil {
		return lambda
	}
	if p.word == "(" && p.atQuery(1) {
		value := p.binary(precLowest)
		if first, isQuery := value.(*Query); isQuery && p.setOperatorLen() > 0 {
			return p.finishQuery(&Query{At: first.At}, first)
		}
		return value
	}
	return p.withHoles(p.binary(precLowest))
}

func (p *parser) infixPrecedenceAt(offset int) precedence {
	defer p.seek(p.pos)
	p.skip(offset)
	return p.infixPrecedence()
}

// lambdaLen is the number of tokens before the arrow of the lambda that comes next, or 0.
// When bare, several parameters need no brackets.
func (p *parser) lambdaLen(bare bool) int {
	if !p.has(Lambdas) {
		return 0
	}
	n := 0
	if p.word == "(" {
		for n++; p.isName(n) || p.peek(n) == ","; {
			n++
		}
		if p.peek(n) != ")" {
			return 0
		}
	} else {
		if !p.isName(0) {
			return 0
		}
		for bare && p.peek(n+1) == "," && p.isName(n+2) {
			n += 2
		}
		// Snowflake's parameters may have a type.
		if p.isName(n+1) && !p.has(JSONArrows) && p.has(ColonPaths) {
			n++
		}
	}
	if p.peek(n+1) != "->" {
		return 0
	}
	return n + 1
}

// lambda reads a lambda, or returns nil if none comes next.
func (p *parser) lambda(function string) Expr {
	start, arrow := p.start(), "->"
	if p.word == "lambda" && p.has(PrefixAliases) && p.isName(1) && (p.peek(2) == ":" || p.peek(2) == ",") {
		arrow = ":"
		p.next()
	} else if n := p.lambdaLen(p.has(InlineAliases) && p.peek(-1) == "("); n == 0 || n == 1 && p.atJSONArrow(function) {
		return nil
	}
	lambda := &Lambda{MaybeJSON: arrow == "->" && p.has(JSONArrows) && p.word != "("}
	for expectName := true; !p.accept(arrow) && p.tok.Kind != tokenEnd; {
		if expectName && p.isName(0) {
			lambda.Params, expectName = append(lambda.Params, p.takeIdent()), false
			continue
		}
		expectName = expectName || p.word == ","
		p.next()
	}
	lambda.Body = p.binary(precLowest)
	lambda.At = p.from(start)
	return lambda
}

// atJSONArrow reports whether the x -> that comes next takes a member of x: it is followed by a constant,
// in a function whose name doesn't speak of lists.
func (p *parser) atJSONArrow(function string) bool {
	if kind := p.ahead(2).Kind; !p.has(JSONArrows) || kind != TokenString && kind != TokenNumber {
		return false
	}
	for _, stem := range []string{"transform", "filter", "apply", "reduce", "map", "match", "columns", "exists", "forall"} {
		if strings.Contains(function, stem) && !strings.HasPrefix(function, "json") && !strings.HasPrefix(function, "regexp") {
			return false
		}
	}
	return true
}

// callSuffix reads one clause after a call's brackets, and reports whether there was one.
func (p *parser) callSuffix(call *Call) bool {
	switch p.word {
	case "within":
		if !p.acceptAll("within", "group") {
			return false
		}
		if open := p.pos; p.expect("(") {
			if call.WithinGroup = true; p.word == "order" {
				call.OrderBy, call.Directions = p.orderBy()
			} else {
				p.expected("ORDER BY")
			}
			p.close(open)
		}
	case "filter":
		if p.peek(1) != "(" {
			return false
		}
		open := p.pos + 1
		p.skip(2)
		p.accept("where")
		call.Filter = p.expr()
		p.close(open)
	case "over":
		if endsOperand(p.peek(1)) || p.peek(1) == "from" {
			return false
		}
		p.next()
		call.Over = p.window()
	case "from":
		if side, next := p.peek(1), p.peek(2); side != "first" && side != "last" || next != "over" && next != "ignore" && next != "respect" {
			return false
		}
		p.skip(2)
	default:
		return p.nullTreatment(call) || p.accept("export_state")
	}
	return true
}
