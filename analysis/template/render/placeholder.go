package render

import (
	"regexp"
	"strings"

	"runnel/analysis/text"
)

// placeholderPrefix starts what the first pass writes for a relation, whose real name it does not know.
const placeholderPrefix = "__runnel_relation_"

var placeholderWord = regexp.MustCompile(placeholderPrefix + `\d+`)

// placeholderTouchesWord finds text such as `from{{ ref('x') }}`, which only the quotes of the real name keep apart.
func (o *Output) placeholderTouchesWord() bool {
	for searched := 0; ; {
		at := strings.Index(o.SQL[searched:], placeholderPrefix)
		if at < 0 {
			return false
		}
		start := searched + at
		searched = start + len(placeholderPrefix)
		end := start + len(o.placeholderAt(o.SQL[start:]).Written)
		if start > 0 && text.IsWordByte(o.SQL[start-1]) || end < len(o.SQL) && text.IsWordByte(o.SQL[end]) {
			return true
		}
	}
}

// placeholderAt returns the table that s starts with, or the zero table.
func (o *Output) placeholderAt(s string) Table {
	word, _, _ := strings.Cut(s, ".")
	for _, table := range o.Tables {
		if len(table.Written) > len(word) && table.Written[len(word)] == '.' && strings.HasPrefix(table.Written, word) {
			return table
		}
	}
	return Table{}
}

// WithoutPlaceholders writes a message about the SQL with the names that its reader knows.
func (o *Output) WithoutPlaceholders(message string) string {
	return placeholderWord.ReplaceAllStringFunc(message, func(word string) string {
		table := o.placeholderAt(word)
		if table.This {
			return "this"
		}
		return table.Reference.LookupName()
	})
}
