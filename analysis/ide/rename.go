package ide

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"runnel/analysis/cube"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// PrepareRename returns the name under a cursor, or says why it can't be renamed.
func (v *View) PrepareRename(path string, offset int) (Occurrence, error) {
	o, found := v.At(path, offset)
	if !found || o.Computed {
		return o, errors.New("there is no model, source table, macro, CTE or column here to rename")
	}
	switch o.Symbol.Kind {
	case NodeKind:
		return o, v.checkRenamable(v.Node(o.Symbol.Node))
	case ColumnKind:
		_, err := v.findBirths(o)
		return o, err
	case MacroKind, DocKind:
		return o, v.checkEditable(o.Symbol.At)
	case CTEKind, AliasKind:
		return o, nil
	}
	return o, fmt.Errorf("'%s' can't be renamed: only models, source tables, macros, docs blocks, CTEs, aliases and columns can", o.Symbol.Name)
}

// Rename gives the symbol under a cursor a new name everywhere. It refuses, naming the place, unless every use can follow.
func (v *View) Rename(path string, offset int, newName string) (Change, error) {
	o, err := v.PrepareRename(path, offset)
	if err != nil || newName == v.written(o.Location) {
		return Change{}, err
	}
	if !isIdentifier(newName) {
		return Change{}, fmt.Errorf("'%s' is no plain name: use letters, digits and underscores, and start with a letter", newName)
	}
	var change Change
	switch o.Symbol.Kind {
	case NodeKind:
		change, err = v.renameNode(v.Node(o.Symbol.Node), newName)
	case ColumnKind:
		change, err = v.renameColumn(o, newName)
	case MacroKind:
		change.Edits, err = v.renameMacro(o.Symbol.macro, newName)
	case DocKind:
		change.Edits, err = v.renameDoc(o.Symbol.doc, newName)
	default:
		change.Edits, err = v.renameInQuery(o, newName)
	}
	if err = errors.Join(v.ctx.Err(), err); err != nil {
		return Change{}, fmt.Errorf("can't rename '%s': %w", v.written(o.Location), err)
	}
	return change, nil
}

// FollowMove updates the uses of a model or seed whose file is about to take another name.
func (v *View) FollowMove(move Move) (Change, error) {
	nodes, newName := v.NodesIn(move.From), setup.Stem(move.To)
	if len(nodes) == 0 || !isNamedByFile(nodes[0]) || !nodes[0].Kind.IsRelation() || newName == nodes[0].Name ||
		!strings.EqualFold(path.Ext(move.From), path.Ext(move.To)) {
		return Change{}, nil
	}
	err := v.checkRenamable(nodes[0])
	if err == nil && !isIdentifier(newName) {
		err = fmt.Errorf("'%s' is no plain name", newName)
	}
	var change Change
	if err == nil {
		change, err = v.renameNode(nodes[0], newName)
	}
	if err != nil {
		return Change{}, fmt.Errorf("the refs to '%s' were not updated: %w", nodes[0].Name, err)
	}
	change.Moves = nil
	return change, nil
}

func isNamedByFile(node *snapshot.Node) bool {
	return node.Location.Span.Len() == 0 && setup.Stem(node.File()) == node.Name
}

func (v *View) checkRenamable(node *snapshot.Node) error {
	switch _, isOurMetric := node.Spec.(*cube.Metric); {
	case !node.Kind.IsRelation() && !isOurMetric:
		return fmt.Errorf("a %s can't be renamed", node.Kind)
	case node.Version != "":
		return fmt.Errorf("'%s' has versions, whose files and tables others rely on by name", node.Name)
	}
	return v.checkEditable(node.Location)
}

func (v *View) checkEditable(at text.Location) error {
	file := v.File(at.File)
	if file == nil {
		return errors.New("it is built in")
	}
	if pkg := v.packageOf(file); pkg.Downloaded {
		return v.obstacle(at, "it is named in the installed package %s", pkg.Name)
	}
	return nil
}

// obstacle is a reason to refuse, with its place.
func (v *View) obstacle(at text.Location, format string, args ...any) error {
	place := at.File
	if file := v.File(at.File); file != nil {
		place = fmt.Sprintf("%s:%d", at.File, file.Lines().Position(int(at.Span.Start), text.Bytes).Line+1)
	}
	return fmt.Errorf("%s, at %s", fmt.Sprintf(format, args...), place)
}

