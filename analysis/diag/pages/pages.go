// Package pages explains each diagnostic code. `runnel explain`, SARIF rules and docs/diagnostics.md all come from here.
package pages

import (
	_ "embed"
	"strings"
	"sync"
)

// Markdown has a section for each code: a heading, a paragraph that starts with a summary, and the rest.
//
//go:embed pages.md
var Markdown string

// Page is one code's section.
type Page struct {
	Code, Summary string
	// Text is Markdown, and starts with the summary.
	Text string
}

// All lists the pages in order.
var All = sync.OnceValue(func() []Page {
	var all []Page
	for _, section := range strings.Split("\n"+strings.ReplaceAll(Markdown, "\r\n", "\n"), "\n## ")[1:] {
		code, text, _ := strings.Cut(strings.TrimSpace(section), "\n\n")
		all = append(all, Page{code, firstSentence(text), text})
	}
	return all
})

func firstSentence(text string) string {
	paragraph, _, _ := strings.Cut(text, "\n\n")
	sentence, _, _ := strings.Cut(strings.ReplaceAll(paragraph, "\n", " ")+" ", ". ")
	return sentence + "."
}

// Find returns a code's page, whatever the letter case.
func Find(code string) (Page, bool) {
	for _, page := range All() {
		if strings.EqualFold(page.Code, code) {
			return page, true
		}
	}
	return Page{}, false
}
