package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/text"
)

// document is one version of a file that is open in the editor. It never changes.
type document struct {
	address uri.URI
	file    string
	content string
	version int32
	lines   *text.Lines
}

func (s *server) document(address uri.URI) *document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[fileName(address)]
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	if file := fileName(item.URI); file != "" {
		s.store(&document{item.URI, file, item.Text, item.Version, text.NewLines(item.Text)})
		s.projectOf(item.URI)
	}
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	doc := s.document(params.TextDocument.URI)
	if doc == nil {
		return
	}
	lines := doc.lines
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			lines = lines.Edited(change.Text)
		case *protocol.TextDocumentContentChangePartial:
			content, span := lines.Content(), s.editor.span(lines, change.Range)
			lines = lines.Edited(content[:span.Start] + change.Text + content[span.End:])
		}
	}
	s.store(&document{doc.address, doc.file, lines.Content(), params.TextDocument.Version, lines})
}

// store gives a text to every project, since one file may be in several: a local package, or a profile.
func (s *server) store(doc *document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.documents[doc.file] = doc
	s.edits.Add(1)
	for _, p := range s.projects {
		p.edit(doc)
	}
}

func (p *served) edit(doc *document) {
	path := p.workspace.Path(doc.file)
	p.opened.Store(path, doc)
	p.workspace.Edit(path, doc.content, doc.version)
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	file := fileName(params.TextDocument.URI)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.documents[file] == nil {
		return
	}
	delete(s.documents, file)
	for _, p := range s.projects {
		path := p.workspace.Path(file)
		p.opened.Delete(path)
		p.workspace.CloseFile(path)
	}
}

// The server watches the disk itself. What the editor reports only gets there sooner, and in order with requests.

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) {
	s.diskChanged(params.TextDocument.URI)
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	for _, change := range params.Changes {
		s.diskChanged(change.URI)
	}
}

func (s *server) didRenameFiles(params *protocol.RenameFilesParams) {
	for _, move := range params.Files {
		s.diskChanged(uri.URI(move.OldURI))
		s.diskChanged(uri.URI(move.NewURI))
	}
}

func (s *server) diskChanged(address uri.URI) {
	if file := fileName(address); file != "" {
		for _, p := range s.loaded() {
			p.workspace.DiskChanged(p.workspace.Path(file))
		}
	}
}
