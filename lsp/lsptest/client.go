// Package lsptest is an editor without a screen, for tests and benchmarks. It talks to a server over pipes or stdio,
// and waits for messages rather than for time to pass.
package lsptest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/text"
	"runnel/lsp/wire"
)

// Options say what kind of editor a Client is.
type Options struct {
	// Root is the workspace folder. Paths given to a Client are relative to it and use slashes.
	Root string
	// UTF8 offers byte columns, as Neovim does. Otherwise columns count UTF-16, as in VS Code.
	UTF8 bool
	// Initialization is sent as initializationOptions.
	Initialization any
	// Declares, if set, replaces the capabilities of a full editor with other JSON.
	Declares string
	// ProcessID is the process that the server is told to end with.
	ProcessID *int
	// Choose answers a message that offers actions. With none, or on "", the message is dismissed.
	Choose func(message string, actions []string) string
}

// Client is one editor's connection. Its methods are safe from any goroutine.
type Client struct {
	// LastTyped is when the last change of text was sent, so that a benchmark can leave out the work of this client.
	LastTyped time.Time

	Options
	// Capabilities are the server's.
	Capabilities protocol.ServerCapabilities

	conn jsonrpc2.Conn
	out  io.Closer
	wait func() error

	editing sync.Mutex // keeps versions in the order in which they are sent
	mu      sync.Mutex // guards the rest
	changed chan struct{}
	buffers map[string]buffer
	heard   Heard
	config  any
}

// Heard is what the server has sent of its own accord.
type Heard struct {
	// Diagnostics has the latest publication for each path.
	Diagnostics map[string]protocol.PublishDiagnosticsParams
	// Messages were shown to the user, and Logs were not.
	Messages, Logs []string
	Progress       []Progress
	// Shown are the files that the server asked the editor to open.
	Shown []string
	// Edits are those that it asked the editor to make.
	Edits []protocol.WorkspaceEdit
	// Refreshes counts the requests to fetch lenses again, of which one follows each quiet moment.
	Refreshes int
}

// Progress is one report of work under way.
type Progress struct {
	Token   protocol.ProgressToken `json:"-"`
	Kind    string                 `json:"kind"`
	Title   string                 `json:"title"`
	Message string                 `json:"message"`
}

// Pipe runs serve in this process and connects to it.
func Pipe(ctx context.Context, serve func(in io.ReadCloser, out io.Writer) error, options Options) (*Client, error) {
	serverIn, clientOut, inErr := os.Pipe()
	clientIn, serverOut, outErr := os.Pipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- errors.Join(serve(serverIn, serverOut), serverOut.Close()) }()
	return connect(ctx, clientIn, clientOut, func() error { return <-ended }, options)
}

// Exec starts a command, such as `runnel lsp`, and connects to its stdio.
func Exec(ctx context.Context, command *exec.Cmd, options Options) (*Client, error) {
	out, outErr := command.StdinPipe()
	in, inErr := command.StdoutPipe()
	if err := errors.Join(outErr, inErr); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return connect(ctx, in, out, command.Wait, options)
}

const capabilities = `{
	"general": {"positionEncodings": [%q]},
	"window": {"workDoneProgress": true, "showDocument": {"support": true}, "showMessage": {}},
	"workspace": {"configuration": true, "codeLens": {"refreshSupport": true},
		"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename"]}},
	"textDocument": {"completion": {"completionItem": {"snippetSupport": true}},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}}`

func connect(ctx context.Context, in io.ReadCloser, out io.WriteCloser, wait func() error, options Options) (*Client, error) {
	c := &Client{Options: options, out: out, wait: wait, changed: make(chan struct{}), buffers: map[string]buffer{}}
	c.heard.Diagnostics = map[string]protocol.PublishDiagnosticsParams{}
	c.conn = wire.NewConn(in, out, func(reason string) {
		c.update(func() { c.heard.Logs = append(c.heard.Logs, "skipped a message: "+reason) })
	})
	c.conn.Go(context.WithoutCancel(ctx), c.handle)
	encoding := protocol.PositionEncodingKindUTF16
	if options.UTF8 {
		encoding = protocol.PositionEncodingKindUTF8
	}
	var result protocol.InitializeResult
	err := c.Call(ctx, protocol.MethodInitialize, Params{
		"processId":             options.ProcessID,
		"rootUri":               uri.File(options.Root),
		"workspaceFolders":      []Params{{"uri": uri.File(options.Root), "name": "root"}},
		"capabilities":          protocol.LSPAny(cmp.Or(options.Declares, fmt.Sprintf(capabilities, encoding))),
		"initializationOptions": options.Initialization,
	}, &result)
	c.Capabilities = result.Capabilities
	if err != nil {
		return nil, errors.Join(err, out.Close(), wait())
	}
	return c, c.Notify(ctx, protocol.MethodInitialized, Params{})
}

// Params is a message's parameters, written out.
type Params = map[string]any

// Call sends a request and decodes its answer into result, which may be nil. If ctx ends first, it cancels the request.
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	id, err := c.conn.Call(ctx, method, params, result)
	if number, isNumber := id.Number(); err != nil && ctx.Err() != nil && isNumber {
		return errors.Join(err, c.Notify(context.WithoutCancel(ctx), protocol.MethodCancelRequest, Params{"id": number}))
	}
	return err
}

// Notify sends a notification.
func (c *Client) Notify(ctx context.Context, method string, params any) error {
	return c.conn.Notify(ctx, method, params)
}

