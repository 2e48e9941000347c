package lint

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/grain"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkSelfComparisons}) }

func checkSelfComparisons(info *bind.Info) {
	for i := range info.Exprs {
		e := &info.Exprs[i]
		op, isOp := e.Node.(*syntax.Op)
		if e.Clause != dialect.InOn || !isOp || op.Op != "=" || len(op.Args) != 2 || e.Tentative {
			continue
		}
		name, isName := op.Args[1].(*syntax.Name)
		if !isName || !grain.SameText(info.SQL, op.Args[0], name) || info.HasHole(op) || info.Reported(diag.AmbiguousColumn, op) {
			continue
		}
		if use := info.UseOf(name); use != nil && use.Owner == e.Select {
			info.Report(bind.Problem{
				Code: diag.SelfComparison, Severity: diag.Warning, Span: op.Span, Fix: otherSide(info, e.Select, use, name),
				Message: "'" + name.Span.In(info.SQL) + "' is compared with itself, so this matches every row of the other table",
				Help:    "One side should name the other table.",
			})
		}
	}
}

// otherSide changes the name's table to the one other table of the join that is known to have such a column.
func otherSide(info *bind.Info, sel *syntax.Select, use *bind.Use, name *syntax.Name) bind.Fix {
	at := slices.IndexFunc(sel.From, func(join syntax.Join) bool { return join.Span.Contains(name.Span) })
	if at < 0 || len(name.Parts) != 2 {
		return bind.Fix{}
	}
	others := sel.From[at : at+1]
	if use.Table == sel.From[at].Table {
		others = sel.From[:at]
	}
	var found []syntax.Ident
	for _, join := range others {
		if source := info.SourceOf(join.Table); source != nil && source.Lists(use.Ident().Name) {
			found = append(found, grain.Qualifier(join.Table))
		}
	}
	if len(found) != 1 || found[0].Name == "" {
		return bind.Fix{}
	}
	qualifier := info.Dialect.Spell(found[0].Name)
	return bind.Fix{Title: "Change to '" + qualifier + "." + use.Ident().Name + "'", Span: name.Parts[0].Span, NewText: qualifier}
}
