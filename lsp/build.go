package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
	"runnel/runner"
	"runnel/runner/outcome"
)

func (c *nodeCall) build() (any, error) {
	// A test that also reads a model further downstream would fail for want of its table.
	selected := c.around(selection.Buildable)
	if err := c.confirm(selected); err != nil {
		return nil, err
	}
	built, err := c.runBuild("Building "+c.node.DisplayName(), selected)
	if err != nil {
		return nil, err
	}
	c.announce(CommandBuild, built, nil)
	return built, nil
}

func (c *nodeCall) runBuild(title string, selected selector) (*outcome.Report, error) {
	built, err := c.runNodes(title, runner.Build, selected)
	if err == nil {
		c.showResults(c.snapshot, built.Results, true, nil)
		c.forgetBuilt()
	}
	return built, err
}

func (c *nodeCall) test() (any, error) {
	tested, err := c.runNodes("Testing "+c.node.DisplayName(), runner.Test, c.around(selection.Eager))
	if err != nil {
		return nil, err
	}
	outdated := c.outdatedTables(tested)
	c.showResults(c.snapshot, tested.Results, false, outdated)
	c.announce(CommandTest, tested, outdated)
	return tested, nil
}

func (c *nodeCall) around(tests selection.Indirect) selector {
	return func(s *snapshot.Snapshot, node *snapshot.Node) []*snapshot.Node {
		return selection.Around(s, node, c.Upstream, c.Downstream, tests)
	}
}

func (c *nodeCall) runNodes(
	title string, start func(context.Context, *snapshot.Snapshot, runner.Options) (*outcome.Report, error), selected selector,
) (ran *outcome.Report, err error) {
	err = c.withDatabaseOnce(title, func(ctx context.Context, progress func(runner.Event)) error {
		baseline, err := c.baseline(ctx)
		if err == nil {
			options := runner.Options{Open: c.Open, Nodes: selected(c.snapshot, c.node), FullRefresh: c.FullRefresh, Defer: baseline, Progress: progress}
			ran, err = start(ctx, c.snapshot, options)
		}
		return err
	})
	return ran, err
}

// outdatedTables are those that tests have read, and that are not what their models give now.
func (c *nodeCall) outdatedTables(tested *outcome.Report) (outdated []*snapshot.Node) {
	history, _ := runner.ReadHistory(c.ctx, c.snapshot) // A history that can't be read shows nothing outdated.
	for _, result := range tested.Results {
		if result.ResourceType != project.Test || result.Node == nil {
			continue
		}
		for _, table := range c.snapshot.Lookup(result.Node.Parents) {
			if known := history.Of(c.ctx, table); (known.Stale != "" || known.LastFailed()) && !slices.Contains(outdated, table) {
				outdated = append(outdated, table)
			}
		}
	}
	return outdated
}

// announce tells how a command ended, and offers the next step.
func (c *nodeCall) announce(command string, ran *outcome.Report, outdated []*snapshot.Node) {
	first := func(matches func(*outcome.Result) bool) *outcome.Result {
		if at := slices.IndexFunc(ran.Results, matches); at >= 0 {
			return ran.Results[at]
		}
		return nil
	}
	failed := first(func(r *outcome.Result) bool { return r.Status == outcome.Error })
	withRows := first(func(r *outcome.Result) bool { return r.ResourceType == project.Test && r.Code == diag.TestFailed })
	var missing []*snapshot.Node
	for _, result := range ran.Results {
		missing = append(missing, result.MissingUpstream...)
	}
	name, summary := c.node.DisplayName(), ran.Summary.String()
	if len(outdated) > 0 {
		summary += "; " + strings.Join(each(outdated, (*snapshot.Node).DisplayName), ", ") + " was read as last built, which is out of date"
	}
	switch {
	case len(ran.Results) == 0:
		c.tell(protocol.MessageTypeInfo, "%s has nothing to run.", name)
	case failed == nil && ran.Failed():
		c.tell(protocol.MessageTypeWarning, "%s was cancelled: %s", name, summary)
	case len(missing) > 0:
		c.offerMissing(command, first(func(r *outcome.Result) bool { return len(r.MissingUpstream) > 0 }).Message, missing)
	case failed == nil && withRows != nil:
		c.offerFailingRows(protocol.MessageTypeWarning, fmt.Sprintf("%s (%s)", withRows.Message, summary), withRows)
	case failed == nil:
		c.tell(protocol.MessageTypeInfo, "%s: %s", name, summary)
	case withRows != nil && withRows.Status == outcome.Error && (failed == withRows || failed.Code == diag.TestFailed):
		c.offerFailingRows(protocol.MessageTypeError, fmt.Sprintf("%s (%s)", withRows.Message, summary), withRows)
	default:
		c.tell(protocol.MessageTypeError, "%s: %s (%s)", failed.Name, failed.Message, summary)
	}
}
