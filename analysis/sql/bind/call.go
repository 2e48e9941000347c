package bind

import (
	"slices"
	"strings"

	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/databricks"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
)

var (
	structMakers = words("struct struct_pack")
	// nameTakers turn a string into a column's name.
	nameTakers = words("identifier")
	counters   = words("count countif count_big")
)

func (b *binder) function(call *syntax.Call) *functions.Function {
	if len(call.Qualifier) > 0 {
		schema := strings.ToLower(call.Qualifier[0].Name)
		if len(call.Qualifier) > 1 || schema != "safe" && schema != "pg_catalog" {
			return functions.Find(b.Dialect, strings.Join(append(identNames(call.Qualifier), call.Func.Name), "."))
		}
	}
	return functions.Find(b.Dialect, call.Func.Name)
}

func (b *binder) call(call *syntax.Call, s *scope) value {
	called := nameOf(call.Func)
	switch {
	case structMakers.has(called) && len(call.Qualifier) == 0:
		return b.structure(call.Args, s)
	case nameTakers.has(called) && len(call.Qualifier) == 0:
		b.push(b.stopped(dynamicStop))
	case call.Func.Hole:
		b.push(b.stopped(b.holeIn(call)))
	}
	function := b.function(call)
	aggregate := b.isAggregate(call, function)
	mark, shielded := len(b.stack), b.shielded
	b.shielded = shielded || function == nil || aggregate && call.Over == nil || function.Kind == functions.Table
	if len(call.Qualifier) > 0 && b.Dialect.Has(syntax.MethodCalls) && function == nil {
		b.receiver(call, s)
	}
	args := b.callArguments(call, function, s)
	b.dropOperands(b.operands(call.Params, s))
	b.dropOperands(b.operands(call.OrderBy, s))
	b.expr(call.Filter, s)
	b.shielded = shielded
	if call.Over != nil {
		b.window(call.Over, s)
	}
	result := b.callValue(call, function, args)
	b.dropOperands(args)
	b.noteCall(call, function, aggregate, s)
	if aggregate {
		b.raise(mark, Aggregated)
		result.rowKind = Aggregated
	}
	return result
}

func (b *binder) isAggregate(call *syntax.Call, function *functions.Function) bool {
	if function == nil {
		return call.Distinct || call.Filter != nil || call.WithinGroup || functions.IsCombined(b.Dialect, call.Func.Name)
	}
	// SQLite's min and max of several arguments compare those.
	compares := b.Dialect == sqlite.Dialect && len(call.Args) > 1 && (function.Name == "min" || function.Name == "max")
	return function.Kind == functions.Aggregate && !compares
}

// receiver binds what stands before the name in a.f(): a column, or else a schema.
func (b *binder) receiver(call *syntax.Call, s *scope) {
	how := onlyListed
	if b.Dialect == duckdb.Dialect && functions.Find(b.Dialect, call.Func.Name) != nil && call.Qualifier[0].Name != "main" {
		how = mayExist
	}
	b.valueOf(b.resolve(call.Qualifier, s, how))
}

func (b *binder) callArguments(call *syntax.Call, function *functions.Function, s *scope) []value {
	first := len(b.arguments)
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
			if !b.isKeyword(call, function, i, s) {
				v = b.expr(arg, s)
			}
		}
		b.arguments = append(b.arguments, v)
	}
	return b.arguments[first:]
}

// isKeyword reports whether an argument is a word of the function's own, such as the day of dateadd(day, 1, x).
func (b *binder) isKeyword(call *syntax.Call, function *functions.Function, position int, s *scope) bool {
	written, isName := call.Args[position].(*syntax.Name)
	if !b.names.BareDateParts || !isName || len(written.Parts) > 1 {
		return false
	}
	id := written.Parts[0]
	isPart := dateParts.has(nameOf(id))
	isColumn := func() bool { return b.lookup(id, s, onlyListed).column != nil }
	switch {
	case function == nil || b.Dialect == dialects.Any && strings.EqualFold(function.Name, "week"):
		return isPart && !isColumn()
	case b.Dialect == dialects.Any:
		// Engines differ in where the word stands.
		return function.TakesWord(position) && (isPart || function.TakesName()) && !isColumn()
	case !function.TakesWord(position):
		return false
	case b.Dialect == clickhouse.Dialect || b.Dialect == databricks.Dialect:
		// With two arguments these functions count days, or take their unit as a string.
		return isPart && len(call.Args) == 3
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
