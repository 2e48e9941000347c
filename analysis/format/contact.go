package format

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// White space between SQL's tokens means nothing, but beside a tag it can. In total{% if net %}_net{% endif %} a space would
// cut a name in two, and after a comment and {%- endif %} only a line break keeps the next words out of the comment.
// This file follows every path through a template to find such gaps.

// contact is what the rendered text may hold just before a token.
type contact struct {
	// before is the state at the start of the gap before the token, and at is the state at the token itself.
	before, at state
	// glued says that the gap must stay empty.
	glued bool
}

type state uint8

const (
	// inWord says that the last character may be part of a word.
	inWord state = 1 << iota
	// inOperator and inQuotes say that it may be a sign such as -, or a closing quote. Two of either may make one token.
	inOperator
	inQuotes
	// inComment says that a comment may be running to the end of the line.
	inComment
)

// isStripped reports whether Jinja removes the gap before a token.
func (d *document) isStripped(i int) bool {
	return d.tokens[i].stripsBefore || i > 0 && d.tokens[i-1].stripsAfter
}

// across is the state after the gap before a token.
func (d *document) across(i int, s state) state {
	switch {
	case s == 0 || d.isStripped(i) || d.touches(i):
		return s
	case d.tokens[i].newlines > 0:
		return 0
	}
	return s & inComment
}

// edgeOf is the state that a token leaves, and by which it would run together with one before it.
func (d *document) edgeOf(i int) state {
	switch t := &d.tokens[i]; t.class {
	case classWord, classNumber:
		return inWord
	case classText, classExpression:
		return inWord | inQuotes
	case classQuoted:
		return inQuotes
	case classSymbol, classLineComment, classBlockComment:
		switch d.source[t.start] {
		case '+', '-', '*', '/', '<', '>', '=', '~', '!', '@', '#', '%', '^', '&', '|', '?', ':':
			return inOperator
		}
	}
	return 0
}

// through is the state after a token that is not part of a block's tags.
func (d *document) through(i int, s state, isForward bool) state {
	switch d.tokens[i].class {
	case classWord:
		return s&inComment | inWord
	case classExpression:
		if d.writesNothing(i) {
			return s
		}
		if isForward && d.mayEndInComment(i) {
			s |= inComment
		}
	case classText:
		if isForward && d.mayLeaveCommentOpen(d.text(i)) {
			s |= inComment
		}
	case classSymbol:
		if isForward && s&inOperator != 0 && d.is(i, "-") && i > 0 && d.tokens[i-1].class.isJinja() {
			s |= inComment // It may meet another minus from before the tag.
		}
	case classTagComment, classStatement:
		return s
	case classLineComment:
		if isForward {
			return inComment
		}
	case classBlockComment:
		if isForward {
			return s & inComment
		}
	}
	return s&inComment | d.edgeOf(i)
}

// mayLeaveCommentOpen looks for the start of a comment in what may be the last line of a text once it is rendered.
func (d *document) mayLeaveCommentOpen(text string) bool {
	holdsAny := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
	}
	if holdsAny("{#") {
		text = plainTagComment.ReplaceAllString(text, "")
	}
	if !holdsAny("{%-", "{{-", "{#-", "-%}", "-}}", "-#}") {
		text = text[strings.LastIndexByte(text, '\n')+1:]
	}
	return holdsAny("--", "//") || holdsAny("#") && d.grammar.Has(syntax.HashComments)
}

// plainTagComment matches a {# #} that strips no white space.
var plainTagComment = regexp.MustCompile(`\{#[^-#](?:[^#]*[^-#])?#\}`)

// isAnchored reports whether a comment must stay between the same tokens: Jinja runs inside it, or another may have begun.
func (t *token) isAnchored() bool {
	return t.holdsTag || t.class == classBlockComment && t.at&inComment != 0
}

func (d *document) writesNothing(i int) bool {
	_, code, _ := tagParts(d.text(i))
	return strings.HasPrefix(code, "config(") || strings.HasPrefix(code, "return(") || strings.HasPrefix(code, "log(")
}

// block is a pair of tags, and what is known of the paths through it.
type block struct {
	keyword string
	open    int
	hasElse bool
	// entry is the state where it starts, and exits those where its branches end.
	entry, exits state
}

// isDefinition reports whether a block's text is written somewhere else, beside text that is not known here.
func (b *block) isDefinition() bool {
	return b.keyword == "macro" || b.keyword == "set"
}

