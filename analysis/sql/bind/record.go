package bind

import (
	"cmp"
	"slices"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// recorder gathers the Detail. A column's symbol is made last, when its type and lineage are final.
type recorder struct {
	detail    Detail
	mentions  []mention
	stars     []starMention
	columns   map[*column]*Symbol
	ctes      map[*cte]*Symbol
	relations map[*Symbol]*relation
	makings   map[*column]making
}

// making is how a column is made: see Symbol.Expr.
type making struct {
	expr  syntax.Expr
	parts []*column
}

type mention struct {
	Occurrence
	column *column
}

type starMention struct {
	Star
	slots []slot
}

func newRecorder() *recorder {
	return &recorder{
		columns: map[*column]*Symbol{}, ctes: map[*cte]*Symbol{}, relations: map[*Symbol]*relation{}, makings: map[*column]making{},
	}
}

func (b *binder) record(span text.RenderedSpan, c *column, role Role) {
	if b.Detail && span.Len() > 0 && !c.isConstant {
		b.recorder.mentions = append(b.recorder.mentions, mention{Occurrence{Span: span, Role: role}, c})
	}
}

func (b *binder) recordSymbol(span text.RenderedSpan, symbol *Symbol, role Role) {
	if symbol != nil && span.Len() > 0 {
		b.recorder.mentions = append(b.recorder.mentions, mention{Occurrence: Occurrence{span, symbol, role}})
	}
}

func (b *binder) recordUse(id syntax.Ident, f found) {
	switch {
	case !b.Detail:
	case f.isConstant && f.source != nil:
		b.recordSource(id.Span, f.source, Uses)
	case !f.isUnknownName():
		b.record(id.Span, f.column, Uses)
	}
}

// isUnknownName reports whether a column only stands in for a name that resolves to nothing.
func (c *column) isUnknownName() bool { return c.defined.Len() == 0 && hasStop(c.flow, unknownStop) }

// recordPass notes a select item that takes its name from the column that it reads.
func (b *binder) recordPass(span text.RenderedSpan, c, from *column) {
	if b.Detail && !from.isConstant && !from.isUnknownName() {
		b.nameAfter(c, from)
		b.record(span, c, Passes)
	}
}

func (b *binder) recordMaking(c *column, expr syntax.Expr, parts ...*column) *column {
	if b.Detail {
		b.recorder.makings[c] = making{expr, append(b.recorder.makings[c].parts, parts...)}
	}
	return c
}

func (b *binder) nameAfter(c, from *column) {
	if b.Detail {
		c.namedAfter = append(c.namedAfter, from)
	}
}

func (b *binder) recordSource(span text.RenderedSpan, src *source, role Role) {
	switch {
	case !b.Detail:
	case src.element != nil:
		b.record(span, src.element, role)
	default:
		b.recordSymbol(span, src.symbol, role)
	}
}

// recordQualifier notes the table of a name whose last part is still to be typed.
func (b *binder) recordQualifier(parts []syntax.Ident, s *scope) {
	if b.Detail && len(parts) > 1 {
		if src, _ := b.findSource(s, nameOf(parts[0]), false); src != nil {
			b.recordSource(parts[0].Span, src, Uses)
		}
	}
}

func (b *binder) recordAlias(id syntax.Ident, src *source) {
	if b.Detail {
		src.symbol = &Symbol{Kind: AliasSymbol, Name: id.Name, Span: id.Span}
		b.recorder.relations[src.symbol] = src.relation
		b.recordSymbol(id.Span, src.symbol, Defines)
	}
}

func (r *recorder) cteSymbol(c *cte) *Symbol {
	if r.ctes[c] == nil {
		r.ctes[c] = &Symbol{Kind: CTESymbol, Name: c.text, Span: c.Name.Span}
	}
	return r.ctes[c]
}

func (b *binder) recordCTEUse(span text.RenderedSpan, c *cte, src *source) {
	if b.Detail {
		src.symbol = b.recorder.cteSymbol(c)
		b.recordSymbol(span, src.symbol, Uses)
	}
}

func (b *binder) recordCTE(c *cte) {
	if !b.Detail {
		return
	}
	entry := CTE{Symbol: b.recorder.cteSymbol(c), Span: c.Span, TopLevel: c.with.query == b.Tree.Query, Used: c.used}
	if c.Query != nil {
		entry.Query = c.Query.Span
	}
	b.recorder.relations[entry.Symbol] = c.relation
	b.recordSymbol(c.Name.Span, entry.Symbol, Defines)
	b.recorder.detail.CTEs = append(b.recorder.detail.CTEs, entry)
}

func (b *binder) recordTable(t *syntax.TableName, up *upstream, src *source) {
	if !b.Detail {
		return
	}
	if up.symbol == nil {
		up.symbol = &Symbol{Kind: TableSymbol, Name: src.name.text}
		if isHardCoded(up.table.Node) {
			up.symbol.HardCoded = up.table.Node
		} else {
			up.symbol.Name, up.symbol.Node, up.symbol.Own = up.table.Name, up.table.Node, up.table.Node == ""
		}
		b.recorder.relations[up.symbol] = up.relation
	}
	src.symbol = up.symbol
	b.recordSymbol(t.Parts[len(t.Parts)-1].Span, up.symbol, Uses)
	b.recorder.detail.Tables = append(b.recorder.detail.Tables, TableUse{t.NameSpan, identNames(t.Parts), up.symbol})
}

func (b *binder) recordStar(star *syntax.Star, slots []slot, openBecause string, s *scope) {
	if b.Detail {
		b.recorder.stars = append(b.recorder.stars, starMention{Star{
			Span: star.Span, Joined: len(s.frame.sources) > 1,
			Rewritten: len(star.Replace)+len(star.Rename) > 0, OpenBecause: openBecause,
		}, slots})
	}
}

func (b *binder) recordScope(span text.RenderedSpan, s *scope) {
	if b.Detail && b.quiet == 0 {
		b.recorder.detail.scopes = append(b.recorder.detail.scopes, recordedScope{span, func() Scope { return b.visible(s) }})
	}
}

func (b *binder) detail(output *relation) *Detail {
	r := b.recorder
	detail := &r.detail
	// Of several mentions of one place, the last knows the most.
	slices.Reverse(r.mentions)
	slices.SortStableFunc(r.mentions, func(x, y mention) int { return cmp.Compare(x.Span.Start, y.Span.Start) })
	for _, m := range slices.CompactFunc(r.mentions, func(x, y mention) bool { return x.Span == y.Span }) {
		if m.column != nil {
			m.Symbol = b.symbol(m.column)
		}
		detail.Occurrences = append(detail.Occurrences, m.Occurrence)
	}
	for _, star := range r.stars {
		star.Columns = b.symbols(star.slots)
		for _, s := range star.slots {
			star.Qualifiers = append(star.Qualifiers, cmp.Or(s.source, &source{}).name.text)
		}
		detail.Stars = append(detail.Stars, star.Star)
	}
	for symbol, of := range r.relations {
		symbol.Relation = b.describe(symbol.Name, of)
	}
	slices.SortFunc(detail.CTEs, func(x, y CTE) int { return cmp.Compare(x.Span.Start, y.Span.Start) })
	detail.Outputs = b.symbols(output.slots)
	return detail
}

func (b *binder) describe(name string, r *relation) *Relation {
	return &Relation{Name: name, Columns: b.symbols(r.slots), OpenBecause: r.openBecause()}
}

func (b *binder) symbols(slots []slot) []*Symbol {
	symbols := make([]*Symbol, len(slots))
	for i, s := range slots {
		symbols[i] = b.symbol(s.column)
	}
	return symbols
}

func (b *binder) symbol(c *column) *Symbol {
	if symbol := b.recorder.columns[c]; symbol != nil {
		return symbol
	}
	symbol := &Symbol{Name: c.text, Span: c.defined, Type: c.typ, Guessed: c.guessed}
	b.recorder.columns[c] = symbol
	symbol.ColumnLineage, _ = c.flow.export(nil)
	if c.isParameter {
		symbol.Kind = ParameterSymbol
	}
	if c.table != nil && !isHardCoded(c.table.Node) {
		symbol.Node, symbol.Own = c.table.Node, c.table.Node == ""
	}
	made := b.recorder.makings[c]
	symbol.Expr = made.expr
	for _, part := range made.parts {
		symbol.Parts = append(symbol.Parts, b.symbol(part))
	}
	for _, from := range c.namedAfter {
		symbol.NamedAfter = append(symbol.NamedAfter, b.symbol(from))
	}
	return symbol
}

func (b *binder) visible(s *scope) Scope {
	var visible Scope
	for ; s != nil; s = s.outer {
		for _, parameter := range s.parameters {
			visible.Values = append(visible.Values, b.symbol(parameter))
		}
		if s.with != nil {
			for i := range s.with.ctes[:s.position] {
				visible.CTEs = append(visible.CTEs, b.recorder.cteSymbol(&s.with.ctes[i]))
			}
		}
		if s.frame == nil {
			continue
		}
		for _, src := range s.inSight() {
			if !src.isJoin || src.name.text != "" {
				visible.Relations = append(visible.Relations, b.describe(src.name.text, src.relation))
			}
			if src.element != nil && len(src.slots) == 0 {
				visible.Values = append(visible.Values, b.symbol(src.element))
			}
		}
		for i, a := range s.frame.aliases {
			isOwn := s.clause == dialect.InSelect && i == s.position
			inSight := b.seesAliases(s) && b.seesAliasAt(s, i) && !isOwn
			if a.explicit && a.column != nil && inSight {
				visible.Values = append(visible.Values, b.symbol(a.column))
			}
		}
	}
	return visible
}
