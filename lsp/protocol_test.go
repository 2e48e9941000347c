package lsp_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"runnel/analysis/text"
	"runnel/lsp"
	"runnel/lsp/lsptest"
)

const minimalProject = "name: shop\nprofile: shop\n"

func errorCode(err error) jsonrpc2.Code {
	if coded, isCoded := errors.AsType[*jsonrpc2.Error](err); isCoded {
		return coded.Code
	}
	return 0
}

func hover(t *testing.T, client *lsptest.Client, path, word string) string {
	t.Helper()
	shown, err := client.Hover(t.Context(), path, strings.Index(client.Text(path), word))
	must(t, err)
	return shown
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	if want := missing(got, wants); want != "" {
		t.Errorf("%q does not hold of:\n%s", want, got)
	}
}

func TestEditsApplyInOrder(t *testing.T) {
	for _, utf8 := range []bool{false, true} {
		client := serve(t, map[string]string{"dbt_project.yml": minimalProject, "models/a.sql": "select '' as a"}, lsptest.Options{UTF8: utf8})
		random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", "é", "注", "😀", "\r\n", "\n"}
		var typed []string
		for range 2000 {
			at, piece := random.IntN(len(typed)+1), pieces[random.IntN(len(pieces))]
			offset := len("select '" + strings.Join(typed[:at], ""))
			typed = append(typed[:at], append([]string{piece}, typed[at:]...)...)
			must(t, client.Replace(t.Context(), "models/a.sql", text.SpanOf(offset, offset), piece))
		}
		var compiled lsp.Compiled
		must(t, client.Call(t.Context(), lsp.MethodCompiled, lsp.Target{URI: client.URI("models/a.sql")}, &compiled))
		if want := strings.ReplaceAll(client.Text("models/a.sql"), "\r", ""); strings.ReplaceAll(compiled.SQL, "\r", "") != want {
			t.Errorf("with UTF8 %v the server holds %q, and the editor %q", utf8, compiled.SQL, want)
		}
	}
}

func TestBadMessagesLeaveTheServerRunning(t *testing.T) {
	client := serve(t, map[string]string{"dbt_project.yml": minimalProject, "models/a.sql": "select 1 as one"}, lsptest.Options{})
	for _, test := range []struct {
		method string
		params any
		want   jsonrpc2.Code
	}{
		{"no/such", nil, jsonrpc2.MethodNotFound},
		{lsp.MethodPanic, nil, jsonrpc2.InternalError},
		{protocol.MethodInitialize, lsptest.Params{}, jsonrpc2.InvalidRequest},
		{protocol.MethodTextDocumentHover, lsptest.Params{"textDocument": 1}, jsonrpc2.InvalidParams},
		{protocol.MethodTextDocumentDidChange, lsptest.Params{"contentChanges": "x"}, jsonrpc2.MethodNotFound},
		{protocol.MethodWorkspaceExecuteCommand, lsptest.Params{"command": "runnel.nothing"}, jsonrpc2.InvalidParams},
		{protocol.MethodWorkspaceExecuteCommand, lsptest.Params{"command": lsp.CommandBuild, "arguments": []any{"b"}}, jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed)},
	} {
		must(t, client.Notify(t.Context(), test.method, test.params))
		if err := client.Call(t.Context(), test.method, test.params, nil); errorCode(err) != test.want {
			t.Errorf("%s gave %v, want code %d", test.method, err, test.want)
		}
		wantText(t, hover(t, client, "models/a.sql", "one"), "a.one")
	}
}

func TestRequestsOutsideAnyTextHaveEmptyAnswers(t *testing.T) {
	client := serve(t, map[string]string{
		"p/dbt_project.yml": minimalProject, "p/models/empty.sql": "", "p/models/empty.yml": "", "p/seeds/s.csv": "a\n1\n", "p/notes.txt": "x", "loose.sql": "select 1",
	}, lsptest.Options{})
	addresses := []string{"untitled:Untitled-1", "file:///C%3A/Users/me/a.sql", "file:///c:/Users/me/a.sql", "file://server/share/a.sql"}
	for _, path := range []string{"p/dbt_project.yml", "p/models/empty.sql", "p/models/empty.yml", "p/seeds/s.csv", "p/notes.txt", "p/models/gone.sql", "loose.sql"} {
		addresses = append(addresses, string(client.URI(path)))
	}
	far := protocol.Position{Line: 999, Character: 999}
	for _, address := range addresses {
		for _, method := range documentMethods {
			params := lsptest.Params{"textDocument": lsptest.Params{"uri": address}, "position": far, "range": protocol.Range{Start: far}}
			if err := client.Call(t.Context(), "textDocument/"+method, params, nil); err != nil {
				t.Errorf("%s on %s: %v", method, address, err)
			}
		}
	}
}

func TestAddressesMayBeSpelledInAnyWay(t *testing.T) {
	client := serve(t, map[string]string{"dbt_project.yml": minimalProject, "models/a (1)/a.sql": "select 1 as saved"}, lsptest.Options{})
	spelled := "file://" + strings.ReplaceAll(client.Root, " ", "%20") + "/models/a%20(1)/%61.sql"
	item := lsptest.Params{"uri": spelled, "languageId": "sql", "version": 1, "text": "select 1 as typed"}
	must(t, client.Notify(t.Context(), protocol.MethodTextDocumentDidOpen, lsptest.Params{"textDocument": item}))
	wantText(t, hover(t, client, "models/a (1)/a.sql", "saved"), "a.typed")
}

func TestBufferWithAByteOrderMark(t *testing.T) {
	client := serve(t, map[string]string{"dbt_project.yml": minimalProject, "models/a.sql": "\ufeffselect 1 as one", "models/b.sql": ""}, lsptest.Options{})
	must(t, client.SetText(t.Context(), "models/b.sql", "\ufeffselect one, two from {{ ref('a') }}"))
	must(t, client.Settle(t.Context(), "models/b.sql"))
	wantText(t, findings(client)+hover(t, client, "models/b.sql", "one"), "«two» unknown-column", "!syntax", "a.one")
}

func TestSessionEnds(t *testing.T) {
	initialize := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}`
	shutdown, exit := `{"jsonrpc":"2.0","id":2,"method":"shutdown"}`, `{"jsonrpc":"2.0","method":"exit"}`
	for _, test := range []struct {
		messages []string
		want     error
		answer   string
	}{
		{[]string{initialize, shutdown, exit}, nil, `"positionEncoding":"utf-16"`},
		{[]string{initialize, exit}, lsp.ErrNoShutdown, "runnel"},
		{[]string{shutdown}, nil, "initialize must come first"},
		{[]string{initialize, `{"jsonrpc": oops`, shutdown, exit}, nil, `"id":2,"result":null`},
	} {
		var in strings.Builder
		for _, message := range test.messages {
			fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(message), message)
		}
		out, err := os.Create(t.TempDir() + "/out")
		must(t, err)
		if err := lsp.Serve(t.Context(), io.NopCloser(strings.NewReader(in.String())), out, lsp.Config{}); !errors.Is(err, test.want) {
			t.Errorf("%q ended with %v, want %v", test.messages, err, test.want)
		}
		must(t, out.Close())
		written, err := os.ReadFile(out.Name())
		must(t, err)
		wantText(t, string(written), test.answer)
	}
}
