package render

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/template/jinja"
)

// A hook is a template that may do anything, so these patterns only decide what stays uncertain.
var (
	alterTable = regexp.MustCompile(`(?i)\balter\s+table\b`)
	addition   = regexp.MustCompile(`(?i)\b(?:add|rename)[\s(]+(\w*)`)
	// notColumns are the other things that ALTER TABLE adds.
	notColumns = dialect.Words("constraint primary foreign unique check index partition projection search row")
)

// PostHookAddsColumns looks at a resource's post-hooks and, if they call macros, at the text of those that it uses.
func (m *Macros) PostHookAddsColumns(config project.Config, used []string) bool {
	callsMacros := false
	for _, hook := range config.Hooks("post_hook") {
		if addsColumns(hook.SQL) {
			return true
		}
		callsMacros = callsMacros || jinja.HasTags(hook.SQL)
	}
	return callsMacros && slices.ContainsFunc(used, m.addsColumns)
}

// addsColumns reports whether any macro of a name may add a column to a table.
func (m *Macros) addsColumns(name string) bool {
	if len(m.Named(name)) == 0 {
		return false
	}
	adds, known := m.addingColumns.Load(name)
	if !known {
		adds = slices.ContainsFunc(m.Named(name), func(macro *Macro) bool { return addsColumns(macro.Source) })
		m.addingColumns.Store(name, adds)
	}
	return adds.(bool)
}

func addsColumns(sql string) bool {
	start := alterTable.FindStringIndex(sql)
	if start == nil {
		return false
	}
	return slices.ContainsFunc(addition.FindAllStringSubmatch(sql[start[1]:], -1), func(added []string) bool {
		return !notColumns[strings.ToLower(added[1])]
	})
}
