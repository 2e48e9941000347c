package report

import (
	"net/url"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"runnel/analysis/diag/pages"
)

// SARIF makes a SARIF 2.1.0 log. Dir is the project's folder in its repository.
func (c *Check) SARIF(dir, version string) *sarif.Report {
	driver := sarif.NewToolComponent().WithName("Runnel").WithVersion(version)
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).WithColumnKind("unicodeCodePoints")
	for _, f := range c.Findings() {
		rule := run.AddRule(string(f.Code))
		if page, found := pages.Find(string(f.Code)); found && rule.Help == nil {
			rule.ShortDescription = sarif.NewMultiformatMessageString().WithText(page.Summary)
			rule.Help = sarif.NewMultiformatMessageString().WithText(page.Text).WithMarkdown(page.Text)
		}
		run.AddResult(sarifResult(dir, f).WithRuleIndex(run.GetRuleIndex(string(f.Code))))
	}
	return sarif.NewReport().AddRun(run)
}

func sarifResult(dir string, f Finding) *sarif.Result {
	level := f.Severity
	if !f.isProblem() {
		level = "note"
	}
	result := sarif.NewRuleResult(string(f.Code)).WithLevel(level).WithMessage(sarifMessage(f.withHelp()))
	result.AddLocation(sarifLocation(dir, f.Place))
	for i, note := range f.Related {
		result.AddRelatedLocation(sarifLocation(dir, note.Place).WithID(i).WithMessage(sarifMessage(note.Message)))
	}
	for _, fix := range f.Fixes {
		replacement := sarif.NewReplacement().WithDeletedRegion(sarifRegion(fix.Place)).WithInsertedContent(sarif.NewArtifactContent().WithText(fix.NewText))
		change := sarif.NewArtifactChange().WithArtifactLocation(sarifFile(dir, fix.File)).AddReplacement(replacement)
		result.AddFixe(sarif.NewFix().WithDescription(sarifMessage(fix.Title)).AddArtifactChange(change))
	}
	return result
}

// In a SARIF message, braces make a placeholder and brackets make a link.
var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`, `\[`, `\\\[`, `\]`, `\\\]`)

func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(sarifEscapes.Replace(text))
}

func sarifLocation(dir string, at Place) *sarif.Location {
	return sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(sarifFile(dir, at.File)).WithRegion(sarifRegion(at)))
}

func sarifFile(dir, file string) *sarif.ArtifactLocation {
	return sarif.NewArtifactLocation().WithURI((&url.URL{Path: inRepository(dir, file)}).String())
}

func sarifRegion(at Place) *sarif.Region {
	return sarif.NewRegion().WithStartLine(at.Line).WithStartColumn(at.Column).WithEndLine(at.EndLine).WithEndColumn(at.EndColumn)
}
