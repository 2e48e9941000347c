package project

import (
	"encoding/json"
	"strings"

	"runnel/analysis/data"
)

// Hook is a template to run before or after a resource is built.
type Hook struct {
	SQL string `json:"sql"`
	// InTransaction is false for one that must run outside the build's transaction.
	InTransaction bool `json:"transaction"`
}

// Hooks reads "pre_hook" or "post_hook": strings, maps, and the JSON that before_begin and after_commit write.
func (c Config) Hooks(key string) []Hook {
	var hooks []Hook
	for _, hook := range data.List(c.Get(key)) {
		written, decoded := data.String(hook), Hook{InTransaction: true}
		switch settings, isMap := hook.(data.Map); {
		case isMap:
			hooks = append(hooks, Hook{settings.String("sql"), settings.Bool("transaction", true)})
		case strings.HasPrefix(strings.TrimSpace(written), `{"`) && json.Unmarshal([]byte(written), &decoded) == nil:
			hooks = append(hooks, decoded)
		case written != "":
			hooks = append(hooks, Hook{written, true})
		}
	}
	return hooks
}