// rewrite puts a new name in each place.
func (v *View) rewrite(uses []Occurrence, newName string) ([]Edit, error) {
	var edits []Edit
	for _, use := range tidy(uses) {
		if use.Computed {
			return nil, v.obstacle(use.Location, "a macro or an expression writes the name")
		}
		if err := v.checkEditable(use.Location); err != nil {
			return nil, err
		}
		if use.alsoFolder {
			return nil, v.obstacle(use.Location, "the name also stands for a folder")
		}
		if use.Span.Len() > 0 {
			edits = append(edits, Edit{use.Location, v.respell(v.written(use.Location), use.quoted, newName)})
		}
	}
	return slices.CompactFunc(edits, func(a, b Edit) bool { return a.Location == b.Location }), nil
}

// respell is the new name in place of an old one. A quoted name that matched the bare one must match the new bare one too.
func (v *View) respell(old string, quoted bool, newName string) string {
	if quoted && v.dialect.Stored(old, false) == old {
		return v.dialect.Stored(newName, false)
	}
	return newName
}

func (v *View) renameNode(node *snapshot.Node, newName string) (change Change, err error) {
	if taken := v.Named(node.Kind, strings.TrimSuffix(node.LookupName(), node.Name)+newName); len(taken) > 0 {
		return change, v.obstacle(taken[0].Location, "there is a %s named '%s' already", taken[0].Kind, newName)
	}
	if change, err = v.keepTable(node, newName); err != nil {
		return change, err
	}
	uses := v.uses(NodeSymbol(node), node.File())
	if node.Source != nil || node.Config().String("alias") != "" || len(change.Edits) > 0 {
		uses = slices.DeleteFunc(uses, func(o Occurrence) bool { return o.spellsTable })
	}
	for _, use := range uses {
		if use.query != nil {
			if err := use.query.checkFree(newName); err != nil {
				return change, err
			}
		}
	}
	edits, err := v.rewrite(uses, newName)
	if err != nil {
		return change, err
	}
	change.Edits = append(change.Edits, edits...)
	if isNamedByFile(node) {
		change.Moves = []Move{{node.File(), path.Join(path.Dir(node.File()), newName+path.Ext(node.File()))}}
	}
	if node.Source != nil {
		kept, err := v.keepIdentifier(node)
		return Change{Edits: append(change.Edits, kept...)}, err
	}
	return change, nil
}

// keepIdentifier lets a renamed source go on reading the same table.
func (v *View) keepIdentifier(node *snapshot.Node) ([]Edit, error) {
	entry, key, content := v.yamlEntry(node.Location), v.Project.Authoring.IdentifierKey, v.content(node.File())
	if at := strings.Index(content, "{name}"); at >= 0 && node.Source.Expression != "" {
		return nil, v.obstacle(text.Location{File: node.File(), Span: text.SpanOf(at, at)}, "the table's name is part of its location")
	}
	if entry.Get(key) != nil || entry.Key("name") == nil {
		return nil, nil
	}
	return []Edit{v.addAfter(entry, "name", key+": "+yamlScalar(node.Name))}, nil
}

func (v *View) renameDoc(doc *project.Doc, newName string) ([]Edit, error) {
	if taken := v.Doc(doc.Package, "", newName); taken != nil {
		return nil, v.obstacle(taken.Location, "there is a docs block named '%s' already", newName)
	}
	return v.rewrite(v.uses(docSymbol(doc), doc.Location.File), newName)
}

// renameInQuery renames a CTE or a table's alias.
func (v *View) renameInQuery(o Occurrence, newName string) ([]Edit, error) {
	for _, q := range v.queries(o.query.node) {
		if err := q.checkFree(newName); err != nil {
			return nil, err
		}
	}
	uses := v.uses(o.Symbol, o.File)
	node, name, declared := o.query.node, o.Symbol.Name, v.declaredOccurrences(o.query.node)
	if err := cmp.Or(v.checkStrings(node, name, uses, declared), v.checkUnrendered(node, name, slices.Concat(uses, declared))); err != nil {
		return nil, err
	}
	return v.rewrite(uses, newName)
}
