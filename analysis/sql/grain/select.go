package grain

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"runnel/analysis/slab"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

// frame is what is known of the rows of one select, as its clauses apply one after another.
type frame struct {
	*Result
	*selected
	// row has the columns of its result.
	row    bind.Row
	tables []*table
	usings []usingKey

	// terms are by their number. Those of rows are the zero operand.
	terms []operand
	rules []rule
	// self is the row of the select so far: that of its joined tables, or of a group.
	self term
	// notNull have a value in every row. expressions are no columns, and varying are those that may differ when written twice.
	notNull, expressions, varying set
	// nullWith lead from an expression to the operands that have a value where it has.
	nullWith []rule
	// matchedBy has, for each outer join, the rows that it pads and their columns that have a value in a match.
	matchedBy []set

	// links are the conditions that match one table's rows to another's.
	links []link
	// pinned are the columns that a condition such as lower(x) = 'a' seems to leave one value of.
	pinned set
	// hasGroups says that each row is a group with rows in it, and thinned that rows were folded or picked from.
	hasGroups, thinned bool
	// uses are the select's names, and lastUse is the position of the one that was last asked for.
	uses    []bind.Use
	lastUse int
	memory
	// lost says that the select does something that is not understood, so that nothing is known.
	lost              bool
	steps, aliasDepth int
}

// memory is what a frame passes on to the next.
type memory struct {
	// likely, outputList and reads serve likelyRules, outputs and readsOf.
	likely     []rule
	outputList []output
	reads      []operand
	named      named
	// names gathers a list of the result.
	names     facts.Names
	readLists slab.Slab[[]operand]
	tableSlab slab.Slab[table]
	partSlab  slab.Slab[part]
	partLists slab.Slab[*part]
}

var frames = sync.Pool{New: func() any { return new(frame) }}

func (f *frame) release() {
	m := f.memory
	m.outputList, m.reads, m.named = m.outputList[:0], m.reads[:0], named{m.named.terms[:0], m.named.first[:0], m.named.again[:0]}
	m.readLists.Reset()
	m.tableSlab.Reset()
	m.partSlab.Reset()
	m.partLists.Reset()
	*f = frame{memory: m, tables: f.tables[:0], terms: f.terms[:0], rules: f.rules[:0], links: f.links[:0]}
	frames.Put(f)
}

func (r *Result) infer(s *selected) *facts.Facts {
	node := s.Node
	isPartlyRead := node.OpenScope || !s.Whole() && !node.OpenItems
	packsColumns := node.AsStruct || node.AsValue
	if isPartlyRead || packsColumns || node.ConnectBy != nil || s.Output().Len() > maxWidth {
		return facts.None
	}
	if source := r.handedOn(s); source != nil {
		return r.OfSource(source)
	}
	f := frames.Get().(*frame)
	defer f.release()
	f.Result, f.selected, f.row, f.uses = r, s, s.Output(), r.UsesIn(s.Select)
	f.self = f.newTerm(operand{})
	if f.from(); f.lost {
		return facts.None
	}
	f.decides(rowsOf(f.tables), setOf(f.self))
	f.decides(setOf(f.self), rowsOf(f.tables))
	f.filter(node.Where, true)
	f.findRepeats()
	outputs := f.outputs()
	f.group(outputs)
	f.filter(node.Having, false)
	f.numberRows()
	f.filter(node.Qualify, false)
	f.thinned = f.thinned || node.Qualify != nil
	f.distinct(outputs)
	if known := f.export(outputs); !f.lost && !s.makesRows {
		return known
	}
	return facts.None
}

// handedOn finds the table of a select that is only `select * from` it, as many CTEs are.
func (r *Result) handedOn(s *selected) *bind.Source {
	node := s.Node
	filters := node.Where != nil || node.Qualify != nil
	folds := node.Grouped || node.Distinct || node.DistinctOn != nil
	if len(node.Items) != 1 || len(node.From) != 1 || filters || folds {
		return nil
	}
	star, isStar := node.Items[0].Expr.(*syntax.Star)
	if !isStar || star.Of != nil || star.Dynamic || len(star.Qualifier)+len(star.Except)+len(star.Replace)+len(star.Rename) > 0 {
		return nil
	}
	return r.SourceOf(node.From[0].Table)
}

// regroup makes one row of all those that agree in some terms.
func (f *frame) regroup(keys set, because facts.Reason) {
	before := f.self
	f.self, f.thinned = f.newTerm(operand{}), true
	f.decides(setOf(before), setOf(f.self))
	f.decides(setOf(f.self), keys)
	f.rules = append(f.rules, rule{from: keys, to: setOf(f.self), because: &because})
}

func (f *frame) group(outputs []output) {
	node := f.Node
	if !node.Grouped && !f.Aggregates() {
		f.findFanOuts(set{})
		return
	}
	var keys set
	for _, entry := range node.GroupBy {
		keys = keys.with(f.groupKey(entry, outputs))
	}
	if node.GroupByAll {
		f.lost = f.lost || !f.row.Closed()
		for _, out := range outputs {
			if out.table != nil || !f.hasFold(out.expr) {
				keys.add(f.termOf(out.operand))
			}
		}
	}
	f.findFanOuts(keys)
	f.hasGroups = !f.isConstant(keys)
	if keys.isEmpty() {
		f.notNull = set{}
		f.regroup(keys, facts.Reason{What: "an aggregate with no GROUP BY"})
	} else {
		f.regroup(keys, facts.Reason{What: "GROUP BY", Loose: len(f.namesIn(keys)) > mostGroupKeys || !f.Aggregates()})
	}
}

