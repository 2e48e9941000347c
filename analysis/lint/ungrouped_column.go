package lint

import (
	"fmt"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

func init() { register(rule{Query: checkGrouping}) }

// checkGrouping reports the columns of a select of groups that are neither grouped nor aggregated.
func checkGrouping(info *bind.Info) {
	if info.Dialect.Structure.Ungrouped == 0 {
		return
	}
	for i := range info.Selects {
		sel := &info.Selects[i]
		hasGroups := sel.Node.Grouped || sel.Aggregates() || sel.Node.Having != nil && info.Dialect.Structure.HavingMakesGroup
		keysKnown := sel.Whole() && !sel.Tentative && !sel.Node.GroupByAll
		if !hasGroups || !keysKnown || info.Reported(diag.MisplacedAggregate, sel.Node) {
			continue
		}
		g := grouping{info: info, sel: sel, uses: info.UsesIn(sel)}
		if g.findKeys() {
			g.check()
		}
	}
}

// grouping is the keys of one select.
type grouping struct {
	info *bind.Info
	sel  *bind.Select
	uses []bind.Use
	// keyItems says which select items GROUP BY names, by position or alias.
	keyItems []bool
	// columns are the columns that the keys read, and computed are the keys that are more than a column.
	columns  keyColumns
	computed []syntax.Expr
	// unmatched is made when it is first needed.
	unmatched map[*syntax.Ident]bool
	reported  []bind.Value
}

func (g *grouping) check() {
	node := g.sel.Node
	checked := dialect.InSelect | dialect.InHaving | dialect.InQualify
	// Snowflake ignores the order of a single row.
	if node.Grouped || !g.info.Dialect.Structure.Unverified {
		checked |= dialect.InOrderBy
	}
	for i := range g.uses {
		use := &g.uses[i]
		if use.Owner != node || use.Tentative || use.Aggregated {
			continue
		}
		if use.Select != node && !g.isExcused(use) {
			g.checkCorrelated(use)
		}
		if use.Select == node && use.Clause&checked != 0 && !g.inKeyItem(use) && !g.isExcused(use) {
			g.checkUse(use)
		}
	}
	output := g.sel.Output()
	for i := range output.Len() {
		column, table := output.Column(i), output.Table(i)
		if table == nil || column.Unsure() || g.isConstant(column) {
			continue
		}
		if whole, _ := g.keyOn(column, table); !whole {
			g.report(column, table, output.Span(i), diag.Error, "is neither in GROUP BY nor inside an aggregate")
			return // One `*` is one cause.
		}
	}
}

func (g *grouping) isConstant(column bind.Value) bool {
	return g.info.Dialect.Structure.FoldsConstantColumns && column.Constant()
}

// isExcused reports whether a name that was read as a column may be something else to the engine.
func (g *grouping) isExcused(use *bind.Use) bool {
	if g.info.MayBeOther(use) || g.isConstant(use.Column) {
		return true
	}
	if len(use.Parts) > 1 {
		return false
	}
	// Where a column and an alias share a name, some engines take whichever is valid.
	return slices.ContainsFunc(g.sel.ItemsNamed(use.Column.Name()), func(item bind.Item) bool {
		isLateral := item.Position() != int(use.Item) && item.HasAlias() && g.info.Dialect.Names.AliasesIn&dialect.InSelect != 0
		return use.Clause != dialect.InSelect || isLateral
	})
}

func (g *grouping) checkUse(use *bind.Use) {
	whole, within := g.keyOn(use.Column, use.Table)
	at := use.Ident().Span
	switch {
	case whole, within && use.Fields > 0:
	case !within:
		g.report(use.Column, use.Table, at, diag.Error, "is neither in GROUP BY nor inside an aggregate")
	case g.standsAlone(use):
		g.report(use.Column, use.Table, at, diag.Error, "is in GROUP BY only as part of an expression")
	case g.isUnmatched(use):
		// An engine may see that two expressions are equal where we don't.
		g.report(use.Column, use.Table, at, diag.Warning, "is in GROUP BY only as part of another expression than this one")
	}
}

// checkCorrelated looks at a column that a subquery takes from the select.
func (g *grouping) checkCorrelated(use *bind.Use) {
	node, at := g.sel.Node, use.Ident().Span
	afterGrouping := node.Having != nil && node.Having.Extent().Contains(at)
	for i, item := range node.Items {
		afterGrouping = afterGrouping || item.Span.Contains(at) && !g.keyItems[i]
	}
	mayAggregate := func(call bind.Call) bool {
		return (call.Aggregates || call.Function == nil) && call.Node.Span.Contains(at)
	}
	if _, within := g.keyOn(use.Column, use.Table); afterGrouping && !within && !slices.ContainsFunc(g.info.Calls, mayAggregate) {
		g.report(use.Column, use.Table, at, g.info.Dialect.Structure.Certainty(), "is neither in GROUP BY nor inside an aggregate")
	}
}

// keyOn reports whether a column is a key, and whether it is read by one.
func (g *grouping) keyOn(column bind.Value, table syntax.Table) (whole, within bool) {
	name := column.Name()
	if name == "" {
		return true, true
	}
	tablesBlur := table == nil || g.sel.Merges() || g.info.Dialect.Names.Ambiguous != diag.Error
	for _, key := range g.columns.named(name) {
		if key.table == table || key.table == nil || tablesBlur {
			whole, within = whole || key.whole, true
		}
	}
	return whole, within
}

func (g *grouping) standsAlone(use *bind.Use) bool {
	if use.Clause != dialect.InSelect || int(use.Item) >= len(g.keyItems) {
		return false
	}
	_, isName := g.sel.Node.Items[use.Item].Expr.(*syntax.Name)
	return isName
}

func (g *grouping) isUnmatched(use *bind.Use) bool {
	if g.unmatched == nil {
		g.unmatched = map[*syntax.Ident]bool{}
		node, keys := g.sel.Node, newMatcher(g.computed)
		exprs := []syntax.Expr{node.Having, node.Qualify}
		for _, item := range node.Items {
			exprs = append(exprs, item.Expr)
		}
		if g.sel.Query != nil {
			exprs = append(exprs, g.sel.Query.OrderBy...)
		}
		for _, name := range keys.namesOutside(exprs...) {
			g.unmatched[&name.Parts[0]] = true
		}
	}
	return g.unmatched[&use.Parts[0]]
}

func (g *grouping) report(column bind.Value, table syntax.Table, at text.RenderedSpan, severity diag.Severity, fault string) {
	structure := g.info.Dialect.Structure
	if len(g.reported) >= bind.MaxProblems || slices.Contains(g.reported, column) {
		return
	}
	severity = max(severity, structure.Ungrouped)
	if structure.KeysDetermineColumns && g.sel.Node.Grouped {
		declared, possible := g.hasPrimaryKey(column, table)
		if declared {
			return
		}
		if possible {
			severity = diag.Warning
		}
	}
	g.reported = append(g.reported, column)
	problem := bind.Problem{
		Code: diag.UngroupedColumn, Severity: severity, Span: at, Message: fmt.Sprintf("Column '%s' %s", column.Name(), fault),
		Help: "Add it to GROUP BY, or put it in an aggregate such as max().",
	}
	if !g.sel.Node.Grouped {
		problem.Message = fmt.Sprintf("Column '%s' stands beside an aggregate, but the select has no GROUP BY", column.Name())
	}
	if !g.sel.Node.Grouped && !g.sel.Aggregates() {
		problem.Message = fmt.Sprintf("Column '%s' is in a select with HAVING, but that has no GROUP BY", column.Name())
		problem.Help = "Use WHERE to filter rows."
	}
	g.info.Report(problem)
}

// hasPrimaryKey reports whether GROUP BY has the key that the project declares for a column's table, and whether
// the table could have a key that we don't know of.
func (g *grouping) hasPrimaryKey(column bind.Value, written syntax.Table) (declared, possible bool) {
	table := column.Table()
	if written != nil {
		if source := g.info.SourceOf(written); source != nil {
			table = source.Table
		}
	}
	if table == nil {
		return false, written == nil
	}
	isGrouped := func(name string) bool {
		return slices.ContainsFunc(g.columns.named(name), func(key keyColumn) bool {
			return key.whole && (key.table == written || key.table == nil)
		})
	}
	if len(table.PrimaryKey) > 0 {
		return !slices.ContainsFunc(table.PrimaryKey, func(name string) bool { return !isGrouped(name) }), false
	}
	return false, !table.Keyless
}
