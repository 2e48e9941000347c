package lint

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// silencer matches "runnel: ignore CODE, CODE" in a SQL, Jinja or YAML comment.
var silencer = regexp.MustCompile(`(?:--|/\*|\{#-?|#|//)\s*runnel:\s*ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)`)

// isSilenced reports whether a comment names the finding's code, on its line or alone on the line above.
func isSilenced(file *snapshot.File, d diag.Diagnostic) bool {
	if file == nil || file.Content == "" {
		return false
	}
	lines := file.Lines()
	line := lines.Position(int(d.Span.Start), text.Bytes).Line
	if silences(lines.Line(line).In(file.Content), d.Code, false) {
		return true
	}
	return line > 0 && silences(strings.TrimSpace(lines.Line(line-1).In(file.Content)), d.Code, true)
}

func silences(line string, code diag.Code, alone bool) bool {
	if !strings.Contains(line, "runnel:") {
		return false
	}
	match := silencer.FindStringSubmatchIndex(line)
	if match == nil || alone && match[0] > 0 {
		return false
	}
	return slices.ContainsFunc(strings.Split(line[match[2]:match[3]], ","), func(named string) bool {
		return strings.EqualFold(strings.TrimSpace(named), string(code))
	})
}
