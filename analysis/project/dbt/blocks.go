package dbt

import (
	"regexp"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/project/setup"
	"runnel/analysis/text"
)

// block is `{% tag name %} body {% endtag %}` at the top of a file.
type block struct{ name, body text.Span }

var (
	tagPattern    = regexp.MustCompile(`^\{%[-+]?\s*(\w+)\s*([^\s%]*?)\s*[-+]?%\}`)
	endRawPattern = regexp.MustCompile(`\{%[-+]?\s*endraw\s*[-+]?%\}`)
	rawPattern    = regexp.MustCompile(`\{%[-+]?\s*(end)?raw\s*[-+]?%\}`)
)

// blocks finds a tag's blocks without parsing what is between them, which in Markdown need not be Jinja.
func (f *fileReader) blocks(file text.Excerpt, tag string) []block {
	var found []block
	var open *block
	for at := 0; ; {
		word, name, span := nextTag(file.Text, at)
		if open != nil && (word == tag || word == "") {
			f.report(diag.Errorf(diag.JinjaSyntax, file.Locate(open.name), "this %s block is never closed", tag).WithHelp("End it with {% end" + tag + " %}."))
		}
		switch {
		case word == tag && name.Len() == 0:
			f.report(diag.Errorf(diag.JinjaSyntax, file.Locate(span), "a %s block needs a name", tag))
		case open != nil && (word == tag || word == "end"+tag || word == ""):
			open.body.End = span.Start
			found, open = append(found, *open), nil
		}
		if word == "" {
			return found
		}
		if word == tag && name.Len() > 0 {
			open = &block{name, text.Span{Start: span.End}}
		}
		at = int(span.End)
	}
}

// nextTag finds the next tag of one or two words outside comments and raw blocks. At the end its word is "".
func nextTag(content string, at int) (word string, name, span text.Span) {
	for {
		skipped := strings.IndexByte(content[at:], '{')
		if skipped < 0 {
			return "", name, text.SpanOf(len(content), len(content))
		}
		at += skipped
		rest, length := content[at:], 1
		if strings.HasPrefix(rest, "{#") {
			if length = strings.Index(rest, "#}"); length < 0 {
				length = len(rest)
			}
		} else if match := tagPattern.FindStringSubmatchIndex(rest); match != nil {
			if word = rest[match[2]:match[3]]; word != "raw" {
				return word, text.SpanOf(at+match[4], at+match[5]), text.SpanOf(at, at+match[1])
			}
			length = len(rest)
			if end := endRawPattern.FindStringIndex(rest); end != nil {
				length = end[1]
			}
		}
		at += length
	}
}

func (f *fileReader) readDocs(file text.Excerpt) {
	for _, b := range f.blocks(file, "docs") {
		body := b.body.In(file.Text)
		if strings.Contains(body, "{%") {
			body = rawPattern.ReplaceAllString(body, "")
		}
		f.file.Docs = append(f.file.Docs, &project.Doc{
			Package: f.pkg.Package, Name: b.name.In(file.Text), Location: file.Locate(b.name), Text: strings.TrimSpace(body),
		})
	}
}

func (f *fileReader) readSnapshots(file text.Excerpt) {
	for _, b := range f.blocks(file, "snapshot") {
		snapshot := f.declare(project.Snapshot, file.Locate(b.name), setup.Stem(file.File), b.name.In(file.Text))
		snapshot.Template = text.Cut(file.File, file.Text, b.body)
	}
}
