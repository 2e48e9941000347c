package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/handoff"
)

// Setup is what a command would work with, and whether it can.
type Setup struct {
	OK      bool     `json:"ok"`
	Choices []Choice `json:"choices"`
}

// Choice is one part of a Setup. None holds a secret.
type Choice struct {
	Topic   string `json:"topic"`
	Value   string `json:"value"`
	Because string `json:"because"`
	Failed  bool   `json:"failed"`
}

func (s *Setup) add(topic, value, because string) {
	s.Choices = append(s.Choices, Choice{Topic: topic, Value: value, Because: because})
}

func (s *Setup) fail(topic, value, because string) {
	s.Choices, s.OK = append(s.Choices, Choice{topic, value, because, true}), false
}

// DescribeSetup explains the choices that were made for a snapshot, and tries its connection. It can only read.
func DescribeSetup(ctx context.Context, s *snapshot.Snapshot, open engine.Opener) *Setup {
	p, setup := s.Project, &Setup{OK: true}
	setup.add("project", p.Name, fmt.Sprintf("a %s project in %s", p.Layout, s.Root))
	if err := checkProject(s); err != nil {
		setup.fail("settings", "unreadable", strings.TrimPrefix(err.Error(), "nothing was run, because "))
	}
	if len(p.MissingPackages) > 0 {
		setup.fail("packages", strings.Join(p.MissingPackages, ", "), "not installed; run `runnel deps`")
	}
	setup.describeTarget(p)
	setup.add("dialect", s.Dialect().Title, dialectReason(s))
	if refusals := settings.Refusals(p); len(refusals) > 0 {
		setup.fail("builds", "refused", strings.Join(refusals, "; "))
	}
	setup.tryConnection(ctx, s, open)
	return setup
}

func (s *Setup) describeTarget(p *project.Project) {
	target, options := p.Target, &p.Options
	chosenBy := func(flag, given, variable, otherwise string) string {
		if name, value := options.LookupVariable(variable); given == "" && value != "" {
			return "named by " + name
		} else if given != "" {
			return "named by " + flag
		}
		return otherwise
	}
	switch {
	case target.Elsewhere:
		s.add("profile", "none", "the project asks for '"+target.Profile+"', which no profiles.yml in it or in ~/.dbt has")
	case target.Implicit:
		s.add("profile", "none", "the project names no connection")
	case target.File == "":
		s.add("target", target.Name, chosenBy("--target", options.Target, "TARGET", "the project's default"))
	default:
		s.add("profile", target.Profile, chosenBy("--profile", options.Profile, "PROFILE", "named by the project"))
		s.add("profiles", target.File, chosenBy("--profiles-dir", options.ProfilesDir, "PROFILES_DIR", "the first of the project's folder and ~/.dbt to have one"))
		s.add("target", target.Name, chosenBy("--target", options.Target, "TARGET", "the profile's default"))
	}
	var shown []string
	for _, entry := range target.Public {
		if target.Implicit && entry.Key == "path" {
			entry.Value = engine.ImplicitDatabase
		}
		if value := data.String(entry.Value); value != "" && !strings.HasSuffix(entry.Key, "_name") && entry.Key != "name" {
			shown = append(shown, entry.Key+"="+value)
		}
	}
	s.add("settings", strings.Join(shown, " "), "")
}

func dialectReason(s *snapshot.Snapshot) string {
	p := s.Project
	switch {
	case p.Options.Dialect != "":
		return "named by --dialect"
	case s.Inferred != nil:
		return "inferred: " + s.Inferred.Because
	case p.InfersDialect:
		return "nothing names or suggests one"
	case p.Target.Implicit:
		return "named by runnel.yml"
	case !p.Target.HasDialect():
		return "Runnel has none for " + p.Target.Adapter
	}
	return "that of the target's type"
}

func (s *Setup) tryConnection(ctx context.Context, of *snapshot.Snapshot, open engine.Opener) {
	target := of.Project.Target
	invocation, err := attempt.NewInvocation(ctx, of, "debug", false)
	if err == nil {
		err = invocation.Connect(ctx, open, true)
	}
	switch {
	case errors.Is(err, engine.ErrNoDriver):
		s.add("engine", "your dbt", handoff.Reason(of, err))
		err = debugWithDbt(ctx, of)
	case err == nil:
		s.add("engine", invocation.DB.Dialect.Title, engineReason(target))
		err = errors.Join(invocation.WithSession(ctx, func(session *engine.Session) error {
			_, err := session.Value(ctx, "select 1")
			return err
		}), invocation.DB.Close())
	}
	if err != nil {
		s.fail("connection", "failed", engine.Redact(err, target.Connection, target.Secrets...).Error())
	} else {
		s.add("connection", "ok", "")
	}
}

func engineReason(target project.Target) string {
	if target.Implicit {
		return "the embedded one, since there is no profile"
	}
	return "Runnel's own driver for " + target.Adapter
}

func debugWithDbt(ctx context.Context, s *snapshot.Snapshot) error {
	// Unlike `dbt debug`, this takes the options that every other command is given.
	return handoff.WithDbt(ctx, s, []string{"show", "--quiet", "--inline", "select 1 as one"}, func(cmd *exec.Cmd, _ string) error {
		if printed, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %s", cmd.Path, cmp.Or(strings.TrimSpace(string(printed)), err.Error()))
		}
		return nil
	})
}
