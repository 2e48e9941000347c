package dbt

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreList is a .dbtignore file, whose lines are written as those of .gitignore.
type ignoreList []ignoreRule

type ignoreRule struct {
	// files matches by a file's own name, and is "" for a rule about folders alone. inFolders matches by a folder's.
	files, inFolders string
	negated          bool
}

// Braces list alternatives to doublestar, and are plain characters to git.
var literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

func parseIgnoreList(content string) (list ignoreList) {
	for line := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		pattern, negated := strings.CutPrefix(literalBraces.Replace(line), "!")
		pattern, onlyFolders := strings.CutSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "/")
		rule := ignoreRule{inFolders: pattern + "/**/*", negated: negated}
		if !onlyFolders {
			rule.files = pattern
		}
		list = append(list, rule)
	}
	return list
}

// ignores lets the last rule that matches decide.
func (l ignoreList) ignores(file string) bool {
	for _, rule := range slices.Backward(l) {
		if doublestar.MatchUnvalidated(rule.files, file) || doublestar.MatchUnvalidated(rule.inFolders, file) {
			return !rule.negated
		}
	}
	return false
}
