package lsp_test

// A marker test is a txtar file under testdata/markers: a sentence of purpose, then a small project whose lines
// carry marks. testdata/markers/README.md lists the marks.

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"runnel/analysis/text"
	"runnel/lsp"
	"runnel/lsp/lsptest"
	"runnel/runner/engine/sqlite"
)

var update = flag.Bool("update", false, "rewrite the golden sections of marker tests")

func TestMarkers(t *testing.T) {
	files, _ := filepath.Glob("../testdata/markers/*.txtar")
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(file)
			must(t, err)
			t.Run("utf16", func(t *testing.T) { readCase(t, archive, false).run(t) })
			t.Run("utf8-crlf", func(t *testing.T) { readCase(t, archive, true).run(t) })
			if *update {
				must(t, os.WriteFile(file, txtar.Format(archive), 0o644))
			}
		})
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve starts a server in this process over files that it writes.
func serve(t *testing.T, files map[string]string, options lsptest.Options) *lsptest.Client {
	t.Helper()
	options.Root = writeFiles(t, files)
	return connect(t, options)
}

// writeFiles makes a folder whose name needs escaping in an address.
func writeFiles(t *testing.T, files map[string]string) string {
	root := filepath.Join(t.TempDir(), "my café")
	for name, content := range files {
		name = filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(content), 0o644))
	}
	return root
}

func connect(t *testing.T, options lsptest.Options) *lsptest.Client {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	client, err := lsptest.Pipe(ctx, func(in io.ReadCloser, out io.Writer) error {
		return lsp.Serve(ctx, in, out, lsp.Config{Open: sqlite.Open})
	}, options)
	must(t, err)
	t.Cleanup(func() {
		for _, logged := range client.Heard().Logs {
			if strings.HasPrefix(logged, "panic") && !strings.Contains(logged, lsp.MethodPanic) {
				t.Error(logged)
			}
		}
		must(t, client.Close(ctx))
	})
	return client
}

type markerCase struct {
	archive *txtar.Archive
	// windows writes CRLF and counts columns in bytes.
	windows  bool
	files    map[string]string
	settings json.RawMessage
	marks    []*mark
	places   map[string]text.Location
}

// mark is one call in a comment, while it is checked.
type mark struct {
	*testing.T
	*markerCase
	*lsptest.Client
	name string
	// args are strings and numbers as text. A name keeps an @ before it.
	args []string
	file string
	line text.Span
}

// marksPattern matches a SQL, YAML or Jinja comment that is all marks, to the end of its line.
var marksPattern = regexp.MustCompile(`\s*(?:--|\{?#) (@\w+\(.*\))(?: #\})?$`)

func readCase(t *testing.T, archive *txtar.Archive, windows bool) *markerCase {
	c := &markerCase{archive: archive, windows: windows, files: map[string]string{}, places: map[string]text.Location{}}
	isProject := false
	for _, file := range archive.Files {
		switch {
		case file.Name == "settings.json":
			c.settings = file.Data
		case !strings.HasPrefix(file.Name, "@"):
			c.files[file.Name] = c.stripMarks(t, file)
			isProject = isProject || strings.Contains(path.Base(file.Name), "_project.")
		}
	}
	if !isProject {
		c.files["dbt_project.yml"] = c.stripMarks(t, txtar.File{Data: []byte("name: shop\nprofile: shop\n")})
	}
	return c
}

// stripMarks returns a file without its marks. Marks on a line of their own are about the line above.
func (c *markerCase) stripMarks(t *testing.T, file txtar.File) string {
	var content strings.Builder
	var last text.Span
	for line := range strings.Lines(string(file.Data)) {
		line = strings.TrimSuffix(line, "\n")
		found := marksPattern.FindStringSubmatch(line)
		if found != nil {
			line = strings.TrimSuffix(line, found[0])
		}
		if found == nil || line != "" {
			last = text.SpanOf(content.Len(), content.Len()+len(line))
			content.WriteString(line + map[bool]string{false: "\n", true: "\r\n"}[c.windows])
		}
		if found != nil {
			c.parseMarks(t, found[1], file.Name, last)
		}
	}
	return content.String()
}

// parseMarks reads `@a(x) @b(y)` as the Go expression `f(a(x), b(y))`.
func (c *markerCase) parseMarks(t *testing.T, written, file string, line text.Span) {
	parsed, err := parser.ParseExpr("f(" + strings.ReplaceAll(written[1:], ") @", "), ") + ")")
	if err != nil {
		t.Fatalf("%s: %s: %v", file, written, err)
	}
	for _, each := range parsed.(*ast.CallExpr).Args {
		call := each.(*ast.CallExpr)
		m := &mark{markerCase: c, name: call.Fun.(*ast.Ident).Name, file: file, line: line}
		for _, arg := range call.Args {
			switch arg := arg.(type) {
			case *ast.Ident:
				m.args = append(m.args, "@"+arg.Name)
			case *ast.BasicLit:
				unquoted, err := strconv.Unquote(arg.Value)
				m.args = append(m.args, map[bool]string{true: unquoted, false: arg.Value}[err == nil])
			}
		}
		c.marks = append(c.marks, m)
	}
}

