package lsp_test

import (
	"testing"

	"go.lsp.dev/protocol"

	"runnel/analysis/text"
	"runnel/lsp/lsptest"
)

func TestFormatting(t *testing.T) {
	t.Parallel()
	const model = "models/loans.sql"
	for name, c := range map[string]struct {
		other, typed, want string
		within             text.Span
	}{
		"the unsaved text":  {typed: "-- 📚\nSELECT '📚',\n  B\nFROM T\n-- end", want: "-- 📚\nselect '📚', b\nfrom\n    t\n    -- end\n"},
		"CRLF":              {typed: "select 1\r\nUNION ALL\r\nselect 2\r\n", want: "select 1\r\nunion all\r\nselect 2\r\n"},
		"whole lines":       {typed: "SELECT 1\nUNION ALL\nSELECT 2\n", within: text.SpanOf(9, 19), want: "SELECT 1\nunion all\nSELECT 2\n"},
		"half-typed text":   {typed: "SELECT 'a", want: "SELECT 'a"},
		"a team's sqlfluff": {other: ".sqlfluff", typed: "SELECT 1", want: "SELECT 1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{"dbt_project.yml": minimalProject, model: "select 1"}
			if c.other != "" {
				files[c.other] = ""
			}
			client := serve(t, files, lsptest.Options{})
			must(t, client.Open(t.Context(), model))
			must(t, client.SetText(t.Context(), model, c.typed))
			method, params := protocol.MethodTextDocumentFormatting, client.In(model)
			if c.within != (text.Span{}) {
				method, params = protocol.MethodTextDocumentRangeFormatting, client.Over(model, c.within)
			}
			var edits []protocol.TextEdit
			must(t, client.Call(t.Context(), method, params, &edits))
			for _, edit := range edits {
				must(t, client.Replace(t.Context(), model, client.Span(model, edit.Range), edit.NewText))
			}
			if got := client.Text(model); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
