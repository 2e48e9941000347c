package format

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"runnel/analysis/sql/syntax"
)

// document is a text with its tokens.
type document struct {
	source       string
	grammar      *syntax.Grammar
	tokens       []token
	isASCII      bool
	surroundings surroundings
	// openEnded has the names of the definitions whose text may end inside a comment.
	openEnded map[string]bool
	// definitions has the last token of each macro and set block, by its first.
	definitions map[int]int
}

// surroundings is what the rest of the project tells about a macro.
type surroundings struct {
	endsInComment func(macro string) bool
	// isQuoted is nil for a text that is only looked into.
	isQuoted func(macro string) bool
}

// token is a token of SQL, or a whole Jinja tag that is outside SQL's strings and comments.
type token struct {
	start, end int32
	class      class
	// newlines counts those in the gap before the token.
	newlines uint8
	// stripsBefore and stripsAfter are the minus signs of a tag, which remove the white space beside it.
	stripsBefore, stripsAfter bool
	// holdsTag marks a string or a comment with Jinja in it.
	holdsTag bool
	contact
}

type class uint8

const (
	classWord class = iota
	classNumber
	classQuoted
	classSymbol
	classLineComment
	classBlockComment
	// The rest are Jinja's.
	classTagComment
	classExpression
	// classStatement is a tag that writes nothing and opens no block.
	classStatement
	classOpen
	classBranch
	classClose
	// classText is the body of a block that may hold anything, such as {% set x %}.
	classText
)

func (c class) isComment() bool { return classLineComment <= c && c <= classTagComment }

func (c class) isBlockTag() bool { return classOpen <= c && c <= classClose }

func (c class) isJinja() bool { return c >= classTagComment }

func (d *document) text(i int) string { return d.source[d.tokens[i].start:d.tokens[i].end] }

// touches reports whether a token directly follows the one before it.
func (d *document) touches(i int) bool {
	return 0 < i && i < len(d.tokens) && d.tokens[i].start == d.tokens[i-1].end
}

// is reports whether there is a token at that index, with that text in any case.
func (d *document) is(i int, word string) bool {
	return 0 <= i && i < len(d.tokens) && int(d.tokens[i].end-d.tokens[i].start) == len(word) && strings.EqualFold(d.text(i), word)
}

func (d *document) hasClass(i int, c class) bool {
	return 0 <= i && i < len(d.tokens) && d.tokens[i].class == c
}

func scan(source string, g *syntax.Grammar, around surroundings) (*document, error) {
	tags, err := scanTags(source)
	if err != nil {
		return nil, err
	}
	blanked := blankOut(source, tags)
	d := &document{source: source, grammar: g, isASCII: isASCII(source), surroundings: around}
	if d.tokens, err = d.weave(blanked, tags, g); g.IsUnion() && strings.Contains(source, `\`) {
		err = d.tryBackslashes(blanked, tags, err)
	}
	if err == nil {
		err = d.findContacts()
	}
	if err != nil {
		return nil, err
	}
	d.keepQuoted()
	return d, nil
}

// blankOut puts spaces in the place of tags, so that a string or a comment runs on across those inside it, as it will once they are rendered.
func blankOut(source string, tags []token) string {
	if len(tags) == 0 {
		return source
	}
	var blanked strings.Builder
	blanked.Grow(len(source))
	for _, tag := range tags {
		blanked.WriteString(source[blanked.Len():tag.start])
		blanked.WriteString(strings.Repeat(" ", int(tag.end-tag.start)))
	}
	blanked.WriteString(source[blanked.Len():])
	return blanked.String()
}

// escaping reads strings as the engines do in which a backslash hides a quote.
var escaping = syntax.FeatureSet(syntax.BackslashEscapes, syntax.RawStrings, syntax.TripleQuotes, syntax.DollarQuotes, syntax.HashComments)

// tryBackslashes settles where the strings end when the engine is not known. plainErr is that of the standard's reading.
func (d *document) tryBackslashes(blanked string, tags []token, plainErr error) error {
	if !strings.Contains(blanked, `\'`) && !strings.Contains(blanked, `\"`) {
		return plainErr
	}
	escaped, err := d.weave(blanked, tags, &syntax.Grammar{Features: escaping})
	isUnquoted := func(t token) bool { return t.class != classQuoted }
	switch {
	case err != nil:
		return plainErr
	case plainErr != nil:
		d.tokens = escaped
	case !slices.Equal(slices.DeleteFunc(escaped, isUnquoted), slices.DeleteFunc(slices.Clone(d.tokens), isUnquoted)):
		return errors.New(`engines differ on whether \' ends a string: name the dialect in runnel.yml`)
	}
	return nil
}

// weave puts SQL's tokens and the tags between them in one list.
func (d *document) weave(blanked string, tags []token, g *syntax.Grammar) ([]token, error) {
	const bytesPerToken = 6
	tokens := make([]token, 0, len(blanked)/bytesPerToken+len(tags))
	end := int32(0)
	var invisible error
	add := func(t token) {
		for _, c := range d.source[end:t.start] {
			if c == '\n' && t.newlines <= maxBlankLines {
				t.newlines++
			} else if !unicode.IsSpace(c) && invisible == nil {
				// SQL's lexer passes over it, but a tag that strips white space may stop there.
				invisible = errorAt(d.source, t.start, "the invisible character %U stands between two tokens", c)
			}
		}
		tokens, end = append(tokens, t), t.end
	}
	for lexed := range syntax.Lex(blanked, g) {
		t := token{start: lexed.Span.Start, end: lexed.Span.End, class: classOf(lexed, blanked)}
		if lexed.Unclosed {
			return nil, errorAt(d.source, t.start, "a string, a quoted name or a comment is not closed")
		}
		for ; len(tags) > 0 && tags[0].start < t.end; tags = tags[1:] {
			if tags[0].start < t.start {
				add(tags[0])
			} else {
				t.holdsTag, t.stripsAfter = true, tags[0].stripsAfter && strings.TrimSpace(d.source[tags[0].end:t.end]) == ""
			}
		}
		add(t)
	}
	for _, tag := range tags {
		add(tag)
	}
	return tokens, invisible
}

func classOf(t syntax.Token, sql string) class {
	switch t.Kind {
	case syntax.TokenString, syntax.TokenQuotedName:
		return classQuoted
	case syntax.TokenNumber:
		return classNumber
	case syntax.TokenSymbol:
		return classSymbol
	case syntax.TokenComment:
		if strings.HasPrefix(t.Span.In(sql), "/*") {
			return classBlockComment
		}
		return classLineComment
	}
	return classWord
}
