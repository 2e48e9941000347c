package handoff

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/outcome"
)

// The artifacts in which dbt says how each node ended.
const (
	resultsFile   = "run_results.json"
	freshnessFile = "sources.json"
)

// reported is one of dbt's results, from its artifacts or its log.
type reported struct {
	UniqueID               string `json:"unique_id"`
	Status, Message, Error string
	Seconds                float64 `json:"execution_time"`
	Failures               int64
	LoggedFailures         int64 `json:"num_failures"`
	Response               struct {
		Rows float64 `json:"rows_affected"`
	} `json:"adapter_response"`
}

// statuses are dbt's that are no error, from the best to the worst.
var statuses = []string{"success", "pass", "no-op", "reused", "warn", "skipped", "fail"}

func (r reported) badness() int {
	if at := slices.Index(statuses, r.Status); at >= 0 {
		return at
	}
	return len(statuses)
}

// tracker turns what one start of dbt reports into results.
type tracker struct {
	Request
	ctx context.Context
	// known are the project's nodes by dbtKey. The user's selection may give dbt some that were not expected.
	known   map[string]*snapshot.Node
	results map[project.ID]*outcome.Result
	// fatal is what dbt gave as the reason for stopping.
	fatal string
}

func newTracker(ctx context.Context, r Request) *tracker {
	t := &tracker{Request: r, ctx: ctx, known: map[string]*snapshot.Node{}, results: map[project.ID]*outcome.Result{}}
	for node := range r.Snapshot.All() {
		if node.Enabled {
			t.known[dbtKey(node.UniqueID())] = node
		}
	}
	return t
}

// dbtKey leaves out of an id what dbt may add to ours: the hash of a generic test, and the model of a unit test.
func dbtKey(uniqueID string) string {
	switch parts := strings.Split(uniqueID, "."); {
	case len(parts) > 3 && parts[0] == string(project.Test):
		return strings.Join(parts[:3], ".")
	case len(parts) > 3 && parts[0] == string(project.UnitTest):
		return strings.Join(slices.Delete(parts, 2, 3), ".")
	}
	return uniqueID
}

// nodeOf finds the node of one of dbt's ids. dbt has a unit test for each version of its model, named NAME_vVERSION.
func (t *tracker) nodeOf(uniqueID string) (node *snapshot.Node, isVersion bool) {
	key := dbtKey(uniqueID)
	if at := strings.LastIndex(key, "_v"); t.known[key] == nil && at >= 0 && strings.HasPrefix(key, string(project.UnitTest)) {
		return t.known[key[:at]], true
	}
	return t.known[key], false
}

// follow runs dbt. Its log tells of each node at once, and its artifacts have the last word.
func (t *tracker) follow(cmd *exec.Cmd, artifacts string) error {
	logPath := filepath.Join(filepath.Dir(artifacts), "dbt.log")
	file, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	log := bufio.NewWriter(file)
	lines := &lineWriter{line: func(line string) { t.read(line, log) }}
	cmd.Stdout, cmd.Stderr = lines, lines
	failed := cmd.Run()
	lines.finish()
	if err := errors.Join(log.Flush(), file.Close()); err != nil {
		t.Notice("dbt's log could not be kept: " + err.Error())
	} else if failed != nil && t.ctx.Err() == nil {
		t.Notice("dbt's log is in " + logPath)
	}
	if t.fatal != "" && failed != nil {
		failed = t.redact(errors.New(t.fatal))
	}
	all, err := t.readArtifact(artifacts)
	if err != nil && len(t.results) == 0 {
		return fmt.Errorf("dbt ended with no results: %w", cmp.Or(context.Cause(t.ctx), failed, err))
	}
	t.conclude(all, cmp.Or(failed, err))
	return nil
}

func (t *tracker) readArtifact(artifacts string) ([]reported, error) {
	name := resultsFile
	if t.Command == freshnessCommand {
		name = freshnessFile
	}
	content, err := os.ReadFile(filepath.Join(artifacts, name))
	if err != nil {
		return nil, err
	}
	var file struct{ Results []reported }
	err = json.Unmarshal(content, &file)
	return file.Results, err
}

