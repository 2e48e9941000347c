package dbt

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// blocks finds the blocks of one kind, and reports any that is never closed.
func (f *fileReader) blocks(file text.Excerpt, kind string) []jinja.Block {
	blocks := slices.DeleteFunc(jinja.Scan(file.Text), func(b jinja.Block) bool { return b.Kind != kind })
	for _, block := range blocks {
		if block.Inner.End == block.Span.End {
			f.report(diag.Errorf(diag.JinjaSyntax, file.Locate(block.NameSpan), "This %s block is never closed", kind).WithHelp("End it with {% end" + kind + " %}."))
		}
	}
	return blocks
}

var rawTag = regexp.MustCompile(`\{%[-+]?\s*(end)?raw\s*[-+]?%\}`)

func (f *fileReader) readDocs(file text.Excerpt) {
	for _, block := range f.blocks(file, "docs") {
		body := block.Inner.In(file.Text)
		if jinja.HasTags(body) {
			body = rawTag.ReplaceAllString(body, "")
		}
		f.file.Docs = append(f.file.Docs, &project.Doc{
			Package: f.pkg.Package, Name: block.Name, Location: file.Locate(block.NameSpan), Text: strings.TrimSpace(body), Path: f.below,
		})
	}
}

func (f *fileReader) readSnapshots(file text.Excerpt) {
	for _, block := range f.blocks(file, "snapshot") {
		snapshot := f.declare(project.Snapshot, file.Locate(block.NameSpan), f.stem(), block.Name)
		snapshot.Template = text.Cut(file.File, file.Text, block.Inner)
	}
}
