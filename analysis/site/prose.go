package site

import (
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// prose is a description. dbt's are Markdown, in which we read no HTML: a tag shows as it is written.
type prose struct {
	Text string `json:"text"`
	// HTML is "" when the text has no markup.
	HTML string `json:"html,omitzero"`
}

// maxMarkdown bounds the time that one description takes. A longer one is shown as plain text.
const maxMarkdown = 100_000

func newProse(text string) prose {
	if !strings.ContainsAny(text, "\n*`[#\\&") && !strings.Contains(" "+text, " _") || len(text) > maxMarkdown {
		return prose{Text: text}
	}
	var rendered strings.Builder
	_ = markdown().Convert([]byte(text), &rendered) // Only the writer could fail.
	return prose{text, rendered.String()}
}

var markdown = sync.OnceValue(func() goldmark.Markdown {
	readsHTML := func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
	}
	m := &markup{}
	m.Markdown = goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), readsHTML)...),
			parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), readsHTML)...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(m, 0))),
	)
	return m
})

// markup renders links and paragraphs in the place of the library.
type markup struct{ goldmark.Markdown }

func (m *markup) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindParagraph, m.paragraph)
	for _, kind := range []ast.NodeKind{ast.KindLink, ast.KindImage, ast.KindAutoLink} {
		r.Register(kind, renderLink)
	}
}

// renderLink makes a link only of what leads to the web or to mail. An image becomes one, so that a page loads nothing.
func renderLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	var destination, label string
	switch node := node.(type) {
	case *ast.Link:
		destination = string(node.Destination)
	case *ast.Image:
		if destination = string(node.Destination); !node.HasChildren() {
			label = destination
		}
	case *ast.AutoLink:
		destination, label = string(node.URL(source)), string(node.Label(source))
	}
	open, end := "", ""
	if address, err := url.Parse(destination); err == nil && slices.Contains([]string{"http", "https", "mailto"}, address.Scheme) {
		open, end = `<a rel="noreferrer" href="`+html.EscapeString(destination)+`">`, "</a>"
	}
	written := end
	if entering {
		written = open + html.EscapeString(label)
	}
	_, err := w.WriteString(written)
	return ast.WalkContinue, err
}
