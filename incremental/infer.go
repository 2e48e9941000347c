package incremental

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/template/render"
)

// signCounts say how many nodes and macros show each sign of a dialect, so that an edit need not look at the others.
type signCounts map[project.Sign]int

func (s signCounts) add(sign project.Sign, times int) {
	if s[sign] += times; s[sign] == 0 {
		delete(s, sign)
	}
}

// configSigns has the config keys that are of use with one engine.
var configSigns = sync.OnceValue(func() map[string]project.Sign {
	signs := map[string]project.Sign{}
	for _, d := range dialects.All {
		for _, key := range d.Dbt.ConfigKeys {
			signs[key] = project.Sign{Strength: project.EngineFeature, Adapter: d.Name, Because: "it uses the setting " + key}
		}
	}
	return signs
})

// countNodeSigns counts a node's signs in, or with -1 out. A package's say nothing, as it may suit many engines.
func (c *compiler) countNodeSigns(node *snapshot.Node, times int) {
	p := c.draft.Project
	if node == nil || !p.InfersDialect || node.Package != p.Root() || node.Kind.Namespace() != project.Model {
		return
	}
	for _, entry := range node.Config().Map {
		if sign, isSign := configSigns()[entry.Key]; isSign {
			c.signs.add(sign, times)
		}
	}
	for _, d := range dialects.All {
		if shows := d.Dbt.ShownByConfig; shows != nil && shows(node.Config().Map) != "" {
			because := "it uses " + shows(node.Config().Map)
			c.signs.add(project.Sign{Strength: project.EngineFeature, Adapter: d.Name, Because: because}, times)
		}
	}
}

// countMacroSigns is countNodeSigns for macros with an adapter's prefix. One with a default version beside it, or in a
// local package, shows only that the project is meant to work there too.
func (c *compiler) countMacroSigns(file *render.MacroFile, times int) {
	p := c.draft.Project
	if file == nil || !p.InfersDialect {
		return
	}
	defined := sourcesOf(file)
	for _, macro := range file.Macros {
		adapter, name, hasPrefix := strings.Cut(macro.Name, "__")
		if !hasPrefix || macro.Package.Downloaded || !dialects.IsAdapter(adapter) {
			continue
		}
		sign := project.Sign{Strength: project.EngineFeature, Adapter: adapter, Because: "it has macros for " + adapter}
		sign.Veto = macro.Package != p.Root() || defined["default__"+name] != ""
		c.signs.add(sign, times)
	}
}

// inferDialect chooses the dialect again. If that changes it, every node is stale.
func (c *compiler) inferDialect() {
	if !c.draft.Project.InfersDialect {
		return
	}
	signs := slices.AppendSeq(slices.Clone(c.draft.Project.Signs), maps.Keys(c.signs))
	if c.draft.SetInference(project.Infer(signs)) {
		c.markAllStale()
	}
}
