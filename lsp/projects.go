package lsp

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/incremental"
	"runnel/lsp/live"
)

// served is one project that the server keeps compiled.
type served struct {
	*server
	// root is spelled as the editor spells it, links and all.
	root      string
	workspace *live.Project
	// opened has the document of each path that is open in the editor.
	opened sync.Map
	// confirmed has the targets on which the user has agreed to build.
	confirmed sync.Map
	pulls     atomic.Int64
	// offered says that the offer to fetch columns is over for this session.
	offered atomic.Bool
	// refresh fires when the project has been quiet for a moment.
	refresh *time.Timer

	mu       sync.Mutex // guards the rest, and keeps publications in order
	settings Settings
	latest   *snapshot.Snapshot
	// shown has the diagnostics that the editor holds, by path.
	shown map[string][]protocol.Diagnostic
	// fromRuns has what the last run of each node found.
	fromRuns map[project.ID][]finding
}

// fileName is the file that an address means, or "" for an address of another kind.
func fileName(address uri.URI) string {
	parsed, err := uri.Parse(string(address))
	if err != nil || !parsed.IsFile() || address == "" {
		return ""
	}
	return filepath.Clean(parsed.FsPath())
}

// projectOf returns the project of a file or folder, loading it if need be, or nil.
func (s *server) projectOf(address uri.URI) *served {
	file := fileName(address)
	if file == "" {
		return nil
	}
	root, found := incremental.FindOwner(file)
	if !found {
		return nil
	}
	s.mu.Lock()
	p, known := s.projects[root]
	if !known && s.ctx.Err() == nil {
		p = s.load(root)
	}
	s.mu.Unlock()
	if p != nil && !known {
		p.pullSettings()
	}
	return p
}

// load needs s.mu.
func (s *server) load(root string) *served {
	p := &served{
		server: s, root: root, settings: s.settings,
		shown: map[string][]protocol.Diagnostic{}, fromRuns: map[project.ID][]finding{},
	}
	s.projects[root] = p
	s.notify(MethodStatusChanged, &Status{Root: uri.File(root), Loading: true})
	p.refresh = time.AfterFunc(time.Hour, func() {
		s.background("refresh", p.refreshEditor)
		s.background("catalog", p.offerCatalog)
	})
	p.refresh.Stop()
	ready := make(chan struct{})
	defer close(ready)
	p.workspace = live.Open(root, p.options(s.settings), s.editor.trust, func(update incremental.Update) {
		<-ready
		p.publish(update)
	})
	for _, doc := range s.documents {
		p.edit(doc)
	}
	return p
}

func (p *served) stop() {
	p.workspace.Stop()
	p.refresh.Stop()
}

// loaded lists the projects in the order of their folders.
func (s *server) loaded() []*served {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.projects), func(a, b *served) int { return strings.Compare(a.root, b.root) })
}

func isWithin(file, folder string) bool {
	relative, err := filepath.Rel(folder, file)
	return err == nil && filepath.IsLocal(relative)
}

// didChangeFolders unloads the projects of folders that are gone. Those of new folders load as their files open.
func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, p := range s.loaded() {
		removed := func(folder protocol.WorkspaceFolder) bool { return isWithin(p.root, fileName(folder.URI)) }
		if slices.ContainsFunc(params.Event.Removed, removed) && s.unload(p) {
			p.stop()
			p.withdraw()
		}
	}
}

// unload keeps a project while one of its files is open.
func (s *server) unload(p *served) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for file := range s.documents {
		if isWithin(file, p.root) {
			return false
		}
	}
	delete(s.projects, p.root)
	return true
}

// address is how the editor knows a file of the project.
func (p *served) address(s *snapshot.Snapshot, path string) uri.URI {
	if doc, open := p.opened.Load(path); open {
		return doc.(*document).address
	}
	switch name := filepath.FromSlash(path); {
	case filepath.IsAbs(name):
		return uri.File(name)
	case filepath.IsLocal(name):
		return uri.File(filepath.Join(p.root, name))
	default:
		return uri.File(filepath.Join(s.Root, name))
	}
}
