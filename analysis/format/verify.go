package format

import (
	"errors"
	"strings"
	"unicode"
)

// verified reads a formatted text again, and refuses it unless it means what the original does.
func verified(before *document, formatted string) (*document, error) {
	after, err := scan(formatted, before.grammar, before.surroundings)
	if err != nil {
		return nil, errors.New("formatting would change where a string, a comment or a tag ends")
	}
	i, j := before.nextSignificant(0), after.nextSignificant(0)
	for i < len(before.tokens) && j < len(after.tokens) {
		if before.isPlainlySame(i, after, j) {
			i, j = before.nextSignificant(i+1), after.nextSignificant(j+1)
			continue
		}
		run, otherRun := before.closerRun(i), after.closerRun(j)
		if run.size != otherRun.size || run.size == 0 && !sameToken(before, i, after, j) {
			break
		}
		i, j = before.nextSignificant(run.last+1), after.nextSignificant(otherRun.last+1)
	}
	if i < len(before.tokens) || j < len(after.tokens) {
		last := min(i, len(before.tokens)-1)
		return nil, errorAt(before.source, before.tokens[last].start, "formatting would change the meaning of '%.30s'", before.text(last))
	}
	if before.commentSum() != after.commentSum() {
		return nil, errors.New("formatting would change a comment")
	}
	return after, nil
}

// nextSignificant passes over comments that may move.
func (d *document) nextSignificant(i int) int {
	for i < len(d.tokens) && d.tokens[i].class.isComment() && !d.tokens[i].isAnchored() {
		i++
	}
	return i
}

// isPlainlySame settles the usual case quickly: the same text, where nothing from before it can reach it.
func (d *document) isPlainlySame(i int, other *document, j int) bool {
	a, b := &d.tokens[i], &other.tokens[j]
	return a.at|b.at == 0 && a.class == b.class && d.source[a.start] != '>' && d.text(i) == other.text(j)
}

// angleRun is some > signs, which close nested types with or without spaces between them.
type angleRun struct{ last, size int }

func (d *document) closerRun(i int) angleRun {
	run := angleRun{last: i}
	for ; d.hasClass(i, classSymbol) && strings.Trim(d.text(i), ">") == ""; i++ {
		run = angleRun{i, run.size + len(d.text(i))}
	}
	return run
}

func sameToken(a *document, i int, b *document, j int) bool {
	class, x, y := a.tokens[i].class, a.text(i), b.text(j)
	switch {
	case class != b.tokens[j].class || a.exposure(i) != b.exposure(j):
		return false
	case x == y:
		return true
	case class == classWord, class == classNumber:
		return strings.EqualFold(x, y)
	case class.isComment():
		return tidyComment(x) == tidyComment(y)
	}
	return class.isJinja() && class != classText && tidyTag(x) == tidyTag(y)
}

// exposure says whether a token may be rendered as part of the token before it, or inside a comment.
func (d *document) exposure(i int) state {
	t := d.tokens[i]
	switch {
	case t.class == classExpression && d.writesNothing(i), t.class.isJinja() && t.class != classExpression && t.class != classText:
		return 0
	case t.class.isJinja(), i > 0 && d.tokens[i-1].class.isJinja():
		return t.at & (d.edgeOf(i) | inComment)
	}
	return t.at & inComment
}

// commentSum adds up the characters of all comments, in a way that moving and wrapping them does not change.
func (d *document) commentSum() (sum uint64) {
	for i, t := range d.tokens {
		if !t.class.isComment() {
			continue
		}
		_, body := commentParts(d.text(i))
		for _, r := range body {
			if !unicode.IsSpace(r) {
				sum += uint64(r) * uint64(r)
			}
		}
	}
	return sum
}
