package ide

import (
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// cursor is a place in text that may be half typed. It looks only at the tokens before it, so it needs no tree.
type cursor struct {
	*View
	file *snapshot.File
	// offset is in the file, and word is the word there.
	offset int
	word   text.Span
	// template is the Jinja around the cursor, if any, and at is the cursor's offset in it.
	template text.Excerpt
	at       int
	// node is the one whose SQL the template is, if any.
	node *snapshot.Node
	// before has the words, strings and symbols before the cursor's word: those of its tag, or else those of the SQL.
	before []string
	place  place
}

type place uint8

const (
	outsideTemplates place = iota
	inComment
	inSQLText
	inSQLString
	inJinjaTag
	inJinjaString
)

func (c *cursor) inTag() bool { return c.place == inJinjaTag }
func (c *cursor) inSQL() bool { return c.place == inSQLText }

// inHeader reports whether the cursor is in the part of a model's file that is no template.
func (c *cursor) inHeader() bool {
	nodes := c.Lookup(c.file.Nodes)
	return c.place == outsideTemplates && !setup.IsYAML(c.file.Path) && len(nodes) > 0 && nodes[0].Kind == project.Model && !nodes[0].Python
}

// typed is the part of the word before the cursor.
func (c *cursor) typed() string { return c.file.Lines().Content()[c.word.Start:c.offset] }

// back is the nth token before the cursor's word, from 1, or "".
func (c *cursor) back(n int) string {
	if n > len(c.before) {
		return ""
	}
	return c.before[len(c.before)-n]
}

func (v *View) cursorAt(file *snapshot.File, offset int) *cursor {
	content := file.Lines().Content()
	c := &cursor{View: v, file: file, offset: offset, word: wordAt(content, offset)}
	switch {
	case file.Macros != nil:
		c.template, c.at = text.Excerpt{File: file.Path, Text: content}, offset
	case setup.IsYAML(file.Path):
		// YAML with half a tag in it may not parse, so its line alone is read.
		line := text.SpanOf(lineStart(content, offset), lineEnd(content, offset))
		c.template, c.at = text.Cut(file.Path, content, line), offset-int(line.Start)
	default:
		for _, node := range v.Lookup(file.Nodes) {
			if at, within := node.Template.Offset(offset); within && node.Template.File == file.Path && !node.Python {
				c.node, c.template, c.at = node, node.Template, at
			}
		}
		if c.node == nil {
			return c
		}
	}
	c.scan()
	if setup.IsYAML(file.Path) && !c.inTag() && c.place != inJinjaString {
		c.place = outsideTemplates
	}
	return c
}

// scan reads up to the cursor's word. What the last token leaves open says where the cursor is.
func (c *cursor) scan() {
	source := c.template.Text[:wordAt(c.template.Text, c.at).Start]
	tokens := jinja.Lex(source)
	c.place = inSQLText
	for _, token := range tokens {
		switch token.Kind {
		case jinja.TokenEOF, jinja.TokenRawTag:
		case jinja.TokenComment:
			if token.Unclosed {
				c.place = inComment
			}
		case jinja.TokenPrintOpen, jinja.TokenBlockOpen:
			c.place, c.before = inJinjaTag, []string{token.Span.In(source)[:2]}
		case jinja.TokenText:
			// The lexer ends a tag that is never closed, and calls the space after it text.
			if strings.TrimSpace(token.Span.In(source)) != "" {
				c.place = inSQLText
			}
		case jinja.TokenPrintClose, jinja.TokenBlockClose:
			c.place = inSQLText
		default:
			if c.place = inJinjaTag; token.Unclosed {
				c.place = inJinjaString
			} else {
				c.before = append(c.before, token.Span.In(source))
			}
		}
	}
	if c.inSQL() {
		c.scanSQL(literalText(source, tokens))
	}
}

func (c *cursor) scanSQL(source string) {
	c.before = nil
	for token := range syntax.Lex(source, c.dialect.Grammar) {
		written := token.Span.In(source)
		switch {
		case token.Kind == syntax.TokenComment:
			if token.Unclosed || int(token.Span.End) == len(source) && !strings.HasSuffix(written, "*/") && !strings.HasSuffix(written, "\n") {
				c.place = inComment
			}
		case token.Unclosed:
			c.place = inSQLString
		default:
			c.before = append(c.before, written)
		}
	}
}

// openCall is the innermost call whose brackets are open at a cursor.
type openCall struct {
	// callee is its dotted name, or "" when there is no call.
	callee string
	// argument counts the arguments before the cursor's, and keyword is that one's name, if it has one.
	argument int
	keyword  string
}

func (c *cursor) call() openCall {
	var call openCall
	depth := 0
	for i, token := range slices.Backward(c.before) {
		switch {
		case token == ")" || token == "]" || token == "}":
			depth++
		case depth > 0 && (token == "(" || token == "[" || token == "{"):
			depth--
		case depth > 0:
		case token == "(" && i > 0 && isIdentifier(c.before[i-1]):
			call.callee = dottedName(c.before[:i])
			return call
		case token == "(" || token == "[" || token == "{":
			call = openCall{}
		case token == ",":
			call.argument++
		case token == "=" && call.argument == 0 && i > 0 && !c.inSQL():
			call.keyword = c.before[i-1]
		}
	}
	return openCall{}
}

// dottedName is the name, such as a.b, that tokens end with.
func dottedName(tokens []string) string {
	start := len(tokens) - 1
	for start >= 2 && tokens[start-1] == "." {
		start -= 2
	}
	return strings.Join(tokens[max(start, 0):], "")
}
