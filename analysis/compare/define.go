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
		if variant.Result == nil || variant.Result.Info == nil {
			continue
		}
		d := newDefiner(s.Project.Dialect, variant)
		defined.whole += d.spell(variant.Tree.Query.Span, false, nil)
		defined.skeleton += d.spell(variant.Tree.Query.Span, true, d.selectLists)
		if i == 0 {
			for _, output := range d.detail.Outputs {
				defined.columns = append(defined.columns, d.symbol(output))
			}
		}
	}
	return defined
}

type definer struct {
	dialect *dialect.Dialect
	sql     string
	detail  *bind.Detail
	// selectLists are in order.
	selectLists []text.RenderedSpan
	symbols     map[*bind.Symbol]string
}

func newDefiner(d *dialect.Dialect, variant compile.Variant) *definer {
	definer := &definer{dialect: d, sql: variant.Output.SQL, detail: variant.Result.Detail, symbols: map[*bind.Symbol]string{}}
	for _, sel := range variant.Result.Info.Selects {
		if items := sel.Node.Items; len(items) > 0 {
			definer.selectLists = append(definer.selectLists, items[0].Span.Cover(items[len(items)-1].Span))
		}
	}
	slices.SortFunc(definer.selectLists, func(a, b text.RenderedSpan) int { return int(a.Start - b.Start) })
	return definer
}

// symbol is a word for how a column is computed. A column that only hands another on has the same word.
func (d *definer) symbol(symbol *bind.Symbol) string {
	if word, known := d.symbols[symbol]; known {
		return word
	}
	// A recursive CTE meets its own column here.
	d.symbols[symbol] = hashWord(string(symbol.Node) + "." + strings.ToLower(symbol.Name))
	var parts []string
	if symbol.Expr != nil {
		parts = append(parts, d.spell(symbol.Expr.Extent(), true, nil))
	}
	for _, part := range symbol.Parts {
		parts = append(parts, d.symbol(part))
	}
	if spelled := strings.Join(parts, ","); isHashWord(spelled) {
		d.symbols[symbol] = spelled
	} else if spelled != "" {
		d.symbols[symbol] = hashWord(spelled)
	}
	return d.symbols[symbol]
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
