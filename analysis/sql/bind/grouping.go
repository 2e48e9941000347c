package bind

import (
	"fmt"
	"slices"
	"strconv"

	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// read is one use of a column of a select's own tables.
type read struct {
	column *column
	source *source
	span   text.RenderedSpan
	clause dialect.Clause
	// item is the position of its select item, if it is in one.
	item int
	// excused says that it is inside what may be an aggregate, or that it may be something other than a column.
	excused bool
	outer   bool
}

func (b *binder) noteRead(f found, id syntax.Ident, s *scope) {
	if f.frame == nil || b.frame == nil {
		return
	}
	s = b.enclosingSelect(s)
	b.reads = append(b.reads, read{
		column: f.column, source: f.source, span: id.Span, clause: s.clause, item: s.position, outer: f.frame != b.frame,
		excused: b.shielded || b.quiet > 0 || len(f.fields) > 0 || f.guessed || f.unsure && f.source == nil && b.mayBeOther(f, s),
	})
}

// mayBeOther reports whether a guessed column might be one of an outer query, or a word of the engine.
func (b *binder) mayBeOther(f found, s *scope) bool {
	for outer := s.frame.scope; outer != nil; outer = outer.outer {
		if outer.frame != nil && len(outer.inSight()) > 0 {
			return true
		}
	}
	return b.isPseudo(f.name) || b.isVariable(f.name) || f.exact || slices.ContainsFunc(f.flow, func(o origin) bool { return o.stop == unknownStop })
}

// noteAggregate marks a select as one of groups, unless the aggregate belongs to an outer query.
func (b *binder) noteAggregate(s *scope, reads []read) {
	s = b.enclosingSelect(s)
	if s.clause == dialect.InSelect && b.quiet == 0 && !slices.ContainsFunc(reads, func(r read) bool { return r.outer }) {
		s.frame.aggregates = true
	}
}

// groupKeys are the columns that GROUP BY mentions.
type groupKeys struct {
	reads map[uint32][]read
	// whole are the hashes of the columns that are keys on their own, and not only inside an expression.
	whole map[uint32]bool
}

// checkGrouping reports the columns that are certainly neither grouped nor aggregated. It does not compare
// expressions: a column inside a key excuses its use inside any other expression.
func (b *binder) checkGrouping(f *frame, sel *syntax.Select, reads []read) {
	if b.Dialect.Structure.Ungrouped == 0 || !sel.Grouped && !f.aggregates || sel.GroupByAll || f.hiddenSources != nil || f.hiddenAliases != nil {
		return
	}
	checked := dialect.InSelect | dialect.InHaving | dialect.InQualify
	if sel.Grouped {
		// Snowflake ignores the order of a single row.
		checked |= dialect.InOrderBy
	}
	keys := groupKeys{map[uint32][]read{}, map[uint32]bool{}}
	if !b.markKeys(f, sel.GroupBy, keys) {
		return
	}
	for i := range f.aliases {
		if a := &f.aliases[i]; a.isKey && a.usesAlias {
			return
		} else if written, isName := a.expr.(*syntax.Name); a.isKey && isName {
			keys.addWhole(written)
		}
	}
	for _, r := range reads {
		if r.clause == dialect.InGroupBy || r.clause == dialect.InSelect && r.item < len(f.aliases) && f.aliases[r.item].isKey {
			keys.reads[r.column.hash] = append(keys.reads[r.column.hash], r)
		}
	}
	for _, r := range reads {
		if r.clause&checked != 0 && !r.excused && !r.outer && !b.isGrouped(f, r, keys) {
			b.reportUngrouped(r, sel)
		}
	}
}

func (k groupKeys) addWhole(written *syntax.Name) {
	for _, id := range written.Parts {
		k.whole[nameOf(id).hash] = true
	}
}

// markKeys marks the select items that GROUP BY names by position or alias, and reports whether all keys are understood.
func (b *binder) markKeys(f *frame, exprs []syntax.Expr, keys groupKeys) bool {
	for _, e := range exprs {
		if b.Tree.Holes && hasHole(b.text(e.Extent())) {
			return false
		}
		switch key := e.(type) {
		case *syntax.Literal:
			if position, err := strconv.Atoi(key.Text); err == nil && key.Kind == syntax.LitNumber {
				if position < 1 || position > len(f.aliases) || f.stars {
					return false
				}
				f.aliases[position-1].isKey = true
			}
		case *syntax.Name:
			keys.addWhole(key)
			n := nameOf(key.Parts[0])
			if src, _ := b.findSource(b.clauseScope(f, dialect.InGroupBy, 0), n, false); src != nil && len(key.Parts) == 1 && b.names.WholeRows {
				return false
			}
			for i := f.aliasIndex.next(n.hash, -1); i >= 0 && len(key.Parts) == 1; i = f.aliasIndex.next(n.hash, i) {
				f.aliases[i].isKey = f.aliases[i].isKey || b.names.AliasesIn&dialect.InGroupBy != 0
			}
		case *syntax.Op:
			isList := key.Op == syntax.OpRow || key.Op == syntax.OpRollup || key.Op == syntax.OpCube || key.Op == syntax.OpGroupingSets
			if isList && !b.markKeys(f, key.Args, keys) {
				return false
			}
		case *syntax.Star, *syntax.Query:
			return false
		}
	}
	return true
}

func (b *binder) isGrouped(f *frame, r read, keys groupKeys) bool {
	if b.Dialect.Structure.FoldsConstantColumns && len(r.column.flow) == 0 {
		return true // it may fold a subquery's constant
	}
	n := r.column.name
	alone := false
	if r.clause == dialect.InSelect && r.item < len(f.aliases) {
		a := &f.aliases[r.item]
		if a.isKey {
			return true
		}
		_, alone = a.expr.(*syntax.Name)
	}
	// Where a column and an alias share a name, some engines take whichever is valid.
	for i := f.aliasIndex.next(n.hash, -1); i >= 0; i = f.aliasIndex.next(n.hash, i) {
		if r.clause != dialect.InSelect || i != r.item && f.aliases[i].explicit && b.names.AliasesIn&dialect.InSelect != 0 {
			return true
		}
	}
	return (keys.whole[n.hash] || !alone) && slices.ContainsFunc(keys.reads[n.hash], func(key read) bool {
		return key.source == r.source || key.source == nil || r.source == nil || f.merges || b.names.Ambiguous != diag.Error
	}) || keys.whole[n.hash] && len(keys.reads[n.hash]) == 0
}

func (b *binder) reportUngrouped(r read, sel *syntax.Select) {
	severity := b.Dialect.Structure.Ungrouped
	if b.Dialect.Structure.KeysDetermineColumns && sel.Grouped && (r.source == nil || r.source.table != nil) {
		severity = diag.Warning
	}
	problem := Problem{
		Code: diag.UngroupedColumn, Severity: severity, Span: r.span,
		Message: fmt.Sprintf("Column '%s' is neither in GROUP BY nor inside an aggregate", r.column.text),
		Help:    "Add it to GROUP BY, or put it in an aggregate such as max().",
	}
	if !sel.Grouped {
		problem.Message = fmt.Sprintf("Column '%s' stands beside an aggregate, but the select has no GROUP BY", r.column.text)
	}
	b.report(problem)
}
