package lsp

import (
	"maps"
	"slices"
	"strings"
	"time"

	"runnel/analysis/diag"
	"runnel/analysis/ide"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/runner"
	"runnel/runner/outcome"
)

// finding is a diagnostic from a run. It holds for as long as its file has the text that ran.
type finding struct {
	diag.Diagnostic
	content string
	// missing is the node that it says is not built, if it says so, and since is when that was found.
	missing project.ID
	since   time.Time
	// inBuild says that a build found it. There a test sees a model's new rows, which are dropped if it fails.
	inBuild bool
}

// currentFindings needs p.mu. It forgets those whose text or node has changed, and gives the rest by path.
func (p *served) currentFindings() map[string][]diag.Diagnostic {
	byPath := map[string][]diag.Diagnostic{}
	for _, id := range slices.Sorted(maps.Keys(p.fromRuns)) {
		for _, found := range p.fromRuns[id] {
			if file := p.latest.File(found.File); file != nil && file.Content == found.content && p.latest.Node(id) != nil {
				byPath[found.File] = append(byPath[found.File], found.Diagnostic)
			} else {
				delete(p.fromRuns, id)
			}
		}
	}
	return byPath
}

// showResults replaces what earlier runs of the same nodes found. A node that did not run keeps its findings, and so
// does a test that failed in a build and has now passed on one of the outdated tables.
func (p *served) showResults(ran *snapshot.Snapshot, results []*outcome.Result, inBuild bool, outdated []*snapshot.Node) {
	p.mu.Lock()
	defer p.mu.Unlock()
	paths := map[string]bool{}
	for _, result := range results {
		if result.Node == nil || result.Status == outcome.Cancelled || result.Status == outcome.Skipped {
			continue
		}
		old := p.fromRuns[result.Node.ID]
		readsOutdated := slices.ContainsFunc(outdated, func(table *snapshot.Node) bool { return slices.Contains(result.Node.Parents, table.ID) })
		if len(old) > 0 && old[0].inBuild && old[0].missing == "" && len(result.Diagnostics) == 0 && readsOutdated {
			continue
		}
		p.fromRuns[result.Node.ID] = findingsOf(ran, result, inBuild)
		for _, found := range slices.Concat(old, p.fromRuns[result.Node.ID]) {
			paths[found.File] = true
		}
	}
	p.publishFiles(slices.Sorted(maps.Keys(paths)))
	p.refresh.Reset(0)
}

// findingsOf leaves out what analysis reports already.
func findingsOf(ran *snapshot.Snapshot, result *outcome.Result, inBuild bool) (findings []finding) {
	known := lint.Node(ran, result.Node)
	for _, d := range result.Diagnostics {
		file := ran.File(d.File)
		if file == nil || slices.ContainsFunc(known, func(k diag.Diagnostic) bool { return k.Location == d.Location && k.Code == d.Code }) {
			continue
		}
		found := finding{Diagnostic: d, content: file.Content, since: result.Started, inBuild: inBuild}
		for _, parent := range result.MissingUpstream {
			if strings.Contains(d.Message, "'"+parent.DisplayName()+"'") {
				found.missing = parent.ID
			}
		}
		findings = append(findings, found)
	}
	return findings
}

// forgetBuilt withdraws each "not built yet" whose node has been built since, here or in a shell.
func (p *served) forgetBuilt() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var history *runner.History
	paths := map[string]bool{}
	for id, findings := range p.fromRuns {
		p.fromRuns[id] = slices.DeleteFunc(findings, func(found finding) bool {
			node := p.latest.Node(found.missing)
			if node == nil {
				return false
			}
			if history == nil {
				history, _ = runner.ReadHistory(p.ctx, p.latest) // A history that can't be read shows no build.
			}
			built := history.Of(p.ctx, node).Built
			if built == nil || built.Started.Before(found.since) {
				return false
			}
			paths[found.File] = true
			return true
		})
	}
	p.publishFiles(slices.Sorted(maps.Keys(paths)))
}

// failureOf is what the last run of a test found, if it found failing rows.
func (p *served) failureOf(test *snapshot.Node) (found finding, failed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if findings := p.fromRuns[test.ID]; test.Kind == project.Test && len(findings) > 0 && findings[0].Code == diag.TestFailed {
		return findings[0], true
	}
	return found, false
}

// failureActions lead from the mark of a failed test to its rows.
func (c *call) failureActions(selection text.Span) (actions []ide.Action) {
	for _, node := range c.snapshot.NodesIn(c.path) {
		if found, failed := c.failureOf(node); failed && found.Span.Start <= selection.End && selection.Start <= found.Span.End {
			lens := &ide.Lens{Title: showFailingRows, Verb: ide.Preview, Node: node}
			actions = append(actions, ide.Action{Title: showFailingRows + " of " + node.Name, Fixes: &found.Diagnostic, Command: lens})
		}
	}
	return actions
}
