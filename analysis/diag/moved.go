package diag

import (
	"slices"

	"runnel/analysis/text"
)

// Moved returns the diagnostic with each of its spans in its own file put elsewhere. It reports whether all had a place.
func (d Diagnostic) Moved(place func(text.Span) (text.Span, bool)) (_ Diagnostic, placed bool) {
	d.Related, d.Fixes = slices.Clone(d.Related), slices.Clone(d.Fixes)
	spans := []*text.Span{&d.Span}
	for i := range d.Fixes {
		spans = append(spans, &d.Fixes[i].Span)
	}
	for i := range d.Related {
		if d.Related[i].File == d.File {
			spans = append(spans, &d.Related[i].Span)
		}
	}
	for _, span := range spans {
		if *span, placed = place(*span); !placed {
			break
		}
	}
	return d, placed
}
