package fingerprint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
)

// source sums up a template as it is written, with no rendering.
type source struct {
	sum string
	// asksRun says that it may take a branch, or write a value, that only a build can know.
	asksRun bool
	// macros are those of the project that it may call, and vars and variables what it reads by var() and env_var().
	macros          []*render.Macro
	vars, variables []string
}

var (
	// namesOfRun give what a render with no warehouse can only guess. So does all of `adapter` but for settledOfAdapter.
	namesOfRun = strings.Fields(`run_query statement load_result load_relation load_cached_relation get_columns_in_relation
		get_columns_in_query get_column_schema_from_query flags should_full_refresh invocation_args_dict selected_resources
		run_started_at modules.datetime model.batch runnel`)
	settledOfAdapter = []string{"adapter.dispatch", "adapter.quote", "adapter.type"}
)

// sourceReader walks one template.
type sourceReader struct {
	source
	snapshot *snapshot.Snapshot
	from     *project.Package
	template *jinja.Template
	// sql is the text around the tags, and code the nodes inside them.
	sql, code strings.Builder
}

// readSource leaves out comments, spacing, the case of bare words and calls of config().
func readSource(s *snapshot.Snapshot, from *project.Package, template *jinja.Template) *source {
	r := &sourceReader{snapshot: s, from: from, template: template}
	jinja.Walk(template.Body, r.visit)
	r.sum = Text(compact(s, r.sql.String()), r.code.String())
	return &r.source
}

func compact(s *snapshot.Snapshot, sql string) string {
	return strings.ReplaceAll(syntax.Compact(sql, s.Project.Dialect.Grammar), "\r\n", "\n")
}

func (r *sourceReader) visit(node jinja.Node) bool {
	if written, isText := node.(*jinja.Text); isText {
		r.sql.WriteString(written.Span().In(r.template.Source))
		return true
	}
	if tag, isPrint := node.(*jinja.Print); isPrint {
		if call, isCall := tag.Value.(*jinja.CallExpr); isCall && jinja.DottedName(call.Func) == "config" {
			return false
		}
	}
	if _, isTag := node.(jinja.Stmt); isTag {
		r.sql.WriteString(" @ ")
		r.noteBlocks(node)
	}
	fmt.Fprintf(&r.code, "%T%q", node, partsOf(node))
	switch node := node.(type) {
	case *jinja.Name:
		r.noteName("", node.Name)
	case *jinja.Attr:
		r.noteName(jinja.DottedName(node.Value), node.Name)
	case *jinja.CallExpr:
		r.noteCall(node)
	}
	return true
}

// noteBlocks adds what stands directly in each of a tag's blocks, so that moving SQL into or out of one is a change.
func (r *sourceReader) noteBlocks(tag jinja.Node) {
	var blocks [][]jinja.Stmt
	switch tag := tag.(type) {
	case *jinja.If:
		blocks = append(blocks, tag.Then, tag.Else)
	case *jinja.For:
		blocks = append(blocks, tag.Body, tag.Else)
	case *jinja.Capture:
		blocks = append(blocks, tag.Body)
	case *jinja.Definition:
		blocks = append(blocks, tag.Body)
	}
	for _, block := range blocks {
		for _, statement := range block {
			written, isText := statement.(*jinja.Text)
			if isText {
				r.code.WriteString(compact(r.snapshot, written.Span().In(r.template.Source)))
			} else {
				r.code.WriteString("@")
			}
		}
		r.code.WriteString("|")
	}
}

// partsOf gives what a node holds besides other nodes.
func partsOf(node jinja.Node) []string {
	argumentNames := func(arguments []jinja.Arg) (names []string) {
		for _, argument := range arguments {
			names = append(names, argument.Name)
		}
		return names
	}
	switch node := node.(type) {
	case *jinja.Name:
		return []string{node.Name}
	case *jinja.Attr:
		return []string{node.Name}
	case *jinja.Literal:
		return []string{strings.ReplaceAll(fmt.Sprintf("%T %[1]v", node.Value), "\r\n", "\n")}
	case *jinja.Unary:
		return []string{node.Op}
	case *jinja.Binary:
		return []string{node.Op}
	case *jinja.Jump:
		return []string{fmt.Sprint(node.Break)}
	case *jinja.Sequence:
		return []string{fmt.Sprint(len(node.Items))}
	case *jinja.Slice:
		return []string{fmt.Sprint(node.Low == nil, node.High == nil)}
	case *jinja.Filter:
		return append(argumentNames(node.Args), node.Name)
	case *jinja.CallExpr:
		return argumentNames(node.Args)
	}
	return nil
}

func (r *sourceReader) noteName(owner, name string) {
	dotted := strings.TrimPrefix(strings.TrimPrefix(owner+"."+name, "."), "dbt.")
	asksAdapter := owner == "adapter" && !slices.Contains(settledOfAdapter, dotted)
	r.asksRun = r.asksRun || asksAdapter || slices.Contains(namesOfRun, dotted)
	r.noteMacro(r.snapshot.Macros.Find(r.from, owner, name))
	if (owner == "" || owner == "dbt") && render.BuiltinMacro(name) != nil {
		r.noteMacro(r.snapshot.Macros.Dispatch(r.from, "dbt", name))
	}
}

func (r *sourceReader) noteCall(call *jinja.CallExpr) {
	var literals []string
	for _, argument := range call.Args {
		literal, isLiteral := argument.Value.(*jinja.Literal)
		if !isLiteral {
			break
		}
		literals = append(literals, fmt.Sprint(literal.Value))
	}
	if len(literals) == 0 {
		return
	}
	switch jinja.DottedName(call.Func) {
	case "var":
		r.vars = append(r.vars, literals[0])
	case "env_var":
		r.variables = append(r.variables, literals[0])
	case "adapter.dispatch":
		r.noteMacro(r.snapshot.Macros.Dispatch(r.from, append(literals, "")[1], literals[0]))
	}
}

// noteMacro passes over our own macros, which are the renderer's part.
func (r *sourceReader) noteMacro(macro *render.Macro) {
	if macro != nil && macro.Package != nil {
		r.macros = append(r.macros, macro)
	}
}

// written sums up a template with all that it may reach: macros, vars and environment variables.
func (c *Cache) written(s *snapshot.Snapshot, from *project.Package, template string) (sum string, asksRun bool) {
	parts := map[string]bool{}
	seen := map[*render.Macro]bool{}
	for pending := []*source{readSource(s, from, jinja.Parse("", template))}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		parts[next.sum], asksRun = true, asksRun || next.asksRun
		for _, name := range next.vars {
			value, _ := from.Vars.Lookup(name)
			parts["var "+setting(name, value)] = true
		}
		for _, name := range next.variables {
			if !strings.HasPrefix(name, "DBT_ENV_SECRET") {
				parts["env "+setting(name, s.Project.Options.Env[name])] = true
			}
		}
		for _, macro := range next.macros {
			if !seen[macro] {
				seen[macro], pending = true, append(pending, c.sourceOf(s, macro))
			}
		}
	}
	return Text(slices.Sorted(maps.Keys(parts))...), asksRun
}

func (c *Cache) sourceOf(s *snapshot.Snapshot, macro *render.Macro) *source {
	return remember(&c.sources, macro, s.Macros, func() (*source, bool) { return readSource(s, macro.Package, macro.Template), true })
}
