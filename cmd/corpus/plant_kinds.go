package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// edit puts a text in the place of a span of a model's rendered SQL.
type edit struct {
	span text.RenderedSpan
	text string
}

// finder lists the places in a model where one kind of change can be made, each with a change.
type finder func(m *model, random *rand.Rand) []edit

// changeKinds are slips that people make and, last, changes that should do no harm. The engine decides either way.
var changeKinds = []struct {
	name string
	find finder
}{
	{"misspelt function", each(func(m *model, call *syntax.Call, r *rand.Rand) edit {
		return edit{call.Func.Span, slip(call.Func.Name, r)}
	})},
	{"another engine's function", onValues(types.NoFamily, "nvl(%[1]s, %[1]s)", "iff(true, %s, null)", "zeroifnull(%s)", "to_varchar(%s)")},
	{"argument left out", each(withoutLastArgument)},
	{"argument too many", each(withExtraArgument)},
	{"arguments swapped", each(withArgumentsSwapped)},
	{"argument of another type", each(withOtherArgument)},
	{"number's function of text", onValues(types.Textual, "abs(%s)", "round(%s, 2)", "floor(%s)", "extract(year from %s)")},
	{"text's function of a number", onValues(types.Numeric, "upper(%s)", "trim(%s)", "substring(%s, 1, 2)", "replace(%s, 'a', 'b')")},
	{"aggregate of another type", each(withOtherAggregate)},
	{"comparison of two types", onOperands("=", "<>", "<", ">", "<=", ">=", syntax.OpBetween, syntax.OpIn)},
	{"arithmetic on another type", onOperands("+", "-", "*", "/")},
	{"condition of another type", onOperands(syntax.OpAnd, syntax.OpOr)},
	{"branch of another type", each(withOtherBranch)},
	{"misspelt type", each(withMisspeltType)},
	{"cast to another type", onValues(types.Temporal, "cast(%s as boolean)", "cast(%s as integer)", "cast(%s as date)")},
	{"misspelt date part", onValues(types.Temporal, "date_trunc('mnth', %s)", "date_part('yaer', %s)")},
	{"misspelt column", each(withMisspeltColumn)},
	{"aggregate in WHERE", inWhere("count(*) > 1 and (%s)")},
	{"window in WHERE", inWhere("row_number() over () = 1 and (%s)")},
	{"subquery of two columns", inWhere("1 in (select 1, 2) and (%s)")},
	{"nested aggregate", each(withNestedAggregate)},
	{"window with no OVER", each(withoutOver)},
	{"key left out of GROUP BY", each(withoutLastKey)},
	{"position out of range", each(withFarPosition)},
	{"column left out of an arm", each(withShorterArm)},
	{"columns of an arm swapped", each(withArmSwapped)},
	{"join with no condition", each(withoutCondition)},
	{"name in capitals", each(func(_ *model, c *syntax.Call, _ *rand.Rand) edit {
		return edit{c.Func.Span, strings.ToUpper(c.Func.Name)}
	})},
	{"value handed on", onValues(types.NoFamily, "coalesce(%s, null)", "(case when true then %s end)", "nullif(%s, null)", "greatest(%[1]s, %[1]s)")},
	{"number's function", onValues(types.Numeric, "abs(%s)", "(%s + 0)", "floor(%s)", "coalesce(%s, 0)", "(%s * 1.0)")},
	{"text's function", onValues(types.Textual, "upper(%s)", "trim(%s)", "(%s || '')", "coalesce(%s, '')", "substring(%s, 1, 9)")},
}

