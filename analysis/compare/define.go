package compare

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/zeebo/xxh3"

	"runnel/analysis/compile"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// definition is a query without its comments and spacing.
type definition struct {
	// columns has each output's expression, with the expressions of the CTE columns that it reads put in.
	columns []string
	// skeleton is the query without its select lists, with expressions put in likewise. Both cover the incremental form too.
	skeleton, whole string
}

func (d definition) column(index int) string {
	if index < len(d.columns) {
		return d.columns[index]
	}
	return ""
}

func define(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) definition {
	var defined definition
	for i, variant := range compile.Inspect(ctx, s, node) {
		if variant.Tree == nil || variant.Tree.Query == nil || variant.Result == nil {
			continue
		}
		d := newDefiner(s.Project.Dialect, variant)
		defined.whole += d.spell(variant.Tree.Query.Span, false, nil)
		defined.skeleton += d.spell(variant.Tree.Query.Span, true, d.selectLists)
		if i == 0 {
			for _, output := range d.detail.Outputs {
				defined.columns = append(defined.columns, d.symbol(output)+d.replaced(output.Name))
			}
		}
	}
	return defined
}

type definer struct {
	dialect *dialect.Dialect
	sql     string
	detail  *bind.Detail
	// items are by the offset where they end, as the names that they give do. A set operation has one for each arm.
	items map[int32][]syntax.Item
	// replacements are the items of `* REPLACE`, which give no symbols of their own.
	replacements []syntax.Item
	// selectLists are in order.
	selectLists []text.RenderedSpan
	symbols     map[*bind.Symbol]string
}

func newDefiner(d *dialect.Dialect, variant compile.Variant) *definer {
	definer := &definer{dialect: d, sql: variant.Output.SQL, detail: variant.Result.Detail, items: map[int32][]syntax.Item{}, symbols: map[*bind.Symbol]string{}}
	syntax.Walk(variant.Tree.Query, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Select:
			definer.addSelect(node)
		case *syntax.Star:
			definer.replacements = append(definer.replacements, node.Replace...)
		case *syntax.SetOp:
			definer.addArms(node)
		}
		return true
	})
	slices.SortFunc(definer.selectLists, func(a, b text.RenderedSpan) int { return int(a.Start - b.Start) })
	return definer
}

func (d *definer) addSelect(query *syntax.Select) {
	for _, item := range query.Items {
		d.items[item.Span.End] = append(d.items[item.Span.End], item)
	}
	if count := len(query.Items); count > 0 {
		d.selectLists = append(d.selectLists, query.Items[0].Span.Cover(query.Items[count-1].Span))
	}
}

// addArms files the items of later arms under those of the first, which name the columns.
func (d *definer) addArms(operation *syntax.SetOp) {
	first, _ := operation.Arms[0].Body.(*syntax.Select)
	for _, arm := range operation.Arms[1:] {
		if other, _ := arm.Body.(*syntax.Select); first != nil && other != nil && !arm.ByName && len(other.Items) == len(first.Items) {
			for i, item := range first.Items {
				d.items[item.Span.End] = append(d.items[item.Span.End], other.Items[i])
			}
		}
	}
}

// symbol is a word for how a column is computed. A column that only hands another on has the same word.
func (d *definer) symbol(symbol *bind.Symbol) string {
	if word, known := d.symbols[symbol]; known {
		return word
	}
	// A recursive CTE meets its own column here.
	d.symbols[symbol] = hashWord(string(symbol.Node) + "." + strings.ToLower(symbol.Name))
	var parts []string
	if symbol.Kind == bind.ColumnSymbol && symbol.Span.Len() > 0 {
		for _, item := range d.items[symbol.Span.End] {
			if item.Expr != nil {
				parts = append(parts, d.spell(item.Expr.Extent(), true, nil))
			}
		}
	}
	if spelled := strings.Join(parts, ","); isHashWord(spelled) {
		d.symbols[symbol] = spelled
	} else if spelled != "" {
		d.symbols[symbol] = hashWord(spelled)
	}
	return d.symbols[symbol]
}

func (d *definer) replaced(name string) (spelled string) {
	for _, item := range d.replacements {
		if item.Expr != nil && strings.EqualFold(item.Alias.Name, name) {
			spelled += d.spell(item.Expr.Extent(), true, nil)
		}
	}
	return spelled
}

// spell writes a span without the omitted ones. With expand, each column that it reads becomes its word.
func (d *definer) spell(span text.RenderedSpan, expand bool, omitted []text.RenderedSpan) string {
	var out strings.Builder
	at := span.Start
	for _, gap := range omitted {
		if gap.Start >= at {
			d.write(&out, text.RenderedSpan{Start: at, End: gap.Start}, expand)
			at = gap.End
		}
	}
	d.write(&out, text.RenderedSpan{Start: at, End: span.End}, expand)
	return syntax.Compact(out.String(), d.dialect.Grammar)
}

func (d *definer) write(out *strings.Builder, span text.RenderedSpan, expand bool) {
	all := d.detail.Occurrences
	at := span.Start
	for _, name := range all[sort.Search(len(all), func(i int) bool { return all[i].Span.Start >= span.Start }):] {
		if name.Span.End > span.End {
			break
		}
		if name.Span.Start < at {
			continue
		}
		out.WriteString(d.sql[at:name.Span.Start])
		at = name.Span.End
		switch symbol := name.Symbol; {
		case symbol.Kind == bind.ColumnSymbol && expand && name.Role == bind.Passes && len(symbol.NamedAfter) > 0:
			out.WriteString(d.symbol(symbol.NamedAfter[0]))
		case symbol.Kind == bind.ColumnSymbol && expand && name.Role == bind.Uses:
			out.WriteString(d.symbol(symbol))
		case symbol.Kind != bind.ColumnSymbol && expand && strings.HasPrefix(d.sql[at:span.End], "."):
			at++
		case symbol.Kind == bind.TableSymbol && symbol.Node != "":
			out.WriteString(hashWord(string(symbol.Node)))
		default:
			out.WriteString(name.Span.In(d.sql))
		}
	}
	out.WriteString(d.sql[at:span.End] + " ")
}

const hashPrefix = "runnel_"

func hashWord(s string) string { return fmt.Sprintf("%s%016x", hashPrefix, xxh3.HashString(s)) }

func isHashWord(s string) bool {
	return strings.HasPrefix(s, hashPrefix) && len(s) == len(hashPrefix)+16
}
