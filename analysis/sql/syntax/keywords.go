package syntax

import "slices"

// Engines reserve different words, and less strictly than their manuals say. So the grammar reserves only the few
// that all of them do, and tells the other keywords from names by the tokens around them.

func isReserved(word string) bool {
	switch word {
	case "select", "from", "where", "group", "having", "order", "union", "intersect", "on", "and", "or", "as", "then", "else",
		"in", "is", "distinct":
		return true
	}
	return false
}

// atKeyword reports whether the current word goes on or ends the construct around it, rather than starting an operand.
func (p *parser) atKeyword() bool {
	if p.tok.Kind != TokenWord {
		return false
	}
	switch p.word {
	case "when", "end", "using":
		return true
	}
	return isReserved(p.word) || p.atClause() || p.atJoin()
}

// keywordIsName reports whether the current keyword, at the place of an operand, is a column's name, as the tokens after it show.
func (p *parser) keywordIsName() bool {
	switch {
	case (isReserved(p.word) || p.word == "not") && !p.has(KeywordNames):
		return false
	case p.word == "end":
		return p.cases == 0 || p.peekIs(1, "end", "then", "else", "when", ".", "is", "in") || isComparison(p.peek(1))
	case p.word == "distinct" && p.isName(1) && p.peekIs(2, ",", ")", ".") && p.peek(1) != "as":
		// In count(distinct from), the second keyword is the name.
		return false
	case continuesOperand(p.peek(1)):
		return true
	case p.isReservedHere() && !p.has(KeywordNames):
		return false
	case p.peekIs(0, "not", "case", "distinct", "select"):
		// Nearly anything may follow these as keywords.
		return p.peek(2) == "by" && p.peekIs(1, "order", "group")
	}
	return !p.isReservedHere() && !p.atClause() || lookAt(p, 1, (*parser).followsName)
}

// followsName reports whether the current token is likelier to follow a column's name than to follow a keyword.
func (p *parser) followsName() bool {
	if p.peekIs(0, "+", "-", "*") || p.atKeyword() && !p.peekIs(0, "select", "values") && !continuesOperand(p.peek(1)) {
		return true
	}
	isBareAlias := p.isName(0) && p.peek(1) == "from" && p.peek(-1) != "from"
	return isBareAlias || p.word == "not" && (p.peekIs(1, "in", "between") || isPatternWord(p.peek(1)))
}

// keywordIsAlias reports whether the current keyword, after a select item, is its alias. Some engines take most keywords
// for one, and the others those that they don't reserve.
func (p *parser) keywordIsAlias() bool {
	if !p.followedByItemEnd() {
		return false
	}
	endsItems := p.peekIs(0, "from", "where", "group", "having", "order", "union", "intersect", "except", "as")
	return !p.isReservedHere() || p.has(KeywordAliases) && (!endsItems || p.has(KeywordNames) && p.peek(1) == ",")
}

// followedByItemEnd reports whether the token after the current one ends an item of a select list.
func (p *parser) followedByItemEnd() bool { return endsOperand(p.peek(1)) || p.peek(1) == "from" }

// operatorIsAlias reports whether the current word, which could be an operator, has no operand and so is an alias.
func (p *parser) operatorIsAlias() bool {
	switch p.word {
	case "isnull", "notnull":
		return !p.isReservedHere() && p.followedByItemEnd()
	case "and", "or", "is", "in", "like", "between":
		return (p.peek(1) == "," || p.peek(1) == "from" && !continuesOperand(p.peek(2))) && p.keywordIsAlias()
	}
	return p.followedByItemEnd() || isReserved(p.peek(1)) && p.peek(1) != "in" && !p.has(KeywordNames)
}

