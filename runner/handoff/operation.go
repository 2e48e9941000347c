package handoff

import (
	"context"
	"encoding/json"
	"os/exec"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/outcome"
)

// RunOperation has dbt call a macro, for which node stands. What dbt prints goes to show.
func RunOperation(ctx context.Context, run *attempt.Invocation, node *snapshot.Node, macro string, arguments data.Map, show func(string)) (*outcome.Result, error) {
	written, err := json.Marshal(arguments)
	if err != nil {
		return nil, err
	}
	result := outcome.NewResult(node)
	result.Started, result.Attempts = time.Now(), 1
	return result, WithDeferringDbt(ctx, run.Snapshot, run.Baseline, []string{"run-operation", macro, "--args", string(written)}, func(cmd *exec.Cmd, _ string) error {
		log := &lineWriter{line: show}
		cmd.Stdout, cmd.Stderr = log, log
		err := cmd.Run()
		log.finish()
		if err != nil {
			result.Fail(outcome.FailAt(node, diag.BuildError, "dbt run-operation: %v", err))
		}
		result.Seconds = time.Since(result.Started).Seconds()
		return nil
	})
}
