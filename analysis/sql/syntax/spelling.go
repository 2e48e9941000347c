package syntax

import (
	"slices"
	"strings"

	"runnel/analysis/text"
)

// Spelling is how a node is written when its fields alone don't say: it has a rare clause such as a sample or a hint,
// its clauses come in an unusual order, or a hole or an error interrupts it. Its children have spellings of their own.
type Spelling struct{ Parts []Part }

// Part is one token of a node, or one of its children.
type Part struct {
	Word string
	// Child counts from 1 among the children that the node's fields hold, in the order of Walk.
	Child int
	// Extra is a child that no field holds, such as the size of a sample.
	Extra Node
	// Gap is what comes before the part: nothing, a space or a line break.
	Gap string
}

// rarity marks a token that the usual form of the node around it lacks, or a child that no field holds.
type rarity struct {
	at    int32
	extra Node
}

// rare notes that the last token read is no part of its node's usual form.
func (p *parser) rare() { p.rarities = append(p.rarities, rarity{at: p.ahead(-1).Span.Start}) }

func (p *parser) rareIf(unusual bool) {
	if unusual {
		p.rare()
	}
}

// acceptRare is acceptAll for words that no field records.
func (p *parser) acceptRare(words ...string) bool {
	accepted := p.acceptAll(words...)
	p.rareIf(accepted)
	return accepted
}

// skipRare is skip for tokens that no field records.
func (p *parser) skipRare(count int) {
	p.skip(count)
	p.rare()
}

// keep makes a node a child of the one around it, which has no field for it.
func (p *parser) keep(node Node) { p.rarities = append(p.rarities, rarity{node.Extent().Start, node}) }

// sequence notices parts of a node that come twice or out of their usual order.
type sequence uint8

func (p *parser) inSequence(last *sequence, rank sequence) {
	p.rareIf(rank <= *last)
	*last = rank
}

// isUnusual reports whether a node that starts there holds a rarity or an error.
func (p *parser) isUnusual(start int32) bool {
	return start <= p.failedAt || len(p.rarities) > 0 && p.rarities[len(p.rarities)-1].at >= start
}

// finish places a node from start to the last token read, and gives it a Spelling if it is unusual.
// A node of several tokens ends with a call of finish, finished or seal.
func finish[N Node](p *parser, start int32, node N) N {
	node.place().Span = p.from(start).Span
	if p.isUnusual(start) {
		p.spell(node)
	}
	return node
}

// finished is finish for a node that lives in a list, and that must not escape to the heap on the way there.
func finished[T any, N interface {
	*T
	Node
}](p *parser, start int32, node T) T {
	if !p.isUnusual(start) {
		return node
	}
	spelled := node
	p.spell(N(&spelled))
	return spelled
}

// seal is finish for a node whose span is set.
func (p *parser) seal(node Node) {
	if p.isUnusual(node.Extent().Start) {
		p.spell(node)
	}
}

// spell lists a node's own tokens, with its children in their places.
func (p *parser) spell(node Node) {
	at := node.place()
	pieces := p.takeExtras(at)
	for i, child := range fieldChildren(node) {
		pieces = append(pieces, piece{child.Extent(), Part{Child: i + 1}})
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return int(a.span.Start - b.span.Start) })
	var parts []Part
	reached := at.Span.Start
	for _, next := range pieces {
		if next.span.Len() == 0 || next.span.Start < reached || next.span.Start >= at.Span.End {
			continue
		}
		next.Gap = p.gapBefore(next.span.Start)
		parts = append(p.appendWords(parts, reached, next.span.Start), next.Part)
		reached = next.span.End
	}
	at.Spelling = &Spelling{p.appendWords(parts, reached, at.Span.End)}
}

type piece struct {
	span text.RenderedSpan
	Part
}

// takeExtras removes the rarities inside a node, and returns the children among them.
func (p *parser) takeExtras(at *At) (extras []piece) {
	for _, part := range at.parts() {
		if part.Extra != nil {
			extras = append(extras, piece{part.Extra.Extent(), part})
		}
	}
	first := len(p.rarities)
	for first > 0 && p.rarities[first-1].at >= at.Span.Start {
		first--
	}
	later := p.rarities[:first]
	for _, r := range p.rarities[first:] {
		if r.at >= at.Span.End {
			later = append(later, r)
		} else if r.extra != nil {
			extras = append(extras, piece{r.extra.Extent(), Part{Extra: r.extra}})
		}
	}
	p.rarities = later
	return extras
}

// appendWords adds the tokens between two offsets. The >> that closes two types is cut where a type ends.
func (p *parser) appendWords(parts []Part, start, end int32) []Part {
	for _, token := range p.tokens[p.tokenAt(start):] {
		span := text.RenderedSpan{Start: max(token.Span.Start, start), End: min(token.Span.End, end)}
		if span.Len() <= 0 {
			break
		}
		parts = append(parts, Part{Word: span.In(p.src), Gap: p.gapBefore(span.Start)})
	}
	return parts
}

// tokenAt is the index of the first token that ends after an offset.
func (p *parser) tokenAt(offset int32) int {
	index, _ := slices.BinarySearchFunc(p.tokens, offset+1, func(t Token, end int32) int { return int(t.Span.End - end) })
	return index
}

func (p *parser) gapBefore(offset int32) string {
	index := p.tokenAt(offset)
	if index == 0 || index == len(p.tokens) || p.tokens[index].Span.Start < offset {
		return ""
	}
	switch between := p.src[p.tokens[index-1].Span.End:offset]; {
	case between == "":
		return ""
	case strings.ContainsAny(between, "\r\n"):
		return "\n"
	}
	return " "
}
