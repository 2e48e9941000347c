package lint

import (
	"fmt"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
)

func init() { register(rule{Query: checkDuplicateColumns}) }

// checkDuplicateColumns reports a result that is to be stored with two columns of one name.
func checkDuplicateColumns(info *bind.Info) {
	if info.Transient {
		return
	}
	output, names := info.Output, info.Dialect.Names
	isDoubtful := func(position int) bool {
		column := output.Column(position)
		return column.Unsure() && output.Table(position) != nil || column.Unknown()
	}
	for repeat, first := range info.Repeats(output) {
		column := output.Column(repeat)
		if isDoubtful(first) || isDoubtful(repeat) || column.RepeatsUpstream(output.Column(first)) {
			continue
		}
		help := "Rename one of them, or leave it out."
		if names.RepeatSeparator != "" {
			help = fmt.Sprintf("The table would call this one '%s%s1'. %s", column.Name(), names.RepeatSeparator, help)
		}
		info.Report(bind.Problem{
			Code: diag.DuplicateColumn, Severity: names.Duplicate, Span: output.Span(repeat), Help: help,
			Message: fmt.Sprintf("The result has two columns named '%s'", column.Name()),
		})
	}
}
