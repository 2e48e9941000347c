package bind

import (
	"slices"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// orderResult binds the ORDER BY of a body that is no plain select. selects are those inside the body.
// A key that may name something other than the output is bound without problems.
func (b *binder) orderResult(q *syntax.Query, output *relation, selects []Select, outer *scope) {
	if len(q.OrderBy) == 0 {
		return
	}
	s := b.scopeOver(outer, b.sources.New(source{relation: output, title: "the result"}))
	reach := b.names.SetOrderSees
	if _, isSetOp := q.Body.(*syntax.SetOp); !isSetOp {
		reach = dialect.Tables
	}
	for _, key := range q.OrderBy {
		beyond := false
		syntax.Walk(key, func(node syntax.Node) bool {
			if written, isName := node.(*syntax.Name); isName && reach != dialect.Output {
				beyond = beyond || slices.ContainsFunc(selects, func(sel Select) bool { return b.mayName(sel, written, reach) })
			}
			return !beyond
		})
		if beyond {
			b.quiet++
		}
		b.use([]syntax.Expr{key}, s, Derived)
		if beyond {
			b.quiet--
		}
	}
}

// mayName reports whether a name in the ORDER BY after a select may mean something inside that select.
func (b *binder) mayName(sel Select, written *syntax.Name, reach dialect.Reach) bool {
	f, first := sel.frame, nameOf(written.Parts[0])
	b.spend(len(f.sources) + len(f.aliases))
	mayHave := func(r *relation) bool {
		return !r.closed() || r.alike(first) != nil || slices.ContainsFunc(r.tolerated, first.alike)
	}
	if f.hiddenSources != nil || mayHave(f.output) {
		return true
	}
	for _, src := range f.sources {
		mayQualify := b.isCalled(src, first) || src.anyName || len(written.Parts) > 2
		if mayQualify || reach == dialect.Tables && mayHave(src.relation) {
			return true
		}
	}
	return slices.ContainsFunc(b.info.Uses[sel.firstUse:sel.endUse], func(use Use) bool {
		return use.Clause == dialect.InSelect && nameOf(use.Ident()).alike(first)
	})
}
