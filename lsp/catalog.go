package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/project"
	"runnel/analysis/reader/catalog"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/lsp/live"
	"runnel/runner"
	"runnel/runner/engine"
	"runnel/runner/survey"
)

// CommandCatalog does what `runnel catalog` does for the target's project, and answers with its JSON.
const CommandCatalog = "runnel.catalog"

const (
	fetchColumns = "Fetch columns"
	// offeredFile, in the project's own folder, records that the user has answered the offer.
	offeredFile = "catalog_offered"
)

func (s *server) fetchCatalog(ctx context.Context, address uri.URI, token protocol.ProgressToken) (any, error) {
	entered, err := s.enter(ctx, s.orOnlyProject(address), wholeProject)
	if entered == nil {
		return nil, cmp.Or(err, errors.New("open a file of the project first"))
	}
	c := &nodeCall{call: entered, token: token}
	var found *survey.Report
	err = c.withDatabase("Fetching columns", func(ctx context.Context, progress func(runner.Event)) (err error) {
		notice := func(message string) { progress(runner.Event{Kind: runner.Notice, Message: message}) }
		found, err = survey.Save(ctx, c.snapshot, c.Open, slices.Collect(c.snapshot.All()), notice)
		return err
	})
	if err != nil {
		return nil, err
	}
	if failed := found.With(survey.Failed); len(failed) > 0 {
		c.tell(protocol.MessageTypeWarning, "%s Asking for %s failed: %s", found.Summary(), failed[0].Name, failed[0].Error)
	} else {
		c.tell(protocol.MessageTypeInfo, "%s", found.Summary())
	}
	return found, nil
}

// offerCatalog asks once whether to fetch the columns of sources that have none. Nothing connects unless the user says so.
func (p *served) offerCatalog() {
	p.mu.Lock()
	latest := p.latest
	p.mu.Unlock()
	if latest == nil || p.editor.trust != live.Trusted || p.offered.Load() || !hasUsableTarget(latest) {
		return
	}
	open := countOpenSources(latest)
	if open == 0 || p.offered.Swap(true) || fileExists(latest.Root, catalog.FileName) || fileExists(latest.Root, engine.StateDir, offeredFile) {
		return
	}
	question := fmt.Sprintf("Runnel does not know the columns of %s, so a misspelt one goes unnoticed. Fetch them from the target '%s' into %s?",
		report.Count(open, "source table"), latest.Project.Target.Name, catalog.FileName)
	chosen, err := p.choose(p.ctx, protocol.MessageTypeInfo, question, fetchColumns, "No")
	if err != nil {
		return
	}
	folder, err := engine.MakeStateDir(latest.Root)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, offeredFile), nil, 0o600)
	}
	if chosen == fetchColumns {
		_, err = p.fetchCatalog(p.ctx, uri.File(p.root), nil)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		p.tell(protocol.MessageTypeError, "%v", err)
	}
}

// hasUsableTarget reports whether a profile gives the project a target, and nothing is wrong with it.
func hasUsableTarget(s *snapshot.Snapshot) bool {
	return !s.Project.Target.Implicit && s.Project.Target.Problem == ""
}

// countOpenSources leaves out those that nothing reads, and those that Runnel loads itself.
func countOpenSources(s *snapshot.Snapshot) (count int) {
	for node := range s.All() {
		if node.Kind == project.Source && node.Enabled && !node.IsWritten() && !node.Signature.Closed && len(s.Children(node.ID)) > 0 {
			count++
		}
	}
	return count
}

func fileExists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
