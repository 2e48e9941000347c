package bind

import (
	"slices"
	"strings"

	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// These functions take an array and then a lambda, whose first parameter is an element. A fold's second is one too.
var (
	mappers = words("transform list_transform list_apply array_transform array_apply apply")
	testers = words("filter list_filter array_filter any_match all_match none_match exists forall")
	folders = words("list_reduce array_reduce")
)

// lambda binds a function's body, and gives the body's value. known has the values of the first parameters.
// They have no origins: the list they come from is an argument too.
func (b *binder) lambda(lambda *syntax.Lambda, s *scope, known ...value) value {
	inner := b.scopes.New(scope{outer: s})
	for i, id := range lambda.Params {
		parameter := b.columns.New(column{name: nameOf(id), defined: id.Span, isParameter: true})
		if i < len(known) {
			parameter.value = known[i]
		}
		b.record(id.Span, parameter, Defines)
		inner.parameters = append(inner.parameters, parameter)
	}
	b.recordScope(lambda.Span, inner)
	b.conditional++ // The list may be empty.
	defer func() { b.conditional-- }()
	return b.expr(lambda.Body, inner)
}

// lambdaArgument binds a lambda that follows some arguments, and gives its body's value if its parameters are known.
// It tells x -> y as a function from the same text as a step into JSON.
func (b *binder) lambdaArgument(call *syntax.Call, function *functions.Function, before []value, s *scope) (body value) {
	lambda := call.Args[len(before)].(*syntax.Lambda)
	if element := b.elementFor(call, function, before); element.typ.Known() {
		if folders.has(nameOf(call.Func)) {
			return b.lambda(lambda, s, element, element)
		}
		return b.lambda(lambda, s, element)
	}
	if !lambda.MaybeJSON || function != nil && function.TakesLambda() || mentions(lambda.Body, lambda.Params) {
		b.lambda(lambda, s)
		return value{}
	}
	how := mayExist
	if function != nil {
		how = mustExist
	}
	for i := range lambda.Params {
		b.valueOf(b.resolve(lambda.Params[i:i+1], s, how))
	}
	b.expr(lambda.Body, s)
	return value{}
}

// elementFor is the value that a call hands to its lambda, if that is known.
func (b *binder) elementFor(call *syntax.Call, function *functions.Function, before []value) value {
	called := nameOf(call.Func)
	takesElements := mappers.has(called) || testers.has(called) || folders.has(called)
	if function == nil || !takesElements || len(call.Args) != 2 || len(before) != 1 || before[0].typ.Kind() != types.Array {
		return value{}
	}
	return before[0].as(before[0].typ.Element())
}

// lambdaResult is the value of a call whose type follows from its lambda's body, or else is unknown.
func (b *binder) lambdaResult(call *syntax.Call, array, body value) value {
	switch called := nameOf(call.Func); {
	case !body.typ.Known():
	case mappers.has(called):
		return value{typ: b.Dialect.Types.ArrayOf(body.typ), basis: (array.basis | body.basis) &^ types.OnlyNull}
	case folders.has(called) && body.typ == array.typ.Element():
		return array.as(body.typ)
	}
	return value{}
}

func mentions(e syntax.Expr, names []syntax.Ident) (mentioned bool) {
	syntax.Walk(e, func(node syntax.Node) bool {
		if written, isName := node.(*syntax.Name); isName {
			mentioned = mentioned || slices.ContainsFunc(names, func(id syntax.Ident) bool {
				return strings.EqualFold(id.Name, written.Parts[0].Name)
			})
		}
		return !mentioned
	})
	return mentioned
}
