package bind

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// found is what a name resolves to: a column and the fields taken from it.
type found struct {
	*column
	fields []syntax.Ident
	// source and frame are where the column is, when it is a table's.
	source *source
	frame  *frame
	// alias is set for a select item that is read by its name.
	alias *alias
	// meant is the column that an unknown name is probably a misspelling of.
	meant name
}

// need says what to do about a name that is not listed anywhere.
type need uint8

const (
	// mustExist guesses in open relations, and otherwise reports the name.
	mustExist need = iota
	// mayExist guesses in open relations, and otherwise finds nothing.
	mayExist
	// onlyListed finds nothing.
	onlyListed
)

// resolve finds what a dotted name in an expression means.
func (b *binder) resolve(parts []syntax.Ident, s *scope, how need) found {
	for _, id := range parts {
		if id.Hole || id.Name == "" {
			b.recordQualifier(parts, s)
			return found{column: b.unknownColumn(name{}, b.holeAt(id.Span))}
		}
	}
	var result found
	if len(parts) == 1 {
		result = b.resolveBare(parts[0], s, how)
	} else {
		result = b.resolveDotted(parts, s, how)
	}
	if result.column != nil {
		b.noteUse(parts, result, s)
		b.recordUse(parts[len(parts)-1-len(result.fields)], result)
	}
	return result
}

func (b *binder) resolveBare(id syntax.Ident, s *scope, how need) found {
	n := nameOf(id)
	if kind, isFunction := b.vocabulary.bareFunctions.find(n); isFunction && !id.Quoted {
		columnNeed := onlyListed
		if how != onlyListed && b.vocabulary.likelierColumns.has(n) {
			columnNeed = mayExist
		}
		if result := b.lookup(id, s, columnNeed); result.column != nil {
			return result
		}
		return b.constant(n, kind)
	}
	if result := b.lookup(id, s, how); result.column != nil || how != mustExist {
		return result
	}
	switch {
	case id.Quoted && b.Dialect.Has(syntax.DoubleQuotedStrings) && strings.HasPrefix(b.text(id.Span), `"`):
		return b.constant(n, types.Text)
	case b.isPseudo(n) || b.isVariable(n):
		return b.constant(n, types.Unknown)
	}
	return b.missing(id, b.offered(s), s)
}

// constant stands for a word that is no column of any table.
func (b *binder) constant(n name, kind types.Kind) found {
	return found{column: b.columns.New(column{name: n, value: value{typ: types.Of(kind)}, isConstant: true})}
}

func (b *binder) isPseudo(n name) bool {
	return b.vocabulary.pseudoColumns.has(n) || slices.ContainsFunc(b.vocabulary.pseudoPrefixes, func(prefix string) bool {
		return len(n.text) >= len(prefix) && strings.EqualFold(n.text[:len(prefix)], prefix)
	})
}

// isVariable reports whether SQL that runs before the query may declare the name.
func (b *binder) isVariable(n name) bool {
	if b.variables == nil && b.names.ScriptVariables {
		before := b.Preamble + " " + b.text(text.RenderedSpan{End: b.Tree.Query.Span.Start})
		b.variables = words(strings.Map(func(r rune) rune {
			if isWordRune(r) {
				return r
			}
			return ' '
		}, before))
	}
	return b.variables.has(n) && b.variables.has(newName("declare", false))
}

// lookup finds a name that has no qualifier, from the innermost scope outwards.
func (b *binder) lookup(id syntax.Ident, s *scope, how need) found {
	n := nameOf(id)
	for ; s != nil; s = s.outer {
		for _, parameter := range s.parameters {
			if b.same(parameter.name, n) {
				return found{column: parameter}
			}
		}
		if s.frame == nil {
			continue
		}
		if result := b.lookupIn(s, id, n, how); result.column != nil {
			return result
		}
	}
	return found{}
}

