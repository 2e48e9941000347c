package render

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// MacroFile is what a file of macros defines.
type MacroFile struct {
	Path        string
	Macros      []*Macro
	Diagnostics []diag.Diagnostic
}

// Macro is a macro, a generic test or a materialization.
type Macro struct {
	// Name is what calls use: a test's starts with "test_".
	Name string
	// Package is nil for a built-in macro.
	Package *project.Package
	// Location is the name in the opening tag.
	Location text.Location
	// Source is the whole block, and Block its place in the file.
	Source string
	Block  text.Span
	// Macro holds the tree, with the parameters in its Definition.
	*jinja.Macro
}

// ParseMacros reads a file of macros. A broken one does not hide the others.
func ParseMacros(pkg *project.Package, path, content string) *MacroFile {
	file := &MacroFile{Path: path}
	for _, block := range jinja.Scan(content) {
		if block.Kind == "snapshot" || block.Kind == "docs" {
			continue
		}
		parsed := jinja.ParseMacro(path, content, block.Span)
		file.Diagnostics = append(file.Diagnostics, parsed.Template.Errors...)
		at := text.Location{File: path, Span: block.NameSpan}
		file.Macros = append(file.Macros, &Macro{macroName(block, parsed.Definition), pkg, at, block.Span.In(content), block.Span, parsed})
	}
	return file
}

func macroName(block jinja.Block, definition *jinja.Definition) string {
	switch block.Kind {
	case "test", "data_test":
		return "test_" + block.Name
	case "materialization":
		adapter := "default"
		for _, param := range definition.Params {
			if literal, isLiteral := param.Default.(*jinja.Literal); isLiteral && param.Name.Name == "adapter" {
				adapter, _ = literal.Value.(string)
			}
		}
		return "materialization_" + block.Name + "_" + adapter
	}
	return block.Name
}

// Parameters are as written, each with its default.
func (m *Macro) Parameters() []string {
	written := make([]string, len(m.Definition.Params))
	for i, param := range m.Definition.Params {
		if written[i] = param.Name.Name; param.Default != nil {
			written[i] += "=" + param.Default.Span().In(m.Template.Source)
		}
	}
	return written
}

// Macros are all the macros of a project. They never change.
type Macros struct {
	project *project.Project
	adapter *dialect.Adapter
	// byFile is by path. byName lists each name's macros in the order of their files' paths.
	byFile, byName macroIndex
	// prefixes are what dispatch tries before a name, such as "redshift__", "postgres__" and "default__".
	prefixes []string
	// addingColumns caches addsColumns, by name.
	addingColumns sync.Map
	// dispatched caches dispatch: it maps a dispatchKey to its *dispatched.
	dispatched sync.Map
	// constants maps a constantKey to its *constantCall, which is nil for a macro that is no constant.
	constants sync.Map
}

// NewMacros indexes files.
func NewMacros(p *project.Project, files []*MacroFile) *Macros {
	return (&Macros{project: p}).With(files)
}

// With gives the macros after some files have changed. A file that is gone is given as one with no macros.
func (m *Macros) With(files []*MacroFile) *Macros {
	byFile, byName := map[string][]*Macro{}, map[string][]*Macro{}
	for _, file := range files {
		byFile[file.Path] = file.Macros
	}
	isReplaced := func(macro *Macro) bool { _, changed := byFile[macro.Location.File]; return changed }
	for _, file := range files {
		for _, macro := range slices.Concat(m.byFile.get(file.Path), file.Macros) {
			if _, seen := byName[macro.Name]; !seen {
				byName[macro.Name] = slices.DeleteFunc(slices.Clone(m.Named(macro.Name)), isReplaced)
			}
		}
		for _, macro := range file.Macros {
			byName[macro.Name] = append(byName[macro.Name], macro)
		}
	}
	for _, namesakes := range byName {
		slices.SortStableFunc(namesakes, func(a, b *Macro) int { return cmp.Compare(a.Location.File, b.Location.File) })
	}
	changed := &Macros{byFile: m.byFile.with(byFile), byName: m.byName.with(byName)}
	return changed.For(m.project)
}

// Named lists the macros of a name, in any package. The caller must not change the list.
func (m *Macros) Named(name string) []*Macro { return m.byName.get(name) }

