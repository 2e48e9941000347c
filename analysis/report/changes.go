package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/compare"
	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/grain/facts"
)

// A GitHub comment holds 65,536 characters, so each part of a report is cut short, and says by how much.
const (
	maxListed        = 12
	maxChangesLength = 40_000
	maxCommentLength = 60_000
)

// Changes writes as Markdown what changed since a git revision. It also reads well in a terminal.
func Changes(base string, changes []compare.Node) string {
	if len(changes) == 0 {
		return "No columns or queries changed since " + code(base) + ".\n"
	}
	var lines []string
	for _, node := range changes {
		lines = append(lines, fmt.Sprintf("- %s %s", code(node.ID), node.Change))
		if node.Change == compare.Removed && len(node.Downstream) > 0 {
			lines = append(lines, "  - it fed "+codeList(node.Downstream))
		}
		for _, column := range node.Columns {
			lines = append(lines, "  - "+columnChange(column))
		}
		if grain := node.Grain; grain != nil {
			lines = append(lines, "  - grain changed from "+keysText(grain.Old)+" to "+keysText(grain.New))
		}
		if node.Rows {
			lines = append(lines, "  - its rows may differ"+touching(node.Downstream))
		}
	}
	return fmt.Sprintf("### %s changed since %s\n\n%s", Count(len(changes), "node"), code(base), cutLines(lines, maxChangesLength))
}

func keysText(keys []facts.Names) string {
	var alternatives []string
	for _, key := range keys {
		alternatives = append(alternatives, cmp.Or(plainList(key), "one row"))
	}
	return cmp.Or(strings.Join(alternatives, " or "), "no known key")
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9]|_[A-Za-z0-9])*$`) })

// plainList puts in a code span only the names that Markdown could read as markup.
func plainList(names []string) string {
	spans := slices.Clone(names)
	for i, name := range spans {
		if !plainName().MatchString(name) {
			spans[i] = code(name)
		}
	}
	return strings.Join(spans, ", ")
}

func columnChange(column compare.Column) string {
	line := code(column.Name) + " **" + string(column.Change) + "**"
	if column.Change == compare.Retyped {
		line += " from " + code(column.OldType) + " to " + code(column.NewType)
	}
	touched := make([]string, len(column.Downstream))
	for i, use := range column.Downstream {
		// A metric's one column has the metric's name.
		if touched[i] = use.Node; use.Column != "" && use.Node != "metric."+use.Column {
			touched[i] += "." + use.Column
		}
	}
	return line + touching(touched)
}

func touching(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "; touches " + codeList(names)
}

// Markdown writes a pull-request comment: an opening such as Changes gives, the summary, the errors, and then the
// warnings. Those that base has too are only counted; base may be nil.
func (c *Check) Markdown(opening string, base *snapshot.Snapshot) string {
	since := c
	if base != nil {
		since = c.Since(base)
	}
	lines := slices.Concat(c.markdownLines(diag.Error), since.markdownLines(diag.Warning))
	if old := c.Summary.Warnings - since.Summary.Warnings; old > 0 {
		lines = append(lines, "- "+Count(old, "warning")+" that the base has too")
	}
	comment := fmt.Sprintf("%s### %s\n\n%s", opening, c.Summary.Text(Style{}), cutLines(lines, maxCommentLength-len(opening)))
	return strings.TrimSpace(comment) + "\n"
}

func (c *Check) markdownLines(severity diag.Severity) (lines []string) {
	for _, f := range c.Findings() {
		if f.Severity == severity.String() {
			lines = append(lines, fmt.Sprintf("- **%s** %s at %s: %s", f.Severity, f.Code, code(f.String()), code(f.Message)))
		}
	}
	return lines
}

func cutLines(lines []string, limit int) string {
	var out strings.Builder
	for i, line := range lines {
		if out.Len()+len(line) > limit {
			fmt.Fprintf(&out, "\n%s left out; `--format json` has them all.\n", Count(len(lines)-i, "more line"))
			break
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func codeList(names []string) string {
	var spans []string
	for _, name := range names[:min(len(names), maxListed)] {
		spans = append(spans, code(name))
	}
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(spans, ", "), len(names)-maxListed)
	}
	return strings.Join(spans, ", ")
}

// code makes a Markdown code span, in which nothing is markup, a link or a mention.
func code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + Printable(text) + fence
}
