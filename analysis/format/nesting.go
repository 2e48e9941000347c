package format

import (
	"strings"

	"runnel/analysis/sql/syntax"
)

// depth counts what is open around a piece. Each level is indented.
type depth struct{ sql, jinja int16 }

// level is a bracket, a CASE or a clause that is open. Levels are never changed, so a branch can go back to earlier ones.
type level struct {
	outer *level
	kind  kind
	// text is its own, and callee that of the piece before a bracket.
	text, callee string
	depth        int16
	// hasCondition marks a join after its ON.
	hasCondition bool
}

// nesting is what is open at a place in a text.
type nesting struct {
	innermost *level
	blocks    []openBlock
	// betweens has the depth of each BETWEEN that waits for its AND.
	betweens []int16
}

// openBlock is what a block's next branch starts from.
type openBlock struct {
	innermost   *level
	previous    neighbour
	hasBranches bool
}

func (n *nesting) sqlDepth() int16 {
	if n.innermost == nil {
		return 0
	}
	return n.innermost.depth
}

// bracket is the innermost level that is no clause, or nil.
func (n *nesting) bracket() *level {
	if n.innermost != nil && n.innermost.kind == clause {
		return n.innermost.outer
	}
	return n.innermost
}

func (n *nesting) inCall(function string) bool {
	return n.bracket() != nil && n.bracket().callee == function
}

func (n *nesting) isInCase() bool { return n.bracket() != nil && n.bracket().kind == caseStart }

func (n *nesting) isInTypeParameters() bool {
	return n.bracket() != nil && strings.HasSuffix(n.bracket().text, "<")
}

func (n *nesting) startCondition() {
	join := *n.innermost
	join.hasCondition, n.innermost = true, &join
}

func (n *nesting) startBetween() { n.betweens = append(n.betweens, n.sqlDepth()) }

// endBetween reports whether an AND here belongs to a BETWEEN.
func (n *nesting) endBetween() bool {
	for len(n.betweens) > 0 {
		depth := n.betweens[len(n.betweens)-1]
		if depth < n.sqlDepth() {
			break
		}
		n.betweens = n.betweens[:len(n.betweens)-1]
		if depth == n.sqlDepth() {
			return true
		}
	}
	return false
}

// nest closes what a piece ends, gives it its depth, and opens what it starts.
func (r *reader) nest(p *piece) error {
	switch p.kind {
	case clause, setOperator:
		r.innermost = r.bracket()
	case semicolon:
		r.innermost = nil
	case bracketEnd, caseEnd:
		if err := r.close(p); err != nil {
			return err
		}
	case blockBranch:
		b := &r.blocks[len(r.blocks)-1]
		r.innermost, r.previous, b.hasBranches = b.innermost, b.previous, true
	case blockEnd:
		if keyword := keywordOf(p.text); keyword != "endif" && keyword != "endfor" {
			r.innermost, r.statement = r.blocks[len(r.blocks)-1].innermost, inQuery
		}
		p.endsBranches = r.blocks[len(r.blocks)-1].hasBranches || len(r.blocks) > 1 && r.blocks[len(r.blocks)-2].hasBranches
		r.blocks = r.blocks[:len(r.blocks)-1]
	}
	p.depth = depth{r.sqlDepth(), int16(len(r.blocks))}
	switch p.kind {
	case clause, bracketStart, caseStart:
		r.innermost = &level{outer: r.innermost, kind: p.kind, text: p.text, callee: r.previous.text, depth: p.depth.sql + 1}
	case blockStart:
		r.blocks = append(r.blocks, openBlock{innermost: r.innermost, previous: r.previous})
	case blockBranch:
		p.depth.jinja--
	}
	if p.depth.sql+p.depth.jinja > syntax.MaxNesting {
		return errorAt(r.source, r.tokens[p.first].start, "it is nested more than %d deep", syntax.MaxNesting)
	}
	return nil
}

func (l *level) isClosedBy(p *piece) bool {
	if l.kind == caseStart || p.kind == caseEnd {
		return l.kind == caseStart && p.kind == caseEnd
	}
	return strings.IndexByte("([{<", l.text[len(l.text)-1]) == strings.IndexByte(")]}>", p.text[0])
}

func (r *reader) close(p *piece) error {
	count := 1
	if p.text[0] == '>' {
		count = len(p.text)
	}
	for range count {
		open := r.bracket()
		if open == nil || !open.isClosedBy(p) {
			return errorAt(r.source, r.tokens[p.first].start, "'%s' does not match what is open there", p.text)
		}
		r.innermost = open.outer
	}
	return nil
}
