package project

import (
	"slices"
	"strings"

	"runnel/analysis/data"
)

// Config is a resource's settings under dbt's keys, hooks as "pre_hook" and "post_hook". Runnel's own keys, such as
// "cursor", stand beside them. Many resources share one Config, so it is never changed in place.
type Config struct{ data.Map }

// Merge lays over on top of c by dbt's rules: some lists grow, some maps are updated, and the rest is replaced.
func (c Config) Merge(over data.Map) Config {
	if len(over) == 0 {
		return c
	}
	merged := append(make(data.Map, 0, len(c.Map)+len(over)), c.Map...)
	for _, entry := range over {
		key := ConfigKey(entry.Key)
		at := slices.IndexFunc(merged, func(e data.Entry) bool { return e.Key == key })
		if at < 0 {
			at, merged = len(merged), append(merged, data.Entry{Key: key})
		}
		merged[at].Value = mergeValue(key, merged[at].Value, entry.Value)
	}
	return Config{merged}
}

// ConfigKey is the one spelling of a key that files may write with a plus or a hyphen.
func ConfigKey(key string) string {
	switch key = strings.TrimSpace(strings.TrimPrefix(key, "+")); key {
	case "pre-hook":
		return "pre_hook"
	case "post-hook":
		return "post_hook"
	}
	return key
}

func mergeValue(key string, under, over any) any {
	switch key {
	case "tags", "pre_hook", "post_hook", "packages", UnsupportedKey:
		return slices.Concat(data.List(under), data.List(over))
	case "grants":
		return mergeGrants(under, over)
	case "meta", "column_types", "quoting", "docs", "contract", "snapshot_meta_column_names":
		updated, _ := under.(data.Map)
		entries, isMap := over.(data.Map)
		if !isMap || updated == nil {
			return over
		}
		for _, entry := range entries {
			updated = updated.With(entry.Key, entry.Value)
		}
		return updated
	}
	return over
}

// mergeGrants lets a privilege with a plus add to the grantees, and any other replace them.
// The plus stays until a plain privilege comes, since the result may yet be laid over another.
func mergeGrants(under, over any) any {
	grants, isMap := over.(data.Map)
	if !isMap {
		return over
	}
	inherited, _ := under.(data.Map)
	merged := slices.Clone(inherited)
	for _, grant := range grants {
		privilege, adds := strings.CutPrefix(grant.Key, "+")
		at := slices.IndexFunc(merged, func(e data.Entry) bool { return strings.TrimPrefix(e.Key, "+") == privilege })
		switch {
		case at < 0:
			merged = append(merged, grant)
		case adds:
			merged[at].Value = slices.Concat(data.List(merged[at].Value), data.List(grant.Value))
		default:
			merged[at] = grant
		}
	}
	return merged
}

// Grants gives each privilege its list of grantees. An empty list takes the privilege from all.
func (c Config) Grants() data.Map {
	grants := data.Map{}
	for _, grant := range c.Map.Map("grants") {
		grants = append(grants, data.Entry{Key: strings.TrimPrefix(grant.Key, "+"), Value: append([]any{}, data.List(grant.Value)...)})
	}
	return grants
}

// Enabled is false for a resource that is switched off.
func (c Config) Enabled() bool { return c.Bool("enabled", true) }

// MayBeDisabled reports whether `enabled` rests on an unknown value. Such a resource is taken to be enabled.
func (c Config) MayBeDisabled() bool {
	_, unknown := c.Get("enabled").(data.Unknown)
	return unknown
}

// Materialized is how a model is built.
func (c Config) Materialized() string {
	if materialized := c.String("materialized"); materialized != "" {
		return materialized
	}
	return "view"
}

// Tags are the resource's tags, which may repeat.
func (c Config) Tags() []string { return c.Strings("tags") }

// ContractEnforced says that the declared columns are all that the relation has.
func (c Config) ContractEnforced() bool { return c.Map.Map("contract").Bool("enforced", false) }

// StoresFailures says that a test keeps its failing rows. As in dbt, store_failures_as beats store_failures.
func (c Config) StoresFailures() bool {
	if as := c.String("store_failures_as"); as != "" {
		return as != string(AsEphemeral)
	}
	return c.Bool("store_failures", false)
}

// Own returns one of Runnel's keys, which a dbt project may keep under meta to pass dbt's own checks.
func (c Config) Own(key string) any {
	if value, found := c.Lookup(key); found {
		return value
	}
	return c.Map.Map("meta").Get(key)
}

// UnknownKey holds a data.Unknown when a resource has settings whose very names are not known.
const UnknownKey = "runnel_unknown"

// UnsupportedKey is where a reader lists what a resource uses that Runnel can analyse but not build.
const UnsupportedKey = "runnel_unsupported"

// Unsupported names what keeps a resource from being built, such as "the Python macro 'cents'".
func (c Config) Unsupported() []string { return c.Strings(UnsupportedKey) }
