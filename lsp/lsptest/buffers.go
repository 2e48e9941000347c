package lsptest

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/text"
)

type buffer struct {
	content string
	version int32
}

// URI is a path's address.
func (c *Client) URI(path string) uri.URI { return uri.File(c.OnDisk(path)) }

// OnDisk is a path's absolute name.
func (c *Client) OnDisk(path string) string { return filepath.Join(c.Root, filepath.FromSlash(path)) }

// Path is the inverse of URI.
func (c *Client) Path(address uri.URI) string {
	path, err := filepath.Rel(c.Root, address.FsPath())
	if err != nil {
		return address.FsPath()
	}
	return filepath.ToSlash(path)
}

func (c *Client) buffer(path string) (buffer, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, open := c.buffers[path]
	return found, open
}

// Text is what the editor would show of a file: its buffer, or else what is on disk, or else nothing.
func (c *Client) Text(path string) string {
	if buffer, open := c.buffer(path); open {
		return buffer.content
	}
	raw, _ := os.ReadFile(c.OnDisk(path))
	content, _ := text.Decode(raw)
	return content
}

// OpenPaths lists the files that are open.
func (c *Client) OpenPaths() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.buffers))
}

// Open opens a file, unless it is open.
func (c *Client) Open(ctx context.Context, path string) error {
	c.editing.Lock()
	defer c.editing.Unlock()
	if _, open := c.buffer(path); open {
		return nil
	}
	content := c.Text(path)
	c.update(func() {
		c.buffers[path] = buffer{content, 1}
		published := c.heard.Diagnostics[path]
		published.Version.Clear()
		c.heard.Diagnostics[path] = published
	})
	return c.Notify(ctx, protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: c.URI(path), LanguageID: "sql", Version: 1, Text: content},
	})
}

// CloseFile closes a file without saving it.
func (c *Client) CloseFile(ctx context.Context, path string) error {
	c.editing.Lock()
	defer c.editing.Unlock()
	c.update(func() { delete(c.buffers, path) })
	return c.Notify(ctx, protocol.MethodTextDocumentDidClose, c.In(path))
}

// Save writes a file's buffer to disk.
func (c *Client) Save(ctx context.Context, path string) error {
	if err := os.WriteFile(c.OnDisk(path), []byte(c.Text(path)), 0o644); err != nil {
		return err
	}
	return c.Notify(ctx, protocol.MethodTextDocumentDidSave, c.In(path))
}

// Replace types over a span of a file, which it opens if need be.
func (c *Client) Replace(ctx context.Context, path string, span text.Span, typed string) error {
	if err := c.Open(ctx, path); err != nil {
		return err
	}
	c.editing.Lock()
	defer c.editing.Unlock()
	old, _ := c.buffer(path)
	change := Params{"range": c.Range(path, span), "text": typed}
	c.update(func() {
		c.buffers[path] = buffer{old.content[:span.Start] + typed + old.content[span.End:], old.version + 1}
	})
	c.LastTyped = time.Now()
	return c.Notify(ctx, protocol.MethodTextDocumentDidChange, Params{
		"textDocument":   Params{"uri": c.URI(path), "version": old.version + 1},
		"contentChanges": []Params{change},
	})
}

// SetText replaces all of a file's text.
func (c *Client) SetText(ctx context.Context, path, content string) error {
	return c.Replace(ctx, path, text.SpanOf(0, len(c.Text(path))), content)
}

// In is the parameters of a request about a file.
func (c *Client) In(path string) Params { return Params{"textDocument": Params{"uri": c.URI(path)}} }

// At is the parameters of a request about a byte offset in a file.
func (c *Client) At(path string, offset int) Params {
	return With(c.In(path), "position", c.Range(path, text.SpanOf(offset, offset)).Start)
}

// Over is the parameters of a request about a span of a file.
func (c *Client) Over(path string, span text.Span) Params {
	return With(c.In(path), "range", c.Range(path, span))
}

// With adds one parameter.
func With(params Params, key string, value any) Params {
	params[key] = value
	return params
}

// Range converts a span of a file's text.
func (c *Client) Range(path string, span text.Span) protocol.Range {
	lines := text.NewLines(c.Text(path))
	position := func(offset int32) protocol.Position {
		at := lines.Position(int(offset), c.unit())
		return protocol.Position{Line: uint32(at.Line), Character: uint32(at.Column)}
	}
	return protocol.Range{Start: position(span.Start), End: position(span.End)}
}

// Span is the inverse of Range.
func (c *Client) Span(path string, within protocol.Range) text.Span {
	lines := text.NewLines(c.Text(path))
	offset := func(at protocol.Position) int {
		return lines.Offset(text.Position{Line: int(at.Line), Column: int(at.Character)}, c.unit())
	}
	return text.SpanOf(offset(within.Start), offset(within.End))
}

// Apply makes a workspace edit as an editor does: text changes in buffers, and files are created and moved on disk.
func (c *Client) Apply(ctx context.Context, edit *protocol.WorkspaceEdit) error {
	for _, change := range edit.DocumentChanges {
		var err error
		switch change := change.(type) {
		case *protocol.TextDocumentEdit:
			err = c.applyEdits(ctx, change)
		case *protocol.CreateFile:
			err = os.WriteFile(change.URI.FsPath(), nil, 0o644)
		case *protocol.RenameFile:
			err = c.Move(ctx, c.Path(change.OldURI), c.Path(change.NewURI))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) applyEdits(ctx context.Context, change *protocol.TextDocumentEdit) error {
	path := c.Path(change.TextDocument.URI)
	if buffer, _ := c.buffer(path); change.TextDocument.Version != nil && *change.TextDocument.Version != buffer.version {
		return fmt.Errorf("an edit of %s is for version %d, not %d", path, *change.TextDocument.Version, buffer.version)
	}
	limit := int32(len(c.Text(path)))
	for _, element := range slices.Backward(change.Edits) {
		edit := element.(*protocol.TextEdit)
		span := c.Span(path, edit.Range)
		if span.End > limit {
			return fmt.Errorf("the edits of %s overlap or are out of order", path)
		}
		limit = span.Start
		if err := c.Replace(ctx, path, span, edit.NewText); err != nil {
			return err
		}
	}
	return nil
}

// Move renames a file on disk, and takes its buffer along.
func (c *Client) Move(ctx context.Context, from, to string) error {
	if err := os.Rename(c.OnDisk(from), c.OnDisk(to)); err != nil {
		return err
	}
	if buffer, open := c.buffer(from); open {
		if err := c.CloseFile(ctx, from); err != nil {
			return err
		}
		if err := c.SetText(ctx, to, buffer.content); err != nil {
			return err
		}
	}
	return c.Notify(ctx, protocol.MethodWorkspaceDidRenameFiles, c.Moving(from, to))
}

// Moving is the parameters of the messages about a file's move.
func (c *Client) Moving(from, to string) Params {
	return Params{"files": []Params{{"oldUri": c.URI(from), "newUri": c.URI(to)}}}
}
