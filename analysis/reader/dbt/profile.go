package dbt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

const profilesFile = "profiles.yml"

// profileSearch looks for the connection that the user means. Its findings are reported on the project file's
// `profile` key, never in profiles.yml, whose lines would be shown with their passwords.
type profileSearch struct {
	*reader
	setup.Connection
	// severity is an error when the user named a profile or a target, and else a warning: analysis needs none.
	severity diag.Severity
}

func (r *reader) readProfile(expander *setup.Expander) setup.Connection {
	options := r.Project().Options
	dir := cmp.Or(options.ProfilesDir, options.Variable("PROFILES_DIR"))
	named := cmp.Or(options.Profile, options.Variable("PROFILE"))
	s := profileSearch{reader: r, severity: diag.Warning}
	s.Wanted = r.root.file.Get("profile") != nil
	s.Name = cmp.Or(options.Target, options.Variable("TARGET"))
	s.Profile = cmp.Or(named, expander.Text(r.root.file.Get("profile")), r.root.Name)
	if options.Profile != "" || options.Target != "" {
		s.severity = diag.Error
	}
	candidates := []string{profilesFile}
	if dir != "" {
		candidates = []string{path.Join(setup.Clean(dir), profilesFile)}
	} else if options.Home != "" && (named != "" || s.Wanted) {
		// A project that names no profile must not come upon a connection that was meant for another.
		candidates = append(candidates, path.Join(setup.Clean(options.Home), ".dbt", profilesFile))
	}
	for i, file := range candidates {
		content, err := r.Files.Read(file)
		switch {
		case err == nil:
			s.File = file
			// The home folder's file serves many projects, and need not know this one.
			s.readFile(file, content, i == 0 || named != "", *expander)
			return s.Connection
		case !errors.Is(err, fs.ErrNotExist):
			s.fail(diag.UnreadableFile, "%s can't be read: %v", file, err)
			return s.Connection
		}
	}
	if dir != "" || named != "" {
		s.fail(diag.UnreadableFile, "There is no %s to find the profile '%s' in", strings.Join(candidates, " or "), s.Profile)
	}
	return s.Connection
}

func (s *profileSearch) fail(code diag.Code, format string, args ...any) {
	s.Problem = fmt.Sprintf(format, args...)
	s.Report(diag.Errorf(code, s.root.file.Get("profile").Location(), "%s", s.Problem).WithSeverity(s.severity))
}

func (s *profileSearch) readFile(file, content string, expected bool, expander setup.Expander) {
	expander.Scope.Env = s.Project().Options.ProfileEnv()
	s.Project().ProfileVariables = project.NamedVariables(content)
	profiles, problems := yamldoc.Parse(file, content)
	if len(problems) > 0 {
		line := text.NewLines(content).Position(int(problems[0].Span.Start), text.Bytes).Line + 1
		s.fail(problems[0].Code, "Line %d of %s is not valid YAML. %s", line, file, strings.TrimSuffix(problems[0].Help, "."))
		return
	}
	// Older projects keep their flags here.
	s.Project().Flags, s.Project().ReadsInvocation = expander.Map(profiles.Get("config")), render.MayReadInvocation(content)
	s.Project().DatabaseFiles = databaseFiles(profiles, expander)
	profile := profiles.Get(s.Profile)
	if profile == nil && !s.Wanted && s.Profile == s.root.Name {
		profile = profiles.Get("default")
	}
	if profile == nil {
		if expected {
			s.fail(diag.BadValue, "%s has no profile '%s'; it has: %s", file, s.Profile, setup.KeysOf(profiles))
		}
		return
	}
	if output := s.chooseOutput(profile, expander); output != nil {
		s.readOutput(output, expander)
	}
}

// databaseFiles is for jobs, which must not delete the files of any target.
func databaseFiles(profiles *yamldoc.Node, expander setup.Expander) (all []data.Map) {
	for _, profile := range profiles.Entries {
		for _, output := range profile.Get("outputs").Entries {
			var files data.Map
			for _, key := range [...]string{"path", "attach", "schemas_and_paths", "schema_directory"} {
				files = files.With(key, expander.Value(output.Get(key)))
			}
			all = append(all, files)
		}
	}
	return all
}

// chooseOutput finds the target. Failing that it bars connecting, and gives the first so that the dialect is known.
func (s *profileSearch) chooseOutput(profile *yamldoc.Node, expander setup.Expander) *yamldoc.Node {
	outputs, written := profile.Get("outputs"), expander.Value(profile.Get("target"))
	s.Targets, s.Default = outputs, cmp.Or(data.String(written), "default")
	unknown, isUnknown := written.(data.Unknown)
	if s.Name == "" && isUnknown {
		s.Problem = "The target of the profile '" + s.Profile + "' is not known: " + unknown.Reason
	} else if s.Name = cmp.Or(s.Name, s.Default); outputs.Get(s.Name).Is(yamldoc.Mapping) {
		return outputs.Get(s.Name)
	} else {
		s.fail(diag.BadValue, "The profile '%s' has no target '%s'; it has: %s", s.Profile, s.Name, setup.KeysOf(outputs))
	}
	for name, output := range outputs.Entries {
		if output.Get("type") != nil {
			s.Name = cmp.Or(s.Name, name.Text)
			return output
		}
	}
	return nil
}

func (s *profileSearch) readOutput(output *yamldoc.Node, expander setup.Expander) {
	if expander.Text(output.Get("type")) == "" {
		s.fail(diag.BadValue, "The target '%s' of the profile '%s' needs a type, such as duckdb", s.Name, s.Profile)
		return
	}
	s.Shown = expander.Map(output)
	expander.Scope.Secrets = true
	for key, value := range output.Entries {
		expander.Problems = nil
		s.Settings = s.Settings.With(key.Text, expander.Value(value))
		// What went wrong is left unsaid, since the message might quote a secret.
		if diag.HasErrors(expander.Problems) && s.Problem == "" {
			s.Problem = fmt.Sprintf("the template for '%s' in the target '%s' of the profile '%s' fails", key.Text, s.Name, s.Profile)
		}
	}
}
