package ide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// A rename is refused when it could change what a query means. Each check here finds one way in which it could.

// checkFree refuses a name for a table, a CTE or an alias that the query can't take.
func (q *query) checkFree(name string) error {
	if q.view.dialect.Reserved(name) {
		return fmt.Errorf("'%s' is a reserved word in %s", name, q.view.dialect.Title)
	}
	if len(q.Tree.Errors) > 0 {
		return q.view.obstacle(q.locate(q.Tree.Errors[0].Span), "the SQL has a syntax error")
	}
	for _, o := range q.Occurrences {
		if o.Symbol.Kind != bind.ColumnSymbol && strings.EqualFold(o.Symbol.Name, name) {
			return q.view.obstacle(q.locate(o.Span), "'%s' names another table", name)
		}
	}
	return nil
}

// explains reports whether the binder or a reader knows what the word at a place means.
func explains(known []Occurrence, at text.Location) bool {
	return slices.ContainsFunc(known, func(o Occurrence) bool { return o.covers(at) && (!o.Computed || o.query != nil) })
}

// hasOccurrenceAt is stricter than explains: the place must be that of an occurrence, and not only inside one.
func hasOccurrenceAt(known []Occurrence, at text.Location) bool {
	return slices.ContainsFunc(known, func(o Occurrence) bool { return o.Location == at })
}

// isRendered reports whether the text at a place reaches the SQL of any of a node's builds.
func (v *View) isRendered(node *snapshot.Node, at text.Location) bool {
	return slices.ContainsFunc(v.queries(node), func(q *query) bool { return len(q.Output.Offsets(int(at.Span.Start))) > 0 })
}

// checkUnrendered refuses a name in a branch that this target doesn't take, where the binder never saw it.
func (v *View) checkUnrendered(node *snapshot.Node, name string, known []Occurrence) error {
	for _, at := range mentionsIn(node.Template, jinja.TokenText, name) {
		if !explains(known, at) && !v.isRendered(node, at) {
			return v.obstacle(at, "the name is in SQL that isn't part of the query for this target")
		}
	}
	return nil
}

// checkStrings refuses a name in a Jinja string. uses will change; others are known to mean something else.
func (v *View) checkStrings(node *snapshot.Node, name string, uses, others []Occurrence) error {
	for _, at := range mentionsIn(node.Template, jinja.TokenString, name) {
		if explains(uses, at) {
			// The template may make other names of the same string, or decide things by it.
			return v.obstacle(at, "a macro or an expression writes the name")
		}
		if !explains(others, at) && !v.isRendered(node, at) {
			return v.obstacle(at, "the name is in a string that Jinja reads")
		}
	}
	return nil
}

// checkCarrier refuses when a node that has the column can't have it under the new name.
func (r columnRename) checkCarrier(node *snapshot.Node) error {
	if !r.carriers[node.ID] {
		return nil
	}
	if !strings.EqualFold(r.name, r.newName) && r.hasColumn(node, r.newName) {
		return r.obstacle(r.ColumnPlace(node, r.newName), "%s has a column '%s' already", node.DisplayName(), r.newName)
	}
	if node.Version != "" {
		return r.obstacle(node.Location, "%s is a version of a model, whose columns others rely on", node.DisplayName())
	}
	readers := r.ReadersByName(node)
	for _, twin := range r.Twins(node) {
		readers = append(readers, r.Referrers(twin)...)
	}
	for _, reader := range readers {
		if hasMention(reader.Template.Text, r.name) || r.hasColumn(reader, r.name) || !reader.Signature.Closed {
			return r.obstacle(reader.Location, "%s may read it from the table of %s, with no ref", reader.DisplayName(), node.DisplayName())
		}
	}
	return nil
}

// checkHooks refuses when a hook that can see the column has its name, or calls a macro that does.
func (r columnRename) checkHooks(node *snapshot.Node) error {
	for _, key := range []string{"pre_hook", "post_hook"} {
		for _, hook := range node.Config().Hooks(key) {
			if _, hasRef := project.ParseCall(text.Excerpt{Text: hook.SQL}); (hasRef || r.carriers[node.ID]) && r.reaches(node.Package, hook.SQL, map[*render.Macro]bool{}) {
				return r.obstacle(node.ConfigPlace(key), "the %s of %s has the name", key, node.DisplayName())
			}
		}
	}
	return nil
}

// reaches reports whether a template has the column's name, or any of the user's macros that it calls does.
func (r columnRename) reaches(from *project.Package, template string, seen map[*render.Macro]bool) bool {
	for word := range words(template) {
		if isWord(word, r.name) {
			return true
		}
		if macro := r.Macros.Find(from, "", word); macro != nil && !macro.Package.Downloaded && !seen[macro] {
			if seen[macro] = true; r.reaches(from, macro.Source, seen) {
				return true
			}
		}
	}
	return false
}

// checkCapture refuses when the new name would mean something else in a query, or would make a name there ambiguous.
func (r columnRename) checkCapture(q *query) error {
	if strings.EqualFold(r.name, r.newName) {
		return nil
	}
	exposed := false
	for _, o := range q.Occurrences {
		bare := o.Role != bind.Uses || !strings.HasSuffix(q.Output.SQL[:o.Span.Start], ".")
		if bare && strings.EqualFold(o.Symbol.Name, r.newName) {
			return r.obstacle(q.locate(o.Span), "'%s' already means something else", r.newName)
		}
		some, _ := r.follows(q, o.Symbol)
		exposed = exposed || some && bare
	}
	for _, parent := range r.Lookup(q.node.Parents) {
		if (exposed || len(q.Stars) > 0) && r.hasColumn(parent, r.newName) {
			return r.obstacle(q.node.Location, "%s also reads %s, which has a column '%s'", q.node.DisplayName(), parent.DisplayName(), r.newName)
		}
	}
	return nil
}

