package dbtnode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

var metricShape = &shape{Metrics, slices.Concat(semanticFields, []field{
	description, written("label", ""), {"type", func(n *Node) any { return n.metricType() }}, {"type_params", (*Node).typeParams},
	{"filter", func(n *Node) any { return whereFilters(n.entry().Get("filter")) }}, written("time_granularity", nil),
	setting("meta"), written("tags", []any{}), sources, metrics,
})}

// measureMetrics are the metrics that the measures of a semantic model ask for.
func (n *Node) measureMetrics() (nodes []*Node) {
	for _, item := range data.List(n.entry().Get("measures")) {
		measure, _ := item.(data.Map)
		if !measure.Bool("create_metric", false) {
			continue
		}
		name := measure.String("name")
		entry := filled(data.Of("name", name, "label", name, "description", project.Description{Text: "Metric created from measure " + name}), measure)
		entry = entry.With("type_params", data.Of("measure", name, "expr", cmp.Or(measure.String("expr"), name)))
		nodes = append(nodes, &Node{Entry: n.Entry, view: n.view, shape: shapes[project.Metric], measure: entry})
	}
	return nodes
}

func (n *Node) metricType() string {
	return strings.ToLower(cmp.Or(n.entry().String("type"), "simple"))
}

func (n *Node) typeParams() any {
	params := n.entry().Map("type_params")
	inputs := []any{}
	for _, input := range data.List(params.Get("metrics")) {
		inputs = append(inputs, metricInput(input))
	}
	var cumulative any
	if n.metricType() == "cumulative" {
		given := updated(params, params.Map("cumulative_type_params"))
		cumulative = data.Of("window", timeWindow(given.String("window")), "grain_to_date", given.Get("grain_to_date"),
			"period_agg", cmp.Or(given.String("period_agg"), "first"), "metric", nil)
	}
	return data.Of(
		"measure", measureInput(params.Get("measure")), "input_measures", n.inputMeasures(map[string]bool{}),
		"numerator", metricInput(params.Get("numerator")), "denominator", metricInput(params.Get("denominator")),
		"expr", textOrNone(params.Get("expr")), "window", timeWindow(params.String("window")), "grain_to_date", params.Get("grain_to_date"),
		"metrics", inputs, "conversion_type_params", ifMap(params.Get("conversion_type_params"), conversion),
		"cumulative_type_params", cumulative, "metric_aggregation_params", nil,
	)
}

func conversion(given data.Map) data.Map {
	return data.Of("entity", given.String("entity"), "base_measure", measureInput(given.Get("base_measure")),
		"conversion_measure", measureInput(given.Get("conversion_measure")), "base_metric", nil, "conversion_metric", nil,
		"calculation", cmp.Or(given.String("calculation"), "conversion_rate"), "window", timeWindow(given.String("window")),
		"constant_properties", given.Get("constant_properties"))
}

// inputMeasures are the measures that a metric reads, itself or through other metrics. visited keeps a cycle from going on.
func (n *Node) inputMeasures(visited map[string]bool) []any {
	measures, params := []any{}, n.entry().Map("type_params")
	if visited[n.name()] {
		return measures
	}
	visited[n.name()] = true
	conversion := params.Map("conversion_type_params")
	for _, written := range []any{params.Get("measure"), conversion.Get("base_measure"), conversion.Get("conversion_measure")} {
		if written != nil {
			measures = append(measures, measureInput(written))
		}
	}
	for _, reference := range n.Resource.References {
		if input := n.inputMetric(&reference); input != nil {
			measures = append(measures, input.inputMeasures(visited)...)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(measures, func(measure any) bool {
		key := repr(measure)
		isRepeated := seen[key]
		seen[key] = true
		return isRepeated
	})
}

func (n *Node) inputMetric(reference *project.Reference) *Node {
	if reference.Kind != project.Metric || n.view.Graph == nil {
		return nil
	}
	if target := n.view.Graph.Resolve(n.Resource, reference); target != nil {
		for node := range n.view.All(target) {
			if node.Section() == Metrics && node.name() == reference.Name {
				return node
			}
		}
	}
	return nil
}

// input reads a mention of a measure or a metric, which is a name or a map.
func input(written any, defaults data.Map) data.Map {
	given, isMap := written.(data.Map)
	if !isMap {
		given = data.Of("name", data.String(written))
	}
	return filled(defaults, given).With("filter", whereFilters(given.Get("filter")))
}

func measureInput(written any) any {
	if written == nil {
		return nil
	}
	return input(written, data.Of("name", "", "filter", nil, "alias", nil, "join_to_timespine", false, "fill_nulls_with", nil))
}

func metricInput(written any) any {
	if written == nil {
		return nil
	}
	metric := input(written, nones("name", "filter", "alias", "offset_window", "offset_to_grain"))
	return metric.With("offset_window", timeWindow(metric.String("offset_window")))
}

var grains = strings.Fields("nanosecond microsecond millisecond second minute hour day week month quarter year")

// timeWindow reads a length such as "7 days".
func timeWindow(written string) any {
	number, grain, _ := strings.Cut(strings.ToLower(written), " ")
	count, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return nil
	}
	if singular := strings.TrimSuffix(grain, "s"); slices.Contains(grains, singular) {
		grain = singular
	}
	return data.Of("count", count, "granularity", grain)
}
