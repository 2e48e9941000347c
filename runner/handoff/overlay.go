package handoff

// dbt has no flag that leaves out the run hooks, and none that names a file of selectors. For those it is pointed at a
// folder of links to the project's own folders, in which only dbt_project.yml or selectors.yml differs.

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

const (
	selectorsFile = "selectors.yml"
	selectorName  = "runnel"
)

// overlay is how the project that dbt sees differs from the user's. The zero value is the project itself.
type overlay struct {
	// withoutHooks leaves out the run hooks. setup is SQL to run in their place.
	withoutHooks bool
	setup        []string
	// selected become the selector called selectorName.
	selected []string
}

func (o overlay) isEmpty() bool { return !o.withoutHooks && o.selected == nil }

// kind keeps apart the projects for which one partial parse would not do.
func (o overlay) kind() string {
	switch {
	case o.withoutHooks:
		return "-no-hooks"
	case o.selected != nil:
		return "-selector"
	}
	return ""
}

// make gives the folder to point dbt at, which is under base unless it is the project's own.
func (o overlay) make(s *snapshot.Snapshot, base string) (projectDir string, remove func(), err error) {
	if o.isEmpty() {
		return s.Root, func() {}, nil
	}
	remove = func() { _ = os.RemoveAll(base) } // This follows no link.
	if err := os.RemoveAll(base); err != nil {
		return "", remove, err
	}
	own, err := o.ownFiles(s)
	if err != nil {
		return "", remove, err
	}
	entries, levels := entriesOf(s)
	projectDir = filepath.Join(base, strings.Repeat("in/", levels))
	if err := os.MkdirAll(projectDir, 0o750); err != nil {
		return "", remove, err
	}
	for _, entry := range entries {
		if own[entry] == nil {
			err = errors.Join(err, link(filepath.Join(s.Root, entry), filepath.Join(projectDir, entry)))
		}
	}
	for name, content := range own {
		err = errors.Join(err, os.WriteFile(filepath.Join(projectDir, name), content, 0o600))
	}
	return projectDir, remove, err
}

// entriesOf lists the files and folders that dbt may read, each directly in the root or in a folder above it,
// and how many levels above it they reach.
func entriesOf(s *snapshot.Snapshot) (entries []string, levels int) {
	paths, _ := fs.Glob(os.DirFS(s.Root), "*.y*ml")
	paths = append(paths, ".dbtignore", ".env", s.Project.PackagesDir)
	for file := range s.AllFiles() {
		paths = append(paths, file.Path)
	}
	for _, name := range paths {
		steps := strings.Split(path.Clean(name), "/")
		if up := slices.IndexFunc(steps, func(step string) bool { return step != ".." }); up >= 0 && filepath.IsLocal(steps[up]) && !filepath.IsAbs(name) {
			entries, levels = append(entries, path.Join(steps[:up+1]...)), max(levels, up)
		}
	}
	slices.Sort(entries)
	return slices.Compact(entries), levels
}

// link copies where links are not allowed, as for most users of Windows.
func link(from, to string) error {
	info, err := os.Stat(from)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil || os.Symlink(from, to) == nil:
		return err
	case info.IsDir():
		return os.CopyFS(to, os.DirFS(from))
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}

func (o overlay) ownFiles(s *snapshot.Snapshot) (files map[string][]byte, err error) {
	type object = map[string]any
	files = map[string][]byte{}
	if o.selected != nil {
		// A selector of a file takes its tests along unless each of its parts says otherwise.
		union := make([]object, len(o.selected))
		for i, selector := range o.selected {
			union[i] = object{"intersection": criteriaOf(selector)}
		}
		files[selectorsFile], err = json.Marshal(object{"selectors": []object{{"name": selectorName, "definition": object{"union": union}}}})
	}
	if o.withoutHooks && err == nil {
		files[projectFile], err = o.projectWithoutHooks(s)
	}
	return files, err
}

// projectWithoutHooks edits the file's tree and not its values, so that each keeps the spelling that dbt reads it by.
func (o overlay) projectWithoutHooks(s *snapshot.Snapshot) ([]byte, error) {
	content, err := s.Files.Read(projectFile)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(content), &document); err != nil {
		return nil, err
	}
	root := document.Content[0]
	setup := []string{}
	for _, statement := range o.setup {
		setup = append(setup, Verbatim(statement))
	}
	err = errors.Join(valueAt(root, "on-run-start").Encode(setup), valueAt(root, "on-run-end").Encode([]string{}))
	for hook := range s.All() {
		if hook.Kind == project.Operation && hook.Package != s.Project.Root() {
			err = errors.Join(err, valueAt(root, "models", hook.Package.Name, "hooks", hook.Name, "+enabled").Encode(false))
		}
	}
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(&document)
}

// valueAt finds the value under some keys, and adds those that are missing.
func valueAt(node *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		switch node.Kind {
		case yaml.MappingNode:
		case yaml.AliasNode:
			alias := *node
			*node = yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "<<"}, &alias}}
		default:
			*node = yaml.Node{Kind: yaml.MappingNode}
		}
		// Of a key that is written twice, dbt takes the last.
		at := len(node.Content) - 2
		for at >= 0 && node.Content[at].Value != key {
			at -= 2
		}
		if at < 0 {
			at, node.Content = len(node.Content), append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{})
		}
		node = node.Content[at+1]
	}
	return node
}

// Verbatim is a template that renders as exactly the given text.
func Verbatim(plain string) string { return strings.ReplaceAll(plain, "{", "{{ '{' }}") }
