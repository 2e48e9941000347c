package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

const (
	// MaxColumns is the most columns that a relation, or the row of a FROM clause, may have.
	MaxColumns = 32768
	// MaxSteps bounds the work on one query. A step is an expression, a column in a relation or an origin handed on.
	MaxSteps = 20_000_000
	// guessCost and selectCost are the steps that an unlisted column and a select count for, by the memory that they take.
	guessCost, selectCost = 16, 64
)

// limit is what a binder panics with to give up.
type limit string

var (
	tooWide = limit(fmt.Sprintf("A relation in this query has more than %d columns", MaxColumns))
	tooLong = limit(fmt.Sprintf("Tracing this query's columns takes more than %d steps", MaxSteps))
)

// binder is the state of one Bind.
type binder struct {
	Input
	*memory
	names      *dialect.Names
	vocabulary *vocabulary
	problems   []Problem
	counts     [diag.Hint + 1]int
	// recorder is nil unless detail is wanted.
	recorder *recorder

	// inAggregate says that the expression is inside an aggregate, or a function that may be one.
	inAggregate bool
	// inNamedWindow keeps a window that names itself from being bound without end.
	inNamedWindow bool
	// quiet is above 0 while binding text whose scope is not certain. It then gives no problems.
	quiet int
	// conditional is above 0 in a branch that no row may reach, and catching where a failed conversion gives NULL.
	conditional, catching int
	// castingArray is above 0 inside an array that is written out and cast.
	castingArray int
	// failures are the leaves that stand for values that fail once they are computed.
	failures []*leaf

	tables   map[tableKey]*upstream
	unlisted map[tableColumnKey]*column
	shared   map[leafKey]*leaf
	// variables are the words before the query, once they are needed.
	variables wordSet[struct{}]
	stamp     int32
	steps     int
}

var memories = sync.Pool{New: func() any { return new(memory) }}

func newBinder(in Input) *binder {
	b := &binder{Input: in, names: in.Dialect.Names, vocabulary: vocabularyOf(in.Dialect.Names), memory: memories.Get().(*memory)}
	b.info.Input, b.info.binder = &b.Input, b
	return b
}

// Bind resolves a query. It accepts any tree.
func Bind(in Input) *Result {
	b := newBinder(in)
	if in.Detail {
		b.recorder = newRecorder()
	}
	return b.run()
}

// Release lets the next Bind use the memory behind Info, which is then gone, and behind the scopes of Detail. Calling it is optional.
func (r *Result) Release() {
	if r != nil && r.Info != nil {
		used := r.Info.binder.memory
		r.Info = nil
		used.reset()
		memories.Put(used)
	}
}

func (b *binder) run() (result *Result) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case limit:
			result = b.giveUp(&stop{byLimit, "the query is too large to analyse"})
			result.Problems = []Problem{{
				Code: diag.LimitExceeded, Severity: diag.Error, Message: string(failure), Help: "Split it into several models.",
				Span: text.RenderedSpan{Start: b.Tree.Query.Span.Start, End: b.Tree.Query.Span.Start + 1},
			}}
		default:
			panic(failure)
		}
	}()
	switch {
	case b.Tree.Query != nil:
	case len(b.Tree.Errors) > 0:
		return b.giveUp(syntaxStop)
	default:
		return b.giveUp(&stop{byNoQuery, "its SQL is not a query"})
	}
	output := b.settleColumns(b.query(b.Tree.Query, b.scopes.New(scope{}), nil))
	result = b.result(b.withoutRepeats(output))
	b.info.Output, b.info.result = Row{output}, result
	result.Info = &b.info
	return result
}

func (b *binder) spend(steps int) {
	if b.steps += steps; b.steps > MaxSteps {
		panic(tooLong)
	}
}

func (b *binder) giveUp(why *stop) *Result {
	result := &Result{Signature: &Signature{OpenBecause: why.reason}, Unresolved: why.group}
	if b.Detail {
		result.Detail = &Detail{}
	}
	return result
}