func (c *markerCase) run(t *testing.T) {
	client := c.start(t)
	expected := map[string][]*mark{}
	for _, m := range c.marks {
		m.T, m.Client = t, client
		switch m.name {
		case "loc":
			c.places[m.args[0]] = text.Location{File: m.file, Span: m.span(m.args[1])}
		case "diag":
			expected[m.file] = append(expected[m.file], m)
		}
	}
	checkDiagnostics(t, client, expected)
	for _, m := range c.marks {
		if check := checks[m.name]; check != nil {
			check(m)
		} else if m.name != "loc" && m.name != "diag" {
			m.errorf("there is no such mark")
		}
	}
}

// start opens each file that has a mark other than @diag and @loc, and waits for the diagnostics of all.
func (c *markerCase) start(t *testing.T) *lsptest.Client {
	options := lsptest.Options{UTF8: c.windows}
	if c.settings != nil {
		options.Initialization = c.settings
	}
	client := serve(t, c.files, options)
	for _, m := range c.marks {
		if m.name != "diag" && m.name != "loc" {
			must(t, client.Open(t.Context(), m.file))
		}
	}
	for file := range c.files {
		must(t, client.Settle(t.Context(), file))
	}
	return client
}

// isolate gives a mark that changes things a project and a server of its own.
func (m *mark) isolate() { m.Client = m.start(m.T) }

func checkDiagnostics(t *testing.T, client *lsptest.Client, expected map[string][]*mark) {
	for file, published := range client.Heard().Diagnostics {
		for _, d := range published.Diagnostics {
			at := slices.IndexFunc(expected[file], func(m *mark) bool {
				return m.span(m.args[0]) == client.Span(file, d.Range) && m.args[1] == fmt.Sprint(d.Code) && missing(fmt.Sprint(d.Message), m.args[2:]) == ""
			})
			if at < 0 {
				t.Errorf("unexpected diagnostic: %s", client.Describe(file, d))
			} else {
				expected[file] = slices.Delete(expected[file], at, at+1)
			}
		}
	}
	for _, m := range slices.Concat(slices.Collect(maps.Values(expected))...) {
		m.errorf("there is no such diagnostic")
	}
}

func (m *mark) errorf(format string, args ...any) {
	m.Helper()
	m.Errorf("%s: @%s%q: %.2000s", m.file, m.name, m.args, fmt.Sprintf(format, args...))
}

// span finds a pattern on the mark's line. With two bars it is what lies between them, and with one it is that point.
func (m *mark) span(pattern string) text.Span {
	parts := strings.Split(strings.ReplaceAll(pattern, `\|`, "\x00"), "|")
	at := strings.Index(m.line.In(m.files[m.file]), strings.ReplaceAll(strings.Join(parts, ""), "\x00", "|"))
	if at < 0 {
		m.Fatalf("%s: @%s: %q is not in %q", m.file, m.name, pattern, m.line.In(m.files[m.file]))
	}
	start := int(m.line.Start) + at + len(parts[0])
	switch len(parts) {
	case 1:
		return text.SpanOf(start-len(parts[0]), start)
	case 2:
		return text.SpanOf(start, start)
	}
	return text.SpanOf(start, start+len(parts[1]))
}

// missing names the first want that got lacks, or that it has although the want starts with "!".
func missing(got string, wants []string) string {
	for _, want := range wants {
		if bare, unwanted := strings.CutPrefix(want, "!"); strings.Contains(got, bare) == unwanted {
			return want
		}
	}
	return ""
}

// expect compares a result with the golden section that wants names, or else looks for each of them in it.
func (m *mark) expect(got string, wants []string) {
	m.Helper()
	got = strings.ReplaceAll(got, string(m.URI(""))+"/", "")
	if len(wants) != 1 || !strings.HasPrefix(wants[0], "@") {
		if want := missing(got, wants); want != "" || len(wants) == 0 && got != "" {
			m.errorf("%q does not hold of:\n%s", want, got)
		}
		return
	}
	got = strings.TrimRight(got, "\n") + "\n"
	at := slices.IndexFunc(m.archive.Files, func(file txtar.File) bool { return file.Name == wants[0] })
	if at < 0 {
		at, m.archive.Files = len(m.archive.Files), append(m.archive.Files, txtar.File{Name: wants[0]})
	}
	if golden := &m.archive.Files[at]; *update && !m.windows {
		golden.Data = []byte(got)
	} else if string(golden.Data) != got {
		m.errorf("got:\n%swant:\n%s", got, golden.Data)
	}
}
