package incremental

import (
	"cmp"
	"context"
	"slices"

	"runnel/analysis/template/render"
)

type macroChange struct{ before, after *render.MacroFile }

// changeMacros replaces files of macros, and notes the names whose text is now different.
func (c *compiler) changeMacros(changes map[string]macroChange) {
	if len(changes) == 0 {
		return
	}
	var files []*render.MacroFile
	redefined := set[string]{}
	c.rewrittenMacros[render.AnyMacro] = true
	for path, change := range changes {
		c.countMacroSigns(change.before, -1)
		c.countMacroSigns(change.after, 1)
		files = append(files, cmp.Or(change.after, &render.MacroFile{Path: path}))
		before, after := sourcesOf(change.before), sourcesOf(change.after)
		for _, sources := range []map[string]string{before, after} {
			for macro := range sources {
				redefined[macro] = true
				if before[macro] != after[macro] {
					c.rewrittenMacros[macro] = true
				}
			}
		}
	}
	c.draft.Macros = c.draft.Macros.With(files)
	// A macro that is defined twice is reported with the place of the first.
	for name := range redefined {
		for _, macro := range c.draft.Macros.Named(name) {
			c.touched[macro.Location.File] = true
		}
	}
}

// markMacroUsers marks the nodes that looked for a rewritten macro. It walks the project, so it is put off
// until the macro's own file has been answered, and is left for later if ctx ends.
func (c *compiler) markMacroUsers(ctx context.Context) {
	if len(c.rewrittenMacros) == 0 {
		return
	}
	isRewritten := func(macro string) bool { return c.rewrittenMacros[macro] }
	for node := range c.draft.All() {
		if ctx.Err() != nil {
			return
		}
		// A diagnostic may suggest a macro's name or point at its line, so it can change with any macro.
		switch {
		case len(node.Discovery.Diagnostics) > 0 || slices.ContainsFunc(node.Discovery.MacroNames, isRewritten):
			c.toDiscover[node.ID] = true
		case node.Discovery.NeedsSecondPass && len(node.AnalysisDiagnostics) > 0 || slices.ContainsFunc(node.SecondPassMacros, isRewritten):
			c.toAnalyze[node.ID] = true
		}
	}
	clear(c.rewrittenMacros)
}

func sourcesOf(file *render.MacroFile) map[string]string {
	sources := map[string]string{}
	if file != nil {
		for _, macro := range file.Macros {
			sources[macro.Name] += macro.Source
		}
	}
	return sources
}
