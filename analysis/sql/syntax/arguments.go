package syntax

import "strings"

// argument reads one argument of a function, whose name is given in lower case.
func (p *parser) argument(function string) Expr {
	if p.word == "variadic" && p.isReservedHere() {
		p.skipRare(1)
	}
	start := p.start()
	if p.isName(0) && p.peekIs(1, "=>", ":=") {
		return p.namedValue(func(p *parser) Expr { return p.argumentValue(function) })
	}
	if p.word == "key" && strings.HasPrefix(function, "json_object") && p.peek(1) != "value" && lookAt(p, 1, (*parser).startsOperand) {
		p.skipRare(1)
	}
	value := p.argumentValue(function)
	if p.word == "as" && (p.has(ArgumentAliases) || takesAliases(function)) {
		return p.named(start, value)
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
		if p.prefixesName() || p.at("table", "(") {
			p.expectRule("table_argument")
			return p.unknown(start)
		}
	case "descriptor":
		if p.acceptRule("descriptor") {
			return p.unknown(start)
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
	value := p.binary(precLowest)
	if first, isQuery := value.(*Query); isQuery && p.setOperatorLen() > 0 {
		return p.longerQuery(start, first)
	}
	return p.withHoles(start, value)
}

// keywordArguments reads the start of the arguments of a function that has a syntax of its own.
// It reports whether a plain argument comes next.
func (p *parser) keywordArguments(function string) bool {
	switch function {
	case "extract":
		p.extractedPart()
	case "position":
		p.exprs.add(p.binary(precPattern))
		return p.acceptRare("in") || p.accept(",")
	case "trim", "ltrim", "rtrim", "btrim":
		return p.trimArguments()
	case "xmlelement", "xmlparse", "xmlserialize", "xmlpi", "xmltable", "xmlexists", "xmlroot", "semantic_view", "graph_table":
		return !p.acceptRule("call_" + function)
	default:
		return !p.has(RowsetFunctions) || !isRowsetFunction(function) || !p.acceptRule("call_"+function)
	}
	return true
}

func isRowsetFunction(function string) bool {
	switch function {
	case "openrowset", "openquery", "changetable", "predict", "vector_search", "ai_generate_embeddings", "contains", "freetext",
		"containstable", "freetexttable", "identity", "match":
		return true
	}
	return false
}

// extractedPart reads the YEAR FROM or WEEK(MONDAY) FROM of EXTRACT.
func (p *parser) extractedPart() {
	startsWeek := p.at("week", "(") && p.peek(4) == "from"
	if !startsWeek && (p.peek(1) != "from" || p.tok.Kind == TokenString) {
		return
	}
	p.usesAt(Extract, p.ahead(-2).Span)
	p.exprs.add(p.literal(LitWord))
	if startsWeek {
		p.expectRule("names")
	}
	p.expect("from")
	p.rare()
}

// trimArguments reads up to the text that is trimmed, and puts that first.
func (p *parser) trimArguments() bool {
	if p.peekIs(0, "both", "leading", "trailing") && !endsOperand(p.peek(1)) && p.peek(1) != "." {
		p.skipRare(1)
	}
	if p.word == "from" && !p.keywordIsName() {
		p.skipRare(1)
		return true
	}
	first := p.argument("")
	if p.acceptRare("from") {
		p.exprs.add(p.expr())
	}
	p.exprs.add(first)
	return p.comma(TrailingCommas)
}

// keywordSeparator reads the words that some functions take after an argument, and reports whether a value follows.
func (p *parser) keywordSeparator(function string) bool {
	switch function {
	case "substring", "substr", "overlay", "extract", "date_part", "ceil", "floor", "char", "convert", "translate":
		if p.acceptAny("from", "for", "placing", "escape") {
			p.rare()
			return true
		}
		p.acceptRule("argument_word")
	}
	if !strings.HasPrefix(function, "json") {
		return false
	}
	if p.acceptRare("value") || p.acceptRare(":") {
		return true
	}
	for failures := p.failures; p.failures == failures && p.acceptRule("json_option"); {
	}
	return false
}
