package ide

import (
	"iter"
	"strings"
	"unicode/utf8"

	"runnel/analysis/text"
)

// isIdentifier reports whether a name needs no quotes in SQL, Jinja, YAML or a file's name.
func isIdentifier(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') &&
		!strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf || !text.IsWordByte(byte(r)) })
}

// wordAt is the word that a cursor touches. It is empty between two other characters.
func wordAt(content string, offset int) text.Span {
	start, end := offset, offset
	for start > 0 && text.IsWordByte(content[start-1]) {
		start--
	}
	for end < len(content) && text.IsWordByte(content[end]) {
		end++
	}
	return text.SpanOf(start, end)
}

// words yields every word of content, with its span.
func words(content string) iter.Seq2[string, text.Span] {
	return func(yield func(string, text.Span) bool) {
		for at := 0; at < len(content); at++ {
			if !text.IsWordByte(content[at]) {
				continue
			}
			span := wordAt(content, at)
			if !yield(span.In(content), span) {
				return
			}
			at = int(span.End)
		}
	}
}

// mentions lists where content has a word, in any letter case.
func mentions(content, name string) []text.Span {
	var found []text.Span
	for word, span := range words(content) {
		if isWord(word, name) {
			found = append(found, span)
		}
	}
	return found
}

// hasMention reports whether mentions would find any.
func hasMention(content, name string) bool {
	if at := strings.Index(content, name); at >= 0 && name != "" && wordAt(content, at) == text.SpanOf(at, at+len(name)) {
		return true
	}
	return len(mentions(content, name)) > 0
}

func isWord(word, name string) bool { return len(word) == len(name) && strings.EqualFold(word, name) }

// lineStart is the offset at which the line that holds offset begins.
func lineStart(content string, offset int) int {
	return strings.LastIndexAny(content[:offset], "\r\n") + 1
}

// lineEnd is the offset at which the line that holds offset ends, before its line break.
func lineEnd(content string, offset int) int {
	if length := strings.IndexAny(content[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(content)
}

// indentAt is as many spaces as there are bytes before offset on its line, tabs kept.
func indentAt(content string, offset int) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, content[lineStart(content, offset):offset])
}

// withLineEndings gives new text the line endings of the file that it goes into.
func withLineEndings(content, newText string) string {
	if strings.Contains(content, "\r\n") {
		return strings.ReplaceAll(newText, "\n", "\r\n")
	}
	return newText
}
