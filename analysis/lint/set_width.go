package lint

import (
	"fmt"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkSetWidths}) }

func checkSetWidths(info *bind.Info) {
	for _, row := range info.Rows {
		if operation, isSetOp := row.Node.(*syntax.SetOp); isSetOp && !row.Tentative {
			checkArms(info, operation)
		}
	}
}

// checkArms compares the arms that match by position with the first one that is closed.
func checkArms(info *bind.Info, operation *syntax.SetOp) {
	var model bind.Row
	hasModel := false
	for _, arm := range operation.Arms {
		if arm.ByName {
			return // What follows depends on the names that it keeps.
		}
		row, isBound := info.RowOf(arm.Body)
		switch {
		case !isBound || !row.Closed():
		case !hasModel:
			model, hasModel = row, true
		case row.Len() != model.Len():
			info.Report(bind.Problem{
				Code: diag.SetWidth, Severity: certainty(model, row), Span: arm.OpSpan, Help: widthHelp(model, row),
				Message: fmt.Sprintf("The two sides of %s differ in their number of columns: %d before it, %d after it",
					strings.ToUpper(arm.Op), model.Len(), row.Len()),
			})
			// If the first arm is the odd one, every other would be reported for one cause.
			return
		}
	}
}

// certainty is the severity of a fault in the columns of some rows.
func certainty(rows ...bind.Row) diag.Severity {
	for _, row := range rows {
		if row.Advisory() {
			return diag.Warning
		}
	}
	return diag.Error
}

func widthHelp(before, after bind.Row) string {
	wide, narrow, side := before, after, "before"
	if after.Len() > before.Len() {
		wide, narrow, side = after, before, "after"
	}
	var extra []string
	for i := range wide.Len() {
		if name := wide.Column(i).Name(); !narrow.Lists(name) {
			extra = append(extra, name)
		}
	}
	if len(extra) != wide.Len()-narrow.Len() {
		return ""
	}
	return fmt.Sprintf("Only the side %s it has %s.", side, bind.List(extra, ", "))
}
