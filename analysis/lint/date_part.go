package lint

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

func init() { register(rule{Query: unknownDateParts}) }

// unknownDateParts reports a word or a string that a function takes for a part of a date, and that names none.
func unknownDateParts(info *bind.Info) {
	for _, call := range info.Calls {
		if call.Tentative || call.Function == nil || len(call.Node.Args) < 2 {
			continue
		}
		takers := info.Dialect.Types.DateParts.TakersOf(call.Node.Func.Name)
		if takers == nil || len(call.Node.Args) <= takers.Position || len(call.Node.Args) < takers.Arguments {
			continue
		}
		argument := call.Node.Args[takers.Position]
		word, span := writtenWord(argument)
		_, hasHole := text.FindHole(word)
		if word == "" || hasHole || takers.Takes(word) {
			continue
		}
		if name, isName := argument.(*syntax.Name); isName && info.UseOf(name) != nil {
			continue // It is a column.
		}
		problem := bind.Problem{
			Code: diag.WrongArguments, Severity: diag.Error, Span: span, Name: strings.Clone(word), Candidates: strings.Fields(takers.Parts),
			Message: fmt.Sprintf("'%s' is no date part that %s takes in %s", word, call.Node.Func.Name, info.Dialect.Title),
		}
		// An engine may read a part that is a string only when it has a value to work on.
		mayBeNull := func(e syntax.Expr) bool { return info.ExprOf(e) != nil && info.ExprOf(e).Basis()&types.Nulls != 0 }
		if takers.Doubted || span != argument.Extent() && slices.ContainsFunc(call.Node.Args, mayBeNull) {
			problem.Severity = diag.Warning
		}
		info.Report(problem)
	}
}

// writtenWord is the text of a string, or of a word, and where that text stands.
func writtenWord(argument syntax.Expr) (string, text.RenderedSpan) {
	span := argument.Extent()
	switch argument := argument.(type) {
	case *syntax.Name:
		if len(argument.Parts) == 1 {
			return argument.Parts[0].Name, span
		}
	case *syntax.Literal:
		if argument.Kind == syntax.LitWord && span.Len() == len(argument.Text) {
			return argument.Text, span
		}
		if span.Len() == len(argument.Text)+len("''") && argument.Kind != syntax.LitNumber {
			return argument.Text, text.RenderedSpan{Start: span.Start + 1, End: span.End - 1}
		}
	}
	return "", span
}
