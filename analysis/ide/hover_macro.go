package ide

import (
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/template/render"
)

// macroEntry is what YAML says of a macro. It looks through every file, which costs little beside the rest of a hover.
func (v *View) macroEntry(macro *render.Macro) *project.Properties {
	for file := range v.AllFiles() {
		if entry := file.Declared.MacroEntries[macro.Name]; entry != nil && file.Package == macro.Package {
			return entry
		}
	}
	return &project.Properties{}
}

// macroDescription is the Markdown for a macro's description and those of its arguments.
func (v *View) macroDescription(macro *render.Macro) string {
	entry := v.macroEntry(macro)
	var arguments []string
	for _, argument := range entry.Columns {
		described := strings.ReplaceAll(strings.TrimSpace(v.Describe(macro.Package, argument.Description)), "\n", "\n  ")
		arguments = append(arguments, "- "+joinNonEmpty(" — ", joinNonEmpty(" ", code(argument.Name), plain(argument.Extra.String("type"))), described))
	}
	return joinNonEmpty("\n\n", strings.TrimSpace(v.Describe(macro.Package, entry.Description)), strings.Join(arguments, "\n"))
}
