package dialects

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
)

// Any accepts what any engine accepts. It serves projects whose engine isn't known.
var Any = union(All)

func union(members []*dialect.Dialect) *dialect.Dialect {
	grammars := make([]*syntax.Grammar, len(members))
	tables := make([]*functions.Table, len(members))
	for i, member := range members {
		grammars[i], tables[i] = member.Grammar, member.Functions
	}
	grammar := syntax.Union(grammars)
	system := anyTypes(grammar)
	return &dialect.Dialect{
		Name:      "any",
		Grammar:   grammar,
		Types:     system,
		Functions: functions.Union(system, tables),
		Names:     anyNames(members),
		Structure: anyStructure,
		Members:   members,
	}
}
