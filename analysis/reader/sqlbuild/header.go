package sqlbuild

import (
	"fmt"
	"regexp"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// headerParser reads headers such as `MODEL (key value, ...);` into nodes. After an error it keeps what it has.
type headerParser struct {
	*yamldoc.Builder
	path, content string
	at, depth     int
	problem       *diag.Diagnostic
}

func newHeaderParser(path, content string) *headerParser {
	return &headerParser{Builder: yamldoc.NewBuilder(path, content), path: path, content: content}
}

var headerEnd = regexp.MustCompile(`\)\s*;`)

// header reads one header, and leaves the parser at what follows it. It returns nil if there is none.
func (p *headerParser) header(keyword string) *yamldoc.Node {
	start := p.at
	if word := p.word(); word.In(p.content) != keyword || !p.accept('(') {
		p.fail(word, "Write "+keyword+" (); at the top, in capitals.", "Expected a %s header", keyword)
		if !strings.EqualFold(word.In(p.content), keyword) || !p.accept('(') {
			p.at = start
			return nil
		}
	}
	entries := p.mapping()
	if p.problem == nil && !p.accept(';') {
		p.fail(text.SpanOf(int(entries.Span.End)-1, int(entries.Span.End)), "", "The header needs a semicolon after its closing bracket")
	} else if p.problem != nil {
		rest := p.content[p.problem.Span.Start:]
		p.at = len(p.content)
		if end := headerEnd.FindStringIndex(rest); end != nil {
			p.at += end[1] - len(rest)
		}
	}
	return entries
}

func (p *headerParser) fail(at text.Span, help, format string, args ...any) {
	if p.problem == nil {
		problem := diag.Errorf(diag.HeaderSyntax, text.Location{File: p.path, Span: at}, format, args...).WithHelp(help)
		p.problem = &problem
	}
}

func (p *headerParser) unexpected(wanted string) {
	switch next := p.peek(); next {
	case 0:
		p.fail(text.SpanOf(p.at, p.at), "End the header with );", "Expected %s, but the file ends", wanted)
	case ':':
		p.fail(text.SpanOf(p.at, p.at+1), "Write `key value` with no colon, and put quotes around a value that holds one.", "Unexpected ':'")
	default:
		p.fail(text.SpanOf(p.at, p.at+1), "", "Expected %s, not '%c'", wanted, next)
	}
}

// peek passes spaces and comments, and returns the next byte, or 0 at the end.
func (p *headerParser) peek() byte {
	for p.at < len(p.content) {
		if c := p.content[p.at]; c <= ' ' {
			p.at++
		} else if length := commentLength(p.content[p.at:]); length > 0 {
			p.at += length
		} else {
			return c
		}
	}
	return 0
}

func commentLength(s string) int {
	end := "\n"
	if strings.HasPrefix(s, "/*") {
		end = "*/"
	} else if !strings.HasPrefix(s, "--") {
		return 0
	}
	if length := strings.Index(s[2:], end); length >= 0 {
		return 2 + length + len(end)
	}
	return len(s)
}

func (p *headerParser) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *headerParser) word() text.Span {
	p.peek()
	start := p.at
	for p.at < len(p.content) {
		rest := p.content[p.at:]
		if rest[0] <= ' ' || strings.IndexByte(`()[]{},:;"'`, rest[0]) >= 0 || commentLength(rest) > 0 {
			break
		}
		if p.at++; strings.HasPrefix(rest, "${") {
			p.at += max(strings.IndexByte(rest, '}'), 0)
		}
	}
	return text.SpanOf(start, p.at)
}

// items calls read until the closing bracket. The opening one has been passed.
func (p *headerParser) items(kind yamldoc.Kind, closing byte, read func(into *yamldoc.Node)) *yamldoc.Node {
	n := p.Node(kind, "", text.SpanOf(p.at-1, p.at))
	if p.depth++; p.depth > yamldoc.MaxDepth && p.problem == nil {
		p.fail(n.Span, "", "The header nests deeper than the limit of %d levels", yamldoc.MaxDepth)
		p.problem.Code = diag.LimitExceeded
	}
	for p.problem == nil && !p.accept(closing) {
		if !p.accept(',') {
			read(n)
		}
	}
	p.depth--
	n.Span.End = int32(p.at)
	return n
}

