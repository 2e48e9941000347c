package ide

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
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

// checkUnseen refuses a name that a template has where the binder never saw it: in a string given to a macro,
// or in a branch that this target doesn't take. uses will change; others are known to mean something else.
func (v *View) checkUnseen(node *snapshot.Node, name string, uses, others []Occurrence) error {
	template := node.Template
	for _, token := range jinja.Lex(template.Text) {
		if token.Kind != jinja.TokenText && token.Kind != jinja.TokenString {
			continue
		}
		for _, word := range mentions(token.Span.In(template.Text), name) {
			at := template.Locate(text.Span{Start: token.Span.Start + word.Start, End: token.Span.Start + word.End})
			rendered := func(q *query) bool { return len(q.Output.Offsets(int(at.Span.Start))) > 0 }
			covers := func(o Occurrence) bool {
				return o.File == at.File && o.Span.Contains(at.Span) && (!o.Computed || o.query != nil)
			}
			use := slices.IndexFunc(uses, covers)
			switch {
			case use >= 0 && uses[use].query != nil && token.Kind == jinja.TokenString:
				// The template may make other names of the same string, or decide things by it.
				return v.obstacle(at, "a macro or an expression writes the name")
			case use >= 0, slices.ContainsFunc(others, covers), slices.ContainsFunc(v.queries(node), rendered):
			case token.Kind == jinja.TokenString:
				return v.obstacle(at, "the name is in a string that Jinja reads")
			default:
				return v.obstacle(at, "the name is in SQL that isn't part of the query for this target")
			}
		}
	}
	return nil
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

// checkNameAsData refuses where a query matches columns by name, or turns their names into fields or values.
func (r columnRename) checkNameAsData(q *query) (err error) {
	refuse := func(span text.RenderedSpan, reason string) {
		err = cmp.Or(err, r.obstacle(q.locate(span), "%s", reason))
	}
	flowing := q.Outputs
	for _, star := range q.Stars {
		flowing = append(slices.Clip(flowing), star.Columns...)
	}
	for _, column := range flowing {
		some, all := r.follows(q, column)
		if some && !all {
			refuse(column.Span, "it is matched by name with a column of another table")
		}
	}
	unresolved := func(part syntax.Ident) {
		if _, resolved := q.At(int(part.Span.Start)); !resolved && strings.EqualFold(part.Name, r.name) {
			refuse(part.Span, "it isn't certain what the name means")
		}
	}
	// The tree lacks text that the parser skipped, and all statements but one.
	if rendered := q.Output.SQL; q.Tree.Recovered || q.Tree.NotQuery || len(syntax.Split(rendered, r.dialect.Grammar)) > 1 {
		for token := range syntax.Lex(rendered, r.dialect.Grammar) {
			if name, _ := q.unquoted(token.Span); token.Kind == syntax.TokenWord || token.Kind == syntax.TokenQuotedName {
				unresolved(syntax.Ident{Name: name.In(rendered), Span: token.Span})
			}
		}
	}
	syntax.Walk(q.Tree.Query, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Name:
			for _, part := range n.Parts {
				unresolved(part)
			}
		case *syntax.Field:
			unresolved(n.Name)
		case *syntax.Select:
			if slices.ContainsFunc(n.From, func(j syntax.Join) bool { return j.Natural }) {
				refuse(n.Span, "a NATURAL JOIN matches columns by name")
			}
			if n.AsStruct && len(mentions(n.Span.In(q.Output.SQL), r.name)) > 0 {
				refuse(n.Span, "its name becomes a struct's field")
			}
		case *syntax.Pivot:
			if n.Unpivot && len(mentions(n.Span.In(q.Output.SQL), r.name)) > 0 {
				refuse(n.Span, "UNPIVOT turns its name into a value")
			}
		case *syntax.Star:
			if n.Dynamic {
				refuse(n.Span, "columns are picked by a pattern")
			}
		case *syntax.Call:
			if strings.HasPrefix(strings.ToLower(n.Func.Name), "struct") && slices.ContainsFunc(n.Args, r.isBareName) {
				refuse(n.Span, "its name becomes a struct's field")
			}
		}
		return err == nil
	})
	return err
}

func (r columnRename) isBareName(e syntax.Expr) bool {
	name, isName := e.(*syntax.Name)
	return isName && strings.EqualFold(name.Parts[len(name.Parts)-1].Name, r.name)
}

// checkAnchors refuses when YAML's aliases give an entry to another node too, whose column keeps its name.
func (r columnRename) checkAnchors(uses []Occurrence) error {
	changed, files := map[text.Location]bool{}, map[string]bool{}
	for _, use := range uses {
		if setup.IsYAML(use.File) {
			changed[use.Location], files[use.File] = true, true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		for _, o := range r.occurrences(file, false) {
			if changed[o.Location] && o.Symbol.Kind == ColumnKind && !r.includes(o.Symbol) {
				return r.obstacle(o.Location, "its entry is shared with %s", r.Node(o.Symbol.Node).DisplayName())
			}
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
			if o.Symbol.Kind == NodeKind && r.carriers[o.Symbol.Node] && len(mentions(blockAround(file, o.Span), r.name)) > 0 {
				return r.obstacle(o.Location, "a query that can't be followed may read it from %s", o.Symbol.Name)
			}
		}
	}
	return nil
}

func (r columnRename) mayNameACarrier(file *snapshot.File) bool {
	for word := range words(file.Content) {
		if r.carrierNames[word] {
			return true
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
func (r columnRename) checkSettings(node *snapshot.Node, uses []Occurrence) error {
	if !r.carriers[node.ID] {
		return nil
	}
	for _, key := range append([]string{"pre_hook", "post_hook", "column_types"}, columnSettings...) {
		if value := node.Config().Own(key); value == nil || len(mentions(fmt.Sprint(value), r.name)) == 0 {
			continue
		}
		if !slices.ContainsFunc(node.Discovery.ConfigPlaces, func(place project.KeyPlace) bool {
			return place.Key == key && slices.ContainsFunc(uses, func(o Occurrence) bool { return o.File == place.File && place.Span.Contains(o.Span) })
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
					isKnown := slices.ContainsFunc(known, func(o Occurrence) bool { return o.Location == at })
					if !isKnown && key.Text != "description" && key.Text != "kind" {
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
	if macro != nil && !macro.Package.Downloaded && len(mentions(macro.Source, r.name)) > 0 {
		return r.obstacle(macro.Location, "the test '%s' has the name in its own SQL", node.Test.Macro)
	}
	known := r.declaredOccurrences(node)
	for _, argument := range node.Test.ArgumentTexts {
		for _, word := range mentions(argument.Text, r.name) {
			at := argument.Locate(word)
			understood := slices.ContainsFunc(known, func(o Occurrence) bool { return o.Location == at })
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
