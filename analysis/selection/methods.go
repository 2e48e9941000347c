package selection

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

type predicate func(*snapshot.Node) bool

// wordsOf are the methods that match a pattern against some words of a node.
var wordsOf = map[string]func(*snapshot.Node) []string{
	"tag":     func(n *snapshot.Node) []string { return n.Config().Tags() },
	"group":   func(n *snapshot.Node) []string { return n.Config().Strings("group") },
	"package": func(n *snapshot.Node) []string { return []string{n.Package.Name} },
	"file": func(n *snapshot.Node) []string {
		name := path.Base(n.File())
		return []string{name, strings.TrimSuffix(name, path.Ext(name))}
	},
	"access": func(n *snapshot.Node) []string {
		return wordsIf(n.Kind == project.Model, cmp.Or(n.Config().String("access"), "protected"))
	},
	"test_name": func(n *snapshot.Node) []string {
		if n.Test != nil {
			return []string{n.Test.Macro}
		}
		return wordsIf(n.Kind == project.UnitTest, n.Name)
	},
}

func wordsIf(condition bool, word string) []string {
	if condition {
		return []string{word}
	}
	return nil
}

// namedKinds are the kinds that are also methods, as in "exposure:NAME".
var namedKinds = []project.Kind{project.Exposure, project.Metric, project.Cube, project.SemanticModel, project.SavedQuery, project.UnitTest}

var testTypes = map[string]predicate{
	"generic":  func(n *snapshot.Node) bool { return n.Test != nil },
	"schema":   func(n *snapshot.Node) bool { return n.Test != nil },
	"singular": func(n *snapshot.Node) bool { return n.Kind == project.Test && n.Test == nil },
	"data":     func(n *snapshot.Node) bool { return n.Kind == project.Test },
	"unit":     func(n *snapshot.Node) bool { return n.Kind == project.UnitTest },
}

func (e *evaluator) predicate(t *term) (predicate, error) {
	method, key, _ := strings.Cut(t.method, ".")
	value := t.value
	if method == "package" && value == "this" {
		value = e.snapshot.Project.Root().Name
	}
	if words := wordsOf[method]; words != nil {
		matches := wildcard(value)
		return func(n *snapshot.Node) bool { return slices.ContainsFunc(words(n), matches) }, nil
	}
	if kind := project.Kind(method); slices.Contains(namedKinds, kind) {
		return byName(kind, value)
	}
	switch method {
	case "fqn":
		return e.byFQN(value), nil
	case "path":
		return e.byPath(value), nil
	case "source":
		return bySource(value)
	case "config":
		return byConfig(key, value)
	case "resource_type":
		kinds, err := ParseKinds([]string{value})
		return func(n *snapshot.Node) bool { return slices.Contains(kinds, n.Kind) }, err
	case "test_type":
		return oneOf("test type", value, testTypes)
	case "version":
		return oneOf("version", value, e.versions())
	case "state":
		return e.byState(value)
	case "result":
		return e.byResult(value)
	case "source_status":
		return e.bySourceStatus(value)
	}
	methods := append(slices.Collect(maps.Keys(wordsOf)), "fqn", "path", "source", "config", "resource_type", "test_type", "version", "column", "selector",
		"state", "result", "source_status")
	for _, kind := range namedKinds {
		methods = append(methods, string(kind))
	}
	return nil, unknown("selection method", method, methods)
}

func oneOf(what, value string, choices map[string]predicate) (predicate, error) {
	if choices[value] == nil {
		return nil, unknown(what, value, slices.Collect(maps.Keys(choices)))
	}
	return choices[value], nil
}

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?[]") }

