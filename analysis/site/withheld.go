package site

import (
	"maps"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// WithheldVariables names the environment variables that are set, that the project's files name, and that it was not shown.
func WithheldVariables(s *snapshot.Snapshot) []string {
	withheld, named := s.Project.Options.Withheld, map[string]bool{}
	for file := range s.AllFiles() {
		for _, name := range project.NamedVariables(file.Content) {
			if withheld[name] != "" {
				named[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(named))
}
