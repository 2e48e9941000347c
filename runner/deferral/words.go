package deferral

import (
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
	"runnel/runner/engine"
)

// word is a token, or a whole dotted name.
type word struct {
	span text.RenderedSpan
	// bare is the token in lower case, for one that is neither quoted nor dotted.
	bare  string
	parts []namePart
	// body is set for a string, which may hold the statements of a block or a function.
	body string
}

type namePart struct {
	name   string
	quoted bool
}

func readWords(db *engine.Database, statement string) (words []word) {
	dotted := false
	for token := range syntax.Lex(statement, db.Dialect.Grammar) {
		written := token.Span.In(statement)
		isName := token.Kind == syntax.TokenWord || token.Kind == syntax.TokenQuotedName
		part := namePart{strings.Trim(written, "\"`[]"), token.Kind == syntax.TokenQuotedName}
		switch last := len(words) - 1; {
		case token.Kind == syntax.TokenComment:
			continue
		case written == "." && last >= 0 && len(words[last].parts) > 0:
			dotted = true
			continue
		case isName && dotted:
			words[last] = word{span: words[last].span.Cover(token.Span), parts: append(words[last].parts, part)}
		case isName:
			words = append(words, word{span: token.Span, bare: strings.ToLower(written), parts: []namePart{part}})
		case token.Kind == syntax.TokenString:
			words = append(words, word{span: token.Span, body: contentOf(written)})
		default:
			words = append(words, word{span: token.Span, bare: written})
		}
		dotted = false
	}
	return words
}

// contentOf takes the quotes off a string, which may be dollar signs around a tag.
func contentOf(literal string) string {
	if tag, _, isClosed := strings.Cut(literal[1:], "$"); literal[0] == '$' && isClosed {
		return strings.TrimSuffix(literal[len(tag)+2:], "$"+tag+"$")
	}
	_, content, _ := strings.Cut(literal, "'")
	return strings.ReplaceAll(strings.TrimSuffix(content, "'"), "''", "'")
}

// relationOf reads the parts of a name that has a schema.
func relationOf(parts []namePart) (relation project.Relation, isQualified bool) {
	if len(parts) < 2 || len(parts) > 3 {
		return relation, false
	}
	parts = append(make([]namePart, 3-len(parts)), parts...)
	return project.Relation{
		Database: parts[0].name, Schema: parts[1].name, Identifier: parts[2].name,
		Quoting: project.Quoting{Database: parts[0].quoted, Schema: parts[1].quoted, Identifier: parts[2].quoted},
	}, true
}
