package dbtnode

import (
	"slices"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

// shape is the fields of one kind of node, as version 12 of the manifest's schema has them.
type shape struct {
	section string
	fields  []field
}

type field struct {
	name  string
	value func(*Node) any
}

func always(name string, value any) field { return field{name, func(*Node) any { return value }} }

// setting is a field that repeats a key of the config.
func setting(key string) field { return field{key, func(n *Node) any { return n.Setting(key) }} }

// written is a field that repeats a key of the YAML entry.
func written(key string, fallback any) field {
	return field{key, func(n *Node) any { return filled(data.Of(key, fallback), n.entry())[0].Value }}
}

var (
	fqn         = field{"fqn", (*Node).fqn}
	description = field{"description", (*Node).description}
	config      = field{"config", func(n *Node) any { return n.config() }}
	unrendered  = field{"unrendered_config", (*Node).unrenderedConfig}
	tags        = field{"tags", (*Node).tags}
	createdAt   = field{"created_at", func(n *Node) any { return n.view.CreatedAt }}
	dependsOn   = field{"depends_on", (*Node).dependsOn}
	refs        = field{"refs", (*Node).refs}
	sources     = field{"sources", (*Node).sources}
	metrics     = field{"metrics", (*Node).metrics}
)

var named = []field{
	{"name", func(n *Node) any { return n.name() }},
	{"resource_type", func(n *Node) any { return string(n.kind()) }},
	{"package_name", func(n *Node) any { return n.Resource.Package.Name }},
	{"path", (*Node).path},
	{"original_file_path", (*Node).originalFilePath},
	{"unique_id", func(n *Node) any { return n.UniqueID() }},
}

// stored are the fields that sources share with the nodes that are built.
var stored = slices.Concat([]field{
	{"database", func(n *Node) any { return orNone(n.relation().Database) }},
	{"schema", func(n *Node) any { return n.relation().Schema }},
}, named, []field{
	fqn, config, tags, description, {"columns", (*Node).columns}, setting("meta"), {"patch_path", (*Node).patchPath},
	unrendered, createdAt, {"relation_name", (*Node).relationName},
	{"doc_blocks", func(n *Node) any { return n.docBlocks(n.Resource.Properties.Description) }},
})

var parsed = slices.Concat(stored, []field{
	{"alias", (*Node).identifier}, {"checksum", (*Node).checksum}, {"group", (*Node).group}, {"docs", (*Node).docs},
	always("build_path", nil), {"raw_code", (*Node).rawCode},
})

var compiled = slices.Concat(parsed, []field{
	{"language", (*Node).language}, refs, sources, metrics, always("functions", []any{}), dependsOn,
	always("compiled_path", nil), {"contract", (*Node).contract},
})

var (
	queryShape       = &shape{Nodes, compiled}
	foreignShape     = &shape{"", compiled}
	modelShape       = &shape{Nodes, slices.Concat(compiled, modelFields)}
	genericTestShape = &shape{Nodes, slices.Concat(compiled, genericTestFields)}
	operationShape   = &shape{Nodes, slices.Concat(compiled, []field{{"index", (*Node).hookIndex}})}
	seedShape        = &shape{Nodes, slices.Concat(parsed, []field{{"root_path", (*Node).rootPath}, {"depends_on", (*Node).macrosAlone}})}
	sourceShape      = &shape{Sources, slices.Concat(stored, sourceFields)}
	exposureShape    = &shape{Exposures, slices.Concat(named, []field{
		fqn, written("type", "dashboard"), {"owner", (*Node).owner}, description, written("label", nil), written("maturity", nil),
		setting("meta"), tags, config, unrendered, written("url", nil), dependsOn, refs, sources, metrics, createdAt,
	})}
	groupShape = &shape{Groups, slices.Concat(named, []field{{"owner", (*Node).owner}, {"description", (*Node).descriptionOrNone}, config})}
)

// shapes is filled by init, since some fields look at other nodes, whose shapes are found here.
var shapes map[project.Kind]*shape

func init() {
	shapes = map[project.Kind]*shape{
		project.Model: modelShape, project.Seed: seedShape, project.Snapshot: queryShape, project.Test: queryShape,
		project.Analysis: queryShape, project.Operation: operationShape, project.Source: sourceShape,
		project.Exposure: exposureShape, project.Group: groupShape, project.UnitTest: unitTestShape,
		project.Metric: metricShape, project.SemanticModel: semanticModelShape, project.SavedQuery: savedQueryShape,
		genericTest: genericTestShape, foreign: foreignShape,
	}
}

// Keys of shapes that are no kind of resource.
const (
	genericTest project.Kind = "generic test"
	foreign     project.Kind = ""
)

func shapeOf(resource *project.Resource) *shape {
	found := shapes[resource.Kind]
	switch {
	case resource.Test != nil:
		return shapes[genericTest]
	case found == nil, isSemantic(resource.Kind) && resource.Written.Entry == nil:
		return shapes[foreign]
	}
	return found
}

// isSemantic reports whether a kind is of the semantic layer, where Runnel reads more forms than dbt's manifest can hold.
func isSemantic(kind project.Kind) bool {
	return kind == project.Metric || kind == project.SemanticModel || kind == project.SavedQuery
}
