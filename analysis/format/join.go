package format

import (
	"strings"
	"unicode/utf8"
)

// span is the lines from one up to another.
type span struct{ from, to int }

// arrange makes one line of a span if that fits, and otherwise does the best for each of its parts.
func (l *layout) arrange(s span) {
	if s.from >= s.to || l.join(s) {
		return
	}
	inUse := len(l.groups)
	l.arrangeGroups(s, l.groupsOf(s))
	l.groups = l.groups[:inUse]
}

func (l *layout) arrangeGroups(s span, groups []span) {
	if len(groups) == 1 {
		l.arrangeInside(s)
		return
	}
	for _, group := range groups {
		l.joinLoneOperator(group)
	}
	groups = l.joinChains(groups, powerLoosest, groups[:0])
	for _, group := range l.attachBrackets(l.attachTight(groups)) {
		l.arrange(group)
	}
}

// arrangeInside leaves a group's first line, and the bracket that closes it, on lines of their own.
func (l *layout) arrangeInside(group span) {
	inside := span{l.lines[l.head(group)].next, group.to}
	if l.isEnclosed(group) {
		tail := l.tail(group)
		l.arrange(span{tail, group.to})
		inside.to = tail
	}
	l.arrange(inside)
}

// head and tail are the first and the last line of a span that is not blank. If all are, head is past it and tail before it.
func (l *layout) head(s span) int {
	i := s.from
	for i < s.to && l.lines[i].isBlank() {
		i = l.lines[i].next
	}
	return i
}

func (l *layout) tail(s span) int {
	i := l.last
	if s.to < len(l.lines) {
		i = l.lines[s.to].previous
	}
	for i >= s.from && l.lines[i].isBlank() {
		i = l.lines[i].previous
	}
	return i
}

// lead is the first piece of a line, or the zero piece.
func (l *layout) lead(i int) *piece {
	if current := &l.lines[i]; current.from < current.to {
		return &l.pieces[current.from]
	}
	return &noPiece
}

var noPiece piece

// groupsOf cuts a span into groups: each is a line with those that are indented under it, and its closing bracket.
func (l *layout) groupsOf(s span) []span {
	first := len(l.groups)
	for from := s.from; from < s.to; {
		to := l.lines[from].next
		if l.isLoneOperator(from) && to < s.to {
			to = l.lines[to].next
		}
		for to < s.to && l.belongsUnder(to, l.lines[from].depth) {
			to = l.lines[to].next
		}
		l.groups, from = append(l.groups, span{from, to}), to
	}
	return l.groups[first:]
}

func (l *layout) belongsUnder(i int, top depth) bool {
	own := l.lines[i].depth
	if own == top {
		return l.lines[i].isBlank() || l.closesBracket(i) || l.closesPlainBlock(i)
	}
	return own.sql >= top.sql && own.jinja >= top.jinja
}

func (l *layout) closesBracket(i int) bool {
	kind := l.lead(i).kind
	return kind == bracketEnd || kind == caseEnd
}

// closesPlainBlock reports whether a line ends a block that has no second branch.
func (l *layout) closesPlainBlock(i int) bool {
	lead := l.lead(i)
	return lead.kind == blockEnd && !lead.endsBranches
}

// isEnclosed reports whether a group's last line closes what its first line opens.
func (l *layout) isEnclosed(group span) bool {
	head, tail := l.head(group), l.tail(group)
	if head >= tail || l.lines[head].depth != l.lines[tail].depth {
		return false
	}
	top, isBracket := l.lines[head].depth, l.closesBracket(tail)
	if !isBracket && !l.closesPlainBlock(tail) {
		return false
	}
	for i := l.lines[head].next; i < tail; i = l.lines[i].next {
		if own := l.lines[i].depth; isBracket && own.sql <= top.sql || !isBracket && own.jinja <= top.jinja {
			return false
		}
	}
	return true
}

func (l *layout) isLoneOperator(i int) bool {
	lead := l.lead(i)
	return l.lines[i].to-l.lines[i].from == 1 && lead.power != notOperator && lead.kind != bracketStart
}

func (l *layout) isLoneComma(i int) bool {
	return l.lines[i].to-l.lines[i].from == 1 && l.lead(i).kind == comma
}

// joinLoneOperator gives an operator that is alone on its line the start of its operand.
func (l *layout) joinLoneOperator(group span) {
	head := l.head(group)
	if head == group.to || !l.isLoneOperator(head) {
		return
	}
	if next := l.lines[head].next; next < group.to {
		l.join(span{head, l.lines[next].next})
	}
}

// continuesChain reports whether a group starts with a comma, or with an operator that binds at least so tightly.
func (l *layout) continuesChain(group span, loosest power) bool {
	head := l.head(group)
	if head == group.to {
		return true
	}
	lead := l.lead(head)
	return lead.kind == comma || lead.power != notOperator && lead.power <= loosest && !lead.followsComma
}

