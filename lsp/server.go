// Package lsp serves the Language Server Protocol.
//
// It decodes messages, finds the project and the snapshot that a request is about, and converts positions.
// The features are in analysis/ide, which knows nothing of the protocol.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"runnel/analysis/project"
	"runnel/lsp/wire"
	"runnel/runner/engine"
)

// Config is what the command line gives the server.
type Config struct {
	Version string
	// Options apply to every project, below the editor's settings.
	Options project.Options
	// Open connects for the commands that run SQL. Nothing else calls it.
	Open engine.Opener
}

// ErrNoShutdown is what Serve returns when the editor says exit without asking for shutdown first.
var ErrNoShutdown = errors.New("the editor sent exit without shutdown")

type server struct {
	Config
	conn jsonrpc2.Conn
	// ctx ends with the session.
	ctx context.Context
	end context.CancelCauseFunc
	// work counts the requests under way and what they left running.
	work sync.WaitGroup
	// underWay has the builds, tests and jobs that are running or waiting, and edits counts the changes to open files.
	underWay sync.Map
	edits    atomic.Int64

	// Only the reading goroutine writes these, and editor never changes after initialize.
	editor                *editor
	initialized, shutDown bool

	mu        sync.Mutex // guards the rest
	projects  map[string]*served
	documents map[string]*document
	settings  Settings
	calls     map[jsonrpc2.ID]context.CancelFunc
	runs      map[*run]bool
	// scratch holds the documents that commands open. It is "" until one does.
	scratch string
}

// Serve speaks LSP until the editor exits, in ends or ctx does. It stops any build before it returns.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer, config Config) error {
	s := &server{
		Config: config, projects: map[string]*served{}, documents: map[string]*document{},
		calls: map[jsonrpc2.ID]context.CancelFunc{}, runs: map[*run]bool{},
	}
	s.Open = config.Open.With(s.guardScans)
	s.ctx, s.end = context.WithCancelCause(ctx)
	s.conn = wire.NewConn(endingReader{in, s.end}, out, func(reason string) {
		s.tell(protocol.MessageTypeError, "Runnel skipped a message from the editor: %s", reason)
	})
	s.conn.Go(context.WithoutCancel(ctx), s.dispatch)
	select {
	case <-s.ctx.Done():
	case <-s.conn.Done():
		s.end(s.conn.Err())
	}
	for _, p := range s.loaded() {
		p.stop()
	}
	s.work.Wait()
	err := context.Cause(s.ctx)
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, os.RemoveAll(s.scratch))
}

// endingReader ends the session when the editor goes away. The connection would wait for builds to finish first.
type endingReader struct {
	io.ReadCloser
	end context.CancelCauseFunc
}

func (r endingReader) Read(buffer []byte) (int, error) {
	n, err := r.ReadCloser.Read(buffer)
	if err != nil {
		r.end(err)
	}
	return n, err
}

// notify drops its error: a write fails only when the connection is ending.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

// ask sends a request. It must not be called from the reading goroutine, which has to read the answer.
func (s *server) ask(ctx context.Context, method string, params, result any) error {
	_, err := s.conn.Call(ctx, method, params, result)
	return err
}

// choose offers the user some actions, and gives the one that was picked, or "".
func (s *server) choose(ctx context.Context, level protocol.MessageType, message string, actions ...string) (string, error) {
	offer := &protocol.ShowMessageRequestParams{Type: level, Message: message}
	for _, title := range actions {
		offer.Actions = append(offer.Actions, protocol.MessageActionItem{Title: title})
	}
	var chosen *protocol.MessageActionItem
	if err := s.ask(ctx, protocol.MethodWindowShowMessageRequest, offer, &chosen); err != nil || chosen == nil {
		return "", err
	}
	return chosen.Title, nil
}

func (s *server) tell(level protocol.MessageType, format string, args ...any) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: level, Message: fmt.Sprintf(format, args...)})
}

func (s *server) log(level protocol.MessageType, format string, args ...any) {
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: level, Message: fmt.Sprintf(format, args...)})
}

// begin counts a piece of work in, unless the session has ended.
func (s *server) begin() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.work.Add(1)
	return true
}

// background runs work that no request waits for.
func (s *server) background(what string, work func()) {
	if !s.begin() {
		return
	}
	go func() {
		defer s.work.Done()
		defer s.recoverFrom(what, new(error))
		work()
	}()
}
