package snapshot

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/project"
)

type name = project.Provided

type nameIndex struct {
	lists[name, project.ID]
	// sorted holds the answers of SortedNames, by namespace.
	sorted *sync.Map
}

func (s *Snapshot) namesOf(namespace project.Kind) *nameIndex {
	switch namespace {
	case project.Model:
		return &s.names[0]
	case project.Source:
		return &s.names[1]
	}
	return &s.names[2]
}

// Named lists the nodes with a name in a kind's namespace: of any package and version, disabled ones too.
func (s *Snapshot) Named(kind project.Kind, lookupName string) []*Node {
	namespace := kind.Namespace()
	nodes := s.Lookup(s.namesOf(namespace).get(name{Kind: namespace, Name: lookupName}))
	slices.SortFunc(nodes, Compare)
	return nodes
}

// Names yields SortedNames.
func (s *Snapshot) Names(kind project.Kind) iter.Seq[string] {
	return slices.Values(s.SortedNames(kind))
}

// SortedNames lists each lookup name in a kind's namespace that an enabled node has. The caller must not change it:
// snapshots share the list until a name comes or goes.
func (s *Snapshot) SortedNames(kind project.Kind) []string {
	namespace := kind.Namespace()
	index := s.namesOf(namespace)
	if index.sorted == nil {
		return nil
	}
	if sorted, known := index.sorted.Load(namespace); known {
		return sorted.([]string)
	}
	var names []string
	for key, ids := range index.all() {
		if key.Kind == namespace && slices.ContainsFunc(ids, func(id project.ID) bool { return isConfiguredOn(s.Node(id)) }) {
			names = append(names, key.Name)
		}
	}
	slices.Sort(names)
	index.sorted.Store(namespace, names)
	return names
}

// Resolve finds the enabled node that a reference means, or returns nil.
// As in dbt, the project's own resources come before those of the referring package, unless a flag turns that round.
func (s *Snapshot) Resolve(from *project.Resource, reference *project.Reference) *Node {
	var best *Node
	// A node whose own name it is beats one that only provides it.
	rank := func(node *Node) int {
		if node.Kind.Namespace() != reference.Kind {
			return math.MaxInt8
		}
		return s.distance(from.Package, node.Package)
	}
	for _, id := range s.namesOf(reference.Kind).get(name{Kind: reference.Kind, Name: reference.LookupName()}) {
		node := s.Node(id)
		if !node.Config().Enabled() || !node.Answers(reference) {
			continue
		}
		if best == nil || cmp.Or(rank(node)-rank(best), Compare(node, best)) < 0 {
			best = node
		}
	}
	return best
}

// Answers reports whether the node is of the package and version that a reference asks for.
func (n *Node) Answers(reference *project.Reference) bool {
	if reference.Package != "" && reference.Package != n.Package.Name {
		return false
	}
	return n.Version == reference.Version || reference.Version == "" && n.Latest
}

func (s *Snapshot) distance(from, to *project.Package) int {
	switch {
	case to == from && s.Project.Flags.Bool("require_ref_searches_node_package_before_root", false):
		return 0
	case to == s.Project.Root():
		return 1
	case to == from:
		return 2
	}
	return 3
}

// PublicID is the node's id in JSON output, such as "model.orders".
// It names the package only for an installed resource whose name another package has too.
func (s *Snapshot) PublicID(node *Node) string {
	shared := node.Package != s.Project.Root() && slices.ContainsFunc(s.Named(node.Kind, node.LookupName()), func(other *Node) bool {
		return other.Enabled && other.Package != node.Package
	})
	if shared {
		return node.UniqueID()
	}
	return string(node.Kind) + "." + node.DisplayName()
}

// Doc finds a docs block, or returns nil. packageName may be "".
func (s *Snapshot) Doc(from *project.Package, packageName, docName string) *project.Doc {
	var best *project.Doc
	for _, doc := range s.docs.get(docName) {
		if packageName != "" && doc.Package.Name != packageName {
			continue
		}
		if best == nil || cmp.Or(s.distance(from, doc.Package)-s.distance(from, best.Package), compareDocs(doc, best)) < 0 {
			best = doc
		}
	}
	return best
}

func compareDocs(a, b *project.Doc) int {
	return cmp.Or(cmp.Compare(a.Location.File, b.Location.File), cmp.Compare(a.Location.Span.Start, b.Location.Span.Start))
}

// Docs yields every docs block, in no order.
func (s *Snapshot) Docs() iter.Seq[*project.Doc] {
	return func(yield func(*project.Doc) bool) {
		for docs := range s.docs.values() {
			for _, doc := range docs {
				if !yield(doc) {
					return
				}
			}
		}
	}
}

// Describe gives a description with its docs blocks put in.
func (s *Snapshot) Describe(from *project.Package, description project.Description) string {
	var whole strings.Builder
	written := 0
	for _, use := range description.Docs {
		whole.WriteString(description.Text[written:use.At])
		written = use.At
		if doc := s.Doc(from, use.Package, use.Name); doc != nil {
			whole.WriteString(doc.Text)
		}
	}
	return whole.String() + description.Text[written:]
}