// joinChains joins each run of groups that operators link. A run that is too long is tried again with tighter operators only.
// It appends the groups that result to done, which may share memory with groups.
func (l *layout) joinChains(groups []span, loosest power, done []span) []span {
	if loosest == notOperator {
		return append(done, groups...)
	}
	for len(groups) > 0 {
		size := 1
		for size < len(groups) && l.continuesChain(groups[size], loosest) {
			size++
		}
		if whole := (span{groups[0].from, groups[size-1].to}); size == 1 || l.join(whole) {
			done = append(done, whole)
		} else {
			done = l.joinChains(groups[:size], loosest-1, done)
		}
		groups = groups[size:]
	}
	return done
}

// attachTight keeps AS, OVER, a cast and the like on the line of their operand's end.
func (l *layout) attachTight(groups []span) []span {
	done := groups[:1]
	for _, group := range groups[1:] {
		done = l.attachIf(l.continuesChain(group, powerTight), done, group)
	}
	return done
}

// attachBrackets keeps an operator that opens a bracket, as in `a in (`, on the line of its left operand,
// unless it fits on one line with all that is in the bracket.
func (l *layout) attachBrackets(groups []span) []span {
	done := groups[:1]
	wasOperator := l.continuesChain(groups[0], powerComparison)
	for _, group := range groups[1:] {
		isOperator := l.continuesChain(group, powerComparison)
		done = l.attachIf(isOperator && !wasOperator && l.isEnclosed(group) && !l.join(group), done, group)
		wasOperator = isOperator
	}
	return done
}

// attachIf adds a group to a list. If it is wanted and it fits, the group's start is joined to the end of the last one.
func (l *layout) attachIf(wanted bool, done []span, group span) []span {
	last, head := &done[len(done)-1], l.head(group)
	if !wanted || head == group.to || l.head(*last) == last.to {
		return append(done, group)
	}
	afterHead, tail := l.lines[head].next, l.tail(*last)
	if l.join(span{last.from, afterHead}) || l.join(span{tail, group.to}) || l.join(span{tail, afterHead}) {
		last.to = group.to
		return done
	}
	return append(done, group)
}

// join makes one line of a span, less the blank lines at its ends, and reports whether it could.
func (l *layout) join(s span) bool {
	head, tail := l.head(s), l.tail(s)
	if head >= tail {
		return true
	}
	width, canJoin := l.joinedWidth(head, tail)
	if !canJoin {
		return false
	}
	joined := &l.lines[head]
	for i := joined.next; i <= tail; i = l.lines[i].next {
		taken := &l.lines[i]
		if len(taken.above)+len(taken.beside) > 0 {
			joined.above, joined.beside = append(joined.above, taken.above...), append(joined.beside, taken.beside...)
		}
		joined.hasRows, joined.tall = joined.hasRows || taken.hasRows, joined.tall || taken.tall
	}
	joined.to, joined.next, joined.width = l.lines[tail].to, l.lines[tail].next, width
	if joined.next < len(l.lines) {
		l.lines[joined.next].previous = head
	} else {
		l.last = head
	}
	return true
}

// joinedWidth is the width of some lines as one. It gives up at the first sign that they can't be, so it takes little time.
func (l *layout) joinedWidth(head, tail int) (width int, canJoin bool) {
	first := &l.lines[head]
	room := l.limit - first.depth.indent()
	width, hasRows, isTall, isCommented := first.width, first.hasRows, first.tall, len(first.beside) > 0
	if first.alone {
		return 0, false
	}
	for i := first.next; i <= tail; i = l.lines[i].next {
		next := &l.lines[i]
		// An operator takes its operand even if that is tall, and a comment between the two goes above both.
		isOperand := i == first.next && l.isLoneOperator(head)
		if next.alone || next.apart || (len(next.above) > 0 || next.tall) && !isOperand {
			return 0, false
		}
		if next.isBlank() {
			continue
		}
		lead := l.lead(i)
		if isCommented && (!l.isLoneComma(i) || len(next.beside) > 0) || isTall && lead.kind != comma && lead.power == notOperator {
			return 0, false
		}
		if width += next.width; lead.spaced {
			width++
		}
		hasRows, isTall, isCommented = hasRows || next.hasRows, next.tall, isCommented || len(next.beside) > 0
		if width > room && (!hasRows || !l.fitsInRows(first, next.to)) {
			return 0, false
		}
	}
	return width, true
}

// fitsInRows measures a line with line breaks inside its pieces, up to some piece.
func (l *layout) fitsInRows(first *line, to int) bool {
	column := first.depth.indent()
	for i := first.from; i < to; i++ {
		if l.pieces[i].spaced && i > first.from {
			column++
		}
		for text, more := l.pieces[i].text, true; more; {
			var row string
			row, text, more = strings.Cut(text, "\n")
			if column += utf8.RuneCountInString(row); column > l.limit {
				return false
			}
			if more {
				column = 0
			}
		}
	}
	return true
}

func (d depth) indent() int { return indentWidth * int(d.sql+d.jinja) }

const indentWidth = 4
