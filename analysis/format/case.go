package format

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"runnel/analysis/sql/syntax"
)

// Names are put in lower case, except where an engine would then read another name.

// letterCase is what the reader knows about that.
type letterCase struct {
	// keepsNames holds for the whole text, and inExactName while a name goes on whose case matters.
	keepsNames, inExactName bool
	// tables are the names and aliases met in FROM clauses, in lower case.
	tables map[string]bool
	// declared are the functions that the text creates. It is nil until one is asked for.
	declared map[string]bool
	// loweredMembers are the pieces after a dot that were not in lower case.
	loweredMembers []int
	// afterUnnest says that the next alias names the elements of an array, and not a table.
	afterUnnest bool
}

// showsExactNames looks for a call such as toDate(x), which is how ClickHouse spells them.
func (d *document) showsExactNames() bool {
	for i, t := range d.tokens {
		if t.class == classWord && d.is(i+1, "(") && isCamelCase(d.text(i)) {
			return true
		}
	}
	return false
}

func isCamelCase(word string) bool {
	return unicode.IsLower(rune(word[0])) && strings.ContainsFunc(word, unicode.IsUpper)
}

var functionDeclaration = regexp.MustCompile(`(?i)function\s+(?:if\s+not\s+exists\s+)?(\w+)\s*\(`)

// callsOwnFunction reports whether a word calls a temporary function, in the dialect that minds the case of a user's functions.
// One that a macro declares is known only by its spelling.
func (r *reader) callsOwnFunction(i int) bool {
	if !r.is(i+1, "(") || !r.grammar.Has(syntax.DashedTables) {
		return false
	}
	if r.declared == nil {
		r.declared = map[string]bool{}
		if strings.Contains(r.source, "unction") || strings.Contains(r.source, "UNCTION") {
			for _, match := range functionDeclaration.FindAllStringSubmatch(r.source, -1) {
				r.declared[match[1]] = true
			}
		}
	}
	return r.declared[r.text(i)] || isCamelCase(r.text(i))
}

// name makes the piece of a word that is no keyword.
func (r *reader) name(i int, lower string) *piece {
	if last := r.exactPathEnd(i); last > i {
		r.inExactName = true
		return r.asWritten(name, i, last)
	}
	p := r.asWritten(name, i, i)
	written := p.text
	if written != lower && (r.isLoneValue(i) && lower != "null" && lower != "true" && lower != "false" || r.callsOwnFunction(i)) {
		return p
	}
	if r.namesObject() && r.grammar.Has(syntax.DashedTables) && (r.statement == inFunction || r.previous.kind != clause) {
		return p
	}
	// After a colon or a subscript comes a key of semi-structured data.
	r.inExactName = r.inExactName || r.previous.kind == colon && !r.is(i+1, "(") || r.previous.kind == dot && r.is(i-2, "]")
	p.text = r.cased(written, lower)
	switch {
	case r.inTableClause():
		r.tables[lower] = r.tables[lower] || !r.afterUnnest
		r.afterUnnest = lower == "unnest"
	case r.previous.kind == dot && p.text != written && r.grammar.DotsReadJSON:
		r.loweredMembers = append(r.loweredMembers, len(r.pieces))
	}
	return p
}

// isLoneValue reports whether a word is, or is part of, all that a branch of a macro writes, as DEV_{{ user }} is in a macro
// that names schemas. Such text is a value, which may end up in quotes.
func (r *reader) isLoneValue(i int) bool {
	if r.sqlDepth() > 0 || len(r.blocks) == 0 {
		return false
	}
	const longest = 16 // tokens either way, which keeps a long run of words from being read again for each
	isPart := func(i int) bool {
		return r.hasClass(i, classWord) || r.hasClass(i, classExpression) || r.is(i, ".") || r.is(i, "-")
	}
	isTag := func(i int) bool { return 0 <= i && i < len(r.tokens) && r.tokens[i].class.isJinja() && !isPart(i) }
	first, last := i, i
	for first > i-longest && r.touches(first) && isPart(first-1) {
		first--
	}
	for last < i+longest && r.touches(last+1) && isPart(last+1) {
		last++
	}
	return isTag(first-1) && isTag(last+1)
}

func (r *reader) cased(written, lower string) string {
	// Outside ASCII, engines differ on which letters are the same. ${Name} is a parameter.
	if r.keepsNames || r.inExactName || written != lower && (!isASCII(written) || strings.HasPrefix(written, "${")) {
		return written
	}
	return lower
}

func isASCII(s string) bool {
	var bits byte
	for i := range len(s) {
		bits |= s[i]
	}
	return bits <= unicode.MaxASCII
}

// inTableClause reports whether the reader is among the tables of a FROM or a JOIN, before any condition.
func (r *reader) inTableClause() bool {
	open := r.innermost
	return open != nil && (strings.HasSuffix(open.text, "from") || strings.HasSuffix(open.text, "join")) && !open.hasCondition && !r.inCall("extract")
}

// restoreKeys gives back their case to the names after a dot that may be keys of JSON: all but a table's own columns.
func (r *reader) restoreKeys() {
	for _, at := range r.loweredMembers {
		if at < 2 || !r.mayBeTable(at-2) {
			r.pieces[at].text = r.text(int(r.pieces[at].first))
		}
	}
}

// mayBeTable reports whether the piece before a dot is a table's name or alias, or a tag that may write one.
func (r *reader) mayBeTable(at int) bool {
	startsPath := at == 0 || r.pieces[at-1].kind != dot
	return startsPath && r.tables[r.pieces[at].text] || r.pieces[at].kind == expression
}

// exactPathEnd finds the last token of a table's or a function's path, such as my-project.Sales.Orders, in the dialect that
// allows dashes there and minds its case. For any other word it gives that word.
func (r *reader) exactPathEnd(i int) int {
	if !r.grammar.Has(syntax.DashedTables) || r.previous.kind == dot {
		return i
	}
	isTable := r.inTableClause() && (r.previous.kind == clause || r.previous.kind == comma) || r.namesObject()
	last, hasDot := i, false
	for r.touches(last+1) && r.continuesPath(last+1, isTable) {
		last++
		hasDot = hasDot || strings.Contains(r.text(last), ".")
	}
	isBuiltIn := func(prefix string) bool { return r.is(i, prefix) }
	if hasDot && (isTable || r.is(last+1, "(") && !slices.ContainsFunc([]string{"safe", "net", "ml", "hll_count", "keys", "aead"}, isBuiltIn)) {
		return last
	}
	return i
}

func (r *reader) continuesPath(i int, isTable bool) bool {
	class := r.tokens[i].class
	return class == classWord || class == classNumber || r.is(i, ".") && r.hasClass(i+1, classWord) || isTable && (r.is(i, "-") || r.is(i, "*"))
}

// mayBeName reports whether a keyword stands where a name could, in an engine that lets it be one.
func (r *reader) mayBeName(i int, word string) bool {
	if r.previous.text == "as" {
		return word != "select"
	}
	return word != "end" && slices.ContainsFunc([]string{",", ")", "=", "as", "from"}, func(next string) bool { return r.is(i+1, next) })
}
