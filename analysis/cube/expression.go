package cube

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// Expression is SQL from a YAML string, rendered and parsed.
type Expression struct {
	// Output has spaces in place of the braces around names, so that it is plain SQL of the same length.
	*render.Output
	// Tree is nil when the SQL is wrong, and Problems then say how.
	Tree syntax.Expr
	// Names are in written order. Those inside a subquery are listed only if they have braces.
	Names    []Name
	Problems []diag.Diagnostic
	// Aggregates says that it calls an aggregate function, and Divides that it has a division.
	Aggregates, Divides bool
	dialect             *dialect.Dialect
}

// Name is a dotted name in an Expression.
type Name struct {
	*syntax.Name
	// Braced is how many of its parts stood in braces: one for {loans}.fee, two for {loans.fees}.
	Braced int
	// InCall says that it is in a function's arguments, and InAggregate in an aggregate's.
	InCall, InAggregate bool
}

// Parse renders and parses SQL that a cube declares.
func Parse(ctx context.Context, s *snapshot.Snapshot, owner *snapshot.Node, written text.Excerpt) *Expression {
	if !jinja.HasTags(written.Text) {
		return parseExpression(verbatim(written), s.Project.Dialect)
	}
	return parseExpression(renderFor(ctx, s, owner, written), s.Project.Dialect)
}

func renderFor(ctx context.Context, s *snapshot.Snapshot, owner *snapshot.Node, template text.Excerpt) *render.Output {
	return render.Render(ctx, s.Project, s.Macros, render.Request{Subject: owner.Entry(), Graph: s.Graph(), Template: &template})
}

func parseExpression(rendered *render.Output, d *dialect.Dialect) *Expression {
	output := *rendered
	e := &Expression{Output: &output, dialect: d}
	if output.Failed || output.SQL == "" {
		e.Problems = output.Diagnostics
		return e
	}
	braced := e.blankBraces()
	tree, errors := syntax.ParseExpr(output.SQL, d.Grammar)
	if e.Problems = syntaxProblems(&output, errors); len(errors) == 0 {
		e.Tree = tree
		e.findNames(tree, Name{}, braced, false)
	}
	return e
}

// syntaxProblems are what the renderer and the parser found in a string.
func syntaxProblems(rendered *render.Output, errors []syntax.Error) []diag.Diagnostic {
	return compile.Variant{Output: rendered, Tree: &syntax.Tree{Errors: errors}, Result: &bind.Result{}}.Diagnostics()
}

var bracedName = regexp.MustCompile(`^\$?\{\s*([\pL_][\pL\pN_]*)(\.[\pL\pN_]+)?\s*\}`)

// blankBraces overwrites the braces around names. It returns how many parts were in each pair, by the name's offset.
func (e *Expression) blankBraces() map[int32]int {
	d := e.dialect
	if !strings.Contains(e.SQL, "{") {
		return nil
	}
	braced, plain := map[int32]int{}, []byte(e.SQL)
	for token := range syntax.Lex(e.SQL, d.Grammar) {
		start := int(token.Span.Start)
		if c := plain[start]; c != '{' && c != '$' {
			continue
		}
		if at := bracedName.FindStringSubmatchIndex(e.SQL[start:]); at != nil {
			name := e.SQL[start+at[2] : start+max(at[3], at[5])]
			copy(plain[start:], strings.Repeat(" ", at[1]))
			copy(plain[start+at[2]:], name)
			braced[int32(start+at[2])] = strings.Count(name, ".") + 1
			// A cube or a member may be named by a keyword, which the parser must not see as one.
			if d.Reserved(name) && len(d.QuoteIdent(name)) == at[1] {
				copy(plain[start:], d.QuoteIdent(name))
				braced[int32(start)] = 1
			}
		}
	}
	e.SQL = string(plain)
	return braced
}

