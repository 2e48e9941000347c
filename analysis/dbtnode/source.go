package dbtnode

import (
	"runnel/analysis/data"
	"runnel/analysis/project"
)

var sourceFields = []field{
	{"source_name", func(n *Node) any { return n.Resource.Group }},
	{"source_description", func(n *Node) any { return n.describe(n.Resource.Source.GroupDescription) }},
	{"loader", func(n *Node) any { return n.Config.String("loader") }},
	{"identifier", (*Node).identifier},
	{"quoting", func(n *Node) any {
		return filled(nones("database", "schema", "identifier", "column"), n.entry().Map("quoting"))
	}},
	setting("loaded_at_field"), setting("loaded_at_query"), setting("freshness"), {"external", (*Node).external},
	written("source_meta", data.Map{}), written("unrendered_database", nil), written("unrendered_schema", nil),
}

func (n *Node) external() any {
	return ifMap(n.Config.Get("external"), func(external data.Map) data.Map {
		return updated(nones("location", "file_format", "row_format", "tbl_properties", "partitions"), external)
	})
}

func (n *Node) freshness() any {
	given, isSet := n.Config.Lookup("freshness")
	if n.kind() == project.Source {
		if isSet && given == nil {
			return nil
		}
		return thresholds(n.Config.Map.Map("freshness"))
	}
	return ifMap(n.Config.Map.Map("freshness").Get("build_after"), func(after data.Map) data.Map {
		return data.Of("build_after", updated(data.Of("count", nil, "period", nil, "updates_on", "any"), after))
	})
}

// thresholds gives a limit that is not mentioned its two keys. One that is switched off stays none.
func thresholds(freshness data.Map) data.Map {
	limit := func(key string) any {
		if given, isSet := freshness.Lookup(key); isSet && given == nil {
			return nil
		}
		return filled(nones("count", "period"), freshness.Map(key))
	}
	return data.Of("warn_after", limit("warn_after"), "error_after", limit("error_after"), "filter", freshness.Get("filter"))
}

// writtenSourceConfig is what the entries of a source and of its table say together.
func (n *Node) writtenSourceConfig() data.Map {
	layers := n.Resource.Written.Config
	merged := project.Config{}.Merge(layers)
	config := updated(nil, layers, data.Of("loaded_at_field", merged.Get("loaded_at_field"), "loaded_at_query", merged.Get("loaded_at_query"),
		"meta", updated(merged.Map.Map("meta")), "tags", data.ListOf(sortedSet(merged.Tags()))))
	given, isSet := config.Lookup("freshness")
	whole := n.Config.Map.Map("freshness")
	hasLimit := whole.Map("warn_after").Get("count") != nil || whole.Map("error_after").Get("count") != nil
	switch {
	case isSet && given == nil:
		return config
	case isSet && hasLimit:
		return config.With("freshness", thresholds(whole))
	}
	return without(config, "freshness")
}
