package lint

import (
	"iter"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

func init() { register(rule{Node: checkTestColumns, Properties: checkListedColumns}) }

// checkListedColumns reports the columns that YAML lists and the node lacks.
func checkListedColumns(_ *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	if node.Kind.Namespace() != project.Model || !node.Signature.Closed {
		return nil
	}
	var found []diag.Diagnostic
	columns := columnSet{node: node}
	for i := range node.Properties.Columns {
		column := &node.Properties.Columns[i]
		d, missing := columns.check(column.Name, column.Location)
		if !missing {
			continue
		}
		if node.Config().ContractEnforced() && !node.Signature.Advisory {
			d.Code, d.Severity = diag.BrokenContract, diag.Error
			d.Help = "The contract is enforced, so the query must return every column that it lists."
		}
		found = append(found, d)
	}
	return found
}

// checkTestColumns checks the arguments of a generic test that name a column.
func checkTestColumns(s *snapshot.Snapshot, test *snapshot.Node) []diag.Diagnostic {
	found := checkUnlistedTestColumn(s, test)
	for _, argument := range s.TestColumns(test) {
		if argument.Of.Signature.Closed && !argument.Of.Signature.Advisory {
			if d, missing := (&columnSet{node: argument.Of}).check(argument.Text, argument.Location()); missing {
				found = append(found, d)
			}
		}
	}
	return found
}

// checkUnlistedTestColumn checks the column_name of a test that stands under no column.
func checkUnlistedTestColumn(s *snapshot.Snapshot, test *snapshot.Node) []diag.Diagnostic {
	if test.Test == nil || test.Test.Column == "" || len(test.Edges) == 0 || test.Test.ColumnLocation.Span.Start < test.Location.Span.Start {
		return nil
	}
	subject, at := s.Node(test.Edges[0].Target), test.Test.ColumnLocation
	isListed := func(column project.Column) bool { return column.Location == at }
	if subject == nil || !subject.Signature.Closed || subject.Signature.Advisory || slices.ContainsFunc(subject.Properties.Columns, isListed) {
		return nil
	}
	if d, missing := (&columnSet{node: subject}).check(test.Test.Column, at); missing {
		return []diag.Diagnostic{d}
	}
	return nil
}

// columnSet compares names without their case, since YAML rarely spells a column as the warehouse stores it.
type columnSet struct {
	node *snapshot.Node
	// next is where the last search ended. YAML tends to list columns in their order, so one pass finds them all.
	next int
}

func (c *columnSet) has(name string) bool {
	columns := c.node.Signature.Columns
	for range columns {
		column := &columns[c.next%len(columns)]
		c.next++
		if strings.EqualFold(column.Name, name) {
			return true
		}
	}
	return slices.ContainsFunc(c.node.Signature.Tolerated, func(meant string) bool { return strings.EqualFold(meant, name) })
}

func (c *columnSet) check(written string, at text.Location) (d diag.Diagnostic, missing bool) {
	name, isName := snapshot.PlainColumn(written)
	if !isName || c.has(name) || c.has(written) {
		return d, false
	}
	fixable := at.Span
	if name != written {
		fixable = text.Span{}
	}
	return diag.Warningf(diag.StaleColumn, at, "The %s '%s' has no column '%s'", c.node.Kind, c.node.DisplayName(), name).
		Suggest(name, fixable, c.names()), true
}

func (c *columnSet) names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, column := range c.node.Signature.Columns {
			if !yield(column.Name) {
				return
			}
		}
	}
}
