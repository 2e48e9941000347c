package bind

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// checkTypeName reports the names in a type that the engine lacks, and says whether it has them all.
func (b *binder) checkTypeName(written *syntax.Type) (known bool) {
	if written == nil || written.Hole {
		return true
	}
	known = b.Dialect.Types.HasName(written.Name)
	if !known {
		b.reportUnknownType(written)
	} else if exact, differs := b.Dialect.Types.Recased(written.Written); differs {
		b.reportMiscasedType(written, exact)
	}
	for _, part := range written.Elems {
		known = b.checkTypeName(part) && known
	}
	return known
}

// checkTypeSize reports digits that no decimal has, and text with no length where the engine needs one.
func (b *binder) checkTypeSize(written *syntax.Type) {
	system := b.Dialect.Types
	if written == nil || written.Hole || !system.HasName(written.Name) {
		return
	}
	problem := Problem{Code: diag.UnknownType, Severity: diag.Error, Span: written.Span}
	if len(written.Params) == 0 {
		if types.HasWord(system.NeedLength, written.Name) && !strings.Contains(b.text(written.Span), "(") {
			problem.Message = fmt.Sprintf("%s needs a length in %s", strings.ToUpper(written.Name), b.Dialect.Title)
			problem.Help = fmt.Sprintf("Write %s for text of any length.", types.Of(types.Text).Spell(system))
			b.report(problem)
		}
		return
	}
	precision, err := strconv.Atoi(written.Params[0])
	if err != nil || system.MostDigits == 0 || system.FromSyntax(written).Kind() != types.Decimal {
		return
	}
	scale, _ := strconv.Atoi(written.Params[len(written.Params)-1])
	switch {
	case precision > system.MostDigits:
		problem.Message = fmt.Sprintf("A decimal has at most %d digits in %s", system.MostDigits, b.Dialect.Title)
	case scale > precision:
		problem.Message = fmt.Sprintf("A decimal of %d digits can't have %d of them after the point", precision, scale)
		problem.Help = "The first number counts all the digits, and the second those after the point."
	default:
		return
	}
	b.report(problem)
}

func (b *binder) reportMiscasedType(written *syntax.Type, exact string) {
	at := b.nameIn(written)
	b.report(Problem{
		Code: diag.UnknownType, Severity: diag.Error, Span: at, Fix: Fix{Title: "Change to " + exact, Span: at, NewText: exact},
		Message: fmt.Sprintf("%s has no type '%s' in that letter case. It is written %s", b.Dialect.Title, written.Written, exact),
	})
}

// nameIn is the place of a type's name, before which the name of a field may stand.
func (b *binder) nameIn(written *syntax.Type) text.RenderedSpan {
	at := written.Span
	head, _, _ := strings.Cut(b.text(at), "(")
	if start := strings.LastIndex(strings.ToLower(head), written.Name); start >= 0 && len(strings.ToLower(head)) == len(head) {
		at.Start += int32(start)
		at.End = at.Start + int32(len(written.Name))
	}
	return at
}

func (b *binder) reportUnknownType(written *syntax.Type) {
	system, asWritten := b.Dialect.Types, b.text(written.Span)
	hasSchema := strings.Contains(asWritten, ".")
	if !b.reporting() || hasSchema {
		return
	}
	problem := Problem{
		Code: diag.UnknownType, Severity: diag.Warning, Span: b.nameIn(written),
		Message: fmt.Sprintf("%s has no type '%s'", b.Dialect.Title, written.Name),
	}
	_, isSlip := diag.Closest(written.Name, system.AllNames())
	ownName, isForeign := system.Translate(written.Name)
	if isForeign {
		if name := b.text(problem.Span); name != strings.ToUpper(name) && ownName == strings.ToUpper(ownName) {
			ownName = strings.ToLower(ownName)
		}
		problem.Help = fmt.Sprintf("Here it is written %s.", ownName)
		problem.Fix = Fix{Title: "Change to " + ownName, Span: problem.Span, NewText: ownName}
	} else {
		problem.Name, problem.Candidates = strings.Clone(written.Name), slices.Sorted(system.AllNames())
	}
	// Any other name may be that of a type that a later version has added.
	if !system.UserTypes && (isForeign || isSlip) {
		problem.Severity = diag.Error
	}
	b.report(problem)
}
