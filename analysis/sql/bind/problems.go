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
	severity := diag.Error
	// Some engines show the table that a semi join tests.
	isInTested := func(src *source) bool { return src.filterOnly && src.alike(n) != nil }
	if s != nil && b.Dialect.IsUnion() && slices.ContainsFunc(b.enclosingSelect(s).frame.sources, isInTested) {
		severity = diag.Warning
	}
	meant := b.reportMissing(id, sources, s, severity)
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
		message = fmt.Sprintf("Unknown column '%s' in %s (columns: %s)", id.Name, List(titles, " or "), List(columns, ", "))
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
		return fmt.Sprintf("'%s' is an alias in this select, which %s doesn't let you use here. Define it in a CTE first.",
			n.text, b.Dialect.Title)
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
		message += fmt.Sprintf(" (in scope: %s)", List(names, ", "))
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
	mayBeOutOfSight := s.clause == dialect.InOn && s.frame.commas
	if first.unsure || second.unsure || mayBeOutOfSight || s.frame.hiddenSources != nil {
		return
	}
	if first.source == second.source && b.names.RepeatsAreOneColumn && slices.Equal(first.flow, second.flow) {
		return
	}
	if first.source == second.source && !b.isNewRepeat(first.column, second.column) {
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
		problem.Message = fmt.Sprintf("Column '%s' is ambiguous: it is in %s and in %s",
			id.Name, label(first.source), label(second.source))
		problem.Help = "Put its table's name before it."
	}
	b.report(problem)
}

// isNewRepeat reports whether two columns of one name in one table have yet to be reported, here or upstream.
func (b *binder) isNewRepeat(first, second *column) bool {
	if (Value{first}).RepeatsUpstream(Value{second}) || second.repeatReported {
		return false
	}
	second.repeatReported = b.reporting()
	return true
}

// reportTwinAlias reports a qualified column that two tables of that alias have.
func (b *binder) reportTwinAlias(id syntax.Ident, s *scope, first found) {
	if s.frame.merges || b.Dialect.Structure.UniqueAliases {
		return
	}
	for _, twin := range s.inSight() {
		// Tables of two schemas may share a name, and are then told apart by the schema.
		mayDiffer := (!twin.aliased || !first.source.aliased) && twin.relation != first.source.relation
		if twin == first.source || mayDiffer || !b.sameTable(twin.name, first.source.name) {
			continue
		}
		if c := b.listed(twin.relation, nameOf(id)); c != nil && !c.unsure && !first.unsure && b.names.Ambiguous != 0 {
			b.report(Problem{
				Code: diag.AmbiguousColumn, Severity: max(b.names.Ambiguous, b.Dialect.Structure.Certainty()), Span: id.Span,
				Message: fmt.Sprintf("Column '%s' is ambiguous: two tables are called '%s'", id.Name, twin.name.text),
				Help:    "Give one of them another alias.",
			})
		}
	}
}

func hasStop(origins flow, why *stop) bool {
	return slices.ContainsFunc(origins, func(o origin) bool { return o.stop != nil && *o.stop == *why })
}

// List writes names for a message, and leaves out those past the first few.
func List(names []string, separator string) string {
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
