package jinja

import (
	"slices"
	"sort"
	"strings"
	"unsafe"

	"runnel/analysis/text"
)

// Segment is a run of rendered bytes and the place in the root template that wrote it.
type Segment struct {
	Rendered text.RenderedSpan
	Source   text.Span
	// Exact says that the two hold the same bytes. Otherwise Source is the tag that wrote them.
	Exact bool
}

// SourceMap covers every rendered byte, in order.
type SourceMap []Segment

func (m SourceMap) indexAt(offset int32) int {
	return min(sort.Search(len(m), func(i int) bool { return m[i].Rendered.End > offset }), len(m)-1)
}

func (g Segment) sourceOf(span text.RenderedSpan) text.Span {
	if !g.Exact {
		return g.Source
	}
	shift := func(offset int32) int32 {
		return g.Source.Start + max(0, min(offset, g.Rendered.End)-g.Rendered.Start)
	}
	return text.Span{Start: shift(span.Start), End: shift(span.End)}
}

// Source returns the place that wrote span. It is exact when that place holds the same text, so that it may be edited.
func (m SourceMap) Source(span text.RenderedSpan) (source text.Span, exact bool) {
	if len(m) == 0 {
		return text.Span{}, false
	}
	first, last := m.indexAt(span.Start), m.indexAt(max(span.Start, span.End-1))
	return m[first].sourceOf(span).Cover(m[last].sourceOf(span)), first == last && m[first].Exact
}

// Offsets lists where a cursor in the template was written as it stands: never, once, or once for each turn of a loop.
func (m SourceMap) Offsets(offset int) []int {
	var offsets []int
	for _, g := range m {
		if g.Exact && g.Source.Touches(offset) {
			offsets = append(offsets, int(g.Rendered.Start-g.Source.Start)+offset)
		}
	}
	return slices.Compact(offsets)
}

// appendClipped appends the parts of segments inside window, moved so that the window starts at start.
func appendClipped(to, segments []Segment, window text.RenderedSpan, start int32) []Segment {
	first := sort.Search(len(segments), func(i int) bool { return segments[i].Rendered.End > window.Start })
	for _, g := range segments[first:] {
		part := text.RenderedSpan{Start: max(g.Rendered.Start, window.Start), End: min(g.Rendered.End, window.End)}
		if part.Len() <= 0 {
			break
		}
		shift := start - window.Start
		to = append(to, Segment{text.RenderedSpan{Start: part.Start + shift, End: part.End + shift}, g.sourceOf(part), g.Exact})
	}
	return to
}

// output is one buffer for the template and all the macros it calls; each takes its own text off the end.
// While macros run, the segments have gaps, which the root template's tag fills.
type output struct {
	text     []byte
	segments []Segment
	// captured holds the latest strings that were taken off with segments, which are in saved.
	captured []capturedText
	saved    []Segment
}

type capturedText struct {
	text     string
	from, to int
}

// recentCaptures is how far back a string's segments are looked for.
const recentCaptures = 64

type mark struct{ text, segments int }

func (o *output) emptied() output {
	clear(o.captured)
	return output{o.text[:0], o.segments[:0], o.captured[:0], o.saved[:0]}
}

func (o *output) mark() mark { return mark{len(o.text), len(o.segments)} }

func (o *output) reset(m mark) { o.text, o.segments = o.text[:m.text], o.segments[:m.segments] }

// take removes and returns what was written since m.
func (s *State) take(m mark) string {
	o := &s.out
	taken := string(o.text[m.text:])
	// Go shares the bytes of one-byte strings, so their address says nothing.
	if segments := o.segments[m.segments:]; len(segments) > 0 && len(taken) > 0 {
		if len(taken) == 1 {
			taken = strings.Clone(taken)
		}
		from := len(o.saved)
		o.saved = appendClipped(o.saved, segments, text.RenderedSpanOf(m.text, len(o.text)), 0)
		o.captured = append(o.captured, capturedText{taken, from, len(o.saved)})
		s.Spend(keptSteps * len(segments))
	}
	o.reset(m)
	return taken
}

// OffsetIn finds part in whole by address. Slicing and trimming keep a Go string's bytes where they are,
// so strings carry their origin through macros at no cost.
func OffsetIn(whole, part string) (int, bool) {
	offset := uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.StringData(whole)))
	return int(offset), part != "" && len(part) <= len(whole) && offset <= uintptr(len(whole)-len(part))
}

// Place returns where in the root template a string was written, if it came from there unchanged.
func (s *State) Place(v string) (text.Span, bool) {
	if offset, found := OffsetIn(s.root.Source, v); found {
		return text.SpanOf(offset, offset+len(v)), true
	}
	return text.Span{}, false
}

// appendOrigins appends what is known of v's origin, as if v were written at start.
func (s *State) appendOrigins(to []Segment, v string, start int) []Segment {
	if place, found := s.Place(v); found {
		return append(to, Segment{text.RenderedSpanOf(start, start+len(v)), place, true})
	}
	for _, captured := range slices.Backward(s.out.captured[max(0, len(s.out.captured)-recentCaptures):]) {
		if offset, found := OffsetIn(captured.text, v); found {
			s.Spend(captured.to - captured.from)
			return appendClipped(to, s.out.saved[captured.from:captured.to], text.RenderedSpanOf(offset, offset+len(v)), int32(start))
		}
	}
	return to
}

// appendMapped is appendOrigins with the gaps given to tag.
func (s *State) appendMapped(to []Segment, v string, start int, tag text.Span) []Segment {
	first := len(to)
	to = s.appendOrigins(to, v, start)
	known := len(to)
	at := int32(start)
	fill := func(end int32) {
		if end > at {
			to = append(to, Segment{Rendered: text.RenderedSpan{Start: at, End: end}, Source: tag})
		}
	}
	for _, g := range to[first:known] {
		fill(g.Rendered.Start)
		to, at = append(to, g), g.Rendered.End
	}
	fill(int32(start + len(v)))
	return append(to[:first], to[known:]...)
}

func (s *State) mapOf(rendered string) SourceMap {
	s.out.segments = s.appendMapped(s.out.segments[:0], rendered, 0, text.Span{})
	return slices.Clone(s.out.segments)
}

// print writes a value for the tag at span.
func (s *State) print(v Value, tag text.Span) {
	s.printing = is[Printer](v)
	o, written := &s.out, s.Str(v)
	s.printing = false
	if len(o.text)+len(written) > MaxOutput {
		s.Afford(MaxOutput + 1)
		return
	}
	if s.InRoot() {
		s.steps += keptSteps
		o.segments = s.appendMapped(o.segments, written, len(o.text), tag)
	} else {
		o.segments = s.appendOrigins(o.segments, written, len(o.text))
	}
	o.text = append(o.text, written...)
	s.steps += len(written) / (8 * bulk)
}

// writeText writes literal text. Jinja writes every line ending as LF.
func (s *State) writeText(span text.Span) {
	o := &s.out
	if len(o.text)+span.Len() > MaxOutput {
		s.Afford(MaxOutput + 1)
		return
	}
	s.steps += span.Len() / (8 * bulk)
	for span.Len() > 0 {
		line := span
		if !s.template.onlyLF {
			before, _, _ := strings.Cut(span.In(s.template.Source), "\r\n")
			line.End = span.Start + int32(len(before))
		}
		if s.InRoot() && line.Len() > 0 {
			s.steps += keptSteps
			o.segments = append(o.segments, Segment{text.RenderedSpanOf(len(o.text), len(o.text)+line.Len()), line, true})
		}
		o.text = append(o.text, line.In(s.template.Source)...)
		span.Start = line.End + 1
	}
}
