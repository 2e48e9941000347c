package cube

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/graph"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// Reads lists the relations under the cubes that a cube extends or joins, since its SQL names their columns.
func (c *Cube) Reads(s *snapshot.Snapshot, node *snapshot.Node) []project.ID {
	cubes := []*snapshot.Node{node}
	for _, join := range c.Joins {
		if other := s.Resolve(node.Resource, &join.Cube); other != nil {
			cubes = append(cubes, other)
		}
	}
	var relations []project.ID
	for _, cube := range cubes {
		rows := ViewOf(s, cube).Rows
		for i := 0; rows != nil && i < len(rows.Discovery.References); i++ {
			if target := s.Resolve(rows.Resource, &rows.Discovery.References[i]); target != nil && target.Kind.IsRelation() {
				relations = append(relations, target.ID)
			}
		}
	}
	return relations
}

// Compose writes a cube as a query: a CTE for its rows, two for each member (its input and its value), one for each join,
// and a select of the members' values.
func (c *Cube) Compose(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) *render.Output {
	w := &cubeWriter{draft: newDraft(s, node), ctx: ctx, view: ViewOf(s, node), parsed: map[*Member][]*Expression{}, written: map[*Member]bool{}}
	members := w.membersToWrite()
	w.write("with ", w.scaffold("rows"), " as ")
	w.rows(w.view)
	for _, member := range w.inOrder(members) {
		w.memberCTEs(member)
	}
	var values, joins []string
	for i, join := range c.Joins {
		joins = append(joins, w.joinCTE(join, i))
	}
	for _, member := range members {
		values = append(values, w.valueCTE(member))
	}
	inherits := c.Extends != nil && w.sharesRows()
	if inherits {
		values = append(values, w.table(*c.Extends))
	}
	if values == nil {
		w.write("\nselect 1 from ", strings.Join(append(joins, w.scaffold("rows")), ", "))
		return w.output()
	}
	w.write("\nselect ", strings.Join(values, ".*, "), ".*")
	if inherits {
		w.excludeReplaced(c)
	}
	w.write(" from ", strings.Join(append(values, joins...), ", "))
	return w.output()
}

type cubeWriter struct {
	*draft
	ctx  context.Context
	view *View
	// parsed holds each member's SQL, then its filters.
	parsed  map[*Member][]*Expression
	written map[*Member]bool
}

// sharesRows reports whether the cube reads the very rows of the one that it extends. Its inherited members are then
// that cube's columns; otherwise their SQL is bound again, to the cube's own rows.
func (w *cubeWriter) sharesRows() bool { return w.view.Rows == nil || w.view.Rows.ID != w.node.ID }

func (w *cubeWriter) membersToWrite() []*Member {
	var members []*Member
	for _, owned := range w.view.Members {
		if owned.Owner.ID != w.node.ID && w.sharesRows() {
			break
		}
		members = append(members, owned.Part)
		for _, written := range slices.Concat([]text.Excerpt{owned.Part.SQL}, owned.Part.Filters) {
			w.parsed[owned.Part] = append(w.parsed[owned.Part], w.parse(owned, written))
		}
	}
	return members
}

func (w *cubeWriter) parse(owned Owned[*Member], written text.Excerpt) *Expression {
	if owned.Part.isNamedAfterColumn() {
		return &Expression{Output: verbatim(written)}
	}
	expression := Parse(w.ctx, w.snapshot, owned.Owner, written)
	w.report(expression.Problems...)
	return expression
}

// isNamedAfterColumn reports whether one string is both the member's name and its SQL.
func (m *Member) isNamedAfterColumn() bool {
	return m.SQL.Text == m.Name.Text && m.SQL.Location() == m.Name.Location()
}

// inOrder sorts members so that each follows those that it names, and reports the cycles among them.
func (w *cubeWriter) inOrder(members []*Member) []*Member {
	var sorted []*Member
	for component := range graph.Components(members, w.namedBy) {
		sorted = append(sorted, component...)
		if first := component[0]; len(component) > 1 || slices.Contains(w.namedBy(first), first) {
			var path []string
			for _, member := range component {
				path = append(path, member.Name.Text)
			}
			w.report(diag.Errorf(diag.Cycle, first.SQL.Location(), "Cycle: %s → %s", strings.Join(path, " → "), first.Name.Text).
				WithHelp("A member can't be computed from itself. To read a column, leave out the braces."))
		}
	}
	return sorted
}

func (w *cubeWriter) namedBy(member *Member) []*Member {
	var named []*Member
	for i, expression := range w.parsed[member] {
		for _, name := range expression.Names {
			meaning := w.view.MeaningOf(name, i == 0 && member.Type == Calculated)
			if meaning.Member == nil || meaning.Cube != nil && !w.view.IsCalled(meaning.Cube.Name) {
				continue
			}
			if other, found := w.view.Member(meaning.Member.Name); found {
				named = append(named, other.Part)
			}
		}
	}
	return named
}

