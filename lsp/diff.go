package lsp

import (
	"context"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/report"
	"runnel/runner"
	"runnel/runner/diff"
)

const (
	// CommandCompare runs a model's SQL against its table, or with an Argument, against that of the target which it names.
	// It answers with the JSON of `runnel diff`, and opens it as text.
	CommandCompare = "runnel.compare"
	// MethodCompare answers with the same JSON, whose samples have their cells as Rows do. Cancelling the request stops it.
	MethodCompare = "runnel/compare"
)

// editorSamples is how many rows of each kind of change a panel gets. It has more room than a terminal.
const editorSamples = 25

func init() {
	commands[CommandCompare] = (*nodeCall).showComparison
	requests[MethodCompare] = onTarget((*nodeCall).comparison, errNoNode)
}

func (c *nodeCall) compare(samples int) (result *diff.Result, err error) {
	err = c.withDatabase("Comparing "+c.node.DisplayName(), func(ctx context.Context, _ func(runner.Event)) error {
		deferTo, err := c.baseline(ctx)
		if err != nil {
			return err
		}
		result, err = diff.Compare(ctx, c.snapshot, c.Open, diff.Request{Node: c.node, Against: c.Argument, Defer: deferTo, Samples: samples})
		return err
	})
	c.offerIfMissing(CommandCompare, err)
	return result, err
}

func (c *nodeCall) comparison() (any, error) {
	result, err := c.compare(editorSamples)
	if err != nil {
		return nil, err
	}
	for _, sample := range result.Samples {
		for _, row := range []data.Map{sample.Old, sample.New} {
			for i := range row {
				row[i].Value = exactCell(row[i].Value)
			}
		}
	}
	return result, nil
}

func (c *nodeCall) showComparison() (any, error) {
	result, err := c.compare(diff.DefaultSamples)
	if err != nil {
		return nil, err
	}
	var page strings.Builder
	if err := result.WriteText(&page, report.Style{}); err != nil {
		return nil, err
	}
	return result, c.show("diff.txt", page.String())
}
