// Package jinja parses and evaluates Jinja2 templates as dbt runs them.
//
// Parsing always gives a tree, with errors beside it. Trees never change and may be shared between goroutines.
// Evaluation follows Python's values, and adds one: Unknown, for what only a warehouse could answer.
package jinja

import (
	"runnel/analysis/diag"
	"runnel/analysis/text"
)

// Template is a parsed file, or a part of one. Spans are offsets in Source.
type Template struct {
	File   string
	Source string
	Body   []Stmt
	Errors []diag.Diagnostic
	// onlyLF says that no line of the parsed text ends in CRLF.
	onlyLF bool
}

// Node is a statement or an expression. All nodes are pointers.
type Node interface{ Span() text.Span }

// Stmt is literal text or a tag. Its span runs from its opening delimiter to the end of its last tag.
type Stmt interface {
	Node
	isStmt()
}

// Expr is an expression inside a tag.
type Expr interface {
	Node
	isExpr()
}

type (
	node struct{ span text.Span }
	stmt struct{ node }
	expr struct{ node }
)

// Span is where the node is written.
func (n *node) Span() text.Span { return n.span }
func (*stmt) isStmt()           {}
func (*expr) isExpr()           {}

// Text is written as it stands.
type Text struct{ stmt }

// Print is {{ Value }}.
type Print struct {
	stmt
	Value Expr
}

// Do is {% do Value %}.
type Do struct {
	stmt
	Value Expr
}

// If is {% if %}. An elif is an If that stands alone in Else.
type If struct {
	stmt
	Cond       Expr
	Then, Else []Stmt
}

// For is {% for Target in Iter if Cond recursive %}.
type For struct {
	stmt
	Target, Iter, Cond Expr
	Recursive          bool
	Body, Else         []Stmt
}

// Set is {% set Target = Value %}. Target is a Name, an Attr of a namespace, or a tuple of targets.
type Set struct {
	stmt
	Target, Value Expr
}

// Capture is {% set Target | Filters %}...{% endset %} or, with no Target, {% filter Filters %}...{% endfilter %}.
type Capture struct {
	stmt
	Target Expr
	// Filters have no Value: each takes the result of the one before.
	Filters []*Filter
	Body    []Stmt
}

// With is {% with Target = Value, ... %}.
type With struct {
	stmt
	Bindings []*Set
	Body     []Stmt
}

// Definition is a named block: a macro, or one of dbt's test, data_test, materialization, snapshot and docs.
type Definition struct {
	stmt
	// Kind is the opening tag's word.
	Kind string
	Name *Name
	// Params of a materialization are its options, such as adapter='duckdb'.
	Params []Param
	Body   []Stmt
	// Inner is what stands between the two tags.
	Inner text.Span

	usesVarargs, usesKwargs bool
	broken                  bool
}

// Param is a macro's parameter. Default may be nil.
type Param struct {
	Name    *Name
	Default Expr
}

// CallBlock is {% call(params) Call %}...{% endcall %}. Caller holds the parameters and the body, and has no Name.
type CallBlock struct {
	stmt
	Call   Expr
	Caller *Definition
}

// Jump is {% break %} or {% continue %}.
type Jump struct {
	stmt
	Break bool
}

// BadStmt is a tag that has no meaning where it stands.
type BadStmt struct{ stmt }

// BadExpr stands where an expression is missing.
type BadExpr struct{ expr }

// Name is a variable.
type Name struct {
	expr
	Name string
}

// Literal is a string, a number, a boolean or none.
type Literal struct {
	expr
	Value Value
	// Content is the part between a string's quotes.
	Content text.Span
}

// Sequence is [a, b] or a tuple.
type Sequence struct {
	expr
	Tuple bool
	Items []Expr
}

// DictExpr is {key: value}.
type DictExpr struct {
	expr
	Keys, Values []Expr
}

// Attr is Value.Name. Name is empty while the user has typed only the dot.
type Attr struct {
	expr
	Value    Expr
	Name     string
	NameSpan text.Span
}

// Index is Value[Key].
type Index struct {
	expr
	Value, Key Expr
}

// Slice is Value[Low:High:Step]. Each bound may be nil.
type Slice struct {
	expr
	Value, Low, High, Step Expr
}

// Arg is one argument of a call, a filter or a test.
type Arg struct {
	// Name is a keyword, "*" or "**" for a spread, or empty.
	Name     string
	NameSpan text.Span
	Value    Expr
}

// CallExpr is Func(Args).
type CallExpr struct {
	expr
	Func Expr
	Args []Arg
}

// Filter is Value | Name(Args) or, when IsTest, Value is Name(Args).
type Filter struct {
	expr
	Value    Expr
	Name     string
	NameSpan text.Span
	Args     []Arg
	IsTest   bool
}

// Unary is "not", "-" or "+" before a value. A negated test is a "not" around the test.
type Unary struct {
	expr
	Op    string
	Value Expr
}

// Binary is arithmetic, "~", "and", "or", a comparison, "in" or "not in". In a < b < c, "and" joins two comparisons.
type Binary struct {
	expr
	Op          string
	Left, Right Expr
}

// Conditional is Then if Cond else Else. Else may be nil.
type Conditional struct {
	expr
	Then, Cond, Else Expr
}
