package ide

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// function finds a built-in function by its dotted name, or returns nil.
func (v *View) function(name string) *functions.Function {
	table := v.dialect.Functions
	qualifier, rest, isQualified := strings.Cut(name, ".")
	if isQualified && slices.Contains(table.Qualifiers, strings.ToLower(qualifier)) {
		name = rest
	}
	return table.Find(name)
}

// ownFunction finds one of the project's by its dotted name.
func (v *View) ownFunction(name string) (project.Function, bool) {
	return v.Function(name[strings.LastIndexByte(name, '.')+1:])
}

func ownLabel(own project.Function) string {
	if own.Params == nil && own.Returns == "" {
		own.Params = []string{"..."}
	}
	return functions.Signature{Params: own.Params, Result: own.Returns}.Label(own.Name)
}

// describeFunction shows a function's overloads and what it does.
func (v *View) describeFunction(p *page, name string) {
	const mostShown = 8
	function := v.function(name)
	if function == nil {
		if own, found := v.ownFunction(name); found {
			p.add(codeBlock("sql", ownLabel(own)))
			p.add("function of this project", p.linkTo(own.Location.File, own.Location))
			p.add(prose(own.Description))
		} else if v.dialect.Functions.InFamily(name) {
			p.add(code(name+"(...)"), plain(functions.Describe(name)))
		}
		return
	}
	var labels []string
	for _, signature := range function.Signatures() {
		labels = append(labels, signature.Label(function.Name))
	}
	if len(labels) > mostShown {
		labels = append(labels[:mostShown-1], fmt.Sprintf("-- and %d more", len(labels)-mostShown+1))
	}
	p.add(codeBlock("sql", strings.Join(labels, "\n")))
	kind := ""
	if function.Kind != functions.Scalar {
		kind = function.Kind.String() + " function"
	}
	p.add(plain(function.Description()), kind)
}

// functionHelp lists a function's overloads. The best is the first that takes the arguments before the cursor.
func (c *cursor) functionHelp(function *functions.Function, call openCall) Help {
	signatures := function.Signatures()
	var given []types.Type
	if len(signatures) > 1 && call.argument > 0 {
		q, _ := c.scope()
		given = typesBeforeProbe(q)
	}
	help, bestFit := Help{}, -1
	for i, signature := range signatures {
		o := signature.Overload
		way := Way{Signature{function.Name, signature.Params, function.Description()}, signature.Label(function.Name), call.argument}
		fit := 0
		if param := o.ParamAt(call.argument); param != nil {
			fit = 1 + function.Fit(o, given)
			for way.Active = 0; &o.Params[way.Active] != param; {
				way.Active++
			}
		}
		if fit > bestFit {
			help.Best, bestFit = i, fit
		}
		help.Ways = append(help.Ways, way)
	}
	return help
}

func (c *completer) offerFunctions() {
	for _, name := range slices.Sorted(maps.Keys(c.Functions())) {
		if own := c.Functions()[name]; !strings.HasSuffix(name, "*") {
			c.offer(own.Name, FunctionKind, func(item *Completion) {
				c.fillCall(item, Signature{own.Name, []string{}, own.Description})
				item.Detail, item.typ = ownLabel(own), c.dialect.Types.Parse(own.Returns)
			})
		}
	}
	for _, name := range c.dialect.Functions.Sorted() {
		c.offer(name, FunctionKind, func(item *Completion) {
			function := c.dialect.Functions.Find(name)
			first := function.Signatures()[0]
			c.fillCall(item, Signature{name, append([]string{}, first.Names[:first.Required]...), function.Description()})
			item.Detail, item.typ = first.Label(name), function.Gives()
		})
	}
}

// rankByType puts first, among the items that match what was typed equally well, those whose type suits the place.
func (c *completer) rankByType() {
	if c.expects == nil {
		return
	}
	rank := func(item Completion) int {
		isKnown, isColumn := item.typ.Known(), item.Kind == ColumnKind
		switch {
		case isKnown && !c.expects(item.typ):
			return 4
		case isColumn && isKnown:
			return 0
		case isColumn:
			return 1
		case isKnown:
			return 2
		}
		return 3
	}
	for _, items := range c.byMatch {
		slices.SortStableFunc(items, func(a, b Completion) int { return rank(a) - rank(b) })
	}
}

func isProbe(e syntax.Expr) bool {
	if named, isNamed := e.(*syntax.Named); isNamed {
		e = named.Expr
	}
	name, isName := e.(*syntax.Name)
	return isName && name.Parts[len(name.Parts)-1].Name == probe
}

// typesBeforeProbe gives the types of the arguments before the cursor, in the call that it is an argument of.
func typesBeforeProbe(q *query) []types.Type {
	if q == nil || q.Result.Info == nil {
		return nil
	}
	info := q.Result.Info
	var before []types.Type
	for _, call := range info.Calls {
		for _, arg := range call.Node.Args[:max(0, slices.IndexFunc(call.Node.Args, isProbe))] {
			before = append(before, info.TypeOf(arg))
		}
	}
	return before
}

// expectedAtProbe gives a test of whether a type suits the cursor's place, or nil where any type does.
func expectedAtProbe(q *query) func(types.Type) bool {
	if q == nil || q.Result.Info == nil {
		return nil
	}
	info := q.Result.Info
	for _, call := range info.Calls {
		if call.Function != nil && slices.ContainsFunc(call.Node.Args, isProbe) {
			return call.Function.Next(typesBeforeProbe(q))
		}
	}
	for _, e := range info.Exprs {
		op, isOp := e.Node.(*syntax.Op)
		if !isOp || len(op.Args) < 2 || !slices.ContainsFunc(op.Args[1:], isProbe) || !info.TypeOf(op.Args[0]).Known() {
			continue
		}
		left := info.TypeOf(op.Args[0])
		switch op.Op {
		case "=", "<>", "<", ">", "<=", ">=", syntax.OpBetween, syntax.OpIn, syntax.OpDistinctFrom, syntax.OpLike:
			return func(t types.Type) bool { return t.Family() == left.Family() }
		case "+", "-", "*", "/", "%":
			return func(t types.Type) bool {
				outcome := info.Dialect.Types.Resolve(op.Op, types.Operand{Type: left}, types.Operand{Type: t})
				return outcome.Verdict == types.Yes || t.Family() == left.Family()
			}
		}
	}
	return nil
}
