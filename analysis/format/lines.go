package format

import (
	"slices"
	"strings"
	"unicode/utf8"

	"runnel/analysis/sql/syntax"
)

// layout is a document's lines. They start as short as they can be, and then take in the lines after them.
type layout struct {
	*document
	limit int
	// pieces are those that are no comment.
	pieces []piece
	lines  []line
	// last is the last line that has not been taken in.
	last int
	// groups is a stack, with those of each span that is being arranged.
	groups []span
}

// line is a run of pieces, or a blank line, with its comments.
type line struct {
	// from and to are its pieces.
	from, to int
	// next and previous are its neighbours among the lines that have not been taken in.
	next, previous int
	depth          depth
	// width leaves out the indent and the comments.
	width int
	// above are the comments on lines of their own, and beside those at its end.
	above, beside []piece
	// verbatim is the text of a line that is not formatted.
	verbatim string
	// alone says that it is never joined to another, and apart that it is never joined to the one before.
	alone, apart bool
	// hasRows says that one of its pieces has several lines, and tall that this piece is no string.
	hasRows, tall bool
}

func (l *line) isBlank() bool { return l.from == l.to && l.verbatim == "" && l.above == nil }

// Blank lines are kept, up to these numbers in a row.
const (
	maxBlankLines       = 2
	maxNestedBlankLines = 1
)

// splitter cuts pieces into lines.
type splitter struct {
	*layout
	// waiting are the comments for the next line.
	waiting []piece
	// trailing are those met so far in the line that is being split.
	trailing []piece
	// inside is the depth just after the last piece.
	inside depth
}

// split starts a layout afresh. It takes over the pieces' memory: those that it keeps never get ahead of those that it reads.
func (l *layout) split(d *document, pieces []piece, limit int) {
	*l = layout{document: d, limit: limit, pieces: pieces[:0], lines: slices.Grow(l.lines[:0], len(pieces)*2/3), groups: l.groups}
	s := splitter{layout: l}
	for len(pieces) > 0 {
		size := 1
		for size < len(pieces) && d.tokens[pieces[size].first].newlines == 0 {
			size++
		}
		s.addWritten(pieces[:size])
		pieces = pieces[size:]
	}
	if len(s.waiting) > 0 {
		s.start(s.inside)
	}
	for i := range l.lines {
		l.lines[i].next, l.lines[i].previous = i+1, i-1
	}
	l.last = len(l.lines) - 1
	l.outdentBlocks()
}

func (s *splitter) start(at depth) *line {
	s.lines = append(s.lines, line{})
	started := &s.lines[len(s.lines)-1]
	started.from, started.to, started.depth, started.above, s.waiting = len(s.pieces), len(s.pieces), at, s.waiting, nil
	return started
}

// addWritten adds what was one line of the source.
func (s *splitter) addWritten(written []piece) {
	blanks := int(s.tokens[written[0].first].newlines) - 1
	if written[0].first == 0 || len(s.waiting) > 0 {
		blanks = 0 // A comment stays close to what follows it.
	}
	isVerbatim := false
	for i := range written {
		isVerbatim = isVerbatim || written[i].verbatim
	}
	for range blanks {
		s.start(s.inside)
	}
	if isVerbatim {
		s.addVerbatim(written)
		return
	}
	var current *line
	for i := range written {
		p := &written[i]
		if p.kind == comment {
			current = s.addComment(current, p)
			continue
		}
		if current == nil || s.breaksBefore(p) {
			current = s.startWith(p, i+1 < len(written) && written[i+1].kind != comment)
		}
		s.add(current, p)
	}
	s.placeTrailing()
}

// placeTrailing puts the comments from within a written line at the end of the last line that was made of it.
func (s *splitter) placeTrailing() {
	if len(s.trailing) == 0 {
		return
	}
	last := len(s.lines) - 1
	if s.endsWithOperator(&s.trailing[0]) {
		last-- // The operator will start the next line, and the comment is about what came before it.
	}
	s.lines[last].beside, s.trailing = append(s.lines[last].beside, s.trailing...), nil
}

// addVerbatim keeps a line as it was written.
func (s *splitter) addVerbatim(written []piece) {
	var beside []piece
	if last := len(written) - 1; last > 0 && written[last].kind == comment && !written[last].verbatim {
		written, beside = written[:last], []piece{written[last]}
	}
	lineStart := strings.LastIndexByte(s.source[:s.tokens[written[0].first].start], '\n') + 1
	current := s.start(written[0].depth)
	current.verbatim = s.source[lineStart:s.tokens[written[len(written)-1].last].end]
	current.beside, current.alone = beside, true
	for i := range written {
		if written[i].kind != comment {
			s.add(current, &written[i])
		}
	}
}

// addComment gives the line that the next piece may go on.
func (s *splitter) addComment(current *line, p *piece) *line {
	t := s.tokens[p.first]
	switch {
	case current == nil:
		s.waiting = append(s.waiting, *p)
	case s.isFixed(p):
		s.trailing = append(s.trailing, *p)
		current.beside, s.trailing = s.trailing, nil
		return nil
	case t.class != classLineComment && strings.Contains(p.text, "\n"):
		current.above = append(current.above, *p)
	default:
		s.trailing = append(s.trailing, *p)
	}
	return current
}

