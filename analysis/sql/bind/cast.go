package bind

import (
	"fmt"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

func (b *binder) cast(cast *syntax.Cast, s *scope) value {
	operand := b.castOperand(cast, s)
	b.castFormat(cast.Format, s)
	system := b.Dialect.Types
	// A cast makes a type certain, whatever its operand's rests on.
	result := value{typ: system.FromSyntax(cast.Type), basis: operand.basis & types.Nulls}
	if operand.literal == nullLiteral {
		result.basis |= types.OnlyNull
	}
	if kind := result.typ.Kind(); system.CastsForgetSizes && kind == types.Decimal {
		result.typ = types.Of(kind)
	}
	b.checkTypeSize(cast.Type)
	switch {
	case cast.Form == syntax.CastInterval:
		if cast.Type.Unit == "" {
			b.checkString(operand, result, true)
		}
	case !b.checkTypeName(cast.Type):
		result.basis |= types.Guessed
	case cast.Form == syntax.CastLiteral:
		b.checkString(operand, result, true)
	case cast.Form != syntax.CastConstructor:
		b.checkCast(cast, operand, result)
	}
	return result
}

func (b *binder) castOperand(cast *syntax.Cast, s *scope) value {
	if op, isOp := cast.Expr.(*syntax.Op); isOp && op.Op == syntax.OpArray {
		b.castingArray++
		defer func() { b.castingArray-- }()
		return b.expr(op, s).as(types.Of(types.Array))
	}
	return b.expr(cast.Expr, s)
}

// castFormat binds the format of a cast, if it has one. An AT TIME ZONE after it belongs to the cast, and is no operator.
func (b *binder) castFormat(format syntax.Expr, s *scope) {
	if op, isOp := format.(*syntax.Op); isOp && op.Op == syntax.OpAtTimeZone {
		b.dropOperands(b.operands(op.Args, s))
	} else {
		b.expr(format, s)
	}
}

func (b *binder) checkCast(cast *syntax.Cast, operand, result value) {
	outcome := b.Dialect.Types.Cast(operand.operand(), result.typ)
	family := operand.typ.Family()
	mayBeText := family == types.Textual || family == types.Boolean || family == types.NoFamily
	if !mayBeText && cast.Type != nil && types.HasWord(b.Dialect.Types.OnlyFromText, cast.Type.Name) {
		outcome.Verdict = types.No
	}
	switch {
	case cast.Try && (outcome.OnRows || outcome.Verdict != types.No):
	case operand.node != nil && b.worthReporting(outcome, operand):
		b.reportMismatch(outcome, cast.Span, "Can't cast "+b.withType(operand)+" to "+b.castTarget(cast, result), "", operand)
	case b.conditional > 0 && isSentence(operand):
		// That is how people raise an error of their own where the engine has no function for it.
	case cast.Form != syntax.CastConvert && cast.Span.End-cast.Type.Span.End <= int32(len(" )")): // With no format.
		b.checkString(operand, result, false)
	}
}

// castTarget is a cast's type for a message. One that takes only text is named as written, since other text takes more.
func (b *binder) castTarget(cast *syntax.Cast, result value) string {
	if types.HasWord(b.Dialect.Types.OnlyFromText, cast.Type.Name) {
		return b.shortText(cast.Type)
	}
	return result.typ.Spell(b.Dialect.Types)
}

func isSentence(v value) bool {
	return v.constant != nil && strings.Contains(v.constant.Text, " ") && !strings.ContainsAny(v.constant.Text, "0123456789")
}

// checkStringBeside checks a string that is read as the type of the value beside it, if that is of a family or any.
func (b *binder) checkStringBeside(x, y value, family types.Family) {
	if y.literal != types.StringLiteral {
		x, y = y, x
	}
	if family == types.NoFamily || x.typ.Family() == family {
		b.checkString(y, x, false)
	}
}

// checkString reports a string literal that is no value of another value's type. isTyped says that the type's name
// stands before the string, as in DATE '2024-12-31'.
func (b *binder) checkString(v, target value, isTyped bool) {
	if v.literal != types.StringLiteral || v.constant == nil || v.constant.Next != nil || target.typ.Kind() == types.Text {
		return
	}
	system := b.Dialect.Types
	if !system.Misreads(v.constant.Text, target.typ) || hasHole(v.constant.Text) || b.catching > 0 && system.Strings.Bad != types.RefusedAtOnce {
		return
	}
	if system.Strings.OnlyInCasts && target.node != nil {
		return
	}
	problem := Problem{
		Code: diag.TypeMismatch, Severity: diag.Warning, Span: v.constant.Span,
		Message: fmt.Sprintf("%s is not a valid %s", b.shortText(v.constant), target.typ.Spell(system)),
	}
	if target.node != nil {
		problem.Message += ", the type of " + b.subject(target) + b.provenance(target, " (", ")")
	}
	isCast := target.node == nil && !isTyped
	if target.node != nil && target.basis&types.OnlyNull != 0 {
		target.basis |= types.OftenNull // Beside a NULL, the engine need not read the string.
	}
	switch reading := system.Strings; {
	case reading.Bad == types.FailsOnRows, isCast && reading.CastsFailOnRows:
		b.reportFailure(problem, target)
		return
	case reading.Bad == types.RefusedAtOnce, isTyped && reading.TypedAreChecked:
		problem.Severity = diag.Error
	}
	b.reportAbout(problem, target)
}