func (e *Expression) findNames(tree syntax.Node, around Name, braced map[int32]int, onlyBraced bool) {
	syntax.Walk(tree, func(node syntax.Node) bool {
		inner := around
		switch n := node.(type) {
		case *syntax.Name:
			if inner.Name, inner.Braced = n, braced[n.Span.Start]; inner.Braced > 0 || !onlyBraced {
				e.Names = append(e.Names, inner)
			}
		case *syntax.Call:
			aggregate := e.isAggregate(n)
			e.Aggregates = e.Aggregates || aggregate
			if inner.InCall, inner.InAggregate = true, inner.InAggregate || aggregate; inner != around {
				e.findNames(n, inner, braced, onlyBraced)
				return false
			}
		case *syntax.Op:
			e.Divides = e.Divides || n.Op == "/"
		case *syntax.Query:
			if !onlyBraced {
				e.findNames(n, inner, braced, true)
				return false
			}
		}
		return true
	})
}

func (e *Expression) isAggregate(call *syntax.Call) bool {
	function := e.dialect.Functions.Find(call.Func.Name)
	return function != nil && function.Aggregates(len(call.Args))
}

// Lone is the name that is the whole expression, or nil.
func (e *Expression) Lone() *syntax.Name {
	name, _ := e.Tree.(*syntax.Name)
	return name
}

func (e *Expression) locate(span text.RenderedSpan) text.Location {
	at, _ := e.Locate(span)
	return at
}

func (e *Expression) reference(kind project.Kind, name syntax.Ident) project.Reference {
	at := e.locate(name.Span)
	return project.Reference{Kind: kind, Name: name.Name, Location: at, NameSpan: at.Span}
}

// Meaning is what a name in a cube's SQL stands for. With neither field set, it is a plain column.
type Meaning struct {
	// Cube is the part that names a cube, if one does.
	Cube *syntax.Ident
	// Member is the part that names a member, if one does: of Cube, or else of the cube that declares the SQL.
	Member *syntax.Ident
}

// MeaningOf reads {CUBE}.column, {cube}.column, {member} and {cube.member}. In a calculated measure, a measure needs
// no braces unless an aggregate is around it.
func (v *View) MeaningOf(name Name, calculated bool) Meaning {
	first, last := &name.Parts[0], &name.Parts[len(name.Parts)-1]
	switch {
	case name.Braced == 2:
		return Meaning{Cube: first, Member: &name.Parts[1]}
	case name.Braced == 1 && first == last:
		return Meaning{Member: first}
	case name.Braced == 1:
		return Meaning{Cube: first}
	}
	var meaning Meaning
	if first != last && (v.IsCalled(first.Name) || slices.ContainsFunc(v.Joins, func(j Owned[*Join]) bool { return j.Part.Cube.Name == first.Name })) {
		meaning.Cube = first
	}
	if calculated && !name.InAggregate && (first == last || len(name.Parts) == 2 && meaning.Cube != nil) {
		member, found := v.Member(last.Name)
		mayBeKeyword := name.InCall || strings.HasPrefix(strings.ToLower(last.Name), "current_")
		if found && member.Part.Role == Measure || !mayBeKeyword {
			meaning.Member = last
		}
	}
	return meaning
}

// Span covers the parts of the name that have the meaning.
func (m Meaning) Span() text.RenderedSpan {
	switch {
	case m.Member == nil:
		return m.Cube.Span
	case m.Cube == nil:
		return m.Member.Span
	}
	return m.Cube.Span.Cover(m.Member.Span)
}

// verbatim is text that needs no rendering, with its source map.
func verbatim(written text.Excerpt) *render.Output {
	return &render.Output{SQL: written.Text, SourceMap: excerptMap{written}}
}

type excerptMap struct{ written text.Excerpt }

func (m excerptMap) Locate(span text.RenderedSpan) (text.Location, bool) {
	at := m.written.Locate(text.Span(span))
	return at, at.Span.Len() == span.Len()
}

func (m excerptMap) Offsets(inFile int) []int {
	if offset, inside := m.written.Offset(inFile); inside {
		return []int{offset}
	}
	return nil
}
