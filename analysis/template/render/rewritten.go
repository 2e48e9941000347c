package render

import (
	"runnel/analysis/project"
	"runnel/analysis/text"
)

// ParseRewritten reads the macros that a reader wrote for a file in another language, or returns nil if there are none.
func ParseRewritten(pkg *project.Package, source text.Excerpt) *MacroFile {
	if source.Text == "" {
		return nil
	}
	file := ParseMacros(pkg, source.File, source.Text)
	for _, macro := range file.Macros {
		macro.Location = source.Locate(macro.Location.Span)
	}
	for i, problem := range file.Diagnostics {
		file.Diagnostics[i].Location, file.Diagnostics[i].Fixes = source.Locate(problem.Span), nil
	}
	return file
}
