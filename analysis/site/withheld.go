package site

import (
	"maps"
	"slices"
	"strings"

	"runnel/analysis/snapshot"
)

// WithheldVariables names the environment variables that are set, that the project's files name, and that it was not shown.
func WithheldVariables(s *snapshot.Snapshot) []string {
	withheld, named := s.Project.Options.Withheld, map[string]bool{}
	for file := range s.AllFiles() {
		for _, call := range strings.Split(file.Content, "env_var")[1:] {
			call = strings.TrimLeft(call, "( \t\r\n'\"")
			if end := strings.IndexAny(call, `'"`); end > 0 && withheld[call[:end]] != "" {
				named[call[:end]] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(named))
}
