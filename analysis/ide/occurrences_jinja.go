package ide

import (
	"regexp"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// templates are the parts of a file that are Jinja.
func (v *View) templates(file *snapshot.File) []text.Excerpt {
	if file.Macros != nil {
		return []text.Excerpt{{File: file.Path, Text: file.Content}}
	}
	var found []text.Excerpt
	if setup.IsYAML(file.Path) {
		if !jinja.HasTags(file.Content) {
			return nil
		}
		eachScalar(v.yamlOf(file), func(scalar *yamldoc.Node) {
			if scalar.IsTemplate() {
				found = append(found, scalar.Excerpt())
			}
		})
		return found
	}
	for _, node := range v.Lookup(file.Nodes) {
		if node.Template.Text != "" && !node.Python {
			found = append(found, node.Template)
		}
	}
	return found
}

// jinjaOccurrences reads the syntax alone, so it finds names in macros, and in branches that no build takes.
func (v *View) jinjaOccurrences(file *snapshot.File) []Occurrence {
	var found []Occurrence
	for _, template := range v.templates(file) {
		finder := jinjaFinder{View: v, template: template, from: v.packageOf(file), found: &found}
		finder.scope(jinja.Parse(file.Path, template.Text).Body, nil)
	}
	if file.Macros != nil {
		for _, macro := range file.Macros.Macros {
			found = append(found, Occurrence{Symbol: macroSymbol(macro), Location: macro.Location})
		}
	}
	return found
}

type jinjaFinder struct {
	*View
	template text.Excerpt
	from     *project.Package
	locals   []*jinja.Name
	found    *[]Occurrence
}

// localsOf lists the names that a file or a macro binds, in order. Loops don't get a scope of their own.
func localsOf(body []jinja.Stmt, params []jinja.Param) []*jinja.Name {
	var locals []*jinja.Name
	var bind func(target jinja.Expr)
	bind = func(target jinja.Expr) {
		switch target := target.(type) {
		case *jinja.Name:
			locals = append(locals, target)
		case *jinja.Sequence:
			for _, item := range target.Items {
				bind(item)
			}
		}
	}
	for _, param := range params {
		bind(param.Name)
	}
	jinja.Walk(body, func(n jinja.Node) bool {
		switch n := n.(type) {
		case *jinja.Set:
			bind(n.Target)
		case *jinja.For:
			bind(n.Target)
		case *jinja.Capture:
			bind(n.Target)
		case *jinja.Definition:
			return n.Name == nil
		}
		return true
	})
	return locals
}

func (f jinjaFinder) scope(body []jinja.Stmt, params []jinja.Param) {
	f.locals = localsOf(body, params)
	for _, param := range params {
		f.visit(param.Name)
		if param.Default != nil {
			jinja.Inspect(param.Default, f.visit)
		}
	}
	jinja.Walk(body, f.visit)
}

func (f jinjaFinder) visit(n jinja.Node) bool {
	switch n := n.(type) {
	case *jinja.Definition:
		if n.Name != nil {
			f.scope(n.Body, n.Params)
		}
		return n.Name == nil
	case *jinja.Name:
		if first := f.local(n.Name); first != nil {
			f.add(Symbol{Kind: LocalKind, Name: n.Name, At: f.template.Locate(first.Span())}, n.Span())
		} else if macro := f.Macros.Find(f.from, "", n.Name); macro != nil && !slices.Contains(render.ContextNames(), n.Name) {
			f.add(macroSymbol(macro), n.Span())
		}
	case *jinja.Attr:
		if macro, name := f.macroNamed(f.from, n); macro != nil && f.local(jinja.DottedName(n.Value)) == nil {
			f.add(macroSymbol(macro), name)
			return false
		}
	case *jinja.Literal:
		f.nested(n)
	case *jinja.CallExpr:
		f.call(n)
	}
	return true
}

// nested reads a string that dbt renders later, such as a hook in config().
func (f jinjaFinder) nested(literal *jinja.Literal) {
	written := literal.Content.In(f.template.Text)
	if !jinja.HasTags(written) {
		return
	}
	inner, done := text.Rewriter{From: f.template}, int(literal.Content.Start)
	for _, at := range escapedQuote.FindAllStringIndex(written, -1) {
		start := int(literal.Content.Start) + at[0]
		inner.Copy(text.SpanOf(done, start))
		done = start + len(`\`)
	}
	inner.Copy(text.SpanOf(done, int(literal.Content.End)))
	f.template = inner.Excerpt()
	f.scope(jinja.Parse(f.template.File, f.template.Text).Body, nil)
}

var escapedQuote = regexp.MustCompile(`\\['"]`)

func (f jinjaFinder) local(name string) *jinja.Name {
	if at := slices.IndexFunc(f.locals, func(local *jinja.Name) bool { return local.Name == name }); at >= 0 {
		return f.locals[at]
	}
	return nil
}

func (f jinjaFinder) add(symbol Symbol, span text.Span) {
	o := f.Mention(symbol, f.template.Locate(span))
	if o.Location == symbol.At {
		o.Role = Defines
	}
	*f.found = append(*f.found, o)
}

func (f jinjaFinder) call(call *jinja.CallExpr) {
	names := literalArguments(call)
	switch callee := jinja.DottedName(call.Func); {
	case callee == "ref", callee == "source", callee == "builtins.ref", callee == "builtins.source":
		f.reference(call)
	case callee == "var" && len(names) > 0:
		f.add(Symbol{Kind: VarKind, Name: names[0].Content.In(f.template.Text)}, names[0].Content)
	case callee == "doc" && len(names) > 0:
		pkg, name := "", names[len(names)-1].Content
		if len(names) > 1 {
			pkg = names[0].Content.In(f.template.Text)
		}
		if doc := f.Doc(f.from, pkg, name.In(f.template.Text)); doc != nil {
			f.add(docSymbol(doc), name)
		}
	default:
		if macro, name := f.macroNamed(f.from, call.Func); macro != nil && f.local(callee) == nil {
			f.add(macroSymbol(macro), name)
		}
	}
}

func (f jinjaFinder) reference(call *jinja.CallExpr) {
	var written text.Rewriter
	written.From = f.template
	written.Copy(call.Span())
	if reference, found := project.ParseCall(written.Excerpt()); found {
		target := f.Resolve(&project.Resource{Package: f.from}, &reference)
		*f.found = append(*f.found, f.referenceOccurrences(&reference, target)...)
	}
}

// literalArguments are the strings that a call's arguments start with.
func literalArguments(call *jinja.CallExpr) []*jinja.Literal {
	var literals []*jinja.Literal
	for _, arg := range call.Args {
		literal, isLiteral := arg.Value.(*jinja.Literal)
		if !isLiteral || arg.Name != "" || literal.Content.Len() == 0 {
			break
		}
		literals = append(literals, literal)
	}
	return literals
}

// macroNamed finds the macro that an expression names, and where it does so.
func (v *View) macroNamed(from *project.Package, named jinja.Expr) (*render.Macro, text.Span) {
	switch callee := named.(type) {
	case *jinja.Name:
		return v.findMacro(from, "", callee.Name), callee.Span()
	case *jinja.Attr:
		if namespace, isName := callee.Value.(*jinja.Name); isName {
			return v.findMacro(from, namespace.Name, callee.Name), callee.NameSpan
		}
	}
	return nil, text.Span{}
}
