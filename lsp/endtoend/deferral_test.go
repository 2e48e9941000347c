package endtoend

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"runnel/lsp/lsptest"
)

func TestLensDefers(t *testing.T) {
	root := copyOf(t, sample)
	const profiles = "library: {target: dev, outputs: {dev: {type: duckdb, path: dev.duckdb}, prod: {type: duckdb, path: prod.duckdb}}}"
	must(t, os.WriteFile(filepath.Join(root, "profiles.yml"), []byte(profiles), 0o600))
	runnel(t, root, "build", "--target", "prod")
	client := start(t, root, `{"deferTo": "prod", "previewLimit": 1}`)
	const loans = "models/marts/loans.sql"
	var answer json.RawMessage
	must(t, client.Call(t.Context(), "runnel/preview", lsptest.Params{"uri": client.URI(loans)}, &answer))
	wantText(t, string(answer), `"truncated":true`)
	must(t, client.Click(t.Context(), loans, "Build this model", &answer))
	wantText(t, string(answer), `"name":"loans"`, `"error":0,"skip":0`)
}
