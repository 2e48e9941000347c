package report

import (
	"strings"
	"testing"
)

func TestTableKeepsCellsAsText(t *testing.T) {
	var out strings.Builder
	rows := [][]any{{"O'Neill\n\x1b[2J", 1234567.5, []any{int64(1), "a"}}, {" 日本", nil, true}}
	if err := Table(&out, []string{"full_name", "fine", "other"}, rows); err != nil {
		t.Fatal(err)
	}
	const want = `
┌──────────────────┬───────────┬─────────┐
│ full_name        │      fine │ other   │
├──────────────────┼───────────┼─────────┤
│ O'Neill\n\x1b[2J │ 1234567.5 │ [1,"a"] │
│  日本            │      NULL │ true    │
└──────────────────┴───────────┴─────────┘
`
	if got := "\n" + out.String(); got != want {
		t.Errorf("got%s", got)
	}
}