// rows writes the query for a cube's rows, in brackets.
func (w *cubeWriter) rows(view *View) {
	w.write("(")
	defer w.write("\n)")
	if view.Rows == nil {
		w.hole("the cube's rows are not known")
		return
	}
	rendered := renderFor(w.ctx, w.snapshot, view.Rows, view.Rows.Template)
	statement, problems := rowsQuery(w.snapshot, view.Rows, rendered)
	if view.Rows.ID == w.node.ID {
		w.report(problems...)
	}
	if statement.Len() == 0 {
		w.hole("the cube's SQL has an error")
		return
	}
	w.adopt(rendered)
	w.copy(rendered, statement)
}

// rowsQuery finds the one query in a cube's rendered SQL, less any semicolon. The span is empty if there is none.
func rowsQuery(s *snapshot.Snapshot, cube *snapshot.Node, rendered *render.Output) (text.RenderedSpan, []diag.Diagnostic) {
	if rendered.Failed {
		return text.RenderedSpan{}, rendered.Diagnostics
	}
	tree, statements := syntax.Parse(rendered.SQL, s.Project.Dialect.Grammar), syntax.Split(rendered.SQL, s.Project.Dialect.Grammar)
	problems := syntaxProblems(rendered, tree.Errors)
	switch {
	case len(tree.Errors) > 0:
		return text.RenderedSpan{}, problems
	case tree.Query == nil || len(statements) != 1:
		return text.RenderedSpan{}, append(problems, diag.Errorf(diag.BadValue, cube.Template.Location(), "A cube's SQL must be one query"))
	}
	return statements[0], problems
}

func (w *cubeWriter) valueCTE(member *Member) string { return w.scaffold(member.Name.Text) }

func inputName(member *Member) string { return member.Name.Text + " input" }

func (w *cubeWriter) memberCTEs(member *Member) {
	input, value := w.scaffold(inputName(member)), w.scaffold("value")
	from := " from " + w.scaffold("rows") + " as " + w.dialect.Spell(w.node.Name) + "),\n" + w.valueCTE(member) + " as (select "
	w.write(",\n", input, " as (select ")
	switch owned, _ := w.view.Member(member.Name.Text); {
	case member.Role == Dimension && member.isNamedAfterColumn():
		// It takes its column's name, as a select item with no alias does.
		w.declared(member.Name)
		w.write(from, "* from ")
	case owned.Owner.ID != w.node.ID:
		// It has a value of its own under the other cube's name for it, so that a rename there reaches its readers.
		w.input(member)
		w.write(" as ", value, from, w.scaffold("of"), ".* replace (", aggregateOf(member, value), " as ")
		w.declared(member.Name)
		w.write(") from (select ")
		w.declared(member.Name)
		w.write(" from ", w.table(*w.node.Spec.(*Cube).Extends), ") as ", w.scaffold("of"), ", ")
	default:
		w.input(member)
		w.write(" as ", value, from, aggregateOf(member, value), " as ")
		w.declared(member.Name)
		w.write(" from ")
	}
	w.write(input, ")")
	w.written[member] = true
}

// input writes what a member takes from each row that passes its filters.
func (w *cubeWriter) input(member *Member) {
	for _, filter := range w.parsed[member][1:] {
		w.write("case when ")
		w.memberSQL(member, filter, false)
		w.write(" then ")
	}
	switch e := w.parsed[member][0]; {
	case member.isNamedAfterColumn():
		w.declared(member.Name)
		w.parts[len(w.parts)-1].fixed = true
	case member.SQL.Text == "":
		w.write("1")
	case member.Type == Calculated && e.Divides:
		w.write(untyped)
		fallthrough
	default:
		w.memberSQL(member, e, member.Type == Calculated)
	}
	w.write(strings.Repeat(" end", len(member.Filters)))
}

// aggregateOf gives a value of the type and the lineage that the member has.
func aggregateOf(member *Member, value string) string {
	switch {
	case member.Role != Measure || member.Type == Calculated:
		return value
	case member.Type == Sum || member.Type == Min || member.Type == Max:
		return member.Type + "(" + value + ")"
	case member.Type == Count || member.Type == CountDistinct:
		return "count(" + value + ")"
	}
	return "max(" + untyped + "(" + value + "))"
}

func (w *cubeWriter) memberSQL(member *Member, e *Expression, calculated bool) {
	w.expression(e, func(name Name) (text.RenderedSpan, func()) {
		switch meaning := w.view.MeaningOf(name, calculated); {
		case meaning.Cube != nil && !w.view.IsCalled(meaning.Cube.Name):
			return name.Span, w.refuse(w.otherCube(e, *meaning.Cube, member))
		case meaning.Member != nil:
			return meaning.Span(), w.ownMember(e, *meaning.Member, calculated && !name.InAggregate)
		case meaning.Cube != nil:
			return meaning.Span(), func() { w.write(w.dialect.Spell(w.node.Name)) }
		}
		return text.RenderedSpan{}, nil
	})
}

// refuse reports a problem, and returns a function that writes a hole in its place.
func (d *draft) refuse(problems ...diag.Diagnostic) func() {
	d.report(problems...)
	return d.unresolved
}

func (d *draft) unresolved() { d.hole("a name in its SQL is not resolved") }

