package syntax

func (w *printer) query(q *Query) {
	w.wordsIf(q.With != nil || q.Scalars != nil, "with")
	w.wordsIf(q.Recursive, "recursive")
	commas(w, q.Scalars, func(scalar **Named) { w.node(*scalar) })
	if q.With != nil && q.Scalars != nil {
		w.after(",")
	}
	commas(w, q.With, func(cte **CTE) { w.node(*cte) })
	w.node(q.Body)
	w.orderBy(q.OrderBy, q.Directions)
	for i := range q.Limits {
		w.node(&q.Limits[i])
	}
	for _, pipe := range q.Pipes {
		w.node(pipe)
	}
}

// queryPart writes the nodes that only a query holds. A Pipe has no usual form: it always has a Spelling.
func (w *printer) queryPart(node Node) {
	switch n := node.(type) {
	case *Script:
		for i, statement := range n.Statements {
			if i > 0 {
				w.after(";")
			}
			w.node(statement)
		}
	case *CTE:
		w.ident(n.Name)
		w.columnList(n.Columns)
		w.words("as", n.Materialized)
		w.node(n.Query)
	case *Select:
		w.selectBody(n)
	case *Item:
		w.item(n)
	case *Join:
		w.join(n)
	case *Limit:
		w.limit(n)
	case *SetOp:
		for i := range n.Arms {
			w.node(&n.Arms[i])
		}
	case *Arm:
		w.words(n.Op)
		w.wordsIf(n.All, "all")
		w.wordsIf(n.Distinct, "distinct")
		w.wordsIf(n.ByName, "by name")
		w.node(n.Body)
	case *Values:
		w.words("values")
		commas(w, n.Rows, func(row *[]Expr) { inBrackets(w, w.exprs, *row) })
	case *AllRows:
		w.wordsIf(n.Keyword, "table")
		w.node(n.Table)
	}
}

func (w *printer) selectBody(s *Select) {
	if s.FromFirst {
		w.from(s.From)
	}
	if !s.ImpliedStar {
		w.selectList(s)
	}
	if !s.FromFirst {
		w.from(s.From)
	}
	w.clause("where", s.Where)
	w.wordsIf(s.Grouped, "group by")
	w.wordsIf(s.GroupByAll, "all")
	w.exprs(s.GroupBy)
	w.wordsIf(s.GroupWith != "", "with", s.GroupWith)
	w.clause("having", s.Having)
	w.wordsIf(s.Windows != nil, "window")
	commas(w, s.Windows, func(window **Window) {
		w.ident((*window).Name)
		w.clause("as", *window)
	})
	w.clause("qualify", s.Qualify)
}

func (w *printer) selectList(s *Select) {
	w.words("select")
	w.wordsIf(s.Distinct, "distinct")
	if s.DistinctOn != nil {
		w.words("on")
		inBrackets(w, w.exprs, s.DistinctOn)
	}
	if s.Top != nil {
		w.node(s.Top)
	}
	w.wordsIf(s.AsStruct, "as struct")
	w.wordsIf(s.AsValue, "as value")
	w.items(s.Items)
	if s.TrailingComma {
		w.after(",")
	}
}

func (w *printer) item(item *Item) {
	switch item.Style {
	case AliasEquals:
		w.ident(item.Alias)
		w.clause("=", item.Expr)
	case AliasColon:
		w.ident(item.Alias)
		w.after(":")
		w.node(item.Expr)
	default:
		w.node(item.Expr)
		w.wordsIf(item.Style == AliasAs && (item.Alias.isWritten() || item.Aliases != nil), "as")
		w.ident(item.Alias)
		w.columnList(item.Aliases)
	}
}

func (id *Ident) isWritten() bool { return id.Name != "" || id.Quoted }

func (w *printer) orderBy(keys []Expr, directions []Direction) {
	w.wordsIf(keys != nil, "order by")
	for i, key := range keys {
		if i > 0 {
			w.after(",")
		}
		w.node(key)
		if i < len(directions) {
			w.words([...]string{Ascending: "asc", Descending: "desc"}[directions[i].Order])
			w.words([...]string{NullsFirst: "nulls first", NullsLast: "nulls last"}[directions[i].Nulls])
		}
	}
}

func (w *printer) limit(limit *Limit) {
	w.words([...]string{LimitRows: "limit", LimitOffset: "offset", LimitFetch: "fetch first", LimitTop: "top"}[limit.Kind])
	if limit.Skip != nil {
		w.node(limit.Skip)
		w.after(",")
	}
	w.node(limit.Count)
	w.wordsIf(limit.Count == nil && limit.Kind == LimitRows, "all")
	w.wordsIf(limit.Percent, "percent")
	w.wordsIf(limit.Kind == LimitFetch, "rows")
	w.wordsIf(limit.Kind == LimitFetch && !limit.WithTies, "only")
	w.wordsIf(limit.WithTies, "with ties")
}

func (w *printer) from(joins []Join) {
	w.wordsIf(joins != nil, "from")
	w.joins(joins)
}

func (w *printer) joins(joins []Join) {
	for i := range joins {
		if i > 0 && joins[i].Kind == JoinComma {
			w.after(",")
		}
		w.node(&joins[i])
	}
}

func (w *printer) join(join *Join) {
	w.words(join.words()...)
	w.node(join.Table)
	w.clause("on", join.On)
	w.wordsIf(join.Using != nil, "using")
	w.columnList(join.Using)
}

// table writes a table in its usual form. A Match has none: it always has a Spelling.
func (w *printer) table(table Table) {
	switch t := table.(type) {
	case *TableName:
		w.dotted(t.Parts...)
	case *Derived:
		w.wordsIf(t.Lateral, "lateral")
		w.node(t.Query)
	case *TableFunc:
		w.wordsIf(t.Lateral, "lateral")
		w.node(t.Expr)
		w.wordsIf(t.Ordinality, "with ordinality")
	case *Nested:
		inBrackets(w, w.joins, t.From)
	case *Pivot:
		w.node(t.Source)
		w.wordsIf(!t.Unpivot, "pivot")
		w.wordsIf(t.Unpivot, "unpivot")
		inBrackets(w, w.pivot, t)
	}
	w.alias(aliasOf(table))
}

func (w *printer) alias(alias *Alias) {
	w.wordsIf(alias.Name.isWritten() && !alias.Bare, "as")
	w.ident(alias.Name)
	if alias.Columns == nil {
		return
	}
	w.before("(")
	for i, column := range alias.Columns {
		if i > 0 {
			w.after(",")
		}
		w.ident(column)
		if alias.Types != nil {
			w.node(alias.Types[i])
		}
	}
	w.after(")")
}

func (w *printer) pivot(pivot *Pivot) {
	w.items(pivot.Aggregates)
	oneOrBracketed(w, w.idents, pivot.Values)
	w.words("for")
	oneOrBracketed(w, w.idents, pivot.Names)
	for _, on := range pivot.On {
		oneOrBracketed(w, w.exprs, on.Keys)
		w.words("in")
		inBrackets(w, w.items, on.In)
	}
}

func oneOrBracketed[T any](w *printer, write func([]T), list []T) {
	if len(list) > 1 {
		inBrackets(w, write, list)
	} else {
		write(list)
	}
}
