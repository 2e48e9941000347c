package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/yamldoc"
	"runnel/incremental"
)

const projectDirFlag = "project-dir"

// projectFlags say which project to load, and how.
type projectFlags struct {
	cmd     *cobra.Command
	options project.Options
	vars    string
	// stateDir is that of --state, for the commands that have it.
	stateDir string
	// loader is nil until the saved project is opened.
	loader *incremental.Loader
	// baseRef is that of --base, and base the project there, once it is loaded.
	baseRef string
	base    *snapshot.Snapshot
	// threads is 0 unless the user gave --threads.
	threads uint
}

func addProjectFlags(cmd *cobra.Command) *projectFlags {
	f := &projectFlags{cmd: cmd}
	flags := cmd.Flags()
	flags.StringVar(&f.options.ProfilesDir, "profiles-dir", "", "`folder` that holds profiles.yml")
	flags.StringVar(&f.options.Profile, "profile", "", "profile `name` to use instead of the project's")
	flags.StringVarP(&f.options.Target, "target", "t", "", "`name` of the profile's connection")
	flags.StringVar(&f.vars, "vars", "", "variables as a `YAML` mapping, such as '{loan_days: 14}'")
	flags.StringVar(&f.options.Dialect, "dialect", "", "SQL dialect `name`, instead of the profile's")
	flags.StringVar(&f.options.TargetPath, "target-path", "", "output `folder`, relative to the project")
	flags.UintVar(&f.threads, "threads", 0, "how many nodes to work on at once")
	_ = cmd.MarkFlagDirname("profiles-dir")
	_ = cmd.RegisterFlagCompletionFunc("dialect", cobra.FixedCompletions(dialects.Names(), cobra.ShellCompDirectiveNoFileComp))
	return f
}

// locate finds the project's root and checks the options, without loading anything.
func (f *projectFlags) locate() (root string, options project.Options, err error) {
	if options, err = f.checked(); err != nil {
		return "", options, err
	}
	root, err = findRoot(f.cmd)
	return root, options, err
}

// checked gives the options, or says what is wrong with them.
func (f *projectFlags) checked() (options project.Options, err error) {
	options = f.options
	if _, known := dialects.ByName(options.Dialect); options.Dialect != "" && !known {
		return options, usagef("unknown dialect '%s'; use one of %s", options.Dialect, strings.Join(dialects.Names(), ", "))
	}
	if options.Vars, err = parseMapping("--vars", f.vars, "{loan_days: 14}"); err != nil {
		return options, err
	}
	// Unlike .env, the user's own environment may name a folder outside the project. dbt's files there are left alone.
	if moved := cmp.Or(os.Getenv("DBT_ENGINE_TARGET_PATH"), os.Getenv("DBT_TARGET_PATH")); moved != "" && !filepath.IsLocal(moved) {
		options.TargetPath = cmp.Or(options.TargetPath, filepath.Join(moved, "runnel"))
	}
	if options.ProfilesDir != "" {
		if options.ProfilesDir, err = existingFolder("--profiles-dir", options.ProfilesDir); err != nil {
			return options, err
		}
	}
	return options, nil
}

// parseMapping reads the value of a flag that takes YAML, and gives nil for none.
func parseMapping(flag, written, example string) (data.Map, error) {
	if strings.TrimSpace(written) == "" {
		return nil, nil
	}
	mapping, problems := yamldoc.Parse(flag, written)
	if diag.HasErrors(problems) || !mapping.Is(yamldoc.Mapping) {
		return nil, usagef("%s takes a YAML or JSON mapping, such as '%s', with a space after each colon", flag, example)
	}
	return mapping.Map(), nil
}

func findRoot(cmd *cobra.Command) (string, error) {
	given := cmp.Or(cmd.Flag(projectDirFlag).Value.String(), os.Getenv("DBT_ENGINE_PROJECT_DIR"), os.Getenv("DBT_PROJECT_DIR"), ".")
	start, err := existingFolder("--"+projectDirFlag, given)
	if err != nil {
		return "", err
	}
	root, found := incremental.FindRoot(start)
	if !found {
		return "", usagef("no project at or above %s; %s", start, nearbyProject(start))
	}
	return root, nil
}

// nearbyProject helps whoever stands at the top of a repository that keeps its project in a folder.
func nearbyProject(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if _, found := incremental.FindRoot(filepath.Join(dir, entry.Name())); found && entry.IsDir() {
			return "there is one in the folder " + entry.Name() + ", so go there or pass --project-dir"
		}
	}
	return "`runnel init` writes a sample"
}

func existingFolder(flag, dir string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", usagef("%s: %s is not a folder", flag, dir)
	}
	return filepath.Abs(dir)
}

// completeNames offers the names of models, seeds and snapshots to the shell.
func (f *projectFlags) completeNames(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	s, err := f.loadGraph()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	operators := typed[:len(typed)-len(strings.TrimLeft(typed, "+@"))]
	var names []string
	for name := range s.Names(project.Model) {
		if strings.HasPrefix(operators+name, typed) {
			names = append(names, operators+name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