// endsWithOperator reports whether a comment follows an operator or a semicolon that ends a written line, and can go before it.
func (s *splitter) endsWithOperator(p *piece) bool {
	last := len(s.lines) - 1
	lead := s.lead(last)
	if last == 0 || !s.isLoneOperator(last) && lead.kind != semicolon || s.tokens[p.first].class != classLineComment {
		return false
	}
	before := &s.lines[last-1]
	return before.from < before.to && before.verbatim == "" && before.beside == nil && s.lines[last].above == nil && !s.tokens[lead.first].stripsBefore
}

// isFixed reports whether no piece may be moved across a comment, because it holds Jinja or is a hint to the optimizer.
func (l *layout) isFixed(p *piece) bool {
	t := l.tokens[p.first]
	return t.holdsTag || t.stripsBefore || t.stripsAfter || strings.HasPrefix(p.text, "/*+") || strings.HasPrefix(p.text, "--+") && t.newlines == 0
}

// startWith starts a line for a piece. isFollowed says that more was written on the same line.
func (s *splitter) startWith(p *piece, isFollowed bool) *line {
	i := int(p.first)
	apart := s.endsComment(i) || s.continuesString(i)
	if i > 0 && s.tokens[i-1].class.isComment() {
		// A comment that a comma left behind could swallow a tag that strips the line break.
		exposes := p.kind == comma && i+1 < len(s.tokens) && s.tokens[i+1].stripsBefore
		passesTag := p.kind == comma && slices.ContainsFunc(s.waiting, func(c piece) bool { return s.tokens[c.first].isAnchored() })
		apart = apart || exposes || passesTag || s.tokens[i-1].holdsTag || strings.HasPrefix(s.text(i-1), "/*+")
	}
	var passed []piece
	if p.kind == comma && isFollowed && !apart {
		// A leading comma goes to the end of the line before, and the comments above it stay with what it led.
		passed, s.waiting = s.waiting, nil
	}
	current := s.start(p.depth)
	current.apart, s.waiting = apart, passed
	return current
}

// continuesString reports whether a string is joined to the one before it only because a line break is between them.
func (d *document) continuesString(i int) bool {
	return d.grammar.Has(syntax.ContinuedStrings) && d.tokens[i].newlines > 0 && d.hasClass(i-1, classQuoted) &&
		d.text(i)[0] == '\'' && strings.HasSuffix(d.text(i-1), "'")
}

func (s *splitter) add(current *line, p *piece) {
	if p.spaced && current.to > current.from {
		current.width++
	}
	current.to++
	width, hasRows := s.measure(p)
	current.width += width
	if hasRows {
		current.hasRows, current.tall = true, current.tall || p.kind != name
	}
	current.alone = current.alone || p.kind == semicolon || p.kind == setOperator
	s.inside = p.depth
	switch p.kind {
	case clause, bracketStart, caseStart:
		s.inside.sql++
	case blockStart, blockBranch:
		s.inside.jinja++
	}
	s.pieces = append(s.pieces, *p)
}

// measure gives the characters in a piece, and whether one is a line break.
func (d *document) measure(p *piece) (width int, hasRows bool) {
	if class := d.tokens[p.last].class; d.isASCII && (class == classWord || class == classSymbol) {
		return len(p.text), false
	}
	return utf8.RuneCountInString(p.text), strings.Contains(p.text, "\n")
}

// breaksBefore reports whether a line may end between the last piece and this one.
func (s *splitter) breaksBefore(p *piece) bool {
	previous := &s.pieces[len(s.pieces)-1]
	if s.isPinned(int(p.first)) || p.kind == blockText || previous.kind == blockText {
		return false
	}
	switch previous.kind {
	case comma, bracketStart, caseStart, clause, semicolon, setOperator, blockStart, blockBranch:
		return true
	}
	switch p.kind {
	case clause, semicolon, setOperator, bracketEnd, caseEnd, blockStart, blockBranch, blockEnd:
		return true
	case bracketStart, caseStart:
		return p.power != notOperator || previous.kind == bracketEnd || previous.kind == caseEnd
	case expression, statement:
		return strings.Contains(p.text, "\n")
	}
	return p.power != notOperator
}

// outdentBlocks moves the tags of a block out to the shallowest line in it, as when it holds a whole WHERE clause.
func (l *layout) outdentBlocks() {
	var starts []*line
	for i := range l.lines {
		current := &l.lines[i]
		for at := current.from; at < current.to; at++ {
			kind, leads := l.pieces[at].kind, at == current.from
			if kind == blockBranch || kind == blockEnd {
				if leads && kind == blockEnd {
					current.depth.sql = starts[len(starts)-1].depth.sql
				}
				starts = starts[:len(starts)-1]
			}
			if leads && len(starts) > 0 {
				start := &starts[len(starts)-1].depth
				start.sql = min(start.sql, current.depth.sql)
			}
			if kind == blockStart || kind == blockBranch {
				starts = append(starts, current)
			}
		}
	}
}
