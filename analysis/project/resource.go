package project

import (
	"runnel/analysis/data"
	"runnel/analysis/text"
)

// Kind is a resource's type, spelled as users select it.
type Kind string

// The kinds of resource.
const (
	Model    Kind = "model"
	Seed     Kind = "seed"
	Snapshot Kind = "snapshot"
	Source   Kind = "source"
	// Test is a singular test, or one use of a generic test.
	Test     Kind = "test"
	UnitTest Kind = "unit_test"
	Analysis Kind = "analysis"
	Exposure Kind = "exposure"
	// Operation is one on-run-start or on-run-end hook; its tags say which.
	Operation     Kind = "operation"
	Cube          Kind = "cube"
	Metric        Kind = "metric"
	SemanticModel Kind = "semantic_model"
	// SavedQuery is a node only so that the metrics it names are checked and selected.
	SavedQuery Kind = "saved_query"
	JobTarget  Kind = "target"
	Job        Kind = "job"
	// Group is an owner of models. It is a node only so that its name is checked.
	Group Kind = "group"
)

// Namespace is the kind under which a name is looked up: ref finds models, seeds and snapshots alike.
func (k Kind) Namespace() Kind {
	if k == Seed || k == Snapshot {
		return Model
	}
	return k
}

// IsRelation reports whether a query can select from resources of this kind.
func (k Kind) IsRelation() bool { return k.Namespace() == Model || k == Source }

// IsTest reports whether the kind is a data test or a unit test.
func (k Kind) IsTest() bool { return k == Test || k == UnitTest }

// ID identifies a resource inside the compiler. It holds no position, and is not shown to users.
type ID string

// Resource is something that a file declares and that becomes a node of the graph. It never changes once made.
type Resource struct {
	Kind    Kind
	Package *Package
	// Name is what ref and selectors use. A source's is its table's.
	Name string
	// Group is the source that a source table belongs to.
	Group string
	// Version is empty unless the model is versioned; Latest marks the version that a bare ref means.
	Version string
	Latest  bool
	// FQN is the package, the folders and the name.
	FQN []string
	// Location is the name in a YAML file or a block's tag, or the start of a file that is one resource.
	Location text.Location
	// Template is the resource's SQL as Jinja. A reader rewrites any other template language into Jinja.
	// It is empty for seeds, generic tests, Python models and most resources in YAML.
	Template text.Excerpt
	// Python marks a model that is Python code: a node with open columns, whose References are read from its text.
	Python bool
	// Config applies below the template's own config() calls, and Overrides above them.
	Config, Overrides Config
	// ConfigPlaces say where keys of Config are written, when that is a place of this resource alone.
	ConfigPlaces []KeyPlace
	// References are the dependencies that are declared outside Template.
	References []Reference
	// Properties are never nil once Reader.Complete has run.
	Properties *Properties
	// Source is set for sources, and Test for uses of a generic test.
	Source *SourceTable
	Test   *GenericTest
	// Provides are more names that lead to this resource, such as a semantic model's measures.
	Provides []Provided
	// Spec is the rest of a unit test (*UnitTestSpec), or of a cube, metric, job or target,
	// in a type of the package that reads it.
	Spec    any
	Written Written
}

// LookupName is the name under which references find the resource in its namespace.
func (r *Resource) LookupName() string { return lookupName(r.Group, r.Name) }

// UniqueID is dbt's name for the resource, as in its catalog. That of a test is longer in dbt: see dbtnode.ID.
func (r *Resource) UniqueID() string {
	id := string(r.Kind) + "." + r.Package.Name + "." + r.LookupName()
	if r.Version != "" {
		id += ".v" + r.Version
	}
	return id
}

func lookupName(group, name string) string {
	if group == "" {
		return name
	}
	return group + "." + name
}

// Provided is a name in a namespace.
type Provided struct {
	Kind Kind
	Name string
}

// Namespaces that only provided names are in.
const (
	Measure   Kind = "measure"
	Dimension Kind = "dimension"
	Entity    Kind = "entity"
	// MetricLabel has the titles of metrics, of which dbt wants no two alike.
	MetricLabel Kind = "metric_label"
)

