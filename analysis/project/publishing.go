package project

import (
	"maps"
	"slices"
	"strings"
)

// switches are the values that only turn something on or off, and so can hold no secret.
var switches = []string{"true", "false", "0", "1"}

// Withholding moves to Withheld every variable that a published page must not show. Hiding them from templates is
// safer than searching the output for them, where a value may be cut, escaped or in another case.
func (o Options) Withholding() Options {
	all := o.Env
	o.Env, o.Withheld = map[string]string{}, map[string]string{}
	for name, value := range all {
		if slices.Contains(o.PublicEnv, name) || slices.Contains(switches, strings.ToLower(value)) {
			o.Env[name] = value
		} else {
			o.Withheld[name] = value
		}
	}
	return o
}

// ProfileEnv is the environment that a profile sees.
func (o Options) ProfileEnv() map[string]string {
	if !o.ProfileSeesAll {
		return o.Env
	}
	all := maps.Clone(o.Withheld)
	maps.Copy(all, o.Env)
	return all
}

// NamedVariables lists the environment variables that a file asks env_var for by name.
func NamedVariables(content string) (names []string) {
	for _, call := range strings.Split(content, "env_var")[1:] {
		call = strings.TrimLeft(call, "( \t\r\n'\"")
		if end := strings.IndexAny(call, `'"`); end > 0 {
			names = append(names, call[:end])
		}
	}
	return names
}