// toPathPattern respells a pattern of Python's fnmatch, where no character separates or escapes, for path.Match.
var toPathPattern = strings.NewReplacer("[!", "[^", "[^", `[\^`, `\`, `\\`, "/", "\x00")

func wildcard(pattern string) func(string) bool {
	respelled := toPathPattern.Replace(pattern)
	return func(name string) bool {
		matched, err := path.Match(respelled, strings.ReplaceAll(name, "/", "\x00"))
		return matched || err != nil && name == pattern
	}
}

// byFQN matches a node's name, or a prefix of its package, folders and name, with or without the package.
func (e *evaluator) byFQN(value string) predicate {
	matches, wild, dots := wildcard(value), hasWildcard(value), strings.Count(value, ".")
	parts := strings.Split(value, ".")
	versioned := strings.Join(parts[max(0, len(parts)-2):], "_")
	selects := func(dotted string) bool {
		if wild {
			return strings.Count(dotted, ".") >= dots && matches(dotted)
		}
		rest, found := strings.CutPrefix(dotted, value)
		return found && (rest == "" || rest[0] == '.')
	}
	return func(n *snapshot.Node) bool {
		if n.Kind == project.Source {
			return false
		}
		if n.Name == value || n.Version != "" && n.Name+"_v"+n.Version == versioned || wild && dots == 0 && matches(n.Name) {
			return true
		}
		dotted, known := e.dotted[n]
		if !known {
			dotted = strings.Join(n.FQN, ".")
			e.dotted[n] = dotted
		}
		_, unscoped, _ := strings.Cut(dotted, ".")
		return selects(dotted) || selects(unscoped)
	}
}

// byID matches an id as JSON output gives it, such as "cube.loans".
func (e *evaluator) byID(value string) predicate {
	kind, _, _ := strings.Cut(value, ".")
	return func(n *snapshot.Node) bool { return string(n.Kind) == kind && e.snapshot.PublicID(n) == value }
}

// byPath matches the file that declares or describes a node, or any folder above the first.
func (e *evaluator) byPath(value string) predicate {
	slashed := strings.NewReplacer(`\`, "/")
	pattern := path.Clean(strings.TrimPrefix(slashed.Replace(value), slashed.Replace(e.snapshot.Root)+"/"))
	matches := func(name string) bool {
		matched, _ := doublestar.Match(pattern, name)
		return matched || name == pattern
	}
	inProject := e.projectPaths()
	return func(n *snapshot.Node) bool {
		if patch := n.Properties.Location.File; patch != "" && matches(patch) {
			return true
		}
		for name := range selfAndFolders(n.File()) {
			if matches(name) {
				return true
			}
		}
		// dbt compares a package's own relative paths too, if the project has the same path.
		if inPackage, found := strings.CutPrefix(n.File(), n.Package.Dir+"/"); found {
			for name := range selfAndFolders(inPackage) {
				if inProject[name] && matches(name) {
					return true
				}
			}
		}
		return false
	}
}

func (e *evaluator) projectPaths() map[string]bool {
	paths := map[string]bool{}
	for _, node := range e.nodes {
		for name := range selfAndFolders(node.File()) {
			if paths[name] {
				break
			}
			paths[name] = true
		}
	}
	return paths
}

func selfAndFolders(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			if !yield(name[:end]) {
				return
			}
		}
		yield(".")
	}
}

func bySource(value string) (predicate, error) {
	parts := strings.Split(value, ".")
	switch len(parts) {
	case 1:
		parts = []string{"*", value, "*"}
	case 2:
		parts = slices.Insert(parts, 0, "*")
	case 3:
	default:
		return nil, fmt.Errorf("'source:%s' has too many parts; write SOURCE, SOURCE.TABLE or PACKAGE.SOURCE.TABLE", value)
	}
	pkg, source, table := wildcard(parts[0]), wildcard(parts[1]), wildcard(parts[2])
	return func(n *snapshot.Node) bool {
		return n.Kind == project.Source && pkg(n.Package.Name) && source(n.Group) && table(n.Name)
	}, nil
}

func byName(kind project.Kind, value string) (predicate, error) {
	parts := append([]string{"*"}, strings.Split(value, ".")...)
	if len(parts) > 3 {
		return nil, fmt.Errorf("'%s:%s' has too many parts; write NAME or PACKAGE.NAME", kind, value)
	}
	pkg, name := wildcard(parts[len(parts)-2]), wildcard(parts[len(parts)-1])
	// A measure with create_metric is no node of its own, so its semantic model answers for it.
	provides := func(provided project.Provided) bool { return provided.Kind == kind && name(provided.Name) }
	return func(n *snapshot.Node) bool {
		return pkg(n.Package.Name) && (n.Kind == kind && name(n.Name) || slices.ContainsFunc(n.Provides, provides))
	}, nil
}

func byConfig(key, value string) (predicate, error) {
	if key == "" {
		return nil, errors.New("'config:' needs a key, as in config.materialized:table")
	}
	keys := strings.Split(key, ".")
	equals := func(item any) bool {
		if _, isBool := item.(bool); isBool || key == "severity" {
			return strings.EqualFold(data.String(item), value)
		}
		return data.String(item) == value
	}
	return func(n *snapshot.Node) bool {
		if !n.Kind.IsRelation() && n.Kind != project.Test && n.Kind != project.Analysis && n.Kind != project.Cube {
			return false
		}
		var found any = n.Config().Map
		for _, key := range keys {
			nested, _ := found.(data.Map)
			found = nested.Get(key)
		}
		if found == nil {
			found = defaultConfig(n.Kind, key)
		}
		return slices.ContainsFunc(data.List(found), equals)
	}, nil
}

// defaultConfig is what dbt's config holds for a key that nobody set.
func defaultConfig(kind project.Kind, key string) any {
	switch {
	case key == "enabled":
		return true
	case kind == project.Source || kind == project.Cube:
		return nil
	case kind == project.Test:
		return map[string]any{"materialized": "test", "severity": "error"}[key]
	case key == "materialized" && (kind == project.Seed || kind == project.Snapshot):
		return string(kind)
	case key == "access" && kind == project.Model:
		return "protected"
	}
	return map[string]any{"materialized": "view", "on_schema_change": "ignore", "contract.enforced": false}[key]
}

func (e *evaluator) versions() map[string]predicate {
	comparedToLatest := func(want int) predicate {
		return func(n *snapshot.Node) bool {
			return n.Kind == project.Model && n.Version != "" && slices.ContainsFunc(e.snapshot.Named(project.Model, n.Name), func(other *snapshot.Node) bool {
				return other.Latest && other.Package == n.Package && project.CompareVersions(n.Version, other.Version) == want
			})
		}
	}
	return map[string]predicate{
		"old": comparedToLatest(-1), "latest": comparedToLatest(0), "prerelease": comparedToLatest(1),
		"none": func(n *snapshot.Node) bool { return n.Kind == project.Model && n.Version == "" },
	}
}
