package lsp

import (
	"context"
	"crypto/rand"
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/runner"
)

var errUntrusted = errors.New("the workspace is not trusted, so Runnel runs none of its SQL")

// run is a command that has the database open, or waits for it.
type run struct {
	project *served
	cancel  context.CancelFunc
	// token is nil when the editor shows no progress.
	token protocol.ProgressToken
}

// withDatabase is the only way in which the server runs SQL. It refuses in an untrusted workspace, takes turns with
// the project's other commands, shows progress, and lets the user cancel.
func (c *nodeCall) withDatabase(title string, work func(ctx context.Context, progress func(runner.Event)) error) error {
	if c.editor.untrusted {
		return errUntrusted
	}
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	r := &run{project: c.served, cancel: cancel, token: c.token}
	if r.token == nil && c.editor.Can.Window.WorkDoneProgress {
		token := protocol.String("runnel-" + rand.Text())
		if c.ask(ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil) == nil {
			r.token = token
		}
	}
	c.setRunning(r, true)
	defer c.setRunning(r, false)
	r.send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true), Percentage: new(uint32(0))})
	defer r.send(protocol.WorkDoneProgressEnd{Kind: "end"})
	select {
	case c.database <- struct{}{}:
		defer func() { <-c.database }()
		return work(ctx, r.report)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *server) setRunning(r *run, running bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.runs[r] = true; !running {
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
	s.cancelWhere(func(r *run) bool { return r.token == params.Token })
}

// cancelRuns stops the commands of one file's project or, for no file, of all.
func (s *server) cancelRuns(address uri.URI) {
	p := s.projectOf(address)
	s.cancelWhere(func(r *run) bool { return address == "" || r.project == p })
}

func (s *server) cancelWhere(chosen func(*run) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for r := range s.runs {
		if chosen(r) {
			r.cancel()
		}
	}
}
