package bind

import (
	"slices"
	"strings"

	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

var (
	structMakers = words("struct struct_pack")
	// nameTakers turn a string into a column's name.
	nameTakers = words("identifier")
	// comparers test their two arguments with =.
	comparers = words("nullif")
	counters  = words("count countif count_big")
)

// function finds the built-in function that a call means.
func (b *binder) function(call *syntax.Call) *functions.Function {
	if b.isBuiltinPath(call.Qualifier) {
		return b.Dialect.Functions.Find(call.Func.Name)
	}
	qualifier := call.Qualifier
	if b.isBuiltinPath(qualifier[:1]) {
		qualifier = qualifier[1:]
	}
	return b.Dialect.Functions.Find(strings.Join(append(identNames(qualifier), call.Func.Name), "."))
}

// isBuiltinPath reports whether a name after some qualifier, or none, may be that of a built-in function.
func (b *binder) isBuiltinPath(qualifier []syntax.Ident) bool {
	return len(qualifier) == 0 || len(qualifier) == 1 && slices.Contains(b.Dialect.Functions.Qualifiers, strings.ToLower(qualifier[0].Name))
}

// declared finds a function of the project's own, and gives its result's type if that is known.
func (b *binder) declared(call *syntax.Call) (types.Type, bool) {
	if b.Declared == nil {
		return types.Type{}, false
	}
	return b.Declared(call.Func.Name)
}

func (b *binder) call(call *syntax.Call, s *scope) value {
	called := nameOf(call.Func)
	switch {
	case structMakers.has(called) && len(call.Qualifier) == 0:
		if b.function(call) == nil {
			b.reportUnknownFunction(call, nil, false)
		}
		return b.structure(call.Args, s)
	case nameTakers.has(called) && len(call.Qualifier) == 0:
		b.push(b.stopped(dynamicStop))
	case call.Func.Hole:
		b.push(b.stopped(b.holeIn(call)))
	}
	function := b.function(call)
	aggregate := b.isAggregate(call, function)
	mark, wasInAggregate := len(b.stack), b.inAggregate
	b.inAggregate = wasInAggregate || function == nil || aggregate && call.Over == nil || function.Kind == functions.TableValued
	if len(call.Qualifier) > 0 && b.Dialect.Has(syntax.MethodCalls) && function == nil {
		b.receiver(call, s)
	}
	first := len(b.arguments)
	b.callArguments(call, function, s)
	b.dropOperands(b.operands(call.Params, s))
	b.operands(call.OrderBy, s)
	b.expr(call.Filter, s)
	b.inAggregate = wasInAggregate
	if call.Over != nil {
		b.window(call.Over, s)
	}
	result := b.callValue(call, function, b.arguments[first:], false)
	b.arguments = b.arguments[:first]
	b.noteCall(call, function, aggregate, s)
	if aggregate {
		b.raise(mark, Aggregated)
		result.rowKind = Aggregated
	}
	return result
}

// callValue finds the overload that a call means. The values are those of its arguments, and then of its ORDER BY.
func (b *binder) callValue(call *syntax.Call, function *functions.Function, values []value, inFrom bool) value {
	if function == nil || b.Dialect.Functions.Overloadable {
		result, isDeclared := b.declared(call)
		if isDeclared && function == nil {
			return value{typ: result, basis: types.FromYAML}
		}
		if isDeclared {
			return value{} // It may be the project's overload or the engine's.
		}
	}
	if function == nil {
		b.reportUnknownFunction(call, values, inFrom)
		return value{}
	}
	if b.Dialect.Functions.Miscased(call.Func.Name) {
		b.reportMiscasedFunction(call, function)
	}
	passed := b.callOf(call, function, values, inFrom)
	resolution := function.Resolve(passed)
	if resolution.Fault != functions.NoFault {
		b.reportArguments(call, function, passed, values, resolution)
		return value{typ: function.Gives()}
	}
	if function.IsChoice() && function.FirstChoice < len(call.Args) {
		return b.common(function.Title, values[function.FirstChoice:len(call.Args)])
	}
	if comparers.has(nameOf(call.Func)) && len(call.Args) == 2 {
		b.compare("=", call, values[0], values[1], values[:2])
	}
	if resolution.StringAs.Known() {
		b.checkString(values[resolution.StringAt], value{typ: resolution.StringAs, basis: basisOf(values)}, false)
	}
	result := value{typ: resolution.Type}
	if resolution.Follows {
		result.basis = basisOf(values)
	}
	if resolution.From >= 0 && resolution.Type.Kind() != types.Map {
		result.row, result.rowKind = values[resolution.From].row, values[resolution.From].rowKind
	}
	return result
}

// callOf describes a call to package functions. It lasts until the next one.
func (b *binder) callOf(call *syntax.Call, function *functions.Function, values []value, inFrom bool) functions.Call {
	args := b.passing[:0]
	for i, v := range values[:min(len(values), len(call.Args))] {
		arg := functions.Argument{Operand: v.operand(), IsWord: v.isWord()}
		switch written := call.Args[i].(type) {
		case *syntax.Named:
			if !written.As {
				arg.Name = written.Name.Name
			}
		case *syntax.Lambda:
			arg.IsLambda = !written.MaybeJSON
		}
		args = append(args, arg)
	}
	if call.WithinGroup && len(values) > len(call.Args) && function != nil && function.TakesOrder() {
		args = append(args, functions.Argument{Operand: values[len(call.Args)].operand(), Name: functions.OrderedBy})
	}
	b.passing = args
	return functions.Call{Args: args, InFrom: inFrom}
}

// isWord reports whether an argument is a bare word.
func (v value) isWord() bool { return v.constant != nil && v.constant.Kind == syntax.LitWord }

func (b *binder) isAggregate(call *syntax.Call, function *functions.Function) bool {
	if function == nil {
		return call.Distinct || call.Filter != nil || call.WithinGroup
	}
	return function.Aggregates(len(call.Args)) || call.WithinGroup
}

// receiver binds what stands before the name in a.f(): a column, or else a schema.
func (b *binder) receiver(call *syntax.Call, s *scope) {
	how := onlyListed
	if !b.Dialect.IsUnion() && b.Dialect.Functions.Find(call.Func.Name) != nil && call.Qualifier[0].Name != "main" {
		how = mayExist
	}
	b.valueOf(b.resolve(call.Qualifier, s, how))
}

// callArguments leaves the values of the arguments on b.arguments.
func (b *binder) callArguments(call *syntax.Call, function *functions.Function, s *scope) {
	for i, arg := range call.Args {
		var v value
		switch arg := arg.(type) {
		case *syntax.Star:
			if !counters.has(nameOf(call.Func)) || arg.Columns {
				v = b.expr(arg, s)
			} else if len(arg.Qualifier) > 0 {
				b.starRow(arg, s)
			}
		case *syntax.Lambda:
			v = b.lambdaArgument(arg, function, s)
		default:
			v = b.argument(call, function, i, s)
		}
		b.arguments = append(b.arguments, v)
	}
}

func (b *binder) argument(call *syntax.Call, function *functions.Function, position int, s *scope) value {
	arg := call.Args[position]
	if word := b.bareWord(call, function, position, s); word != "" {
		return value{node: arg, constant: &syntax.Literal{Kind: syntax.LitWord, Text: word}}
	}
	// Only the first argument is sure to be worked out by a choice, and by a function that isn't known.
	if position > 0 && (function == nil || function.IsChoice()) {
		b.conditional++
		defer func() { b.conditional-- }()
	}
	return b.expr(arg, s)
}

// bareWord is the text of an argument that is a word of the function's own, such as the day of dateadd(day, 1, x).
// For any other it is "".
func (b *binder) bareWord(call *syntax.Call, function *functions.Function, position int, s *scope) string {
	// A function that isn't known may take a date part anywhere.
	takes := functions.Wording{Part: b.names.BareDateParts, Value: true}
	if function != nil {
		takes = function.WordingAt(position, len(call.Args))
	}
	switch arg := call.Args[position].(type) {
	case *syntax.Literal:
		if arg.Kind == syntax.LitWord {
			return arg.Text
		}
	case *syntax.Call:
		// BigQuery's WEEK(MONDAY).
		if takes.Part && function != nil && len(arg.Args) == 1 && strings.EqualFold(arg.Func.Name, "week") && isWeekday(arg.Args[0]) {
			return arg.Func.Name
		}
	case *syntax.Name:
		if (takes.Part || takes.Word) && len(arg.Parts) == 1 && !arg.Parts[0].Hole && b.isKeyword(arg.Parts[0], takes, s) {
			return arg.Parts[0].Name
		}
	}
	return ""
}

func isWeekday(e syntax.Expr) bool {
	written, isName := e.(*syntax.Name)
	return isName && len(written.Parts) == 1 && dateParts.has(nameOf(written.Parts[0]))
}

func (b *binder) isKeyword(id syntax.Ident, takes functions.Wording, s *scope) bool {
	isPart := takes.Part && dateParts.has(nameOf(id))
	isColumn := func() bool { return b.lookup(id, s, onlyListed).column != nil }
	if takes.Value {
		return (isPart || takes.Word) && !isColumn()
	}
	return isPart || !isColumn()
}

// lambdaArgument tells x -> y as a function from the same text as a step into JSON.
func (b *binder) lambdaArgument(lambda *syntax.Lambda, function *functions.Function, s *scope) value {
	if !lambda.MaybeJSON || function != nil && function.TakesLambda() || mentions(lambda.Body, lambda.Params) {
		return b.lambda(lambda, s)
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

// window binds an OVER clause. The keys of a named window are part of its value too.
func (b *binder) window(window *syntax.Window, s *scope) {
	b.windowKeys(window, s)
	named := b.enclosingSelect(s).frame.windows
	b.quiet++
	for range named {
		i := slices.IndexFunc(named, func(w *syntax.Window) bool { return strings.EqualFold(w.Name.Name, window.Base.Name) })
		if i < 0 || b.inNamedWindow {
			break
		}
		window = named[i]
		b.inNamedWindow = true
		b.windowKeys(window, s)
		b.inNamedWindow = false
	}
	b.quiet--
}

func (b *binder) windowKeys(window *syntax.Window, s *scope) {
	for _, keys := range [...][]syntax.Expr{window.PartitionBy, window.OrderBy, window.Frame} {
		b.dropOperands(b.operands(keys, s))
	}
}
