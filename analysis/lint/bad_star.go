package lint

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkStars}) }

// checkStars reports a `*` where one value is needed, and modifiers that contradict each other or leave nothing.
func checkStars(info *bind.Info) {
	if !info.Dialect.Structure.StrictStars {
		return
	}
	for _, e := range info.Exprs {
		if op, isOp := e.Node.(*syntax.Op); isOp && !e.Tentative && slices.Contains(valueOperators, op.Op) {
			refuseStars(info, op.Args...)
		}
	}
	for _, call := range info.Calls {
		if !call.Tentative && (call.Node.Distinct || isListed(call.Node, "sum avg min max")) {
			refuseStars(info, call.Node.Args...)
		}
	}
	for i := range info.Selects {
		if sel := &info.Selects[i]; !sel.Tentative {
			refuseStars(info, sel.Node.Where, sel.Node.Having)
			checkListedStars(info, sel)
		}
	}
}

var valueOperators = []string{"+", "-", "*", "/", "=", "<>", "<", "<=", ">", ">=", syntax.OpIs}

// refuseStars passes over t.*, which some engines read as the table's row.
func refuseStars(info *bind.Info, values ...syntax.Expr) {
	for _, e := range values {
		if star, isStar := e.(*syntax.Star); isStar && !star.Columns && !star.Dynamic && star.Of == nil && len(star.Qualifier) == 0 {
			info.Report(bind.Problem{
				Code: diag.WrongWidth, Severity: diag.Error, Span: star.Span,
				Message: "A * can't stand where one value is needed", Help: "Name a column.",
			})
		}
	}
}

func checkListedStars(info *bind.Info, sel *bind.Select) {
	for _, item := range sel.Node.Items {
		star, isStar := item.Expr.(*syntax.Star)
		if !isStar || len(star.Except)+len(star.Replace) == 0 {
			continue
		}
		checkModifiers(info, star)
		if output := sel.Output(); output.Closed() && output.Len() == 0 {
			info.Report(bind.Problem{Code: diag.WrongWidth, Severity: certainty(output), Span: star.Span, Message: "The * leaves no column to select"})
		}
	}
}

// checkModifiers reports a column that EXCEPT, REPLACE and RENAME name twice between them.
func checkModifiers(info *bind.Info, star *syntax.Star) {
	seen := map[string]bool{}
	note := func(parts ...syntax.Ident) {
		var path []string
		for _, part := range parts {
			path = append(path, strings.ToLower(part.Name))
		}
		key, last := strings.Join(path, "."), parts[len(parts)-1]
		if seen[key] && !last.Hole {
			message := fmt.Sprintf("The modifiers of this * name '%s' twice", last.Name)
			info.Report(bind.Problem{Code: diag.DuplicateName, Severity: diag.Error, Span: last.Span, Message: message})
		}
		seen[key] = true
	}
	for _, name := range star.Except {
		note(name.Parts...)
	}
	for _, item := range star.Replace {
		note(item.Alias)
	}
	for _, item := range star.Rename {
		if name, isName := item.Expr.(*syntax.Name); isName {
			note(name.Parts...)
		}
	}
}
