package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
	"runnel/runner"
	"runnel/runner/job"
	"runnel/runner/outcome"
)

// CommandJob runs a job or a target, and answers with the JSON of `runnel job`. Its Argument is the phase, by default
// verify, and then any parameters as name=value.
const CommandJob = "runnel.job"

func init() { commands[CommandJob] = (*nodeCall).runJob }

func (c *nodeCall) runJob() (any, error) {
	words := strings.Fields(cmp.Or(strings.TrimSpace(c.Argument), spec.Verify.Word()))
	options := job.Options{Open: c.Open, Job: c.node.Name, Phase: spec.Phase(strings.ToUpper(words[0])), Arguments: words[1:]}
	if c.node.Kind == project.JobTarget {
		options.Target = c.node.Name
	} else if c.node.Kind != project.Job {
		return nil, fmt.Errorf("%s is no job and no target", c.node.DisplayName())
	}
	withUpstream := func(s *snapshot.Snapshot, node *snapshot.Node) []*snapshot.Node {
		return selection.Around(s, node, true, false, selection.Empty)
	}
	if err := c.confirm(withUpstream); err != nil {
		return nil, err
	}
	var report *job.Report
	err := c.withDatabaseOnce("Running "+c.node.Name, func(ctx context.Context, progress func(runner.Event)) (err error) {
		options.Notice = func(message string) { progress(runner.Event{Kind: runner.Notice, Message: message}) }
		options.Ended = func(r *job.Result) {
			progress(runner.Event{Kind: runner.Started, Name: string(r.Phase) + " " + r.Name})
			options.Notice(strings.TrimSpace(fmt.Sprintf("%s %s %s: %s\n%s%s", r.Phase, r.Status, r.Name, r.Reason, r.Output, r.Message)))
		}
		report, err = job.Run(ctx, c.snapshot, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(report.Results, func(r *job.Result) bool { return r.Status == outcome.Error }); at >= 0 {
		c.tell(protocol.MessageTypeError, "%s: %s (%s)", report.Results[at].Name, report.Results[at].Message, report.Summary())
	} else {
		c.tell(protocol.MessageTypeInfo, "%s: %s", c.node.Name, report.Summary())
	}
	return report, nil
}
