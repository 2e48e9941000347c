package preview

import (
	"context"
	"errors"
	"fmt"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/runner/engine"
	"runnel/runner/handoff"
	"runnel/runner/outcome"
)

// Measured gives an Opener whose queries, where they are billed by the byte, are measured first. Large ones need the user's consent.
func Measured(s *snapshot.Snapshot, open engine.Opener) (engine.Opener, error) {
	limit, err := settings.AskAboveBytes(s.Project)
	return open.With(func(options *engine.Options) { options.Scan.AskAbove = limit }), err
}

// leaveToDbt has dbt show what Runnel declined to. What a warehouse's driver would have refused, dbt is not given either.
func leaveToDbt(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, request Request, declined error) (*Table, error) {
	if errors.Is(declined, engine.ErrLeftToDbt) && hasQuery(node) {
		output := compile.SQL(ctx, s, node, compile.Request{})
		if _, hasHole := text.FindHole(output.SQL); !hasHole && !output.Failed && engine.MayWrite(s.Project.Engine().Grammar, output.SQL) {
			return nil, engine.ErrReadOnly
		}
	}
	reason := handoff.Reason(s, declined)
	table, err := showWithDbt(ctx, s, node, request)
	switch {
	case err == nil:
		table.Notice = reason + ", so these rows are from dbt, which runs macros unchecked"
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	default:
		err = fmt.Errorf("%s, so it was left to dbt: %w", reason, err)
		// Where Runnel saw a fault in the project, that is probably why dbt failed too.
		if ours, isLocated := errors.AsType[*outcome.Failure](declined); isLocated && ours.Diagnostics[0].Code != diag.BuildError {
			err = &outcome.Failure{Code: ours.Code, Message: err.Error(), Diagnostics: ours.Diagnostics, Final: true}
		}
	}
	return table, err
}