// For gives the same macros under other settings, whose adapter may dispatch otherwise.
func (m *Macros) For(p *project.Project) *Macros {
	other := &Macros{project: p, adapter: p.Target.Facts(), byFile: m.byFile, byName: m.byName}
	for _, adapter := range slices.Concat([]string{p.Target.Adapter}, other.adapter.Parents, []string{"default"}) {
		other.prefixes = append(other.prefixes, adapter+"__")
	}
	return other
}

// All yields the project's and its packages' macros, in the order of their files.
func (m *Macros) All() iter.Seq[*Macro] {
	return func(yield func(*Macro) bool) {
		byFile := maps.Collect(m.byFile.all())
		for _, path := range slices.Sorted(maps.Keys(byFile)) {
			for _, macro := range byFile[path] {
				if !yield(macro) {
					return
				}
			}
		}
	}
}

// Duplicates reports the macros of a file that an earlier file of the same package defines too, which dbt refuses.
func (m *Macros) Duplicates(path string) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, macro := range m.byFile.get(path) {
		if first := m.in(macro.Package.Name, macro.Name); first != macro {
			d := diag.Errorf(diag.DuplicateName, macro.Location, "The macro '%s' is defined twice", macro.Name)
			d.Related = []diag.Note{{Location: first.Location, Message: "also defined here"}}
			found = append(found, d)
		}
	}
	return found
}

// in finds a macro of one package.
func (m *Macros) in(pkg, name string) *Macro {
	for _, macro := range m.Named(name) {
		if macro.Package.Name == pkg {
			return macro
		}
	}
	return nil
}

// Find returns the macro that namespace.name, or a bare name, means in a resource of a package. Built-in macros are not found.
func (m *Macros) Find(from *project.Package, namespace, name string) *Macro {
	switch {
	case namespace == "dbt":
		return nil
	case namespace != "":
		return m.in(namespace, name)
	case from != nil:
		if local := m.in(from.Name, name); local != nil {
			return local
		}
	}
	return m.in(m.project.Root().Name, name)
}

type dispatchKey struct {
	from            *project.Package
	namespace, name string
}

// dispatched is the implementation that was chosen, or nil, and the names that were looked for.
type dispatched struct {
	macro *Macro
	names []string
	// foreign is the project's version for some particular adapter, if the real adapter is not known.
	foreign *Macro
}

// Dispatch returns the implementation that adapter.dispatch(name, namespace) chooses, or nil.
func (m *Macros) Dispatch(from *project.Package, namespace, name string) *Macro {
	return m.dispatch(dispatchKey{from, namespace, name}).macro
}

func (m *Macros) dispatch(key dispatchKey) *dispatched {
	if cached, found := m.dispatched.Load(key); found {
		return cached.(*dispatched)
	}
	result := &dispatched{}
	if m.project.Dialect.IsUnion() && m.project.Target.Implicit {
		result.foreign = m.adapterVersion(key.name)
	}
	for _, prefix := range m.prefixes {
		result.names = append(result.names, prefix+key.name)
	}
	for _, pkg := range m.searchOrder(key.namespace) {
		for _, name := range result.names {
			if result.macro == nil {
				result.macro = m.implementation(key.from, pkg, name)
			}
		}
	}
	m.dispatched.Store(key, result)
	return result
}

func (m *Macros) searchOrder(namespace string) []string {
	if order := m.project.Dispatch[namespace]; len(order) > 0 {
		return order
	}
	if namespace == "dbt" || m.project.Package(namespace) != nil {
		return []string{m.project.Root().Name, namespace}
	}
	return []string{""}
}

func (m *Macros) implementation(from *project.Package, pkg, name string) *Macro {
	if found := m.Find(from, pkg, name); found != nil || pkg != "" && pkg != "dbt" {
		return found
	}
	// Adapters that share a dialect, such as Athena and Trino, share our versions of dbt's macros.
	bare, isOwn := strings.CutPrefix(name, m.prefixes[0])
	if isOwn && builtinMacros()[name] == nil {
		name = cmp.Or(m.adapter.MacrosOf, m.adapter.Name) + "__" + bare
	}
	return builtinMacros()[name]
}

// names yields the bare names that a resource of a package can call, or those in one namespace.
func (m *Macros) names(from *project.Package, namespace string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range m.byName.all() {
			if m.Find(from, namespace, name) != nil && !yield(name) {
				return
			}
		}
		if namespace == "" || namespace == "dbt" {
			maps.Keys(builtins())(yield)
		}
	}
}
