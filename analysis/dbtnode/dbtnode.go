// Package dbtnode shows a resource in the shape that dbt gives it. That one shape is an item of a template's `graph`,
// the `model` of a template, the node of a hook's result, and an entry of dbt's manifest.json.
package dbtnode

import (
	"iter"
	"slices"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

// Entry is a resource with its final config and the name of its table.
type Entry struct {
	ID       project.ID
	Resource *project.Resource
	Config   project.Config
	Relation project.Relation
	// uniqueID is set by WithUniqueID.
	uniqueID string
}

// WithUniqueID returns an entry that keeps its id, which for a test takes a hash to make.
func (e Entry) WithUniqueID() *Entry {
	e.uniqueID = ID(e.Resource)
	return &e
}

// Graph is what a node's fields need of the rest of the project.
type Graph interface {
	// Resolve finds an enabled resource, or returns nil.
	Resolve(from *project.Resource, reference *project.Reference) *Entry
	// Parents are the nodes that one depends on, and Tests the generic tests that are about it, disabled ones too.
	Parents(id project.ID) []*Entry
	Tests(id project.ID) []*Entry
	// Place is the name that a table would have for a resource that has none, such as a test.
	Place(entry *Entry) project.Relation
	// Calls says what a resource's templates called when they were first rendered.
	Calls(id project.ID) Calls
	// Macros are dbt's ids of the macros that those templates call themselves.
	Macros(id project.ID) []string
	// IsStatic says that dbt reads a model's template without rendering it.
	IsStatic(model *project.Resource) bool
	// Describe gives a description with its docs blocks put in, and Doc finds one block or returns nil.
	Describe(from *project.Package, description project.Description) string
	Doc(from *project.Package, packageName, name string) *project.Doc
	// Content is the text of a file. It reports false for a seed of more than limit bytes.
	Content(path string, limit int64) (string, bool)
	// Fixture is the text of a unit test's fixture file, and whether there is one.
	Fixture(in *project.Package, name string) (string, bool)
}

// Calls are a template's calls of ref and source, and the arguments of each of its calls of config.
type Calls struct {
	References []project.Reference
	Configs    []data.Map
}

// View makes the nodes of one project.
type View struct {
	Project *project.Project
	// Graph is nil while resources are first rendered. The fields that need it are then empty.
	Graph Graph
	// Root is the project's absolute folder, and CreatedAt the time of the run in Unix seconds. Templates get neither,
	// so that their SQL is the same on each machine and in each run.
	Root      string
	CreatedAt float64
	// OnlyKnown puts a setting's default in the place of an unknown value, for readers that have no such thing.
	OnlyKnown bool
}

// The sections of dbt's manifest that hold nodes. `graph` has all but UnitTests.
const (
	Nodes          = "nodes"
	Sources        = "sources"
	Exposures      = "exposures"
	Metrics        = "metrics"
	Groups         = "groups"
	SavedQueries   = "saved_queries"
	SemanticModels = "semantic_models"
	UnitTests      = "unit_tests"
)

// Node is one entry of a section. Its fields are made when they are read, since a template may scan thousands of nodes.
type Node struct {
	*Entry
	view  *View
	shape *shape
	// measure is set for a metric that dbt makes of a measure of the semantic model Entry.
	measure data.Map
	// version is the version of its model that a unit test is run on, if it has versions.
	version *Entry
	// place caches Graph.Place.
	place *project.Relation
}

// Of is the node of an entry. For a resource that dbt does not have, such as a cube, it has the fields of an analysis.
func (v *View) Of(entry *Entry) *Node {
	return &Node{Entry: entry, view: v, shape: shapeOf(entry.Resource)}
}

// All lists the nodes that dbt has for an entry: mostly one, but none for a cube or a job, one more for each measure
// that asks for a metric, and one for each version that a unit test is run on.
func (v *View) All(entry *Entry) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		switch node := v.Of(entry); node.Section() {
		case "":
		case SemanticModels:
			slices.Values(append([]*Node{node}, node.measureMetrics()...))(yield)
		case UnitTests:
			slices.Values(node.perVersion())(yield)
		default:
			yield(node)
		}
	}
}

// MayBeIn reports whether All may give a node of a section for a resource.
func MayBeIn(section string, resource *project.Resource) bool {
	return shapeOf(resource).section == section || section == Metrics && resource.Kind == project.SemanticModel
}

// Section says where dbt keeps the node. It is "" for a resource that dbt does not have.
func (n *Node) Section() string { return n.shape.section }

// UniqueID is dbt's name for the node.
func (n *Node) UniqueID() string {
	switch {
	case n.measure != nil:
		return "metric." + n.Resource.Package.Name + "." + n.name()
	case n.version != nil && n.unitSpec().Model.EveryVersion:
		return ID(n.Resource) + "_v" + n.version.Resource.Version
	case n.uniqueID != "":
		return n.uniqueID
	}
	return ID(n.Resource)
}

// Field makes one field's value, and reports whether this kind of node has the field.
func (n *Node) Field(name string) (any, bool) {
	for _, field := range n.shape.fields {
		if field.name == name {
			return field.value(n), true
		}
	}
	return nil, false
}

// FieldNames lists the node's fields in order.
func (n *Node) FieldNames() []string {
	names := make([]string, len(n.shape.fields))
	for i, field := range n.shape.fields {
		names[i] = field.name
	}
	return names
}

// Map makes every field.
func (n *Node) Map() data.Map {
	all := make(data.Map, len(n.shape.fields))
	for i, field := range n.shape.fields {
		all[i] = data.Entry{Key: field.name, Value: field.value(n)}
	}
	return all
}

// WithoutNones leaves out the keys that have no value, as dbt does for `model`.
func WithoutNones(entries data.Map) data.Map {
	return slices.DeleteFunc(slices.Clone(entries), func(e data.Entry) bool { return e.Value == nil })
}
