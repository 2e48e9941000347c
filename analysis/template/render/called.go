package render

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
)

// DbtID is dbt's unique id of a macro.
func (m *Macro) DbtID() string {
	if m.Package == nil {
		return "macro.dbt." + m.Name
	}
	return "macro." + m.Package.Name + "." + m.Name
}

// CalledByMacro lists dbt's ids of the macros whose calls stand in a macro's text.
func (m *Macros) CalledByMacro(macro *Macro) []string {
	called := calledMacros{macros: m, from: macro.Package, inMacro: true, reached: func(name string) bool { return name != macro.Name }}
	called.addCallsIn(macro.Template)
	return called.ids
}

// CalledByResource lists dbt's ids of the macros that a resource's template, hooks and test arguments call themselves.
// As in dbt, a call counts only if the first pass reached its name.
func (m *Macros) CalledByResource(resource *project.Resource, found *Discovery) []string {
	called := calledMacros{macros: m, from: resource.Package, reached: func(name string) bool {
		_, wasLookedFor := slices.BinarySearch(found.MacroNames, name)
		return wasLookedFor
	}}
	if test := resource.Test; test != nil {
		called.add(test.Namespace, "test_"+test.Macro)
		if !slices.Equal(called.ids, []string{"macro.dbt.test_unique"}) && !slices.Equal(called.ids, []string{"macro.dbt.test_not_null"}) {
			called.add("", "get_where_subquery")
		}
		for _, argument := range test.ArgumentTexts {
			if isTemplate(argument.Text) {
				called.addCallsIn(parseArgument("", argument.Text))
			}
		}
		return called.ids
	}
	called.addCallsIn(jinja.Parse("", resource.Template.Text))
	for _, hook := range slices.Concat(found.Config.Hooks("pre_hook"), found.Config.Hooks("post_hook")) {
		called.addCallsIn(jinja.Parse("", hook.SQL))
	}
	return called.ids
}

// calledMacros gathers the macros that the templates of one package call.
type calledMacros struct {
	macros *Macros
	from   *project.Package
	// inMacro says that the calls are read from a macro's text, where dbt lets a bare name mean a macro of any package.
	inMacro bool
	reached func(name string) bool
	ids     []string
}

func (c *calledMacros) addCallsIn(template *jinja.Template) {
	var calls []*jinja.CallExpr
	jinja.Walk(template.Body, func(node jinja.Node) bool {
		if call, isCall := node.(*jinja.CallExpr); isCall {
			calls = append(calls, call)
		}
		return true
	})
	if !c.inMacro {
		// A call is made after those in its arguments.
		slices.SortStableFunc(calls, func(a, b *jinja.CallExpr) int { return cmp.Compare(a.Span().End, b.Span().End) })
	}
	for _, call := range calls {
		switch parts := strings.Split(jinja.DottedName(call.Func), "."); {
		case slices.Equal(parts, []string{"adapter", "dispatch"}):
			c.addDispatched(call)
		case len(parts) == 1 && c.reached(parts[0]):
			c.add("", parts[0])
		case len(parts) == 2 && (c.inMacro || c.reachedIn(parts[0], parts[1])):
			c.add(parts[0], parts[1])
		}
	}
}

// reachedIn is reached for a qualified call. The first pass notes no names of dbt's own macros.
func (c *calledMacros) reachedIn(namespace, name string) bool {
	return c.reached(namespace) && (namespace == "dbt" || c.reached(name))
}

func (c *calledMacros) addDispatched(call *jinja.CallExpr) {
	arguments := map[string]string{}
	for i, argument := range call.Args {
		if literal, isLiteral := argument.Value.(*jinja.Literal); isLiteral && i < 2 {
			arguments[cmp.Or(argument.Name, [...]string{"macro_name", "macro_namespace"}[i])], _ = literal.Value.(string)
		}
	}
	if name := arguments["macro_name"]; c.inMacro && c.reached(name) {
		c.add("", name)
	}
	if macro := c.macros.Dispatch(c.from, arguments["macro_namespace"], arguments["macro_name"]); macro != nil {
		c.addID(macro.DbtID())
	}
}

func (c *calledMacros) add(namespace, name string) {
	macro := c.macros.Find(c.from, namespace, name)
	if namesakes := c.macros.Named(name); macro == nil && namespace == "" && c.inMacro && len(namesakes) > 0 {
		macro = namesakes[0]
	}
	_, isBuiltin := builtins()[name]
	switch {
	case macro != nil:
		c.addID(macro.DbtID())
	case (namespace == "" || namespace == "dbt") && (isBuiltin || otherBuiltins()["default__"+name]):
		c.addID("macro.dbt." + name)
	}
}

func (c *calledMacros) addID(id string) {
	if !slices.Contains(c.ids, id) {
		c.ids = append(c.ids, id)
	}
}

// IsStatic reports whether dbt reads a model without rendering it: its template has only calls of ref, source and config
// with literal arguments and no hooks, and the project replaces none of the three.
func (m *Macros) IsStatic(model *project.Resource) bool {
	isReadable := func(name string) bool {
		return (name == "ref" || name == "source" || name == "config") && m.Find(model.Package, "", name) == nil
	}
	isHook := func(argument jinja.Arg) bool { return strings.HasSuffix(argument.Name, "_hook") }
	static := model.Kind == project.Model && isReadable("ref") && isReadable("source") && isReadable("config")
	jinja.Walk(jinja.Parse("", model.Template.Text).Body, func(node jinja.Node) bool {
		switch node := node.(type) {
		case *jinja.Text, *jinja.Print, *jinja.Literal, *jinja.Sequence, *jinja.DictExpr:
		case *jinja.CallExpr:
			static = static && !slices.ContainsFunc(node.Args, isHook)
		case *jinja.Name:
			static = static && isReadable(node.Name)
		default:
			static = false
		}
		return static
	})
	return static
}
