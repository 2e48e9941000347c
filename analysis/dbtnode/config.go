package dbtnode

import (
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

var (
	docsDefaults     = data.Of("show", true, "node_color", nil)
	contractDefaults = data.Of("enforced", false, "alias_types", true)
	snapshotColumns  = nones("dbt_valid_to", "dbt_valid_from", "dbt_scd_id", "dbt_updated_at", "dbt_is_deleted")

	commonDefaults = data.Of("enabled", true, "alias", nil, "schema", nil, "database", nil, "tags", []any{}, "meta", data.Map{},
		"group", nil, "static_analysis", nil)
	queryDefaults = updated(commonDefaults, data.Of(
		"materialized", "view", "incremental_strategy", nil, "batch_size", nil, "lookback", int64(1), "begin", nil,
		"persist_docs", data.Map{}, "post-hook", []any{}, "pre-hook", []any{}, "quoting", data.Map{}, "column_types", data.Map{},
		"full_refresh", nil, "unique_key", nil, "on_schema_change", "ignore", "on_configuration_change", "apply",
		"grants", data.Map{}, "packages", []any{}, "docs", docsDefaults, "contract", contractDefaults, "event_time", nil,
		"concurrent_batches", nil))
	semanticDefaults = data.Of("enabled", true, "group", nil, "meta", data.Map{})
)

// kindDefaults are the keys that dbt's config has for a kind of node, whatever a project says.
var kindDefaults = map[project.Kind]data.Map{
	project.Model: updated(queryDefaults, data.Of("access", "protected", "freshness", nil)),
	project.Seed:  updated(queryDefaults, data.Of("materialized", "seed", "delimiter", ",", "quote_columns", nil)),
	project.Snapshot: updated(queryDefaults, data.Of("materialized", "snapshot"),
		nones("strategy", "target_schema", "target_database", "updated_at", "check_cols"),
		data.Of("snapshot_meta_column_names", snapshotColumns, "dbt_valid_to_current", nil)),
	project.Test: updated(commonDefaults, data.Of("schema", "dbt_test__audit", "materialized", "test", "severity", "ERROR",
		"store_failures", nil, "store_failures_as", nil, "where", nil, "limit", nil, "fail_calc", "count(*)", "warn_if", "!= 0", "error_if", "!= 0")),
	project.Source: data.Of("enabled", true, "event_time", nil, "freshness", nil, "loaded_at_field", nil, "loaded_at_query", nil,
		"meta", data.Map{}, "tags", []any{}, "static_analysis", nil),
	project.Exposure:      data.Of("enabled", true, "tags", []any{}, "meta", data.Map{}),
	project.Group:         data.Of("meta", data.Map{}),
	project.UnitTest:      data.Of("tags", []any{}, "meta", data.Map{}, "enabled", true, "static_analysis", nil),
	project.Metric:        semanticDefaults,
	project.SemanticModel: semanticDefaults,
	project.SavedQuery:    updated(semanticDefaults, data.Of("export_as", nil, "schema", nil, "cache", data.Of("enabled", false))),
}

func (n *Node) defaults() data.Map {
	if defaults, found := kindDefaults[n.kind()]; found {
		return defaults
	}
	return queryDefaults
}

// notConfig are keys that Runnel keeps in a config, and dbt beside it or nowhere.
func (n *Node) notConfig() []string {
	if n.kind() == project.Source {
		return []string{"loader", "external"}
	}
	if n.Resource.Config.Get("constraints") != nil {
		return []string{"constraints", project.UnsupportedKey}
	}
	return []string{project.UnsupportedKey}
}

// dbtKey spells the keys of hooks as dbt's config does.
func dbtKey(key string) string {
	if key == "pre_hook" || key == "post_hook" {
		return strings.Replace(key, "_", "-", 1)
	}
	return key
}

func (n *Node) config() data.Map {
	config := slices.Clone(n.defaults())
	for _, entry := range n.Config.Map {
		_, isListed := config.Lookup(dbtKey(entry.Key))
		if !isListed && n.measure == nil && !slices.Contains(n.notConfig(), entry.Key) {
			config = append(config, data.Entry{Key: dbtKey(entry.Key)})
		}
	}
	for i := range config {
		config[i].Value = n.Setting(config[i].Key)
	}
	return config
}

// HasSetting reports whether the node's config has a key, if only as a default.
func (n *Node) HasSetting(key string) bool {
	_, isStandard := n.defaults().Lookup(dbtKey(key))
	_, isSet := n.Config.Lookup(project.ConfigKey(key))
	return isStandard || isSet
}

// Setting is one key of the node's config, with dbt's default and in dbt's form.
func (n *Node) Setting(key string) any {
	key = project.ConfigKey(key)
	value := n.Config.Get(key)
	if _, isUnknown := value.(data.Unknown); isUnknown && !n.view.OnlyKnown {
		return value
	} else if isUnknown {
		value = nil
	}
	given, _ := value.(data.Map)
	switch key {
	case "enabled":
		return n.Config.Enabled()
	case "tags":
		return data.ListOf(n.configTags())
	case "pre_hook", "post_hook":
		return hooks(n.Config, key)
	case "grants":
		return n.Config.Grants()
	case "docs":
		return filled(docsDefaults, given)
	case "contract":
		return filled(contractDefaults, given)
	case "snapshot_meta_column_names":
		return filled(snapshotColumns, given)
	case "freshness":
		return n.freshness()
	case "store_failures", "store_failures_as":
		if n.kind() == project.Test {
			return n.failureStorage().Get(key)
		}
	}
	if value == nil {
		return n.defaults().Get(key)
	}
	return value
}

func hooks(config project.Config, key string) []any {
	list := []any{}
	for _, hook := range config.Hooks(key) {
		list = append(list, data.Of("sql", hook.SQL, "transaction", hook.InTransaction, "index", nil))
	}
	return list
}

// failureStorage makes a test's two settings agree, if either is set.
func (n *Node) failureStorage() data.Map {
	as, stores := n.Config.String("store_failures_as"), n.Config.StoresFailures()
	switch {
	case as == "" && n.Config.Get("store_failures") == nil:
		return nil
	case as == "" && stores:
		as = string(project.AsTable)
	case as == "":
		as = string(project.AsEphemeral)
	}
	return data.Of("store_failures", stores, "store_failures_as", as)
}

// configTags lacks those that a generic test has from its column or source, and a hook from its moment.
func (n *Node) configTags() []string {
	all := n.Config.Tags()
	switch n.kind() {
	case project.Source, project.Exposure:
		return sortedSet(all)
	case project.Operation:
		return all[min(1, len(all)):]
	}
	if test := n.Resource.Test; test != nil {
		for _, inherited := range test.InheritedTags {
			if at := slices.Index(all, inherited); at >= 0 {
				all = slices.Delete(all, at, at+1)
			}
		}
	}
	return all
}

func (n *Node) tags() any {
	if n.Section() != Nodes {
		return data.ListOf(sortedSet(n.Config.Tags()))
	}
	var first []string
	if test := n.Resource.Test; test != nil {
		first = sortedSet(slices.Concat(test.InheritedTags, n.Resource.Written.Config.Strings("tags")))
	}
	return data.ListOf(distinct(slices.Concat(first, n.Config.Tags())))
}

func (n *Node) docs() any { return filled(docsDefaults, n.Config.Map.Map("docs")) }

// unrenderedConfig is what dbt compares to tell whether a config changed. Each level replaces a key of the one below,
// and the values of project files still hold their templates.
func (n *Node) unrenderedConfig() any {
	written := n.Resource.Written
	own := written.Config
	switch {
	case n.measure != nil:
		return data.Of("enabled", n.Config.Enabled(), "meta", n.Setting("meta"))
	case n.kind() == project.Source:
		own = n.writtenSourceConfig()
	case n.Resource.Python:
		own = updated(data.Of("materialized", "table"), own)
	}
	calls := n.calls().Configs
	if n.Resource.Test != nil {
		// A generic test's own settings are a call of config() that follows those of its macro.
		own, calls = nil, append(slices.Clip(calls), own)
	}
	var last data.Map
	if len(calls) > 0 && n.view.Graph != nil && n.view.Graph.IsStatic(n.Resource) {
		// dbt then merges the keys one at a time and, unless YAML describes the model, lays them over all else once more.
		arguments := slices.Concat(calls...)
		if calls = slices.Collect(slices.Chunk(arguments, 1)); n.patchPath() == nil {
			last = arguments
		}
	}
	return without(updated(written.Folder, own, mergedCalls(slices.Concat(written.Calls, calls)), written.RootFolder, last), n.notConfig()...)
}

// mergedCalls joins the arguments of a template's calls of config(). Those of the first stay just as they are.
func mergedCalls(calls []data.Map) data.Map {
	var merged project.Config
	for _, call := range calls {
		if len(merged.Map) == 0 {
			merged.Map = call
		} else {
			merged = merged.Merge(call)
		}
	}
	spelled := make(data.Map, len(merged.Map))
	for i, entry := range merged.Map {
		spelled[i] = data.Entry{Key: dbtKey(entry.Key), Value: entry.Value}
	}
	return spelled
}
