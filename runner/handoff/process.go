package handoff

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/handoff/interrupt"
)

const (
	projectFile = "dbt_project.yml"
	// grace is how long dbt has to cancel its queries after an interrupt.
	grace = 10 * time.Second
)

// outcomeFiles are the artifacts that say how a command ended. One of an earlier command must not be taken for this one's.
var outcomeFiles = []string{resultsFile, freshnessFile, "catalog.json"}

// WithDbt lends a dbt command with the project's options, whose artifacts go to a folder of its own.
func WithDbt(ctx context.Context, s *snapshot.Snapshot, arguments []string, use func(cmd *exec.Cmd, artifacts string) error) error {
	return launch{snapshot: s, arguments: arguments}.with(ctx, use)
}

// launch is one start of dbt.
type launch struct {
	snapshot *snapshot.Snapshot
	// target is the project's when empty.
	target string
	// arguments come before the project's options, and last after them.
	arguments, last []string
	overlay         overlay
}

func (l launch) with(ctx context.Context, use func(cmd *exec.Cmd, artifacts string) error) error {
	s, p := l.snapshot, l.snapshot.Project
	program, err := Program(s)
	if err != nil {
		return fmt.Errorf("this is work for dbt, but %w", err)
	}
	l.target = cmp.Or(l.target, p.Target.Name)
	folder, release, err := takeFolder(s.Root, url.PathEscape(l.target)+l.overlay.kind())
	if err != nil {
		return err
	}
	defer release()
	artifacts := filepath.Join(folder, "target")
	if err := clearOutcomes(artifacts); err != nil {
		return err
	}
	projectDir, remove, err := l.overlay.make(s, filepath.Join(folder, "project"))
	defer remove()
	if err != nil {
		return fmt.Errorf("preparing the project for dbt: %w", err)
	}
	options, err := l.projectOptions(folder)
	if err != nil {
		return err
	}
	places := []string{"--project-dir", projectDir, "--target-path", artifacts, "--no-use-colors"}
	cmd := exec.CommandContext(ctx, program, slices.Concat(l.arguments, places, options, l.last)...)
	cmd.Dir = s.Root
	for name, value := range p.Options.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	interrupt.OnCancel(cmd, grace)
	return use(cmd, artifacts)
}

func (l launch) projectOptions(folder string) (options []string, err error) {
	p := l.snapshot.Project
	vars, err := json.Marshal(p.Options.Vars)
	if err != nil {
		return nil, err
	}
	profilesDir, profile := p.Options.ProfilesDir, p.Options.Profile
	if p.Target.Implicit {
		profilesDir, profile = folder, implicitProfile
		err = writeImplicitProfile(l.snapshot, folder)
	}
	for _, flag := range [][]string{{"--target", l.target}, {"--profiles-dir", profilesDir}, {"--profile", profile}, {"--vars", string(vars)}} {
		if flag[1] != "" && flag[1] != "{}" {
			options = append(options, flag...)
		}
	}
	return options, err
}

const implicitProfile = "runnel"

// writeImplicitProfile tells dbt of the warehouse that Runnel uses for a project with no profile.
func writeImplicitProfile(s *snapshot.Snapshot, folder string) error {
	type object = map[string]any
	target := s.Project.Target
	output := object{"type": target.Adapter, "path": filepath.Join(s.Root, engine.ImplicitDatabase), "schema": target.Schema}
	profiles, err := json.Marshal(object{implicitProfile: object{"target": target.Name, "outputs": object{target.Name: output}}})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "profiles.yml"), profiles, 0o600) // JSON is YAML.
}

// takeFolder lends a folder that lasts from run to run, so that dbt finds its partial parse there.
// Commands that run at once get one each.
func takeFolder(root, name string) (folder string, release func(), err error) {
	state, err := engine.MakeStateDir(root)
	if err != nil {
		// A preview works in a project that can't be written to, though with a cold parse.
		folder, err = os.MkdirTemp("", "runnel-dbt-")
		return folder, func() { _ = os.RemoveAll(folder) }, err
	}
	for number := 1; ; number++ {
		folder = filepath.Join(state, "dbt", fmt.Sprint(name, "-", number))
		if err := os.MkdirAll(folder, 0o750); err != nil {
			return "", nil, err
		}
		lock := flock.New(filepath.Join(folder, "lock"))
		if isOurs, err := lock.TryLock(); isOurs || err != nil {
			return folder, func() { _ = lock.Close() }, err
		}
	}
}

func clearOutcomes(artifacts string) error {
	for _, name := range outcomeFiles {
		if err := os.Remove(filepath.Join(artifacts, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.MkdirAll(artifacts, 0o750)
}
