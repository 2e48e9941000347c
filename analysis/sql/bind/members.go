package bind

import (
	"fmt"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// memberValue is the value of a field that is taken by its name, for types.OpMember or types.OpPath.
func (b *binder) memberValue(operation string, of value, id syntax.Ident) value {
	if id.Hole {
		return value{}
	}
	if t, found := of.typ.Field(id.Name); found {
		return of.as(t)
	}
	if of.typ.HasFields() {
		b.reportUnknownField(of, id)
		return value{}
	}
	if isColonPath(of.node) {
		operation = types.OpPath
	}
	outcome := b.Dialect.Types.Resolve(operation, of.operand(), types.Operand{})
	if b.worthReporting(outcome, of) && !b.Dialect.Types.IsSubcolumn(id.Name) {
		problem := Problem{
			Code: diag.UnknownField, Severity: diag.Error, Span: id.Span,
			Message: fmt.Sprintf("Unknown field '%s': %s has no fields", id.Name, b.withType(of)),
		}
		if _, isName := of.node.(*columnNode); isName && b.names.DottedColumns {
			problem.Severity = diag.Warning // The two words may be the name of one column.
		}
		b.reportAbout(problem, of)
	}
	if !outcome.Type.Known() && of.typ.Kind() == types.Map {
		return of.as(of.typ.Element())
	}
	return of.as(outcome.Type)
}

// isColonPath reports whether an expression ends in a path that a colon starts, as a:b[0].c does. All its steps are taken
// inside the document, whatever type the result has.
func isColonPath(e syntax.Expr) bool {
	for range longestPath {
		switch step := e.(type) {
		case *syntax.Field:
			if step.Path {
				return true
			}
			e = step.Expr
		case *syntax.Op:
			if step.Op != syntax.OpIndex && step.Op != syntax.OpSlice {
				return false
			}
			e = step.Args[0]
		default:
			return false
		}
	}
	return true
}

func (b *binder) reportUnknownField(of value, id syntax.Ident) {
	var fields []string
	for field := range of.typ.Fields() {
		// Engines have names of their own for fields that have none, and take some by their number.
		if field.Name == "" || strings.Contains(field.Name, ".") {
			return
		}
		fields = append(fields, b.Dialect.Spell(field.Name))
	}
	if !b.reporting() || !isWord(id.Name) || hasHole(id.Name) || b.Dialect.Types.IsSubcolumn(id.Name) {
		return
	}
	if of.row != nil && of.row.advisory {
		of.basis |= types.FromCatalog
	}
	b.reportAbout(Problem{
		Code: diag.UnknownField, Severity: diag.Error, Span: id.Span, Name: strings.Clone(id.Name), Candidates: cloned(fields),
		Message: fmt.Sprintf("Unknown field '%s' in %s (fields: %s)", id.Name, b.subject(of), List(fields, ", ")),
	}, of)
}

// element is the value of of[index].
func (b *binder) element(op *syntax.Op, args []value) value {
	of, index := args[0], args[len(args)-1]
	system := b.Dialect.Types
	if inner, isOp := of.node.(*syntax.Op); isOp && inner.Op == syntax.OpIndex && system.FlatArrays && of.typ.Family() != types.NoFamily {
		return of.as(of.typ) // a[1][2] is one element of an array of two dimensions.
	}
	if isColonPath(of.node) {
		return of.as(of.typ)
	}
	if key := index.constant; of.typ.HasFields() && index.literal == types.StringLiteral && key != nil {
		return b.memberValue(types.OpMember, of, syntax.Ident{Name: key.Text, Span: key.Span})
	}
	outcome := system.Resolve(syntax.OpIndex, of.operand(), index.operand())
	if of.typ.Kind() == types.Map && index.literal == types.NotLiteral {
		outcome = system.Common(types.Operand{Type: of.typ.Key()}, index.operand())
	}
	isZero := index.literal == types.NumberLiteral && (index.negative || index.constant.Text == "0")
	switch {
	case b.worthReporting(outcome, of, index):
		b.reportMismatch(outcome, op.Span, "Can't index "+b.withType(of)+" with "+b.withType(index), "", of, index)
		return value{}
	case of.typ.Kind() == types.Array && isZero && system.RefusesIndexZero:
		message := fmt.Sprintf("The elements of %s are counted from 1", b.subject(of))
		b.reportMismatch(types.Outcome{OnRows: true}, index.node.Extent(), message, "", of)
	}
	if of.typ.Kind() == types.Array && index.typ.Family() == types.Nested {
		return value{} // Some engines take several elements at once.
	}
	if element := b.elementOf(of); of.typ.Family() == types.Nested && element.typ.Known() {
		return element
	}
	return of.as(outcome.Type)
}

// elementOf is the value of any element of an array or a map.
func (b *binder) elementOf(of value) value {
	element := of.as(of.typ.Element())
	if of.typ.Kind() == types.Array {
		element.row, element.rowKind = of.row, of.rowKind
	}
	if !element.typ.Known() && of.typ.Kind() != types.Text {
		position := types.Operand{Type: types.Of(types.Integer)}
		element.typ = b.Dialect.Types.Resolve(syntax.OpIndex, of.operand(), position).Type
	}
	return element
}
