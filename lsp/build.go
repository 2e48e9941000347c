package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"runnel/analysis/report"
	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
	"runnel/runner"
	"runnel/runner/outcome"
	"runnel/runner/preview"
)

const buildWithUpstream = "Build with upstream"

// build and test run the text on screen, saved or not.
func (c *nodeCall) build() (any, error) {
	// A test that also reads a model further downstream would fail for want of its table.
	return c.runNodes("Building ", runner.Build, selection.Buildable)
}

func (c *nodeCall) test() (any, error) { return c.runNodes("Testing ", runner.Test, selection.Eager) }

func (c *nodeCall) runNodes(
	verb string, start func(context.Context, *snapshot.Snapshot, runner.Options) (*outcome.Report, error), tests selection.Indirect,
) (any, error) {
	var built *outcome.Report
	err := c.withDatabase(verb+c.node.DisplayName(), func(ctx context.Context, progress func(runner.Event)) (err error) {
		deferTo, err := c.baseline(ctx)
		if err != nil {
			return err
		}
		nodes := selection.Around(c.snapshot, c.node, c.Upstream, c.Downstream, tests)
		built, err = start(ctx, c.snapshot, runner.Options{Open: c.Open, Nodes: nodes, FullRefresh: c.FullRefresh, Defer: deferTo, Progress: progress})
		return err
	})
	if err != nil {
		return nil, err
	}
	c.showResults(c.snapshot, built.Results)
	c.announce(built)
	return built, nil
}

func (c *nodeCall) announce(built *outcome.Report) {
	failed := slices.IndexFunc(built.Results, func(result *outcome.Result) bool { return result.Status == outcome.Error })
	switch {
	case len(built.Results) == 0:
		c.tell(protocol.MessageTypeInfo, "%s has nothing to run.", c.node.DisplayName())
	case failed < 0 && built.Failed():
		c.tell(protocol.MessageTypeWarning, "%s was cancelled: %s", c.node.DisplayName(), built.Summary)
	case failed < 0:
		c.tell(protocol.MessageTypeInfo, "%s: %s", c.node.DisplayName(), built.Summary)
	case len(built.Results[failed].MissingUpstream) > 0 && !c.Upstream:
		c.offerUpstream(built.Results[failed].Message)
	default:
		c.tell(protocol.MessageTypeError, "%s: %s (%s)", built.Results[failed].Name, built.Results[failed].Message, built.Summary)
	}
}

// offerUpstream asks after the command has answered, since the user may never reply.
func (c *nodeCall) offerUpstream(message string) {
	c.background(buildWithUpstream, func() {
		var chosen *protocol.MessageActionItem
		offer := &protocol.ShowMessageRequestParams{
			Type: protocol.MessageTypeWarning, Message: message, Actions: []protocol.MessageActionItem{{Title: buildWithUpstream}},
		}
		if c.ask(c.server.ctx, protocol.MethodWindowShowMessageRequest, offer, &chosen) != nil || chosen == nil {
			return
		}
		again, err := c.find(c.server.ctx, Target{URI: c.URI, Node: c.Node, Upstream: true, Downstream: c.Downstream})
		if again != nil {
			_, err = again.build()
		}
		if err != nil {
			c.tell(protocol.MessageTypeError, "%v", err)
		}
	})
}

func (c *nodeCall) preview() (any, error) {
	table, err := c.rows()
	if err != nil {
		return nil, err
	}
	rows := each(table.Rows, func(row []any) []any { return each(row, exactCell) })
	return &Rows{Columns: table.Columns, Types: table.Types, Rows: rows, Truncated: table.Truncated}, nil
}

// exactCell writes as text the values that JavaScript would round.
func exactCell(cell any) any {
	const maxSafeInteger = 1<<53 - 1
	switch value := cell.(type) {
	case nil, bool, string, float64:
		return cell
	case json.Number:
		return value.String()
	case int64:
		if -maxSafeInteger <= value && value <= maxSafeInteger {
			return cell
		}
	}
	return string(encode(cell))
}

func (c *nodeCall) rows() (table *preview.Table, err error) {
	c.mu.Lock()
	limit := c.settings.PreviewLimit
	c.mu.Unlock()
	query, err := c.view.PreviewSQL(c.node, c.Column)
	if err != nil {
		return nil, err
	}
	err = c.withDatabase("Previewing "+cmp.Or(c.CTE, c.node.DisplayName()), func(ctx context.Context, _ func(runner.Event)) error {
		deferTo, err := c.baseline(ctx)
		if err != nil {
			return err
		}
		if query != "" {
			table, err = preview.Query(ctx, c.snapshot, c.Open, query, limit, deferTo)
		} else {
			table, err = preview.Show(ctx, c.snapshot, c.Open, preview.Request{Node: c.node, CTE: c.CTE, Limit: limit, Defer: deferTo})
		}
		return err
	})
	if failure, isFailure := errors.AsType[*outcome.Failure](err); isFailure && len(failure.MissingUpstream) > 0 {
		c.offerUpstream(failure.Message)
	}
	if err == nil && table.Notice != "" {
		c.tell(protocol.MessageTypeInfo, "%s", table.Notice)
	}
	return table, err
}

func (c *nodeCall) showPreview() (any, error) {
	table, err := c.rows()
	if err != nil {
		return nil, err
	}
	var page strings.Builder
	if err := report.Table(&page, table.Columns, table.Rows); err != nil {
		return nil, err
	}
	if table.Truncated {
		page.WriteString("There are more rows. The setting previewLimit says how many to show.\n")
	}
	return table, c.show("preview.txt", page.String())
}
