package lsp

import (
	"context"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/ide"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// call is a request's view of one snapshot.
type call struct {
	mapper
	ctx  context.Context
	view *ide.View
	// path is the file that the request is about.
	path string
}

// reach is how much of a project must be up to date before a request is answered.
type reach bool

const (
	thisFile     reach = false
	wholeProject reach = true
)

// enter waits for the snapshot that answers a request about a file. It returns nil for a file in no project.
func (s *server) enter(ctx context.Context, address uri.URI, needs reach) (*call, error) {
	p := s.projectOf(address)
	if p == nil {
		return nil, nil
	}
	path := p.workspace.Path(fileName(address))
	awaited := path
	if needs == wholeProject {
		awaited = ""
	}
	current, err := p.workspace.SnapshotOf(ctx, awaited)
	if err != nil {
		return nil, err
	}
	return &call{mapper{p, current}, ctx, ide.NewView(ctx, current), path}, nil
}

// onFile makes the handler of a request about a document. The answer is null for a file that no project reads.
func onFile[P any](needs reach, respond func(*call, *P) (any, error)) handler {
	return func(s *server, raw []byte) (answer, error) {
		about, err := decode[protocol.DidCloseTextDocumentParams](raw)
		if err != nil {
			return nil, err
		}
		asked := s.document(about.TextDocument.URI)
		params, err := decode[P](raw)
		return func(ctx context.Context) (any, error) {
			c, err := s.enter(ctx, about.TextDocument.URI, needs)
			if c == nil || c.view.File(c.path) == nil {
				return nil, err
			}
			if file := c.view.File(c.path); asked != nil && file.Open && file.Version != asked.version && file.Content != asked.content {
				return nil, refusal(protocol.LSPErrorCodesContentModified, "the document has changed since the request")
			}
			result, err := respond(c, params)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			return result, err
		}, err
	}
}

func (c *call) offset(at protocol.Position) int { return c.editor.offset(c.lines(c.path), at) }

// mapper converts a snapshot's places to the editor's.
type mapper struct {
	*served
	snapshot *snapshot.Snapshot
}

func (m mapper) lines(path string) *text.Lines {
	if file := m.snapshot.File(path); file != nil {
		return file.Lines()
	}
	return text.NewLines("")
}

func (m mapper) uri(path string) uri.URI { return m.address(m.snapshot, path) }

func (m mapper) rangeOf(at text.Location) protocol.Range {
	lines := m.lines(at.File)
	return protocol.Range{Start: m.editor.position(lines, int(at.Span.Start)), End: m.editor.position(lines, int(at.Span.End))}
}

func (m mapper) location(at text.Location) protocol.Location {
	return protocol.Location{URI: m.uri(at.File), Range: m.rangeOf(at)}
}

// link is an address that opens a file at a line.
func (m mapper) link(at text.Location) string {
	return fmt.Sprintf("%s#L%d", uri.File(fileName(m.uri(at.File))), m.rangeOf(at).Start.Line+1)
}

func (e *editor) position(lines *text.Lines, offset int) protocol.Position {
	at := lines.Position(offset, e.unit)
	return protocol.Position{Line: uint32(at.Line), Character: uint32(at.Column)}
}

func (e *editor) offset(lines *text.Lines, at protocol.Position) int {
	return lines.Offset(text.Position{Line: int(at.Line), Column: int(at.Character)}, e.unit)
}

func (e *editor) span(lines *text.Lines, within protocol.Range) text.Span {
	start, end := e.offset(lines, within.Start), e.offset(lines, within.End)
	return text.SpanOf(min(start, end), max(start, end))
}

// each converts a list. The result is never nil, which some editors take for a failure.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// encode is for values of our own types, which always can be.
func encode(value any) protocol.LSPAny {
	raw, _ := protocol.Marshal(value)
	return raw
}
