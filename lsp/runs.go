package lsp

import (
	"context"
	"crypto/rand"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/lsp/live"
	"runnel/runner"
)

// run is a live.Run as the editor sees it.
type run struct {
	*live.Run
	project *served
	// token is nil when the editor shows no progress.
	token protocol.ProgressToken
}

// withDatabase does the work in its turn, shows progress, and lets the user cancel.
func (c *nodeCall) withDatabase(title string, work func(ctx context.Context, progress func(runner.Event)) error) error {
	queued, err := c.workspace.NewRun(c.ctx)
	if err != nil {
		return err
	}
	defer queued.Close()
	r := &run{Run: queued, project: c.served, token: c.token}
	if r.token == nil && c.editor.Can.Window.WorkDoneProgress {
		token := protocol.String("runnel-" + rand.Text())
		if c.ask(c.ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil) == nil {
			r.token = token
		}
	}
	c.setRunning(r, true)
	defer c.setRunning(r, false)
	r.send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true), Percentage: new(uint32(0))})
	defer r.send(protocol.WorkDoneProgressEnd{Kind: "end"})
	return r.Do(func(ctx context.Context) error { return work(ctx, r.report) })
}

// withDatabaseOnce declines work that is under way already, with no edit since: that is a double click.
func (c *nodeCall) withDatabaseOnce(title string, work func(ctx context.Context, progress func(runner.Event)) error) error {
	key := fmt.Sprint(title, c.Target, runner.HistoryTarget(c.snapshot), c.edits.Load())
	if _, isUnderWay := c.underWay.LoadOrStore(key, true); isUnderWay {
		return errDeclined
	}
	defer c.underWay.Delete(key)
	return c.withDatabase(title, work)
}

func (s *server) setRunning(r *run, running bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if running {
		s.runs[r] = true
	} else {
		delete(s.runs, r)
	}
}

func (r *run) send(progress any) {
	if r.token != nil {
		r.project.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: r.token, Value: encode(progress)})
	}
}

func (r *run) report(event runner.Event) {
	switch event.Kind {
	case runner.Started:
		percent := uint32(100 * event.Done / max(event.Total, 1))
		r.send(protocol.WorkDoneProgressReport{Kind: "report", Message: &event.Name, Percentage: &percent})
	case runner.Ended:
		r.project.log(protocol.MessageTypeInfo, "%s %s %s", event.Result.Status, event.Result.Name, event.Result.Message)
	case runner.Notice:
		r.project.log(protocol.MessageTypeInfo, "%s", event.Message)
	}
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for r := range s.runs {
		if r.token == params.Token {
			r.Close()
		}
	}
}

// cancelRuns stops the commands of one file's project or, for no file, of all.
func (s *server) cancelRuns(address uri.URI) {
	chosen := s.projectOf(address)
	for _, p := range s.loaded() {
		if address == "" || p == chosen {
			p.workspace.CancelRuns()
		}
	}
}
