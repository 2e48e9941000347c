package render

import "strings"

// IsSecret reports whether an environment variable is one whose value must never be shown.
func IsSecret(name string) bool { return strings.HasPrefix(name, secretPrefix) }
