package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
)

func init() { register(rule{Query: checkUnlistedColumns}) }

// checkUnlistedColumns reports a column that a source's YAML does not list, and that looks like a slip for one that it
// does. YAML may list only some columns, so any other name is taken on trust.
func checkUnlistedColumns(info *bind.Info) {
	var seen map[bind.Value]string
	for i := range info.Uses {
		use := &info.Uses[i]
		table := use.Column.Table()
		isOpenSource := table != nil && table.Documented && !table.Closed
		if !isOpenSource || use.Tentative || use.Column.Listed() {
			continue
		}
		meant, known := seen[use.Column]
		if !known {
			if seen == nil {
				seen = map[bind.Value]string{}
			}
			meant = slipIn(info, table, use.Column.Name())
			seen[use.Column] = meant
		}
		if meant != "" && !info.MayBeOther(use) {
			name := use.Ident()
			info.Report(bind.Problem{
				Code: diag.UnknownColumn, Severity: diag.Warning, Span: name.Span,
				Message: fmt.Sprintf("The YAML of '%s' lists no column '%s'", table.Name, name.Name),
				Help:    "One of the two may be misspelt. If the table has both, list this one too.",
				Name:    strings.Clone(name.Name), Candidates: []string{info.Dialect.Spell(meant)},
			})
		}
	}
}

// slipIn finds the listed column that a name probably means. One that the query reads as well is another column.
func slipIn(info *bind.Info, table *bind.Table, name string) string {
	for _, listed := range table.Columns {
		isRead := func(use bind.Use) bool { return use.Column.Table() == table && use.Column.Name() == listed.Name }
		if isSlip(name, listed.Name) && !slices.ContainsFunc(info.Uses, isRead) {
			return listed.Name
		}
	}
	return ""
}

// shortestSlip keeps out names such as lat and lag, which differ by a letter on purpose.
const shortestSlip = 4

// isSlip reports whether a name is another with one letter added, dropped or changed, or with two letters swapped.
func isSlip(written, listed string) bool {
	if max(len(written), len(listed))-min(len(written), len(listed)) > 1 || len(listed) < shortestSlip {
		return false
	}
	written = strings.ToLower(written)
	difference := diag.DifferenceOf(written, strings.ToLower(listed))
	start, x, y := difference.Start, difference.Written, difference.Meant
	if x == y || !difference.IsSlip() {
		return false
	}
	// Columns often come in series: line1 and line2, pos_x and pos_y, id and _id.
	isWholeWord := (start == 0 || written[start-1] == '_') && (start+len(x) == len(written) || written[start+len(x)] == '_')
	hasLeadingMark := start == 0 && x+y == "_"
	isInSeries := strings.ContainsFunc(x+y, unicode.IsDigit) || isWholeWord && x != "" || hasLeadingMark
	// A table may well have one signer beside its signers.
	isSingular := x == "" && y == "s" && start == len(written) && !strings.ContainsAny(written[start-1:], "siu")
	return !isInSeries && !isSingular
}
