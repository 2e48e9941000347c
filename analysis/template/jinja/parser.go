package jinja

import (
	"fmt"
	"strings"
	"sync"

	"runnel/analysis/diag"
	"runnel/analysis/text"
)

// MaxNesting bounds the depth of a template's tree: blocks, brackets and chains of operators together.
const MaxNesting = 2000

// maxErrors keeps a file that is not Jinja at all from flooding the editor.
const maxErrors = 50

// Parse parses a whole file.
func Parse(file, source string) *Template {
	return ParseSpan(file, source, text.SpanOf(0, len(source)))
}

// ParseSpan parses a part of a file, such as a snapshot's body. Spans remain offsets in the whole file.
func ParseSpan(file, source string, span text.Span) *Template {
	buffer := tokenBuffers.Get().(*[]Token)
	defer tokenBuffers.Put(buffer)
	*buffer = lexRange((*buffer)[:0], source[:span.End], int(span.Start))
	p := parser{Template: &Template{File: file, Source: source}, tokens: *buffer}
	p.token, p.onlyLF = p.tokens[0], !strings.Contains(span.In(source), "\r")
	p.Body = p.body()
	return p.Template
}

// ParseExpression parses what would stand between {{ and }}, as a template that prints it.
func ParseExpression(file, source string) *Template {
	l := lexer{source: source}
	for l.at = skipSpace(source, 0); l.at < len(source); l.at = skipSpace(source, l.at) {
		l.tagToken(false, "}}")
	}
	l.emit(TokenEOF, l.at)
	p := parser{Template: &Template{File: file, Source: source}, tokens: l.tokens, token: l.tokens[0]}
	value := p.tuple(true)
	if p.token.Kind != TokenEOF {
		p.unexpected("the end of the expression")
	}
	p.Body = []Stmt{&Print{stmt{p.since(0)}, value}}
	return p.Template
}

// HasTags reports whether source holds anything but literal text.
func HasTags(source string) bool { return nextOpener(source, 0) < len(source) }

var tokenBuffers = sync.Pool{New: func() any { return new([]Token) }}

type parser struct {
	*Template
	tokens []Token
	index  int
	token  Token
	// end is where the last token that was consumed ends.
	end   int32
	depth int
	// open lists the blocks that are not closed yet, outermost first.
	open        []string
	definitions []*Definition
	// quiet holds from an error to the end of its tag, so that one cause gives one error.
	quiet   bool
	refused bool
	faults  int
}

func (p *parser) advance() Token {
	token := p.token
	if token.Kind != TokenEOF {
		p.index++
		p.token, p.end = p.tokens[p.index], token.Span.End
	}
	return token
}

func (p *parser) peek() Token { return p.tokens[min(p.index+1, len(p.tokens)-1)] }

func (p *parser) textOf(token Token) string { return token.Span.In(p.Source) }

// word is the current name or operator, or "".
func (p *parser) word() string {
	if p.token.Kind == TokenName || p.token.Kind == TokenOperator {
		return p.textOf(p.token)
	}
	return ""
}

func (p *parser) accept(word string) bool {
	if p.word() != word {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.unexpected("'" + word + "'")
	}
}

func (p *parser) inTag() bool { return p.token.Kind >= TokenName }

func (p *parser) since(start int32) node {
	return node{text.Span{Start: start, End: max(start, p.end)}}
}

func (p *parser) fail(at text.Span, help, format string, args ...any) {
	p.faults++
	if !p.quiet && !p.refused && len(p.Errors) < maxErrors {
		found := diag.Errorf(diag.JinjaSyntax, text.Location{File: p.File, Span: at}, format, args...)
		p.Errors = append(p.Errors, found.WithHelp(help))
	}
	p.quiet = true
}

const plainQuotes = `Strings take plain quotes: ' or ".`

var wordHints = map[string]string{
	"&": "Jinja writes 'and'.", "!": "Jinja writes 'not'.", "=": "To compare, write '=='.",
	"#": "A comment can't stand inside a tag; move it outside.", "}": "A tag ends with '}}' or '%}'.",
	"‘": plainQuotes, "’": plainQuotes, "“": plainQuotes, "”": plainQuotes, "`": plainQuotes,
	"AND": "Jinja's keywords are lower case.", "OR": "Jinja's keywords are lower case.",
}

