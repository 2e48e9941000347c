package ide

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// A rename changes files, and no table. So a name that stored rows rest on is kept with an alias, or the rename is refused.

// holdsHistory reports whether a node's table has rows that a build would not make again.
func holdsHistory(node *snapshot.Node) bool {
	return node.Kind == project.Snapshot || node.Materialization() == project.AsIncremental || node.Materialization() == project.AsSnapshot
}

func storedTable(node *snapshot.Node) string {
	if node.Materialization() == project.AsIncremental {
		return "the incremental table " + node.DisplayName()
	}
	return "the snapshot " + node.DisplayName()
}

func (v *View) storedObstacle(node *snapshot.Node, column string) error {
	return v.obstacle(v.ColumnPlace(node, column), "%s stores the column, and its old rows would have no value under a new name", storedTable(node))
}

// keepStoredName finds where a node that holds history can give the column its old name back.
func (p *sqlPlan) keepStoredName() error {
	if !holdsHistory(p.node) {
		return nil
	}
	config := p.node.Config()
	if strings.EqualFold(data.String(config.Own("cursor")), p.name) && config.Own("cursor_inputs") == nil &&
		slices.ContainsFunc(p.node.Parents, func(id project.ID) bool { return p.carriers[id] }) {
		return p.obstacle(p.node.ConfigPlace("cursor"), "%s has no cursor_inputs, so it finds its input's cursor by this name", p.node.DisplayName())
	}
	if !p.handsOn(p.node) {
		return nil
	}
	if columnIndex(p.node, p.name) < 0 {
		return p.storedObstacle(p.node, p.name)
	}
	for _, q := range p.queries(p.node) {
		for _, output := range q.Outputs {
			if err := p.restore(q, output); err != nil {
				return err
			}
		}
	}
	p.change.note("'%s' keeps its name in %s, which has stored rows, and downstream of it.", p.name, storedTable(p.node))
	return nil
}

// restore picks the last select item that passes an output on. Failing that it picks the outermost `*`, or else an
// item that a macro lists.
func (p *sqlPlan) restore(q *query, output *bind.Symbol) error {
	var byMacro text.Location
	for column := output; ; column = q.namedAfter(column)[0] {
		if some, _ := p.follows(q, column); !some {
			return nil
		}
		if p.isBirth(q, column) || len(q.namedAfter(column)) != 1 {
			break
		}
		item, found := q.At(int(column.Span.Start))
		if found && item.Symbol == column && q.takesAlias(item) {
			p.restored[q.placeOf(column)] = true
			return nil
		}
		if found && item.Symbol == column && q.isListedByMacro(item) {
			byMacro = cmp.Or(byMacro, q.placeOf(column))
		}
	}
	switch star := q.outermostStar(output); {
	case star.File != "" && p.hasStarRename():
		p.afterStars[star] = q.afterStar(p.newName, q.spell(output))
		return nil
	case byMacro.File != "":
		p.restored[byMacro] = true
		return nil
	case slices.ContainsFunc(p.births, func(born *birth) bool { return born.node == p.node }):
		return p.storedObstacle(p.node, p.name)
	}
	return p.obstacle(p.node.Location, "%s stores the column, and has no select item whose alias could keep the name: list its columns first", storedTable(p.node))
}

// whyTableStays says why a node's table must keep its name in the warehouse, or is "".
func (v *View) whyTableStays(node *snapshot.Node) string {
	if holdsHistory(node) {
		return "it has stored rows"
	}
	if readers := append(v.ReadersByName(node), v.Twins(node)...); len(readers) > 0 && node.IsWritten() {
		return readers[0].DisplayName() + " has the table's name hard-coded"
	}
	for _, reader := range append(v.Referrers(node), node) {
		if reader.Template.Text != "" && slices.ContainsFunc(v.queries(reader), func(q *query) bool { return q.makesValueOf(node) }) {
			return reader.DisplayName() + " makes a value of the table's name"
		}
	}
	return ""
}

// makesValueOf reports whether the template writes the name of a node's table into a string.
func (q *query) makesValueOf(node *snapshot.Node) bool {
	for token := range syntax.Lex(q.Output.SQL, q.view.dialect.Grammar) {
		if token.Kind != syntax.TokenString {
			continue
		}
		// A relation is a placeholder in the first render, and only a second one can read the parts of its name.
		written := token.Span.In(q.Output.SQL)
		named := q.Output.WithoutPlaceholders(written)
		if _, exact := q.Output.Locate(token.Span); exact || named == written && !q.node.Discovery.NeedsSecondPass {
			continue
		}
		if hasMention(named, node.Name) || q.node == node && len(mentions(named, "this")) > len(mentions(written, "this")) {
			return true
		}
	}
	return false
}

// keepTable gives a node that is renamed an alias, if its table must keep its name and would not.
func (v *View) keepTable(node *snapshot.Node, newName string) (change Change, err error) {
	if !node.Kind.IsRelation() || node.Source != nil || v.relationAs(node, newName, "") == node.Relation() {
		return change, nil
	}
	reason := v.whyTableStays(node)
	if reason == "" {
		return change, nil
	}
	if v.Project.ConfigSchema != nil && v.relationAs(node, newName, node.Name) == node.Relation() {
		change.Edits = v.addAlias(node)
	}
	if len(change.Edits) == 0 {
		return change, v.obstacle(node.Location, "its table must keep its name, because %s: give it an alias first", reason)
	}
	change.note("The table of %s keeps the name '%s' by an alias, because %s.", newName, node.Name, reason)
	return change, nil
}

// relationAs is the table that a node would have under another name and, unless that is "", with an alias.
func (v *View) relationAs(node *snapshot.Node, name, alias string) project.Relation {
	renamed := *node.Resource
	renamed.Name, renamed.FQN = name, slices.Clone(node.FQN)
	if last := len(renamed.FQN) - 1; last >= 0 {
		renamed.FQN[last] = name
	}
	if alias != "" {
		renamed.Overrides = renamed.Overrides.Merge(data.Map{{Key: "alias", Value: alias}})
	}
	return render.Discover(v.Project, v.Macros, &renamed).Relation
}

// addAlias writes the setting beside the node's others. It gives nil if there is no place for it.
func (v *View) addAlias(node *snapshot.Node) []Edit {
	if node.Template.Text != "" && !node.Python && !setup.IsYAML(node.File()) {
		return []Edit{v.addConfigArgument(node.Template, "alias='"+node.Name+"'")}
	}
	described, pair := node.Properties.Location, "alias: "+yamlScalar(node.Name)
	entry := v.yamlEntry(described)
	if entry.Key("config") == nil && entry.Key("name") != nil {
		return []Edit{v.addAfter(entry, "name", "config: {"+pair+"}")}
	}
	if config := entry.Get("config"); v.isOwnMapping(entry, config) {
		return []Edit{v.addFirst(config, pair)}
	}
	return nil
}
