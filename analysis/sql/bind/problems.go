package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

const (
	// MaxProblems is the most problems of one severity reported for one query.
	MaxProblems = 200
	// mostListed is the most names that a message lists.
	mostListed = 12
)

func (b *binder) reporting() bool {
	return b.quiet == 0 && b.counts[diag.Error] < MaxProblems && len(b.Tree.Errors) == 0
}

func (b *binder) report(p Problem) {
	again := func(q Problem) bool { return q.Span == p.Span && q.Code == p.Code }
	if b.reporting() && p.Severity != 0 && b.counts[p.Severity] < MaxProblems && !slices.ContainsFunc(b.problems, again) {
		b.counts[p.Severity]++
		b.problems = append(b.problems, p)
	}
}

// missing reports a name that no table has, and returns what stands in for it.
func (b *binder) missing(id syntax.Ident, sources []*source, s *scope) found {
	n := nameOf(id)
	for _, src := range sources {
		if c := src.alike(n); c != nil {
			b.reportMissing(id, sources, s, b.names.WrongCase)
			return found{column: c, source: src}
		}
		// The names that engines make up for expressions are known only roughly.
		if !isWord(n.text) && slices.ContainsFunc(src.slots, func(c slot) bool { return strings.ContainsAny(c.text, "(:[") }) {
			return found{column: b.unknownColumn(n, dynamicStop)}
		}
	}
	meant := b.reportMissing(id, sources, s, diag.Error)
	return found{column: b.unknownColumn(n, unknownStop), meant: newName(strings.Trim(meant, "\"`"), false)}
}

// reportMissing reports an unknown column, and returns the name that it probably misspells.
func (b *binder) reportMissing(id syntax.Ident, sources []*source, s *scope, severity diag.Severity) string {
	severity, help := cmp.Or(severity, diag.Error), ""
	if slices.ContainsFunc(sources, func(src *source) bool { return src.advisory }) {
		severity, help = diag.Warning, "The columns come from a catalog or an earlier build, which may be out of date."
	}
	if !b.reporting() || b.counts[severity] >= MaxProblems {
		return ""
	}
	var titles, columns []string
	for _, src := range sources {
		titles = append(titles, src.describe())
		for _, c := range src.slots {
			columns = append(columns, b.spell(c.name))
		}
	}
	titles, columns = distinct(titles), distinct(columns)
	message := fmt.Sprintf("Unknown column '%s': the select reads no table", id.Name)
	if len(titles) > 0 {
		message = fmt.Sprintf("Unknown column '%s' in %s (columns: %s)", id.Name, list(titles, " or "), list(columns, ", "))
	}
	if s != nil {
		columns = append(columns, b.visibleAliases(s)...)
		help = cmp.Or(help, b.aliasHelp(s, nameOf(id)))
	}
	b.report(Problem{
		Code: diag.UnknownColumn, Severity: severity, Span: id.Span, Message: message, Help: help,
		Name: strings.Clone(id.Name), Candidates: cloned(columns),
	})
	meant, _ := diag.Closest(id.Name, slices.Values(columns))
	return meant
}

func (src *source) describe() string {
	if src.cte != nil {
		return "'" + src.cte.text + "'"
	}
	return cmp.Or(src.title, "the join")
}

func (b *binder) visibleAliases(s *scope) []string {
	var names []string
	s = b.enclosingSelect(s)
	for i := range s.frame.aliases {
		if a := &s.frame.aliases[i]; a.explicit && !a.binding && b.seesAliases(s) && b.seesAliasAt(s, i) {
			names = append(names, b.spell(a.name))
		}
	}
	return names
}

func (b *binder) aliasHelp(s *scope, n name) string {
	f := b.enclosingSelect(s).frame
	if slices.ContainsFunc(f.aliases, func(a alias) bool { return a.explicit && !a.binding && a.alike(n) }) {
		return fmt.Sprintf("'%s' is an alias in this select, which %s doesn't let you use here. Define it in a CTE first.", n.text, b.Dialect.Title)
	}
	return ""
}

func (b *binder) reportUnknownTable(id syntax.Ident, s *scope) {
	if !b.reporting() {
		return
	}
	var names, columns []string
	severity, help := diag.Error, ""
	for _, src := range b.offered(s) {
		if src.name.text != "" {
			names = append(names, b.Dialect.Spell(src.name.text))
		}
		if src.advisory && b.names.DottedFields {
			severity = diag.Warning
		}
		for _, c := range src.slots {
			if b.names.DottedFields && mayHaveFields(c.typ) {
				columns = append(columns, b.spell(c.name))
			}
		}
		if src.aliased && strings.EqualFold(src.describe(), "'"+id.Name+"'") {
			help = fmt.Sprintf("It has the alias '%s' here.", src.name.text)
		}
	}
	message := fmt.Sprintf("Unknown table '%s'", id.Name)
	if names = distinct(names); len(names) > 0 {
		message += fmt.Sprintf(" (in scope: %s)", list(names, ", "))
	}
	b.report(Problem{
		Code: diag.UnknownTable, Severity: severity, Span: id.Span, Message: message, Help: help,
		Name: strings.Clone(id.Name), Candidates: cloned(append(names, columns...)),
	})
}

func (b *binder) reportTakenKey(id syntax.Ident) {
	b.report(Problem{
		Code: diag.UnknownColumn, Severity: diag.Error, Span: id.Span, Help: "Leave out the table's name.",
		Message: fmt.Sprintf("Column '%s' is a key of USING, so in %s it belongs to neither table", id.Name, b.Dialect.Title),
	})
}