func (p *parser) unexpected(wanted string) {
	at, found := p.token.Span, fmt.Sprintf("'%s'", p.textOf(p.token))
	help := wordHints[p.textOf(p.token)]
	switch p.token.Kind {
	case TokenString:
		found, help = "a string", "Check for a missing comma or quote."
	case TokenName, TokenNumber:
		if help == "" && strings.Contains(wanted, "','") {
			help = "Check for a missing comma."
		}
	case TokenOperator, TokenInvalid:
	case TokenPrintClose, TokenBlockClose:
		help = "Write " + strings.TrimPrefix(wanted, "',' or ") + " before the tag ends."
	default:
		at, found, help = p.tokens[max(p.index-1, 0)].Span, "no more", "Close the tag."
		if next := p.peek(); p.token.Kind == TokenText && next.Kind == TokenPrintOpen && strings.Trim(p.textOf(p.token), " ") == "" {
			at, found = next.Span, "'{{'"
		} else if p.token.Kind == TokenPrintOpen {
			at, found = p.token.Span, "'{{'"
		}
		if found == "'{{'" {
			help = "Tags don't nest: inside one, write the expression without '{{ }}'."
		}
	}
	p.fail(at, help, "Expected %s, found %s", wanted, found)
}

// deeper counts a level of the tree. Past the limit it gives up on the rest of the file.
func (p *parser) deeper() {
	if p.depth++; p.depth <= MaxNesting || p.refused {
		return
	}
	at := text.Location{File: p.File, Span: p.token.Span}
	p.Errors = append(p.Errors, diag.Errorf(diag.LimitExceeded, at, "Jinja is nested more than %d deep", MaxNesting))
	p.refused = true
	p.faults++
	p.index = len(p.tokens) - 1
	p.token = p.tokens[p.index]
}

// endTag consumes the rest of a tag.
func (p *parser) endTag(closer TokenKind) {
	if closer == TokenBlockClose {
		p.accept(":")
	}
	if p.token.Kind != closer {
		p.unexpected(map[TokenKind]string{TokenPrintClose: "'}}'", TokenBlockClose: "'%}'"}[closer])
		for p.inTag() {
			p.advance()
		}
	}
	if p.token.Kind == closer {
		p.advance()
	}
	p.quiet = false
}

// body parses statements up to a tag that belongs to an open block.
func (p *parser) body() []Stmt {
	p.deeper()
	defer func() { p.depth-- }()
	var body []Stmt
	for p.token.Kind != TokenEOF {
		switch start := p.token.Span.Start; p.token.Kind {
		case TokenText:
			body = append(body, &Text{stmt{node{p.advance().Span}}})
		case TokenPrintOpen:
			p.advance()
			value := p.tuple(true)
			p.endTag(TokenPrintClose)
			body = append(body, &Print{stmt{p.since(start)}, value})
		case TokenBlockOpen:
			if p.endsOpenBlock() {
				return body
			}
			body = append(body, p.statement())
		default:
			p.skipSection()
		}
	}
	return body
}

func (p *parser) skipSection() {
	token := p.advance()
	switch {
	case !token.Unclosed:
	case token.Kind == TokenComment:
		p.fail(text.Span{Start: token.Span.Start, End: token.Span.Start + 2}, "End it with '#}'.", "This comment is never closed")
	default:
		p.fail(token.Span, "Add {% endraw %}.", "This 'raw' is never closed")
	}
	p.quiet = false
}

// tagWord is the word of the block tag that starts at the current token.
func (p *parser) tagWord() string {
	if next := p.peek(); p.token.Kind == TokenBlockOpen && next.Kind == TokenName {
		return p.textOf(next)
	}
	return ""
}

func (p *parser) endsOpenBlock() bool {
	word := p.tagWord()
	closes, isEnd := strings.CutPrefix(word, "end")
	for i := len(p.open) - 1; i >= 0; i-- {
		switch open := p.open[i]; {
		case isEnd && open == closes, word == "elif" && open == "if", word == "else" && (open == "if" || open == "for"):
			return true
		}
	}
	return false
}

// blockBody parses what a block holds.
func (p *parser) blockBody(word string) []Stmt {
	p.open = append(p.open, word)
	body := p.body()
	p.open = p.open[:len(p.open)-1]
	return body
}

// acceptTag consumes the start of {% word.
func (p *parser) acceptTag(word string) bool {
	if p.tagWord() != word {
		return false
	}
	p.advance()
	p.advance()
	return true
}

// closeBlock consumes the end tag of the block that opener began. An error inside the block may be why there is none.
func (p *parser) closeBlock(opener Token, faultsBefore int) {
	word := p.textOf(opener)
	if p.acceptTag("end" + word) {
		if word == "block" && p.token.Kind == TokenName {
			p.advance()
		}
		p.endTag(TokenBlockClose)
	} else if p.faults == faultsBefore {
		p.fail(opener.Span, "Add {% end"+word+" %}.", "This '%s' is never closed", word)
		p.quiet = false
	}
}
