package snapshot

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/text"
)

// checkProperties gives what belongs in the file that describes the node.
func (s *Snapshot) checkProperties(node *Node) []diag.Diagnostic {
	if !node.Enabled {
		return nil
	}
	found := s.checkDocUses(node.Package, node.Properties.Description)
	columns := columnSet{node: node}
	for i := range node.Properties.Columns {
		column := &node.Properties.Columns[i]
		found = append(found, s.checkDocUses(node.Package, column.Description)...)
		if node.Kind.Namespace() != project.Model || !node.Signature.Closed {
			continue
		}
		d, missing := columns.check(column.Name, column.Location)
		if missing && node.Config().ContractEnforced() && !node.Signature.Advisory {
			d.Code, d.Severity, d.Help = diag.BrokenContract, diag.Error, "The contract is enforced, so the query must return every column that it lists."
		}
		if missing {
			found = append(found, d)
		}
	}
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.File != node.Properties.Location.File })
}

// checkTestColumns checks the arguments of a generic test that name a column.
func (s *Snapshot) checkTestColumns(test *Node) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, argument := range s.TestColumns(test) {
		if argument.Of.Signature.Closed && !argument.Of.Signature.Advisory {
			if d, missing := (&columnSet{node: argument.Of}).check(argument.Text, argument.Location()); missing {
				found = append(found, d)
			}
		}
	}
	return found
}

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

// columnSet compares names without their case, since YAML rarely spells a column as the warehouse stores it.
type columnSet struct {
	node *Node
	// next is where the last search ended. YAML tends to list columns in their order, so one pass finds them all.
	next int
}

func (c *columnSet) has(name string) bool {
	columns := c.node.Signature.Columns
	for range columns {
		column := &columns[c.next%len(columns)]
		if c.next++; strings.EqualFold(column.Name, name) {
			return true
		}
	}
	return slices.ContainsFunc(c.node.Signature.Tolerated, func(meant string) bool { return strings.EqualFold(meant, name) })
}

func (c *columnSet) check(written string, at text.Location) (d diag.Diagnostic, missing bool) {
	name, isName := PlainColumn(written)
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

func (s *Snapshot) checkDocUses(from *project.Package, description project.Description) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, use := range description.Docs {
		if s.Doc(from, use.Package, use.Name) != nil || len(s.Project.MissingPackages) > 0 {
			continue
		}
		var names []string
		for doc := range s.Docs() {
			names = append(names, doc.Name)
		}
		found = append(found, diag.Errorf(diag.UnknownDoc, use.Location, "Unknown docs block '%s'", use.Name).
			Suggest(use.Name, use.Location.Span, slices.Values(names)))
	}
	return found
}

func (s *Snapshot) checkDocBlocks(file *File) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, doc := range file.Declared.Docs {
		if first := s.Doc(doc.Package, doc.Package.Name, doc.Name); first != doc {
			d := diag.Errorf(diag.DuplicateName, doc.Location, "The docs block '%s' is also defined in %s", doc.Name, first.Location.File)
			d.Related = []diag.Note{{Location: first.Location, Message: "also defined here"}}
			found = append(found, d)
		}
	}
	return found
}

// checkStrayPatch reports an entry that describes nothing, or something that another entry describes.
func (s *Snapshot) checkStrayPatch(patch *project.Patch) []diag.Diagnostic {
	at, name := patch.Properties.Location, patch.Names[0]
	for _, candidate := range patch.Names {
		namesakes := s.Named(patch.Kind, candidate)
		for _, node := range namesakes {
			if first := node.Properties.Location; node.Enabled && node.Package == patch.Package && first.File != "" && first != at {
				d := diag.Errorf(diag.DuplicateName, at, "The %s '%s' is already described in %s", kindWord(node.Kind), candidate, first.File)
				d.Related = []diag.Note{{Location: first, Message: "first described here"}}
				return []diag.Diagnostic{d.WithHelp("Keep one of the two entries.")}
			}
		}
		if len(namesakes) > 0 {
			return nil
		}
	}
	d := diag.Warningf(diag.StaleProperties, at, "This entry describes '%s', which the project does not have", name)
	if len(patch.Names) == 1 && patch.Kind != project.Source {
		d = d.Suggest(name, at.Span, s.Names(patch.Kind))
	}
	if len(s.Project.MissingPackages) > 0 && len(d.Fixes) == 0 {
		return nil
	}
	return []diag.Diagnostic{d}
}
