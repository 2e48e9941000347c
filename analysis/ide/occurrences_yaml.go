package ide

import (
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// yamlOf is a file's tree, or nil when it isn't YAML.
func (v *View) yamlOf(file *snapshot.File) *yamldoc.Node {
	root, known := v.yaml[file]
	if !known && file != nil && setup.IsYAML(file.Path) {
		root, _ = yamldoc.Parse(file.Path, file.Content)
		v.yaml[file] = root
	}
	return root
}

// yamlPath leads to the key or value that starts a location.
func (v *View) yamlPath(at text.Location) []yamldoc.Step {
	return v.yamlOf(v.File(at.File)).PathTo(int(at.Span.Start))
}

// yamlAt is the value at a location, or that of the key there.
func (v *View) yamlAt(at text.Location) *yamldoc.Node {
	if steps := v.yamlPath(at); len(steps) > 0 {
		return steps[len(steps)-1].Value
	}
	return nil
}

// yamlEntry is the mapping that has the scalar at a location among its values, as an entry has its name.
func (v *View) yamlEntry(name text.Location) *yamldoc.Node {
	if steps := v.yamlPath(name); len(steps) > 1 {
		return steps[len(steps)-2].Value
	}
	return nil
}

// eachValue visits a node and the values inside it, those that aliases share only once.
func eachValue(root *yamldoc.Node, visit func(*yamldoc.Node)) {
	seen := map[*yamldoc.Node]bool{}
	var walk func(*yamldoc.Node)
	walk = func(n *yamldoc.Node) {
		if n.Is(yamldoc.List | yamldoc.Mapping) {
			if seen[n] {
				return
			}
			seen[n] = true
		}
		visit(n)
		if n.Is(yamldoc.List) {
			for _, item := range n.Items() {
				walk(item)
			}
		}
		for _, value := range n.Entries {
			walk(value)
		}
	}
	walk(root)
}

func eachScalar(root *yamldoc.Node, visit func(*yamldoc.Node)) {
	eachValue(root, func(n *yamldoc.Node) {
		if n.Is(yamldoc.String) {
			visit(n)
		}
	})
}

// yamlOccurrences are the names that belong to no node: macros that are described or overridden, and nodes in settings.
func (v *View) yamlOccurrences(file *snapshot.File) []Occurrence {
	if file.Role == project.Declarations && !strings.Contains(file.Content, "macros") && !strings.Contains(file.Content, "selectors") {
		return nil // Only settings have a tree of configs, so this one need not be parsed.
	}
	root := v.yamlOf(file)
	var found []Occurrence
	for _, entry := range root.Get("macros").Items() {
		if macro := v.Macros.Find(v.packageOf(file), "", entry.Get("name").String()); macro != nil {
			found = append(found, Occurrence{Symbol: macroSymbol(macro), Location: entry.Get("name").Location(), Role: Describes})
		}
	}
	for _, kind := range []project.Kind{project.Model, project.Seed, project.Snapshot, project.Source} {
		found = append(found, v.configuredNodes(kind, root.Get(string(kind)+"s"), nil)...)
	}
	for _, test := range root.Get("unit_tests").Items() {
		for key := range test.Get("overrides").Get("macros").Entries {
			start := strings.LastIndex(key.Text, ".") + 1
			if macro := v.Macros.Find(v.packageOf(file), strings.TrimSuffix(key.Text[:start], "."), key.Text[start:]); macro != nil {
				found = append(found, v.Mention(macroSymbol(macro), key.Excerpt().Locate(text.SpanOf(start, len(key.Text)))))
			}
		}
	}
	return append(found, v.selectorOccurrences(file, root.Get("selectors"))...)
}

// configuredNodes finds the keys of a tree of folder configs that lead to a single node.
func (v *View) configuredNodes(kind project.Kind, tree *yamldoc.Node, fqn []string) []Occurrence {
	var found []Occurrence
	for key, value := range tree.Entries {
		fqn := append(slices.Clip(fqn), key.Text)
		name := key.Text
		if kind == project.Source && len(fqn) > 1 {
			name = fqn[len(fqn)-2] + "." + name
		}
		for _, node := range v.Named(kind, name) {
			if node.Kind == kind && slices.Equal(node.FQN, fqn) {
				found = append(found, v.Mention(NodeSymbol(node), key.Location()))
				found[len(found)-1].alsoFolder = kind != project.Source && v.hasFolder(fqn)
			}
		}
		found = append(found, v.configuredNodes(kind, value, fqn)...)
	}
	return found
}

// unitTestOccurrences are the columns that a unit test's rows name.
func unitTestOccurrences(v *View, node *snapshot.Node) []Occurrence {
	spec, isUnitTest := node.Spec.(*project.UnitTestSpec)
	entry := v.yamlEntry(node.Location)
	if !isUnitTest {
		return nil
	}
	found := v.rowOccurrences(entry.Get("expect"), v.Resolve(node.Resource, &spec.Model))
	for _, given := range entry.Get("given").Items() {
		input, isCall := project.ParseCall(given.Get("input").Excerpt())
		if !isCall {
			input = spec.Model
		}
		found = append(found, v.rowOccurrences(given, v.Resolve(node.Resource, &input))...)
	}
	return found
}

func (v *View) rowOccurrences(fixture *yamldoc.Node, of *snapshot.Node) []Occurrence {
	if of == nil {
		return nil
	}
	var found []Occurrence
	for _, row := range fixture.Get("rows").Items() {
		for key := range row.Entries {
			found = append(found, v.Mention(ColumnSymbol(of.ID, key.Text), key.Location()))
		}
		if row.Is(yamldoc.String) {
			written := row.Excerpt()
			if fixture.Get("format").String() == "csv" {
				header := len(written.Text) - len(strings.TrimLeft(written.Text, " \r\n"))
				blanked := written.Text[:lineEnd(written.Text, header)]
				written.Text = blanked + strings.Repeat(" ", len(written.Text)-len(blanked))
			}
			found = append(found, v.ColumnsInSQL(written, of)...)
		}
	}
	return found
}
