package lsp

import (
	"context"
	"path/filepath"
	"reflect"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

// quietTime is how long after the last change the editor is told to refresh what other files' edits may have changed.
const quietTime = 150 * time.Millisecond

func (p *served) publish(update incremental.Update) {
	defer p.recoverFrom("diagnostics", new(error))
	for _, notice := range update.Notices {
		p.tell(protocol.MessageTypeWarning, "%s", notice)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = update.Snapshot
	p.publishFiles(update.Paths)
	if update.Settled {
		p.refresh.Reset(quietTime)
	}
}

// publishFiles needs p.mu. An open file gets a publication for each version; a closed one only when its diagnostics change.
func (p *served) publishFiles(paths []string) {
	m, fromRuns := mapper{p, p.latest}, p.currentFindings()
	for _, path := range paths {
		file := p.latest.File(path)
		if p.leavesToAnother(file) {
			file = nil
		}
		var list []protocol.Diagnostic
		if file != nil {
			list = each(append(lint.File(p.latest, path), fromRuns[path]...), m.diagnostic)
		}
		params := protocol.PublishDiagnosticsParams{Diagnostics: list}
		if file != nil && file.Open {
			params.Version = protocol.NewOptional(file.Version)
		} else if len(list)+len(p.shown[path]) == 0 || reflect.DeepEqual(list, p.shown[path]) {
			continue
		}
		if p.shown[path] = list; len(list) == 0 {
			delete(p.shown, path)
		}
		params.URI = m.uri(path)
		p.notify(protocol.MethodTextDocumentPublishDiagnostics, &params)
	}
}

// leavesToAnother reports whether a file is in a local package that the editor has open as a project of its own.
func (p *served) leavesToAnother(file *snapshot.File) bool {
	if file == nil || file.Package == nil || file.Package.Dir == "." {
		return false
	}
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	return p.projects[filepath.Join(p.root, file.Package.Dir)] != nil
}

// withdraw clears the project's diagnostics from the editor.
func (p *served) withdraw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for path := range p.shown {
		p.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: p.address(p.latest, path)})
	}
	clear(p.shown)
}

func (m mapper) diagnostic(d diag.Diagnostic) protocol.Diagnostic {
	if d.Help != "" {
		d.Message += "\n" + d.Help
	}
	converted := protocol.Diagnostic{
		Range: m.rangeOf(d.Location), Severity: protocol.DiagnosticSeverity(d.Severity), Code: protocol.String(d.Code),
		Source: protocol.NewOptional("runnel"), Message: protocol.String(d.Message),
	}
	if d.Code == diag.UnusedCTE {
		converted.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagUnnecessary)
	}
	for _, note := range d.Related {
		related := protocol.DiagnosticRelatedInformation{Location: m.location(note.Location), Message: note.Message}
		converted.RelatedInformation = append(converted.RelatedInformation, related)
	}
	return converted
}

func (p *served) refreshEditor() {
	p.forgetBuilt()
	p.notify(MethodStatusChanged, p.currentStatus())
	can := p.editor.Can.Workspace
	for method, kind := range map[string]refreshable{
		protocol.MethodWorkspaceCodeLensRefresh:       can.CodeLens,
		protocol.MethodWorkspaceInlayHintRefresh:      can.InlayHint,
		protocol.MethodWorkspaceSemanticTokensRefresh: can.SemanticTokens,
	} {
		if kind.RefreshSupport && p.ask(p.ctx, method, nil, nil) != nil {
			return
		}
	}
}

func (s *server) status(ctx context.Context, target *Target) (any, error) {
	c, err := s.enter(ctx, target.URI, wholeProject)
	if c == nil {
		return nil, err
	}
	return c.currentStatus(), nil
}

func (p *served) currentStatus() *Status {
	p.mu.Lock()
	latest, counts := p.latest, map[protocol.DiagnosticSeverity]int{}
	for _, list := range p.shown {
		for _, d := range list {
			counts[d.Severity]++
		}
	}
	p.mu.Unlock()
	settings := latest.Project
	status := &Status{
		Root: uri.File(p.root), Project: settings.Name, Target: settings.Target.Name, Dialect: latest.Dialect().Title,
		Targets: settings.Target.Names, NoProfile: settings.Target.Implicit, Problem: settings.Target.Problem,
		Models: latest.Summary().Models, Errors: counts[protocol.DiagnosticSeverityError], Warnings: counts[protocol.DiagnosticSeverityWarning],
	}
	if latest.Inferred != nil {
		status.InferredBecause = latest.Inferred.Because
	}
	return status
}
