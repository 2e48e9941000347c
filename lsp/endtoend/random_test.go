package endtoend

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"

	"runnel/analysis/text"
	"runnel/lsp/lsptest"
)

func modelFiles(t *testing.T, client *lsptest.Client) []string {
	files, err := client.ModelFiles()
	must(t, err)
	return files
}

// namesIn lists a file's semantic tokens of one type: "class" for a model, "property" for a column, or "macro".
func namesIn(t *testing.T, client *lsptest.Client, file string, kind string) []protocol.Position {
	var tokens protocol.SemanticTokens
	must(t, client.Call(t.Context(), protocol.MethodTextDocumentSemanticTokensFull, client.In(file), &tokens))
	legend := client.Capabilities.SemanticTokensProvider.(*protocol.SemanticTokensOptions).Legend
	var found []protocol.Position
	var at protocol.Position
	for token := range slices.Chunk(tokens.Data, 5) {
		if token[0] > 0 {
			at = protocol.Position{Line: at.Line + token[0]}
		}
		at.Character += token[1]
		if legend.TokenTypes[token[3]] == kind {
			found = append(found, at)
		}
	}
	return found
}

func countByCode(client *lsptest.Client) map[string]int {
	counts := map[string]int{}
	for _, published := range client.Heard().Diagnostics {
		for _, d := range published.Diagnostics {
			counts[fmt.Sprint(d.Code)]++
		}
	}
	return counts
}

// builtRows builds the whole project and returns the sorted rows of each model, in an order that no name decides.
func builtRows(t *testing.T, client *lsptest.Client) (passed string, tables []string) {
	output := runnel(t, client.Root, "build", "--full-refresh", "--json")
	var report struct{ Summary json.RawMessage }
	must(t, json.Unmarshal(output, &report))
	for _, file := range modelFiles(t, client) {
		var table struct{ Rows []json.RawMessage }
		must(t, json.Unmarshal(runnel(t, client.Root, "show", strings.TrimSuffix(path.Base(file), ".sql"), "--limit", "100000", "--json"), &table))
		slices.SortFunc(table.Rows, slices.Compare)
		tables = append(tables, fmt.Sprintf("%s", table.Rows))
	}
	slices.Sort(tables)
	return string(report.Summary), tables
}

var namesAndPlaces = regexp.MustCompile(`can't rename '.*?': |'.*?'|, at \S+$`)

// TestRandomRenames keeps each rename, so later ones work on the result of earlier ones.
// The sample is also built before and after; another project only if RUNNEL_BUILD is set.
func TestRandomRenames(t *testing.T) {
	client, random := chosenProject(t), rand.New(rand.NewPCG(5, 0))
	build := os.Getenv("RUNNEL_PROJECT") == "" || os.Getenv("RUNNEL_BUILD") != ""
	var passed string
	var tables []string
	if build {
		passed, tables = builtRows(t, client)
	}
	const renames = 200
	before, refused, reasons := countByCode(client), 0, map[string][]string{}
	for done := 0; done < renames; {
		files := modelFiles(t, client)
		file := files[random.IntN(len(files))]
		names := namesIn(t, client, file, []string{"class", "property", "property", "property"}[done%4])
		if len(names) == 0 {
			continue
		}
		done++
		at := names[random.IntN(len(names))]
		if err := renameAndSave(t, client, file, at, fmt.Sprint("renamed_", done)); err != nil {
			refused++
			kind := namesAndPlaces.ReplaceAllString(err.Error(), "")
			reasons[kind] = append(reasons[kind], err.Error())
			continue
		}
		after := countByCode(client)
		for code, count := range after {
			if count > before[code] {
				found := slices.DeleteFunc(client.Findings(), func(finding string) bool { return !strings.Contains(finding, code) })
				t.Errorf("rename %d, at %s:%d:%d, gave more of %s: %.600q", done, file, at.Line+1, at.Character+1, code, found[:min(len(found), 4)])
			}
		}
		before = after
	}
	t.Logf("%d of %d renames were refused", refused, renames)
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		t.Logf("%4d like: %s", len(reasons[reason]), reasons[reason][0])
	}
	if refused == renames {
		t.Error("no rename was made")
	}
	if build {
		passedAfter, tablesAfter := builtRows(t, client)
		if difference := cmp.Diff(append(tables, passed), append(tablesAfter, passedAfter)); difference != "" {
			t.Errorf("the build changed:\n%s", difference)
		}
	}
}

// TestRetyping types up to 100 models again, a character at a time, with completion and hover at each.
func TestRetyping(t *testing.T) {
	// hang is far beyond any honest answer; it only names the request that never got one.
	const hang = time.Minute
	client := chosenProject(t)
	files, before, keys := modelFiles(t, client), client.Findings(), 0
	rand.New(rand.NewPCG(5, 0)).Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	files = files[:min(len(files), 100)]
	for _, file := range files {
		whole := client.Text(file)
		must(t, client.SetText(t.Context(), file, ""))
		for at, key := range whole {
			must(t, client.Replace(t.Context(), file, text.SpanOf(at, at), string(key)))
			for _, method := range []string{protocol.MethodTextDocumentCompletion, protocol.MethodTextDocumentHover} {
				ctx, cancel := context.WithTimeout(t.Context(), hang)
				if err := client.Call(ctx, method, client.At(file, at+len(string(key))), nil); err != nil {
					t.Errorf("%s after %d bytes of %s: %v", method, at+1, file, err)
				}
				cancel()
			}
			keys++
		}
		must(t, client.Settle(t.Context(), file))
		if difference := cmp.Diff(before, client.Findings()); difference != "" {
			t.Errorf("after retyping %s:\n%s", file, difference)
		}
		must(t, client.CloseFile(t.Context(), file))
	}
	t.Logf("%d keys in %d models", keys, len(files))
}