// pairBlocks gives the block of each tag that opens, continues or closes one.
func (d *document) pairBlocks() (map[int]*block, error) {
	blocks := map[int]*block{}
	var open []*block
	for i, t := range d.tokens {
		if !t.class.isBlockTag() {
			continue
		}
		keyword := keywordOf(d.text(i))
		if t.class == classOpen {
			open = append(open, &block{keyword: keyword, open: i})
		}
		if len(open) == 0 || t.class == classClose && keyword != "end"+open[len(open)-1].keyword {
			return nil, errorAt(d.source, t.start, "{%% %s %%} belongs to no block that starts outside strings and comments", keyword)
		}
		innermost := open[len(open)-1]
		blocks[i], innermost.hasElse = innermost, innermost.hasElse || keyword == "else"
		if t.class == classClose {
			if innermost.isDefinition() {
				d.definitions[innermost.open] = i
			}
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return nil, errorAt(d.source, d.tokens[open[0].open].start, "{%% %s %%} is not closed", open[0].keyword)
	}
	return blocks, nil
}

// step is the state after a token, going either way. entering is the class of the tag by which that way enters a block.
func (d *document) step(i int, s state, blocks map[int]*block, entering class) state {
	c := d.tokens[i].class
	if !c.isBlockTag() {
		return d.through(i, s, entering == classOpen)
	}
	b := blocks[i]
	switch {
	case c == entering && b.isDefinition():
		b.entry = s
		return inWord
	case c == entering && b.keyword == "for":
		b.entry = s
		return s | b.exits
	case c == entering:
		b.entry = s
		return s
	case b.isDefinition():
		if s&inComment != 0 && entering == classOpen {
			d.openEnded[d.definedBy(b.open)] = true
		}
		return b.entry
	}
	b.exits |= s
	switch {
	case c == classBranch:
		return b.entry
	case b.hasElse:
		return b.exits
	}
	return b.entry | b.exits
}

// findContacts fills in each token's contact.
func (d *document) findContacts() error {
	d.openEnded, d.definitions = map[string]bool{}, map[int]int{}
	blocks, err := d.pairBlocks()
	if err != nil {
		return err
	}
	// The second round carries the end of a loop's body to its start.
	rounds := 1
	for _, b := range blocks {
		if b.keyword == "for" {
			rounds = 2
		}
	}
	for range rounds {
		var s state
		for i := range d.tokens {
			t := &d.tokens[i]
			t.before, t.at = s, d.across(i, s)
			s = d.step(i, t.at, blocks, classOpen)
		}
	}
	for _, b := range blocks {
		b.exits = 0
	}
	for range rounds {
		var ahead state
		for i := len(d.tokens) - 1; i > 0; i-- {
			t := &d.tokens[i]
			if !t.class.isJinja() && !d.tokens[i-1].class.isJinja() {
				continue // A token of SQL comes before it, so no tag can meet it.
			}
			ahead = d.step(i, ahead, blocks, classClose) &^ inComment
			t.glued = t.at&ahead != 0 && d.touches(i) && !d.isStripped(i)
			ahead = d.across(i, ahead)
		}
	}
	d.glueEndsOfNames()
	return nil
}

// glueEndsOfNames keeps together what may be the rest of a name that starts before a tag, as in {{ t }}$row$id.
// With no start of its own, it is read as several tokens.
func (d *document) glueEndsOfNames() {
	isOutsideNames := func(r rune) bool {
		return r < utf8.RuneSelf && !text.IsWordByte(byte(r)) && !strings.ContainsRune("$#@", r)
	}
	inName := false
	for i := 1; i < len(d.tokens); i++ {
		t := &d.tokens[i]
		if d.tokens[i-1].class.isJinja() {
			inName = t.at&inWord != 0
		} else {
			inName = inName && d.touches(i)
		}
		if inName = inName && t.class != classLineComment; !inName {
			continue
		}
		endOfName := strings.IndexFunc(d.text(i), isOutsideNames)
		t.glued = t.glued || endOfName != 0 && d.touches(i) && !d.isStripped(i)
		inName = endOfName < 0
	}
}

// endsComment reports whether the line break before a token may be what ends a comment from before a tag.
func (d *document) endsComment(i int) bool {
	return d.continuesComment(i) && d.tokens[i].newlines > 0
}

// continuesComment reports whether a comment from before a tag may reach the gap before a token.
func (d *document) continuesComment(i int) bool {
	return d.tokens[i].before&inComment != 0 && !d.isStripped(i) && d.tokens[i-1].class != classLineComment
}
