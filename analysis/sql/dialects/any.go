package dialects

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// Any accepts what any engine accepts. It serves projects whose engine isn't known.
var Any = union(All)

func union(members []*dialect.Dialect) *dialect.Dialect {
	grammars := make([]*syntax.Grammar, len(members))
	for i, member := range members {
		grammars[i] = member.Grammar
	}
	grammar := syntax.Union(grammars)
	return &dialect.Dialect{
		Name:      "any",
		Grammar:   grammar,
		Types:     anyTypes(grammar),
		Names:     anyNames(members),
		Structure: anyStructure,
		Members:   members,
	}
}
