package format

import (
	"slices"
	"strings"

	"runnel/analysis/sql/syntax"
)

// piece is what is printed with no break inside: a name, a keyword, an operator, a tag or a comment.
type piece struct {
	text string
	// first and last are its tokens.
	first, last int32
	kind        kind
	// power is set for an operator.
	power power
	// spaced says that a space goes before it, unless it starts a line.
	spaced bool
	// verbatim says that its line is printed as it was written.
	verbatim bool
	// followsComma marks a piece after a comma, and endsBranches the end of a block that has an elif or an else, or is in one.
	followsComma, endsBranches bool
	depth                      depth
}

type kind uint8

const (
	none kind = iota
	name
	number
	comma
	dot
	colon
	cast
	semicolon
	star
	symbolOperator
	wordOperator
	bracketStart
	bracketEnd
	caseStart
	caseEnd
	// clause is a keyword whose operands go on until the next one, such as WHERE or THEN.
	clause
	setOperator
	comment
	// The rest are Jinja's.
	expression
	blockText
	statement
	blockStart
	blockBranch
	blockEnd
)

// isSilent reports whether a piece writes no SQL, so that the pieces around it are neighbours.
func (k kind) isSilent() bool { return k == comment || k >= statement }

func (k kind) endsOperand() bool {
	return k == name || k == number || k == bracketEnd || k == caseEnd || k == expression
}

// neighbour is the last piece that was not silent. Its kind is none at the start.
type neighbour struct {
	kind kind
	text string
}

// reader makes pieces of a document's tokens.
type reader struct {
	*document
	pieces []piece
	nesting
	letterCase
	previous  neighbour
	statement statementKind
	// isOff holds from "fmt: off" to "fmt: on".
	isOff bool
}

// piecesOf reuses the memory of a list that is no longer needed.
func piecesOf(d *document, options Options, spare []piece) ([]piece, error) {
	r := reader{document: d, pieces: slices.Grow(spare[:0], len(d.tokens))}
	g := options.Grammar
	r.keepsNames = options.KeepNames || g.Case == syntax.Sensitive || g.CollationMayMindCase || g.IsUnion() && d.showsExactNames()
	r.tables = map[string]bool{}
	for i := 0; i < len(d.tokens); {
		if r.sqlDepth() == 0 && !r.isOff && r.statement != inOther && d.startsOtherLanguage(i) {
			return nil, errorAt(d.source, d.tokens[i].start, "this looks like Python or YAML, where spaces matter")
		}
		p := r.read(i)
		p.verbatim = p.verbatim || r.isOff
		p.spaced, p.followsComma = r.isSpaced(p), r.previous.kind == comma
		if err := r.nest(p); err != nil {
			return nil, err
		}
		if !p.kind.isSilent() {
			r.previous.kind, r.previous.text = p.kind, p.text
		}
		r.pieces = r.pieces[:len(r.pieces)+1]
		i = int(p.last) + 1
	}
	r.restoreKeys()
	return r.pieces, nil
}

// asWritten makes the next piece of some tokens, with their own text. It is made in its place, since copying pieces is slow.
func (r *reader) asWritten(k kind, first, last int) *piece {
	p := &r.pieces[:len(r.pieces)+1][len(r.pieces)]
	*p = piece{}
	p.text, p.first, p.last, p.kind = r.source[r.tokens[first].start:r.tokens[last].end], int32(first), int32(last), k
	return p
}

var tagKinds = [...]kind{
	classExpression: expression, classStatement: statement, classOpen: blockStart, classBranch: blockBranch, classClose: blockEnd,
}

func (r *reader) read(i int) *piece {
	switch class := r.tokens[i].class; {
	case class.isComment():
		return r.comment(i)
	case class == classText:
		p := r.asWritten(blockText, i, i)
		p.verbatim = r.tokens[i].newlines > 0
		return p
	case class.isJinja():
		p := r.asWritten(tagKinds[class], i, i)
		p.text = tidyTag(p.text)
		return p
	case r.statement == inOther && !r.is(i, ";"):
		p := r.asWritten(name, i, i)
		p.verbatim = true
		return p
	case class == classWord:
		return r.word(i)
	case class == classNumber:
		return r.number(i, i)
	case class == classQuoted:
		return r.asWritten(name, i, i)
	}
	return r.symbol(i)
}

