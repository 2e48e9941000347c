package dbt

import (
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/yamldoc"
)

// configTree is one section of a project file, such as `models:`. Each level holds all that applies there,
// so the resources of a folder share one Config.
type configTree struct {
	config project.Config
	// written is the same with its templates not rendered, where a key replaces that of the level above.
	written  data.Map
	children map[string]*configTree
}

var configSections = map[string]project.Kind{
	"models": project.Model, "seeds": project.Seed, "snapshots": project.Snapshot, "sources": project.Source,
	"tests": project.Test, "data_tests": project.Test, "unit_tests": project.UnitTest, "analyses": project.Analysis,
	"exposures": project.Exposure, "metrics": project.Metric, "semantic-models": project.SemanticModel,
	"saved-queries": project.SavedQuery,
}

func readConfigTrees(expander *setup.Expander, file *yamldoc.Node) map[project.Kind]*configTree {
	trees := map[project.Kind]*configTree{}
	for key, section := range file.Entries {
		if kind, found := configSections[key.Text]; found && section.Is(yamldoc.Mapping) {
			trees[kind] = readConfigTree(expander, section, &configTree{})
		}
	}
	if trees[project.Analysis] == nil {
		trees[project.Analysis] = trees[project.Model] // As in dbt.
	}
	return trees
}

func readConfigTree(expander *setup.Expander, level *yamldoc.Node, inherited *configTree) *configTree {
	var own data.Map
	written := inherited.written
	for key, value := range level.Entries {
		if !isConfig(key, value) {
			continue
		}
		written = written.With(strings.TrimSpace(strings.TrimPrefix(key.Text, "+")), value.Data())
		if !isEmptyFolder(key, value) {
			own = append(own, data.Entry{Key: key.Text, Value: expander.ValueOf(key.Text, value)})
		}
	}
	tree := &configTree{config: inherited.config.Merge(own), written: written, children: map[string]*configTree{}}
	for key, value := range level.Entries {
		if !isConfig(key, value) {
			tree.children[key.Text] = readConfigTree(expander, value, tree)
		}
	}
	return tree
}

// isConfig is dbt's rule: a mapping is a folder unless its key starts with a plus.
func isConfig(key, value *yamldoc.Node) bool {
	return strings.HasPrefix(key.Text, "+") || !value.Is(yamldoc.Mapping)
}

func isEmptyFolder(key, value *yamldoc.Node) bool {
	return value.Is(yamldoc.Null) && !strings.HasPrefix(key.Text, "+") && configSchema.Field(key.Text) == nil
}

var emptyTree = &configTree{}

// at is the deepest level that applies to a resource.
func (t *configTree) at(fqn []string) *configTree {
	if t == nil {
		return emptyTree
	}
	for _, name := range fqn {
		child := t.children[name]
		if child == nil {
			break
		}
		t = child
	}
	return t
}

// kindDefaults apply below everything that a project says.
var kindDefaults = map[project.Kind]project.Config{
	project.Seed:     materialized("seed"),
	project.Snapshot: materialized("snapshot"),
	project.Test:     materialized("test").Merge(data.Map{{Key: "schema", Value: "dbt_test__audit"}}),
}

func materialized(as string) project.Config {
	return project.Config{Map: data.Map{{Key: "materialized", Value: as}}}
}

// layered merges configs from the weakest to the strongest, and shares one that stands alone.
func layered(configs ...project.Config) (merged project.Config) {
	for _, config := range configs {
		if len(merged.Map) == 0 {
			merged = config
		} else {
			merged = merged.Merge(config.Map)
		}
	}
	return merged
}

// nodeEntry is what a properties entry adds to a model, seed, snapshot or analysis.
type nodeEntry struct {
	config project.Config
	places []project.KeyPlace
	// written is config before it is merged, and rest the other keys that dbt shows.
	written, rest data.Map
	// name and version are set for one version of a model.
	name, version string
	latest        bool
}

var noProperties = &project.Properties{}

// Complete is part of project.Reader. The order is dbt's: the package's project file, the properties entry,
// the template's own config(), and last the root's project file if the resource is a package's.
func (r *reader) Complete(declared *project.Resource, patch *project.Patch) *project.Resource {
	if declared.Test != nil {
		return declared // No patch is about a generic test, so Read has completed it.
	}
	resource := *declared
	r.complete(&resource, patch)
	return &resource
}

func (r *reader) complete(resource *project.Resource, patch *project.Patch) {
	declared, pkg := *resource, r.packages[resource.Package]
	if patch != nil {
		switch detail := patch.Detail.(type) {
		case *nodeEntry:
			resource.Properties = patch.Properties
			detail.apply(resource)
		case *sourceOverride:
			detail.apply(resource)
		}
	}
	if resource.Properties == nil {
		resource.Properties = noProperties
	}
	resource.Config = layered(kindDefaults[resource.Kind], pkg.configs[resource.Kind].at(declared.FQN).config, resource.Config)
	resource.Written.Folder = pkg.writtenFor(&declared)
	if pkg != r.root {
		resource.Overrides = layered(resource.Overrides, r.root.configs[resource.Kind].at(declared.FQN).config)
		resource.Written.RootFolder = r.root.writtenFor(&declared)
	}
	if resource.Source != nil {
		r.completeSource(resource)
	}
}

// writtenFor is what dbt takes from a project file for a resource's unrendered config.
func (p *pack) writtenFor(resource *project.Resource) data.Map {
	switch kind := resource.Kind; kind {
	case project.Operation, project.Analysis:
		return p.configs[project.Model].at(resource.FQN).written
	case project.SemanticModel, project.SavedQuery:
		return nil
	default:
		return p.configs[kind].at(resource.FQN).written
	}
}

func (e *nodeEntry) apply(resource *project.Resource) {
	resource.Written.Config, resource.Written.Entry = e.written, e.rest
	resource.Config = layered(resource.Config, e.config)
	resource.ConfigPlaces = slices.Concat(resource.ConfigPlaces, e.places)
	if e.version != "" {
		resource.Name, resource.Version, resource.Latest = e.name, e.version, e.latest
		resource.FQN = slices.Concat(resource.FQN[:len(resource.FQN)-1], []string{e.name, "v" + e.version})
	}
}
