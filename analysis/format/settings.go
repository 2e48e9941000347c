package format

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"runnel/analysis/data"
)

// Settings are what a project's files say about formatting.
type Settings struct {
	LineLength int
	KeepNames  bool
	// Declined, if not empty, says why none of the project's files is to be formatted.
	Declined string
	excluded []exclusion
}

// exclusion is a pattern of paths below a folder.
type exclusion struct{ folder, pattern string }

// Surroundings are where settings are looked for.
type Surroundings struct {
	// Folder is the project's absolute path, with slashes.
	Folder string
	// Own is the value of `format` in runnel.yml.
	Own any
	// Exists and Read take absolute paths.
	Exists func(path string) bool
	Read   func(path string) (string, error)
	Getenv func(name string) string
}

// pyproject is the part of pyproject.toml that matters here.
type pyproject struct {
	Tool struct {
		Sqlfluff map[string]any
		Sqlfmt   *struct {
			LineLength int `toml:"line_length"`
			Exclude    any
			Dialect    string
		}
	}
}

// ReadSettings takes runnel.yml's settings first, then sqlfmt's from the environment and the nearest pyproject.toml.
func ReadSettings(in Surroundings) (Settings, error) {
	var s Settings
	var tools pyproject
	file := in.nearest("pyproject.toml", true)
	if file != "" {
		content, err := in.Read(file)
		if err == nil {
			err = toml.Unmarshal([]byte(content), &tools)
		}
		if err != nil {
			return s, fmt.Errorf("reading %s: %w", file, err)
		}
	}
	sqlfmt := tools.Tool.Sqlfmt
	if sqlfmt != nil {
		// sqlfmt has one dialect besides its default, and all that it does is keep the case of names.
		s.LineLength, s.KeepNames = sqlfmt.LineLength, sqlfmt.Dialect != "" && !strings.EqualFold(sqlfmt.Dialect, "polyglot")
		s.exclude(path.Dir(file), data.Strings(sqlfmt.Exclude))
	}
	if written := in.Getenv("SQLFMT_LINE_LENGTH"); written != "" {
		length, err := strconv.Atoi(written)
		if err != nil {
			return s, fmt.Errorf("SQLFMT_LINE_LENGTH is '%s', which is not a whole number", written)
		}
		s.LineLength = length
	}
	own, _ := in.Own.(data.Map)
	s.LineLength = cmp.Or(int(own.Int("line_length", 0)), s.LineLength)
	s.exclude(in.Folder, own.Strings("exclude"))
	switch {
	case s.LineLength < 0:
		return s, fmt.Errorf("the line length is %d, and must be above 0", s.LineLength)
	case in.Own == false:
		s.Declined = "runnel.yml has format: false"
	case in.Own == nil && sqlfmt == nil && (tools.Tool.Sqlfluff != nil || in.nearest(".sqlfluff", false) != ""):
		s.Declined = "the project uses sqlfluff; to use this formatter instead, set format: true in runnel.yml"
	}
	return s, nil
}

// nearest finds a file in the project's folder or above it, as far as the root of its repository.
// With no repository, the folders above count only if evenOutside is set.
func (in Surroundings) nearest(name string, evenOutside bool) string {
	found := ""
	for folder := in.Folder; ; folder = path.Dir(folder) {
		if file := path.Join(folder, name); found == "" && in.Exists(file) {
			if found = file; evenOutside || folder == in.Folder {
				return found
			}
		}
		if in.Exists(path.Join(folder, ".git")) {
			return found
		}
		if folder == path.Dir(folder) {
			return ""
		}
	}
}

func (s *Settings) exclude(folder string, patterns []string) {
	for _, pattern := range patterns {
		s.excluded = append(s.excluded, exclusion{strings.TrimSuffix(folder, "/") + "/", path.Clean(pattern)})
	}
}

// Excludes reports whether a file, given by its absolute path with slashes, or a folder that holds it, is excluded.
func (s *Settings) Excludes(file string) bool {
	for _, e := range s.excluded {
		below, isBelow := strings.CutPrefix(file, e.folder)
		if isBelow && (doublestar.MatchUnvalidated(e.pattern, below) || doublestar.MatchUnvalidated(e.pattern+"/**", below)) {
			return true
		}
	}
	return false
}