func (r *reader) comment(i int) *piece {
	p := r.asWritten(comment, i, i)
	if _, body := commentParts(p.text); len(body) > 4 && strings.EqualFold(body[:4], "fmt:") {
		switch strings.ToLower(strings.Trim(body[4:], " \t-#}*/")) {
		case "off":
			r.isOff = true
		case "on":
			p.verbatim, r.isOff = true, false
		}
	}
	if r.isPinned(i) || r.isPinned(i+1) && r.tokens[i].class != classLineComment {
		// It can't move to the end of its line, so it is laid out as a tag is.
		if p.kind = statement; r.tokens[i].class == classLineComment {
			p.kind, p.verbatim = comment, true
		}
	}
	return p
}

// isPinned reports whether a token must stay on the line of the one before it.
func (d *document) isPinned(i int) bool {
	return i < len(d.tokens) && (d.tokens[i].glued || d.continuesComment(i) && d.tokens[i].newlines == 0)
}

func (r *reader) word(i int) *piece {
	p := r.asWritten(name, i, i)
	lower := strings.ToLower(p.text)
	isMember := r.previous.kind == dot || r.previous.kind == colon && r.touches(i)
	continuesName := r.tokens[i].glued && r.previous.kind == expression
	if !isMember && !continuesName {
		r.inExactName = false
		if found := r.keywordHere(i, lower); found != nil {
			return r.keyword(i, found)
		}
		if r.sqlDepth() == 0 && startsOtherStatement(lower) && !r.is(i+1, "(") {
			r.statement, p.verbatim = inOther, true
			return p
		}
	}
	switch {
	case r.startsTypeParameters(i, lower):
		p.text, p.last, p.kind = r.cased(p.text, lower)+"<", p.last+1, bracketStart
		return p
	case (lower == "r" || lower == "rb" || lower == "br") && r.hasClass(i+1, classQuoted) && r.touches(i+1):
		return r.asWritten(name, i, i+1)
	case lower == "go" && r.grammar.Has(syntax.OptionalSemicolons) && r.tokens[i].newlines > 0 && !r.grammar.IsUnion():
		// It ends a batch only on a line of its own.
		p.verbatim = true
		return p
	}
	return r.name(i, lower)
}

func (r *reader) startsTypeParameters(i int, lower string) bool {
	isType := lower == "array" || lower == "struct" || lower == "map" || lower == "table"
	return isType && r.is(i+1, "<") && !r.hasClass(i+2, classNumber) && r.previous.kind != dot
}

func (r *reader) keyword(i int, found *phrase) *piece {
	p := r.asWritten(found.kind, i, i+len(found.words)-1)
	p.text, p.power = found.text, found.power
	next := int(p.last) + 1
	switch {
	case p.kind == caseEnd && !r.isInCase():
		p.kind, p.text = name, r.cased(r.text(i), p.text)
	case p.text == "except" && r.is(next, "(") && (r.previous.kind == star || r.previous.text == "*"):
		p.kind, p.power = wordOperator, powerTight
	case found.words[0] == "select" && r.is(next, "top") && r.hasClass(next+1, classNumber):
		p.text, p.last = p.text+" top "+r.text(next+1), p.last+2
	case (p.text == "on" || p.text == "using") && r.inTableClause():
		r.startCondition()
	case p.text == "and" && r.endBetween():
		p.power = powerTight
	case strings.HasSuffix(p.text, "between"):
		r.startBetween()
	}
	if r.keepsNames && len(found.words) == 1 && r.mayBeName(i, p.text) {
		p.text = r.text(i)
	}
	return p
}
