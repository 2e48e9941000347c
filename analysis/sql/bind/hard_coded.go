package bind

import (
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
)

// A hard-coded table is one that a query names itself, with no ref or source. Lineage gives it an id that holds just
// its name. Whether that is the relation of a node is decided by whoever follows the lineage, so a query's result
// never depends on a node that is not its parent, and can't go stale when that node changes its name.

// namePartMark stands before each part of the name. No node's id has it.
const namePartMark = "\x00"

// HardCodedName gives the parts of a hard-coded table's name, or nil for the id of a node.
func HardCodedName(id project.ID) []string {
	if !isHardCoded(id) {
		return nil
	}
	return strings.Split(string(id), namePartMark)[1:]
}

func isHardCoded(id project.ID) bool { return strings.HasPrefix(string(id), namePartMark) }

// hardCodedTable is the table that a name stands for when it is neither a CTE nor a node's.
// The Catalog is asked again, with the table's id, in case it knows the columns.
func (b *binder) hardCodedTable(t *syntax.TableName) *Table {
	var id strings.Builder
	for _, part := range t.Parts {
		if !part.Quoted && !t.File && b.Dialect.Case != syntax.Sensitive {
			part.Name = strings.ToLower(part.Name)
		}
		id.WriteString(namePartMark + part.Name)
	}
	table := &Table{Node: project.ID(id.String()), Name: strings.Join(identNames(t.Parts), "."), Signature: hardCodedColumns}
	if b.Catalog != nil {
		if listed := b.Catalog(id.String()); listed != nil {
			table.Signature = listed.Signature
		}
	}
	return table
}

var hardCodedColumns = &Signature{OpenBecause: "it is named with no ref or source"}

// functionAsTable stands for a table function that makes its rows from no column, such as one that reads a file.
// Its arguments stay out of the name, as they may hold a password.
func (b *binder) functionAsTable(call *syntax.Call) *Table {
	last := call.Func
	last.Name += "()"
	table := b.hardCodedTable(&syntax.TableName{Parts: append(slices.Clip(call.Qualifier), last)})
	table.Signature = functionColumns
	return table
}

var functionColumns = &Signature{OpenBecause: "it is a table function"}

// hardCodedIDs lists the hard-coded tables that the query has read.
func (b *binder) hardCodedIDs() []project.ID {
	var ids []project.ID
	for key := range b.tables {
		if isHardCoded(key.node) {
			ids = append(ids, key.node)
		}
	}
	slices.Sort(ids)
	return ids
}
