package text

// Rewriter makes a new excerpt out of parts of another and text of its own, keeping the way back to the file.
type Rewriter struct {
	From   Excerpt
	text   []byte
	pieces []Piece
}

// Copy appends a span of From's text.
func (r *Rewriter) Copy(span Span) {
	start := span.Start
	for i := r.From.pieceAt(start); start < span.End; i++ {
		end := span.End
		if len(r.From.Pieces) > 0 {
			end = min(end, r.From.pieceEnd(i))
		}
		r.Write(r.From.Text[start:end], Span{start, end})
		start = end
	}
}

// Write appends text that stands for a span of From's text.
func (r *Rewriter) Write(written string, standsFor Span) {
	if written != "" {
		r.pieces = append(r.pieces, Piece{At: int32(len(r.text)), From: r.From.Locate(standsFor).Span})
		r.text = append(r.text, written...)
	}
}

// Excerpt is all that was appended.
func (r *Rewriter) Excerpt() Excerpt {
	return Excerpt{File: r.From.File, Text: string(r.text), Pieces: r.pieces}
}