func (b *binder) reportAmbiguous(id syntax.Ident, s *scope, first, second found) {
	// A comma may keep the tables before it out of a join's condition.
	if first.unsure || second.unsure || s.clause == dialect.InOn && s.frame.commas || s.frame.hiddenSources != nil {
		return
	}
	if first.source == second.source && b.names.RepeatsAreOneColumn && slices.Equal(first.flow, second.flow) {
		return
	}
	problem := Problem{Code: diag.AmbiguousColumn, Severity: b.names.Ambiguous, Span: id.Span}
	if first.source == second.source {
		problem.Message = fmt.Sprintf("Column '%s' is ambiguous: %s has two of that name", id.Name, first.source.describe())
		problem.Help = "Give one of them another name."
	} else {
		label := func(src *source) string {
			if src.name.text == "" {
				return src.describe()
			}
			return "'" + src.name.text + "'"
		}
		problem.Message = fmt.Sprintf("Column '%s' is ambiguous: it is in %s and in %s", id.Name, label(first.source), label(second.source))
		problem.Help = "Put its table's name before it."
	}
	b.report(problem)
}

func (b *binder) checkDuplicates(output *relation) {
	for i := b.firstRepeat(output, 0); i >= 0 && b.reporting(); i = b.firstRepeat(output, i+1) {
		repeat := output.slots[i]
		first := output.slots[b.find(output, repeat.name, -1)]
		if repeat.yields || first.unsure && first.source != nil || repeat.unsure && repeat.source != nil || hasStop(first.flow, unknownStop) ||
			hasStop(repeat.flow, unknownStop) {
			continue
		}
		help := "Rename one of them, or leave it out."
		if b.names.RepeatSeparator != "" {
			help = fmt.Sprintf("The table would call this one '%s%s1'. %s", repeat.text, b.names.RepeatSeparator, help)
		}
		b.report(Problem{
			Code: diag.DuplicateColumn, Severity: b.names.Duplicate, Span: repeat.span, Help: help,
			Message: fmt.Sprintf("The result has two columns named '%s'", repeat.text),
		})
	}
}

func hasStop(origins flow, why *stop) bool {
	return slices.ContainsFunc(origins, func(o origin) bool { return o.stop != nil && *o.stop == *why })
}

// checkWidths compares the arms of a set operation with the first one that is closed.
func (b *binder) checkWidths(written []syntax.Arm, arms []*relation) {
	model := slices.IndexFunc(arms, (*relation).closed)
	if model < 0 {
		return
	}
	for i := model + 1; i < len(arms); i++ {
		want, got := arms[model], arms[i]
		if !got.closed() || len(got.slots) == len(want.slots) {
			continue
		}
		severity := diag.Error
		if want.advisory || got.advisory {
			severity = diag.Warning
		}
		b.report(Problem{
			Code: diag.SetWidth, Severity: severity, Span: written[i].OpSpan, Help: b.widthHelp(want, got),
			Message: fmt.Sprintf("The two sides of %s differ in their number of columns: %d before it, %d after it",
				strings.ToUpper(written[i].Op), len(want.slots), len(got.slots)),
		})
		// If the first arm is the odd one, every other would be reported for one cause.
		return
	}
}

func (b *binder) widthHelp(before, after *relation) string {
	wide, narrow, side := before, after, "before"
	if len(after.slots) > len(before.slots) {
		wide, narrow, side = after, before, "after"
	}
	var extra []string
	for _, s := range wide.slots {
		if narrow.alike(s.name) == nil {
			extra = append(extra, s.text)
		}
	}
	if len(extra) != len(wide.slots)-len(narrow.slots) {
		return ""
	}
	return fmt.Sprintf("Only the side %s it has %s.", side, list(extra, ", "))
}

// reportUnused reports a CTE that nothing reads or, if a table's name looks like a slip for it, that name.
func (b *binder) reportUnused(c *cte) {
	if !b.reporting() || b.counts[diag.Hint]+b.counts[diag.Warning] >= MaxProblems {
		return
	}
	for _, other := range b.bareTables {
		_, near := diag.Closest(other.Name, slices.Values([]string{c.text}))
		if near && c.with.query.Span.Contains(other.Span) && other.Span.Start >= c.Span.End {
			b.report(Problem{
				Code: diag.UnknownTable, Severity: diag.Warning, Span: other.Span,
				Message: fmt.Sprintf("No CTE is named '%s'", other.Name),
				Name:    strings.Clone(other.Name), Candidates: cloned([]string{b.Dialect.Spell(c.text)}),
			})
			return
		}
	}
	b.report(Problem{Code: diag.UnusedCTE, Severity: diag.Hint, Span: c.Name.Span, Message: fmt.Sprintf("CTE '%s' is never used", c.text)})
}

func list(names []string, separator string) string {
	if len(names) <= mostListed {
		return strings.Join(names, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:mostListed], ", "), len(names)-mostListed)
}

func distinct(names []string) []string {
	seen := make(map[string]bool, len(names))
	return slices.DeleteFunc(names, func(n string) bool {
		again := seen[n]
		seen[n] = true
		return again
	})
}

// cloned frees names from the SQL that they were cut from.
func cloned(names []string) []string {
	for i, n := range names {
		names[i] = strings.Clone(n)
	}
	return names
}

func hasHole(written string) bool {
	_, found := text.FindHole(written)
	return found
}
