// Package artifact describes a compiled project for other programs. docs/manifest.md gives the schema.
package artifact

import (
	"io"
	"slices"
	"strconv"

	"runnel/analysis/data"
	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// SchemaVersion rises when a field is removed or changes its meaning.
const SchemaVersion = 1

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
	definition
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

// Write writes the manifest of some nodes, one to a line, so that a large one is never whole in memory.
func Write(w io.Writer, s *snapshot.Snapshot, nodes []*snapshot.Node, options Options) error {
	p, vertices := s.Project, Vertices(s, nodes)
	for i, vertex := range vertices {
		vertex.CompiledFile = options.CompiledFiles[nodes[i].ID]
	}
	described := func(_ *lineage.Tracer, i int) any { return describe(s, nodes[i], vertices[i]) }
	traced := func(tracer *lineage.Tracer, i int) any { return tracer.Table(nodes[i]) }
	among := func(kinds ...project.Kind) func(project.Kind) bool {
		return func(kind project.Kind) bool { return slices.Contains(kinds, kind) }
	}
	out := newObjectWriter(w)
	out.raw("{")
	out.member("metadata", Metadata{SchemaVersion, options.RunnelVersion, options.GeneratedAt, p.Name, p.Layout, p.Target.Name, p.Dialect.Name})
	for _, section := range []struct {
		name  string
		holds func(project.Kind) bool
		entry func(*lineage.Tracer, int) any
	}{
		{"sources", among(project.Source), described},
		{"models", among(project.Model, project.Seed, project.Snapshot), described},
		{"cubes", among(project.Cube, project.SemanticModel), described},
		{"metrics", among(project.Metric), described},
		{"lineage", func(kind project.Kind) bool { return !options.SkipLineage && lineage.HasColumns(kind) }, traced},
		{"graph", func(project.Kind) bool { return true }, func(_ *lineage.Tracer, i int) any { return vertices[i] }},
	} {
		out.open(section.name)
		out.members(len(nodes), func(part *objectWriter, from, to int) {
			tracer := lineage.New(s)
			for i := from; i < to; i++ {
				if section.holds(nodes[i].Kind) {
					part.member(vertices[i].ID, section.entry(tracer, i))
				}
			}
		})
		out.close()
	}
	out.raw("}\n")
	return out.flush()
}

// Vertices gives each node's place in the graph, in the same order. Tests may share a name, so a repeated id gets a number.
func Vertices(s *snapshot.Snapshot, nodes []*snapshot.Node) []*Vertex {
	tracer := lineage.New(s)
	vertices := make([]*Vertex, len(nodes))
	uses := make(map[string]int, len(nodes))
	for i, node := range nodes {
		id := s.PublicID(node)
		if uses[id]++; uses[id] > 1 {
			id += "~" + strconv.Itoa(uses[id])
		}
		vertices[i] = &Vertex{
			ID: id, Name: node.Name, ResourceType: node.Kind, Package: node.Package.Name,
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
		Vertex: vertex, Description: lineage.NodeDescription(s, node), Materialized: lineage.Materialized(node),
		Tags: slices.Compact(tags), Meta: config.Map.Map("meta"),
		Closed: node.Signature.Closed, Columns: make([]Column, len(node.Signature.Columns)),
	}
	if node.Kind.IsRelation() && described.Materialized != "ephemeral" {
		described.Relation = node.Relation().SQL(s.Project.Dialect)
	}
	described.definition = define(s, node)
	descriptions := lineage.Descriptions(s, node)
	for i, column := range node.Signature.Columns {
		described.Columns[i] = Column{column.Name, column.Type.Spell(s.Project.Dialect.Types), descriptions[i]}
	}
	return described
}
