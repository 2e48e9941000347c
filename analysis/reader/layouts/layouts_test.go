package layouts

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"runnel/analysis/project"
	"runnel/analysis/text"
)

var update = flag.Bool("update", false, "rewrite the `want` section of each case")

// memory is project.Files over a map. A file "NAME.link" holds the target of the link NAME.
type memory map[string]string

func (m memory) Read(path string) (string, error) {
	if content, found := m[path]; found {
		return content, nil
	}
	return "", fs.ErrNotExist
}

func (m memory) Open(path string) (io.ReadCloser, error) {
	content, err := m.Read(path)
	return io.NopCloser(strings.NewReader(content)), err
}

func (m memory) Folders(dir string) (names []string) {
	for path := range m {
		if below, inside := strings.CutPrefix(path, dir+"/"); inside {
			if name, _, nested := strings.Cut(strings.Replace(below, ".link", "/", 1), "/"); nested {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (m memory) Resolve(path string) (string, bool) {
	if target, isLink := m[path+".link"]; isLink {
		return strings.TrimSpace(target), true
	}
	return path, slices.ContainsFunc(slices.Collect(maps.Keys(m)), func(file string) bool { return strings.HasPrefix(file+"/", path+"/") })
}

// TestReaders opens each project under testdata, with the Options in its file `options`, and compares all that
// is read with its file `want`.
func TestReaders(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range cases {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files, want := memory{}, &archive.Files[len(archive.Files)-1]
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			got := describe(t, files)
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

type dump struct {
	strings.Builder
	files memory
}

func describe(t *testing.T, files memory) string {
	var options project.Options
	if err := json.Unmarshal([]byte(files["options"]), &options); err != nil && files["options"] != "" {
		t.Fatal(err)
	}
	layout := All[slices.IndexFunc(All, func(l project.Layout) bool { return files[l.Marker] != "" })]
	reader, d := layout.Open(files, options), &dump{files: files}
	d.project(reader.Project())
	read := slices.Clone(reader.Settings())
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if role, _ := reader.Role(path); role == project.Macros {
			d.line("macros", path)
		} else if role != project.Unrelated {
			read = append(read, reader.Read(path, files[path]))
		}
	}
	for _, file := range read {
		for _, resource := range file.Resources {
			d.resource(reader.Complete(resource, patchFor(resource, read)))
		}
		for _, doc := range file.Docs {
			d.line("doc", d.at(doc.Location), doc.Text)
		}
		d.line("defines", strings.TrimSpace(file.Macros.Text))
		d.line("fixture", file.Fixture)
		for _, problem := range file.Diagnostics {
			d.line(problem.Severity.String(), string(problem.Code), problem.File, d.at(problem.Location), problem.Message)
		}
	}
	return d.String()
}

func patchFor(resource *project.Resource, files []*project.File) *project.Patch {
	for _, file := range files {
		for _, patch := range file.Patches {
			if patch.Kind == resource.Kind.Namespace() && (slices.Contains(patch.Names, resource.Name) || slices.Contains(patch.Names, resource.Group)) {
				return patch
			}
		}
	}
	return nil
}

// line writes the values that are not empty, if there are any.
func (d *dump) line(label string, values ...any) {
	var words []string
	for _, value := range values {
		word, isText := value.(string)
		if !isText {
			encoded, _ := json.Marshal(value)
			word = strings.NewReplacer(`\u003e`, ">", `\u003c`, "<").Replace(string(encoded))
		}
		if !slices.Contains([]string{"", "null", "{}", "[]", "false"}, word) {
			words = append(words, strings.ReplaceAll(word, "\n", `\n`))
		}
	}
	if words != nil {
		fmt.Fprintln(d, label, strings.Join(words, " "))
	}
}

func (d *dump) at(place text.Location) string {
	if place.Span.Len() == 0 {
		return ""
	}
	return "«" + place.Span.In(d.files[place.File]) + "»"
}

func (d *dump) project(p *project.Project) {
	d.line("project", p.Name, p.Dialect.Name, p.OutputDir, p.Severities, p.Dispatch, p.Selectors, p.MissingPackages, p.UpstreamProjects, p.EnabledReadsTarget)
	d.line("  target", p.Target.Public, p.Target.Problem)
	d.line("  connection", p.Target.Connection)
	for _, pkg := range p.Packages {
		d.line("  package", pkg.Name, pkg.Dir, map[bool]string{true: "downloaded"}[pkg.Downloaded], pkg.Vars)
	}
}

func (d *dump) resource(r *project.Resource) {
	d.line(string(r.Kind), strings.Join(r.FQN, "."), map[bool]string{true: "latest"}[r.Latest], d.at(r.Location), r.Config.Map)
	d.line("  overrides", r.Overrides.Map)
	if r.Template.Text != d.files[r.Location.File] {
		d.line("  template", strings.TrimSpace(r.Template.Text))
	}
	d.line("  description", r.Properties.Description.Text)
	for _, column := range r.Properties.Columns {
		d.line("  column", d.at(column.Location), column.Type, column.Description.Text)
	}
	for _, to := range r.References {
		d.line("  uses", string(to.Kind), to.Package, to.LookupName(), to.Version, d.at(text.Location{File: to.Location.File, Span: to.NameSpan}))
	}
	if r.Source != nil {
		d.line("  table", r.Source.Relation.Database, r.Source.Relation.Schema, r.Source.Relation.Identifier, r.Source.Expression, r.Source.LoadedAtField)
	}
	if r.Test != nil {
		d.line("  calls", r.Test.Namespace, r.Test.Macro, r.Test.Column, r.Test.Arguments)
	}
	if unit, isUnit := r.Spec.(*project.UnitTestSpec); isUnit {
		for _, given := range unit.Given {
			d.line("  given", given.This, given.Input.Name, given.Format, given.Values, given.Text, given.Fixture)
		}
		d.line("  expect", unit.Expect.Format, unit.Expect.Values, unit.Macros)
	}
}
