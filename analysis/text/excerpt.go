package text

import "sort"

// Excerpt is text taken from a file, with the way back: a whole model, a block, the value of a quoted
// YAML string, or a query that a reader rewrote as a template. Spans into Text become Locations by Locate.
type Excerpt struct {
	File string
	Text string
	// Pieces cover Text in order. None means that Text is the whole file.
	Pieces []Piece
}

// Piece says that Text from At up to the next piece stands for From in the file:
// byte for byte if the two are equally long, and otherwise only as a whole.
type Piece struct {
	At   int32
	From Span
}

// Cut is the excerpt for one span of a file's content.
func Cut(file, content string, span Span) Excerpt {
	return Excerpt{File: file, Text: span.In(content), Pieces: []Piece{{From: span}}}
}

// Location is the place of the whole excerpt.
func (e Excerpt) Location() Location { return e.Locate(SpanOf(0, len(e.Text))) }

// Locate maps a span of Text to the file.
func (e Excerpt) Locate(within Span) Location {
	if len(e.Pieces) == 0 {
		return Location{e.File, within}
	}
	first, last := e.pieceAt(within.Start), e.pieceAt(max(within.Start, within.End-1))
	span := Span{e.Pieces[first].From.Start, e.Pieces[last].From.End}
	if e.isVerbatim(last) {
		span.End = e.Pieces[last].From.Start + within.End - e.Pieces[last].At
	}
	if e.isVerbatim(first) {
		span.Start += within.Start - e.Pieces[first].At
	}
	span.End = max(span.Start, span.End)
	return Location{e.File, span}
}

// Offset maps an offset in the file to Text, and reports whether the excerpt reaches it.
func (e Excerpt) Offset(inFile int) (int, bool) {
	if len(e.Pieces) == 0 {
		return inFile, inFile <= len(e.Text)
	}
	for i := len(e.Pieces) - 1; i >= 0; i-- {
		switch piece := e.Pieces[i]; {
		case !piece.From.Touches(inFile):
		case e.isVerbatim(i):
			return int(piece.At-piece.From.Start) + inFile, true
		case inFile == int(piece.From.End):
			return int(e.pieceEnd(i)), true
		default:
			return int(piece.At), true
		}
	}
	return 0, false
}

func (e Excerpt) pieceAt(offset int32) int {
	return max(0, sort.Search(len(e.Pieces), func(i int) bool { return e.Pieces[i].At > offset })-1)
}

func (e Excerpt) pieceEnd(i int) int32 {
	if i+1 < len(e.Pieces) {
		return e.Pieces[i+1].At
	}
	return int32(len(e.Text))
}

func (e Excerpt) isVerbatim(i int) bool {
	return int(e.pieceEnd(i)-e.Pieces[i].At) == e.Pieces[i].From.Len()
}
