package lsptest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"runnel/analysis/text"
)

// Place writes a location as file:line:column and the text there.
func (c *Client) Place(at text.Location) string {
	content := c.Text(at.File)
	start := text.NewLines(content).Position(int(at.Span.Start), text.Runes)
	written, _, _ := strings.Cut(strings.ReplaceAll(at.Span.In(content), "\r", ""), "\n")
	return fmt.Sprintf("%s:%d:%d «%s»", at.File, start.Line+1, start.Column+1, written)
}

// Describe writes a diagnostic on one line.
func (c *Client) Describe(path string, d protocol.Diagnostic) string {
	message, _, _ := strings.Cut(fmt.Sprint(d.Message), "\n")
	return fmt.Sprintf("%s %s: %s", c.Place(text.Location{File: path, Span: c.Span(path, d.Range)}), d.Code, message)
}

// Findings describes every diagnostic that the editor holds, in order.
func (c *Client) Findings() []string {
	var findings []string
	for path, published := range c.Heard().Diagnostics {
		for _, d := range published.Diagnostics {
			findings = append(findings, c.Describe(path, d))
		}
	}
	slices.Sort(findings)
	return findings
}

// AwaitCodes returns once a file's diagnostics have exactly these codes, in order.
func (c *Client) AwaitCodes(ctx context.Context, path string, codes ...string) error {
	return c.Await(ctx, func(heard *Heard) bool {
		return slices.EqualFunc(heard.Diagnostics[path].Diagnostics, codes, func(d protocol.Diagnostic, code string) bool {
			return fmt.Sprint(d.Code) == code
		})
	})
}

// Execute runs the command of a lens or a code action.
func (c *Client) Execute(ctx context.Context, command protocol.Command, result any) error {
	return c.Call(ctx, protocol.MethodWorkspaceExecuteCommand, Params{"command": command.Command, "arguments": command.Arguments}, result)
}

// Click runs the first of a file's lenses that has a title.
func (c *Client) Click(ctx context.Context, path, title string, result any) error {
	var lenses []protocol.CodeLens
	if err := c.Call(ctx, protocol.MethodTextDocumentCodeLens, c.In(path), &lenses); err != nil {
		return err
	}
	for _, lens := range lenses {
		if lens.Command.Title == title {
			return c.Execute(ctx, lens.Command, result)
		}
	}
	return fmt.Errorf("%s has no lens %q", path, title)
}

// Hover returns the Markdown for an offset in a file, or "".
func (c *Client) Hover(ctx context.Context, path string, offset int) (string, error) {
	var hover struct {
		Contents protocol.MarkupContent `json:"contents"`
	}
	err := c.Call(ctx, protocol.MethodTextDocumentHover, c.At(path, offset), &hover)
	return hover.Contents.Value, err
}

// IsRefusal reports whether the server understood a request and declined it with a reason.
func IsRefusal(err error) bool {
	coded, isCoded := errors.AsType[*jsonrpc2.Error](err)
	return isCoded && coded.Code == jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed)
}

// ModelFiles lists the SQL files under the folder "models".
func (c *Client) ModelFiles() (files []string, err error) {
	err = fs.WalkDir(os.DirFS(c.Root), "models", func(file string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(file, ".sql") {
			files = append(files, file)
		}
		return err
	})
	return files, err
}
