package format

import (
	"strings"

	"runnel/analysis/sql/syntax"
)

// statementKind says which words are keywords, from a statement's first word up to its semicolon.
type statementKind uint8

const (
	inQuery statementKind = iota
	inFunction
	inGrant
	// inOther is any statement that has no layout, and is left as it is written.
	inOther
)

var (
	functionStarts = newVocabulary(phraseList{clause, 0, `alter|drop function [if+exists],
		create [or+replace] [temp|temporary] [secure] [external] [table] function [if+not+exists]`})
	functionPhrases = newVocabulary(
		phraseList{clause, 0, `returns, language, as, return, comment, options, cascade, restrict,
			immutable, stable, volatile, strict, [not] null, [not] leakproof, returns+null|called on null input,
			[external] security invoker|definer, parallel safe|unsafe|restricted, cost, rows, support, transform,
			set|unset|reset, rename|owner to, set schema, remote with connection,
			imports, packages, handler, target_path, api_integration, headers, context_headers, max_batch_rows, compression,
			request_translator, response_translator`},
		phraseList{wordOperator, powerOther, `runtime_version`})
	grantStarts  = newVocabulary(phraseList{clause, 0, `grant, revoke [grant+option+for]`})
	grantPhrases = newVocabulary(phraseList{clause, 0, `on, to, from, with grant option, granted by, cascade, restrict`})
)

// keywordHere finds the keyword that starts at a token, and notes the kind of statement that it starts.
func (r *reader) keywordHere(i int, lower string) *phrase {
	switch {
	case r.statement == inGrant:
		return r.keywordAt(i, lower, grantPhrases)
	case r.statement == inFunction && r.bracket() == nil:
		return r.functionKeyword(i, lower)
	case r.sqlDepth() > 0, r.grammar.Has(syntax.OptionalSemicolons) && !r.grammar.IsUnion():
		// Where no semicolon is needed, the end of such a statement is not known.
		return r.keywordAt(i, lower, queryPhrases)
	}
	if found := r.keywordAt(i, lower, functionStarts); found != nil {
		r.statement = inFunction
		return found
	}
	if found := r.keywordAt(i, lower, grantStarts); found != nil {
		r.statement = inGrant
		return found
	}
	return r.keywordAt(i, lower, queryPhrases)
}

func (r *reader) functionKeyword(i int, lower string) *phrase {
	if r.previous.kind == clause && r.namesObject() {
		return nil
	}
	found := r.keywordAt(i, lower, functionPhrases)
	if found != nil && (found.text == "return" || found.text == "as" && (r.hasClass(i+1, classWord) && !r.hasClass(i+2, classQuoted) || r.is(i+1, "("))) {
		r.statement = inQuery // The body is SQL, and not a string.
	}
	return found
}

// namesObject reports whether the reader is in the clause that names a function, or what a grant is on.
func (r *reader) namesObject() bool {
	open := r.innermost
	return open != nil && open.kind == clause &&
		(r.statement == inFunction && strings.Contains(open.text, " function") || r.statement == inGrant && open.text == "on")
}

// startsOtherStatement reports whether a word starts a statement that is no query.
func startsOtherStatement(word string) bool {
	switch word {
	case "alter", "attach", "cache", "cluster", "comment", "copy", "create", "deallocate", "declare", "describe", "discard", "do", "drop",
		"execute", "export", "get", "grant", "insert", "list", "lock", "merge", "prepare", "put", "remove", "rename",
		"repair", "revoke", "truncate", "unload", "update", "validate":
		return true
	}
	return false
}
