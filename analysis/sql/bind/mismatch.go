package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

const castOneSide = "Cast one of them to the other's type."

// worthReporting reports whether an outcome is a refusal that these values would meet.
func (b *binder) worthReporting(outcome types.Outcome, values ...value) bool {
	if outcome.Verdict != types.No || !b.reporting() {
		return false
	}
	// The name of an open table may be that of one of its columns too.
	if slices.ContainsFunc(values, func(v value) bool { return v.row != nil && !v.row.closed() }) {
		return false
	}
	return !outcome.OnRows || b.catching == 0 && basisOf(values)&types.OnlyNull == 0
}

// reportMismatch reports a refusal for the types of some values.
func (b *binder) reportMismatch(outcome types.Outcome, at text.RenderedSpan, message, help string, values ...value) {
	problem := Problem{Code: diag.TypeMismatch, Severity: diag.Error, Span: at, Message: message, Help: help}
	if outcome.OnRows {
		b.reportFailure(problem, values...)
	} else {
		b.reportAbout(problem, values...)
	}
}

// reportFailure reports a problem that the engine meets only when it computes a value. It is a warning, until
// confirmFailures finds that every row does reach it.
func (b *binder) reportFailure(problem Problem, values ...value) {
	problem.Severity = diag.Warning
	position, basis := len(b.problems), basisOf(values)
	b.reportAbout(problem, values...)
	if len(b.problems) > position && b.conditional == 0 && basis.Certain() && basis&types.OftenNull == 0 {
		marker := b.leaves.New(leaf{failure: int32(position + 1)})
		b.failures = append(b.failures, marker)
		b.push(b.flowOf(marker))
	}
}

// confirmFailures makes errors of the failures whose values the query needs. An engine may leave out the others.
func (b *binder) confirmFailures() {
	for _, marker := range b.failures {
		if marker.output || marker.joined || marker.filtered {
			b.problems[marker.failure-1].Severity = diag.Error
		}
	}
}

// reportAbout reports a problem that rests on the types of some values. It is a warning at most unless all are certain.
func (b *binder) reportAbout(problem Problem, values ...value) {
	for _, v := range values {
		if c := b.columnOf(v); c != nil && c.table == nil && c.defined.Len() > 0 && !problem.Span.Contains(c.defined) {
			message := fmt.Sprintf("'%s' gets the type %s here", c.text, v.typ.Spell(b.Dialect.Types))
			problem.Related = append(problem.Related, Note{Span: c.defined, Message: message})
		}
	}
	if i := slices.IndexFunc(values, func(v value) bool { return !v.basis.Certain() }); i >= 0 {
		problem.Severity = diag.Warning
		problem.Help = strings.TrimSpace(fmt.Sprintf("%s The type of %s %s.", problem.Help, b.subject(values[i]), values[i].basis.Doubt()))
	}
	b.report(problem)
}

// reportOperands reports the operand at a position of a chain, and what the chain has made of those before it.
func (b *binder) reportOperands(outcome types.Outcome, op *syntax.Op, position int, left, right value) {
	before := op.Args[0].Extent().Cover(op.Args[position-1].Extent())
	if position > 1 {
		left.node = &syntax.Bad{At: syntax.At{Span: before}}
	}
	at := op.Span
	if len(op.Args) > 2 {
		at = before.Cover(op.Args[position].Extent())
	}
	message := fmt.Sprintf("Can't apply %s to %s and %s", strings.ToUpper(cmp.Or(op.Word, op.Op)), b.withType(left), b.withType(right))
	b.reportMismatch(outcome, at, message, fmt.Sprintf("Cast one of them to a type that %s takes here.", b.Dialect.Title), left, right)
}

func (b *binder) reportArms(outcome types.Outcome, first, second part) {
	if second.span.Len() == 0 || !b.worthReporting(outcome, first.value, second.value) {
		return
	}
	var values [2]value
	var described [2]string
	for i, p := range [...]part{first, second} {
		values[i] = p.value
		values[i].node = &columnNode{column: p.column}
		described[i] = b.withType(values[i])
	}
	message := fmt.Sprintf("The two sides of %s have no common type: %s and %s", strings.ToUpper(second.operator), described[0], described[1])
	help := castOneSide
	if !first.alike(second.name) {
		help = "Columns are matched by position: check their order, or cast one of them."
	}
	b.reportMismatch(outcome, second.span, message, help, values[:]...)
}

// columnNode stands for a column where a message is about no expression.
type columnNode struct {
	syntax.Bad
	column *column
}

// withType says what a value is, its type, and where that comes from.
func (b *binder) withType(v value) string {
	spelled := cmp.Or(v.typ.Spell(b.Dialect.Types), "NULL")
	return b.subject(v) + " (" + spelled + b.provenance(v, ", ", "") + ")"
}

// subject is a value as it is written.
func (b *binder) subject(v value) string {
	switch node := v.node.(type) {
	case nil:
		return "the value"
	case *columnNode:
		if node.column.text == "" || !isWord(node.column.text) && node.column.node != nil {
			return b.subject(node.column.value)
		}
		return "'" + node.column.text + "'"
	case *syntax.Literal:
		return b.shortText(node)
	}
	return "'" + b.shortText(v.node) + "'"
}

// mostQuoted is the most characters of an expression that a message quotes.
const mostQuoted = 40

func (b *binder) shortText(node syntax.Node) string {
	written := b.text(node.Extent())
	letters := []rune(dialect.SingleSpaced(written[:min(len(written), mostQuoted*16)]))
	if len(letters) > mostQuoted {
		return string(letters[:mostQuoted-1]) + "…"
	}
	return string(letters)
}

// provenance names the upstream table that a value is a column of, between two texts. It is "" for any other value.
func (b *binder) provenance(v value, before, after string) string {
	c := b.columnOf(v)
	if c == nil || len(c.flow) != 1 || c.flow[0].kind > Renamed {
		return ""
	}
	for _, up := range b.tables {
		if up.table.Node != "" && up.table.Node == c.flow[0].node {
			return before + "from " + up.title + after
		}
	}
	return ""
}

// columnOf finds the column that a value reads as it is, or returns nil.
func (b *binder) columnOf(v value) *column {
	switch node := v.node.(type) {
	case *columnNode:
		return node.column
	case *syntax.Name:
		for _, use := range slices.Backward(b.info.Uses) {
			if &use.Parts[0] == &node.Parts[0] {
				return use.Column.column
			}
		}
	}
	return nil
}
