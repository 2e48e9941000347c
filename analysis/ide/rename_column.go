package ide

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
)

// birth is the furthest place upstream where we may change a column's name.
type birth struct {
	// Location is zero for a seed, whose header gives the name.
	text.Location
	node *snapshot.Node
	name string
	// alias, if set, starts an alias after the place, since the name comes from a table that we leave as it is.
	alias Edit
}

// findBirth follows a column's name upstream to the alias that gives it, or to the first model that selects it.
// A seed's header changes only when no model on the way selects the column under that name.
func (v *View) findBirth(o Occurrence) (*birth, error) {
	var found *birth
	if o.query != nil {
		found = o.query.birthOf(o.inSQL.Symbol, map[*bind.Symbol]bool{})
	} else {
		found = v.birthIn(v.Node(o.Symbol.Node), o.Symbol.Name, map[*bind.Symbol]bool{})
	}
	if seed := v.Node(o.Symbol.Node); found == nil && seed != nil && seed.Kind == project.Seed {
		found = &birth{node: seed, name: o.Symbol.Name}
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
	born := &birth{Location: q.occurrence(here).Location, node: q.node, name: column.Name}
	if here.Role == bind.Passes {
		born.alias = insertion(born.File, int(q.locate(here.Span).Span.End), " "+keywordLike("as", q.Output.SQL)+" ")
	}
	return born
}

func (v *View) renameColumn(o Occurrence, newName string) ([]Edit, error) {
	if v.dialect.Reserved(newName) {
		return nil, fmt.Errorf("'%s' is a reserved word in %s", newName, v.dialect.Title)
	}
	born, err := v.findBirth(o)
	if err != nil {
		return nil, err
	}
	if setup.IsYAML(born.alias.File) {
		return nil, v.obstacle(born.Location, "it has the name of a column that no model gives")
	}
	r := columnRename{spread: v.followColumn(born.node, born.name, born.Location), newName: newName}
	var uses []Occurrence
	for _, reader := range r.readers {
		found, err := r.usesIn(reader)
		if err = errors.Join(v.ctx.Err(), err); err != nil {
			return nil, err
		}
		uses = append(uses, found...)
	}
	if err := cmp.Or(r.checkAnchors(uses), r.checkOtherReaders()); err != nil {
		return nil, err
	}
	edits, err := v.rewrite(uses, newName)
	if at := slices.IndexFunc(edits, func(e Edit) bool { return e.Location == born.Location }); at >= 0 && born.alias.File != "" {
		edits[at] = Edit{born.alias.Location, born.alias.NewText + newName}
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
	if r.carriers[node.ID] && node.Version != "" {
		return nil, r.obstacle(node.Location, "%s is a version of a model, whose columns others rely on", node.DisplayName())
	}
	queries := r.queries(node)
	if node.Python || node.Template.Text == "" && len(queries) == 0 {
		return uses, cmp.Or(r.checkDeclaration(node), r.checkSettings(node, uses), r.checkTarget(node, nil))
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
		if err := cmp.Or(r.checkCapture(q), r.checkNameAsData(q)); err != nil {
			return nil, err
		}
	}
	for _, other := range kept {
		if slices.ContainsFunc(uses, func(o Occurrence) bool { return !o.Computed && o.Location == other.Location }) {
			return nil, r.obstacle(other.Location, "the same text also names another column")
		}
	}
	if err := cmp.Or(r.checkSettings(node, uses), r.checkTarget(node, slices.Concat(uses, kept))); err != nil {
		return nil, err
	}
	return uses, r.checkUnseen(node, r.name, uses, append(r.declaredOccurrences(node), kept...))
}
