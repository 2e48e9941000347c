package main

// The run results keep a command's flags as dbt's do, by names such as "full_refresh", so that it can be retried.

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"runnel/analysis/project"
)

const (
	// macroArgument holds the name that run-operation was given.
	macroArgument = "macro"
	// secretArgument stands for a value that holds a secret.
	secretArgument = "<secret>"
)

// givenArguments is what the run results keep of a command line.
func givenArguments(cmd *cobra.Command, p *project.Project) map[string]any {
	arguments := withoutPlaces(flagValues(cmd))
	for name, value := range arguments {
		if slices.ContainsFunc(p.Target.Secrets, func(secret string) bool { return strings.Contains(fmt.Sprint(value), secret) }) {
			arguments[name] = secretArgument
		}
	}
	return arguments
}

// withoutPlaces leaves out where a command ran and how it printed, which a retry decides for itself.
func withoutPlaces(arguments map[string]any) map[string]any {
	kept := map[string]any{}
	maps.Copy(kept, arguments)
	for _, name := range []string{"project_dir", "profiles_dir", "target_path", "format", "output"} {
		delete(kept, name)
	}
	return kept
}

// flagValues gives the flags that are set.
func flagValues(cmd *cobra.Command) map[string]any {
	values := map[string]any{}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		name := strings.ReplaceAll(flag.Name, "-", "_")
		if name == "models" {
			name = "select"
		}
		switch list, isList := flag.Value.(pflag.SliceValue); {
		case name == "format":
			values[name] = flag.Value.String()
		case !flag.Changed || flag.Usage == ignoredUsage || flag.Value.Type() == "boolfunc":
		case isList:
			values[name] = list.GetSlice()
		case flag.Value.Type() == "bool":
			values[name] = flag.Value.String() == "true"
		default:
			values[name] = flag.Value.String()
		}
	})
	return values
}

// setFlag gives a flag a value that was kept, if the command has that flag.
func setFlag(cmd *cobra.Command, name string, value any) error {
	flag := cmd.Flag(name)
	if flag == nil || value == nil {
		return nil
	}
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	for _, item := range values {
		written, isText := item.(string)
		if !isText {
			encoded, _ := json.Marshal(item) // It was read from JSON.
			written = string(encoded)
		}
		if written == secretArgument {
			return errors.New("it held a secret, which was not kept; give it again")
		}
		if err := flag.Value.Set(written); err != nil {
			return err
		}
		flag.Changed = true
	}
	return nil
}
