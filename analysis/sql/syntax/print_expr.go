package syntax

import (
	"cmp"
	"slices"
	"strings"
)

func (w *printer) expr(expr Expr) {
	switch e := expr.(type) {
	case *Name:
		w.dotted(e.Parts...)
	case *Literal:
		w.literal(e)
	case *Hole:
		w.words(e.Word)
	case *Op:
		w.op(e)
	case *Call:
		w.call(e)
	case *Cast:
		w.cast(e)
	case *Case:
		w.caseExpr(e)
	case *Field:
		w.field(e)
	case *Lambda:
		w.lambda(e)
	case *Named:
		w.named(e)
	case *Star:
		w.star(e)
	case *Comprehension:
		w.before("[")
		w.node(e.Result)
		w.words("for")
		w.idents(e.Params)
		w.clause("in", e.List)
		w.clause("if", e.Condition)
		w.after("]")
	case *Let:
		w.before("with(")
		for i, name := range e.Names {
			w.ident(name)
			w.clause("as", e.Values[i])
			w.after(",")
		}
		w.node(e.Result)
		w.after(")")
	}
}

func (w *printer) literal(first *Literal) {
	for piece := first; piece != nil; piece = piece.Next {
		if piece != first {
			w.gap = "\n"
		}
		quote := piece.Quote
		if piece.Kind == LitString || piece.Kind == LitBytes {
			quote = cmp.Or(quote, "'")
		}
		w.words(piece.Prefix + quote + piece.Text + quote)
	}
}

func (w *printer) op(op *Op) {
	switch op.Op {
	case OpRow:
		inBrackets(w, w.exprs, op.Args)
	case OpRollup, OpCube, OpGroupingSets:
		w.words(op.Op)
		inBrackets(w, w.exprs, op.Args)
	case OpArray:
		w.before(op.Word + "[")
		w.exprs(op.Args)
		w.after("]")
	case OpStruct:
		w.before("{")
		w.exprs(op.Args)
		w.after("}")
	case OpIndex:
		w.node(op.Args[0])
		w.between("[")
		w.node(op.Args[1])
		w.after("]")
	case OpIs, OpDistinctFrom, OpIn, OpInTable, OpBetween, OpLike:
		w.node(op.Args[0])
		w.predicate(op, op.Args[1:])
	default:
		w.operands(cmp.Or(op.Word, op.Op), op.Args)
	}
}

// operands writes an operator before its one operand, or between several.
func (w *printer) operands(operator string, args []Expr) {
	for i, arg := range args {
		w.wordsIf(i > 0 || len(args) == 1, operator)
		if literal, isLiteral := arg.(*Literal); isLiteral && literal.Kind == LitNumber && len(args) == 1 && operator == "-" {
			w.gap = ""
		}
		w.node(arg)
	}
}

func (w *printer) predicate(op *Op, right []Expr) {
	w.wordsIf(op.Op == OpIs || op.Op == OpDistinctFrom, "is")
	w.wordsIf(op.Not, "not")
	switch op.Op {
	case OpIs:
		w.words(op.Word)
	case OpDistinctFrom:
		w.words("distinct from")
	case OpBetween:
		w.clause("between", right[0])
		w.clause("and", right[1])
		return
	case OpLike:
		w.words(cmp.Or(op.Word, op.Op))
	default:
		w.words("in")
		if len(right) != 1 {
			inBrackets(w, w.exprs, right)
			return
		}
	}
	w.exprs(right)
	w.clause("escape", op.Escape)
}

func (w *printer) call(call *Call) {
	args := call.Args
	if call.Method {
		w.node(args[0])
		w.between(".")
		args = args[1:]
	}
	w.dotted(append(slices.Clip(call.Qualifier), call.Func)...)
	if call.Params != nil {
		w.gap = ""
		inBrackets(w, w.exprs, call.Params)
	}
	w.between("(")
	w.wordsIf(call.Distinct, "distinct")
	w.exprs(args)
	w.wordsIf(call.Nulls != "" && !call.NullsAfter, call.Nulls, "nulls")
	if !call.WithinGroup {
		w.orderBy(call.OrderBy, call.Directions)
	}
	w.clause("limit", call.Limit)
	w.after(")")
	if call.WithinGroup {
		w.before("within group (")
		w.orderBy(call.OrderBy, call.Directions)
		w.after(")")
	}
	if call.Filter != nil {
		w.clause("filter (where", call.Filter)
		w.after(")")
	}
	w.wordsIf(call.NullsAfter, call.Nulls, "nulls")
	if call.Over != nil {
		w.clause("over", call.Over)
	}
}

