package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"

	"runnel/analysis/report"
	"runnel/runner"
	"runnel/runner/outcome"
)

// shownRunning is how many of the running nodes the bar names.
const shownRunning = 2

// progress writes a line for each result. On a terminal a bar below them shows what is running.
type progress struct {
	results, notices io.Writer
	style            report.Style
	bar              *progressbar.ProgressBar
	running          []string
}

func newProgress(results, notices io.Writer) *progress {
	return &progress{results: results, notices: notices, style: styleFor(results)}
}

func (p *progress) handle(event runner.Event) {
	if p.bar == nil && event.Total > 0 && isTerminal(p.notices) {
		p.bar = progressbar.NewOptions(event.Total, progressbar.OptionSetWriter(p.notices), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(12), progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish(),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionUseANSICodes(true))
	}
	p.clearBar()
	if at := slices.Index(p.running, event.Name); at >= 0 {
		p.running = slices.Delete(p.running, at, at+1)
	}
	switch event.Kind {
	case runner.Started:
		p.running = append(p.running, event.Name)
	case runner.Ended:
		fmt.Fprint(p.results, p.line(event))
	case runner.Notice:
		fmt.Fprintln(p.notices, report.PrintableLines(event.Message))
	}
	if p.bar != nil {
		// Progress is only shown, so a terminal that fails stops nothing.
		p.bar.Describe(fmt.Sprintf("%.40s", report.Printable(strings.Join(p.running[:min(len(p.running), shownRunning)], ", "))))
		_ = p.bar.Set(event.Done)
	}
}

func (p *progress) clearBar() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func (p *progress) line(event runner.Event) string {
	result := event.Result
	word := p.style.Green("ok    ")
	switch {
	case result.Status == outcome.Error:
		word = p.style.Red("ERROR ")
	case result.Status == outcome.Skipped:
		word = p.style.Yellow("skip  ")
	case result.Status == outcome.Cancelled:
		word = p.style.Yellow("cancel")
	case len(result.Warnings) > 0:
		word = p.style.Yellow("WARN  ")
	}
	total := fmt.Sprint(event.Total)
	line := fmt.Sprintf("%*d/%s %s %s %s", len(total), event.Done, total, word, result.ResourceType, p.style.Bold(report.Printable(result.Name)))
	if message, _, _ := strings.Cut(result.Message, "\n"); message != "" {
		line += ": " + report.Printable(message)
	}
	line += p.style.Faint(details(result)) + "\n"
	for _, warning := range result.Warnings {
		if warning != result.Message {
			line += fmt.Sprintf("%*s %s %s\n", 2*len(total)+1, "", p.style.Yellow("warning:"), report.Printable(warning))
		}
	}
	return line
}

func details(result *outcome.Result) string {
	if result.Attempts == 0 {
		return ""
	}
	var parts []string
	if result.Status == outcome.Error {
		parts = append(parts, string(result.Code))
	}
	if result.Rows > 0 {
		parts = append(parts, report.Count(int(result.Rows), "row"))
	}
	if result.Attempts > 1 {
		parts = append(parts, report.Count(result.Attempts, "attempt"))
	}
	return " [" + strings.Join(append(parts, fmt.Sprintf("%.2fs", result.Seconds)), ", ") + "]"
}
