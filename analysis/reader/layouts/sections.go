package layouts

import (
	"maps"
	"slices"
	"strings"

	"runnel/analysis/cube"
	"runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/reader/dbt"
	"runnel/analysis/reader/setup"
)

// sections read the YAML that is Runnel's own. Each has a folder at the root of a project of any layout.
var sections = map[string]struct {
	kind project.Kind
	read func(p *project.Project, path, content string) *project.File
}{
	"cubes":   {project.Cube, cube.Read},
	"jobs":    {project.Job, jobspec.Read},
	"metrics": {project.Metric, cube.Read},
}

// withSemantics gives a flavor the reader of dbt's semantic models and metrics.
func withSemantics(flavor dbt.Flavor) dbt.Flavor {
	flavor.Semantics = cube.ReadSemantics
	return flavor
}

func withSections(layout project.Layout) project.Layout {
	open := layout.Open
	layout.Open = func(files project.Files, options project.Options) project.Reader {
		return sectioned{open(files, options)}
	}
	return layout
}

// sectioned adds the sections to a reader. A file that the layout itself claims stays the layout's.
type sectioned struct{ project.Reader }

func (s sectioned) Folders() []string {
	return slices.Concat(s.Reader.Folders(), slices.Sorted(maps.Keys(sections)))
}

func (s sectioned) Role(path string) (project.Role, *project.Package) {
	if s.sectionOf(path) != "" {
		return project.Declarations, s.Project().Root()
	}
	return s.Reader.Role(path)
}

func (s sectioned) Read(path, content string) *project.File {
	if section := s.sectionOf(path); section != "" {
		file := sections[section].read(s.Project(), path, content)
		file.Section = sections[section].kind
		return file
	}
	return s.Reader.Read(path, content)
}

func (s sectioned) sectionOf(path string) string {
	top, _, _ := strings.Cut(path, "/")
	if sections[top].read == nil || !setup.IsYAML(path) || setup.IsScratch(path) {
		return ""
	}
	if role, _ := s.Reader.Role(path); role != project.Unrelated {
		return ""
	}
	return top
}