func (t *tracker) start(uniqueID string) {
	if node, _ := t.nodeOf(uniqueID); node != nil && isReported(node) {
		t.OnStart(node)
	}
}

// isReported is false for the nodes that dbt walks through and does nothing with.
func isReported(node *snapshot.Node) bool {
	return node.IsWritten() || node.Kind.IsTest() || node.Kind == project.Source
}

// endEarly passes over a node that the log tells of several times: for each batch, or for each version.
func (t *tracker) endEarly(logged reported) {
	if node, isVersion := t.nodeOf(logged.UniqueID); node != nil && isReported(node) && !isVersion && !isMicrobatch(node) {
		t.end(t.resultOf(node, logged))
	}
}

func (t *tracker) end(result *outcome.Result) {
	switch earlier := t.results[result.Node.ID]; {
	case earlier == nil:
		t.results[result.Node.ID] = result
		t.OnEnd(result)
	case earlier.Status != result.Status:
		*earlier = *result
	}
}

func (t *tracker) conclude(all []reported, failed error) {
	var nodes []*snapshot.Node
	worst, isExplained := map[project.ID]reported{}, false
	for _, final := range all {
		node, _ := t.nodeOf(final.UniqueID)
		isFailure := final.badness() > slices.Index(statuses, "skipped")
		isExplained = isExplained || isFailure
		switch {
		case node == nil && isFailure:
			t.failOutside(final.UniqueID, final.Message)
		case node == nil || !isReported(node) && !isFailure:
		case worst[node.ID].Status == "":
			nodes, worst[node.ID] = append(nodes, node), final
		case final.badness() > worst[node.ID].badness():
			worst[node.ID] = final
		}
	}
	for _, node := range nodes {
		t.end(t.resultOf(node, worst[node.ID]))
	}
	for _, node := range t.Nodes {
		if t.results[node.ID] == nil {
			missed := outcome.Skip(node, "dbt gave no result for it")
			if t.ctx.Err() != nil {
				missed.Cancel(context.Cause(t.ctx))
			}
			t.end(missed)
		}
	}
	if failed != nil && !isExplained && t.ctx.Err() == nil {
		t.failOutside("dbt", "dbt failed outside the selected nodes: "+failed.Error())
	}
}

// failOutside reports what went wrong in something that is no node to Runnel, such as a function.
func (t *tracker) failOutside(name, message string) {
	result := &outcome.Result{Name: name, UniqueID: name, ResourceType: project.Operation, Node: t.Nodes[0], Warnings: []string{}, EmptyCursorInputs: []string{}}
	result.Fail(&outcome.Failure{Code: diag.BuildError, Message: message, Final: true})
	t.OnEnd(result)
}

func (t *tracker) resultOf(node *snapshot.Node, from reported) *outcome.Result {
	result := outcome.NewResult(node)
	result.Message, result.Seconds, result.Attempts = cmp.Or(from.Message, from.Error), from.Seconds, 1
	result.Started = time.Now().Add(-time.Duration(from.Seconds * float64(time.Second)))
	result.Rows, result.Failures = max(int64(from.Response.Rows), 0), max(from.Failures, from.LoggedFailures)
	if node.Kind == project.Source && result.Message == "" && from.Status != "pass" {
		result.Message = "its newest row is too old"
	}
	switch from.Status {
	case "success", "pass", "no-op", "reused":
	case "warn":
		result.Warnings = []string{result.Message}
	case "skipped":
		result.Status, result.Attempts = outcome.Skipped, 0
	case "fail":
		result.Fail(outcome.FailAt(node, diag.TestFailed, "%s", result.Message))
	default:
		// A driver's error may quote the connection.
		result.Message = t.redact(errors.New(result.Message)).Error()
		message := causeIn(cmp.Or(result.Message, from.Status))
		result.Fail(outcome.FailureOf(diag.Errorf(diag.BuildError, locate(t.ctx, t.Snapshot, node, message), "%s", message)))
	}
	return result
}
