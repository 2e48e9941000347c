// Package cube reads and analyses cubes, metrics and dbt's semantic models.
//
// Each is composed into one query whose outputs are its members, with a source map into its YAML.
// The binder then gives it columns, types, lineage and occurrences just as it does a model.
package cube

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// Cube is the Spec of a cube or a semantic model. The query for its rows is the resource's Template.
type Cube struct {
	// Extends is nil for a cube that stands alone.
	Extends *project.Reference
	Members []*Member
	Joins   []*Join
	// Identifiers are the columns of a semantic model's primary and unique entities.
	Identifiers []string
	entry       text.Span
}

// Role is what a member is for.
type Role string

// The roles of members.
const (
	Measure   Role = "measure"
	Dimension Role = "dimension"
	Segment   Role = "segment"
)

// The types of measures and dimensions.
const (
	Count         = "count"
	CountDistinct = "count_distinct"
	Sum           = "sum"
	Avg           = "avg"
	Min           = "min"
	Max           = "max"
	Calculated    = "calculated"

	String  = "string"
	Number  = "number"
	Boolean = "boolean"
	Time    = "time"
)

// Member is a measure, a dimension or a segment.
type Member struct {
	Role Role
	Name text.Excerpt
	Type string
	// SQL is empty for a count of rows.
	SQL        text.Excerpt
	Filters    []text.Excerpt
	PrimaryKey bool
	// Grains, if not empty, are the only ones that a time dimension offers.
	Grains []string
}

// Join leads to another cube.
type Join struct {
	Cube project.Reference
	SQL  text.Excerpt
	// ToMany says that a row of the declaring cube may meet several of the other, and FromMany the reverse.
	ToMany, FromMany bool
}

// Grains are the periods by which time is grouped, shortest first.
var Grains = []string{"second", "minute", "hour", "day", "week", "month", "quarter", "year"}

// View is a cube with all that it inherits.
type View struct {
	*snapshot.Node
	// Line is the cube itself, then those that it extends, nearest first.
	Line []*snapshot.Node
	// Rows is the nearest cube of Line that says where its rows come from, or nil.
	Rows *snapshot.Node
	// Whole is false when a cube that it extends is missing, or is the cube itself, so that it may have more members.
	Whole bool
	// Members lists the cube's own first. One of those replaces an inherited member of the same name.
	Members []Owned[*Member]
	Joins   []Owned[*Join]
	byName  map[string]int
}

// Owned is a part of a cube, with the cube that declares it.
type Owned[Part any] struct {
	Part  Part
	Owner *snapshot.Node
}

// ViewOf gathers a cube's or a semantic model's parts.
func ViewOf(s *snapshot.Snapshot, node *snapshot.Node) *View {
	v := &View{Node: node, byName: map[string]int{}}
	for next := node; next != nil && !slices.ContainsFunc(v.Line, func(n *snapshot.Node) bool { return n.ID == next.ID }); {
		v.add(next)
		extends := next.Spec.(*Cube).Extends
		if v.Whole = extends == nil; v.Whole {
			break
		}
		next = s.Resolve(next.Resource, extends)
	}
	return v
}

// ViewNamed is ViewOf for the cube with a name, or nil if there is none.
func ViewNamed(s *snapshot.Snapshot, name string) *View {
	if node := Find(s, project.Cube, name); node != nil {
		return ViewOf(s, node)
	}
	return nil
}

func (v *View) add(owner *snapshot.Node) {
	spec, nearer := owner.Spec.(*Cube), v.Joins
	v.Line = append(v.Line, owner)
	if v.Rows == nil && owner.Template.Text != "" {
		v.Rows = owner
	}
	for _, member := range spec.Members {
		if _, taken := v.Member(member.Name.Text); !taken {
			v.byName[strings.ToLower(member.Name.Text)] = len(v.Members)
			v.Members = append(v.Members, Owned[*Member]{member, owner})
		}
	}
	for _, join := range spec.Joins {
		if !slices.ContainsFunc(nearer, func(j Owned[*Join]) bool { return j.Part.Cube.Name == join.Cube.Name }) {
			v.Joins = append(v.Joins, Owned[*Join]{join, owner})
		}
	}
}

// Member finds a member by name, in any letter case.
func (v *View) Member(name string) (Owned[*Member], bool) {
	at, found := v.byName[strings.ToLower(name)]
	if !found {
		return Owned[*Member]{}, false
	}
	return v.Members[at], true
}

// Names lists the members that have one of the roles.
func (v *View) Names(roles ...Role) []string {
	var names []string
	for _, member := range v.Members {
		if slices.Contains(roles, member.Part.Role) {
			names = append(names, member.Part.Name.Text)
		}
	}
	return names
}

// IsCalled reports whether SQL of the cube means the cube itself by a name.
func (v *View) IsCalled(name string) bool {
	return name == "CUBE" || slices.ContainsFunc(v.Line, func(n *snapshot.Node) bool { return n.Name == name })
}

// Find returns the cube or the metric with a name, or nil.
func Find(s *snapshot.Snapshot, kind project.Kind, name string) *snapshot.Node {
	return s.Resolve(&project.Resource{Package: s.Project.Root()}, &project.Reference{Kind: kind, Name: name})
}

// ReadErrors are the findings of the reader that lie in a cube's or a metric's entry. A file holds them, not the node.
// A syntax error anywhere in the file counts, since the broken line may have been meant for the entry.
func ReadErrors(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	var entry text.Span
	switch spec := node.Spec.(type) {
	case *Cube:
		entry = spec.entry
	case *Metric:
		entry = spec.entry
	}
	return slices.DeleteFunc(slices.Clone(s.File(node.File()).Declared.Diagnostics), func(d diag.Diagnostic) bool {
		return d.Code != diag.YAMLSyntax && !entry.Contains(d.Span)
	})
}