func (w *printer) window(window *Window) {
	if window.Bare {
		w.ident(window.Base)
		return
	}
	w.before("(")
	w.ident(window.Base)
	w.wordsIf(window.PartitionBy != nil, "partition by")
	w.exprs(window.PartitionBy)
	w.orderBy(window.OrderBy, window.Directions)
	w.words(window.Unit)
	w.wordsIf(window.End != NoBound, "between")
	offsets := w.bound(window.Start, window.Frame)
	w.wordsIf(window.End != NoBound, "and")
	w.bound(window.End, offsets)
	w.after(")")
}

// bound writes one end of a frame, and returns the offsets that are left.
func (w *printer) bound(bound Bound, offsets []Expr) []Expr {
	if bound == Preceding || bound == Following {
		w.node(offsets[0])
		offsets = offsets[1:]
	}
	w.words([...]string{
		UnboundedPreceding: "unbounded preceding", Preceding: "preceding", CurrentRow: "current row",
		Following: "following", UnboundedFollowing: "unbounded following",
	}[bound])
	return offsets
}

func (w *printer) cast(cast *Cast) {
	switch cast.Form {
	case CastCall:
		w.before(cmp.Or(cast.Word, "cast") + "(")
		w.node(cast.Expr)
		w.clause("as", cast.Type)
		w.clause("format", cast.Format)
		w.after(")")
	case CastConvert:
		w.before(cmp.Or(cast.Word, "convert") + "(")
		w.node(cast.Type)
		for _, arg := range []Expr{cast.Expr, cast.Format} {
			if arg != nil {
				w.after(",")
				w.node(arg)
			}
		}
		w.after(")")
	case CastOperator:
		w.node(cast.Expr)
		if cast.Try {
			w.words("?")
		}
		w.between("::")
		w.node(cast.Type)
	case CastInterval:
		w.clause(cast.Type.Written, cast.Expr)
		w.units(cast.Type)
	default:
		w.node(cast.Type)
		w.node(cast.Expr)
	}
}

func (w *printer) units(t *Type) {
	w.words(t.Unit)
	w.wordsIf(t.ToUnit != "", "to", t.ToUnit)
}

func (w *printer) typeName(t *Type) {
	if t.Written == "" && len(t.Elems) == 1 {
		w.node(t.Elems[0])
		w.after("[]")
		return
	}
	// The parameters come before the words about a time zone: timestamp(3) with time zone.
	name, zone, hasZone := strings.Cut(t.Name, " with")
	first, rest, _ := strings.Cut(name, " ")
	w.words(cmp.Or(t.Written, first), rest)
	if t.Params != nil || t.Elems != nil {
		w.typeArguments(t)
	}
	w.wordsIf(hasZone, "with"+zone)
	w.units(t)
}

func (w *printer) typeArguments(t *Type) {
	opener, closer := "(", ")"
	if t.Angles {
		opener, closer = "<", ">"
	}
	w.between(opener)
	commas(w, t.Params, func(param *string) { w.words(*param) })
	commas(w, t.Elems, func(elem **Type) {
		w.ident((*elem).Field)
		w.node(*elem)
	})
	w.after(closer)
}

func (w *printer) caseExpr(c *Case) {
	w.words("case")
	w.node(c.Operand)
	for i := range c.When {
		w.clause("when", c.When[i])
		w.clause("then", c.Then[i])
	}
	w.clause("else", c.Else)
	w.words("end")
}

func (w *printer) field(field *Field) {
	w.node(field.Expr)
	if field.Path {
		w.between(":")
	} else {
		w.between(".")
	}
	w.ident(field.Name)
}

func (w *printer) lambda(lambda *Lambda) {
	switch {
	case lambda.Keyword:
		w.words("lambda")
		w.idents(lambda.Params)
		w.after(":")
	case len(lambda.Params) == 1:
		w.idents(lambda.Params)
		w.words("->")
	default:
		inBrackets(w, w.idents, lambda.Params)
		w.words("->")
	}
	w.node(lambda.Body)
}

func (w *printer) named(named *Named) {
	if named.As {
		w.node(named.Expr)
		w.words("as")
		w.ident(named.Name)
		return
	}
	w.ident(named.Name)
	if named.Mark == ":" {
		w.gap = ""
	}
	w.clause(cmp.Or(named.Mark, "=>"), named.Expr)
}

func (w *printer) star(star *Star) {
	w.dotted(star.Qualifier...)
	w.node(star.Of)
	if star.Qualifier != nil || star.Of != nil {
		w.between(".")
	}
	w.words("*")
	if star.Except != nil {
		w.wordsIf(star.Exclude, "exclude")
		w.wordsIf(!star.Exclude, "except")
		w.before("(")
		commas(w, star.Except, func(name **Name) { w.node(*name) })
		w.after(")")
	}
	if star.Replace != nil {
		w.words("replace")
		inBrackets(w, w.items, star.Replace)
	}
	if star.Rename != nil {
		w.words("rename")
		inBrackets(w, w.items, star.Rename)
	}
}
