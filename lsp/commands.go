package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/lsp/live"
)

// commands are those about one node. The file that knows another kind of node may add to them at start-up.
var commands = map[string]func(*nodeCall) (any, error){
	CommandCompiled: (*nodeCall).showCompiled,
	CommandLineage:  (*nodeCall).showLineage,
}

// These may offer to run a command, so the table can't name them where it is declared.
func init() {
	commands[CommandBuild], commands[CommandTest], commands[CommandPreview] = (*nodeCall).build, (*nodeCall).test, (*nodeCall).showPreview
}

// nodeCall is a command, or a panel's request, with its node found.
type nodeCall struct {
	*call
	Target
	node *snapshot.Node
	// token is where the editor wants progress, if it said.
	token protocol.ProgressToken
}

// find returns nil when the target names no node.
func (s *server) find(ctx context.Context, target Target) (*nodeCall, error) {
	target.URI = s.orOnlyProject(target.URI)
	c, err := s.enter(ctx, target.URI, wholeProject)
	if c == nil {
		return nil, err
	}
	node, _, err := live.Find(c.view, c.path, target.Node)
	if node == nil {
		return nil, err
	}
	return &nodeCall{call: c, Target: target, node: node}, nil
}

// orOnlyProject lets a command name no file while one project is loaded.
func (s *server) orOnlyProject(address uri.URI) uri.URI {
	if projects := s.loaded(); address == "" && len(projects) == 1 {
		return uri.File(projects[0].root)
	}
	return address
}

var errNoNode = errors.New("this file holds no model, seed, snapshot or source of a project")

// onTarget makes the handler of a panel's request. For a target that names no node it fails with ifNone, or answers null.
func onTarget(respond func(*nodeCall) (any, error), ifNone error) handler {
	return onRequest(func(s *server, ctx context.Context, target *Target) (any, error) {
		c, err := s.find(ctx, *target)
		if c == nil {
			return nil, cmp.Or(err, ifNone)
		}
		return respond(c)
	})
}

func (s *server) executeCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (any, error) {
	if params.Command == commandApply {
		return nil, s.applyEdit(ctx, params.Arguments)
	}
	target, err := targetOf(params.Arguments)
	switch {
	case err != nil:
		return nil, err
	case params.Command == CommandCancel:
		s.cancelRuns(target.URI)
		return nil, nil
	case params.Command == CommandCatalog:
		return s.fetchCatalog(ctx, target.URI, params.WorkDoneToken)
	case commands[params.Command] == nil:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, fmt.Sprintf("there is no command '%s'", params.Command))
	}
	c, err := s.find(ctx, *target)
	if c == nil {
		return nil, cmp.Or(err, errNoNode)
	}
	c.token = params.WorkDoneToken
	answer, err := commands[params.Command](c)
	if errors.Is(err, errDeclined) {
		return nil, nil
	}
	return answer, err
}

// targetOf also takes a bare address or a node's name, which are easier to write in a key binding.
func targetOf(arguments []protocol.LSPAny) (*Target, error) {
	if len(arguments) == 0 {
		return &Target{}, nil
	}
	switch word, err := decode[string](arguments[0]); {
	case err != nil:
		return decode[Target](arguments[0])
	case strings.HasPrefix(*word, "file:"):
		return &Target{URI: uri.URI(*word)}, nil
	default:
		return &Target{Node: *word}, nil
	}
}

func (c *nodeCall) locate() (any, error) {
	if c.Column == "" {
		return c.location(c.node.Location), nil
	}
	return c.location(c.view.ColumnPlace(c.node, c.Column)), nil
}

func (c *nodeCall) showLineage() (any, error) {
	page := "Upstream\n\n" + report.Tree(c.snapshot, report.Style{}, c.node, c.Column, false) +
		"\nDownstream\n\n" + report.Tree(c.snapshot, report.Style{}, c.node, c.Column, true)
	return page, c.show("lineage.txt", page)
}

// show opens text as a document. It goes in a private folder outside the project, which is removed at exit.
func (c *nodeCall) show(suffix, content string) error {
	dir, err := c.scratchDir()
	if err != nil {
		return err
	}
	// Each showing has a folder of its own, since editors don't read again a file that they have open.
	if dir, err = os.MkdirTemp(dir, ""); err != nil {
		return err
	}
	name := filepath.Join(dir, url.QueryEscape(c.node.DisplayName())+"."+suffix)
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		return err
	}
	if !c.editor.Can.Window.ShowDocument.Support {
		c.tell(protocol.MessageTypeInfo, "Runnel wrote %s", name)
		return nil
	}
	return c.ask(c.ctx, protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: uri.File(name), TakeFocus: new(true)}, nil)
}

func (s *server) scratchDir() (dir string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.scratch == "" {
		s.scratch, err = os.MkdirTemp("", "runnel-")
	}
	return s.scratch, err
}
