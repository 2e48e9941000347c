package live_test

import (
	"context"
	"errors"
	"testing"

	"runnel/analysis/project"
	"runnel/incremental"
	"runnel/lsp/live"
)

func open(t *testing.T, trust live.Trust) *live.Project {
	p := live.Open(t.TempDir(), project.Options{}, trust, func(incremental.Update) {})
	t.Cleanup(p.Stop)
	return p
}

func TestAnUntrustedProjectRunsNothing(t *testing.T) {
	if _, err := open(t, live.Untrusted).NewRun(t.Context()); !errors.Is(err, live.ErrUntrusted) {
		t.Errorf("got %v", err)
	}
}

func TestARunWaitsForItsTurnAndCanBeCancelledMeanwhile(t *testing.T) {
	p := open(t, live.Trusted)
	first, firstErr := p.NewRun(t.Context())
	second, secondErr := p.NewRun(t.Context())
	if err := errors.Join(firstErr, secondErr); err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	defer second.Close()
	err := first.Do(func(context.Context) error {
		go p.CancelRuns()
		return second.Do(func(context.Context) error { return errors.New("two runs had the database at once") })
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