func (p *headerParser) mapping() *yamldoc.Node {
	seen := map[string]bool{}
	return p.items(yamldoc.Mapping, ')', func(into *yamldoc.Node) {
		key := p.key()
		if key == nil {
			return
		}
		if seen[key.Text] {
			p.fail(key.Span, "", "'%s' is given twice", key.Text)
			return
		}
		seen[key.Text] = true
		if next := p.peek(); next == ',' || next == ')' {
			p.fail(key.Span, "", "'%s' needs a value", key.Text)
		}
		p.Append(into, key, p.valueOf(key.Text))
	})
}

func (p *headerParser) key() *yamldoc.Node {
	if next := p.peek(); next == '"' || next == '\'' {
		return p.quoted(false)
	}
	if word := p.word(); word.Len() > 0 {
		return p.Node(yamldoc.String, word.In(p.content), word)
	}
	p.unexpected("a key or ')'")
	return nil
}

var (
	sqlType = regexp.MustCompile(`^\w+(\s*\([\w\s,]*\))?(\[\d*\])*`)
	number  = regexp.MustCompile(`^[-+]?(0|[1-9]\d{0,17})(\.\d+)?$`)
)

func (p *headerParser) valueOf(key string) *yamldoc.Node {
	switch next := p.peek(); next {
	case '"', '\'':
		return p.quoted(key == "description")
	case '(':
		p.at++
		return p.mapping()
	case '[', '{':
		p.at++
		return p.items(yamldoc.List, next+2, func(into *yamldoc.Node) { p.Append(into, p.valueOf("")) }) // ASCII has ] and } two after.
	}
	if key == "type" {
		if written := sqlType.FindString(p.content[p.at:]); written != "" {
			p.at += len(written)
			return p.Node(yamldoc.String, written, text.SpanOf(p.at-len(written), p.at))
		}
	}
	span := p.word()
	word := p.Node(kindOf(span.In(p.content)), span.In(p.content), span)
	if span.Len() == 0 {
		p.unexpected("a value")
	} else if p.accept('(') {
		return p.call(word)
	}
	return word
}

func kindOf(word string) yamldoc.Kind {
	switch {
	case word == "" || word == "null":
		return yamldoc.Null
	case word == "true" || word == "false":
		return yamldoc.Bool
	case word[0] > '9' || !number.MatchString(word):
		return yamldoc.String
	case strings.Contains(word, "."):
		return yamldoc.Float
	}
	return yamldoc.Int
}

// call reads `name (key value)` as {name: {key: value}}, a hook as {kind: its first argument}, and a relation as its text.
func (p *headerParser) call(name *yamldoc.Node) *yamldoc.Node {
	var value *yamldoc.Node
	if next := p.peek(); next == '"' || next == '\'' {
		value = p.items(yamldoc.List, ')', func(into *yamldoc.Node) {
			if !p.accept(':') {
				p.Append(into, p.valueOf(""))
			}
		})
		if arguments := value.Items(); len(arguments) > 0 {
			value = arguments[0]
		}
	} else {
		value = p.mapping()
	}
	span := text.SpanOf(int(name.Span.Start), p.at)
	if strings.HasPrefix(name.Text, "__") {
		return p.Node(yamldoc.String, span.In(p.content), span)
	}
	n := p.Node(yamldoc.Mapping, "", span)
	p.Append(n, name, value)
	return n
}

// quoted reads a string. A backslash keeps the next character, except in triple quotes and in a description in double
// quotes. A description in single quotes may also write a quote twice.
func (p *headerParser) quoted(isDescription bool) *yamldoc.Node {
	quote := p.content[p.at : p.at+1]
	if strings.HasPrefix(p.content[p.at:], `"""`) {
		quote = `"""`
	}
	escapes := quote == "'" || quote == `"` && !isDescription
	doubles := quote == "'" && isDescription
	start := p.at + len(quote)
	var unescaped []byte
	from := start
	for p.at = start; p.at < len(p.content); p.at++ {
		switch rest := p.content[p.at:]; {
		case len(rest) > 1 && (escapes && rest[0] == '\\' || doubles && rest[:2] == "''"):
			unescaped, from = append(unescaped, p.content[from:p.at]...), p.at+1
			p.at++
		case rest[0] == quote[0] && strings.HasPrefix(rest, quote) && (len(quote) == 1 || !strings.HasPrefix(rest[1:], quote)):
			n := p.Node(yamldoc.String, p.content[from:p.at], text.SpanOf(start, p.at))
			if from != start {
				n.Text = string(unescaped) + n.Text
			}
			p.at += len(quote)
			return n
		}
	}
	p.fail(text.SpanOf(start-len(quote), start), fmt.Sprintf("End the text with %s.", quote), "This quote is never closed")
	return p.Node(yamldoc.Null, "", text.SpanOf(start, start))
}