func (b *binder) lookupIn(s *scope, id syntax.Ident, n name, how need) found {
	outputsFirst := s.clause&(dialect.InOrderBy|b.names.OutputsHideColumnsIn) != 0
	if outputsFirst && !b.inAggregate {
		if result := b.outputNamed(s, n); result.column != nil {
			return result
		}
	}
	if b.names.AliasesHideColumns {
		if a := b.findAlias(s, n, true); a != nil {
			return b.useAlias(s, a)
		}
	}
	if b.names.RowsHideColumns {
		if result := b.wholeRow(s, n); result.column != nil && (result.source.element != nil || !b.isListed(s, n)) {
			return result
		}
	}
	first, second := b.listedIn(s, n)
	if first.column != nil && second.column == nil {
		return first
	}
	if a := b.findAlias(s, n, false); a != nil {
		if first.column == nil && !b.openSourceHas(s, n) {
			return b.useAlias(s, a)
		}
		aliasSettles := s.clause&(dialect.InOrderBy|b.names.AliasesSettleAmbiguityIn) != 0
		if first.column != nil && (aliasSettles || first.unsure || second.unsure) {
			return b.useAlias(s, a)
		}
	}
	if first.column != nil {
		b.reportAmbiguous(id, s, first, second)
		return first
	}
	return b.lookupUnlisted(s, id, n, how)
}

// lookupUnlisted finds a name that is neither a listed column of the scope's tables nor an alias.
func (b *binder) lookupUnlisted(s *scope, id syntax.Ident, n name, how need) found {
	f := s.frame
	if result := b.outputNamed(s, n); result.column != nil && !result.unsure {
		return result
	}
	row := b.wholeRow(s, n)
	if row.column != nil && (row.source.element != nil || row.source.closed()) {
		return row
	}
	if how != onlyListed {
		if c := b.guessIn(s, n); c != nil {
			return found{column: c, frame: f}
		}
	}
	if s.clause == dialect.InOn && b.names.OnSeesLaterTables && s.position < len(f.sources) {
		return b.lookupIn(b.clauseScope(f, dialect.InOn, len(f.sources)), id, n, how)
	}
	// Where an alias may be used before its item, two items may name each other. One of the names is then a column's.
	awaitsThis := func(a alias) bool { return a.binding && a.explicit && a.position != s.position && b.same(a.name, n) }
	if b.names.ForwardAliases && how == mustExist && slices.ContainsFunc(f.aliases, awaitsThis) {
		return found{column: b.unknownColumn(n, dynamicStop)}
	}
	return row
}

func (b *binder) useAlias(s *scope, a *alias) found {
	return found{column: b.aliasColumn(s.frame, a), alias: a}
}

// outputNamed finds a column of the select's own result, for the clauses after the select list that may name one.
func (b *binder) outputNamed(s *scope, n name) found {
	f := s.frame
	if f.output == nil || s.clause == dialect.InSelect || !b.seesAliases(s) {
		return found{}
	}
	position := b.find(f.output, n, -1)
	if position < 0 {
		return found{}
	}
	output := f.output.slots[position]
	result := found{column: output.column}
	for i := f.aliasIndex.next(n.hash, -1); i >= 0; i = f.aliasIndex.next(n.hash, i) {
		if f.aliases[i].column == output.column {
			result.alias = &f.aliases[i]
		}
	}
	if output.source != nil {
		result.source, result.frame = output.source, f // A `*` brings it.
	}
	return result
}

func (b *binder) isListed(s *scope, n name) bool {
	first, _ := b.listedIn(s, n)
	return first.column != nil
}

// listedIn finds the first two columns of that name among a scope's tables.
func (b *binder) listedIn(s *scope, n name) (first, second found) {
	for position, src := range s.inSight() {
		if !s.offers(position) {
			continue
		}
		for i := b.find(src.relation, n, -1); i >= 0; i = b.find(src.relation, n, i) {
			next := found{column: src.slots[i].column, source: src, frame: s.frame}
			if src.isJoin && src.name.text == "" {
				next.source = cmp.Or(src.slots[i].source, src)
			}
			switch {
			case next.keyOf == s.frame && b.names.Using.KeysWin:
				return next, found{}
			case first.column == nil:
				first = next
			case src.slots[i].yields:
			case first.unsure && !next.unsure:
				first, second = next, first
			case second.column == nil || !next.unsure:
				second = next
			}
		}
	}
	return first, second
}

