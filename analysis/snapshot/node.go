package snapshot

import (
	"cmp"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// Node is a resource with all that the compiler found out about it. It never changes once in a snapshot.
type Node struct {
	ID project.ID
	// Resource is complete: its patch and its folder's config are applied.
	*project.Resource
	// Discovery has the final Config and the Relation.
	Discovery *render.Discovery
	*Links
	*Analysis
}

// Links are a node's references, resolved.
type Links struct {
	// Enabled is false when config switches the node off, or the target of an optional reference is gone.
	Enabled bool
	// Edges has an entry for each reference, declared ones first.
	Edges []Edge
	// Parents are the distinct targets of the ordered edges. A disabled node has none.
	Parents []project.ID
	// Cycle is set when the node lies on one: the parents that lead back to it.
	Cycle []project.ID
	// Loops are the cycles to report on this node's references. Each is a list of nodes that refer to the next.
	Loops [][]project.ID
	// States is set for an enabled test, cube or semantic model that says something about another node's rows.
	States *Statement
}

// Statement is what one node says about the rows of another.
type Statement struct {
	About project.ID
	// IsTest says that a build checks it.
	IsTest bool
	*facts.Facts
}

// Equal reports whether two statements, which may be nil, say the same.
func (s *Statement) Equal(other *Statement) bool {
	return s == other || s != nil && other != nil && s.About == other.About && s.Facts.Equal(other.Facts)
}

// Unlinked stands for the links of a node whose references are not resolved yet.
var Unlinked = &Links{}

// Follows reports whether a node is a parent that is always analysed before this one.
func (l *Links) Follows(id project.ID) bool {
	return slices.Contains(l.Parents, id) && !slices.Contains(l.Cycle, id)
}

// Edge is a reference and what it found. Target is "" when it found nothing.
type Edge struct {
	*project.Reference
	Target project.ID
}

// Analysis is what a node's SQL, seed file or declaration says about its columns.
type Analysis struct {
	// Signature is never nil. A cube's columns are its members.
	Signature *bind.Signature
	Lineage   bind.Lineage
	// Places say where the node's file names each of the first len(Places) columns.
	Places []text.Span
	// Joins are the places of the query's joins, if the signature's facts blame one for repeating rows.
	Joins []text.Location
	// NamedTables are where the query names a table with no ref or source.
	NamedTables []NamedTable
	// Parsed says that the SQL rendered and parsed to its end with no recovery.
	Parsed bool
	// Unresolved is "" when every output column is traced, and otherwise the reason.
	Unresolved string
	// AsInferred says that the SQL was read in an inferred dialect, and EngineNamesColumns that another might give it
	// other columns.
	AsInferred, EngineNamesColumns bool
	// SecondPassMacros and ReadGraph are what a second render depended on.
	SecondPassMacros []string
	ReadGraph        bool
	// LateReferences are those that only the second render reached, and that lead to no parent.
	LateReferences      []project.Reference
	AnalysisDiagnostics []diag.Diagnostic
}

// NamedTable is a place where a hard-coded table is read. Exact says that the file has the name there as it stands.
type NamedTable struct {
	ID project.ID
	text.Location
	Exact bool
}

// Config is the node's final config. It hides the resource's, which lacks the template's own calls.
func (n *Node) Config() project.Config { return n.Discovery.Config }

// Relation is the node's name in the warehouse.
func (n *Node) Relation() project.Relation { return n.Discovery.Relation }

// File is the path of the file that declares the node.
func (n *Node) File() string { return n.Location.File }

// Entry is the node as templates see it.
func (n *Node) Entry() *render.Entry {
	return &render.Entry{ID: n.ID, Resource: n.Resource, Config: n.Config(), Relation: n.Relation()}
}

// DisplayName is the name that users call the node by, such as "orders", "orders.v2" or "shop.payments".
func (n *Node) DisplayName() string {
	if n.Version != "" {
		return n.Name + ".v" + n.Version
	}
	return n.LookupName()
}

// IsSQLModel reports whether the node is one that summaries count.
func (n *Node) IsSQLModel() bool { return n.Enabled && n.Kind == project.Model && !n.Python }

// ConfigPlace is where a config key was last set for this node alone, or else the node's own place.
func (n *Node) ConfigPlace(key string) text.Location {
	return cmp.Or(n.Discovery.PlaceOf(key), n.Discovery.PlaceOf("meta"), n.Location)
}

// NoColumns is the analysis of a node that is no relation, is disabled, or is not analysed yet.
var NoColumns = &Analysis{Signature: &bind.Signature{OpenBecause: "it is not analysed"}}

// IsOptional reports whether the node is switched off, rather than wrong, when the reference finds nothing.
func (n *Node) IsOptional(reference *project.Reference) bool {
	return reference.Optional || n.Kind == project.Test
}

func isConfiguredOn(node *Node) bool { return node.Config().Enabled() }