// Names are all the names that lead to the resource, its own first.
func (r *Resource) Names() []Provided {
	return append([]Provided{{r.Kind.Namespace(), r.LookupName()}}, r.Provides...)
}

// KeyPlace is where a config key and its value are written.
type KeyPlace struct {
	Key string
	text.Location
}

// Reference is one use of another resource by name.
type Reference struct {
	// Kind is the namespace to look in.
	Kind                          Kind
	Package, Group, Name, Version string
	// Location is the whole call, or the call of the macro that made it.
	Location text.Location
	// NameSpan and GroupSpan are the names inside their quotes, in Location's file. They are empty when computed.
	NameSpan, GroupSpan text.Span
	// Optional references switch their resource off when the target is disabled or gone, as a test's do in dbt.
	Optional bool
	// Unsure references stand in a branch that may not run, as its condition is unknown.
	Unsure bool
	// Unordered references are checked and navigable, but are no edge: they can't form a cycle.
	Unordered bool
	// EveryVersion makes a reference with no version depend on each version of its model.
	EveryVersion bool
}

// LookupName is the name to find in the reference's namespace.
func (r *Reference) LookupName() string { return lookupName(r.Group, r.Name) }

// Properties describe a resource in words and columns.
type Properties struct {
	// Location is the name in the entry that gives them. It is zero when no entry does.
	Location    text.Location
	Description Description
	Columns     []Column
	// ForeignKeys are those of the constraints whose `to` is a ref or a source.
	ForeignKeys []ForeignKey
	// NamedColumns are the node's own columns that its constraints and its column_types name.
	NamedColumns []text.Excerpt
}

// ForeignKey is the other side of a constraint.
type ForeignKey struct {
	To      Reference
	Columns []text.Excerpt
}

// Description is text that may call doc(), which is resolved when it is shown.
type Description struct {
	// Text has every other template expression rendered. Docs says where blocks are to be put into it.
	Text string
	Docs []DocUse
}

// DocUse is a call of doc() whose block belongs at an offset of a description's Text.
type DocUse struct {
	At            int
	Package, Name string
	// Location is the name inside its quotes.
	Location text.Location
}

// Column is a column as YAML, a header or a catalog declares it.
type Column struct {
	Name string
	// Location is the name, without quotes.
	Location text.Location
	Type     string
	// SaysQuote tells a column that sets Quote from one that has it by default or from its table.
	Quote, SaysQuote bool
	Description      Description
	// Extra holds meta, tags, constraints and the like.
	Extra data.Map
}

// SourceTable is what only a source has.
type SourceTable struct {
	Relation Relation
	// Expression is SQL that stands where the table's name would, such as a call that reads a file.
	Expression string
	// GroupLocation is the name of the source that holds the table.
	GroupLocation    text.Location
	GroupDescription Description
	LoadedAtField    string
	Freshness        data.Map
}

// GenericTest is one use of a test macro.
type GenericTest struct {
	// Namespace and Macro are as written: "dbt_utils" and "at_least_one", without "test_".
	Namespace, Macro string
	// Subject is the tested resource. It is also the first of the test's References.
	Subject Reference
	// Column is the tested column as the macro gets it, or "".
	Column string
	// UnderColumn says that the test is listed under Column, rather than given it as an argument.
	UnderColumn bool
	// InheritedTags are those of that column or of the source.
	InheritedTags []string
	// ShortName is set when the name that dbt makes up is too long for a file or a table.
	ShortName string
	// ColumnLocation is where Column is written.
	ColumnLocation text.Location
	// Arguments are as written: a string may be a call such as ref('x'), or hold Jinja.
	Arguments data.Map
	// ArgumentTexts locate every string in Arguments; a nested one is listed under its top key.
	ArgumentTexts []ArgumentText
}

// ArgumentText is a string in a test's arguments.
type ArgumentText struct {
	Key string
	text.Excerpt
}
