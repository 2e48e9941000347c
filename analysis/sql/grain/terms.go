package grain

import (
	"slices"
	"strings"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// operand is a column of one of the select's tables, or else an expression. The zero value is neither.
type operand struct {
	table  *table
	column string
	expr   syntax.Expr
}

// operandOf looks through aliases, and through the names that USING gives.
func (f *frame) operandOf(e syntax.Expr) operand {
	switch e := e.(type) {
	case *syntax.Name:
		if use := f.useOf(e); use != nil && use.Fields == 0 {
			if o, found := f.meaningOf(use); found {
				return o
			}
		}
	case *syntax.Call:
		if o, found := f.mergedBy(e); found {
			return o
		}
	}
	return operand{expr: e}
}

// longestScan is the number of names up to which a scan beats the binder's index.
const longestScan = 256

// useOf is Info.UseOf. Names are mostly asked for in their order, so it looks first after the last one.
func (f *frame) useOf(name *syntax.Name) *bind.Use {
	for range min(len(f.uses), longestScan) {
		if f.lastUse++; f.lastUse >= len(f.uses) {
			f.lastUse = 0
		}
		if use := &f.uses[f.lastUse]; &use.Parts[0] == &name.Parts[0] && !use.Tentative {
			return use
		}
	}
	return f.UseOf(name)
}

// typeOf is Info.TypeOf, with no index for what is asked most.
func (f *frame) typeOf(e syntax.Expr) types.Type {
	if name, isName := e.(*syntax.Name); isName {
		if use := f.useOf(name); use != nil && use.Fields == 0 {
			return use.Column.Type()
		}
	}
	return f.TypeOf(e)
}

// meaningOf finds the column or the select item that a name reads, unless it is of an outer query or not known.
func (f *frame) meaningOf(use *bind.Use) (operand, bool) {
	if item, reads := use.Alias(); reads && f.Node.Span.Contains(item.Expr().Extent()) && f.aliasDepth < maxAliasDepth {
		f.aliasDepth++
		defer func() { f.aliasDepth-- }()
		return f.operandOf(item.Expr()), true
	}
	if use.Owner != f.Node {
		return operand{}, false
	}
	return f.columnOf(use.Table, use.Ident().Name)
}

// maxAliasDepth stops at aliases that name each other.
const maxAliasDepth = 32

// columnOf finds a column by its table, which is nil where the binder can't tell it.
func (f *frame) columnOf(written syntax.Table, name string) (operand, bool) {
	if written == nil {
		return f.columnAmong(f.tables, name)
	}
	for _, t := range f.tables {
		if t.node == written {
			return operand{table: t, column: name}, true
		}
	}
	return operand{}, false
}

// columnAmong finds the column that a bare name means: a key of USING, or that of the one table which can have it.
func (f *frame) columnAmong(tables []*table, name string) (operand, bool) {
	for _, key := range slices.Backward(f.usings) {
		if facts.Same(key.name, name) {
			return key.operand, key.table != nil
		}
	}
	for _, mayHave := range []func(*table) bool{
		func(t *table) bool { return t.lists(name) || f.findColumn(t, name) >= 0 },
		func(t *table) bool { return t.isOpen() },
	} {
		if first := slices.IndexFunc(tables, mayHave); first >= 0 {
			return operand{table: tables[first], column: name}, !slices.ContainsFunc(tables[first+1:], mayHave)
		}
	}
	return operand{}, false
}

func (f *frame) findColumn(t *table, name string) int {
	for column := range t.columns.all() {
		if facts.Same(f.terms[column].column, name) {
			return int(column)
		}
	}
	return -1
}

// find gives an operand's term, if it has been made one.
func (f *frame) find(o operand) (term, bool) {
	if o.table != nil {
		at := f.findColumn(o.table, o.column)
		return term(max(at, 0)), at >= 0
	}
	for t := range f.expressions.all() {
		known := f.terms[t]
		if o.expr != nil && (known.expr == o.expr || !f.varying.has(t) && SameText(f.SQL, known.expr, o.expr)) {
			return t, true
		}
	}
	return 0, false
}

func (f *frame) newTerm(o operand) term {
	if len(f.terms) == maxTerms {
		f.lost = true
		return 0
	}
	f.terms = append(f.terms, o)
	return term(len(f.terms) - 1)
}

// termOf makes a term of an operand, with the rules that follow from what it is.
func (f *frame) termOf(o operand) term {
	if t, found := f.find(o); found {
		return t
	}
	t := f.newTerm(o)
	if f.lost {
		return t
	}
	if f.isNotNull(o) {
		f.notNull.add(t)
	}
	switch {
	case o.table != nil:
		f.addColumn(o.table, o.column, t)
	case o.expr != nil:
		f.expressions.add(t)
		f.addExpression(o.expr, t)
	}
	return t
}

func (f *frame) addExpression(e syntax.Expr, t term) {
	var reads set
	if f.eachColumn(e, func(column operand) { reads.add(f.termOf(column)) }) {
		f.rules = append(f.rules, rule{from: reads, to: setOf(t), always: true})
	} else if !f.isSettled(e) {
		f.varying.add(t)
	}
}

// isSettled reports whether an expression gives the same value each time that it is written.
func (f *frame) isSettled(e syntax.Expr) (settled bool) {
	settled = !f.HasHole(e)
	syntax.Walk(e, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.Call)
		settled = settled && (!isCall || call.Over == nil && !functions.VariesByRow.Of(call.Func.Name))
		return settled
	})
	return settled
}

