package ide

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/yamldoc"
)

// beforeKey matches the start of a line up to a place where a key could stand.
var beforeKey = regexp.MustCompile(`(^\s*(- +)*|[{,]\s*)$`)

func (c *completer) completeYAML() {
	content := c.file.Content
	// Keys have hyphens in them, and settings a plus before them.
	for c.word.Start > 0 && (content[c.word.Start-1] == '+' || content[c.word.Start-1] == '-' && wordAt(content, int(c.word.Start)-1).Len() > 0) {
		c.word.Start = wordAt(content, int(c.word.Start)-1).Start
	}
	for strings.HasPrefix(content[c.word.End:], "-") {
		c.word.End = wordAt(content, int(c.word.End)+1).End
	}
	c.pattern = c.typed()
	before, after := content[lineStart(content, c.offset):c.word.Start], content[c.word.End:]
	if strings.Contains(" "+before, " #") {
		return
	}
	isKey := strings.HasPrefix(after, ":")
	if beforeKey.MatchString(before) {
		suffix := ": "
		if isKey {
			suffix = ""
		}
		if root, steps := c.probeYAML(probe + suffix); len(steps) > 0 && steps[len(steps)-1].Key != nil {
			mapping, parents := root, steps[:len(steps)-1]
			if len(parents) > 0 {
				mapping = parents[len(parents)-1].Value
			}
			c.offerKeys(c.file.Declared.Schema.At(root, parents), suffix, func(key string) bool { return mapping.Key(key) != nil })
		}
	}
	if root, steps := c.probeYAML(probe); len(steps) > 0 && !isKey && steps[len(steps)-1].Value.Is(yamldoc.String) {
		c.offerValues(c.file.Declared.Schema.At(root, steps), "")
		c.offerYAMLNames(steps)
		c.offerFromExtensions(steps)
	}
}

// probeYAML parses the file with other text in place of the cursor's word, and finds the way to it.
func (c *completer) probeYAML(written string) (*yamldoc.Node, []yamldoc.Step) {
	root, _ := yamldoc.Parse(c.file.Path, c.file.Content[:c.word.Start]+written+c.file.Content[c.word.End:])
	return root, root.PathTo(int(c.word.Start) + 1)
}

// keysOf spells the keys of a path, such as "models.columns.name". Lists leave no mark.
func keysOf(steps []yamldoc.Step) (keys []string) {
	for _, step := range steps {
		if step.Key != nil {
			keys = append(keys, step.Key.Text)
		}
	}
	return keys
}

var describedKinds = map[string]project.Kind{"models": project.Model, "seeds": project.Seed, "snapshots": project.Snapshot}

func (c *completer) offerYAMLNames(steps []yamldoc.Step) {
	keys := keysOf(steps)
	if len(keys) < 2 || len(steps) < 3 {
		return
	}
	path, key, entry := strings.Join(keys, "."), keys[len(keys)-1], steps[len(steps)-2].Value
	switch kind := describedKinds[keys[0]]; {
	case kind != "" && path == keys[0]+".name":
		c.offerNodes(func(node *snapshot.Node) bool {
			described := node.Properties.Location
			return node.Kind == kind && (described.File == "" || described.File == c.file.Path && described.Span.Touches(c.offset))
		}, nil)
	case path == "unit_tests.model":
		c.offerNodes(func(node *snapshot.Node) bool { return node.Kind == project.Model }, nil)
	case path == "macros.name":
		for _, macro := range c.callableMacros() {
			if macro.Package == c.packageOf(c.file) {
				c.offer(macro.Name, MacroKind, nil)
			}
		}
	case strings.HasSuffix(path, ".columns.name"):
		siblings := steps[len(steps)-3].Value.Items()
		c.offerColumnsOf(c.yamlSubject(steps), func(name string) bool {
			return slices.ContainsFunc(siblings, func(column *yamldoc.Node) bool { return strings.EqualFold(column.Get("name").String(), name) })
		})
	case key == "tests" || key == "data_tests":
		c.offerTests()
	case key == "to" || key == "input":
		if steps[len(steps)-1].Value.Text == probe {
			c.offerNodes(nil, func(r *project.Resource) string { return "ref('" + r.Name + "')" })
		}
	case key == "field" && entry.Get("to") != nil:
		if to, isCall := project.ParseCall(entry.Get("to").Excerpt()); isCall {
			c.offerColumnsOf(c.Resolve(&project.Resource{Package: c.packageOf(c.file)}, &to), nil)
		}
	case columnArgument.MatchString(key), slices.Contains(columnSettings, project.ConfigKey(key)):
		c.offerColumnsOf(c.yamlSubject(steps), nil)
	}
}

// yamlSubject is the model, seed, snapshot or source table whose entry a path leads into, or nil.
func (c *completer) yamlSubject(steps []yamldoc.Step) *snapshot.Node {
	reference := project.Reference{Kind: project.Model, Name: steps[1].Value.Get("name").String()}
	if steps[0].Key.String() == "sources" {
		reference.Kind = project.Source
		if len(steps) > 3 && steps[2].Key.String() == "tables" {
			reference.Group, reference.Name = reference.Name, steps[3].Value.Get("name").String()
		}
	}
	return c.Resolve(&project.Resource{Package: c.packageOf(c.file)}, &reference)
}

func (c *completer) offerTests() {
	for _, macro := range c.allMacros() {
		name, isTest := strings.CutPrefix(macroName(macro), "test_")
		if !isTest {
			continue
		}
		if macro.Package != nil && c.findMacro(c.packageOf(c.file), "", macro.Name) != macro {
			name = macro.Package.Name + "." + name
		}
		c.offer(name, MacroKind, func(item *Completion) { item.Detail = macroSignature(macro).Label() })
	}
}

func (c *completer) offerFromExtensions(steps []yamldoc.Step) {
	var nearest *snapshot.Node
	for _, node := range c.Lookup(c.file.Nodes) {
		if extensions[node.Kind].Complete != nil && (nearest == nil || int(node.Location.Span.Start) <= c.offset) {
			nearest = node
		}
	}
	if nearest == nil {
		return
	}
	typed, _, _ := strings.Cut(steps[len(steps)-1].Value.Text, probe)
	for _, offered := range extensions[nearest.Kind].Complete(c.View, nearest, steps, typed) {
		c.offer(offered.Label, offered.Kind, func(item *Completion) { *item = offered })
	}
}
