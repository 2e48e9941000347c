package ide

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/reader/setup"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// Fold is a run of lines, from 0, that an editor may hide all but the first of.
type Fold struct {
	First, Last int
	Comment     bool
}

// Folds lists a file's blocks: SQL brackets, Jinja blocks and tags, comments, and YAML entries.
func (v *View) Folds(path string) []Fold {
	file := v.File(path)
	if file == nil {
		return nil
	}
	f := folder{lines: file.Lines()}
	eachValue(v.yamlOf(file), func(n *yamldoc.Node) {
		for key, value := range n.Entries {
			f.add(key.Span.Cover(value.Location().Span), false, false)
		}
		if n.Is(yamldoc.List) {
			for _, item := range n.Items() {
				f.add(item.Location().Span, false, false)
			}
		}
	})
	if !setup.IsYAML(path) && file.Head == nil {
		f.foldJinja(v)
	}
	slices.SortFunc(f.folds, func(a, b Fold) int { return cmp.Or(a.First-b.First, b.Last-a.Last) })
	return slices.CompactFunc(f.folds, func(a, b Fold) bool { return a.First == b.First })
}

type folder struct {
	lines *text.Lines
	folds []Fold
}

// add leaves the last line in view when it closes the block.
func (f *folder) add(span text.Span, closed, comment bool) {
	end := int(span.Start) + len(strings.TrimRight(span.In(f.lines.Content()), " \r\n"))
	first, last := f.lines.Position(int(span.Start), text.Bytes).Line, f.lines.Position(end, text.Bytes).Line
	if closed {
		last--
	}
	if last > first {
		f.folds = append(f.folds, Fold{first, last, comment})
	}
}

func (f *folder) foldJinja(v *View) {
	content := f.lines.Content()
	jinja.Walk(jinja.Parse("", content).Body, func(n jinja.Node) bool {
		_, isStatement := n.(jinja.Stmt)
		if _, isText := n.(*jinja.Text); isStatement && !isText {
			f.add(n.Span(), true, false)
		}
		return isStatement
	})
	tokens := jinja.Lex(content)
	for _, token := range tokens {
		if token.Kind == jinja.TokenComment {
			f.add(token.Span, false, true)
		}
	}
	var open []int32
	literal := literalText(content, tokens)
	for token := range syntax.Lex(literal, v.dialect.Grammar) {
		switch written := token.Span.In(literal); {
		case token.Kind == syntax.TokenComment:
			f.add(text.Span(token.Span), false, true)
		case written == "(":
			open = append(open, token.Span.Start)
		case written == ")" && len(open) > 0:
			f.add(text.Span{Start: open[len(open)-1], End: token.Span.End}, true, false)
			open = open[:len(open)-1]
		}
	}
}

// literalText is a template with its tags blanked out, so that it lexes as SQL. A word stands for what each tag writes.
func literalText(source string, tokens []jinja.Token) string {
	literal := []byte(strings.Repeat(" ", len(source)))
	for _, token := range tokens {
		switch token.Kind {
		case jinja.TokenText:
			copy(literal[token.Span.Start:], token.Span.In(source))
		case jinja.TokenPrintClose:
			literal[token.Span.End-1] = '_'
		}
	}
	for i := range literal {
		if source[i] == '\n' {
			literal[i] = '\n'
		}
	}
	return string(literal)
}
