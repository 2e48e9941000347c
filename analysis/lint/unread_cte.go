package lint

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

var aboutTypes = []diag.Code{diag.TypeMismatch, diag.UnknownType, diag.UnknownField, diag.WrongArguments}

// excuseUnusedCTEs makes warnings of the errors about types in CTEs that the engine never looks at.
func excuseUnusedCTEs(result *bind.Result) {
	isTypeError := func(p bind.Problem) bool { return p.Severity == diag.Error && slices.Contains(aboutTypes, p.Code) }
	if !result.Info.Dialect.Types.SkipsUnusedCTEs || !slices.ContainsFunc(result.Problems, isTypeError) {
		return
	}
	unused := unusedCTEs(result.Info)
	for i, p := range result.Problems {
		if isTypeError(p) && isInAny(unused, p.Span) {
			result.Problems[i].Severity = diag.Warning
			result.Problems[i].Help = strings.TrimSpace(p.Help + " It will fail once something reads this CTE.")
		}
	}
}

// unusedCTEs are those that nothing reads, or only others like them.
func unusedCTEs(info *bind.Info) (unused []text.RenderedSpan) {
	readers := map[*syntax.CTE][]text.RenderedSpan{}
	for _, source := range info.Sources {
		readers[source.CTE] = append(readers[source.CTE], source.Node.Extent())
	}
	// A CTE's readers are bound after it, so going backwards settles them first.
	for _, row := range slices.Backward(info.Rows) {
		cte, isCTE := row.Node.(*syntax.CTE)
		isLive := func(reader text.RenderedSpan) bool { return !cte.Span.Contains(reader) && !isInAny(unused, reader) }
		if isCTE && !slices.ContainsFunc(readers[cte], isLive) {
			unused = append(unused, cte.Span)
		}
	}
	return unused
}

func isInAny(spans []text.RenderedSpan, inner text.RenderedSpan) bool {
	return slices.ContainsFunc(spans, func(span text.RenderedSpan) bool { return span.Contains(inner) })
}
