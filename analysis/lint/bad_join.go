package lint

import (
	"fmt"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkJoins}) }

// checkJoins reports what the special kinds of join can't do.
func checkJoins(info *bind.Info) {
	if info.Dialect.IsUnion() {
		return
	}
	for i := range info.Selects {
		sel := &info.Selects[i]
		for j := range sel.Node.From {
			switch join := &sel.Node.From[j]; {
			case sel.Tentative:
			case join.Asof && join.On != nil && !info.HasHole(sel.Node) && !hasAnyPart(join.On, mayBeInequality):
				info.Report(bind.Problem{
					Code: diag.SQLSyntax, Severity: info.Dialect.Structure.Certainty(), Span: join.On.Extent(),
					Message: "An ASOF join needs an inequality in its condition", Help: "Say which row is the nearest, as in a.at >= b.at.",
				})
			case (join.Kind == syntax.JoinSemi || join.Kind == syntax.JoinAnti) && !info.Dialect.Names.SemiJoinsShowBothSides:
				checkFilterOnly(info, sel, join)
			}
		}
	}
}

func mayBeInequality(node syntax.Node) bool {
	op, isOp := node.(*syntax.Op)
	return isOp && slices.Contains([]string{"<", "<=", ">", ">=", syntax.OpBetween, syntax.OpUnknown}, op.Op)
}

// checkFilterOnly reports a column that is read, after the joins, from the table that a semi or anti join tests.
func checkFilterOnly(info *bind.Info, sel *bind.Select, join *syntax.Join) {
	for _, use := range info.UsesIn(sel) {
		isAfterJoins := use.Select == sel.Node && use.Clause&(dialect.InFrom|dialect.InOn) == 0
		if use.Table != join.Table || !isAfterJoins || use.Tentative || len(use.Parts) < 2 || isFollowed(sel.Node, join) {
			continue
		}
		info.Report(bind.Problem{
			Code: diag.UnknownTable, Severity: info.Dialect.Structure.Certainty(), Span: use.Parts[0].Span,
			Message: fmt.Sprintf("'%s' only filters the rows, so its columns can be read only in its join's condition", use.Parts[0].Name),
			Help:    "Write a LEFT JOIN to read them.",
		})
	}
}

// isFollowed reports whether a table comes after a join. It could take the name that the join's own has given up.
func isFollowed(sel *syntax.Select, join *syntax.Join) bool {
	return join != &sel.From[len(sel.From)-1]
}
