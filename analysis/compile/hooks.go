package compile

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
)

// A hook is a template that may do anything, so these patterns only decide what stays uncertain.
var (
	alterTable = regexp.MustCompile(`(?i)\balter\s+table\b`)
	addition   = regexp.MustCompile(`(?i)\b(?:add|rename)[\s(]+(\w*)`)
	// notColumns are the other things that ALTER TABLE adds.
	notColumns = dialect.Words("constraint primary foreign unique check index partition projection search row")
)

// postHookAddsColumns looks at a node's post-hooks and, if they call macros, at the text of those too.
func postHookAddsColumns(s *snapshot.Snapshot, node *snapshot.Node) bool {
	callsMacros := false
	for _, hook := range render.Hooks(node.Config(), "post_hook") {
		if addsColumns(hook.SQL) {
			return true
		}
		callsMacros = callsMacros || jinja.HasTags(hook.SQL)
	}
	return callsMacros && slices.ContainsFunc(s.Macros.AlteringTables(node.Discovery.MacroNames), addsColumns)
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
