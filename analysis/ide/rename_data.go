package ide

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// checkNameAsData refuses where a query matches columns by name, or turns their names into fields or values.
func (r columnRename) checkNameAsData(q *query) error {
	c := &dataCheck{columnRename: r, q: q, keywords: map[syntax.Node]bool{}}
	for _, column := range q.columns() {
		if some, all := r.follows(q, column); some && !all {
			c.refuse(column.Span, "it is matched by name with a column of another table")
		}
	}
	// The tree lacks text that the parser skipped, and all statements but one.
	if rendered := q.Output.SQL; q.Tree.Recovered || q.Tree.NotQuery || len(syntax.Split(rendered, r.dialect.Grammar)) > 1 {
		for token := range syntax.Lex(rendered, r.dialect.Grammar) {
			if name, _ := q.unquoted(token.Span); token.Kind == syntax.TokenWord || token.Kind == syntax.TokenQuotedName {
				c.checkResolved(syntax.Ident{Name: name.In(rendered), Span: token.Span})
			}
		}
	}
	syntax.Walk(q.Tree.Query, c.visit)
	return c.err
}

type dataCheck struct {
	columnRename
	q *query
	// keywords are the arguments that are no value, such as a date part or the * of count(*).
	keywords map[syntax.Node]bool
	err      error
}

func (c *dataCheck) refuse(span text.RenderedSpan, reason string) {
	c.err = cmp.Or(c.err, c.obstacle(c.q.locate(span), "%s", reason))
}

func (c *dataCheck) visit(n syntax.Node) bool {
	if c.keywords[n] {
		return false
	}
	switch n := n.(type) {
	case *syntax.Name:
		c.checkName(n)
	case *syntax.Select:
		if slices.ContainsFunc(n.From, func(j syntax.Join) bool { return j.Natural }) {
			c.refuse(n.Span, "a NATURAL JOIN matches columns by name")
		}
		if n.AsStruct && c.selectsColumn(n) {
			c.refuse(n.Span, "its name becomes a struct's field")
		}
	case *syntax.Query:
		if selected, isSelect := n.Body.(*syntax.Select); isSelect && n.Serialized && c.selectsColumn(selected) {
			c.refuse(n.Span, "its name becomes a key of JSON or XML")
		}
	case *syntax.Pivot:
		if n.Unpivot && hasMention(n.Span.In(c.q.Output.SQL), c.name) {
			c.refuse(n.Span, "UNPIVOT turns its name into a value")
		}
	case *syntax.Star:
		if n.Dynamic {
			c.refuse(n.Span, "columns are picked by a pattern")
		}
	case *syntax.Call:
		c.checkCall(n)
	}
	return c.err == nil
}

func (c *dataCheck) checkResolved(part syntax.Ident) {
	if _, resolved := c.q.At(int(part.Span.Start)); !resolved && strings.EqualFold(part.Name, c.name) {
		c.refuse(part.Span, "it isn't certain what the name means")
	}
}

// checkName passes over what follows a column: no field is named after ours, as every way to make one is refused.
func (c *dataCheck) checkName(name *syntax.Name) {
	for _, part := range name.Parts {
		c.checkResolved(part)
		if o, found := c.q.At(int(part.Span.Start)); found && o.Symbol.Kind == bind.ColumnSymbol && strings.EqualFold(o.Symbol.Name, part.Name) {
			return
		}
	}
	if c.inRow(name.Span, name.Parts[len(name.Parts)-1].Name) {
		c.refuse(name.Span, "the whole row is used as a value, in which its name is a key")
	}
}

func (c *dataCheck) checkCall(call *syntax.Call) {
	function, info := strings.ToLower(call.Func.Name), c.q.Result.Info
	for _, arg := range call.Args {
		switch arg := arg.(type) {
		case *syntax.Star:
			table := ""
			if len(arg.Qualifier) > 0 {
				table = arg.Qualifier[len(arg.Qualifier)-1].Name
			}
			if function != "count" && c.inRow(arg.Span, table) {
				c.refuse(arg.Span, "the whole row is used as a value, in which its name is a key")
			}
		case *syntax.Name:
			c.keywords[arg] = info.ExprOf(call) != nil && info.ExprOf(arg) == nil
			if o, found := c.q.At(int(arg.Span.End)); found && slices.Contains(namingFunctions, function) && c.isFollowed(o.Symbol) {
				c.refuse(call.Span, "its name becomes a struct's field")
			}
		}
	}
}

// namingFunctions name a field, a key or an element after each argument that is a column.
var namingFunctions = []string{"struct", "struct_pack", "struct_insert", "xmlforest", "xmlattributes"}

func (c *dataCheck) isFollowed(column *bind.Symbol) bool {
	some, _ := c.follows(c.q, column)
	return some
}

// inRow reports whether a table in sight at a place has the column. For no name, any table may.
func (c *dataCheck) inRow(at text.RenderedSpan, table string) bool {
	return slices.ContainsFunc(c.q.ScopeAt(int(at.Start)).Relations, func(relation *bind.Relation) bool {
		return (table == "" || strings.EqualFold(relation.Name, table)) && slices.ContainsFunc(relation.Columns, c.isFollowed)
	})
}

// selectsColumn reports whether a select gives out the column under its name.
func (c *dataCheck) selectsColumn(selected *syntax.Select) bool {
	return slices.ContainsFunc(selected.Items, func(item syntax.Item) bool {
		if o, found := c.q.At(int(item.Span.End)); found && o.Role != bind.Uses && c.isFollowed(o.Symbol) {
			return true
		}
		return slices.ContainsFunc(c.q.Stars, func(star bind.Star) bool {
			return item.Span.Contains(star.Span) && slices.ContainsFunc(star.Columns, c.isFollowed)
		})
	})
}

// isDatePart reports whether a name that was bound as a column is a date part in each dialect that has the function.
// It can be only where the project's dialect isn't known, and is an error if the dialects disagree.
func (q *query) isDatePart(o bind.Occurrence) (bool, error) {
	if !q.view.dialect.IsUnion() || !bind.IsDatePart(o.Symbol.Name) {
		return false, nil
	}
	readings := map[bool]bool{}
	for _, call := range q.Result.Info.Calls {
		position := slices.IndexFunc(call.Node.Args, func(arg syntax.Expr) bool { return arg.Extent() == o.Span })
		for _, d := range dialects.All {
			if function := d.Functions.Find(call.Node.Func.Name); function != nil && position >= 0 {
				readings[function.WordingAt(position, len(call.Node.Args)).Part] = true
			}
		}
	}
	if readings[true] && readings[false] {
		return false, q.view.obstacle(q.locate(o.Span), "the name is a date part in some dialects and a column in others: set the dialect")
	}
	return readings[true], nil
}
