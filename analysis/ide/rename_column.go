package ide

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/bind"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// birth is the furthest place upstream where we may change a column's name.
type birth struct {
	Occurrence
	// aliased says that the name comes from a table that isn't ours to change, so the place gets an alias instead.
	aliased bool
}

// findBirth follows a column's name upstream to the alias that gives it, or to the first model that selects it.
func (v *View) findBirth(o Occurrence) (*birth, error) {
	var found *birth
	if o.query != nil {
		found = o.query.birthOf(o.inSQL.Symbol, map[*bind.Symbol]bool{})
	} else {
		found = v.birthIn(v.Node(o.Symbol.Node), o.Symbol.Name, map[*bind.Symbol]bool{})
	}
	if found == nil {
		return nil, fmt.Errorf("no model of this project gives the column '%s' its name: select it by name in a model, and rename it there", o.Symbol.Name)
	}
	return found, nil
}

func (v *View) birthIn(node *snapshot.Node, name string, seen map[*bind.Symbol]bool) *birth {
	if node == nil || node.Package.Downloaded || node.Kind == project.Source {
		return nil
	}
	for _, q := range v.queries(node) {
		if index := slices.IndexFunc(q.Outputs, func(s *bind.Symbol) bool { return strings.EqualFold(s.Name, name) }); index >= 0 {
			return q.birthOf(q.Outputs[index], seen)
		}
	}
	return nil
}

func (q *query) birthOf(column *bind.Symbol, seen map[*bind.Symbol]bool) *birth {
	if seen[column] {
		return nil
	}
	seen[column] = true
	var earlier *birth
	switch {
	case column.Own:
		return q.view.birthIn(q.node, column.Name, seen)
	case column.Node != "":
		return q.view.birthIn(q.view.Node(column.Node), column.Name, seen)
	case len(column.NamedAfter) > 0 && !column.Guessed:
		earlier = q.birthOf(column.NamedAfter[0], seen)
	}
	here, written := q.At(int(column.Span.Start))
	if earlier != nil || !written || here.Symbol != column || here.Role != bind.Defines && here.Role != bind.Passes {
		return earlier
	}
	return &birth{q.occurrence(here), here.Role == bind.Passes}
}

func (v *View) renameColumn(o Occurrence, newName string) ([]Edit, error) {
	if v.dialect.Reserved(newName) {
		return nil, fmt.Errorf("'%s' is a reserved word in %s", newName, v.dialect.Title)
	}
	born, err := v.findBirth(o)
	if err != nil {
		return nil, err
	}
	r := columnRename{spread: v.followColumn(born.query.node, born.inSQL.Symbol.Name, born.Location), newName: newName}
	var uses []Occurrence
	for _, reader := range r.readers {
		found, err := r.usesIn(reader)
		if err = errors.Join(v.ctx.Err(), err); err != nil {
			return nil, err
		}
		uses = append(uses, found...)
	}
	edits, err := v.rewrite(uses, newName)
	if at := slices.IndexFunc(edits, func(e Edit) bool { return e.Location == born.Location }); at >= 0 && born.aliased {
		end := int(born.query.locate(born.inSQL.Span).Span.End)
		edits[at] = insertion(born.File, end, " "+keywordLike("as", born.query.Output.SQL)+" "+newName)
	}
	return edits, err
}

// keywordLike writes a keyword in the letter case that a query uses.
func keywordLike(keyword, sql string) string {
	if strings.Count(sql, "SELECT") > strings.Count(sql, "select") {
		return strings.ToUpper(keyword)
	}
	return keyword
}

type columnRename struct {
	*spread
	newName string
}

// usesIn lists the places in one node that must change, or says why the node can't follow.
func (r columnRename) usesIn(node *snapshot.Node) ([]Occurrence, error) {
	uses := r.declaredIn(node)
	if r.carriers[node.ID] && !strings.EqualFold(r.name, r.newName) && r.hasColumn(node, r.newName) {
		return nil, r.obstacle(r.ColumnPlace(node, r.newName), "%s has a column '%s' already", node.DisplayName(), r.newName)
	}
	queries := r.queries(node)
	if node.Python || node.Template.Text == "" && len(queries) == 0 {
		return uses, r.checkDeclaration(node)
	}
	if len(queries) == 0 || slices.ContainsFunc(queries, func(q *query) bool { return q.Output.Failed || len(q.Tree.Errors) > 0 }) {
		return nil, r.obstacle(node.Location, "%s may read it, and its SQL can't be followed", node.DisplayName())
	}
	var kept []Occurrence
	for _, q := range queries {
		for _, inSQL := range q.Occurrences {
			switch some, all := r.follows(q, inSQL.Symbol); {
			case all:
				uses = append(uses, q.occurrence(inSQL))
			case some:
				return nil, r.obstacle(q.locate(inSQL.Span), "the name also stands for a column of another table")
			case strings.EqualFold(inSQL.Symbol.Name, r.name):
				kept = append(kept, q.occurrence(inSQL))
			}
		}
		if err := errors.Join(r.checkCapture(q), r.checkNameAsData(q)); err != nil {
			return nil, err
		}
	}
	for _, other := range kept {
		if slices.ContainsFunc(uses, func(o Occurrence) bool { return o.Location == other.Location }) {
			return nil, r.obstacle(other.Location, "the same text also names another column")
		}
	}
	if err := r.checkSettings(node, uses); err != nil {
		return nil, err
	}
	return uses, r.checkUnseen(node, r.name, append(r.declaredOccurrences(node), uses...))
}
