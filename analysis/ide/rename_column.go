package ide

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
)

// renameColumn renames from as far upstream as every use can follow. Above that place the column keeps its name.
func (v *View) renameColumn(o Occurrence, newName string) (Change, error) {
	if v.dialect.Reserved(newName) {
		return Change{}, fmt.Errorf("'%s' is a reserved word in %s", newName, v.dialect.Title)
	}
	births, err := v.findBirths(o)
	for i, born := range births {
		change, refusal := v.renameFrom(born, newName)
		if refusal == nil {
			if i > 0 {
				change.note("'%s' keeps its name upstream of an alias in %s, because %v.", born.name, born.node.DisplayName(), err)
			}
			return change, nil
		}
		if err = refusal; v.ctx.Err() != nil {
			break
		}
	}
	return Change{}, err
}

type columnRename struct {
	*spread
	newName string
	// renamed is the snapshot in which the carriers have the column under its new name.
	renamed *snapshot.Snapshot
	change  *Change
}

func (v *View) renameFrom(born *birth, newName string) (Change, error) {
	keepsName := func(node *snapshot.Node) bool { return holdsHistory(node) || node.Kind == project.SemanticModel }
	r := columnRename{spread: v.followColumn([]*birth{born}, keepsName), newName: newName, change: &Change{}}
	for more := r.unitedBirths(); len(more) > 0; more = r.unitedBirths() {
		r.spread = v.followColumn(append(r.births, more[0]), keepsName)
		r.change.note("'%s' of %s is renamed too, because a union matches the two by name.", r.name, more[0].node.DisplayName())
	}
	r.renamed = r.withNewName()
	var declared []Occurrence
	for _, reader := range r.readers {
		if err := errors.Join(v.ctx.Err(), r.editNode(reader)); err != nil {
			return Change{}, err
		}
		declared = append(declared, r.declaredIn(reader)...)
	}
	if err := cmp.Or(r.editDeclared(declared), r.checkOtherReaders()); err != nil {
		return Change{}, err
	}
	r.change.Edits = distinctEdits(r.change.Edits)
	return *r.change, nil
}

func (r columnRename) withNewName() *snapshot.Snapshot {
	signatures := map[project.ID]*bind.Signature{}
	for id := range r.carriers {
		if index := columnIndex(r.Node(id), r.name); index >= 0 {
			signature := *r.Node(id).Signature
			signature.Columns = slices.Clone(signature.Columns)
			column := &signature.Columns[index]
			column.Name = r.respell(column.Name, column.Exact, r.newName)
			signatures[id] = &signature
		}
	}
	return r.WithSignatures(signatures)
}

// editNode renames the column in a node's SQL, or says why the node can't follow.
func (r columnRename) editNode(node *snapshot.Node) error {
	if err := cmp.Or(r.checkCarrier(node), r.checkSettings(node), r.checkHooks(node)); err != nil {
		return err
	}
	queries := r.queries(node)
	if node.Python || node.Template.Text == "" && len(queries) == 0 {
		return cmp.Or(r.checkDeclaration(node), r.checkTarget(node, nil))
	}
	if len(queries) == 0 || slices.ContainsFunc(queries, func(q *query) bool { return q.Output.Failed || len(q.Tree.Errors) > 0 }) {
		return r.obstacle(node.Location, "%s may read it, and its SQL can't be followed", node.DisplayName())
	}
	plan := &sqlPlan{columnRename: r, node: node, afterStars: map[text.Location]string{}}
	for _, born := range r.births {
		if born.node == node && born.star.table != "" {
			plan.afterStars[born.Location] = queries[0].afterStar(born.star.column, r.newName)
		}
	}
	if err := plan.keepStoredName(); err != nil {
		return err
	}
	for _, q := range queries {
		if err := cmp.Or(plan.sortNames(q), r.checkCapture(q), r.checkNameAsData(q)); err != nil {
			return err
		}
	}
	if err := r.checkTarget(node, slices.Concat(plan.uses, plan.kept)); err != nil {
		return err
	}
	edits, err := plan.edits()
	r.change.Edits = append(r.change.Edits, edits...)
	return err
}

