package settings

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/yamldoc"
)

// Refusals says why Runnel can't build the project at all: flags and variables that it lacks, or whose value is unknown.
func Refusals(p *project.Project) (reasons []string) {
	for _, row := range Table() {
		value, what := valueOf(p, row)
		unknown, isUnknown := data.UnknownIn(value)
		switch {
		case row.Treatment != Harmless && isUnknown:
			reasons = append(reasons, fmt.Sprintf("%s is not known: %s", what, unknown.Reason))
		case row.Treatment == Refused && isOn(value):
			reasons = append(reasons, strings.TrimSpace(what+" is set, and Runnel does not support it. "+row.Note))
		}
	}
	if _, err := WarningsOf(p); err != nil {
		reasons = append(reasons, err.Error())
	}
	return reasons
}

// valueOf gives the value of a row's flag or variable, or nil, and what to call it.
func valueOf(p *project.Project, row Row) (value any, what string) {
	switch row.Section {
	case Flag:
		return p.Flags.Get(row.Name), "the flag " + row.Name
	case Variable:
		if name, value := p.Options.LookupVariable(row.Name); value != "" {
			return value, "the variable " + name
		}
	}
	return nil, ""
}

// Default is the value that a project flag or a variable gives a command-line flag.
type Default struct {
	// Flag has no dashes before it. From names where the value is set.
	Flag, Value, From string
}

// Defaults lists those that are set. A variable's comes after a project flag's, which it beats.
func Defaults(p *project.Project) (defaults []Default) {
	for _, row := range Table() {
		flag, mirrors := strings.CutPrefix(row.Note, "--")
		if value, what := valueOf(p, row); mirrors && value != nil {
			defaults = append(defaults, Default{Flag: flag, Value: data.String(value), From: what})
		}
	}
	return defaults
}

// IsOn reads the value of a switch as dbt's command line does.
func (d Default) IsOn() bool { return isOn(d.Value) }

// The warnings of a build that a project may turn into errors, by dbt's names for them.
const (
	TestWarning     = "LogTestResult"
	TemplateWarning = "JinjaLogWarning"
	NothingToDo     = "NothingToDo"
)

// Warnings says which of dbt's warnings are errors.
type Warnings struct {
	errors, spared []string
}

// WarningsOf reads warn_error and warn_error_options, from the environment or else from the project's flags.
func WarningsOf(p *project.Project) (Warnings, error) {
	options := p.Flags.Map("warn_error_options")
	if name, written := p.Options.LookupVariable("WARN_ERROR_OPTIONS"); written != "" {
		document, problems := yamldoc.Parse(name, written)
		if len(problems) > 0 || !document.Is(yamldoc.Mapping) {
			return Warnings{}, fmt.Errorf("the variable %s must be a mapping, such as {error: all}", name)
		}
		options = document.Map()
	}
	all := p.Flags.Get("warn_error")
	if written := p.Options.Variable("WARN_ERROR"); written != "" {
		all = written
	}
	if isOn(all) {
		return Warnings{errors: []string{"all"}}, nil
	}
	return Warnings{
		errors: slices.Concat(options.Strings("error"), options.Strings("include")),
		spared: slices.Concat(options.Strings("warn"), options.Strings("exclude"), options.Strings("silence")),
	}, nil
}

// IsError reports whether a warning fails the build.
func (w Warnings) IsError(warning string) bool {
	isNamed := func(name string) bool { return name == warning || name == "all" || name == "*" }
	return slices.ContainsFunc(w.errors, isNamed) && !slices.Contains(w.spared, warning)
}
