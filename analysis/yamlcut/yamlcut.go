// Package yamlcut cuts the entries that an edit changed out of a large YAML file, as a small file of their own.
// It goes by indentation alone, so that it costs far less than parsing.
package yamlcut

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/text"
)

// Outline says where the entries of one version of a file start.
type Outline struct {
	path, content string
	// lists are in the order of the file, so one that is inside another comes after it.
	lists []list
}

// list is a block list whose items can be read without one another.
type list struct {
	// starts has the start of each item's line. The last item ends at end.
	starts      []int
	end, indent int
	// before and after are the text that an item needs around it to mean what it does in the file.
	before []text.Span
	after  text.Span
}

var (
	sectionKey = regexp.MustCompile(`^\w+:\s*(#.*\s*)?$`)
	tablesKey  = regexp.MustCompile(`^ +tables:\s*(#.*\s*)?$`)
)

// NewOutline finds the lists under a file's top keys, and the tables of each source.
func NewOutline(path, content string) *Outline {
	o := &Outline{path: path, content: content}
	for at := 0; at < len(content); {
		key := lineAt(content, at)
		if at = int(key.End); !sectionKey.MatchString(key.In(content)) {
			continue
		}
		section := listAt(content, at)
		section.before, at = []text.Span{key}, section.end
		o.lists = append(o.lists, section)
		if strings.HasPrefix(key.In(content), "sources:") {
			for i := range section.starts {
				o.addTables(key, section.items(i, i+1), section.indent+len("- "))
			}
		}
	}
	return o
}

func (o *Outline) addTables(key, source text.Span, indent int) {
	content := o.content[:source.End]
	for at := int(source.Start); at < len(content); {
		line := lineAt(content, at)
		if at = int(line.End); indentOf(line.In(content)) == indent && tablesKey.MatchString(line.In(content)) {
			tables := listAt(content, at)
			tables.before, tables.after = []text.Span{key, {Start: source.Start, End: line.End}}, text.SpanOf(tables.end, len(content))
			o.lists = append(o.lists, tables)
			return
		}
	}
}

// listAt reads the list that starts at a line. Where there is none, it has no items.
func listAt(content string, at int) list {
	l := list{end: at}
	for line := range strings.Lines(content[at:]) {
		indent := indentOf(line)
		body := strings.TrimRight(line[indent:], " \t\r\n")
		switch isItem := body == "-" || strings.HasPrefix(body, "- "); {
		case body == "" || body[0] == '#' || l.starts != nil && indent > l.indent:
		case isItem && (l.starts == nil || indent == l.indent):
			l.starts, l.indent = append(l.starts, l.end), indent
		default:
			return l
		}
		l.end += len(line)
	}
	return l
}

// lineAt includes the line's ending.
func lineAt(content string, start int) text.Span {
	if length := strings.IndexByte(content[start:], '\n'); length >= 0 {
		return text.SpanOf(start, start+length+1)
	}
	return text.SpanOf(start, len(content))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// items is the text of the items from first up to next.
func (l *list) items(first, next int) text.Span {
	if next == len(l.starts) {
		return text.SpanOf(l.starts[first], l.end)
	}
	return text.SpanOf(l.starts[first], l.starts[next])
}

// Cut is the entries that differ between two versions of a file.
type Cut struct {
	// Excerpt is a whole YAML document with only those entries, and leads back to the newer version.
	text.Excerpt
	// Old and New are the entries' places in each version.
	Old, New text.Span
}

// Cut finds the entries in which a newer version differs. It reports false if the change does not stay inside one list.
func (o *Outline) Cut(edited string) (Cut, bool) {
	changed, growth := text.Changed(o.content, edited), int32(len(edited)-len(o.content))
	for _, l := range slices.Backward(o.lists) {
		// An item is changed as a whole only if its dash, and the end of the line before the next item, are as they were.
		first, _ := slices.BinarySearch(l.starts, int(changed.Start)-l.indent)
		next, _ := slices.BinarySearch(l.starts, int(changed.End)+1)
		if first == 0 || int(changed.End) >= l.end && l.end < len(o.content) {
			continue
		}
		old := l.items(first-1, next)
		now := text.Span{Start: old.Start, End: old.End + growth}
		if items := listAt(edited[:now.End], int(now.Start)); items.starts == nil || items.end != int(now.End) {
			continue
		}
		document := text.Rewriter{From: text.Excerpt{File: o.path, Text: edited}}
		for _, span := range append(slices.Clip(l.before), now, text.Span{Start: l.after.Start + growth, End: l.after.End + growth}) {
			document.Copy(span)
		}
		return Cut{document.Excerpt(), old, now}, true
	}
	return Cut{}, false
}

// Follow gives the place in the newer version of a span of the older. It reports false for one in the changed entries.
func (c Cut) Follow(span text.Span) (text.Span, bool) {
	if span.Start < c.Old.Start {
		return span, span.End <= c.Old.Start
	}
	growth := c.New.End - c.Old.End
	return text.Span{Start: span.Start + growth, End: span.End + growth}, span.Start >= c.Old.End && span.End > c.Old.End
}
