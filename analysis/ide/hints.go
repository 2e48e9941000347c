package ide

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
)

// maxHintColumns is how many of a star's columns its hint names.
const maxHintColumns = 5

// Hint is text that an editor shows after an offset, without putting it in the file.
type Hint struct {
	Offset int
	Label  string
	// IsType tells a column's type from the other hints.
	IsType bool
}

// Hints gives the type of each column that a select list names, what each `*` stands for, and how many rows meet in each join.
func (v *View) Hints(path string, within text.Span) []Hint {
	var hints []Hint
	for _, q := range v.fullBuilds(path) {
		add := func(after text.RenderedSpan, label string, isType bool) {
			if at, exact := q.Output.Locate(after); exact && label != "" && within.Touches(int(at.Span.End)) {
				hints = append(hints, Hint{int(at.Span.End), label, isType})
			}
		}
		for _, o := range q.Occurrences {
			if o.Symbol.Kind == bind.ColumnSymbol && (o.Role == bind.Defines || o.Role == bind.Passes) {
				add(o.Span, o.Symbol.Type.Spell(v.dialect.Types), true)
			}
		}
		for _, star := range q.Stars {
			add(star.Span, starLabel(star), false)
		}
		for _, join := range q.joins() {
			if join.Node.HasCondition() {
				add(join.Node.Keywords, join.Cardinality(), false)
			}
		}
	}
	slices.SortStableFunc(hints, func(a, b Hint) int { return a.Offset - b.Offset })
	return slices.CompactFunc(hints, func(a, b Hint) bool { return a.Offset == b.Offset })
}

func starLabel(star bind.Star) string {
	var names []string
	for _, column := range star.Columns[:min(len(star.Columns), maxHintColumns)] {
		names = append(names, column.Name)
	}
	if more := len(star.Columns) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("+%d", more))
	}
	if star.OpenBecause != "" && len(names) > 0 {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