// eachColumn visits the columns of this select that an expression reads, and reports whether they decide its value.
func (f *frame) eachColumn(e syntax.Expr, visit func(operand)) (decided bool) {
	decided = !f.HasHole(e)
	var subquery text.RenderedSpan
	syntax.Walk(e, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Name:
			decided = f.eachColumnOfName(node, visit) && decided
		case *syntax.Call:
			decided = decided && !f.folds(node) && !functions.VariesByRow.Of(node.Func.Name)
		case *syntax.Query:
			if !subquery.Contains(node.Span) {
				subquery = node.Span
			}
		case *syntax.Star, *syntax.Bad:
			decided = decided && subquery.Contains(node.Extent())
		}
		return true
	})
	return decided
}

func (f *frame) eachColumnOfName(name *syntax.Name, visit func(operand)) (decided bool) {
	use := f.useOf(name)
	if use == nil {
		return true // It is a keyword, such as a date part.
	}
	o, found := f.meaningOf(use)
	switch {
	case found && o.table != nil:
		visit(o)
		return true
	case found:
		f.aliasDepth++
		defer func() { f.aliasDepth-- }()
		// Aliases that each name the one before twice would take exponential time.
		f.steps++
		f.lost = f.lost || f.steps > maxSteps
		return !f.lost && f.eachColumn(o.expr, visit)
	case use.Select != f.Node:
		// A guess at a column of a subquery's open table may really be one of this select.
		return use.Owner != f.Node && (use.Aggregated || !f.MayBeOther(use))
	}
	return use.Owner != f.Node && (use.Owner != nil || isClockWord(use))
}

// maxSteps bounds the aliases that one select's expressions are followed through.
const maxSteps = 10_000

func isClockWord(use *bind.Use) bool {
	return len(use.Parts) == 1 && functions.NeverNull.Of(use.Parts[0].Name)
}

// folds reports whether a call is one of this select's aggregates or windows.
func (f *frame) folds(call *syntax.Call) bool {
	return slices.ContainsFunc(f.calls, func(c *bind.Call) bool { return c.Node == call })
}

// SameText reports whether two expressions are written alike, but for white space and the case of ASCII letters in bare words.
func SameText(sql string, a, b syntax.Expr) bool {
	x, y := a.Extent().In(sql), b.Extent().In(sql)
	if x == y {
		return true
	}
	for quote := byte(0); ; x, y = x[1:], y[1:] {
		if quote == 0 {
			x, y = strings.TrimLeft(x, " \t\r\n"), strings.TrimLeft(y, " \t\r\n")
		}
		switch {
		case x == "" || y == "":
			return x == y
		case x[0] != y[0] && (quote != 0 || lowerASCII(x[0]) != lowerASCII(y[0])):
			return false
		case x[0] == quote:
			quote = 0
		case quote == 0 && strings.IndexByte("'\"`$", x[0]) >= 0:
			quote = x[0]
		}
	}
}

func lowerASCII(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
