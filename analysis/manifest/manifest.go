// Package manifest describes a compiled project for other programs. docs/manifest.md gives the schema.
package manifest

import (
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// SchemaVersion rises when a field is removed or changes its meaning.
const SchemaVersion = 1

// Manifest is manifest.json. Every map is by node id.
type Manifest struct {
	Metadata Metadata         `json:"metadata"`
	Sources  map[string]*Node `json:"sources"`
	// Models holds seeds and snapshots too: all that ref can name.
	Models  map[string]*Node          `json:"models"`
	Cubes   map[string]*Node          `json:"cubes"`
	Metrics map[string]*Node          `json:"metrics"`
	Lineage map[string]*lineage.Table `json:"lineage"`
	Graph   map[string]*Vertex        `json:"graph"`
}

// Metadata says what was compiled, and by what.
type Metadata struct {
	SchemaVersion int    `json:"schema_version"`
	RunnelVersion string `json:"runnel_version"`
	GeneratedAt   string `json:"generated_at"`
	ProjectName   string `json:"project_name"`
	Layout        string `json:"layout"`
	Target        string `json:"target"`
	Dialect       string `json:"dialect"`
}

// Vertex is a node of any kind, as the graph and `runnel ls` give it.
type Vertex struct {
	ID           string       `json:"id"`
	Name         string       `json:"name"`
	ResourceType project.Kind `json:"resource_type"`
	Package      string       `json:"package"`
	File         string       `json:"file"`
	DependsOn    []string     `json:"depends_on"`
	CompiledFile string       `json:"compiled_file,omitzero"`
}

// Node is a node with columns.
type Node struct {
	*Vertex
	Relation     string   `json:"relation,omitzero"`
	Materialized string   `json:"materialized,omitzero"`
	Description  string   `json:"description"`
	Tags         []string `json:"tags"`
	Meta         data.Map `json:"meta,omitempty"`
	Closed       bool     `json:"closed"`
	Columns      []Column `json:"columns"`
}

// Column is a column of a relation, or a member of a cube.
type Column struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description,omitzero"`
}

// Options say what goes into a manifest.
type Options struct {
	RunnelVersion, GeneratedAt string
	SkipLineage                bool
	// CompiledFiles are where each node's SQL was written, relative to the manifest.
	CompiledFiles map[project.ID]string
}

// Build describes some nodes of a snapshot.
func Build(s *snapshot.Snapshot, nodes []*snapshot.Node, options Options) *Manifest {
	p := s.Project
	m := &Manifest{
		Metadata: Metadata{SchemaVersion, options.RunnelVersion, options.GeneratedAt, p.Name, p.Layout, p.Target.Name, p.Dialect.Name},
		Sources:  map[string]*Node{}, Models: map[string]*Node{}, Cubes: map[string]*Node{}, Metrics: map[string]*Node{},
		Lineage: map[string]*lineage.Table{}, Graph: make(map[string]*Vertex, len(nodes)),
	}
	sections := map[project.Kind]map[string]*Node{
		project.Source: m.Sources, project.Model: m.Models, project.Cube: m.Cubes, project.SemanticModel: m.Cubes, project.Metric: m.Metrics,
	}
	for i, vertex := range Vertices(s, nodes) {
		node := nodes[i]
		vertex.CompiledFile = options.CompiledFiles[node.ID]
		m.Graph[vertex.ID] = vertex
		if section := sections[node.Kind.Namespace()]; section != nil {
			section[vertex.ID] = describe(s, node, vertex)
		}
	}
	if !options.SkipLineage {
		m.Lineage = lineage.New(s).Tables(nodes)
	}
	return m
}

// Vertices gives each node's place in the graph, in the same order.
func Vertices(s *snapshot.Snapshot, nodes []*snapshot.Node) []*Vertex {
	tracer := lineage.New(s)
	vertices := make([]*Vertex, len(nodes))
	for i, node := range nodes {
		vertices[i] = &Vertex{
			ID: s.PublicID(node), Name: node.Name, ResourceType: node.Kind, Package: node.Package.Name,
			File: node.File(), DependsOn: tracer.PublicIDs(node.Parents),
		}
	}
	return vertices
}

func describe(s *snapshot.Snapshot, node *snapshot.Node, vertex *Vertex) *Node {
	config := node.Config()
	tags := append([]string{}, config.Tags()...)
	slices.Sort(tags)
	described := &Node{
		Vertex: vertex, Description: strings.TrimSpace(s.Describe(node.Package, node.Properties.Description)),
		Tags: slices.Compact(tags), Meta: config.Map.Map("meta"),
		Closed: node.Signature.Closed, Columns: make([]Column, len(node.Signature.Columns)),
	}
	if node.Kind == project.Model {
		described.Materialized = config.Materialized()
	}
	if node.Kind.IsRelation() && described.Materialized != "ephemeral" {
		described.Relation = node.Relation().SQL(s.Project.Dialect)
	}
	descriptions := lineage.Descriptions(s, node)
	for i, column := range node.Signature.Columns {
		described.Columns[i] = Column{column.Name, column.Type.Spell(s.Project.Dialect), descriptions[i]}
	}
	return described
}