func (w *cubeWriter) otherCube(e *Expression, cube syntax.Ident, member *Member) diag.Diagnostic {
	at := e.locate(cube.Span)
	return diag.Errorf(diag.UnknownCube, at, "The %s '%s' can read only its own cube, not '%s'", member.Role, member.Name.Text, cube.Name).
		Suggest(cube.Name, at.Span, slices.Values([]string{w.node.Name, "CUBE"})).WithHelp("To combine the measures of several cubes, declare a metric.")
}

// ownMember returns a function that writes the value of one of the cube's members.
func (w *cubeWriter) ownMember(e *Expression, name syntax.Ident, wantMeasure bool) func() {
	roles := []Role{Dimension, Segment}
	if wantMeasure {
		roles = []Role{Measure}
	}
	owned, problems := w.view.expect(e, name, roles...)
	switch {
	case owned.Part == nil:
		return w.refuse(problems...)
	case w.written[owned.Part]:
		return func() { w.member(e.Output, name, w.valueCTE(owned.Part)) }
	case w.parsed[owned.Part] != nil:
		return w.refuse()
	}
	return func() { w.member(e.Output, name, w.table(*w.node.Spec.(*Cube).Extends)) }
}

// expect finds a member that must have one of the roles, or says what is wrong.
func (v *View) expect(e *Expression, name syntax.Ident, roles ...Role) (Owned[*Member], []diag.Diagnostic) {
	at := e.locate(name.Span)
	switch owned, found := v.Member(name.Name); {
	case found && slices.Contains(roles, owned.Part.Role):
		return owned, nil
	case found:
		return Owned[*Member]{}, []diag.Diagnostic{diag.Errorf(diag.UnknownMember, at, "'%s' is a %s of cube '%s', but a %s is needed here", name.Name, owned.Part.Role, v.Name, roles[0])}
	case !v.Whole:
		return owned, nil
	}
	names := v.Names(roles...)
	problem := diag.Errorf(diag.UnknownMember, at, "Cube '%s' has no %s '%s'", v.Name, roles[0], name.Name).Suggest(name.Name, at.Span, slices.Values(names))
	if len(names) > 0 {
		problem.Help = "Its " + string(roles[0]) + "s are: " + strings.Join(names, ", ") + "."
	}
	return Owned[*Member]{}, []diag.Diagnostic{problem}
}

// joinCTE writes a join of the cube's rows to the other cube's, and returns its name.
func (w *cubeWriter) joinCTE(join *Join, index int) string {
	name := w.scaffold("join " + strconv.Itoa(index))
	w.write(",\n", name, " as (select 1 from ", w.scaffold("rows"), " as ", w.dialect.Spell(w.node.Name))
	defer w.write(")")
	target := w.snapshot.Resolve(w.node.Resource, &join.Cube)
	if target == nil {
		return name
	}
	other, e := ViewOf(w.snapshot, target), Parse(w.ctx, w.snapshot, w.node, join.SQL)
	w.report(e.Problems...)
	w.write(" join ")
	w.rows(other)
	w.write(" as ", w.dialect.Spell(target.Name), " on ")
	w.expression(e, func(name Name) (text.RenderedSpan, func()) {
		meaning := w.view.MeaningOf(name, false)
		switch own := meaning.Cube == nil || meaning.Cube.Name != target.Name && w.view.IsCalled(meaning.Cube.Name); {
		case meaning == Meaning{}:
			return text.RenderedSpan{}, nil
		case !own && meaning.Cube.Name != target.Name:
			at := e.locate(meaning.Cube.Span)
			return name.Span, w.refuse(diag.Errorf(diag.UnknownCube, at, "The join is between '%s' and '%s', not '%s'", w.node.Name, target.Name, meaning.Cube.Name).
				Suggest(meaning.Cube.Name, at.Span, slices.Values([]string{w.node.Name, target.Name, "CUBE"})))
		case own && meaning.Member != nil:
			return meaning.Span(), w.ownMember(e, *meaning.Member, false)
		case own:
			return meaning.Span(), func() { w.write(w.dialect.Spell(w.node.Name)) }
		case meaning.Member != nil:
			return meaning.Span(), w.dimensionOf(other, e, *meaning.Member)
		}
		return meaning.Span(), func() { w.write(w.dialect.Spell(target.Name)) }
	})
	return name
}

// dimensionOf returns a function that writes the value of a dimension or a segment of another cube.
func (d *draft) dimensionOf(cube *View, e *Expression, name syntax.Ident) func() {
	if owned, problems := cube.expect(e, name, Dimension, Segment); owned.Part == nil {
		return d.refuse(problems...)
	}
	return func() { d.member(e.Output, name, d.table(project.Reference{Kind: project.Cube, Name: cube.Name})) }
}

// excludeReplaced leaves out of the inherited members those that the cube declares again.
func (w *cubeWriter) excludeReplaced(c *Cube) {
	if len(w.view.Line) == 1 {
		return
	}
	parent := ViewOf(w.snapshot, w.view.Line[1])
	for _, member := range c.Members {
		if _, replaced := parent.Member(member.Name.Text); replaced {
			w.write(" exclude (")
			w.declared(member.Name)
			w.write(")")
		}
	}
}
