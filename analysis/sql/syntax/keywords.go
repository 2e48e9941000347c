package syntax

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

// keywordIsName reports whether the current keyword is used as a column's name, as the token after it shows.
func (p *parser) keywordIsName() bool {
	if isReserved(p.word) && !p.has(LooseKeywords) {
		return false
	}
	next := p.peek(1)
	if p.word == "end" {
		return p.cases == 0 || next == "end" || next == "then" || next == "else" || next == "when" || isComparison(next)
	}
	return continuesOperand(next)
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
	case "=", "==", "<>", "!=", "^=", "<", "<=", ">", ">=", "<=>":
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
		if next == "preceding" || next == "following" {
			return false
		}
		return !continuesOperand(next) && !isCloser(next) && !isReserved(next) && next != "+" && next != "-" && next != "*"
	case "prewhere":
		return p.has(ArrayJoin)
	case "settings":
		return p.peek(2) == "=" && p.isName(1) && !isReserved(p.peek(1))
	case "format":
		return p.has(ArrayJoin) && p.isName(1) && !isReserved(p.peek(1)) && (isCloser(p.peek(2)) || p.peek(2) == "settings")
	case "window":
		return p.isName(1) && p.peek(2) == "as"
	case "fetch":
		return p.peek(1) == "first" || p.peek(1) == "next" || p.ahead(1).Kind == TokenNumber
	case "sort", "cluster", "distribute", "connect":
		return p.peek(1) == "by"
	case "start":
		return p.peek(1) == "with"
	case "for":
		next := p.peek(1)
		return next == "update" || next == "share" || next == "no" || next == "key" || next == "read"
	case "using":
		return p.peek(1) == "sample"
	case "minus", "inner", "left", "full", "outer":
		return p.setOperatorLen() > 0
	}
	return false
}

// setOperatorLen is the number of words up to and including the set operator that comes next, or 0.
func (p *parser) setOperatorLen() int {
	n := 0
	if p.word == "inner" || p.word == "left" || p.word == "full" {
		n++
	}
	if p.peek(n) == "outer" {
		n++
	}
	switch p.peek(n) {
	case "union", "intersect", "except":
		return n + 1
	case "minus":
		if next := p.peek(n + 1); next == "select" || next == "(" || next == "all" || next == "distinct" {
			return n + 1
		}
	}
	return 0
}

func isJoinModifier(word string) bool {
	switch word {
	case "inner", "left", "right", "full", "outer", "cross", "natural", "semi", "anti", "asof", "positional", "any", "all",
		"global", "local", "array", "paste", "directed", "hash":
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
		return true
	case "with":
		return next != "(" || p.has(ArrayJoin) && p.peek(offset+2) == "select" || p.has(InlineAliases)
	case "from":
		return !continuesOperand(next) && (!p.has(LooseKeywords) || p.isName(offset+1) || next == "(")
	case "values":
		return next == "(" || p.ahead(offset+1).Kind == TokenString || p.ahead(offset+1).Kind == TokenNumber
	case "table":
		return p.isName(offset+1) && !continuesOperand(next)
	case "pivot", "unpivot", "pivot_wider", "pivot_longer", "describe", "summarize":
		return p.has(PrefixAliases) && !continuesOperand(next)
	}
	return false
}

func startsOtherStatement(word string) bool {
	switch word {
	case "abort", "alter", "analyze", "assert", "attach", "begin", "cache", "call", "checkpoint", "close", "cluster", "comment",
		"commit", "copy", "create", "deallocate", "declare", "delete", "deny", "desc", "describe", "detach", "discard", "do", "drop",
		"end", "exchange", "exec", "execute", "explain", "export", "for", "force", "get", "grant", "if", "import", "insert",
		"install", "kill", "list", "load", "lock", "loop", "merge", "msck", "notify", "optimize", "pragma", "prepare", "put",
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
