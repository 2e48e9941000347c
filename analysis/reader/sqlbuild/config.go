package sqlbuild

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/template/render"
	"runnel/analysis/yamldoc"
)

var interpolation = regexp.MustCompile(`\$\{([^}]*)\}`)

// interpolated is a node's value with ${name} and ${ENV:NAME} filled in.
func (r *reader) interpolated(n *yamldoc.Node, secrets bool) any {
	return n.Convert(func(s *yamldoc.Node) any {
		if !strings.Contains(s.Text, "${") {
			return s.Text
		}
		var unknown any
		filled := interpolation.ReplaceAllStringFunc(s.Text, func(written string) string {
			value, found := r.lookUp(strings.TrimSpace(written[2:len(written)-1]), secrets)
			if !found {
				unknown = data.Unknown{Reason: written + " has no value"}
			}
			return value
		})
		return cmp.Or(unknown, any(filled))
	})
}

func (r *reader) lookUp(name string, secrets bool) (string, bool) {
	p := r.Project()
	if variable, isEnv := strings.CutPrefix(name, "ENV:"); isEnv {
		value, found := p.Options.Env[variable]
		return value, found && (secrets || !render.IsSecret(variable))
	}
	if name == "CTX:run.target" {
		return p.Target.Name, p.Target.Name != ""
	}
	value, found := p.Root().Vars.Lookup(name)
	return data.String(value), found
}

// pathDefaults finds the one table that applies below models/: a literal key beats a wildcard, and then the deepest wins.
func (r *reader) pathDefaults(below string) (best *yamldoc.Node) {
	bestRank := 0
	for key, table := range r.file.Get("path_defaults").Entries {
		pattern := path.Clean(key.Text)
		rank := 1 + strings.Count(pattern, "/") - strings.Count(pattern, "*") + yamldoc.MaxDepth
		if !strings.Contains(pattern, "*") {
			rank += yamldoc.MaxDepth
		}
		if matches, _ := doublestar.Match(pattern+"/**/*", below); matches && rank > bestRank {
			best, bestRank = table, rank
		}
	}
	return best
}

// placed is a config whose database and schema are the project's defaults, unless the target has its own.
func (r *reader) placed(settings data.Map) project.Config {
	var config project.Config
	for _, key := range [...]string{"database", "schema"} {
		if written := r.file.Get("defaults").Get(key); written != nil {
			config.Map = config.With(key, r.interpolated(written, false))
		}
	}
	config = config.Merge(settings)
	config.Map = slices.DeleteFunc(slices.Clone(config.Map), func(e data.Entry) bool {
		return (e.Key == "database" || e.Key == "schema") && r.targetDecides(e.Key)
	})
	return config
}

// unsupported is the config entry that keeps a resource from being built.
func unsupported(what ...string) (entries data.Map) {
	for _, reason := range slices.Compact(slices.Sorted(slices.Values(what))) {
		entries = append(entries, data.Entry{Key: project.UnsupportedKey, Value: reason})
	}
	return entries
}
