package syntax

// Walk calls visit for node and then, unless visit returns false, walks its children. A nil node is skipped.
func Walk(node Node, visit func(Node) bool) {
	if node != nil && visit(node) {
		walker(visit).children(node)
	}
}

type walker func(Node) bool

func (w walker) children(node Node) {
	switch n := node.(type) {
	case *Query:
		walkAll(w, n.With)
		walkAll(w, n.Scalars)
		Walk(n.Body, w)
		walkAll(w, n.OrderBy)
		for i := range n.Limits {
			Walk(&n.Limits[i], w)
		}
	case *Limit:
		Walk(n.Skip, w)
		Walk(n.Count, w)
	case *CTE:
		Walk(n.Query, w)
	case *Select:
		walkAll(w, n.DistinctOn)
		if n.Top != nil {
			Walk(n.Top, w)
		}
		w.items(n.Items)
		w.joins(n.From)
		Walk(n.Where, w)
		walkAll(w, n.ConnectBy, n.GroupBy)
		Walk(n.Having, w)
		walkAll(w, n.Windows)
		Walk(n.Qualify, w)
	case *SetOp:
		for i := range n.Arms {
			Walk(n.Arms[i].Body, w)
		}
	case *Values:
		walkAll(w, n.Rows...)
	case *Item:
		Walk(n.Expr, w)
	case *Window:
		walkAll(w, n.PartitionBy, n.OrderBy, n.Frame)
	case Expr:
		w.operands(n)
	case Table:
		w.sources(n)
	}
}

func (w walker) operands(expr Expr) {
	switch n := expr.(type) {
	case *Op:
		walkAll(w, n.Args)
		Walk(n.Escape, w)
	case *Call:
		walkAll(w, n.Params, n.Args, n.OrderBy)
		Walk(n.Filter, w)
		if n.Over != nil {
			Walk(n.Over, w)
		}
	case *Cast:
		Walk(n.Expr, w)
	case *Case:
		Walk(n.Operand, w)
		for i := range n.When {
			Walk(n.When[i], w)
			Walk(n.Then[i], w)
		}
		Walk(n.Else, w)
	case *Field:
		Walk(n.Expr, w)
	case *Lambda:
		Walk(n.Body, w)
	case *Named:
		Walk(n.Expr, w)
	case *Star:
		Walk(n.Of, w)
		walkAll(w, n.Except)
		w.items(n.Replace)
		w.items(n.Rename)
	}
}

func (w walker) sources(table Table) {
	switch n := table.(type) {
	case *Derived:
		Walk(n.Query, w)
	case *TableFunc:
		Walk(n.Expr, w)
	case *Nested:
		w.joins(n.From)
	case *Pivot:
		Walk(n.Source, w)
		w.items(n.Aggregates)
		for _, on := range n.On {
			walkAll(w, on.Keys)
			w.items(on.In)
		}
		walkAll(w, n.GroupBy)
	case *Match:
		Walk(n.Source, w)
		walkAll(w, n.PartitionBy, n.OrderBy)
		w.items(n.Measures)
		walkAll(w, n.Define)
	}
}

func (w walker) items(items []Item) {
	for i := range items {
		Walk(&items[i], w)
	}
}

func (w walker) joins(joins []Join) {
	for i := range joins {
		Walk(joins[i].Table, w)
		Walk(joins[i].On, w)
	}
}

func walkAll[N Node](w walker, lists ...[]N) {
	for _, list := range lists {
		for _, node := range list {
			Walk(node, w)
		}
	}
}
