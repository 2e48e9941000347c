package format

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func (l *layout) print() string {
	var out strings.Builder
	out.Grow(len(l.source) + len(l.source)/4)
	// Blank lines wait, so that none ends the text.
	blanks := 0
	flush := func() {
		out.WriteString("\n\n"[:blanks])
		blanks = 0
	}
	for i := 0; i < len(l.lines); i = l.lines[i].next {
		current := &l.lines[i]
		for c := range current.above {
			flush()
			l.printAbove(&out, &current.above[c], current.depth.indent())
		}
		if current.from < current.to || current.verbatim != "" {
			flush()
			l.printLine(&out, current)
		} else if blanks < maxNestedBlankLines || blanks < maxBlankLines && current.depth == (depth{}) {
			blanks++
		}
	}
	return out.String()
}

func indent(out *strings.Builder, width int) {
	for range width / indentWidth {
		out.WriteString("    ")
	}
}

func (l *layout) printLine(out *strings.Builder, current *line) {
	if current.verbatim != "" {
		out.WriteString(current.verbatim)
	} else {
		indent(out, current.depth.indent())
		for i := current.from; i < current.to; i++ {
			if l.pieces[i].spaced && i > current.from {
				out.WriteByte(' ')
			}
			out.WriteString(l.pieces[i].text)
		}
	}
	for _, p := range current.beside {
		out.WriteString("  ")
		out.WriteString(tidyComment(p.text))
	}
	out.WriteByte('\n')
}

// printAbove writes a comment on a line of its own, or on several if it is too long.
func (l *layout) printAbove(out *strings.Builder, p *piece, width int) {
	text := tidyComment(p.text)
	if t := l.tokens[p.first]; t.class == classLineComment && !t.holdsTag && utf8.RuneCountInString(text) > l.limit-width {
		marker, body := commentParts(text)
		for room := l.limit - width - len(marker) - 1; hasCharacters(body, room); {
			cut := lastSpaceWithin(body, room-1)
			if cut <= 0 {
				break
			}
			indent(out, width)
			out.WriteString(marker + " " + strings.TrimSpace(body[:cut]) + "\n")
			body = strings.TrimLeftFunc(body[cut:], unicode.IsSpace)
			text = marker + " " + strings.TrimSpace(body)
		}
	}
	indent(out, width)
	out.WriteString(text)
	out.WriteByte('\n')
}

// hasCharacters reports whether a text has at least so many, without counting all of a long one.
func hasCharacters(text string, count int) bool {
	return len(text) >= count*utf8.UTFMax || utf8.RuneCountInString(text) >= count
}

// lastSpaceWithin finds the last white space among the first so many characters, or gives -1.
func lastSpaceWithin(text string, characters int) int {
	last := -1
	for i, r := range text {
		if characters--; characters < 0 {
			break
		}
		if unicode.IsSpace(r) {
			last = i
		}
	}
	return last
}

// commentParts cuts a comment into what starts it and the rest.
func commentParts(text string) (marker, body string) {
	size := 2
	if text[0] == '#' {
		size = 1
	} else if strings.HasPrefix(text, "{#-") || strings.HasPrefix(text, "{#+") {
		size = 3
	}
	return text[:size], strings.TrimLeftFunc(text[size:], unicode.IsSpace)
}

// tidyComment puts one space after a comment's marker, and writes -- for //.
func tidyComment(text string) string {
	marker, body := commentParts(text)
	if marker == "//" {
		marker = "--"
	}
	switch {
	case strings.Contains(body, "\n"), strings.HasPrefix(text, "/*+"), strings.HasPrefix(text, "/*!"), strings.Contains(text[:len(text)-len(body)], "\n"):
		return text
	case body == "":
		return marker
	}
	return marker + " " + body
}
