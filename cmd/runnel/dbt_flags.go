package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// addSwitch adds a flag together with dbt's --no- form of it, which beats a variable that turns it on.
func (f *projectFlags) addSwitch(value *bool, name, usage string) {
	flags := f.cmd.Flags()
	flags.BoolVar(value, name, false, usage)
	flags.BoolFunc("no-"+name, "", func(string) error {
		// The variable would still reach a dbt that is handed the work.
		return errors.Join(variableFlag{f, variableOf(name), "bool"}.Set("false"), flags.Set(name, "false"))
	})
	flags.Lookup("no-" + name).Hidden = true
}

func variableOf(flag string) string { return strings.ToUpper(strings.ReplaceAll(flag, "-", "_")) }

// variableFlag is a flag that stands for one of dbt's variables, which is where the project looks for its value.
type variableFlag struct {
	*projectFlags
	variable, kind string
}

func (v variableFlag) String() string { return v.options.Env["DBT_ENGINE_"+v.variable] }
func (v variableFlag) Type() string   { return v.kind }

func (v variableFlag) Set(value string) error {
	if v.kind == "bool" {
		if _, err := strconv.ParseBool(value); err != nil {
			return err
		}
	}
	if v.options.Env == nil {
		v.options.Env = map[string]string{}
	}
	v.options.Env["DBT_ENGINE_"+v.variable] = value
	return nil
}

func (f *projectFlags) addVariableFlag(name, kind, usage string) {
	flag := f.cmd.Flags().VarPF(variableFlag{f, variableOf(name), kind}, name, "", usage)
	if kind == "bool" {
		flag.NoOptDefVal, flag.DefValue = "true", "false"
	}
}

// These flags tune dbt's own log and parser. Scripts pass them, and they change nothing that Runnel does.
var (
	ignoredSwitches = strings.Fields(`use-colors use-colors-file partial-parse static-parser use-experimental-parser version-check
		populate-cache cache-selected-only send-anonymous-usage-stats write-json print introspect log-cache-events debug quiet`)
	ignoredValues = strings.Fields("log-level log-level-file log-format log-format-file log-path printer-width")
)

const ignoredUsage = "has no effect"

func addIgnoredFlags(flags *pflag.FlagSet) {
	shorthands := map[string]string{"quiet": "q"}
	for _, name := range ignoredSwitches {
		flags.BoolP(name, shorthands[name], false, ignoredUsage)
		flags.Bool("no-"+name, false, ignoredUsage)
	}
	for _, name := range ignoredValues {
		flags.String(name, "", ignoredUsage)
	}
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Usage == ignoredUsage })
}

// dbtSpellings are other names that dbt has for flags.
var dbtSpellings = map[string]string{
	"resource-types": "resource-type", "exclude-resource-types": "exclude-resource-type", "model": "models",
}

func normalizeFlag(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if ours, differs := dbtSpellings[name]; differs {
		name = ours
	}
	return pflag.NormalizedName(name)
}
