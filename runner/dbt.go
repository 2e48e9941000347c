package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
)

// dbtGrace is how long dbt has to cancel its queries after an interrupt.
const dbtGrace = 10 * time.Second

// refusedByDbt says why a node can't be handed over, or is nil.
func refusedByDbt(s *snapshot.Snapshot, node *snapshot.Node) *Failure {
	adapter := s.Project.Target.Adapter
	switch {
	case materialization(node) == incremental && node.Config().Own("cursor") != nil:
		return failAtKey(node, "cursor", diag.Unsupported, "The cursor model '%s' can't be built on %s: Runnel has no driver for it, and dbt would ignore the cursor", node.Name, adapter)
	case materialization(node) == imported:
		return failAt(node, diag.Unsupported, "'%s' can't be imported on %s: Runnel has no driver for it, and dbt would ignore the import", node.DisplayName(), adapter)
	}
	return nil
}

func (p *planner) planForDbt(_ context.Context, node *snapshot.Node, asset *PlannedAsset) error {
	asset.Action, asset.Reason = "dbt", "Runnel has no driver for "+p.Snapshot.Project.Target.Adapter+", so your dbt builds it"
	if failure := refusedByDbt(p.Snapshot, node); failure != nil {
		return failure
	}
	return nil
}

// handToDbt runs the selection with the user's own dbt, and reads its results back.
func (r *Run) handToDbt(ctx context.Context) error {
	refused := map[project.ID]*Failure{}
	arguments := []string{r.Command, "--indirect-selection", "empty", "--select"}
	for _, node := range r.nodes {
		if failure := refusedByDbt(r.Snapshot, node); failure != nil {
			refused[node.ID] = failure
		}
		arguments = append(arguments, dbtSelector(node))
	}
	if o := r.options; len(refused) > 0 {
		r.refuse(refused)
		return nil
	} else if o.OnlyStale || o.NoStale || o.Committed || o.Freshness {
		return fmt.Errorf("--stale, --no-stale, --committed and --freshness need a driver, and Runnel has none for %s", r.Snapshot.Project.Target.Adapter)
	}
	ctx, release := r.withinRunLimit(ctx)
	defer release()
	r.total = len(r.nodes)
	return r.withDbt(ctx, append(arguments, r.dbtBuildFlags()...), func(cmd *exec.Cmd, artifacts string) error {
		r.notice(fmt.Sprintf("Runnel has no driver for %s, so it hands %s to %s", r.Snapshot.Project.Target.Adapter, report.Count(len(r.nodes), "node"), cmd.Path))
		log := &lineWriter{line: r.notice}
		cmd.Stdout, cmd.Stderr = log, log
		failed := cmd.Run()
		if content, err := os.ReadFile(filepath.Join(artifacts, "run_results.json")); err == nil {
			return r.readDbtResults(ctx, content, failed)
		}
		if failed != nil {
			return fmt.Errorf("dbt ended with no results: %w", cmp.Or(context.Cause(ctx), failed))
		}
		return r.readDbtResults(ctx, []byte("{}"), nil)
	})
}

// dbtSelector picks one node and no other: a name alone would also match a folder.
func dbtSelector(node *snapshot.Node) string {
	if isTest(node.Kind) {
		return fmt.Sprintf("%s,resource_type:%s,package:%s", node.Name, node.Kind, node.Package.Name)
	}
	return fmt.Sprintf("%s,file:%s,package:%s", node.DisplayName(), path.Base(node.File()), node.Package.Name)
}

func (r *Run) dbtBuildFlags() (flags []string) {
	if r.options.FullRefresh && r.Command == "build" {
		flags = append(flags, "--full-refresh")
	}
	if r.options.FailFast {
		flags = append(flags, "--fail-fast")
	}
	if r.options.Threads > 0 {
		flags = append(flags, "--threads", strconv.Itoa(r.options.Threads))
	}
	return flags
}

// withDbt lends a dbt command with the project's options, whose artifacts go to a folder of its own.
func (r *Run) withDbt(ctx context.Context, arguments []string, use func(cmd *exec.Cmd, artifacts string) error) error {
	p := r.Snapshot.Project
	if _, isDbt := r.Snapshot.Files.Resolve("dbt_project.yml"); !isDbt {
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
	arguments = append(arguments, "--project-dir", r.Snapshot.Root, "--target", p.Target.Name, "--target-path", artifacts, "--no-use-colors")
	for _, flag := range [][]string{{"--profiles-dir", p.Options.ProfilesDir}, {"--profile", p.Options.Profile}, {"--vars", string(vars)}} {
		if flag[1] != "" && flag[1] != "{}" {
			arguments = append(arguments, flag...)
		}
	}
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Dir, cmd.WaitDelay, cmd.Cancel = r.Snapshot.Root, dbtGrace, func() error { return cmd.Process.Signal(os.Interrupt) }
	for name, value := range p.Options.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return use(cmd, artifacts)
}

func (r *Run) readDbtResults(ctx context.Context, content []byte, failed error) error {
	var file struct {
		Results []struct {
			UniqueID        string `json:"unique_id"`
			Status, Message string
			Seconds         float64 `json:"execution_time"`
			Failures        int64
		}
	}
	if err := json.Unmarshal(content, &file); err != nil {
		return fmt.Errorf("reading the results of dbt: %w", err)
	}
	waiting := map[string]*snapshot.Node{}
	for _, node := range r.nodes {
		waiting[dbtKey(node.UniqueID())] = node
	}
	for _, reported := range file.Results {
		node := waiting[dbtKey(reported.UniqueID)]
		if node == nil {
			continue
		}
		delete(waiting, dbtKey(reported.UniqueID))
		result := newResult(node)
		result.Message, result.Seconds, result.Failures, result.Attempts, result.Started = reported.Message, reported.Seconds, reported.Failures, 1, time.Now()
		switch reported.Status {
		case "success", "pass", "no-op":
			if IsWritten(node) {
				result.Fingerprint = r.sums.Of(ctx, r.Snapshot, node).All
			}
		case "warn":
			result.Warnings = []string{reported.Message}
		case "skipped":
			result.Status, result.Attempts = Skipped, 0
		case "fail":
			result.fail(failAt(node, diag.TestFailed, "%s", reported.Message))
		default:
			result.fail(failAt(node, diag.BuildError, "%s", reported.Message))
		}
		r.end(result)
	}
	r.skipAll(slices.DeleteFunc(slices.Clone(r.nodes), func(node *snapshot.Node) bool { return waiting[dbtKey(node.UniqueID())] == nil }), "dbt gave no result for it")
	if failed != nil && !r.report.Failed() {
		result := &Result{Name: "dbt", ResourceType: project.Operation, Node: r.nodes[0], Warnings: []string{}, EmptyCursorInputs: []string{}}
		result.fail(&Failure{Code: diag.BuildError, Message: "dbt failed outside the selected nodes, as in a hook: " + failed.Error()})
		r.end(result)
	}
	return nil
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
