package lint

import (
	"iter"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// groupKeys yields the keys of a GROUP BY, with those inside ROLLUP and the like.
func groupKeys(entries []syntax.Expr) iter.Seq[syntax.Expr] {
	return func(yield func(syntax.Expr) bool) { eachKey(entries, yield) }
}

func eachKey(entries []syntax.Expr, yield func(syntax.Expr) bool) (more bool) {
	for _, entry := range entries {
		if list, isOp := entry.(*syntax.Op); isOp && bind.ListsKeys(list) {
			more = eachKey(list.Args, yield)
		} else {
			more = yield(entry)
		}
		if !more {
			return false
		}
	}
	return true
}

// keyColumn is a column that a key reads.
type keyColumn struct {
	table syntax.Table
	// whole says that it is a key on its own, and not only inside an expression.
	whole bool
}

// keyColumns are by the name in lower case.
type keyColumns map[string][]keyColumn

func (k keyColumns) add(name string, column keyColumn) {
	name = strings.ToLower(name)
	if !slices.Contains(k[name], column) {
		k[name] = append(k[name], column)
	}
}

func (k keyColumns) named(name string) []keyColumn { return k[strings.ToLower(name)] }

// findKeys reports whether all keys are understood.
func (g *grouping) findKeys() bool {
	node := g.sel.Node
	g.keyItems, g.columns = make([]bool, len(node.Items)), keyColumns{}
	var wholeKeys []*syntax.Ident
	noteKey := func(key syntax.Expr) {
		if name, isName := key.(*syntax.Name); isName {
			wholeKeys = append(wholeKeys, &name.Parts[0])
		} else {
			g.computed = append(g.computed, key)
		}
	}
	for key := range groupKeys(node.GroupBy) {
		if !g.addKey(key) {
			return false
		}
		if _, isLiteral := key.(*syntax.Literal); !isLiteral {
			noteKey(key)
		}
	}
	for i, isKey := range g.keyItems {
		if isKey {
			noteKey(node.Items[i].Expr)
		}
	}
	isWhole := setOf(wholeKeys)
	for i := range g.uses {
		use := &g.uses[i]
		if use.Select != node && use.Owner != node || use.Clause != dialect.InGroupBy && !g.inKeyItem(use) {
			continue
		}
		item, readsAlias := use.Alias()
		switch {
		case readsAlias && (use.Clause != dialect.InGroupBy || !isWhole(&use.Parts[0]) || item.Position() >= len(g.keyItems)):
			return false // The key is written in terms of other items.
		case use.Table != nil && use.Owner == nil:
			return false // It is a table's whole row.
		}
		g.columns.add(use.Column.Name(), keyColumn{use.Table, isWhole(&use.Parts[0]) && use.Fields == 0})
	}
	return true
}

// setOf tests for members, and builds a map only for a long list.
func setOf[T comparable](members []T) func(T) bool {
	if len(members) <= fewNames {
		return func(x T) bool { return slices.Contains(members, x) }
	}
	set := make(map[T]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return func(x T) bool { return set[x] }
}

// addKey notes the items that a key names, and reports whether the key is understood.
func (g *grouping) addKey(key syntax.Expr) bool {
	if g.info.HasHole(key) {
		return false
	}
	output := g.sel.Output()
	if position, isPosition := positionOf(key); isPosition {
		if position < 1 || position > output.Len() || !output.Closed() || g.info.Dialect.Structure.NoGroupPositions {
			return false
		}
		if item, isItem := g.sel.ItemAt(position - 1); isItem {
			g.keyItems[item.Position()] = true
		} else {
			g.columns.add(output.Column(position-1).Name(), keyColumn{output.Table(position - 1), true})
		}
		return true
	}
	switch key := key.(type) {
	case *syntax.Name:
		// Where a column and an alias share a name, some engines take whichever is valid.
		names, last := g.info.Dialect.Names, len(key.Parts)-1
		mayBeAlias := last == 0 || last == 1 && names.AliasQualifier && strings.EqualFold(key.Parts[0].Name, "alias")
		if mayBeAlias && names.AliasesIn&dialect.InGroupBy != 0 {
			for _, item := range g.sel.ItemsNamed(key.Parts[last].Name) {
				if item.Position() < len(g.keyItems) {
					g.keyItems[item.Position()] = true
				}
			}
		}
	case *syntax.Star, *syntax.Query:
		return false
	}
	// A misspelt key may be meant for any column.
	return !g.info.Reported(diag.UnknownColumn, key) && !g.info.Reported(diag.UnknownTable, key)
}

func (g *grouping) inKeyItem(use *bind.Use) bool {
	return use.Select == g.sel.Node && use.Clause == dialect.InSelect && int(use.Item) < len(g.keyItems) && g.keyItems[use.Item]
}
