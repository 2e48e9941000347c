package bind

import (
	"cmp"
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
	// fieldTakers take a field of a struct by its name.
	fieldTakers = words("struct_extract tupleelement")
	// comparers test their two arguments with =.
	comparers = words("nullif")
	// extremes give the greatest or the least of their arguments, and branchers choose by a condition that comes first.
	extremes  = words("greatest least")
	branchers = words("if")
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
	var receiver value
	if len(call.Qualifier) > 0 && b.Dialect.Has(syntax.MethodCalls) && function == nil {
		receiver = b.receiver(call, s)
	}
	first := len(b.arguments)
	body := b.callArguments(call, function, s)
	b.dropOperands(b.operands(call.Params, s))
	b.operands(call.OrderBy, s)
	b.operands(call.GroupBy, s)
	// Where the engine has no FILTER, this is the key of HAVING MAX.
	if filter := b.expr(call.Filter, s); call.Filter != nil && !slices.Contains(b.Dialect.Lacks, syntax.FilterClause) {
		b.checkCondition(types.OpWhen, "filter", filter)
	}
	b.inAggregate = wasInAggregate
	if call.Over != nil {
		b.window(call.Over, s)
	}
	result := b.callValue(call, function, b.arguments[first:], false)
	if body.typ.Known() {
		result = cmp.Or(b.lambdaResult(call, b.arguments[first], body), result)
	} else if receiver.typ.Known() {
		result = b.methodValue(call, receiver, b.arguments[first:])
	}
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
		return b.chosen(call, function, passed, values[:len(call.Args)])
	}
	if fieldTakers.has(nameOf(call.Func)) && len(call.Args) == 2 && values[0].typ.HasFields() && values[1].literal == types.StringLiteral {
		if key := values[1].constant; key != nil {
			return b.memberValue(types.OpMember, values[0], syntax.Ident{Name: key.Text, Span: key.Span})
		}
	}
	if comparers.has(nameOf(call.Func)) && len(call.Args) == 2 {
		b.compare("=", call, values[0], values[1], values[:2])
	}
	if resolution.StringAs.Known() {
		b.checkString(values[resolution.StringAt], value{typ: resolution.StringAs, basis: basisOf(values)}, false)
	}
	result := value{typ: function.Refined(passed, resolution.Type)}
	if resolution.Follows {
		result.basis = basisOf(values)
	}
	if len(values) > 0 && values[0].literal == nullLiteral {
		result.basis |= types.OftenNull
	}
	if resolution.From >= 0 && resolution.Type.Kind() != types.Map {
		result.row, result.rowKind = values[resolution.From].row, values[resolution.From].rowKind
	}
	return result
}

// chosen is the value of a function that gives one of its arguments.
func (b *binder) chosen(call *syntax.Call, function *functions.Function, passed functions.Call, values []value) value {
	choices := values[function.FirstChoice:]
	switch called := nameOf(call.Func); {
	case branchers.has(called) && function.FirstChoice == 1:
		b.checkCondition(types.OpWhen, "if", values[0])
	case extremes.has(called):
		for i := 1; i < len(choices); i++ {
			x, y := choices[i-1], choices[i]
			b.reportClash(function.Title, b.Dialect.Types.Resolve(types.OpExtreme, x.operand(), y.operand()), x, y)
		}
	}
	result := b.common(function.Title, choices)
	result.typ = function.Refined(passed, result.typ)
	return result
}

// methodValue is the value of a.f(x), where a is a column. It reports nothing, since a may be a schema too.
func (b *binder) methodValue(call *syntax.Call, receiver value, values []value) value {
	plain := *call
	plain.Qualifier, plain.Args = nil, append([]syntax.Expr{&syntax.Name{At: call.At, Parts: call.Qualifier}}, call.Args...)
	b.quiet++
	defer func() { b.quiet-- }()
	return b.callValue(&plain, b.function(&plain), append([]value{receiver}, values...), false)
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
func (b *binder) receiver(call *syntax.Call, s *scope) value {
	how := onlyListed
	if !b.Dialect.IsUnion() && b.Dialect.Functions.Find(call.Func.Name) != nil && call.Qualifier[0].Name != "main" {
		how = mayExist
	}
	return b.valueOf(b.resolve(call.Qualifier, s, how))
}

// callArguments leaves the values of the arguments on b.arguments. It gives that of a lambda's body, if it is known.
func (b *binder) callArguments(call *syntax.Call, function *functions.Function, s *scope) (body value) {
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
			body = b.lambdaArgument(call, function, b.arguments[len(b.arguments)-i:], s)
		default:
			v = b.argument(call, function, i, s)
		}
		b.arguments = append(b.arguments, v)
	}
	return body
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
