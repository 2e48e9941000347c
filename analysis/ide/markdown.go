package ide

import (
	"strings"

	"runnel/analysis/text"
)

// Linker gives the address of a place, for a link in Markdown.
type Linker func(text.Location) string

// page builds Markdown in which the project's text can't become markup that loads or runs anything.
type page struct {
	link   Linker
	blocks []string
}

func (p *page) String() string { return strings.Join(p.blocks, "\n\n") }

// add appends a paragraph of the parts that are not empty.
func (p *page) add(parts ...string) {
	if block := joinNonEmpty(" · ", parts...); block != "" {
		p.blocks = append(p.blocks, block)
	}
}

func (p *page) linkTo(name string, at text.Location) string {
	return "[" + code(name) + "](" + p.link(at) + ")"
}

func joinNonEmpty(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// fenceFor is a run of backticks that s doesn't hold.
func fenceFor(s string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(s, fence) {
		fence += fence
	}
	return fence
}

// code shows a name or a value as it is, on one line.
func code(s string) string {
	if s = strings.Join(strings.Fields(s), " "); s == "" {
		return ""
	}
	if fence := fenceFor(s, 1); len(fence) > 1 {
		return fence + " " + s + " " + fence
	}
	return "`" + s + "`"
}

func codeBlock(language, s string) string {
	fence := fenceFor(s, 3)
	return fence + language + "\n" + s + "\n" + fence
}

// prose keeps a description's Markdown, which dbt allows, less its HTML and images.
var prose = strings.NewReplacer("<", "&lt;", "![", "&#33;[").Replace

var plain = strings.NewReplacer("<", "&lt;", "[", `\[`, "*", `\*`, "`", "\\`", `\`, `\\`, "\r", "", "\n", " ").Replace

// shorten keeps a text's first characters.
func shorten(s string, most int) string {
	for at := range s {
		if most--; most < 0 {
			return s[:at] + "…"
		}
	}
	return s
}
