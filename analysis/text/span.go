// Package text holds positions in files. Offsets are bytes everywhere; only Lines knows other units.
package text

// Span is a half-open range of bytes in a file as the user wrote it.
type Span = span[sourceUnit]

// RenderedSpan is a half-open range of bytes in SQL that a template produced.
// It is a type of its own so that it can't reach a user without passing through a source map.
type RenderedSpan = span[renderedUnit]

type (
	sourceUnit   struct{}
	renderedUnit struct{}
)

type span[Unit any] struct{ Start, End int32 }

// Location is a span in a file. File is relative to the project's root and uses slashes.
type Location struct {
	File string
	Span Span
}

// SpanOf makes a Span from int offsets. MaxFileSize keeps them within int32.
func SpanOf(start, end int) Span { return Span{int32(start), int32(end)} }

// RenderedSpanOf makes a RenderedSpan from int offsets.
func RenderedSpanOf(start, end int) RenderedSpan { return RenderedSpan{int32(start), int32(end)} }

// Len is the number of bytes covered.
func (s span[Unit]) Len() int { return int(s.End - s.Start) }

// Touches reports whether a cursor at offset is in the span or at either edge.
func (s span[Unit]) Touches(offset int) bool { return int(s.Start) <= offset && offset <= int(s.End) }

// Contains reports whether other lies wholly inside the span.
func (s span[Unit]) Contains(other span[Unit]) bool {
	return s.Start <= other.Start && other.End <= s.End
}

// Cover is the smallest span that holds both.
func (s span[Unit]) Cover(other span[Unit]) span[Unit] {
	return span[Unit]{min(s.Start, other.Start), max(s.End, other.End)}
}

// In is the part of content that the span covers.
func (s span[Unit]) In(content string) string { return content[s.Start:s.End] }
