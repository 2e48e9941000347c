package lsp

import (
	"time"

	"go.lsp.dev/protocol"

	"runnel/analysis/ide"
	"runnel/runner"
)

func (c *call) codeLenses(*protocol.CodeLensParams) (any, error) {
	offered := c.view.Lenses(c.path)
	lenses := each(offered, func(lens ide.Lens) protocol.CodeLens {
		return protocol.CodeLens{Range: c.rangeOf(lens.Location), Command: c.command(lens)}
	})
	history, err := runner.ReadHistory(c.ctx, c.snapshot)
	if err != nil {
		c.log(protocol.MessageTypeWarning, "%v", err)
		return lenses, nil
	}
	for _, lens := range offered {
		if !lens.IsPlainBuild() {
			continue
		}
		for _, title := range []string{historyTitle(history.Of(c.ctx, lens.Node), time.Now()), ide.GrainLabel(lens.Node)} {
			// A lens with no command is a label.
			if title != "" {
				lenses = append(lenses, protocol.CodeLens{Range: c.rangeOf(lens.Location), Command: protocol.Command{Title: title}})
			}
		}
	}
	return lenses, nil
}

func (c *call) command(lens ide.Lens) protocol.Command {
	return protocol.Command{Title: lens.Title, Command: "runnel." + string(lens.Verb), Arguments: []protocol.LSPAny{encode(Target{
		URI: c.uri(c.path), Node: c.snapshot.PublicID(lens.Node), Column: lens.Column, CTE: lens.CTE, Argument: lens.Argument,
		Upstream: lens.Upstream, Downstream: lens.Downstream, FullRefresh: lens.FullRefresh, Incremental: lens.Incremental,
	})}}
}

// historyTitle gives times by the clock, since a lens is not redrawn as minutes pass.
func historyTitle(history runner.NodeHistory, now time.Time) string {
	when := func(started time.Time) string {
		if started.Local().Format(time.DateOnly) == now.Format(time.DateOnly) {
			return started.Local().Format("at 15:04")
		}
		return started.Local().Format("on 2 Jan 2006 at 15:04")
	}
	failed := history.LastFailed()
	if history.Built == nil {
		if failed {
			return "Failed " + when(history.Attempt.Started)
		}
		return ""
	}
	title := "Built " + when(history.Built.Started) + " in " + max(history.Built.Duration.Round(time.Millisecond), time.Millisecond).String()
	if failed {
		title += ", failed " + when(history.Attempt.Started)
	}
	if history.Stale != "" {
		return title + " · stale: " + history.Stale
	}
	return title + " · up to date"
}
