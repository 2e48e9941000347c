package syntax

// Walk calls visit for node and then, unless visit returns false, walks its children. A nil node is skipped.
func Walk(node Node, visit func(Node) bool) {
	w := walker{visit: visit}
	w.node(node)
}

// Replace walks a tree as Walk does, but first puts what swap returns in the place of each expression
// that a field holds. One that only a Spelling holds is walked, but not swapped.
func Replace(node Node, visit func(Node) bool, swap func(Expr) Expr) {
	w := walker{visit: visit, swap: swap}
	w.node(node)
}

// fieldChildren lists the children that a node's fields hold.
func fieldChildren(node Node) (children []Node) {
	w := walker{visit: func(child Node) bool {
		children = append(children, child)
		return false
	}}
	w.fields(node)
	return children
}

type walker struct {
	visit func(Node) bool
	swap  func(Expr) Expr
}

func (w *walker) node(node Node) {
	if node == nil || !w.visit(node) {
		return
	}
	w.fields(node)
	for _, part := range node.place().parts() {
		w.node(part.Extra)
	}
}

func (w *walker) expr(place *Expr) {
	if *place == nil {
		return
	}
	if w.swap != nil {
		*place = w.swap(*place)
	}
	w.node(*place)
}

func (w *walker) exprs(lists ...[]Expr) {
	for _, list := range lists {
		for i := range list {
			w.expr(&list[i])
		}
	}
}

func walkAll[N Node](w *walker, nodes []N) {
	for _, node := range nodes {
		w.node(node)
	}
}

// walkValues walks nodes that a list holds by value.
func walkValues[T any, N interface {
	*T
	Node
}](w *walker, nodes []T) {
	for i := range nodes {
		w.node(N(&nodes[i]))
	}
}

func (w *walker) fields(node Node) {
	switch n := node.(type) {
	case *Name, *Literal:
	case *Item:
		w.expr(&n.Expr)
	case *Query:
		walkAll(w, n.With)
		walkAll(w, n.Scalars)
		w.node(n.Body)
		w.modifiers(&n.Modifiers)
		walkAll(w, n.Pipes)
	case Expr:
		w.operands(n)
	case Table:
		w.sources(n)
	case *Select:
		w.clauses(n)
	case *Script:
		walkAll(w, n.Statements)
	case *CTE:
		w.node(n.Query)
	case *SetOp:
		walkValues(w, n.Arms)
	case *Arm:
		w.node(n.Body)
	case *Values:
		w.exprs(n.Rows...)
	case *AllRows:
		w.node(n.Table)
	case *Join:
		w.node(n.Table)
		w.expr(&n.On)
		w.exprs(n.MoreOn)
	case *Limit:
		w.expr(&n.Skip)
		w.expr(&n.Count)
	case *Window:
		w.exprs(n.PartitionBy, n.OrderBy, n.Frame)
	case *Type:
		walkAll(w, n.Elems)
	case *Pipe:
		w.pipe(n)
	}
}

func (w *walker) modifiers(m *Modifiers) {
	w.exprs(m.OrderBy, m.OtherKeys)
	walkValues(w, m.Limits)
}

func (w *walker) clauses(n *Select) {
	w.exprs(n.DistinctOn)
	if n.Top != nil {
		w.node(n.Top)
	}
	walkValues(w, n.Items)
	walkValues(w, n.From)
	w.expr(&n.Where)
	w.exprs(n.MoreWhere, n.ConnectBy, n.GroupBy)
	w.expr(&n.Having)
	walkAll(w, n.Windows)
	w.expr(&n.Qualify)
}

func (w *walker) pipe(n *Pipe) {
	walkValues(w, n.Items)
	walkValues(w, n.Keys)
	walkAll(w, n.Windows)
	w.expr(&n.Where)
	walkValues(w, n.Joins)
	w.node(n.Reshape)
	walkValues(w, n.Arms)
	w.modifiers(&n.Modifiers)
}

func (w *walker) operands(expr Expr) {
	switch n := expr.(type) {
	case *Op:
		w.exprs(n.Args)
		w.expr(&n.Escape)
	case *Call:
		w.exprs(n.Params, n.Args, n.GroupBy, n.OrderBy)
		w.expr(&n.Limit)
		w.expr(&n.Filter)
		if n.Over != nil {
			w.node(n.Over)
		}
	case *Cast:
		w.expr(&n.Expr)
		// An interval's type is its words, which lie on both sides of the amount.
		if n.Type != nil && n.Form != CastInterval {
			w.node(n.Type)
		}
		w.expr(&n.Format)
	case *Case:
		w.expr(&n.Operand)
		for i := range n.When {
			w.expr(&n.When[i])
			w.expr(&n.Then[i])
		}
		w.expr(&n.Else)
	case *Field:
		w.expr(&n.Expr)
	case *Lambda:
		w.expr(&n.Body)
	case *Named:
		w.expr(&n.Expr)
	case *Star:
		w.expr(&n.Of)
		walkAll(w, n.Except)
		walkValues(w, n.Replace)
		walkValues(w, n.Rename)
	case *Comprehension:
		w.expr(&n.Result)
		w.expr(&n.List)
		w.expr(&n.Condition)
	case *Let:
		w.exprs(n.Values)
		w.expr(&n.Result)
	}
}

func (w *walker) sources(table Table) {
	switch n := table.(type) {
	case *Derived:
		w.node(n.Query)
	case *TableFunc:
		w.expr(&n.Expr)
	case *Nested:
		walkValues(w, n.From)
	case *Pivot:
		w.node(n.Source)
		walkValues(w, n.Aggregates)
		for _, on := range n.On {
			w.exprs(on.Keys)
			walkValues(w, on.In)
		}
		w.exprs(n.GroupBy)
	case *Match:
		w.node(n.Source)
		w.exprs(n.PartitionBy, n.OrderBy)
		walkValues(w, n.Measures)
		w.exprs(n.Define)
	}
	if alias := aliasOf(table); alias != nil {
		walkAll(w, alias.Types)
	}
}
