package render

import (
	"slices"
	"strings"
)

// IsSecret reports whether an environment variable is one whose value must never be shown.
func IsSecret(name string) bool { return strings.HasPrefix(name, "DBT_ENV_SECRET") }

// Secrets lists the values of an environment's secret variables.
func Secrets(env map[string]string) (values []string) {
	for name, value := range env {
		if IsSecret(name) {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values
}
