package lint

import (
	"fmt"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

func init() { register(rule{Query: checkDatePartMisfits}) }

// checkDatePartMisfits reports a date part that a function takes, but not for values of this type.
func checkDatePartMisfits(info *bind.Info) {
	for _, misfit := range info.Dialect.Types.DateParts.Misfits {
		for _, call := range info.Calls {
			if !call.Tentative && isListed(call.Node, misfit.Functions) {
				checkMisfit(info, call.Node, misfit)
			}
		}
	}
}

// checkMisfit looks at a call whose arguments are a part, numbers, and values that are all of the misfit's kind.
func checkMisfit(info *bind.Info, call *syntax.Call, misfit types.PartMisfit) {
	var part, value syntax.Expr
	word := ""
	for _, argument := range call.Args {
		written := partIn(info, argument)
		switch t := info.TypeOf(argument); {
		case part == nil && types.HasWord(misfit.Parts, written):
			part, word = argument, written
		case t.Kind() == misfit.Kind:
			value = argument
		case !t.IsNumber():
			return
		}
	}
	if part != nil && value != nil {
		typed := info.TypedExpr(value)
		info.ReportAbout(bind.Problem{
			Code: diag.WrongArguments, Severity: diag.Error, Span: part.Extent(), Help: misfit.Instead,
			Message: fmt.Sprintf("'%s' does not take %s for %s", call.Func.Name, strings.ToUpper(word), info.Describe(typed)),
		}, typed)
	}
}

// partIn is the date part that an argument may name: a word, a string, or the unit of an interval.
func partIn(info *bind.Info, argument syntax.Expr) string {
	switch argument := argument.(type) {
	case *syntax.Cast:
		if argument.Form == syntax.CastInterval && argument.Type.ToUnit == "" {
			return argument.Type.Unit
		}
	case *syntax.Name:
		if info.UseOf(argument) != nil {
			return ""
		}
	}
	word, _ := writtenWord(argument)
	return word
}
