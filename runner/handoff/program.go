package handoff

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"runnel/analysis/snapshot"
	"runnel/runner/engine"
)

// programVariable names the program, and beats the key `dbt` of runnel.yml.
const programVariable = "RUNNEL_DBT"

// environmentNames are the usual folders of a project's Python environment.
var environmentNames = []string{".venv", "venv", "env", ".env", "dbt-env", "dbt_env", "dbt-venv"}

// Program finds the user's dbt: by a setting, in the active Python environment, in the project's, or else on PATH.
func Program(s *snapshot.Snapshot) (string, error) {
	p := s.Project
	if _, isDbt := s.Files.Resolve(projectFile); !isDbt {
		return "", errors.New("only a dbt project can be handed to dbt")
	}
	if named := cmp.Or(p.Options.Env[programVariable], p.Settings.String("dbt")); named != "" {
		if strings.ContainsAny(named, `/\`) {
			named = engine.Options{Root: s.Root}.Resolve(named)
		}
		program, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("the dbt that %s or runnel.yml names can't be run: %w", programVariable, err)
		}
		return program, nil
	}
	for _, environment := range environments(s.Root, p.Options.Env["VIRTUAL_ENV"]) {
		for _, programs := range []string{"bin", "Scripts"} {
			if program, err := exec.LookPath(filepath.Join(environment, programs, "dbt")); err == nil {
				return program, nil
			}
		}
	}
	program, err := exec.LookPath("dbt")
	if err != nil {
		return "", fmt.Errorf("there is no dbt on PATH or in the project's virtual environment; install dbt-%s, or set %s", p.Target.Adapter, programVariable)
	}
	return program, nil
}

// environments lists the folders that may be Python environments, best first. A repository often keeps its own above
// the project, but what lies above the repository is someone else's.
func environments(root, active string) (folders []string) {
	if filepath.IsAbs(active) {
		folders = append(folders, active)
	}
	top := repositoryOf(root)
	for dir := root; ; dir = filepath.Dir(dir) {
		for _, name := range environmentNames {
			folders = append(folders, filepath.Join(dir, name))
		}
		if dir == top {
			return folders
		}
	}
}

// repositoryOf gives the top of the git repository that holds a folder, or else the folder itself.
func repositoryOf(folder string) string {
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return folder
}
