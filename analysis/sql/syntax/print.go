package syntax

import "strings"

// Print writes a tree as SQL, with its comments. For a tree as it was parsed, that gives the tokens of the text again,
// with keywords in lower case and on one line, unless an error was mended or a limit passed. Comments are placed by their
// count of tokens, so in a tree that was edited they may shift.
func Print(tree *Tree) string {
	code := PrintNode(&tree.Script)
	var out strings.Builder
	l, copied, count := newLexer(code, tree.reading), 0, 0
	for _, comment := range tree.Comments {
		for ; count < comment.After; count++ {
			l.next()
		}
		out.WriteString(code[copied:l.pos])
		copied = l.pos
		if comment.StartsLine && out.Len() > 0 {
			out.WriteByte('\n')
		} else if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(comment.Text)
		if !strings.HasPrefix(comment.Text, "/*") {
			out.WriteByte('\n')
		}
	}
	out.WriteString(code[copied:])
	return out.String()
}

// PrintNode writes one node as SQL, without comments.
func PrintNode(node Node) string {
	var w printer
	w.node(node)
	return w.out.String()
}

type printer struct {
	out strings.Builder
	// gap goes before the next token.
	gap string
}

// words writes each word that is not empty, with a space before it.
func (w *printer) words(words ...string) {
	for _, word := range words {
		if word != "" {
			w.out.WriteString(w.gap)
			w.out.WriteString(word)
			w.gap = " "
		}
	}
}

func (w *printer) wordsIf(written bool, words ...string) {
	if written {
		w.words(words...)
	}
}

// after writes a symbol that touches the token before it, before one that touches the next, and between does both.
func (w *printer) after(symbol string) {
	w.gap = ""
	w.words(symbol)
}

func (w *printer) before(symbol string) {
	w.words(symbol)
	w.gap = ""
}

func (w *printer) between(symbol string) {
	w.after(symbol)
	w.gap = ""
}

func (w *printer) node(node Node) {
	if node == nil {
		return
	}
	parens := node.place().Parens
	for range parens {
		w.before("(")
	}
	w.bare(node)
	for range parens {
		w.after(")")
	}
}

// clause writes a node with the words before it, if it is there.
func (w *printer) clause(words string, node Node) {
	if node != nil {
		w.words(words)
		w.node(node)
	}
}

// bare writes a node less the brackets around it.
func (w *printer) bare(node Node) {
	if spelling := node.place().Spelling; spelling != nil {
		w.spelled(node, spelling)
		return
	}
	switch n := node.(type) {
	case *Query:
		w.query(n)
	case Expr:
		w.expr(n)
	case Table:
		w.table(n)
	case *Type:
		w.typeName(n)
	case *Window:
		w.window(n)
	default:
		w.queryPart(n)
	}
}

func (w *printer) spelled(node Node, spelling *Spelling) {
	children := fieldChildren(node)
	for i, part := range spelling.Parts {
		if i > 0 {
			w.gap = part.Gap
		}
		switch {
		case part.Extra != nil:
			w.bare(part.Extra)
		case 0 < part.Child && part.Child <= len(children):
			w.bare(children[part.Child-1])
		default:
			w.words(part.Word)
		}
	}
}

// commas writes a list with commas between its items.
func commas[T any](w *printer, list []T, write func(*T)) {
	for i := range list {
		if i > 0 {
			w.after(",")
		}
		write(&list[i])
	}
}

func (w *printer) exprs(list []Expr) { commas(w, list, func(e *Expr) { w.node(*e) }) }

func (w *printer) items(list []Item) { commas(w, list, func(item *Item) { w.node(item) }) }

func (w *printer) idents(list []Ident) { commas(w, list, func(id *Ident) { w.ident(*id) }) }

// inBrackets writes round brackets around what write writes.
func inBrackets[T any](w *printer, write func(T), content T) {
	w.before("(")
	write(content)
	w.after(")")
}

// columnList writes names in brackets, if there are any.
func (w *printer) columnList(list []Ident) {
	if list != nil {
		inBrackets(w, w.idents, list)
	}
}

func (w *printer) ident(id Ident) { w.dotted(id) }

// dotted writes the parts of a name.
func (w *printer) dotted(parts ...Ident) {
	var name strings.Builder
	for i, part := range parts {
		opener := `"`
		if part.Quote != 0 {
			opener = string(rune(part.Quote))
		}
		closer := closerOf(opener)
		if i > 0 {
			name.WriteByte('.')
		}
		if !part.Quoted {
			name.WriteString(part.Name)
			continue
		}
		if i == 0 || !parts[i-1].SharesQuotes {
			name.WriteString(opener)
		}
		name.WriteString(strings.ReplaceAll(part.Name, closer, closer+closer))
		if !part.SharesQuotes {
			name.WriteString(closer)
		}
	}
	w.words(name.String())
}
