package render

import (
	"maps"
	"slices"
)

// BuiltinSources gives the text of all our own macros, in a fixed order. With another release they may write other SQL.
func BuiltinSources() []string {
	macros := builtinMacros()
	sources := make([]string, 0, len(macros))
	for _, name := range slices.Sorted(maps.Keys(macros)) {
		sources = append(sources, macros[name].Source)
	}
	return sources
}
