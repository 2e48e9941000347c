package format

import (
	"slices"
	"strings"
	"unicode"

	"runnel/analysis/template/jinja"
)

// scanTags lists a template's tags, each as one token.
func scanTags(source string) ([]token, error) {
	s := tagScanner{source: source, lexed: jinja.Lex(source)}
	for s.lexed[0].Kind != jinja.TokenEOF {
		if s.lexed[0].Kind == jinja.TokenText {
			s.lexed = s.lexed[1:]
			continue
		}
		tag, inside, err := s.tag()
		if err != nil {
			return nil, err
		}
		s.tags = append(s.tags, tag)
		if tag.class == classOpen && !s.holdsSQL(inside) {
			if err := s.textBlock(tag, s.word(inside, 0)); err != nil {
				return nil, err
			}
		}
	}
	return s.tags, nil
}

type tagScanner struct {
	source string
	// lexed is what is left to read.
	lexed []jinja.Token
	tags  []token
}

func (s *tagScanner) word(tokens []jinja.Token, i int) string {
	if i >= len(tokens) {
		return ""
	}
	return tokens[i].Span.In(s.source)
}

// tag reads one tag, and gives the tokens between its delimiters too.
func (s *tagScanner) tag() (tag token, inside []jinja.Token, err error) {
	first, size := s.lexed[0], 1
	isClosed := !first.Unclosed
	switch first.Kind {
	case jinja.TokenComment:
		tag.class = classTagComment
	case jinja.TokenRawTag:
		// The whole section is written out as it stands, like the value of an expression.
		tag.class, size = classExpression, 2+slices.IndexFunc(s.lexed[1:], func(t jinja.Token) bool { return t.Kind != jinja.TokenText })
	default:
		size = 2 + slices.IndexFunc(s.lexed[1:], func(t jinja.Token) bool { return t.Kind < jinja.TokenName })
		inside = s.lexed[1 : size-1]
		closer := s.lexed[size-1].Kind
		isClosed = closer == jinja.TokenPrintClose || closer == jinja.TokenBlockClose
		if tag.class = classExpression; first.Kind == jinja.TokenBlockOpen {
			tag.class = s.statementClass(inside)
		}
	}
	if !isClosed || slices.ContainsFunc(inside, func(t jinja.Token) bool { return t.Unclosed }) {
		return tag, nil, errorAt(s.source, first.Span.Start, "a Jinja tag is not closed")
	}
	tag.start, tag.end = first.Span.Start, s.lexed[size-1].Span.End
	tag.stripsBefore, tag.stripsAfter = s.source[tag.start+2] == '-', s.source[tag.end-3] == '-'
	s.lexed = s.lexed[size:]
	return tag, inside, nil
}

func (s *tagScanner) statementClass(inside []jinja.Token) class {
	switch keyword := s.word(inside, 0); keyword {
	case "if", "for", "macro", "call", "filter", "with", "block", "test", "data_test", "snapshot", "materialization", "docs":
		return classOpen
	case "elif", "else":
		return classBranch
	case "set":
		for i := range inside {
			if word := s.word(inside, i); word == "=" {
				return classStatement
			} else if word == "|" {
				break
			}
		}
		return classOpen
	default:
		if strings.HasPrefix(keyword, "end") {
			return classClose
		}
	}
	return classStatement
}

// holdsSQL reports whether a block's body is certain to be used as SQL.
func (s *tagScanner) holdsSQL(inside []jinja.Token) bool {
	switch s.word(inside, 0) {
	case "set", "filter", "docs":
		return false
	case "call":
		return s.word(inside, 1) == "statement" || s.word(inside, 1) == "noop_statement"
	}
	return true
}

// textBlock reads up to the end of a block, and makes one token of its body.
func (s *tagScanner) textBlock(open token, keyword string) error {
	for depth := 1; s.lexed[0].Kind != jinja.TokenEOF; {
		if s.lexed[0].Kind == jinja.TokenText {
			s.lexed = s.lexed[1:]
			continue
		}
		tag, inside, err := s.tag()
		switch {
		case err != nil:
			return err
		case tag.class == classOpen && s.word(inside, 0) == keyword:
			depth++
		case tag.class == classClose && s.word(inside, 0) == "end"+keyword:
			depth--
		}
		if depth == 0 {
			body := s.source[open.end:tag.start]
			if body != "" && strings.TrimSpace(plainTagComment.ReplaceAllString(body, "")) == "" {
				// White space is all the value that it has, as when it names a line break. So it is kept as one tag.
				whole := &s.tags[len(s.tags)-1]
				whole.class, whole.end, whole.stripsAfter = classStatement, tag.end, tag.stripsAfter
				return nil
			}
			start := tag.start - int32(len(strings.TrimLeftFunc(body, unicode.IsSpace)))
			if size := len(strings.TrimSpace(body)); size > 0 {
				size += max(strings.IndexByte(s.source[int(start)+size:tag.start], '\n'), 0)
				s.tags = append(s.tags, token{class: classText, start: start, end: start + int32(size)})
			}
			s.tags = append(s.tags, tag)
			return nil
		}
	}
	return errorAt(s.source, open.start, "{%% %s %%} is not closed", keyword)
}

// tagParts cuts a tag into its delimiters, with their signs, and what is between them.
func tagParts(tag string) (opener, code, closer string) {
	from, to := 2, len(tag)-2
	if from < to && (tag[from] == '-' || tag[from] == '+') {
		from++
	}
	if from < to && (tag[to-1] == '-' || tag[to-1] == '+') {
		to--
	}
	return tag[:from], strings.TrimSpace(tag[from:to]), tag[to:]
}

// keywordOf is the first word of a tag.
func keywordOf(tag string) string {
	_, code, _ := tagParts(tag)
	return firstWord(code)
}

func firstWord(code string) string {
	if end := strings.IndexFunc(code, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end >= 0 {
		return code[:end]
	}
	return code
}

// tidyTag puts one space inside each delimiter, and after a statement's keyword. Code of several lines is left alone.
func tidyTag(tag string) string {
	opener, code, closer := tagParts(tag)
	keyword := keywordOf(tag)
	isStatement := opener[1] == '%'
	if strings.Contains(code, "\n") || code == "" || isStatement && keyword == "raw" {
		return tag
	}
	if rest := code[len(keyword):]; isStatement && strings.HasPrefix(rest, "  ") {
		code = keyword + " " + strings.TrimSpace(rest)
	}
	if len(tag) == len(opener)+len(code)+len(closer)+2 && tag[len(opener)] == ' ' && tag[len(tag)-len(closer)-1] == ' ' {
		return tag
	}
	return opener + " " + code + " " + closer
}
