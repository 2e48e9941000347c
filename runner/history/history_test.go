package history

import (
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"runnel/runner/engine"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The first release wrote format1.sqlite, in a build of two models and a job of five targets.
func TestTheFirstFormatOpensWhole(t *testing.T) {
	root, ctx := t.TempDir(), t.Context()
	old, err := os.ReadFile("testdata/format1.sqlite")
	must(t, err)
	_, err = engine.MakeStateDir(root)
	must(t, err)
	must(t, os.WriteFile(Path(root), old, 0o600))
	must(t, Append(ctx, root, Run{Target: "library.dev", Entries: []Entry{{Node: "model.library.loans", Status: "error", Started: time.Now()}}}))

	latest, err := Read(ctx, root, "library.dev")
	must(t, err)
	statuses := map[string]string{}
	for node, entries := range latest {
		statuses[node] = entries.Attempt.Status + entries.Attempt.Message
	}
	wantStatuses := map[string]string{
		"model.library.loans": "error", "model.library.broken": "errorInvalid Input Error: no", "target.library.export": "success",
		"target.library.parts": "success", "target.library.more": "success", "target.library.load": "success", "target.library.cp": "success",
	}
	wantBuilt := &Entry{
		Node: "model.library.loans", Status: "success", Message: "table", Rows: 2, Fingerprint: "1101eac353be742b1c4170e413e019d6",
		Started: time.UnixMicro(1798920120019620), Duration: 35143 * time.Microsecond,
	}
	if diff := cmp.Diff(wantStatuses, statuses) + cmp.Diff(wantBuilt, latest["model.library.loans"].Built); diff != "" {
		t.Error(diff)
	}

	db, _, err := open(ctx, root, "ro")
	must(t, err)
	defer db.Close()
	var runs, results, metrics int
	const counts = "select (select count(*) from runs), (select count(*) from results), (select count(*) from metrics)"
	must(t, db.QueryRowContext(ctx, counts).Scan(&runs, &results, &metrics))
	if runs != 3 || results != 10 || metrics != 17 {
		t.Errorf("it has %d runs, %d results and %d metrics", runs, results, metrics)
	}
}