// keywordIsTable reports whether the current keyword, at the place of a table, names one.
func (p *parser) keywordIsTable() bool {
	if p.peek(1) == "." || !p.isReservedHere() {
		return true
	}
	if !p.has(KeywordNames) {
		return false
	}
	hasAlias := p.isName(1) && p.peekIs(2, "join", "left", "inner", "on") && !p.peekIs(0, "on", "where")
	return endsOperand(p.peek(1)) || p.peek(1) == "as" || hasAlias || lookAt(p, 1, (*parser).atKeyword)
}

// keywordIsTableAlias reports whether the current keyword, after a table, is its alias.
func (p *parser) keywordIsTableAlias() bool {
	mayBeJoinWord := p.has(KeywordNames) && p.peekIs(0, "all", "any") && p.atJoin()
	if p.isReservedHere() && !mayBeJoinWord {
		return p.has(KeywordNames) && p.peekIs(1, ",", ")", "where", "on") && !p.peekIs(0, "join", "on", "where")
	}
	if p.atJoin() {
		return !p.startsJoin()
	}
	return endsOperand(p.peek(1)) || p.peekIs(1, "join", "left", "right", "inner", "full", "cross", "on", "using", "where", "group", "order")
}

// startsJoin reports whether the current word, which some engine puts before JOIN, does so in this one.
func (p *parser) startsJoin() bool {
	return p.grammar.IsUnion() || slices.Contains(p.grammar.JoinWords, p.word)
}

// continuesOperand reports whether a word can follow an operand but can't start one.
func continuesOperand(word string) bool {
	switch word {
	case ",", ")", "]", ".", "::", "as", "from", "and", "or", "is", "in", "then", "else", "end", "asc", "desc", "between", "/", "||":
		return true
	}
	return isComparison(word)
}

// endsOperand reports whether a word ends a list's item.
func endsOperand(word string) bool { return word == "," || isCloser(word) }

func isComparison(word string) bool {
	switch word {
	case "=", "==", "<>", "!=", "^=", "<", "<=", ">", ">=", "<=>", "!<", "!>":
		return true
	}
	return false
}

// atClause reports whether a clause of a query starts at the current word.
func (p *parser) atClause() bool {
	switch p.word {
	case "select", "from", "where", "having", "union", "intersect", "except", "into":
		return true
	case "group", "order":
		return !continuesOperand(p.peek(1)) || p.peek(1) == "and"
	case "limit", "qualify":
		return !continuesOperand(p.peek(1)) && (!isCloser(p.peek(1)) || p.grammar.Reserved(p.word))
	case "offset":
		next := p.peek(1)
		if next == "preceding" || next == "following" || p.peek(-1) == "interval" && isTimeUnit(next) {
			return false
		}
		return !continuesOperand(next) && !isCloser(next) && !isReserved(next) && !p.peekIs(1, "+", "-", "*")
	case "prewhere":
		return p.has(Prewhere)
	case "settings":
		return p.peek(2) == "=" && p.isName(1) && !isReserved(p.peek(1))
	case "format":
		return p.has(FormatClause) && p.isName(1) && !isReserved(p.peek(1)) && (isCloser(p.peek(2)) || p.peek(2) == "settings")
	case "window":
		return p.isName(1) && p.peek(2) == "as"
	case "fetch":
		return p.peek(1) == "first" || p.peek(1) == "next" || p.ahead(1).Kind == TokenNumber
	case "sort", "cluster", "distribute", "connect":
		return p.peek(1) == "by"
	case "start":
		return p.peek(1) == "with"
	case "for":
		return p.peekIs(1, "update", "share", "no", "key", "read", "xml", "json", "browse") && !p.peekIs(2, "in", ",")
	case "option":
		return p.has(QueryHints) && p.peek(1) == "("
	case "using":
		return p.peek(1) == "sample"
	case "minus", "inner", "left", "full", "outer":
		return p.setOperatorLen() > 0
	}
	return p.atNextStatement()
}

func isJoinModifier(word string) bool {
	switch word {
	case "inner", "left", "right", "full", "outer", "cross", "natural", "semi", "anti", "asof", "positional", "any", "all",
		"global", "local", "array", "paste", "directed", "hash", "loop", "merge", "remote", "reduce", "replicate", "redistribute":
		return true
	}
	return false
}