// sqlPlan is what a rename does to one node's SQL.
type sqlPlan struct {
	columnRename
	node *snapshot.Node
	// uses are the column's names, and kept are the same name where it means something else.
	uses, kept []Occurrence
	// afterStars has the text that is to follow a `*`.
	afterStars map[text.Location]string
}

func (p *sqlPlan) sortNames(q *query) error {
	for _, inSQL := range q.Occurrences {
		if !strings.EqualFold(inSQL.Symbol.Name, p.name) {
			continue
		}
		o := q.occurrence(inSQL)
		switch some, all := p.follows(q, inSQL.Symbol); {
		case slices.ContainsFunc(p.births, func(born *birth) bool {
			return born.star.selected.File == o.File && born.star.selected.Span.Contains(o.Span)
		}):
		case some && !all:
			return p.obstacle(o.Location, "the name also stands for a column of another table")
		case all || p.restored[o.Location] && inSQL.Role == bind.Passes:
			isPart, err := q.isDatePart(inSQL)
			if err != nil {
				return err
			}
			if !isPart {
				p.uses = append(p.uses, o)
				continue
			}
		}
		p.kept = append(p.kept, o)
	}
	return nil
}

// alias is what follows a use's name in the new SQL, or "". The name itself changes unless the use is a birth.
func (p *sqlPlan) alias(use Occurrence) (written string, isBirth bool) {
	as := " " + keywordLike("as", use.query.Output.SQL) + " "
	if use.inSQL.Role != bind.Passes {
		return "", false
	}
	if p.restored[use.Location] {
		return as + use.inSQL.Span.In(use.query.Output.SQL), false
	}
	if slices.ContainsFunc(p.births, func(born *birth) bool { return born.needsAlias && born.Location == use.Location }) {
		return as + p.newName, true
	}
	return "", false
}

func (p *sqlPlan) edits() ([]Edit, error) {
	edits := p.keepSemanticNames()
	var literal []Occurrence
	for _, use := range p.uses {
		alias, isBirth := p.alias(use)
		if alias != "" && use.Computed {
			edits = append(edits, p.aliasByFilter(use, alias, isBirth))
		}
		if p.canTry() && (use.Computed || p.inString(p.node, use.Location)) {
			continue
		}
		if !use.Computed && hasOccurrenceAt(p.kept, use.Location) {
			return nil, p.obstacle(use.Location, "the same text also names another column")
		}
		if alias != "" {
			edits = append(edits, insertion(use.File, int(use.query.locate(use.inSQL.Span).Span.End), alias))
		}
		if !isBirth {
			literal = append(literal, use)
		}
	}
	for star, written := range p.afterStars {
		edits = append(edits, insertion(star.File, int(star.Span.End), written))
	}
	renamed, err := p.rewrite(literal, p.newName)
	if err != nil {
		return nil, err
	}
	edits = distinctEdits(append(edits, renamed...))
	others := slices.Concat(p.kept, p.declaredOccurrences(p.node))
	if err := p.checkUnrendered(p.node, p.name, slices.Concat(p.uses, others)); err != nil {
		return nil, err
	}
	if !p.canTry() {
		return edits, p.checkStrings(p.node, p.name, p.uses, others)
	}
	return p.tryEdits(edits)
}

// aliasByFilter gives an alias to a column that a macro lists.
func (p *sqlPlan) aliasByFilter(use Occurrence, alias string, isBirth bool) Edit {
	listed := use.inSQL.Span.In(use.query.Output.SQL)
	if !isBirth {
		listed = listed[:1] + p.respell(listed[1:len(listed)-1], true, p.newName) + listed[len(listed)-1:]
	}
	return insertion(use.File, endOfCall(p.node.Template, use.Location), fmt.Sprintf(" | replace('%s', '%s%s')", listed, listed, alias))
}

// keywordLike writes a keyword in the letter case that a query uses.
func keywordLike(keyword, sql string) string {
	if strings.Count(sql, "SELECT") > strings.Count(sql, "select") {
		return strings.ToUpper(keyword)
	}
	return keyword
}