func (b *binder) openSourceHas(s *scope, n name) bool {
	for _, src := range s.inSight() {
		if !src.closed() && b.knownToHave(rest{arms: []*relation{src.relation}}, n) {
			return true
		}
	}
	return false
}

// guessIn is the column that a scope may have without listing it.
func (b *binder) guessIn(s *scope, n name) *column {
	var open []rest
	for position, src := range s.inSight() {
		switch {
		case !s.offers(position):
		case !src.closed():
			open = append(open, src.asRest(nil))
		case slices.ContainsFunc(src.tolerated, n.alike):
			return b.guess(src.relation, n)
		}
	}
	f := s.frame
	switch {
	case len(open) > 0:
		if len(open) > 1 {
			b.scanQualifiedNames(f)
		}
		return b.guessAmong(open, n)
	case f.hiddenSources != nil:
		return b.unknownColumn(n, f.hiddenSources)
	case !b.seesAliases(s):
		return nil
	case f.hiddenAliases != nil:
		return b.unknownColumn(n, f.hiddenAliases)
	case slices.ContainsFunc(f.aliases, func(a alias) bool { return a.meant.alike(n) }):
		return b.unknownColumn(n, unknownStop)
	}
	return nil
}

// scanQualifiedNames notes the columns that a select takes from an open table by name, wherever it does so.
func (b *binder) scanQualifiedNames(f *frame) {
	if f.unscanned == nil || f.joining {
		return
	}
	s := b.clauseScope(f, dialect.InWhere, 0)
	syntax.Walk(f.unscanned, func(node syntax.Node) bool {
		if written, isName := node.(*syntax.Name); isName && len(written.Parts) == 2 && !written.Parts[1].Hole {
			if src, in := b.findSource(s, nameOf(written.Parts[0]), false); src != nil && in == s {
				b.member(src.relation, nameOf(written.Parts[1]))
			}
		}
		_, isQuery := node.(*syntax.Query)
		return !isQuery
	})
	f.unscanned = nil
}

// wholeRow reads a table's name as a value.
func (b *binder) wholeRow(s *scope, n name) found {
	for _, src := range s.inSight() {
		if !b.isCalled(src, n) {
			continue
		}
		if src.element != nil {
			return found{column: src.element, source: src}
		}
		if b.names.WholeRows {
			c := b.rowValue(src.relation)
			c.name, c.isConstant = n, true
			return found{column: c, source: src}
		}
	}
	return found{}
}

// rowValue is a relation's row as one struct.
func (b *binder) rowValue(r *relation) *column {
	mark := len(b.stack)
	var fields []types.Field
	var basis types.Basis
	for _, s := range r.slots {
		basis |= s.basis
		b.push(s.flow)
		if r.closed() {
			fields = append(fields, types.Field{Name: strings.Clone(s.text), Type: s.typ})
		}
	}
	b.spend(len(fields) * guessCost)
	b.eachRest(rest{arms: []*relation{r}}, func(x rest) {
		b.push(x.flow)
		if x.table != nil {
			b.push(b.tableColumn(x.table, newName("*", true)).flow)
		}
	})
	b.raise(mark, Derived)
	return b.columns.New(column{value: value{typ: types.StructOf(fields), basis: basis, row: r}, flow: b.collect(mark)})
}

// offered are the tables whose columns a scope, or one around it, can name without a qualifier.
func (b *binder) offered(s *scope) []*source {
	var sources []*source
	for ; s != nil; s = s.outer {
		if s.frame == nil {
			continue
		}
		for _, src := range s.inSight() {
			if (!src.isJoin || src.name.text != "") && (!src.filterOnly || s.clause == dialect.InOn) {
				sources = append(sources, src)
			}
		}
	}
	return sources
}
