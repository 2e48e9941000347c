package bind

import (
	"strings"

	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/snowflake"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// exprValue binds an expression for expr.
func (b *binder) exprValue(e syntax.Expr, s *scope) value {
	b.spend(1)
	switch e := e.(type) {
	case *syntax.Name:
		return b.valueOf(b.resolve(e.Parts, s, mustExist))
	case *syntax.Literal:
		return b.literal(e)
	case *syntax.Op:
		return b.operator(e, s)
	case *syntax.Call:
		return b.call(e, s)
	case *syntax.Cast:
		return b.cast(e, s)
	case *syntax.Case:
		return b.choice(e, s)
	case *syntax.Field:
		mark := len(b.stack)
		return b.field(b.expr(e.Expr, s), e.Name, mark, isPath(e.Expr))
	case *syntax.Lambda:
		return b.lambda(e, s)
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
	for _, id := range f.fields {
		v = b.field(v, id, mark, true)
	}
	return v
}

// field takes a member of the value whose origins are above mark. asPath says that they are still whole columns or paths.
func (b *binder) field(of value, id syntax.Ident, mark int, asPath bool) value {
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
	return value{typ: b.memberType(of.typ, id.Name)}
}

func (b *binder) literal(l *syntax.Literal) value {
	switch l.Kind {
	case syntax.LitNull:
		return value{literal: nullLiteral}
	case syntax.LitBool:
		return value{typ: b.boolean()}
	case syntax.LitString:
		return value{typ: types.Of(types.Text), literal: types.StringLiteral, written: l.Text}
	case syntax.LitBytes:
		if b.Dialect != duckdb.Dialect && b.Dialect != postgres.Dialect && b.Dialect != clickhouse.Dialect {
			return value{typ: types.Of(types.Bytes)}
		}
	case syntax.LitNumber:
		return b.number(l.Text)
	case syntax.LitParam:
		// $1 in Snowflake and #1 in DuckDB are columns by position.
		if l.Text[0] == '#' || l.Text[0] == '$' && b.Dialect == snowflake.Dialect && l.Text[len(l.Text)-1] <= '9' {
			b.push(b.stopped(&stop{byPosition, "it is taken by its position"}))
		}
	}
	return value{}
}

// operands binds some expressions and returns their values, which last until dropOperands.
func (b *binder) operands(exprs []syntax.Expr, s *scope) []value {
	first := len(b.arguments)
	for _, e := range exprs {
		v := b.expr(e, s)
		b.arguments = append(b.arguments, v)
	}
	return b.arguments[first:]
}

func (b *binder) dropOperands(values []value) {
	b.arguments = b.arguments[:len(b.arguments)-len(values)]
}

func (b *binder) operator(op *syntax.Op, s *scope) value {
	mark := len(b.stack)
	switch op.Op {
	case syntax.OpStruct:
		return b.structure(op.Args, s)
	case syntax.OpInTable:
		return b.inTable(op, s)
	case syntax.OpExists:
		b.use(op.Args, s, Derived)
		return value{typ: b.boolean()}
	case syntax.OpUnknown:
		// A hole beside a word may make it anything: a keyword, a type, an alias.
		if b.Tree.Holes && hasHole(b.text(op.Span)) {
			b.quiet++
			defer func() { b.quiet-- }()
		}
	}
	args := b.operands(op.Args, s)
	defer b.dropOperands(args)
	if step, isStep := pathStep(op); isStep && isPath(op.Args[0]) {
		b.narrow(mark, step)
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
	} else if c, _ := b.findCTE(s, nameOf(written.Parts[0])); c != nil || b.Dialect != duckdb.Dialect {
		src := b.tableName(&syntax.TableName{At: written.At, Parts: written.Parts, NameSpan: written.Span}, s)
		b.push(b.rowValue(src.relation).flow)
	} else {
		b.expr(written, s)
	}
	return value{typ: b.boolean()}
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
		}
		c.name, c.defined = nameOf(id), id.Span
		if id.Hole || isHole(member) {
			b.open(row, b.holeIn(member))
		}
		b.add(row, slot{column: c})
	}
	return b.valueOf(found{column: b.rowValue(row)})
}

func (b *binder) cast(cast *syntax.Cast, s *scope) value {
	b.expr(cast.Expr, s)
	return value{typ: b.Dialect.Types.FromSyntax(cast.Type)}
}

func (b *binder) choice(choice *syntax.Case, s *scope) value {
	b.expr(choice.Operand, s)
	all := value{literal: nullLiteral}
	for i, when := range choice.When {
		b.expr(when, s)
		all = b.unify(all, b.expr(choice.Then[i], s))
	}
	if choice.Else != nil {
		all = b.unify(b.expr(choice.Else, s), all)
	}
	return all.settled()
}

// lambda binds a function's body. Its parameters have no origins: the list they come from is an argument too.
func (b *binder) lambda(lambda *syntax.Lambda, s *scope) value {
	inner := b.scopes.New(scope{outer: s})
	for _, id := range lambda.Params {
		parameter := b.columns.New(column{name: nameOf(id), defined: id.Span, isParameter: true})
		b.record(id.Span, parameter, Defines)
		inner.parameters = append(inner.parameters, parameter)
	}
	b.recordScope(lambda.Span, inner)
	b.expr(lambda.Body, inner)
	return value{}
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
		v := b.valueOf(found{column: r.slots[0].column}).settled()
		v.typ = b.computed(v.typ)
		return v
	}
	b.push(b.rowValue(r).flow)
	return value{}
}
