package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"runnel/analysis/text"
	"runnel/lsp"
	"runnel/lsp/lsptest"
)

func TestAPlainEditorGetsOnlyWhatItDeclares(t *testing.T) {
	const model = "with c as (select id from {{ ref('a') }}) select idd from c, {{ ref('new') }} as n where c.idd > 0"
	client := serve(t, buildable(map[string]string{"a": "select 1 as id", "b": model}), lsptest.Options{
		Declares: `{"workspace": {"applyEdit": true}, "textDocument": {"hover": {"contentFormat": ["plaintext"]}}}`,
	})
	ask := func(method string, params lsptest.Params) string {
		var answer json.RawMessage
		err := client.Call(t.Context(), method, params, &answer)
		return fmt.Sprint(string(answer), err)
	}
	at := func(word string) lsptest.Params { return client.At("models/b.sql", strings.LastIndex(model, word)) }
	wantText(t, ask(protocol.MethodTextDocumentHover, at("id from {{")), `"plaintext"`, "a.id", "!`", "!](", "!**")
	wantText(t, ask(protocol.MethodTextDocumentDocumentSymbol, client.In("models/b.sql")), `"location"`, `"name":"c"`, "!selectionRange")
	wantText(t, ask(protocol.MethodTextDocumentRename, lsptest.With(at("a')"), "newName", "z")), "can't move a file")
	wantText(t, ask(protocol.MethodTextDocumentRename, lsptest.With(at("id from {{"), "newName", "z")), `"changes"`, "!documentChanges")

	var commands []protocol.Command
	must(t, client.Call(t.Context(), protocol.MethodTextDocumentCodeAction, client.Over("models/b.sql", text.SpanOf(0, len(model))), &commands))
	wantText(t, lines(commands, func(command protocol.Command) string { return command.Title }), "Change to 'id'", "Build this model", "!Create the model", "!Write b.yml")
	must(t, client.Execute(t.Context(), commands[0], nil))
	if edits := client.Heard().Edits; len(edits) != 1 || edits[0].Changes[client.URI("models/b.sql")][0].NewText != "id" {
		t.Errorf("the editor was asked for %+v", edits)
	}
}

func TestTheServerEndsWithTheEditorsProcess(t *testing.T) {
	// git waits for its input to end.
	editor := exec.Command("git", "hash-object", "--stdin")
	input, err := editor.StdinPipe()
	must(t, err)
	must(t, editor.Start())
	ended := make(chan error, 1)
	client, err := lsptest.Pipe(t.Context(), func(in io.ReadCloser, out io.Writer) error {
		ended <- lsp.Serve(context.WithoutCancel(t.Context()), in, out, lsp.Config{})
		return nil
	}, lsptest.Options{Root: t.TempDir(), ProcessID: &editor.Process.Pid})
	must(t, err)
	must(t, client.Settle(t.Context(), "."))
	must(t, input.Close())
	must(t, editor.Wait())
	must(t, <-ended)
}

func TestAProjectInASubfolderLoadsAtOnce(t *testing.T) {
	client := serve(t, map[string]string{
		"data/warehouse/dbt_project.yml":     minimalProject,
		"data/warehouse/models/a.sql":        "select * from {{ ref('nowhere') }}",
		"node_modules/other/dbt_project.yml": "name: other\n",
	}, lsptest.Options{})
	must(t, client.AwaitCodes(t.Context(), "data/warehouse/models/a.sql", "unknown-ref"))
	if got := status(t, client, "data/warehouse"); !got.NoProfile {
		t.Errorf("with no profile the status is %+v", got)
	}
}