// checkOtherReaders refuses when the name stands beside a ref to a carrier that the graph doesn't have:
// in a macro, or in a branch that this target doesn't take.
func (r columnRename) checkOtherReaders() error {
	for _, path := range r.filesWith(r.name, strings.ToLower(r.name), strings.ToUpper(r.name)) {
		file := r.File(path)
		if setup.IsYAML(path) || slices.ContainsFunc(r.Lookup(file.Nodes), func(node *snapshot.Node) bool { return r.isReader[node] }) || !r.mayNameACarrier(file) {
			continue
		}
		for _, o := range r.jinjaOccurrences(file) {
			if o.Symbol.Kind == NodeKind && r.carriers[o.Symbol.Node] && hasMention(blockAround(file, o.Span), r.name) {
				return r.obstacle(o.Location, "a query that can't be followed may read it from %s", o.Symbol.Name)
			}
		}
	}
	return nil
}

// mayNameACarrier looks only after quotes, where the name in a ref stands.
func (r columnRename) mayNameACarrier(file *snapshot.File) bool {
	for _, quote := range [...]string{`'`, `"`} {
		for quoted := range strings.SplitSeq(file.Content, quote) {
			if r.carrierNames[wordAt(quoted, 0).In(quoted)] {
				return true
			}
		}
	}
	return false
}

// blockAround is the text of the macro that holds a span, or else of the whole file.
func blockAround(file *snapshot.File, span text.Span) string {
	if file.Macros != nil {
		for _, macro := range slices.Backward(file.Macros.Macros) {
			if macro.Location.Span.Start < span.Start {
				return macro.Source
			}
		}
	}
	return file.Content
}

// checkSettings refuses when a setting that a carrier shares with others, such as a folder's, names the column.
func (r columnRename) checkSettings(node *snapshot.Node) error {
	if !r.carriers[node.ID] {
		return nil
	}
	for _, key := range append([]string{"column_types"}, columnSettings...) {
		if value := node.Config().Own(key); value == nil || !hasMention(fmt.Sprint(value), r.name) {
			continue
		}
		// A setting that the node's own text spells out has its occurrences.
		if !slices.ContainsFunc(node.Discovery.ConfigPlaces, func(place project.KeyPlace) bool {
			return place.Key == key && slices.Contains(columnSettings, key) && hasMention(r.written(place.Location), r.name)
		}) {
			return r.obstacle(node.Location, "the setting '%s' of %s names it", key, node.DisplayName())
		}
	}
	return nil
}

// checkTarget refuses when a job's target has the name in a setting that is neither a list of columns nor its query.
func (r columnRename) checkTarget(node *snapshot.Node, inSQL []Occurrence) (err error) {
	if node.Kind != project.JobTarget {
		return nil
	}
	known, entry := append(r.declaredOccurrences(node), inSQL...), r.yamlAt(node.Location)
	eachValue(entry, func(parent *yamldoc.Node) {
		for key, value := range parent.Entries {
			for _, item := range value.Items() {
				for _, word := range mentions(item.String(), r.name) {
					at := item.Excerpt().Locate(word)
					if !hasOccurrenceAt(known, at) && key.Text != "description" && key.Text != "kind" {
						err = cmp.Or(err, r.obstacle(at, "the target %s has the name", node.Name))
					}
				}
			}
		}
	})
	return err
}

// checkDeclaration refuses when a node without SQL of its own has the name in a place that we don't understand.
func (r columnRename) checkDeclaration(node *snapshot.Node) error {
	if node.Python {
		return r.obstacle(node.Location, "the Python model %s may read it", node.Name)
	}
	if spec, isUnitTest := node.Spec.(*project.UnitTestSpec); isUnitTest {
		for _, given := range append(slices.Clip(spec.Given), project.Given{Rows: spec.Expect}) {
			if at, found := r.fixtureMention(given.Fixture); found {
				return r.obstacle(at, "a unit test's fixture has the name")
			}
		}
	}
	if node.Test == nil {
		return nil
	}
	macro := r.Macros.Find(node.Package, node.Test.Namespace, "test_"+node.Test.Macro)
	if macro != nil && !macro.Package.Downloaded && hasMention(macro.Source, r.name) {
		return r.obstacle(macro.Location, "the test '%s' has the name in its own SQL", node.Test.Macro)
	}
	known := r.declaredOccurrences(node)
	for _, argument := range node.Test.ArgumentTexts {
		for _, word := range mentions(argument.Text, r.name) {
			at := argument.Locate(word)
			understood := hasOccurrenceAt(known, at)
			// A list of columns for two models at once can't follow one of them.
			shared := len(node.Edges) > 1 && !otherModelArgument.MatchString(argument.Key) && strings.Contains(argument.Key, "column")
			if shared || !understood && !strings.Contains(argument.Key, "value") {
				return r.obstacle(at, "the test's argument '%s' has the name", argument.Key)
			}
		}
	}
	return nil
}

func (r columnRename) fixtureMention(fixture string) (text.Location, bool) {
	if fixture == "" {
		return text.Location{}, false
	}
	for file := range r.AllFiles() {
		if file.Declared.Fixture != fixture {
			continue
		}
		if found := mentions(file.Content, r.name); len(found) > 0 {
			return text.Location{File: file.Path, Span: found[0]}, true
		}
	}
	return text.Location{}, false
}
