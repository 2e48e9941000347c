package pages_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/diag/pages"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/incremental"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/diagnostics.md")

const repository = "../../.."

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestEachCodeHasOnePage(t *testing.T) {
	var declared, explained []string
	for _, match := range regexp.MustCompile(`Code = "(.+)"`).FindAllStringSubmatch(read(t, "../codes.go"), -1) {
		declared = append(declared, match[1])
	}
	for _, page := range pages.All() {
		explained = append(explained, page.Code)
	}
	slices.Sort(declared)
	slices.Sort(explained)
	if !slices.Equal(declared, explained) {
		t.Errorf("codes.go has\n%v\npages.md has\n%v", declared, explained)
	}
}

func TestSummaryIsOneWholeSentence(t *testing.T) {
	for code, ending := range map[string]string{"hidden-ref": "the graph is made.", "type-mismatch": "group or sort by.", "cycle": "built first."} {
		if page, _ := pages.Find(code); !strings.HasSuffix(page.Summary, ending) || strings.Contains(page.Summary, "\n") {
			t.Errorf("the summary of %s is %q", code, page.Summary)
		}
	}
}

func TestSQLExamplesGiveTheirCodes(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS(repository+"/testdata/projects/library")); err != nil {
		t.Fatal(err)
	}
	files := map[diag.Code]string{}
	for _, page := range pages.All() {
		if _, rest, found := strings.Cut(page.Text, "```sql\n"); found {
			example, _, _ := strings.Cut(rest, "```")
			file := "models/" + strings.ReplaceAll(page.Code, "-", "_") + ".sql"
			files[diag.Code(page.Code)] = file
			if err := os.WriteFile(filepath.Join(root, file), []byte(example), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	s, err := incremental.Load(t.Context(), root, project.Options{Dialect: "duckdb"})
	if err != nil {
		t.Fatal(err)
	}
	for code, file := range files {
		if found := lint.File(s, file); len(found) != 1 || found[0].Code != code {
			t.Errorf("the example of %s gives %v", code, found)
		}
	}
}

func TestManualIsCurrent(t *testing.T) {
	const path = repository + "/docs/diagnostics.md"
	const marker = "<!-- The rest is generated from analysis/diag/pages/pages.md by `go test ./analysis/diag/pages -update`. -->\n\n"
	opening, generated, _ := strings.Cut(read(t, path), marker)
	if *update {
		if err := os.WriteFile(path, []byte(opening+marker+pages.Markdown), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if generated != pages.Markdown {
		t.Error("docs/diagnostics.md is out of date; run this test with -update")
	}
}
