package lint

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Rows: checkNullableNotIns}) }

func checkNullableNotIns(rows *grain.Result) {
	for i := range rows.Exprs {
		op, isOp := rows.Exprs[i].Node.(*syntax.Op)
		if !isOp || op.Op != syntax.OpIn || !op.Not || len(op.Args) != 2 || rows.Exprs[i].Tentative {
			continue
		}
		query, isQuery := op.Args[1].(*syntax.Query)
		if !isQuery {
			continue
		}
		row, found := rows.RowOf(query)
		if !found || row.Len() != 1 {
			continue
		}
		column, known := row.Column(0).Name(), rows.OfQuery(query)
		isPadded := func(part facts.Part) bool { return part.Padded && part.Has(column, true) }
		if slices.ContainsFunc(known.Parts, isPadded) && !known.NotNull.Has(column) {
			rows.Report(bind.Problem{
				Code: diag.NullableNotIn, Severity: diag.Warning, Span: row.Span(0),
				Message: "'" + column + "' comes from the outer side of a join, so it can be null, and one null makes NOT IN true for no row",
				Help:    "Write NOT EXISTS, or add 'where " + column + " is not null' to the subquery.",
			})
		}
	}
}
