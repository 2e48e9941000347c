package setup

import (
	"io/fs"
	"path"
	"strings"
)

// Clean turns a path as people write it, on Windows too, into the form that project.Files uses.
func Clean(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

// Join is the path that is written in a file of the folder dir.
func Join(dir, written string) string {
	if written = Clean(written); path.IsAbs(written) {
		return written
	}
	return path.Join(dir, written)
}

// IsInside reports whether a clean path is below the folder that it starts from.
func IsInside(clean string) bool {
	return fs.ValidPath(clean) && clean != "." && !strings.Contains(clean, ":")
}

// Extension is a file's extension in lower case.
func Extension(file string) string { return strings.ToLower(path.Ext(file)) }

// IsYAML reports whether a file is named as YAML.
func IsYAML(file string) bool { return Extension(file) == ".yml" || Extension(file) == ".yaml" }

// Stem is a file's name without its folder and extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// IsScratch reports whether a file is named as editors and spreadsheets name their locks and backups.
func IsScratch(file string) bool { return strings.IndexByte(".#~", path.Base(file)[0]) >= 0 }

// FQN is a package's name, the folders of a path below its resource folder, and names.
func FQN(pkg, below string, names ...string) []string {
	fqn := append(make([]string, 0, 1+strings.Count(below, "/")+len(names)), pkg)
	for folder, rest, found := strings.Cut(below, "/"); found; folder, rest, found = strings.Cut(rest, "/") {
		fqn = append(fqn, folder)
	}
	return append(fqn, names...)
}
