package setup

import (
	"strconv"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/template/render"
	"runnel/analysis/yamldoc"
)

// Expander gives the values of YAML nodes with their Jinja rendered, and collects what goes wrong on the way.
type Expander struct {
	Scope    render.Scope
	Problems []diag.Diagnostic
	// EnabledReadsTarget is set once the template of an `enabled` has mentioned the target.
	EnabledReadsTarget bool
	// ReadsInvocation is set once a template may have read the clock or the command.
	ReadsInvocation bool
}

// Value renders every string in a node, except hooks, queries and calls of doc(), which need more than a Scope.
func (e *Expander) Value(n *yamldoc.Node) any { return e.ValueOf("", n) }

// ValueOf is Value for the node under a key.
func (e *Expander) ValueOf(key string, n *yamldoc.Node) any {
	switch project.ConfigKey(key) {
	case "pre_hook", "post_hook", "loaded_at_query":
		return n.Data()
	case "description":
		if strings.Contains(n.String(), "doc(") {
			return n.Text
		}
	case "enabled":
		e.EnabledReadsTarget = e.EnabledReadsTarget || strings.Contains(n.String(), "target")
	}
	switch {
	case n.IsTemplate():
		source := n.Excerpt()
		source.Text = withoutLastNewline(source.Text)
		value, problems := render.Expand(e.Scope, source)
		e.Problems = append(e.Problems, problems...)
		// A var's value may be a template too, and leaves no other trace than an unknown result.
		_, isUnknown := value.(data.Unknown)
		e.ReadsInvocation = e.ReadsInvocation || render.MayReadInvocation(source.Text) || isUnknown && strings.Contains(source.Text, "var(")
		return value
	case n.Is(yamldoc.Mapping):
		entries := data.Map{}
		for key, value := range n.Entries {
			entries = append(entries, data.Entry{Key: key.Text, Value: e.ValueOf(key.Text, value)})
		}
		return entries
	case n.Is(yamldoc.List):
		items := make([]any, len(n.Items()))
		for i, item := range n.Items() {
			items[i] = e.Value(item)
		}
		return items
	case n.Is(yamldoc.String):
		return withoutLastNewline(n.Text)
	}
	return n.Data()
}

// withoutLastNewline does as Jinja, through which dbt passes every string. It matters for a name in a `>` block.
func withoutLastNewline(s string) string { return strings.TrimSuffix(s, "\n") }

// Map is Value for a mapping, and nil for anything else.
func (e *Expander) Map(n *yamldoc.Node) data.Map {
	entries, _ := e.Value(n).(data.Map)
	return entries
}

// Text is a scalar as text, and "" for anything else or for what can't be known offline.
func (e *Expander) Text(n *yamldoc.Node) string {
	if n.IsTemplate() {
		return data.String(e.Value(n))
	}
	return withoutLastNewline(n.String())
}

// Bool is a node's truth, or fallback when it has none.
func (e *Expander) Bool(n *yamldoc.Node, fallback bool) bool {
	if !n.Is(yamldoc.String) {
		return n.Bool(fallback)
	}
	if truth, err := strconv.ParseBool(e.Text(n)); err == nil {
		return truth
	}
	return fallback
}

// Description renders all of a description but its doc() calls.
func (e *Expander) Description(n *yamldoc.Node) project.Description {
	if !n.IsTemplate() {
		return project.Description{Text: n.String()}
	}
	description, problems := render.Description(e.Scope, n.Excerpt())
	e.Problems = append(e.Problems, problems...)
	return description
}
