package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/yamldoc"
	"runnel/incremental"
)

// listed is a project with the settings under which dbt counted its models and edges.
type listed struct {
	Name, Folder, Dialect, Schema string
	Vars                          json.RawMessage
	Env                           map[string]string
	Models, Edges                 int

	root string
	// noProfile hides every profile, as for a colleague who has just cloned the project.
	noProfile bool
}

// label names one run of a project.
func (p listed) label() string {
	if p.noProfile {
		return p.Name + "/no-profile"
	}
	return p.Name
}

func findProjects(folder string, names []string) ([]listed, error) {
	find := walkProjects
	if *listFile != "" {
		find = readProjects
	}
	projects, err := find(folder)
	if err != nil {
		return nil, err
	}
	with := slices.DeleteFunc(projects, func(p listed) bool { return len(names) > 0 && !slices.Contains(names, p.Name) })
	without := slices.Clone(with)
	for i := range without {
		without[i].noProfile = true
	}
	runs, known := map[string][]listed{"with": with, "without": without, "both": slices.Concat(with, without)}[*profileUse]
	if !known {
		return nil, fmt.Errorf("-profile is with, without or both, not %q", *profileUse)
	}
	return runs, nil
}

func readProjects(folder string) ([]listed, error) {
	content, err := os.ReadFile(*listFile)
	if err != nil {
		return nil, err
	}
	var projects []listed
	if err := json.Unmarshal(content, &projects); err != nil {
		return nil, fmt.Errorf("%s: %w", *listFile, err)
	}
	for i, p := range projects {
		projects[i].root = filepath.Join(folder, p.Name, p.Folder)
	}
	return projects, nil
}

func walkProjects(folder string) ([]listed, error) {
	var projects []listed
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if root, _ := incremental.FindRoot(path); root != path {
			return nil
		}
		name, err := filepath.Rel(filepath.Dir(folder), path)
		projects = append(projects, listed{Name: name, root: path})
		if err != nil {
			return err
		}
		return fs.SkipDir
	})
	return projects, err
}

// options gives a listed project a profile of its dialect, kept in a folder that the caller removes.
func (p listed) options(profiles string) (project.Options, error) {
	options := project.Options{Env: p.Env}
	vars, _ := yamldoc.Parse("vars", string(p.Vars))
	options.Vars = vars.Map()
	if p.noProfile {
		options.ProfilesDir = profiles
		return options, nil
	}
	if p.Dialect == "" || *anyDialect {
		return options, nil
	}
	options.ProfilesDir, options.Profile = profiles, "corpus"
	profile := fmt.Sprintf("corpus: {target: dev, outputs: {dev: {type: %s, database: db, schema: %s}}}\n", p.Dialect, p.Schema)
	return options, os.WriteFile(filepath.Join(profiles, "profiles.yml"), []byte(profile), 0o600)
}

// withOptions calls use with the project's options, which last until it returns.
func (p listed) withOptions(use func(project.Options) error) error {
	profiles, err := os.MkdirTemp("", "corpus")
	if err != nil {
		return err
	}
	defer os.RemoveAll(profiles)
	options, err := p.options(profiles)
	if err != nil {
		return err
	}
	return use(options)
}

// withSnapshot calls use with the project compiled.
func (p listed) withSnapshot(use func(*snapshot.Snapshot) error) error {
	return p.withOptions(func(options project.Options) error {
		s, err := incremental.Load(context.Background(), p.root, options)
		if err != nil {
			return err
		}
		return use(s)
	})
}
