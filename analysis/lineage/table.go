package lineage

import (
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain/facts"
)

// Table is one step of a node's lineage, as JSON gives it.
type Table struct {
	Closed      bool     `json:"closed"`
	OpenBecause string   `json:"open_because,omitzero"`
	Columns     []Column `json:"columns"`
	// Keys are the smallest sets of columns that are known to be unique.
	Keys []facts.Names `json:"keys"`
	// Passthrough are the open nodes whose unlisted columns a `*` hands on.
	Passthrough []string `json:"passthrough,omitempty"`
	// Conditions are the columns that the node joins or filters on.
	Conditions []Origin `json:"conditions,omitempty"`
}

// Column is a column of a Table. Its type is "" when unknown.
type Column struct {
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	NotNull     bool     `json:"not_null"`
	From        []Origin `json:"from"`
	Stop        string   `json:"stop,omitzero"`
	Description string   `json:"description,omitzero"`
}

// Origin is a column of an upstream node.
type Origin struct {
	Node   string `json:"node"`
	Column string `json:"column"`
	Kind   string `json:"kind"`
	Path   string `json:"path,omitzero"`
}

// Tables describes, by public id, every column of those nodes that have columns.
func (t *Tracer) Tables(nodes []*snapshot.Node) map[string]*Table {
	tables := make(map[string]*Table, len(nodes))
	for _, node := range nodes {
		if HasColumns(node.Kind) {
			tables[t.publicID(node.ID)] = t.Table(node)
		}
	}
	return tables
}

// TracedTables describes only the columns that a column's trace reaches. With no column, it describes
// the node's ancestors or descendants whole.
func (t *Tracer) TracedTables(node *snapshot.Node, column string, downstream bool) map[string]*Table {
	switch {
	case column == "" && downstream:
		return t.Tables(t.Descendants(node))
	case column == "":
		return t.Tables(t.Ancestors(node))
	}
	tables := map[string]*Table{}
	for _, step := range Within(t.Trace(node, column, downstream)[0], -1) {
		id := t.publicID(step.Node.ID)
		if tables[id] == nil {
			tables[id] = t.emptyTable(step.Node)
		}
		if step.Column != "" {
			_, index := t.locate(step.Node, step.Column)
			tables[id].Columns = append(tables[id].Columns, t.column(step.Node, step.Column, index))
		}
	}
	return tables
}

// Table describes every column that a node lists.
func (t *Tracer) Table(node *snapshot.Node) *Table {
	table := t.emptyTable(node)
	table.Columns = slices.Grow(table.Columns, len(node.Signature.Columns))
	for i, column := range node.Signature.Columns {
		table.Columns = append(table.Columns, t.column(node, column.Name, i))
	}
	return table
}

func (t *Tracer) emptyTable(node *snapshot.Node) *Table {
	return &Table{
		Closed:      node.Signature.Closed,
		OpenBecause: node.Signature.OpenBecause,
		Columns:     []Column{},
		Keys:        node.Signature.Facts().KeyColumns(),
		Passthrough: t.PublicIDs(node.Lineage.Passthrough),
		Conditions:  t.describeOrigins(node.Lineage.Conditions),
	}
}

func (t *Tracer) column(node *snapshot.Node, name string, index int) Column {
	from := t.origins(node, name, index)
	column := Column{Name: name, NotNull: node.Signature.Facts().NotNull.Has(name), From: t.describeOrigins(from.From), Stop: from.Stop}
	if index >= 0 {
		column.Type = node.Signature.Columns[index].Type.Spell(t.snapshot.Dialect().Types)
	}
	return column
}

func (t *Tracer) describeOrigins(origins []bind.Origin) []Origin {
	described := make([]Origin, len(origins))
	for i, origin := range origins {
		described[i] = Origin{t.publicID(origin.Node), origin.Column, origin.Kind.String(), origin.Path}
	}
	return described
}

// PublicIDs gives the ids that users see, sorted. The list is never nil.
func (t *Tracer) PublicIDs(ids []project.ID) []string {
	public := make([]string, len(ids))
	for i, id := range ids {
		public[i] = t.publicID(id)
	}
	slices.Sort(public)
	return public
}

func (t *Tracer) publicID(id project.ID) string {
	public, known := t.publicIDs[id]
	if !known {
		if node := t.node(id); node != nil {
			public = t.snapshot.PublicID(node)
		}
		t.publicIDs[id] = public
	}
	return public
}
