package compile

import (
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/types"
)

// catalogColumns takes names as the warehouse stores them. One in mixed case was quoted there, and keeps its case.
func catalogColumns(s *snapshot.Snapshot, listed []project.Column) []bind.Column {
	columns := make([]bind.Column, len(listed))
	for i, column := range listed {
		columns[i] = bind.Column{
			Name: column.Name, Exact: isMixedCase(column.Name), Type: s.Project.Dialect.Types.Parse(column.Type), Basis: types.FromCatalog,
		}
	}
	return columns
}

func isMixedCase(name string) bool {
	return name != strings.ToLower(name) && name != strings.ToUpper(name)
}

// maybeQuoted lists the names that are all in the case which the engine does not fold to. Either they were quoted, or the
// catalog is of a target on another engine, so a query may name them both ways.
func maybeQuoted(s *snapshot.Snapshot, listed []project.Column) (names []string) {
	for _, column := range listed {
		if d, name := s.Project.Dialect, column.Name; d.Key(name, false) != d.Key(name, true) && !isMixedCase(name) {
			names = append(names, name)
		}
	}
	return names
}

// listedTable gives a hard-coded table the columns that the catalog has for it, or is nil.
func listedTable(s *snapshot.Snapshot, id project.ID) *bind.Table {
	if len(s.Project.Catalog) == 0 {
		return nil
	}
	key, _, _ := s.CatalogPlace(id)
	listed := s.Project.Catalog[key]
	if len(listed) == 0 {
		return nil
	}
	return &bind.Table{Signature: &bind.Signature{Columns: catalogColumns(s, listed), Closed: true, Advisory: true, Tolerated: maybeQuoted(s, listed)}}
}
