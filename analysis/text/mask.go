package text

import (
	"slices"
	"strings"
)

// Mask hides each secret in a message.
func Mask(message string, secrets []string) string {
	// The longest goes first, since masking a secret that is part of it would leave the rest to be read.
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return len(b) - len(a) }) {
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "*****")
		}
	}
	return message
}
