package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/project"
	"runnel/analysis/settings"
)

// applyDefaults gives the flags that the user left out the values of dbt's variables and project flags that mirror them.
func applyDefaults(cmd *cobra.Command, p *project.Project) error {
	flags := cmd.Flags()
	chosen := map[string]settings.Default{}
	for _, given := range settings.Defaults(p) {
		if flags.Lookup(given.Flag) != nil && !flags.Changed(given.Flag) && !flags.Changed("no-"+given.Flag) {
			chosen[given.Flag] = given
		}
	}
	for name, given := range chosen {
		values := []string{given.Value}
		switch flags.Lookup(name).Value.Type() {
		case "bool":
			values[0] = strconv.FormatBool(given.IsOn())
		case "stringArray":
			values = strings.Fields(given.Value)
		}
		for _, value := range values {
			if err := flags.Set(name, value); err != nil {
				return usagef("%s: %v", given.From, err)
			}
		}
	}
	return nil
}