// joinLen is the number of words up to and including the JOIN or APPLY that comes next, or 0.
func (p *parser) joinLen() int {
	const mostModifiers = 5
	n := 0
	for n < mostModifiers && isJoinModifier(p.peek(n)) {
		n++
	}
	if p.peek(n) == "join" || n == 1 && p.peek(n) == "apply" {
		return n + 1
	}
	return 0
}

func (p *parser) atJoin() bool {
	if p.word == "lateral" {
		return p.peek(1) == "view"
	}
	return (p.word == "join" || isJoinModifier(p.word)) && p.joinLen() > 0
}

// atQuery reports whether a query starts at an offset, not counting one in brackets.
func (p *parser) atQuery(offset int) bool {
	switch next := p.peek(offset + 1); p.peek(offset) {
	case "select":
		return !p.has(KeywordNames) || !p.peekIs(offset+1, ",", ")", ".", "=")
	case "with":
		if next == "(" {
			// WITH (x) AS name starts a query, and WITH(a AS x, result) is an expression.
			return p.has(ScalarWith) || p.grammar.Has(ScalarWith) && p.peek(offset+2) == "select"
		}
		return !continuesOperand(next) || p.atCTE(offset+1)
	case "from":
		return !continuesOperand(next) && (!p.has(KeywordNames) || p.isName(offset+1) || next == "(")
	case "values":
		return next == "(" || p.ahead(offset+1).Kind == TokenString || p.ahead(offset+1).Kind == TokenNumber
	case "table":
		return p.isName(offset+1) && !continuesOperand(next)
	case "pivot", "unpivot", "pivot_wider", "pivot_longer":
		return p.has(PivotStatements) && !continuesOperand(next)
	}
	return false
}

func startsOtherStatement(word string) bool {
	switch word {
	case "abort", "alter", "analyze", "assert", "attach", "begin", "cache", "call", "checkpoint", "close", "cluster", "comment",
		"commit", "copy", "create", "deallocate", "declare", "delete", "deny", "desc", "describe", "detach", "discard", "do", "drop",
		"end", "exchange", "exec", "execute", "explain", "export", "for", "force", "get", "grant", "if", "import", "insert",
		"install", "kill", "list", "load", "lock", "loop", "merge", "msck", "notify", "optimize", "pragma", "prepare", "print", "put", "raiserror",
		"refresh", "reindex", "release", "remove", "rename", "replace", "reset", "restore", "revoke", "rollback", "savepoint", "set",
		"show", "start", "summarize", "system", "truncate", "uncache", "undrop", "unload", "unset", "update", "use", "vacuum", "while":
		return true
	}
	return false
}

// isTypeWord reports whether a word starts a type that can stand before a string, as in DATE '2020-01-01'.
func isTypeWord(word string) bool {
	switch word {
	case "date", "time", "timestamp", "timestamptz", "timetz", "timestamp_ntz", "timestamp_ltz", "timestamp_tz", "datetime",
		"decimal", "numeric", "bignumeric", "bigdecimal", "number", "json", "jsonb", "uuid", "ipaddress", "char", "character",
		"varchar", "nvarchar", "text", "string", "varbinary", "binary", "boolean", "bool", "tinyint", "smallint", "int", "integer",
		"bigint", "real", "float", "double", "uint256", "int256":
		return true
	}
	return false
}

func isTimeUnit(word string) bool {
	switch word {
	case "year", "years", "quarter", "quarters", "month", "months", "week", "weeks", "day", "days", "hour", "hours", "minute",
		"minutes", "second", "seconds", "millisecond", "milliseconds", "microsecond", "microseconds", "nanosecond", "nanoseconds",
		"decade", "decades", "century", "centuries", "millennium", "millennia":
		return true
	}
	return false
}
