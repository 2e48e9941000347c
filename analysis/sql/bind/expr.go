package bind

import (
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// expr binds an expression, which may be nil, notes its value in Info, and leaves its origins on the stack.
func (b *binder) expr(e syntax.Expr, s *scope) value {
	if e == nil {
		return value{}
	}
	b.spend(1)
	mark := len(b.stack)
	v := b.evaluate(e, s)
	v.node = e
	if b.Dialect.Types.Literals.Folded && len(b.stack) == mark && v.typ.Kind() == types.Text {
		v.literal = types.StringLiteral
	}
	b.noteExpr(e, v, s)
	if b.isMarked(e) {
		b.push(b.stopped(marked))
	}
	return v
}

func (b *binder) isMarked(e syntax.Expr) bool { return b.Mark != nil && b.Mark(e) }

func (b *binder) evaluate(e syntax.Expr, s *scope) value {
	switch e := e.(type) {
	case *syntax.Name:
		return b.valueOf(b.resolve(e.Parts, s, mustExist))
	case *syntax.Literal:
		return b.literal(e)
	case *syntax.Op:
		return b.operator(e, s)
	case *syntax.Call:
		return b.guardedCall(e, s)
	case *syntax.Cast:
		return b.cast(e, s)
	case *syntax.Case:
		return b.choice(e, s)
	case *syntax.Field:
		mark := len(b.stack)
		operation := types.OpMember
		if e.Path {
			operation = types.OpPath
		}
		return b.field(operation, b.expr(e.Expr, s), e.Name, mark, isPath(e.Expr))
	case *syntax.Lambda:
		b.lambda(e, s)
	case *syntax.Named:
		return b.expr(e.Expr, s)
	case *syntax.Star:
		return b.starValue(e, s)
	case *syntax.Query:
		return b.subquery(e, s)
	case *syntax.Hole:
		b.push(b.stopped(b.holeIn(e)))
	default:
		b.push(b.stopped(syntaxStop))
	}
	return value{}
}

var (
	// catchers turn an error of their argument into NULL, or never compute it.
	catchers = words("try typeof")
	// choosers compute some of their arguments only for some rows.
	choosers = words("coalesce ifnull nvl nvl2 if iff iif multiif decode")
)

// guardedCall binds a call, and notes whether a failure among its arguments would be the query's.
func (b *binder) guardedCall(call *syntax.Call, s *scope) value {
	conditional, catching := b.conditional, b.catching
	switch called := nameOf(call.Func); {
	case catchers.has(called):
		b.catching++
	case choosers.has(called):
		b.conditional++
	}
	result := b.call(call, s)
	b.conditional, b.catching = conditional, catching
	if strings.EqualFold(call.Func.Name, "nullif") {
		result.basis |= types.OftenNull
	}
	return result
}

// isPath reports whether an expression only takes a part of a column.
func isPath(e syntax.Expr) bool {
	for range longestPath {
		switch step := e.(type) {
		case *syntax.Name:
			return true
		case *syntax.Field:
			e = step.Expr
		case *syntax.Op:
			if _, isStep := pathStep(step); !isStep {
				return false
			}
			e = step.Args[0]
		default:
			return false
		}
	}
	return false
}

const longestPath = 32

// pathStep is the member that a['b'], a[0] or a -> 'b' takes.
func pathStep(op *syntax.Op) (string, bool) {
	if op.Op != syntax.OpIndex && op.Op != "->" && op.Op != "->>" || len(op.Args) < 2 {
		return "", false
	}
	var steps []string
	for _, arg := range op.Args[1:] {
		key, isLiteral := arg.(*syntax.Literal)
		if !isLiteral {
			return "", false
		}
		steps = append(steps, strings.TrimPrefix(key.Text, "$."))
	}
	return strings.Join(steps, "."), true
}

func (b *binder) valueOf(f found) value {
	if f.column == nil {
		return value{}
	}
	mark := len(b.stack)
	b.markRead(f.column)
	b.push(f.flow)
	v := f.value
	for i, id := range f.fields {
		v.node = &columnNode{column: f.column}
		if i > 0 {
			v.node = &syntax.Bad{At: syntax.At{Span: f.fields[i-1].Span}}
		}
		v = b.field(types.OpMember, v, id, mark, true)
	}
	return v
}

// field takes a member of the value whose origins are above mark. asPath says that they are still whole columns or paths.
func (b *binder) field(operation string, of value, id syntax.Ident, mark int, asPath bool) value {
	if n := nameOf(id); of.row != nil && !id.Hole && of.typ.Kind() != types.Array {
		if c := b.member(of.row, n); c != nil {
			b.stack = b.stack[:mark]
			b.markRead(c)
			b.push(c.flow)
			b.raise(mark, of.rowKind)
			b.record(id.Span, c, Uses)
			v := c.value
			v.rowKind = max(v.rowKind, of.rowKind)
			return v
		}
	}
	if asPath && !id.Hole {
		b.narrow(mark, id.Name)
	} else {
		b.raise(mark, Derived)
	}
	return b.memberValue(operation, of, id)
}

// operands binds some expressions and returns their values, which last until dropOperands.
func (b *binder) operands(exprs []syntax.Expr, s *scope) []value {
	first := len(b.arguments)
	for _, e := range exprs {
		b.pushOperand(e, s)
	}
	return b.arguments[first:]
}

func (b *binder) pushOperand(e syntax.Expr, s *scope) {
	v := b.expr(e, s)
	b.arguments = append(b.arguments, v)
}

func (b *binder) dropOperands(values []value) {
	b.arguments = b.arguments[:len(b.arguments)-len(values)]
}

func (b *binder) operator(op *syntax.Op, s *scope) value {
	mark := len(b.stack)
	switch op.Op {
	case syntax.OpStruct:
		return b.structure(op.Args, s)
	case syntax.OpAnd, syntax.OpOr, syntax.OpNot:
		return b.logic(op, s)
	case syntax.OpInTable:
		return b.inTable(op, s)
	case syntax.OpExists:
		b.use(op.Args, s, Derived)
		return b.predicate(types.Type{})
	case syntax.OpUnknown:
		// A hole beside a word may make it anything: a keyword, a type, an alias.
		if b.holdsHole(op.Span) {
			b.quiet++
			defer func() { b.quiet-- }()
		}
	}
	failures := len(b.failures)
	args := b.operands(op.Args, s)
	defer b.dropOperands(args)
	b.expr(op.Escape, s)
	if basisOf(args)&types.Nulls != 0 {
		b.failures = b.failures[:failures] // Beside a NULL, the engine need not compute the other operand.
	}
	if step, isStep := pathStep(op); isStep && isPath(op.Args[0]) {
		b.narrow(mark, step)
	}
	if len(args) == 0 && op.Op == syntax.OpArray {
		return value{typ: types.Of(types.Array), literal: types.ArrayLiteral}
	}
	if len(args) == 0 {
		return value{}
	}
	return b.operatorValue(op, args)
}

// inTable binds x IN name, where the name is a table unless a column has it.
func (b *binder) inTable(op *syntax.Op, s *scope) value {
	b.expr(op.Args[0], s)
	written, isName := op.Args[1].(*syntax.Name)
	if !isName {
		b.expr(op.Args[1], s)
	} else if result := b.resolve(written.Parts, s, onlyListed); result.column != nil {
		b.valueOf(result)
	} else if c, _ := b.findCTE(s, nameOf(written.Parts[0])); c != nil || !b.names.InTakesValues {
		src := b.tableName(&syntax.TableName{At: written.At, Parts: written.Parts, NameSpan: written.Span}, s)
		b.push(b.rowValue(src.relation).flow)
	} else {
		b.expr(written, s)
	}
	return b.predicate(types.Type{})
}

// structure makes a struct whose fields keep their own lineage.
func (b *binder) structure(members []syntax.Expr, s *scope) value {
	row := b.newRelation(len(members))
	for _, member := range members {
		if star, isStar := member.(*syntax.Star); isStar {
			b.star(row, star, syntax.Ident{}, b.enclosingSelect(s))
			continue
		}
		mark := len(b.stack)
		c := b.columns.New(column{value: b.expr(member, s).settled()})
		b.raise(mark, Derived)
		c.flow = b.collect(mark)
		id := b.implicitName(member)
		if named, isNamed := member.(*syntax.Named); isNamed {
			id = named.Name
			b.record(id.Span, c, Defines)
			if b.Dialect.Structure.UniqueFields && !id.Hole && b.reporting() && b.find(row, nameOf(id), -1) >= 0 {
				b.reportAbout(Problem{
					Code: diag.DuplicateColumn, Severity: diag.Error, Span: id.Span, Message: "The struct has two fields named '" + id.Name + "'",
				})
			}
		}
		c.name, c.defined = nameOf(id), id.Span
		if id.Hole || isHole(member) {
			b.open(row, b.holeIn(member))
		}
		b.add(row, slot{column: c})
	}
	return b.valueOf(found{column: b.rowValue(row)})
}

// starValue binds a `*` among a function's arguments.
func (b *binder) starValue(star *syntax.Star, s *scope) value {
	row := b.newRelation(0)
	b.star(row, star, syntax.Ident{}, b.enclosingSelect(s))
	b.push(b.rowValue(row).flow)
	return value{}
}

func (b *binder) subquery(q *syntax.Query, s *scope) value {
	r := b.query(q, s, nil)
	sel, isSelect := q.Body.(*syntax.Select)
	if isSelect && sel.AsStruct {
		return b.valueOf(found{column: b.rowValue(r)})
	}
	if len(r.slots) == 1 && r.closed() {
		return b.asColumn(b.valueOf(found{column: r.slots[0].column}))
	}
	b.push(b.rowValue(r).flow)
	return value{}
}
