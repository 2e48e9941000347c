package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/bind"
	"runnel/analysis/template/render"
)

// OutsideTable is the kind of the node that stands for a hard-coded table which is no node's relation.
// Such a node is made when it is asked for, and is in no snapshot.
const OutsideTable project.Kind = "table"

// Origin returns the node that an id in a query's lineage stands for, or nil if that is gone. For a hard-coded table
// it is the node that has that relation, or else a new OutsideTable.
func (s *Snapshot) Origin(id project.ID) *Node {
	parts := bind.HardCodedName(id)
	if parts == nil {
		return s.Node(id)
	}
	if stored := s.StoredAs(id); stored != nil {
		return stored
	}
	resource := &project.Resource{
		Kind: OutsideTable, Name: strings.Join(parts, "."), Package: s.Project.Root(), Properties: &project.Properties{},
	}
	table := &Node{
		ID: id, Resource: resource, Discovery: &render.Discovery{Relation: RelationNamed(parts)},
		Links: &Links{Enabled: true}, Analysis: outsideColumns,
	}
	// Nothing declares it, so its place is that of the first node to read it.
	if readers := s.ReadersByName(table); len(readers) > 0 {
		resource.Location = readers[0].Location
	}
	return table
}

var outsideColumns = &Analysis{Signature: &bind.Signature{OpenBecause: "it is a table outside the project"}}

// RelationNamed reads the parts of a table's name, from the end.
func RelationNamed(parts []string) project.Relation {
	padded := append([]string{"", ""}, parts...)
	last := padded[len(padded)-3:]
	return project.Relation{Database: last[0], Schema: last[1], Identifier: last[2]}
}

// HardCodedPrefix starts the key of a hard-coded table in a catalog, as a kind starts that of a node.
const HardCodedPrefix = string(OutsideTable) + "."

// CatalogPlace gives a hard-coded table's key in a catalog, and its relation. A catalog can't list a name with no schema,
// whose meaning depends on the session, nor a file, a function or a view of the information schema.
func (s *Snapshot) CatalogPlace(id project.ID) (key string, relation project.Relation, listable bool) {
	parts := bind.HardCodedName(id)
	isSystem := func(part string) bool { return strings.EqualFold(part, "information_schema") }
	if len(parts) < 2 || len(parts) > 3 || strings.HasSuffix(string(id), ")") || slices.ContainsFunc(parts, isSystem) {
		return "", relation, false
	}
	// The id has a bare name in lower case, so a capital shows that it was quoted.
	quoted := func(part string) bool { return part != strings.ToLower(part) }
	relation = RelationNamed(parts)
	relation.Quoting = project.Quoting{Database: quoted(relation.Database), Schema: quoted(relation.Schema), Identifier: quoted(relation.Identifier)}
	return HardCodedPrefix + strings.Join(parts, "."), relation, true
}

// WithIdentifier lists the enabled nodes that have a table or view of that name, in any schema.
func (s *Snapshot) WithIdentifier(identifier string) []*Node {
	nodes := slices.DeleteFunc(s.Lookup(s.stored.get(strings.ToLower(identifier))), func(node *Node) bool { return !node.Enabled })
	slices.SortFunc(nodes, Compare)
	return nodes
}

// StoredAs finds the node whose relation a hard-coded table is, or nil. One that the project builds comes before a source.
func (s *Snapshot) StoredAs(hardCoded project.ID) *Node {
	written, target := RelationNamed(bind.HardCodedName(hardCoded)), s.Project.Target
	var source *Node
	for _, node := range s.WithIdentifier(written.Identifier) {
		relation := node.Relation()
		// With no profile, the name of the target's database is ours and not the project's.
		databaseUnknown := relation.Database == "" || target.Implicit && relation.Database == target.Database
		sameDatabase := databaseUnknown || strings.EqualFold(relation.Database, cmp.Or(written.Database, target.Database))
		switch {
		case !sameDatabase || !strings.EqualFold(relation.Schema, cmp.Or(written.Schema, target.Schema)):
		case node.Config().Materialized() == "ephemeral", render.IsUnknown(relation):
		case node.Kind != project.Source:
			return node
		case source == nil:
			source = node
		}
	}
	return source
}

// ReadersByName lists the nodes whose SQL has a node's relation hard-coded.
func (s *Snapshot) ReadersByName(node *Node) []*Node {
	means := func(id project.ID) bool {
		if node.Kind == OutsideTable {
			return id == node.ID
		}
		stored := s.StoredAs(id)
		return stored != nil && stored.ID == node.ID
	}
	readers := slices.DeleteFunc(s.MayReadByName(node), func(reader *Node) bool {
		return !slices.ContainsFunc(reader.Lineage.HardCoded, means)
	})
	slices.SortFunc(readers, Compare)
	return readers
}

// MayReadByName lists the nodes whose SQL names a table like the node's, in whatever schema. The node may be nil.
func (s *Snapshot) MayReadByName(node *Node) []*Node {
	return s.Lookup(s.readersByName.get(node.tableName()))
}

// Clashing lists the other nodes that build a table of the same name as a node, in whatever schema. The node may be nil.
// It lists none where they are too many for SharingRelation, with the node or without it.
func (s *Snapshot) Clashing(node *Node) []*Node {
	if node == nil || node.Kind.Namespace() != project.Model {
		return nil
	}
	namesakes := s.stored.get(node.tableName())
	if len(namesakes) < 2 && slices.Contains(namesakes, node.ID) || len(namesakes) > mostNamesakes+1 {
		return nil
	}
	return slices.DeleteFunc(s.Lookup(namesakes), func(other *Node) bool { return other.ID == node.ID || other.Kind == project.Source })
}

// tableName is the last part of the name of the node's table in lower case, or "" if it has none.
func (n *Node) tableName() string {
	if n == nil || !n.Kind.IsRelation() && n.Kind != OutsideTable {
		return ""
	}
	return strings.ToLower(strings.Trim(n.Relation().Identifier, "\"`"))
}

// hardCodedNames are the tableNames of the hard-coded tables that the node reads.
func (n *Node) hardCodedNames() []string {
	if n == nil {
		return nil
	}
	var names []string
	for _, id := range n.Lineage.HardCoded {
		names = append(names, strings.ToLower(RelationNamed(bind.HardCodedName(id)).Identifier))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
