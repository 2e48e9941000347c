package ide

import (
	"slices"
	"strings"

	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
)

func (c *completer) completeJinja() {
	call, startsArgument := c.call(), c.back(1) == "(" || c.back(1) == ","
	switch {
	case c.place == inJinjaString && call.callee == "config":
		c.offerSetting(c.node, call.keyword, "")
	case c.place == inJinjaString:
		c.offerParentColumns(call)
	case c.back(1) == "{%":
		c.offerAll(jinja.TagWords, KeywordKind)
	case c.back(1) == "|":
		c.offerAll(jinja.FilterNames(), FunctionKind)
	case c.back(1) == "is", c.back(1) == "not" && c.back(2) == "is":
		c.offerAll(jinja.TestNames(), FunctionKind)
	case c.back(1) == ".":
		c.offerMembers(c.back(2))
	case call.callee == "config" && startsArgument && call.keyword == "":
		c.offerKeys(c.Project.Authoring.Config, "=", func(key string) bool { return !isIdentifier(key) || slices.Contains(c.before, key) })
	default:
		if call.callee == "config" {
			c.offerSetting(c.node, call.keyword, "'")
		}
		if signature, found := c.jinjaSignature(c.packageOf(c.file), call.callee); found && startsArgument {
			for _, param := range signature.Params {
				c.offer(paramName(param)+"=", KeyKind, func(item *Completion) { item.Detail = param })
			}
		}
		c.offerJinjaNames()
	}
}

// offerParentColumns serves a string given to a macro, which more often than not is a column that the model reads.
func (c *completer) offerParentColumns(call openCall) {
	if _, isGlobal := findGlobal(call.callee); c.node == nil || call.callee == "" || isGlobal {
		return
	}
	offered := map[string]bool{}
	for _, parent := range c.Lookup(c.node.Parents) {
		c.offerColumnsOf(parent, func(name string) bool {
			isRepeat := offered[name]
			offered[name] = true
			return isRepeat
		})
	}
}

func (c *completer) offerJinjaNames() {
	tree := jinja.Parse(c.file.Path, c.template.Text)
	locals := localsOf(tree.Body, nil)
	for _, n := range tree.PathAt(c.at) {
		if macro, isMacro := n.(*jinja.Definition); isMacro && macro.Name != nil {
			locals = localsOf(macro.Body, macro.Params)
		}
	}
	offered := map[string]bool{}
	for _, local := range locals {
		if !offered[local.Name] && int(local.Span().End) < c.at {
			offered[local.Name] = true
			c.offer(local.Name, LocalKind, nil)
		}
	}
	c.offerMembers("")
	for _, pkg := range c.Project.Packages {
		c.offer(pkg.Name, GroupKind, nil)
	}
	c.offer("dbt", GroupKind, nil)
}

// offerMembers offers what may follow a name and a dot or, for no owner, what needs neither.
func (c *completer) offerMembers(owner string) {
	if owner == "target" {
		for _, entry := range c.Project.Target.Public {
			c.offer(entry.Key, KeyKind, nil)
		}
	}
	for _, global := range globals {
		if name, owned := strings.CutPrefix(global.Name, owner+"."); owned || owner == "" && !strings.Contains(name, ".") {
			c.offer(name, FunctionKind, func(item *Completion) { c.fillCall(item, global) })
		}
	}
	for _, name := range render.MemberNames(owner) {
		if _, described := findGlobal(owner + "." + name); !described {
			c.offer(name, FunctionKind, nil)
		}
	}
	from := c.packageOf(c.file)
	for _, macro := range c.callableMacros() {
		name := macroName(macro)
		if _, isGlobal := findGlobal(name); isGlobal || match(c.pattern, name) < 0 {
			continue
		}
		fill := func(item *Completion) { c.fillCall(item, macroSignature(macro)) }
		if c.findMacro(from, owner, name) == macro {
			c.offer(name, MacroKind, fill)
		} else if owner == "" && c.pattern != "" && macro.Package != nil {
			c.offer(macro.Package.Name+"."+name, MacroKind, fill)
		}
	}
}

// callableMacros leaves out those that dbt calls for the user: tests, materializations and an engine's own versions.
func (v *View) callableMacros() []*render.Macro {
	return slices.DeleteFunc(v.allMacros(), func(macro *render.Macro) bool {
		name := macroName(macro)
		return strings.Contains(name, "__") || strings.HasPrefix(name, "test_") || strings.HasPrefix(name, "materialization_")
	})
}

// allMacros are the project's, its packages' and then dbt's own.
func (v *View) allMacros() []*render.Macro {
	macros := slices.Collect(v.Macros.All())
	for _, name := range render.BuiltinMacroNames() {
		if macro := render.BuiltinMacro(name); macro != nil {
			macros = append(macros, macro)
		}
	}
	return macros
}

// fillCall has the editor write the brackets and the required arguments too, unless brackets follow already.
func (c *completer) fillCall(item *Completion, signature Signature) {
	item.Detail, item.Documentation = signature.Label(), plain(signature.Description)
	if signature.Params != nil && !strings.HasPrefix(c.content(c.file.Path)[c.word.End:], "(") {
		item.Arguments = []string{}
		if slices.Contains(nameCalls, signature.Name) {
			item.Quote = c.quote()
		}
		for _, param := range signature.Params {
			if isIdentifier(param) {
				item.Arguments = append(item.Arguments, param)
			}
		}
	}
}
