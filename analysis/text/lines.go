package text

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Unit is what a column counts.
type Unit uint8

const (
	// Bytes is LSP's "utf-8".
	Bytes Unit = iota
	// UTF16 is LSP's default.
	UTF16
	// Runes is LSP's "utf-32", and what the command line and the YAML library count.
	Runes
)

// Position is a line and a column, both from 0.
type Position struct{ Line, Column int }

// Lines converts between offsets and positions. As in LSP, a line ends at LF, CRLF or a lone CR.
type Lines struct {
	content string
	starts  []int32
	// wide has an entry for each character of several bytes, so that no conversion walks a line, however long.
	wide []wideRune
}

// wideRune is the end of a character, and how many more bytes than each unit the text has up to there.
type wideRune struct {
	end    int32
	excess [Runes + 1]int32
}

// NewLines indexes content.
func NewLines(content string) *Lines {
	l := &Lines{content: content, starts: make([]int32, 1, strings.Count(content, "\n")+1)}
	l.index(0, len(content))
	return l
}

// index adds the lines and the wide characters of a stretch of the content, which follows what is indexed.
func (l *Lines) index(start, end int) {
	var last wideRune
	if len(l.wide) > 0 {
		last = l.wide[len(l.wide)-1]
	}
	for i, r := range l.content[start:end] {
		if i += start; r == '\n' || r == '\r' && !strings.HasPrefix(l.content[i+1:], "\n") {
			l.starts = append(l.starts, int32(i+1))
		} else if r >= utf8.RuneSelf {
			_, size := utf8.DecodeRuneInString(l.content[i:])
			last.end = int32(i + size)
			last.excess[UTF16] += int32(size - utf16.RuneLen(r))
			last.excess[Runes] += int32(size - 1)
			l.wide = append(l.wide, last)
		}
	}
}

// Edited is NewLines for a later version of the content. It reads only the lines that differ.
func (l *Lines) Edited(content string) *Lines {
	changed, growth := Changed(l.content, content), int32(len(content)-len(l.content))
	// A line on either side is read too, since an edit can part or join a CR and its LF.
	first := max(l.Position(int(changed.Start), Bytes).Line-1, 0)
	next := l.Position(int(changed.End), Bytes).Line + 1
	start := int(l.starts[first])
	edited := &Lines{content, append(make([]int32, 0, len(l.starts)+1), l.starts[:first+1]...), slices.Clone(l.wide[:l.wideBefore(start)])}
	if next == len(l.starts) {
		edited.index(start, len(content))
		return edited
	}
	end := int(l.starts[next])
	edited.index(start, end+int(growth))
	for _, later := range l.starts[next+1:] {
		edited.starts = append(edited.starts, later+growth)
	}
	was, now := l.excessBefore(end), edited.excessBefore(len(content))
	for _, later := range l.wide[l.wideBefore(end):] {
		later.end += growth
		for unit := range later.excess {
			later.excess[unit] += now[unit] - was[unit]
		}
		edited.wide = append(edited.wide, later)
	}
	return edited
}

// Content is the text that was indexed.
func (l *Lines) Content() string { return l.content }

// Count is the number of lines, which is at least one.
func (l *Lines) Count() int { return len(l.starts) }

// Line is the span of a line without its ending.
func (l *Lines) Line(line int) Span {
	start, end := int(l.starts[line]), len(l.content)
	if line+1 < len(l.starts) {
		end = int(l.starts[line+1])
	}
	return SpanOf(start, start+len(strings.TrimRight(l.content[start:end], "\r\n")))
}

// Position locates an offset, which is clamped to the content.
func (l *Lines) Position(offset int, unit Unit) Position {
	offset = max(0, min(offset, len(l.content)))
	line, exact := slices.BinarySearch(l.starts, int32(offset))
	if !exact {
		line--
	}
	return Position{line, l.unitsBefore(offset, unit) - l.unitsBefore(int(l.starts[line]), unit)}
}

func (l *Lines) unitsBefore(offset int, unit Unit) int {
	return offset - int(l.excessBefore(offset)[unit])
}

func (l *Lines) wideBefore(offset int) int {
	return sort.Search(len(l.wide), func(i int) bool { return int(l.wide[i].end) > offset })
}

func (l *Lines) excessBefore(offset int) (excess [Runes + 1]int32) {
	if passed := l.wideBefore(offset); passed > 0 {
		return l.wide[passed-1].excess
	}
	return excess
}

// Offset is the inverse of Position. A column past the line's end means its end, as LSP says.
func (l *Lines) Offset(at Position, unit Unit) int {
	if at.Line >= len(l.starts) {
		return len(l.content)
	}
	line := l.Line(max(at.Line, 0))
	if unit == Bytes {
		return int(line.Start) + max(0, min(at.Column, line.Len()))
	}
	offset := int(line.Start)
	for left := at.Column; left > 0 && offset < int(line.End); {
		r, size := utf8.DecodeRuneInString(l.content[offset:])
		left -= unit.width(r)
		offset += size
	}
	return offset
}

func (u Unit) width(r rune) int {
	if u == UTF16 {
		return utf16.RuneLen(r)
	}
	return 1
}
