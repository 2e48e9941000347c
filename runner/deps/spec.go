package deps

import (
	"cmp"
	"crypto/sha1"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/reader/dbt"
	"runnel/analysis/reader/setup"
	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// The keys that say where a package comes from.
const (
	hub     = "package"
	git     = "git"
	tarball = "tarball"
	local   = "local"
)

// spec is one entry of a package list.
type spec struct {
	source string
	// settings are rendered and may hold secrets; written are as the file has them.
	settings, written data.Map
	revision          string
}

func (s spec) address() string { return s.settings.String(s.source) }

// shown is the address that is safe to print and to lock.
func (s spec) shown() string { return s.written.String(s.source) }

// key is equal for entries that mean the same package.
func (s spec) key() string {
	return s.source + " " + strings.TrimSuffix(s.address(), ".git") + " " + s.settings.String("subdirectory")
}

// readYAML returns nil for a missing file.
func readYAML(file string, schema *yamldoc.Schema) (*yamldoc.Node, error) {
	raw, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	content, err := text.Decode(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(file), err)
	}
	root, problems := yamldoc.Read(file, content, schema)
	if at := slices.IndexFunc(problems, func(d diag.Diagnostic) bool { return d.Severity == diag.Error }); at >= 0 {
		line := text.NewLines(content).Position(int(problems[at].Span.Start), text.Bytes).Line + 1
		return nil, fmt.Errorf("%s:%d: %s. %s", filepath.Base(file), line, problems[at].Message, problems[at].Help)
	}
	return root, nil
}

// readList reads the packages that the project in a folder asks for.
func readList(dir string, scope render.Scope) ([]spec, error) {
	for _, name := range dbt.PackageFiles {
		file, err := readYAML(filepath.Join(dir, name), dbt.PackagesSchema)
		if err != nil || file.Get("packages") != nil {
			specs, specErr := readSpecs(file.Get("packages"), scope)
			return specs, cmp.Or(err, specErr)
		}
	}
	return nil, nil
}

func readSpecs(list *yamldoc.Node, scope render.Scope) (specs []spec, err error) {
	for _, entry := range list.Items() {
		expander := setup.Expander{Scope: scope}
		s := spec{settings: expander.Map(entry), written: entry.Map()}
		s.revision = s.settings.String("revision")
		if revision := entry.Get("revision"); revision.Is(yamldoc.Int | yamldoc.Float) {
			s.revision = revision.Text // The tag 1.10 is not the number 1.1.
		}
		for _, source := range [...]string{hub, git, tarball, local} {
			if entry.Get(source) != nil {
				s.source = source
			}
		}
		if s.source == "" {
			return nil, errors.New("a package needs one of the keys package, git, tarball and local; write a private one as git")
		}
		for _, setting := range s.settings {
			if unknown, isUnknown := setting.Value.(data.Unknown); isUnknown {
				return nil, fmt.Errorf("%s: %s", s.shown(), unknown.Reason)
			}
		}
		if len(expander.Problems) > 0 {
			return nil, fmt.Errorf("%s: %s", s.shown(), expander.Problems[0].Message)
		}
		specs = append(specs, s)
	}
	return specs, nil
}

// dbtDefaults are the keys that dbt's form of an entry always has.
var dbtDefaults = map[string]data.Map{
	hub: {{Key: "install_prerelease", Value: false}},
	git: {{Key: "revision"}, {Key: "subdirectory"}, {Key: "warn-unpinned"}},
}

// listHash tells whether a lock was made for a list. It is dbt's, so that each tool honours the other's lock.
func listHash(specs []spec) string {
	lines := make([]string, len(specs))
	for i, s := range specs {
		lines[i] = pythonJSON(setup.Overlay(dbtDefaults[s.source], s.settings, data.Map{{Key: "unrendered", Value: s.written}}))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha1.Sum([]byte(strings.Join(lines, "\n"))))
}

// pythonJSON is json.dumps with sorted keys.
func pythonJSON(value any) string {
	var parts []string
	switch value := value.(type) {
	case data.Map:
		for _, entry := range slices.SortedFunc(slices.Values(value), func(a, b data.Entry) int { return strings.Compare(a.Key, b.Key) }) {
			parts = append(parts, pythonJSON(entry.Key)+": "+pythonJSON(entry.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, pythonJSON(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		return pythonString(value)
	case float64:
		return jinja.FormatFloat(value)
	}
	return cmp.Or(data.String(value), "null")
}

// pythonString is a JSON string in ASCII alone.
func pythonString(value string) string {
	var quoted strings.Builder
	for _, unit := range utf16.Encode([]rune(value)) {
		switch short := strings.IndexRune("\"\\\b\f\n\r\t", rune(unit)); {
		case short >= 0:
			quoted.WriteString(`\` + `"\bfnrt`[short:short+1])
		case unit < ' ' || unit > '~':
			fmt.Fprintf(&quoted, `\u%04x`, unit)
		default:
			quoted.WriteByte(byte(unit))
		}
	}
	return `"` + quoted.String() + `"`
}
