package lint

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

func init() { register(rule{Query: checkNullComparisons}) }

// checkNullComparisons looks only at a NULL that is typed out. One that a template writes often switches a filter off.
func checkNullComparisons(info *bind.Info) {
	warn := func(at text.RenderedSpan, message, help string, fix bind.Fix) {
		info.Report(bind.Problem{
			Code: diag.NullComparison, Severity: diag.Warning, Span: at, Message: message, Help: help, Fix: fix, OnlyIfWritten: true,
		})
	}
	for i := range info.Exprs {
		switch e := &info.Exprs[i]; node := e.Node.(type) {
		case *syntax.Case:
			if at := slices.IndexFunc(node.When, isNull); at >= 0 && node.Operand != nil && !e.Tentative {
				warn(node.When[at].Extent(), "WHEN NULL never matches, not even a null", "Write CASE WHEN x IS NULL.", bind.Fix{})
			}
		case *syntax.Op:
			at := slices.IndexFunc(node.Args, isNull)
			switch {
			case at < 0 || e.Tentative:
			case node.Op == syntax.OpIn && node.Not && at > 0:
				warn(node.Args[at].Extent(), "NOT IN is never true when its list has a NULL", "Take it out of the list. A null on the left fails anyway.", bind.Fix{})
			case (node.Op == "=" || node.Op == "<>") && len(node.Args) == 2 && !isLiteral(node.Args[1-at]) && !mayNameColumn(info, e):
				test := map[string]string{"=": "is null", "<>": "is not null"}[node.Op]
				warn(node.OpSpan.Cover(node.Args[at].Extent()), "A comparison with NULL is never true, not even for a null", "Write '"+test+"'.", nullTest(info, node, at, test))
			}
		}
	}
}

func isNull(e syntax.Expr) bool { return isLiteral(e) && e.(*syntax.Literal).Kind == syntax.LitNull }

func isLiteral(e syntax.Expr) bool { _, is := e.(*syntax.Literal); return is }

// mayNameColumn reports whether a = NULL is a whole select item, which in some engine is a null named a.
func mayNameColumn(info *bind.Info, e *bind.Expr) bool {
	isItem := func(item syntax.Item) bool { return item.Expr == e.Node && item.Alias.Name == "" }
	return info.Dialect.Names.EqualsMayAlias && e.Select != nil && slices.ContainsFunc(e.Select.Items, isItem)
}

func nullTest(info *bind.Info, op *syntax.Op, nullAt int, test string) bind.Fix {
	null := op.Args[nullAt].(*syntax.Literal)
	if null.Text == "NULL" {
		test = strings.ToUpper(test)
	}
	fix := bind.Fix{Title: "Change to '" + test + "'", Span: text.RenderedSpan{Start: op.OpSpan.Start, End: op.Span.End}, NewText: test}
	if name, isName := op.Args[1].(*syntax.Name); isName {
		fix.Span, fix.NewText = op.Span, name.Span.In(info.SQL)+" "+test
	} else if nullAt == 0 {
		return bind.Fix{}
	} else if before := info.SQL[op.OpSpan.Start-1]; before > ' ' {
		fix.NewText = " " + test
	}
	return fix
}
