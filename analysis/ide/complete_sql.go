package ide

import (
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/project"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// probe stands in for the word being typed, so that the text around it parses as it will when the word is whole.
const probe = "runnel_probe"

var sqlWords = []string{
	"select", "distinct", "from", "where", "group by", "having", "qualify", "order by", "limit", "with", "as", "join",
	"left join", "inner join", "full join", "cross join", "on", "using", "union all", "case", "when", "then", "else", "end",
	"and", "or", "not", "in", "between", "like", "is null", "is not null", "null", "true", "false", "over", "partition by",
}

func (c *completer) completeSQL() {
	q, scope := c.scope()
	c.expects = expectedAtProbe(q)
	switch previous := strings.ToLower(c.back(1)); {
	case previous == ".":
		c.offerQualified(q, scope, strings.Split(dottedName(c.before[:len(c.before)-1]), "."))
	case previous == "as":
	case previous == "join", previous == "from" && !strings.EqualFold(c.back(2), "distinct") && c.function(c.call().callee) == nil:
		c.offerTables(scope)
	default:
		c.offerScope(q, scope)
		for _, word := range sqlWords {
			c.offer(keywordLike(word, c.template.Text), KeywordKind, nil)
		}
		c.offerFunctions()
	}
}

// scope binds the template with the probe at the cursor. In a branch that no build takes, it uses the place before the branch.
func (c *cursor) scope() (*query, bind.Scope) {
	if c.node == nil {
		return nil, bind.Scope{}
	}
	word := wordAt(c.template.Text, c.at)
	after := c.template.Text[word.End:]
	if c.at < int(word.End) && c.typed() == "" {
		after = " " + c.template.Text[c.at:]
	}
	probed := text.Excerpt{File: c.file.Path, Text: c.template.Text[:word.Start] + probe + after}
	queries := c.wrap(c.node, compile.InspectText(c.ctx, c.Snapshot, c.node, probed))
	for at := int(word.Start); at >= 0 && len(queries) > 0; at = strings.LastIndex(probed.Text[:at], "{%") - 1 {
		for _, q := range queries {
			if offsets := q.Output.Offsets(at); len(offsets) > 0 {
				return q, q.ScopeAt(offsets[0])
			}
		}
	}
	return nil, bind.Scope{}
}

func (c *completer) offerTables(scope bind.Scope) {
	for _, cte := range scope.CTEs {
		c.offer(cte.Name, CTEKind, func(item *Completion) { item.Detail, item.Insert = "CTE", c.dialect.Spell(cte.Name) })
	}
	call := c.Project.Authoring.Call
	c.offerNodes(nil, call)
	for _, name := range c.SortedNames(project.Source) {
		c.offer(name, NodeKind, func(item *Completion) { c.fillNode(item, c.Named(project.Source, name)[0], call) })
	}
}

// offerScope offers every column in scope, with its table's name where two tables have it.
func (c *completer) offerScope(q *query, scope bind.Scope) {
	tables := map[string]int{}
	for _, relation := range scope.Relations {
		for _, column := range relation.Columns {
			tables[strings.ToLower(column.Name)]++
		}
	}
	for _, relation := range scope.Relations {
		for _, column := range relation.Columns {
			c.offer(column.Name, ColumnKind, func(item *Completion) {
				q.fillColumn(item, column, relation.Name)
				if tables[strings.ToLower(column.Name)] > 1 && relation.Name != "" {
					item.Insert = c.dialect.Spell(relation.Name) + "." + item.Insert
				}
			})
		}
	}
	for _, value := range scope.Values {
		if value.Name != probe && tables[strings.ToLower(value.Name)] == 0 {
			c.offer(value.Name, ColumnKind, func(item *Completion) { q.fillColumn(item, value, "") })
		}
	}
	for _, relation := range scope.Relations {
		if relation.Name != "" {
			c.offer(relation.Name, AliasKind, func(item *Completion) { item.Insert = c.dialect.Spell(relation.Name) })
		}
	}
}

// offerQualified offers what follows a dotted name: a table's columns, or a struct's fields.
func (c *completer) offerQualified(q *query, scope bind.Scope, parts []string) {
	named := func(name string) bool { return strings.EqualFold(name, strings.Trim(parts[0], "\"`")) }
	var columns []*bind.Symbol
	for _, relation := range scope.Relations {
		columns = append(columns, relation.Columns...)
	}
	if at := slices.IndexFunc(scope.Relations, func(r *bind.Relation) bool { return named(r.Name) }); at >= 0 {
		if columns, parts = scope.Relations[at].Columns, parts[1:]; len(parts) == 0 {
			for _, column := range columns {
				c.offer(column.Name, ColumnKind, func(item *Completion) { q.fillColumn(item, column, "") })
			}
			return
		}
	}
	if at := slices.IndexFunc(columns, func(column *bind.Symbol) bool { return named(column.Name) }); at >= 0 {
		c.offerFields(columns[at].Type, parts[1:])
	}
}

func (c *completer) offerFields(of types.Type, path []string) {
	for _, name := range path {
		of, _ = of.Field(name)
	}
	for field := range of.Fields() {
		c.offer(field.Name, ColumnKind, func(item *Completion) {
			item.typ = field.Type
			item.Detail, item.Insert = field.Type.Spell(c.dialect.Types), c.dialect.Spell(field.Name)
		})
	}
}

func (q *query) fillColumn(item *Completion, column *bind.Symbol, table string) {
	root := column.Roots()[0]
	item.Insert, item.Detail = q.spell(column), joinNonEmpty(" · ", column.Type.Spell(q.view.dialect.Types), table)
	item.typ = column.Type
	item.Documentation = prose(q.view.columnDescription(q.view.Node(root.Node), root.Name))
}

// spell writes a column's name, in quotes if it was given in quotes and the engine would fold it into another.
func (q *query) spell(column *bind.Symbol) string {
	d, root := q.view.dialect, column.Roots()[0]
	_, exact := q.unquoted(root.Span)
	if node := q.view.Node(root.Node); node != nil {
		index := columnIndex(node, root.Name)
		exact = index >= 0 && node.Signature.Columns[index].Exact
	}
	if exact && d.Key(column.Name, true) != d.Key(column.Name, false) {
		return d.QuoteIdent(column.Name)
	}
	return d.Spell(column.Name)
}
