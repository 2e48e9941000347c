package mcp

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/incremental"
)

// shortestSecret spares values such as "dev" and "5", which would be found in most answers and hide nothing.
const shortestSecret = 4

// guardEnvironment gives options under which templates see only the variables that the project names as it stands now.
// An agent can write a template, and so could read any other in a form that no mask would find. The profile sees all.
// secrets are the values of all the variables that either may have read.
func guardEnvironment(ctx context.Context, root string, options project.Options) (guarded project.Options, secrets []string, err error) {
	options.ForPublishing = true
	s, err := incremental.LoadGraph(ctx, root, options)
	if err != nil {
		return options, nil, err
	}
	options.ProfileSeesAll = true
	withheld := s.Project.Options.Withheld
	for file := range s.AllFiles() {
		if !file.IsProfiles() {
			options.PublicEnv = append(options.PublicEnv, project.NamedVariables(file.Content)...)
		}
	}
	for _, name := range slices.Concat(options.PublicEnv, s.Project.ProfileVariables) {
		secrets = append(secrets, spellings(withheld[name])...)
	}
	for name, value := range withheld {
		// An engine or dbt may read these by itself, and quote them in an error.
		if looksSecret(name) {
			secrets = append(secrets, spellings(value)...)
		}
	}
	slices.Sort(secrets)
	return options, slices.Compact(secrets), nil
}

func looksSecret(name string) bool {
	return slices.ContainsFunc([]string{"SECRET", "PASSW", "TOKEN", "KEY"}, func(word string) bool { return strings.Contains(name, word) })
}

// spellings are the forms that a value takes in SQL, in a name and in JSON.
func spellings(value string) []string {
	if len(value) < shortestSecret {
		return nil
	}
	quoted, _ := json.Marshal(value)
	return []string{value, strings.ToLower(value), strings.ToUpper(value), strings.ReplaceAll(value, "'", "''"), string(quoted[1 : len(quoted)-1])}
}
