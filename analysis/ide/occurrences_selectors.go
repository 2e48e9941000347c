package ide

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// selectorOccurrences are the nodes and the generic tests that saved selectors name.
func (v *View) selectorOccurrences(file *snapshot.File, selectors *yamldoc.Node) []Occurrence {
	var found []Occurrence
	for _, selector := range selectors.Items() {
		for _, criterion := range selection.Criteria(selector.Get("definition")) {
			value := criterion.Value.Text
			// The name is the last part of the value, before any extension.
			if criterion.Method == "path" || criterion.Method == "file" {
				value = strings.TrimSuffix(value, path.Ext(value))
			}
			start := strings.LastIndexAny(value, `./\`) + 1
			name, at := value[start:], criterion.Value.Locate(text.SpanOf(start, len(value)))
			if macro := v.Macros.Find(v.packageOf(file), "", "test_"+name); macro != nil && criterion.Method == "test_name" {
				found = append(found, Occurrence{Symbol: macroSymbol(macro), Location: at, Role: Uses})
			}
			for _, node := range v.selectedByName(criterion, name) {
				o := v.Mention(NodeSymbol(node), at)
				o.alsoFolder = criterion.Method == "fqn" && v.hasFolder(strings.Split(value, "."))
				found = append(found, o)
			}
		}
	}
	return found
}

// selectedByName lists the nodes of a name that a criterion selects for having it.
func (v *View) selectedByName(criterion selection.Criterion, name string) []*snapshot.Node {
	value := strings.ReplaceAll(criterion.Value.Text, `\`, "/")
	parts := strings.Split(value, ".")
	switch criterion.Method {
	case "source":
		return v.Named(project.Source, strings.Join(parts[max(0, len(parts)-2):], "."))
	case string(project.Metric):
		return v.Named(project.Metric, name)
	}
	return slices.DeleteFunc(slices.Clone(v.Named(project.Model, name)), func(node *snapshot.Node) bool {
		switch criterion.Method {
		case "fqn":
			return value != name && !slices.Equal(node.FQN, parts) && !slices.Equal(node.FQN[1:], parts)
		case "file":
			return !isNamedByFile(node) || value != path.Base(node.File()) && value != setup.Stem(node.File())
		case "path":
			matches, _ := doublestar.Match(path.Clean(value), node.File())
			return !isNamedByFile(node) || !matches
		}
		return true
	})
}

// hasFolder reports whether some node lies below a path of folders, which may start with its package.
func (v *View) hasFolder(folders []string) bool {
	below := func(fqn []string) bool { return len(fqn) > len(folders) && slices.Equal(fqn[:len(folders)], folders) }
	for node := range v.All() {
		if isNamedByFile(node) && node.Kind.IsRelation() && node.Version == "" && (below(node.FQN) || below(node.FQN[1:])) {
			return true
		}
	}
	return false
}