// isConstant reports whether keys are all literals. Some engines then give a row even for no rows.
func (f *frame) isConstant(keys set) bool {
	for t := range keys.all() {
		if f.terms[t].table != nil || f.terms[t].expr != nil && f.readsColumns(f.terms[t].expr) {
			return false
		}
	}
	return true
}

func (f *frame) readsColumns(e syntax.Expr) (reads bool) {
	return !f.eachColumn(e, func(operand) { reads = true }) || reads
}

func (f *frame) hasFold(e syntax.Expr) bool {
	return e != nil && slices.ContainsFunc(f.calls, func(call *bind.Call) bool { return e.Extent().Contains(call.Node.Span) })
}

func (f *frame) groupKey(entry syntax.Expr, outputs []output) (keys set) {
	if op, isOp := entry.(*syntax.Op); isOp && bind.ListsKeys(op) {
		f.lost = f.lost || op.Op != syntax.OpRow // ROLLUP and its like add rows of totals.
		for _, inner := range op.Args {
			keys.add(f.termOf(f.operandOf(inner)))
		}
		return keys
	}
	f.lost = f.lost || f.HasHole(entry)
	return setOf(f.termOf(f.keyOperand(entry, outputs)))
}

// keyOperand is operandOf where a number is a position in the select list.
func (f *frame) keyOperand(key syntax.Expr, outputs []output) operand {
	literal, isLiteral := key.(*syntax.Literal)
	if !isLiteral || literal.Kind != syntax.LitNumber {
		return f.operandOf(key)
	}
	position, err := strconv.Atoi(literal.Text)
	if err != nil || position < 1 || position > f.row.Len() || f.hasOpenItemBefore(position) {
		f.lost = true
		return operand{}
	}
	return outputs[position-1].operand
}

// hasOpenItemBefore reports whether the first items of the select list may make any number of columns.
func (f *frame) hasOpenItemBefore(count int) bool {
	items := f.Node.Items[:min(count, len(f.Node.Items))]
	return !f.row.Closed() && slices.ContainsFunc(items, func(item syntax.Item) bool {
		_, isStar := item.Expr.(*syntax.Star)
		return isStar || f.HasHole(&item)
	})
}

// numberRows adds that a row's number tells it from the others of its partition.
func (f *frame) numberRows() {
	for _, call := range f.calls {
		window := WindowOf(f.Node, call.Node)
		if window == nil || !strings.EqualFold(call.Node.Func.Name, "row_number") || f.HasHole(window) {
			continue
		}
		key := setOf(f.termOf(operand{expr: call.Node}))
		for _, e := range window.PartitionBy {
			key.add(f.termOf(f.operandOf(e)))
		}
		f.rules = append(f.rules, rule{from: key, to: setOf(f.self), because: &facts.Reason{What: "row_number()"}})
	}
}

// WindowOf is the window of a call, looked up if it is only named. It is nil for none, and for one that extends another.
func WindowOf(sel *syntax.Select, call *syntax.Call) *syntax.Window {
	window := call.Over
	if window != nil && window.Bare && sel != nil {
		at := slices.IndexFunc(sel.Windows, func(w *syntax.Window) bool { return facts.Same(w.Name.Name, window.Base.Name) })
		if at >= 0 {
			window = sel.Windows[at]
		}
	}
	if window == nil || window.Base.Name != "" {
		return nil
	}
	return window
}

// isRowNumber reports whether an expression is row_number(), here or in a table whose key it is part of.
func (f *frame) isRowNumber(e syntax.Expr) bool {
	o := f.operandOf(e)
	if call, isCall := o.expr.(*syntax.Call); isCall {
		return strings.EqualFold(call.Func.Name, "row_number")
	}
	return o.table != nil && o.table.known.RowNumbers.Has(o.column)
}

func (f *frame) distinct(outputs []output) {
	var keys set
	switch node := f.Node; {
	case node.DistinctOn != nil:
		for _, e := range node.DistinctOn {
			f.lost = f.lost || f.HasHole(e)
			keys.add(f.termOf(f.keyOperand(e, outputs)))
		}
		f.rules, f.thinned = append(f.rules, rule{from: keys, to: setOf(f.self), because: &facts.Reason{What: "DISTINCT ON"}}), true
	case !node.Distinct:
	case !f.row.Closed() || f.row.Advisory() && f.hasStar() || len(outputs) > maxTerms/2:
		f.thinned = true
	default:
		for _, out := range outputs {
			keys.add(f.termOf(out.operand))
		}
		f.regroup(keys, facts.Reason{What: "DISTINCT", Loose: true})
	}
}

func (f *frame) hasStar() bool {
	return slices.ContainsFunc(f.Node.Items, func(item syntax.Item) bool { _, isStar := item.Expr.(*syntax.Star); return isStar })
}
