package snapshot

import (
	"strings"
	"unicode"

	"runnel/analysis/text"
)

// TestColumn is an argument of a generic test that names a column of a node.
type TestColumn struct {
	text.Excerpt
	Of *Node
}

// TestColumns lists the arguments that name a column, by the conventions of dbt and dbt_utils.
func (s *Snapshot) TestColumns(test *Node) []TestColumn {
	if test.Test == nil || len(test.Edges) == 0 {
		return nil
	}
	var columns []TestColumn
	for _, argument := range test.Test.ArgumentTexts {
		var of *Node
		switch {
		case argument.Key == "column_name", argument.Key == "combination_of_columns":
			of = s.Node(test.Edges[0].Target)
		case argument.Key == "field" && strings.HasPrefix(test.Test.Macro, "relationships") && len(test.Edges) == 2:
			of = s.Node(test.Edges[1].Target)
		}
		if of != nil {
			columns = append(columns, TestColumn{argument.Excerpt, of})
		}
	}
	return columns
}

// PlainColumn gives the column that a name in YAML stands for: without its quotes, and without the field of a struct.
// A name can also be an expression, to test it; then there is none.
func PlainColumn(written string) (name string, isName bool) {
	if inner := strings.Trim(written, "\"`"); len(inner) == len(written)-2 && !strings.ContainsAny(inner, "\"`") {
		return inner, true
	}
	isExpression := strings.ContainsFunc(written, func(r rune) bool {
		return r != '_' && r != '.' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name, _, _ = strings.Cut(written, ".")
	return name, !isExpression && name != ""
}
