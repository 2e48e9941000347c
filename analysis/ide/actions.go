package ide

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
)

// Action is something to offer at a cursor: a change to the files, or else a command.
type Action struct {
	Title string
	// Fixes is the diagnostic that the action mends, if any.
	Fixes     *diag.Diagnostic
	Preferred bool
	// WholeNode says that the action is the same anywhere in a node's text.
	WholeNode bool
	Change    Change
	Command   *Lens
}

// Actions lists what can be done about a selection: fixes, then rewrites, then commands.
func (v *View) Actions(file string, selection text.Span) []Action {
	node := v.NodeAround(file, int(selection.Start))
	var actions []Action
	for _, d := range lint.File(v.Snapshot, file) {
		if overlap(d.Span, selection) {
			actions = append(actions, v.fixes(&d, node)...)
		}
	}
	if node == nil {
		return actions
	}
	if q, star := v.starAt(file, int(selection.Start)); star != nil {
		actions = append(actions, q.expandStar(star)...)
	}
	offersRef := func(a Action) bool {
		return a.Fixes != nil && (a.Fixes.Code == diag.CursorWithoutInputs || a.Fixes.Code == diag.HardCodedTable)
	}
	if node.Template.File == file && !slices.ContainsFunc(actions, offersRef) {
		actions = append(actions, v.useRefs(node, selection)...)
	}
	for _, action := range slices.Concat(v.describeColumns(node), v.testKey(node)) {
		action.WholeNode = true
		actions = append(actions, action)
	}
	for _, lens := range v.lensesOf(node) {
		actions = append(actions, Action{Title: lens.Title, WholeNode: true, Command: &lens})
	}
	return actions
}

func overlap(a, b text.Span) bool { return a.Start <= b.End && b.Start <= a.End }

func (v *View) fixes(d *diag.Diagnostic, node *snapshot.Node) []Action {
	var actions []Action
	for _, fix := range d.Fixes {
		edit := Edit{text.Location{File: d.File, Span: fix.Span}, fix.NewText}
		actions = append(actions, Action{Title: fix.Title, Preferred: len(actions) == 0, Change: Change{Edits: []Edit{edit}}})
	}
	switch {
	case node == nil:
	case d.Code == diag.UnknownRef:
		actions = append(actions, v.createModel(node, d.Location)...)
	case d.Code == diag.AmbiguousColumn && len(actions) == 0:
		actions = v.qualify(node, d.Location)
	case d.Code == diag.CursorWithoutInputs:
		actions = append(actions, v.useRefs(node, node.Template.Location().Span)...)
	}
	for i := range actions {
		actions[i].Fixes = d
	}
	return actions
}

// createModel offers a file, beside a model's own, for the name that a ref there doesn't find.
func (v *View) createModel(from *snapshot.Node, at text.Location) []Action {
	for _, edge := range from.Edges {
		if edge.Target != "" || !overlap(edge.Location.Span, at.Span) || edge.Package != "" || !isIdentifier(edge.Name) {
			continue
		}
		file := path.Join(path.Dir(from.File()), edge.Name+".sql")
		if from.Kind == project.Model && len(v.Named(project.Model, edge.Name)) == 0 && v.File(file) == nil {
			return []Action{{Title: "Create the model '" + edge.Name + "'", Change: newFile(file, v.Project.Authoring.NewModel)}}
		}
	}
	return nil
}

func newFile(path, content string) Change {
	return Change{Create: []string{path}, Edits: []Edit{insertion(path, 0, content)}}
}

func (q *query) expandStar(star *bind.Star) []Action {
	at := q.locate(star.Span)
	if star.OpenBecause != "" || star.Rewritten || len(star.Columns) == 0 || len(q.Output.Offsets(int(at.Span.Start))) != 1 {
		return nil
	}
	content := q.view.content(at.File)
	qualified := star.Joined || !strings.HasPrefix(at.Span.In(content), "*")
	names := make([]string, len(star.Columns))
	for i, column := range star.Columns {
		if names[i] = q.spell(column); qualified && star.Qualifiers[i] != "" {
			names[i] = q.view.dialect.Spell(star.Qualifiers[i]) + "." + names[i]
		}
	}
	list := strings.Join(names, withLineEndings(content, ",\n"+indentAt(content, int(at.Span.Start))))
	return []Action{{Title: "Expand * to " + report.Count(len(names), "column"), Change: Change{Edits: []Edit{{at, list}}}}}
}

// useRefs offers a ref or a source for each table in a span that is written by its name in the warehouse.
func (v *View) useRefs(node *snapshot.Node, within text.Span) []Action {
	var actions []Action
	offered := map[text.Location]bool{}
	for _, q := range v.queries(node) {
		for _, table := range q.Tables {
			at, exact := q.Output.Locate(table.Span)
			if exact && !offered[at] && table.Symbol.HardCoded != "" && overlap(at.Span, within) {
				offered[at] = true
				actions = append(actions, q.useRefFor(table, at)...)
			}
		}
	}
	return actions
}

func (q *query) useRefFor(table bind.TableUse, at text.Location) []Action {
	written, authoring := snapshot.RelationNamed(table.Parts), q.view.Project.Authoring
	var actions []Action
	for _, node := range q.view.nodesStoredAs(written) {
		if call := authoring.Call(node.Resource); node != q.node {
			actions = append(actions, Action{Title: "Replace with " + call, Change: Change{Edits: []Edit{{at, call}}}})
		}
	}
	if len(actions) > 0 || authoring.NewSource == nil || !isIdentifier(written.Identifier) {
		return actions
	}
	file, content, source := authoring.NewSource(written)
	if q.view.File(file) != nil {
		return nil
	}
	change := newFile(file, content)
	change.Edits = append(change.Edits, Edit{at, authoring.Call(source)})
	return []Action{{Title: fmt.Sprintf("Declare a source, and replace with %s", authoring.Call(source)), Change: change}}
}

// nodesStoredAs finds the nodes whose table has a name. Another environment's schema may be meant, so if no node
// is in the schema that is written, the models of that name are given.
func (v *View) nodesStoredAs(written project.Relation) []*snapshot.Node {
	var exact, likely []*snapshot.Node
	for _, node := range v.WithIdentifier(written.Identifier) {
		if written.Schema == "" || strings.EqualFold(node.Relation().Schema, written.Schema) {
			exact = append(exact, node)
		} else if node.Kind != project.Source {
			likely = append(likely, node)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return likely
}
