package dbtnode

import (
	"cmp"
	"slices"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

var semanticFields = slices.Concat(named, []field{
	fqn, always("metadata", nil), config, unrendered, setting("group"), dependsOn, refs, createdAt,
})

var semanticModelShape = &shape{SemanticModels, slices.Concat(semanticFields, []field{
	written("model", ""), {"node_relation", (*Node).nodeRelation}, {"description", (*Node).descriptionOrNone}, written("label", nil),
	{"defaults", func(n *Node) any { return shaped(n.entry().Get("defaults"), nones("agg_time_dimension")) }},
	members("entities", func(entity data.Map) data.Map { return filled(nones("name", "type", "label", "role", "expr"), entity) }),
	members("measures", measure), members("dimensions", dimension), written("primary_entity", nil),
})}

var savedQueryShape = &shape{SavedQueries, slices.Concat(semanticFields, []field{
	{"query_params", (*Node).queryParams}, {"exports", (*Node).exports}, {"description", (*Node).descriptionOrNone}, written("label", nil),
	{"tags", func(n *Node) any {
		return data.ListOf(sortedSet(slices.Concat(n.entry().Strings("tags"), n.Config.Tags())))
	}},
})}

// shaped gives a map the keys of defaults, and is nil for anything else.
func shaped(value any, defaults data.Map) any {
	return ifMap(value, func(given data.Map) data.Map { return filled(defaults, given) })
}

func (n *Node) nodeRelation() any {
	models := n.references(project.Model)
	if len(models) == 0 {
		return nil
	}
	model := n.view.Graph.Resolve(n.Resource, &models[0])
	if model == nil {
		return nil
	}
	return data.Of("alias", model.Relation.Identifier, "schema_name", model.Relation.Schema, "database", orNone(model.Relation.Database),
		"relation_name", data.String(n.view.Of(model).relationName()))
}

// members is a list of a semantic model, each of whose items has a description and inherits the model's meta.
func members(key string, convert func(data.Map) data.Map) field {
	return field{key, func(n *Node) any {
		return eachMap(n.entry().Get(key), func(member data.Map) data.Map {
			meta := updated(n.Config.Map.Map("meta"), member.Map("config").Map("meta"))
			return updated(convert(member), data.Of("description", n.describeIn(member), "config", data.Of("meta", meta)))
		})
	}}
}

func measure(given data.Map) data.Map {
	return updated(filled(nones("name", "agg", "label", "agg_time_dimension"), given), data.Of(
		"create_metric", false, "expr", textOrNone(given.Get("expr")),
		"agg_params", shaped(given.Get("agg_params"), data.Of("percentile", nil, "use_discrete_percentile", false, "use_approximate_percentile", false)),
		"non_additive_dimension", shaped(given.Get("non_additive_dimension"), data.Of("name", "", "window_choice", "min", "window_groupings", []any{})),
	))
}

func dimension(given data.Map) data.Map {
	params := ifMap(given.Get("type_params"), func(params data.Map) data.Map {
		return data.Of("time_granularity", params.Get("time_granularity"),
			"validity_params", shaped(params.Get("validity_params"), data.Of("is_start", false, "is_end", false)))
	})
	return updated(filled(data.Of("name", nil, "type", nil, "label", nil, "is_partition", false, "expr", nil), given),
		data.Of("type_params", params, "metadata", nil))
}

func textOrNone(value any) any {
	if value == nil {
		return nil
	}
	return str(value)
}

func whereFilters(written any) any {
	if written == nil {
		return nil
	}
	filters := []any{}
	for _, template := range data.Strings(written) {
		filters = append(filters, data.Of("where_sql_template", template))
	}
	return data.Of("where_filters", filters)
}

func (n *Node) queryParams() any {
	params := n.entry().Map("query_params")
	return filled(data.Of("metrics", []any{}, "group_by", []any{}, "where", nil, "order_by", []any{}, "limit", nil), params).
		With("where", whereFilters(params.Get("where")))
}

func (n *Node) exports() any {
	return eachMap(n.entry().Get("exports"), func(export data.Map) data.Map {
		own, target := updated(export.Map("config")), n.view.Project.Target
		settings := updated(n.Config.Map, own)
		return data.Of("name", export.String("name"), "config", data.Of(
			"export_as", cmp.Or(settings.String("export_as"), "table"), "schema_name", cmp.Or(settings.String("schema"), target.Schema),
			"alias", cmp.Or(own.String("alias"), export.String("name")), "database", orNone(target.Database),
		), "unrendered_config", own)
	})
}
