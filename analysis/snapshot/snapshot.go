// Package snapshot is a compiled project at one moment. A Snapshot never changes, so any goroutine may read it;
// the next one shares with it all that an edit left alone.
package snapshot

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"runnel/analysis/project"
	"runnel/analysis/template/render"
)

// Snapshot holds every file and node, and the indexes that lead between them.
type Snapshot struct {
	// Root is the project's absolute folder.
	Root    string
	Project *project.Project
	Macros  *render.Macros
	// Inferred is nil unless the project names no dialect and shows signs of one.
	Inferred *Inferred
	// Files streams the seeds.
	Files project.Files
	// Offline is set when the project was compiled again for one run. It is the same files, as analysis sees them.
	Offline *Snapshot
	// Finish is set while only some nodes are analysed, and the others have NoColumns. It analyses them all.
	Finish func() *Snapshot
	// Stats is the work done since the snapshot before.
	Stats []Phase

	files table[string, *File]
	nodes table[project.ID, *Node]
	// names has a table for what ref finds, one for sources and one for the rest,
	// so that listing the first two does not walk the far more numerous tests.
	names [3]nameIndex
	// children are the enabled nodes with an ordered edge to a node; mentions are all other nodes with an edge to it.
	children, mentions lists[project.ID, project.ID]
	// stored has the relations, and readersByName the nodes that have one hard-coded, by the lower-cased name of the table.
	// seeds is the part of stored that are seeds.
	stored, seeds, readersByName lists[string, project.ID]
	statements                   lists[project.ID, *Statement]
	patched                      lists[*project.Patch, project.ID]
	docs                         lists[string, *project.Doc]
	// fixtures are the paths of the files with a fixture's name, and timeSpines those of the files that mark a time spine.
	fixtures   lists[string, string]
	timeSpines []string
	entries    *entryList
	words      wordIndex
	summary    Summary
	functions  functionIndex
}

// Phase is one step of compiling, with the number of files or nodes that it worked on.
type Phase struct {
	Name  string
	Time  time.Duration
	Count int
}

// Whole is the snapshot with every node analysed. Its nodes have the same ids, but may be other values.
func (s *Snapshot) Whole() *Snapshot {
	if s.Finish == nil {
		return s
	}
	return s.Finish()
}

// File returns a file of the project, or nil.
func (s *Snapshot) File(path string) *File { return s.files.get(path) }

// AllFiles yields every file, in no order.
func (s *Snapshot) AllFiles() iter.Seq[*File] { return s.files.values() }

// Node returns a node, or nil.
func (s *Snapshot) Node(id project.ID) *Node { return s.nodes.get(id) }

// All yields every node, disabled ones too, in no order.
func (s *Snapshot) All() iter.Seq[*Node] { return s.nodes.values() }

// Nodes lists the enabled nodes by kind, name and file. It walks the whole project.
// Groups are left out, since they are nodes only so that their names are checked.
func (s *Snapshot) Nodes() []*Node {
	var enabled []*Node
	for node := range s.All() {
		if node.Enabled && node.Kind != project.Group {
			enabled = append(enabled, node)
		}
	}
	slices.SortFunc(enabled, Compare)
	return enabled
}

// Compare is the order in which nodes are shown.
func Compare(a, b *Node) int {
	if order := cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name)); order != 0 {
		return order
	}
	return cmp.Or(project.CompareVersions(a.Version, b.Version), cmp.Compare(a.ID, b.ID))
}

// NodesIn lists the nodes that a file declares.
func (s *Snapshot) NodesIn(path string) []*Node {
	if file := s.File(path); file != nil {
		return s.Lookup(file.Nodes)
	}
	return nil
}

// Lookup turns ids into nodes, leaving out those that are gone.
func (s *Snapshot) Lookup(ids []project.ID) []*Node {
	nodes := make([]*Node, 0, len(ids))
	for _, id := range ids {
		if node := s.Node(id); node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// Children lists the enabled nodes that depend on a node, in no order.
func (s *Snapshot) Children(id project.ID) []project.ID { return s.children.list(id) }

// StatementsAbout lists what other nodes say about a node's rows, in no order.
func (s *Snapshot) StatementsAbout(id project.ID) []*Statement { return s.statements.list(id) }

// Referrers lists every node with a reference that resolves to node, disabled nodes and unordered references included.
func (s *Snapshot) Referrers(node *Node) []*Node {
	referrers := s.Lookup(slices.Concat(s.children.get(node.ID), s.mentions.get(node.ID)))
	slices.SortFunc(referrers, Compare)
	return referrers
}

// Patched returns the node that a patch describes, or nil. Of several with one name, it is the one that is enabled.
func (s *Snapshot) Patched(patch *project.Patch) *Node {
	nodes := s.Lookup(s.patched.get(patch))
	if len(nodes) == 0 {
		return nil
	}
	return nodes[max(0, slices.IndexFunc(nodes, isConfiguredOn))]
}

// Summary counts the enabled SQL models, and those among them that were parsed and resolved.
type Summary struct{ Models, Parsed, Resolved int }

// Summary is that of the whole project.
func (s *Snapshot) Summary() Summary { return s.summary }

// Summarize counts among some nodes.
func Summarize(nodes iter.Seq[*Node]) Summary {
	var summary Summary
	for node := range nodes {
		summary.add(node, 1)
	}
	return summary
}

func (s *Summary) add(node *Node, times int) {
	if node == nil || !node.IsSQLModel() {
		return
	}
	s.Models += times
	if node.Parsed {
		s.Parsed += times
	}
	if node.Parsed && node.Unresolved == "" {
		s.Resolved += times
	}
}

// Twins lists the sources whose table a seed fills, or the seeds that fill a source's table.
func (s *Snapshot) Twins(node *Node) []*Node {
	own := node.Relation()
	// Thousands of sources may have a table of one name, so they look among the seeds alone.
	namesakes := &s.stored
	if node.Kind == project.Source {
		namesakes = &s.seeds
	}
	twins := slices.DeleteFunc(s.Lookup(namesakes.get(node.tableName())), func(other *Node) bool {
		theirs := other.Relation()
		isCounterpart := other.Kind != node.Kind && (other.Kind == project.Seed || other.Kind == project.Source)
		sameSchema := strings.EqualFold(theirs.Schema, own.Schema) && strings.EqualFold(theirs.Database, own.Database)
		return !isCounterpart || !sameSchema || !isConfiguredOn(other) || render.IsUnknown(own)
	})
	slices.SortFunc(twins, Compare)
	return twins
}
