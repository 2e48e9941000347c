// Package handoff has the user's own dbt do what Runnel can't.
package handoff

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/outcome"
)

// dbtGrace is how long dbt has to cancel its queries after an interrupt.
const dbtGrace = 10 * time.Second

// Refusal says why a node can't be handed over, or is nil.
func Refusal(s *snapshot.Snapshot, node *snapshot.Node) *outcome.Failure {
	adapter := s.Project.Target.Adapter
	switch {
	case node.Materialization() == project.AsIncremental && node.Config().Own("cursor") != nil:
		return outcome.FailAtKey(node, "cursor", diag.Unsupported, "The cursor model '%s' can't be built on %s: Runnel has no driver for it, and dbt would ignore the cursor", node.Name, adapter)
	case node.Materialization() == project.AsImport:
		return outcome.FailAt(node, diag.Unsupported, "'%s' can't be imported on %s: Runnel has no driver for it, and dbt would ignore the import", node.DisplayName(), adapter)
	}
	return nil
}

// Request is the nodes that dbt is to build or test, and how.
type Request struct {
	*attempt.Invocation
	Nodes    []*snapshot.Node
	FailFast bool
	// Threads is the profile's when zero.
	Threads int
}

// Run starts dbt, and gives a result for each node.
func (r Request) Run(ctx context.Context) (results []*outcome.Result, err error) {
	arguments := []string{r.Command, "--indirect-selection", "empty", "--select"}
	for _, node := range r.Nodes {
		arguments = append(arguments, Selector(node))
	}
	err = WithDbt(ctx, r.Snapshot, append(arguments, r.flags()...), func(cmd *exec.Cmd, artifacts string) error {
		r.Notice(fmt.Sprintf("Runnel has no driver for %s, so it hands %s to %s", r.Snapshot.Project.Target.Adapter, report.Count(len(r.Nodes), "node"), cmd.Path))
		log := &lineWriter{line: r.Notice}
		cmd.Stdout, cmd.Stderr = log, log
		failed := cmd.Run()
		content, err := os.ReadFile(filepath.Join(artifacts, "run_results.json"))
		if err != nil && failed != nil {
			return fmt.Errorf("dbt ended with no results: %w", cmp.Or(context.Cause(ctx), failed))
		} else if err != nil {
			content = []byte("{}")
		}
		results, err = r.readResults(content, failed)
		return err
	})
	return results, err
}

// Selector picks one node and no other: a name alone would also match a folder.
func Selector(node *snapshot.Node) string {
	if node.Kind.IsTest() {
		return fmt.Sprintf("%s,resource_type:%s,package:%s", node.Name, node.Kind, node.Package.Name)
	}
	return fmt.Sprintf("%s,file:%s,package:%s", node.DisplayName(), path.Base(node.File()), node.Package.Name)
}

func (r Request) flags() (flags []string) {
	if r.FullRefresh && r.Command == "build" {
		flags = append(flags, "--full-refresh")
	}
	if r.FailFast {
		flags = append(flags, "--fail-fast")
	}
	if r.Threads > 0 {
		flags = append(flags, "--threads", strconv.Itoa(r.Threads))
	}
	return flags
}

// WithDbt lends a dbt command with the project's options, whose artifacts go to a folder of its own.
func WithDbt(ctx context.Context, s *snapshot.Snapshot, arguments []string, use func(cmd *exec.Cmd, artifacts string) error) error {
	p := s.Project
	if _, isDbt := s.Files.Resolve("dbt_project.yml"); !isDbt {
		return fmt.Errorf("there is no driver for %s, and only a dbt project can be handed to dbt", p.Target.Adapter)
	}
	program, err := exec.LookPath("dbt")
	if err != nil {
		return fmt.Errorf("there is no driver for %s, so Runnel hands the work to dbt, but there is no dbt on PATH; install dbt-%[1]s, or choose another --target", p.Target.Adapter)
	}
	artifacts, err := os.MkdirTemp("", "runnel-dbt-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(artifacts)
	vars, err := json.Marshal(p.Options.Vars)
	if err != nil {
		return err
	}
	arguments = append(arguments, "--project-dir", s.Root, "--target", p.Target.Name, "--target-path", artifacts, "--no-use-colors")
	for _, flag := range [][]string{{"--profiles-dir", p.Options.ProfilesDir}, {"--profile", p.Options.Profile}, {"--vars", string(vars)}} {
		if flag[1] != "" && flag[1] != "{}" {
			arguments = append(arguments, flag...)
		}
	}
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Dir, cmd.WaitDelay, cmd.Cancel = s.Root, dbtGrace, func() error { return cmd.Process.Signal(os.Interrupt) }
	for name, value := range p.Options.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return use(cmd, artifacts)
}

func (r Request) readResults(content []byte, failed error) ([]*outcome.Result, error) {
	var file struct {
		Results []struct {
			UniqueID        string `json:"unique_id"`
			Status, Message string
			Seconds         float64 `json:"execution_time"`
			Failures        int64
		}
	}
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, fmt.Errorf("reading the results of dbt: %w", err)
	}
	var ended outcome.Report
	waiting := map[string]*snapshot.Node{}
	for _, node := range r.Nodes {
		waiting[dbtKey(node.UniqueID())] = node
	}
	for _, reported := range file.Results {
		node := waiting[dbtKey(reported.UniqueID)]
		if node == nil {
			continue
		}
		delete(waiting, dbtKey(reported.UniqueID))
		result := outcome.NewResult(node)
		result.Message, result.Seconds, result.Failures, result.Attempts, result.Started = reported.Message, reported.Seconds, reported.Failures, 1, time.Now()
		switch reported.Status {
		case "success", "pass", "no-op":
		case "warn":
			result.Warnings = []string{reported.Message}
		case "skipped":
			result.Status, result.Attempts = outcome.Skipped, 0
		case "fail":
			result.Fail(outcome.FailAt(node, diag.TestFailed, "%s", reported.Message))
		default:
			result.Fail(outcome.FailAt(node, diag.BuildError, "%s", reported.Message))
		}
		ended.Add(result)
	}
	for _, node := range r.Nodes {
		if waiting[dbtKey(node.UniqueID())] != nil {
			ended.Add(outcome.Skip(node, "dbt gave no result for it"))
		}
	}
	if failed != nil && !ended.Failed() {
		result := &outcome.Result{Name: "dbt", ResourceType: project.Operation, Node: r.Nodes[0], Warnings: []string{}, EmptyCursorInputs: []string{}}
		result.Fail(&outcome.Failure{Code: diag.BuildError, Message: "dbt failed outside the selected nodes, as in a hook: " + failed.Error()})
		ended.Add(result)
	}
	return ended.Results, nil
}

// dbtKey leaves out of an id what dbt adds to ours: the hash of a generic test, and the model of a unit test.
func dbtKey(uniqueID string) string {
	switch parts := strings.Split(uniqueID, "."); {
	case len(parts) > 3 && parts[0] == string(project.Test):
		return strings.Join(parts[:3], ".")
	case len(parts) > 3 && parts[0] == string(project.UnitTest):
		return strings.Join(parts[:2], ".") + "." + parts[len(parts)-1]
	}
	return uniqueID
}

// lineWriter passes on each whole line that is written to it.
type lineWriter struct {
	line func(string)
	rest string
}

func (w *lineWriter) Write(chunk []byte) (int, error) {
	lines := strings.Split(w.rest+string(chunk), "\n")
	for _, line := range lines[:len(lines)-1] {
		w.line(strings.TrimRight(line, "\r"))
	}
	w.rest = lines[len(lines)-1]
	return len(chunk), nil
}