func (b *binder) result(output *relation) *Result {
	result := &Result{Signature: b.signature(output), Spans: make([]text.RenderedSpan, len(output.slots)), Problems: b.problems}
	result.Lineage.Columns = make([]ColumnLineage, len(output.slots))
	count := 0
	for _, s := range output.slots {
		count += len(s.flow)
	}
	origins := make([]Origin, 0, count)
	for i, s := range output.slots {
		result.Spans[i] = cmp.Or(s.defined, s.span)
		result.Lineage.Columns[i], origins = s.flow.export(origins)
		result.noteOutput(s.flow)
	}
	b.confirmFailures()
	b.eachRelation([]*relation{output}, result.noteRests)
	slices.Sort(result.Lineage.Passthrough)
	result.Lineage.Passthrough = slices.Compact(result.Lineage.Passthrough)
	result.Lineage.Conditions, result.Lineage.Uses = b.otherOrigins()
	result.Lineage.HardCoded = b.hardCodedIDs()
	if len(b.Tree.Errors) > 0 {
		result.Problems, result.Unresolved = nil, bySyntax
		result.Signature.Closed, result.Signature.OpenBecause = false, syntaxStop.reason
	}
	if b.Detail {
		result.Detail = b.detail(output)
	}
	return result
}

func (r *Result) noteOutput(origins flow) {
	for _, o := range origins {
		o.output = true
	}
	r.noteStops(origins)
}

// noteStops keeps the first reason why the query is not resolved.
func (r *Result) noteStops(origins flow) {
	for _, o := range origins {
		if o.stop != nil && r.Unresolved == "" {
			r.Unresolved = o.stop.group
		}
	}
}

func (r *Result) noteRests(of *relation) {
	for _, x := range of.rests {
		if x.table != nil && x.table.Node != "" {
			r.Lineage.Passthrough = append(r.Lineage.Passthrough, x.table.Node)
		}
		r.noteStops(x.flow)
	}
}

// signature copies the names into one string, so that they don't keep the SQL in memory.
func (b *binder) signature(output *relation) *Signature {
	signature := &Signature{
		Columns: make([]Column, len(output.slots)), Closed: output.closed(),
		OpenBecause: output.openBecause(), Advisory: output.advisory,
	}
	size := 0
	for _, s := range output.slots {
		size += len(s.text)
	}
	var names strings.Builder
	names.Grow(size)
	for i, s := range output.slots {
		start := names.Len()
		names.WriteString(b.storedName(s.name))
		signature.Columns[i] = Column{Name: names.String()[start:], Exact: s.exact, Type: s.typ, Basis: s.basis}
	}
	for _, n := range output.tolerated {
		signature.Tolerated = append(signature.Tolerated, strings.Clone(n.text))
	}
	return signature
}

// storedName is a name as the engine keeps it, except that it is not turned to upper case, which people don't write.
func (b *binder) storedName(n name) string {
	if b.Dialect.Case == syntax.FoldUpper {
		return n.text
	}
	return b.Dialect.Stored(n.text, n.exact)
}

// export appends a flow's origins to a list that several columns share.
func (f flow) export(list []Origin) (ColumnLineage, []Origin) {
	var lineage ColumnLineage
	start := len(list)
	for _, o := range f {
		lineage.Marked = lineage.Marked || o.stop == marked
		if o.node != "" {
			list = append(list, o.as(o.kind))
		} else if o.stop != nil && lineage.Stop == "" {
			lineage.Stop = o.stop.reason
		}
	}
	if len(list) > start {
		lineage.From = slices.Clip(list[start:])
	}
	return lineage, list
}

func (l *leaf) as(kind Kind) Origin {
	return Origin{Node: l.node, Column: l.column, Path: l.path, Kind: kind}
}

func (b *binder) otherOrigins() (conditions, uses []Origin) {
	for _, l := range b.touched {
		if l.joined {
			conditions = append(conditions, l.as(Joined))
		}
		if l.filtered {
			conditions = append(conditions, l.as(Filtered))
		}
		if !l.joined && !l.filtered && !l.output {
			uses = append(uses, l.as(Derived))
		}
	}
	return conditions, uses
}

// tableKey tells the tables of a catalog apart, which may make a new Table for each question.
type tableKey struct {
	node project.ID
	name string
}