// Close shuts the server down as an editor does, and returns how it ended.
func (c *Client) Close(ctx context.Context) error {
	err := errors.Join(c.Call(ctx, protocol.MethodShutdown, nil, nil), c.Notify(ctx, protocol.MethodExit, nil), c.out.Close())
	<-c.conn.Done()
	return errors.Join(err, c.wait())
}

// Configure changes the "runnel" settings.
func (c *Client) Configure(ctx context.Context, settings any) error {
	c.update(func() { c.config = settings })
	return c.Notify(ctx, protocol.MethodWorkspaceDidChangeConfiguration, Params{"settings": Params{"runnel": settings}})
}

// Settle returns when the project that holds path has sent the diagnostics of every edit so far.
func (c *Client) Settle(ctx context.Context, path string) error {
	return c.Call(ctx, "runnel/status", Params{"uri": c.URI(path)}, nil)
}

// patience only turns a hang into a failure that says what was heard.
const patience = time.Minute

// Await returns once done is true of what has been heard. done must not call the Client, nor keep its argument.
func (c *Client) Await(ctx context.Context, done func(*Heard) bool) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		c.mu.Lock()
		reached, changed := done(&c.heard), c.changed
		c.mu.Unlock()
		if reached {
			return nil
		}
		select {
		case <-changed:
		case <-c.conn.Done():
			return errors.New("the server hung up")
		case <-ctx.Done():
			return fmt.Errorf("%w; the diagnostics are %.2000q and the messages %q", ctx.Err(), c.Findings(), c.Heard().Messages)
		}
	}
}

// AwaitDiagnostics returns the diagnostics of an open file once they are those of its latest text.
func (c *Client) AwaitDiagnostics(ctx context.Context, path string) (diagnostics []protocol.Diagnostic, err error) {
	err = c.Await(ctx, func(heard *Heard) bool {
		published := heard.Diagnostics[path]
		version, versioned := published.Version.Get()
		diagnostics = published.Diagnostics
		return versioned && version == c.buffers[path].version
	})
	return diagnostics, err
}

// Heard returns a copy of what the server has sent so far.
func (c *Client) Heard() Heard {
	c.mu.Lock()
	defer c.mu.Unlock()
	heard := c.heard
	heard.Diagnostics = map[string]protocol.PublishDiagnosticsParams{}
	for path, published := range c.heard.Diagnostics {
		if len(published.Diagnostics) > 0 {
			heard.Diagnostics[path] = published
		}
	}
	return heard
}

func (c *Client) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	close(c.changed)
	c.changed = make(chan struct{})
}

func (c *Client) unit() text.Unit {
	if c.UTF8 {
		return text.Bytes
	}
	return text.UTF16
}

func (c *Client) handle(_ context.Context, request *jsonrpc2.Request) (result any, err error) {
	switch request.Method() {
	case protocol.MethodTextDocumentPublishDiagnostics:
		err = hear(c, request, func(p protocol.PublishDiagnosticsParams) { c.heard.Diagnostics[c.Path(p.URI)] = p })
	case protocol.MethodWindowShowMessage:
		err = hear(c, request, func(p protocol.ShowMessageParams) { c.heard.Messages = append(c.heard.Messages, p.Message) })
	case protocol.MethodWindowLogMessage:
		err = hear(c, request, func(p protocol.LogMessageParams) { c.heard.Logs = append(c.heard.Logs, p.Message) })
	case protocol.MethodWindowShowMessageRequest:
		err = hear(c, request, func(p protocol.ShowMessageRequestParams) { result = c.choose(p) })
	case protocol.MethodWindowShowDocument:
		result = protocol.ShowDocumentResult{Success: true}
		err = hear(c, request, func(p protocol.ShowDocumentParams) { c.heard.Shown = append(c.heard.Shown, p.URI.FsPath()) })
	case protocol.MethodWorkspaceCodeLensRefresh:
		c.update(func() { c.heard.Refreshes++ })
	case protocol.MethodWorkspaceApplyEdit:
		result = protocol.ApplyWorkspaceEditResult{Applied: true}
		err = hear(c, request, func(p protocol.ApplyWorkspaceEditParams) { c.heard.Edits = append(c.heard.Edits, p.Edit) })
	case protocol.MethodWorkspaceConfiguration:
		c.update(func() { result = []any{c.config} })
	case protocol.MethodProgress:
		err = hear(c, request, func(p protocol.ProgressParams) {
			if progress := (Progress{Token: p.Token}); protocol.Unmarshal(p.Value, &progress) == nil {
				c.heard.Progress = append(c.heard.Progress, progress)
			}
		})
	}
	return result, err
}

func hear[P any](c *Client, request *jsonrpc2.Request, record func(P)) error {
	var params P
	if err := protocol.Unmarshal(request.Clone().Params(), &params); err != nil {
		return fmt.Errorf("%s: %w", strings.Clone(request.Method()), err)
	}
	c.update(func() { record(params) })
	return nil
}

func (c *Client) choose(offer protocol.ShowMessageRequestParams) *protocol.MessageActionItem {
	c.heard.Messages = append(c.heard.Messages, offer.Message)
	if c.Choose == nil {
		return nil
	}
	var titles []string
	for _, action := range offer.Actions {
		titles = append(titles, action.Title)
	}
	if title := c.Choose(offer.Message, titles); title != "" {
		return &protocol.MessageActionItem{Title: title}
	}
	return nil
}
