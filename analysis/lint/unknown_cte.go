package lint

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkCTEs}) }

// checkCTEs reports a table's name that is probably meant for a CTE, and any other CTE that nothing reads.
// The first is a warning, since the warehouse may have a table of that name.
func checkCTEs(info *bind.Info) {
	var meant []*syntax.CTE
	tried := 0
	for _, source := range info.Sources {
		table, isName := source.Node.(*syntax.TableName)
		if !isName || table.File || source.Table == nil || len(bind.HardCodedName(source.Table.Node)) != 1 {
			continue
		}
		if cte := reportMeantCTE(info, table.Parts[0]); cte != nil {
			meant = append(meant, cte)
		}
		// Each name is compared with every CTE, so there is a bound on them.
		if tried++; tried >= bind.MaxProblems {
			break
		}
	}
	if info.Tree.Holes {
		return
	}
	for _, cte := range info.CTEs {
		name := cte.Node.Name
		if !cte.Used && !cte.Tentative && !slices.Contains(meant, cte.Node) && !info.Reported(diag.DuplicateName, cte.In) {
			info.Report(bind.Problem{
				Code: diag.UnusedCTE, Severity: diag.Hint, Span: name.Span, Message: fmt.Sprintf("CTE '%s' is never used", name.Name),
			})
		}
	}
}

// reportMeantCTE returns the CTE that a hard-coded name is probably meant for, if there is one.
func reportMeantCTE(info *bind.Info, written syntax.Ident) *syntax.CTE {
	problem := bind.Problem{Code: diag.UnknownTable, Severity: diag.Warning, Span: written.Span}
	for _, cte := range info.CTEs {
		name, isSame := cte.Node.Name, info.SameTable(cte.Node.Name, written)
		switch {
		case !cte.In.Span.Contains(written.Span):
			continue
		case isSame && written.Span.End <= name.Span.Start && !cte.Used:
			problem.Message, problem.Help = fmt.Sprintf("The CTE '%s' is defined only later", name.Name), "Move it up."
		case isSame && isInLaterArm(cte.Node, written):
			problem.Message, problem.Help = fmt.Sprintf("The CTE '%s' can't read itself", name.Name), "Write WITH RECURSIVE."
		case written.Span.Start >= cte.Node.Span.End && isSlipForCTE(written.Name, cte):
			problem.Message = fmt.Sprintf("No CTE is named '%s'", written.Name)
			problem.Name, problem.Candidates = strings.Clone(written.Name), []string{strings.Clone(info.Dialect.Spell(name.Name))}
		default:
			continue
		}
		info.Report(problem)
		return cte.Node
	}
	return nil
}

// isSlipForCTE asks for a closer match where the CTE is read elsewhere.
func isSlipForCTE(written string, cte bind.NamedQuery) bool {
	if cte.Used {
		return isSlip(written, cte.Node.Name.Name)
	}
	_, near := diag.Closest(written, slices.Values([]string{cte.Node.Name.Name}))
	return near
}

// isInLaterArm reports whether a name stands where a recursive CTE would read itself.
func isInLaterArm(cte *syntax.CTE, name syntax.Ident) bool {
	if cte.Query == nil {
		return false
	}
	union, isSetOp := cte.Query.Body.(*syntax.SetOp)
	return isSetOp && union.Span.Contains(name.Span) && !union.Arms[0].Body.Extent().Contains(name.Span)
}
