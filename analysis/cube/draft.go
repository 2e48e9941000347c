package cube

import (
	"slices"
	"sort"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// draft is a query that is put together from YAML strings and scaffolding, and the source map of that query.
// Scaffolding has names that start with #, which no member's does.
type draft struct {
	snapshot *snapshot.Snapshot
	dialect  *dialect.Dialect
	node     *snapshot.Node
	sql      strings.Builder
	parts    []part
	tables   []render.Table
	holes    []string
	sources  []string
	macros   []string
	problems []diag.Diagnostic
}

// part is a stretch of the query that was copied from a string.
type part struct {
	span text.RenderedSpan
	from render.SourceMap
	// shift leads from the query to the string.
	shift int32
	// quoted says that the query has quotes around the span which the string lacks.
	quoted bool
	// fixed says that an edit of the string would change more than this part.
	fixed bool
}

// untyped is a function that no engine has. Its result derives from its arguments and has no known type, which suits
// averages and quotients: a query computes those as floats, whatever the engine's own rule. A function with a schema
// is never reported as unknown.
const untyped = "runnel_own.untyped"

func newDraft(s *snapshot.Snapshot, node *snapshot.Node) *draft {
	return &draft{snapshot: s, dialect: s.Project.Dialect, node: node}
}

func (d *draft) write(scaffolding ...string) {
	for _, s := range scaffolding {
		d.sql.WriteString(s)
	}
}

func (d *draft) scaffold(name string) string { return d.dialect.QuoteIdent("#" + name) }

func (d *draft) copy(from *render.Output, span text.RenderedSpan) {
	start := int32(d.sql.Len())
	d.write(span.In(from.SQL))
	d.parts = append(d.parts, part{span: text.RenderedSpan{Start: start, End: int32(d.sql.Len())}, from: from.SourceMap, shift: span.Start - start})
}

// name copies a name, in quotes if the dialect needs them.
func (d *draft) name(from *render.Output, name syntax.Ident) {
	if name.Quoted {
		name.Span.Start, name.Span.End = name.Span.Start+1, name.Span.End-1
	}
	quote := ""
	if spelled := d.dialect.Spell(name.Name); spelled != name.Name {
		quote = spelled[:1]
	}
	d.write(quote)
	d.copy(from, name.Span)
	d.write(quote)
	d.parts[len(d.parts)-1].quoted = quote != ""
}

// declared copies a name that is a whole YAML string.
func (d *draft) declared(name text.Excerpt) {
	d.name(verbatim(name), syntax.Ident{Name: name.Text, Span: text.RenderedSpanOf(0, len(name.Text))})
}

// hole stands for what could not be composed, so that its cause gives no second diagnostic.
func (d *draft) hole(reason string) {
	d.write(text.HoleWord(len(d.holes)))
	d.holes = append(d.holes, reason)
}

// adopt takes over the relations, macros and holes of a rendered string.
func (d *draft) adopt(from *render.Output) {
	d.tables, d.macros = append(d.tables, from.Tables...), append(d.macros, from.MacroNames...)
	if len(from.Holes) > len(d.holes) {
		d.holes = append(d.holes, from.Holes[len(d.holes):]...)
	}
}

// expression copies an expression. For each name, rewrite may return the span that it replaces and a function that writes the replacement.
func (d *draft) expression(e *Expression, rewrite func(Name) (text.RenderedSpan, func())) {
	if e.Tree == nil {
		d.hole("its SQL has an error")
		return
	}
	d.adopt(e.Output)
	d.write("(")
	names := slices.SortedFunc(slices.Values(e.Names), func(a, b Name) int { return int(a.Span.Start - b.Span.Start) })
	at := int32(0)
	for _, name := range names {
		if span, replace := rewrite(name); replace != nil {
			d.copy(e.Output, text.RenderedSpan{Start: at, End: span.Start})
			replace()
			at = span.End
		}
	}
	d.copy(e.Output, text.RenderedSpan{Start: at, End: int32(len(e.SQL))})
	d.write("\n)")
}

// table is a name under which the query can select from a cube, a semantic model or a metric.
func (d *draft) table(reference project.Reference) string {
	written := d.scaffold(string(reference.Kind) + " " + reference.Name)
	d.tables = append(d.tables, render.Table{Written: written, Reference: reference})
	return written
}

// member writes the value of a column of a table, in a way that no other name in scope can capture.
func (d *draft) member(from *render.Output, name syntax.Ident, table string) {
	d.write("(select ", d.scaffold("of"), ".")
	d.name(from, name)
	d.write(" as ", d.scaffold("value"), " from ", table, " as ", d.scaffold("of"), ")")
}

// column writes a column of a cube or a metric, for a query whose FROM clause is written by from.
func (d *draft) column(from *render.Output, name syntax.Ident, of project.Reference) {
	table := d.table(of)
	if source := table + " as " + table; !slices.Contains(d.sources, source) {
		d.sources = append(d.sources, source)
	}
	d.write(table, ".")
	d.name(from, name)
}

// from is the FROM clause for the columns written so far.
func (d *draft) from() string {
	if d.sources == nil {
		return ""
	}
	return " from " + strings.Join(d.sources, ", ")
}

func (d *draft) report(problems ...diag.Diagnostic) { d.problems = append(d.problems, problems...) }

func (d *draft) output() *render.Output {
	return &render.Output{
		SQL: d.sql.String(), Tables: d.tables, Holes: d.holes, MacroNames: d.macros, Diagnostics: d.problems,
		SourceMap: &draftMap{d.parts, d.node.Location},
	}
}

type draftMap struct {
	parts []part
	// home is the place of the scaffolding.
	home text.Location
}

func (m *draftMap) Locate(span text.RenderedSpan) (text.Location, bool) {
	first := sort.Search(len(m.parts), func(i int) bool { return m.parts[i].span.End > span.Start })
	if first == len(m.parts) || m.parts[first].span.Start >= max(span.End, span.Start+1) {
		return m.home, false
	}
	p := m.parts[first]
	inside := text.RenderedSpan{Start: max(span.Start, p.span.Start) + p.shift, End: min(span.End, p.span.End) + p.shift}
	at, exact := p.from.Locate(inside)
	return at, exact && !p.fixed && (p.span.Contains(span) || p.quoted && span.Len() == p.span.Len()+2)
}

func (m *draftMap) Offsets(inFile int) []int {
	var offsets []int
	for _, p := range m.parts {
		for _, offset := range p.from.Offsets(inFile) {
			at, _ := p.from.Locate(text.RenderedSpanOf(offset, offset))
			if offset -= int(p.shift); p.span.Touches(offset) && at.File == m.home.File {
				offsets = append(offsets, offset)
			}
		}
	}
	return offsets
}
