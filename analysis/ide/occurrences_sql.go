package ide

import (
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
)

// query is one build of a node's SQL, bound in detail.
type query struct {
	*bind.Detail
	compile.Variant
	view *View
	node *snapshot.Node
	// exported has the columns that give an output its name.
	exported map[*bind.Symbol]bool
	// echoed keeps what namedAfter has worked out.
	echoed map[*bind.Symbol][]*bind.Symbol
}

// queries has the full build of a node and, if it differs, the incremental one. It is empty for a node with no SQL.
func (v *View) queries(node *snapshot.Node) []*query {
	found, known := v.bound[node]
	if !known && node.Test == nil {
		found = v.wrap(node, compile.Inspect(v.ctx, v.Snapshot, node))
		v.bound[node] = found
	}
	return found
}

func (v *View) wrap(node *snapshot.Node, variants []compile.Variant) []*query {
	var found []*query
	for _, variant := range variants {
		if variant.Result == nil || variant.Result.Detail == nil {
			continue
		}
		q := &query{variant.Result.Detail, variant, v, node, map[*bind.Symbol]bool{}, map[*bind.Symbol][]*bind.Symbol{}}
		for _, output := range q.Outputs {
			for _, root := range output.Roots() {
				q.exported[root] = true
			}
		}
		found = append(found, q)
	}
	return found
}

// fullBuilds has the first query of each node in a SQL file.
func (v *View) fullBuilds(path string) []*query {
	if setup.IsYAML(path) {
		return nil
	}
	var found []*query
	for _, node := range v.NodesIn(path) {
		if queries := v.queries(node); len(queries) > 0 {
			found = append(found, queries[0])
		}
	}
	return found
}

// locate gives the text that wrote span, or the call that did.
func (q *query) locate(span text.RenderedSpan) text.Location {
	at, _ := q.Output.Locate(span)
	return at
}

// locateName is locate without the name's quotes.
func (q *query) locateName(span text.RenderedSpan) (at text.Location, exact, quoted bool) {
	span, quoted = q.unquoted(span)
	at, exact = q.Output.Locate(span)
	return at, exact, quoted
}

func (q *query) unquoted(name text.RenderedSpan) (_ text.RenderedSpan, wasQuoted bool) {
	if name.Len() > 2 && strings.ContainsRune("\"`[", rune(q.Output.SQL[name.Start])) {
		return text.RenderedSpan{Start: name.Start + 1, End: name.End - 1}, true
	}
	return name, false
}

// occurrences lists the query's names, or only those at places that pass a test.
func (q *query) occurrences(keep func(Occurrence) bool) []Occurrence {
	var found []Occurrence
	for _, inSQL := range q.Occurrences {
		o := q.occurrence(inSQL)
		// The name of a table that ref() wrote is the ref's own occurrence.
		if o.Computed && inSQL.Symbol.Kind == bind.TableSymbol || keep != nil && !keep(o) {
			continue
		}
		for _, root := range inSQL.Symbol.Roots() {
			if o.Symbol = q.symbol(root); o.Symbol.Kind != 0 {
				found = append(found, o)
			}
		}
	}
	return found
}

// occurrence leaves Symbol to the caller.
func (q *query) occurrence(inSQL bind.Occurrence) Occurrence {
	at, exact, quoted := q.locateName(inSQL.Span)
	o := Occurrence{Location: at, Role: Uses, Computed: !exact, quoted: quoted, spellsTable: true, query: q, inSQL: inSQL}
	if inSQL.Role == bind.Defines {
		o.Role = Defines
	}
	return o
}

var localKinds = map[bind.SymbolKind]Kind{
	bind.ColumnSymbol: ColumnKind, bind.CTESymbol: CTEKind, bind.AliasSymbol: AliasKind, bind.ParameterSymbol: LocalKind,
}

// symbol is the project's name for something that takes its name from nothing else in the query.
func (q *query) symbol(root *bind.Symbol) Symbol {
	switch isColumn := root.Kind == bind.ColumnSymbol; {
	case isColumn && root.Node != "":
		return ColumnSymbol(root.Node, root.Name)
	case isColumn && (root.Own || q.exported[root]):
		return ColumnSymbol(q.node.ID, root.Name)
	case root.Kind == bind.TableSymbol && root.Own:
		return NodeSymbol(q.node)
	case root.Kind == bind.TableSymbol && q.view.Node(root.Node) != nil:
		return NodeSymbol(q.view.Node(root.Node))
	}
	return Symbol{Kind: localKinds[root.Kind], Name: strings.ToLower(root.Name), At: q.placeOf(root)}
}

// starAt finds the `*` that is written at a place in a file.
func (v *View) starAt(path string, offset int) (*query, *bind.Star) {
	for _, node := range v.nodesNear(path, offset) {
		for _, q := range v.queries(node) {
			for i, star := range q.Stars {
				if at, exact := q.Output.Locate(star.Span); exact && at.Span.Touches(offset) {
					return q, &q.Stars[i]
				}
			}
		}
	}
	return nil, nil
}

// hardCodedAt finds the node, or the table outside the project, that a hard-coded name at a place in a file stands for.
func (v *View) hardCodedAt(path string, offset int) (*snapshot.Node, text.Span) {
	for _, node := range v.nodesNear(path, offset) {
		for _, q := range v.queries(node) {
			for _, table := range q.Tables {
				if at, exact := q.Output.Locate(table.Span); exact && at.Span.Touches(offset) && table.Symbol.HardCoded != "" {
					return v.Origin(table.Symbol.HardCoded), at.Span
				}
			}
		}
	}
	return nil, text.Span{}
}
