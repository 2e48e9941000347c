package lsp_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"runnel/analysis/text"
	"runnel/lsp/lsptest"
)

var damages = flag.Int("damages", 15, "how many times TestDamagedFiles spoils each marker project")

var documentMethods = []string{
	"hover", "completion", "signatureHelp", "definition", "declaration", "references", "documentHighlight", "documentSymbol",
	"foldingRange", "semanticTokens/full", "inlayHint", "codeAction", "codeLens", "prepareCallHierarchy",
}

// TestDamagedFiles cuts and spoils the files of the marker projects at random, and asks everything near the damage.
func TestDamagedFiles(t *testing.T) {
	slips := []string{"", "", "'", `"`, "{{", "}}", "{% ", "(", ")", ".", ",", ": ", "\n- ", "[", "{", "*", "&a ", "😀", "\t", "-"}
	archives, _ := filepath.Glob("../testdata/markers/*.txtar")
	for seed, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			must(t, err)
			c, random := readCase(t, archive, seed%2 == 0), rand.New(rand.NewPCG(uint64(seed), 0))
			client, paths := c.start(t), slices.Sorted(maps.Keys(c.files))
			for range *damages {
				path := paths[random.IntN(len(paths))]
				whole := []rune(c.files[path])
				start := random.IntN(len(whole) + 1)
				end := min(start+[]int{0, 1, 5, 30, len(whole)}[random.IntN(5)], len(whole))
				before := string(whole[:start]) + slips[random.IntN(len(slips))]
				must(t, client.SetText(t.Context(), path, before+string(whole[end:])))
				for _, offset := range []int{len(before), len(strings.TrimRight(before[:len(before)*3/4], "😀é注文"))} {
					askEverything(t, client, path, offset)
				}
				must(t, client.CloseFile(t.Context(), path))
			}
		})
	}
}

func askEverything(t *testing.T, client *lsptest.Client, path string, offset int) {
	params := client.At(path, offset)
	params["range"], params["newName"] = client.Range(path, text.SpanOf(offset, len(client.Text(path)))), "other"
	for _, method := range append(documentMethods, "rename") {
		if err := client.Call(t.Context(), "textDocument/"+method, params, nil); err != nil && (method != "rename" || !lsptest.IsRefusal(err)) {
			t.Errorf("%s at %d of %s: %v\n%s", method, offset, path, err, client.Text(path))
		}
	}
}