// each makes a finder of a change to one sort of node, which gives the zero edit where it does not apply.
func each[N syntax.Node](change func(*model, N, *rand.Rand) edit) finder {
	return func(m *model, random *rand.Rand) (edits []edit) {
		syntax.Walk(m.Tree.Query, func(node syntax.Node) bool {
			if wanted, isWanted := node.(N); isWanted {
				if e := change(m, wanted, random); e.span.Len() > 0 && e.text != m.text(e.span) {
					edits = append(edits, e)
				}
			}
			return true
		})
		return edits
	}
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (m *model) of(node syntax.Node) string { return m.text(node.Extent()) }

// slip swaps two letters of a name, drops one or doubles one.
func slip(name string, random *rand.Rand) string {
	if len(name) < 3 {
		return name
	}
	i := 1 + random.IntN(len(name)-2)
	return name[:i] + pick(random, name[i+1:i+2]+name[i:i+1], name[i+1:i+2], name[i:i+1]+name[i:i+2]) + name[i+2:]
}

// otherValue is a column that the same clause reads, or else a constant, whose type is of another family than a value's.
// It is "" if the value's type isn't known.
func (m *model) otherValue(e syntax.Expr, random *rand.Rand) string {
	own := m.ExprOf(e)
	if own == nil || own.Type().Family() == types.NoFamily {
		return ""
	}
	var others []string
	for _, other := range m.Exprs {
		_, isName := other.Node.(*syntax.Name)
		family := other.Type().Family()
		if isName && other.Place == own.Place && family != types.NoFamily && family != own.Type().Family() {
			others = append(others, m.of(other.Node))
		}
	}
	if others == nil {
		others = []string{"42"}
		if own.Type().Family() == types.Numeric {
			others = []string{"current_date", "true"}
		}
	}
	return pick(random, others...)
}

func (m *model) replaced(e syntax.Expr, random *rand.Rand) edit {
	if other := m.otherValue(e, random); other != "" {
		return edit{e.Extent(), other}
	}
	return edit{}
}

// onValues writes one of some formats around a select item that is a column of a family, or of any for NoFamily.
func onValues(family types.Family, formats ...string) finder {
	return each(func(m *model, s *syntax.Select, random *rand.Rand) edit {
		if len(s.Items) == 0 {
			return edit{}
		}
		item := pick(random, s.Items...)
		name, isName := item.Expr.(*syntax.Name)
		if !isName || !m.TypeOf(name).Known() || family != types.NoFamily && m.TypeOf(name).Family() != family {
			return edit{}
		}
		changed := fmt.Sprintf(pick(random, formats...), m.of(name))
		if item.Alias.Name == "" {
			changed += " as " + m.text(name.Parts[len(name.Parts)-1].Span)
		}
		return edit{name.Span, changed}
	})
}

func onOperands(operators ...string) finder {
	return each(func(m *model, op *syntax.Op, random *rand.Rand) edit {
		for _, operator := range operators {
			if op.Op == operator && len(op.Args) > 1 && m.allKnown(op.Args) {
				return m.replaced(pick(random, op.Args...), random)
			}
		}
		return edit{}
	})
}

func (m *model) allKnown(exprs []syntax.Expr) bool {
	for _, e := range exprs {
		if !m.TypeOf(e).Known() {
			return false
		}
	}
	return true
}

func inWhere(format string) finder {
	return each(func(m *model, s *syntax.Select, _ *rand.Rand) edit {
		if s.Where == nil {
			return edit{}
		}
		return edit{s.Where.Extent(), fmt.Sprintf(format, m.of(s.Where))}
	})
}

// withoutLast takes out the last of a list with commas.
func withoutLast(list []syntax.Expr) edit {
	if len(list) < 2 {
		return edit{}
	}
	return edit{text.RenderedSpan{Start: list[len(list)-2].Extent().End, End: list[len(list)-1].Extent().End}, " "}
}

func (m *model) swapped(a, b syntax.Node) edit {
	between := m.SQL[a.Extent().End:b.Extent().Start]
	return edit{a.Extent().Cover(b.Extent()), m.of(b) + between + m.of(a)}
}

func withoutLastArgument(_ *model, call *syntax.Call, _ *rand.Rand) edit {
	return withoutLast(call.Args)
}

func withExtraArgument(m *model, call *syntax.Call, _ *rand.Rand) edit {
	if len(call.Args) == 0 || !m.allKnown(call.Args) {
		return edit{}
	}
	last := call.Args[len(call.Args)-1]
	return edit{last.Extent(), m.of(last) + ", " + m.of(last)}
}

func withArgumentsSwapped(m *model, call *syntax.Call, _ *rand.Rand) edit {
	if len(call.Args) < 2 || !m.allKnown(call.Args) || call.Args[0].Extent().End > call.Args[1].Extent().Start {
		return edit{}
	}
	return m.swapped(call.Args[0], call.Args[1])
}

func withOtherArgument(m *model, call *syntax.Call, random *rand.Rand) edit {
	if len(call.Args) == 0 || !m.allKnown(call.Args) {
		return edit{}
	}
	return m.replaced(pick(random, call.Args...), random)
}

func (m *model) callOf(call *syntax.Call) bind.Call {
	for _, bound := range m.Calls {
		if bound.Node == call {
			return bound
		}
	}
	return bind.Call{}
}

func withOtherAggregate(m *model, call *syntax.Call, random *rand.Rand) edit {
	if !m.callOf(call).Aggregates || len(call.Args) != 1 || !m.allKnown(call.Args) {
		return edit{}
	}
	return edit{call.Func.Span, pick(random, "sum", "avg", "bool_or", "stddev")}
}

func withNestedAggregate(m *model, call *syntax.Call, _ *rand.Rand) edit {
	if !m.callOf(call).Aggregates || call.Over != nil {
		return edit{}
	}
	return edit{call.Span, "max(" + m.of(call) + ")"}
}

func withoutOver(m *model, call *syntax.Call, _ *rand.Rand) edit {
	function := m.callOf(call).Function
	over := strings.LastIndex(strings.ToLower(m.of(call)), "over")
	if function == nil || function.Kind != functions.Window || over < 0 {
		return edit{}
	}
	return edit{call.Span, m.of(call)[:over]}
}

func withOtherBranch(m *model, choice *syntax.Case, random *rand.Rand) edit {
	if choice.Else == nil || !m.allKnown(choice.Then) {
		return edit{}
	}
	return m.replaced(choice.Else, random)
}

func withMisspeltType(m *model, cast *syntax.Cast, random *rand.Rand) edit {
	if cast.Form != syntax.CastCall && cast.Form != syntax.CastOperator || strings.ContainsAny(m.of(cast.Type), " (") {
		return edit{}
	}
	return edit{cast.Type.Span, slip(m.of(cast.Type), random)}
}

func withMisspeltColumn(m *model, name *syntax.Name, random *rand.Rand) edit {
	last := name.Parts[len(name.Parts)-1]
	if m.UseOf(name) == nil || m.text(last.Span) != last.Name {
		return edit{}
	}
	return edit{last.Span, slip(last.Name, random)}
}

func withoutLastKey(_ *model, s *syntax.Select, _ *rand.Rand) edit { return withoutLast(s.GroupBy) }

func withFarPosition(_ *model, s *syntax.Select, _ *rand.Rand) edit {
	if len(s.GroupBy) == 0 {
		return edit{}
	}
	return edit{s.GroupBy[0].Extent(), "999"}
}

func lastArm(op *syntax.SetOp) []syntax.Item {
	if s, isSelect := op.Arms[len(op.Arms)-1].Body.(*syntax.Select); isSelect {
		return s.Items
	}
	return nil
}

func withShorterArm(_ *model, op *syntax.SetOp, _ *rand.Rand) edit {
	items := lastArm(op)
	if len(items) < 2 {
		return edit{}
	}
	return edit{text.RenderedSpan{Start: items[len(items)-2].Span.End, End: items[len(items)-1].Span.End}, " "}
}

func withArmSwapped(m *model, op *syntax.SetOp, random *rand.Rand) edit {
	items := lastArm(op)
	if len(items) < 2 {
		return edit{}
	}
	i := random.IntN(len(items) - 1)
	if !m.allKnown([]syntax.Expr{items[i].Expr, items[i+1].Expr}) {
		return edit{}
	}
	return m.swapped(&items[i], &items[i+1])
}

func withoutCondition(m *model, s *syntax.Select, _ *rand.Rand) edit {
	for _, join := range s.From {
		if join.On == nil {
			continue
		}
		// A condition in brackets has no node for them.
		span := text.RenderedSpan{Start: join.Table.Extent().End, End: join.On.Extent().End}
		if strings.Count(m.text(span), "(") == strings.Count(m.text(span), ")") {
			return edit{span, " "}
		}
	}
	return edit{}
}
