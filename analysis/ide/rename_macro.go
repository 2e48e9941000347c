package ide

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
)

func (v *View) renameMacro(macro *render.Macro, newName string) ([]Edit, error) {
	prefix := strings.TrimSuffix(macro.Name, v.written(macro.Location))
	if taken := v.findMacro(macro.Package, "", prefix+newName); taken != nil || slices.Contains(render.ContextNames(), prefix+newName) {
		return nil, fmt.Errorf("'%s' means something in Jinja already", prefix+newName)
	}
	if strings.Contains(macro.Name, "__") || strings.HasPrefix(macro.Name, "materialization_") || render.BuiltinMacro(macro.Name) != nil ||
		strings.HasPrefix(macro.Name, "get_incremental_") {
		return nil, v.obstacle(macro.Location, "dbt finds this macro by its name")
	}
	uses := v.uses(macroSymbol(macro), macro.Location.File)
	if err := v.checkMacroLookups(macro, prefix+newName, uses); err != nil {
		return nil, err
	}
	var edits []Edit
	for _, spelling := range slices.Compact([]string{prefix, ""}) {
		// A generic test is "x" in YAML and in its own tag, and "test_x" in a call.
		spelled := slices.DeleteFunc(slices.Clone(uses), func(o Occurrence) bool {
			return v.written(o.Location) != spelling+v.written(macro.Location) && !o.Computed
		})
		more, err := v.rewrite(spelled, spelling+newName)
		if err != nil {
			return nil, err
		}
		edits = append(edits, more...)
	}
	if len(edits) < len(uses) {
		return nil, v.obstacle(macro.Location, "it is used as a generic test, without its prefix")
	}
	return edits, nil
}

// checkMacroLookups refuses when a variable would hide the new name, or a template may find the macro by a string.
func (v *View) checkMacroLookups(macro *render.Macro, newName string, uses []Occurrence) error {
	for _, path := range v.filesWith(newName) {
		for _, o := range v.jinjaOccurrences(v.File(path)) {
			if o.Symbol.Kind == LocalKind && o.Symbol.Name == newName && slices.ContainsFunc(uses, func(use Occurrence) bool { return use.File == path && use.Role == Uses }) {
				return v.obstacle(o.Location, "a variable is named '%s' where the macro is called", newName)
			}
		}
	}
	looksUp := slices.ContainsFunc(v.filesWith("context"), func(path string) bool {
		file := v.File(path)
		return !v.packageOf(file).Downloaded && (strings.Contains(file.Content, "context[") || strings.Contains(file.Content, "context.get("))
	})
	for _, path := range v.filesWith(macro.Name) {
		for _, template := range v.templates(v.File(path)) {
			for _, at := range mentionsIn(template, jinja.TokenString, macro.Name) {
				if looksUp && !v.packageOf(v.File(path)).Downloaded && !slices.ContainsFunc(uses, func(use Occurrence) bool { return use.covers(at) }) {
					return v.obstacle(at, "a template may look the macro up in its context by this string")
				}
			}
		}
	}
	return nil
}
