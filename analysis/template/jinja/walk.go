package jinja

// Walk calls visit for each node of body, parents first, and skips the children of a node for which it returns false.
func Walk(body []Stmt, visit func(Node) bool) { walker(visit).body(body) }

// Inspect is Walk for one node.
func Inspect(node Node, visit func(Node) bool) { walker(visit).node(node) }

// PathAt returns the nodes that a cursor at offset touches, outermost first.
// Where two neighbours meet, it follows the later one.
func (t *Template) PathAt(offset int) []Node {
	var path []Node
	Walk(t.Body, func(n Node) bool {
		if !n.Span().Touches(offset) {
			return false
		}
		for len(path) > 0 && !path[len(path)-1].Span().Contains(n.Span()) {
			path = path[:len(path)-1]
		}
		path = append(path, n)
		return true
	})
	return path
}

// DottedName returns "a.b.c" for an expression of that form, and "" for any other.
func DottedName(e Expr) string {
	switch e := e.(type) {
	case *Name:
		return e.Name
	case *Attr:
		if owner := DottedName(e.Value); owner != "" {
			return owner + "." + e.Name
		}
	}
	return ""
}

type walker func(Node) bool

func (w walker) body(body []Stmt) {
	for _, s := range body {
		w.node(s)
	}
}

func (w walker) exprs(list ...Expr) {
	for _, e := range list {
		if e != nil {
			w.node(e)
		}
	}
}

func (w walker) args(owner Expr, args []Arg) {
	w.exprs(owner)
	for _, arg := range args {
		w.node(arg.Value)
	}
}

func (w walker) node(n Node) {
	if !w(n) {
		return
	}
	switch n := n.(type) {
	case Expr:
		w.operands(n)
	case *Print:
		w.exprs(n.Value)
	case *Do:
		w.exprs(n.Value)
	case *If:
		w.exprs(n.Cond)
		w.body(n.Then)
		w.body(n.Else)
	case *For:
		w.exprs(n.Target, n.Iter, n.Cond)
		w.body(n.Body)
		w.body(n.Else)
	case *Set:
		w.exprs(n.Target, n.Value)
	case *Capture:
		w.exprs(n.Target)
		for _, filter := range n.Filters {
			w.node(filter)
		}
		w.body(n.Body)
	case *With:
		for _, binding := range n.Bindings {
			w.node(binding)
		}
		w.body(n.Body)
	case *Definition:
		if n.Name != nil {
			w.node(n.Name)
		}
		for _, param := range n.Params {
			w.exprs(param.Name, param.Default)
		}
		w.body(n.Body)
	case *CallBlock:
		w.node(n.Caller)
		w.exprs(n.Call)
	}
}

func (w walker) operands(e Expr) {
	switch e := e.(type) {
	case *Sequence:
		w.exprs(e.Items...)
	case *DictExpr:
		for i, key := range e.Keys {
			w.exprs(key, e.Values[i])
		}
	case *Attr:
		w.exprs(e.Value)
	case *Index:
		w.exprs(e.Value, e.Key)
	case *Slice:
		w.exprs(e.Value, e.Low, e.High, e.Step)
	case *CallExpr:
		w.args(e.Func, e.Args)
	case *Filter:
		w.args(e.Value, e.Args)
	case *Unary:
		w.exprs(e.Value)
	case *Binary:
		w.exprs(e.Left, e.Right)
	case *Conditional:
		w.exprs(e.Then, e.Cond, e.Else)
	}
}
