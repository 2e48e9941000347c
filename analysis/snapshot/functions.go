package snapshot

import (
	"maps"
	"slices"
	"strings"

	"runnel/analysis/project"
)

// Function finds a SQL function of the project's own, in any letter case. A name in runnel.yml that ends in * stands
// for all that start so.
func (s *Snapshot) Function(name string) (project.Function, bool) {
	name = strings.ToLower(name)
	if f, found := s.functions.byName[name]; found {
		return f, true
	}
	for _, prefix := range s.functions.families {
		if strings.HasPrefix(name, prefix) {
			return project.Function{Name: name, Location: s.functions.byName[prefix+"*"].Location}, true
		}
	}
	return project.Function{}, false
}

// Functions has the project's own SQL functions, by their names in lower case. It must not be changed.
func (s *Snapshot) Functions() map[string]project.Function { return s.functions.byName }

type functionIndex struct {
	byFile map[string][]project.Function
	byName map[string]project.Function
	// families are the names that end in *, without it.
	families []string
}

// SetFunctions replaces the functions of some files, and reports whether that changes what any call gives.
func (d *Draft) SetFunctions(byFile map[string][]project.Function) (changed bool) {
	index := functionIndex{byFile: map[string][]project.Function{}, byName: map[string]project.Function{}}
	maps.Copy(index.byFile, d.functions.byFile)
	maps.Copy(index.byFile, byFile)
	maps.DeleteFunc(index.byFile, func(_ string, own []project.Function) bool { return len(own) == 0 })
	for _, path := range slices.Sorted(maps.Keys(index.byFile)) {
		for _, f := range index.byFile[path] {
			index.add(f)
		}
	}
	same := maps.EqualFunc(d.functions.byName, index.byName, func(a, b project.Function) bool { return a.Returns == b.Returns })
	d.functions = index
	return !same
}

func (index *functionIndex) add(f project.Function) {
	name := strings.ToLower(f.Name)
	// The YAML entry of a function says more than its file does.
	if earlier := index.byName[name]; earlier.Returns == "" && earlier.Description == "" {
		index.byName[name] = f
	}
	if prefix, isFamily := strings.CutSuffix(name, "*"); isFamily {
		index.families = append(index.families, prefix)
	}
}
