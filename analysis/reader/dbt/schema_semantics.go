package dbt

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	y "runnel/analysis/yamldoc"
)

// The semantic layer's entries are guarded, since each version of dbt adds keys to them.

var (
	granularity = wordOf("nanosecond", "microsecond", "millisecond", "second", "minute", "hour", "day", "week", "month", "quarter", "year")
	aggregation = wordOf("sum", "min", "max", "count", "count_distinct", "sum_boolean", "average", "percentile", "median")

	semanticName = y.Text.Checked(spelled(`^[a-z](_?[a-z0-9])+$`, "of two or more small letters and digits, with single underscores between them"), checkNotGranularity)

	member = y.Object(
		y.Optional("name", semanticName, "Its name."),
		y.Optional("expr", y.Text, "The SQL that computes it, by default the column of its name."),
		y.Optional("label", y.Text, "A title."),
		y.Optional("description", y.Text, "What it is."),
	).Guarded().Checked(needs("name"))

	semanticModelSchema = y.Object(
		y.Optional("name", semanticName, "The semantic model's name."),
		y.Optional("model", y.Text, "The ref() of the model that has its rows."),
		y.Optional("description", y.Text, "What it is."),
		y.Optional("defaults", y.Object(y.Optional("agg_time_dimension", y.Text, "The time dimension of its measures.")).Guarded(), "What its measures share."),
		y.Optional("primary_entity", y.Text, "The entity that its rows are, if no column names them."),
		y.Optional("entities", y.ListOf(member.With(
			y.Optional("type", wordOf("primary", "unique", "foreign", "natural"), "What sort of key it is."),
		).Checked(needs("type"))).Checked(distinct("name"), checkPrimaryEntities), "Its keys."),
		y.Optional("dimensions", y.ListOf(member.With(
			y.Optional("type", wordOf("categorical", "time"), "What sort of value it is."),
			y.Optional("type_params", y.Object(y.Optional("time_granularity", granularity, "The finest step of its times.")).Guarded(), "The grain of a time."),
		).Checked(needs("type"), checkTimeGranularity)).Checked(distinct("name")), "What its measures are grouped by."),
		y.Optional("measures", y.ListOf(member.With(
			y.Optional("agg", aggregation, "How its values are folded into one."),
			y.Optional("agg_params", nil, "The settings of a percentile."),
			y.Optional("agg_time_dimension", y.Text, "Its own time dimension."),
			y.Optional("create_metric", nil, "Also makes a metric of its name."),
		).Checked(needs("agg"), checkPercentile)).Checked(distinct("name")), "What its metrics are made of."),
	).Guarded().Checked(needs("name", "model"))

	metricSchema = y.Object(
		y.Optional("name", semanticName, "The metric's name."),
		y.Optional("label", y.Text, "A title."),
		y.Optional("description", y.Text, "What it is."),
		y.Optional("type", wordOf("simple", "ratio", "cumulative", "derived", "conversion"), "How it is computed."),
		y.Optional("type_params", y.Object(
			y.Optional("cumulative_type_params", y.AnyMapping.Checked(eitherOf("window", "grain_to_date")), "How far back it adds up."),
		).Opened().Checked(checkRatio), "Its inputs."),
		y.Optional("filter", nil, "A condition on its rows."),
	).Guarded().Checked(checkLabel)

	// anyMetric passes over the metrics of dbt before 1.6, which named their model and had types of their own.
	anyMetric = &y.Schema{Kinds: y.Mapping, Open: true, Choose: func(entry *y.Node) *y.Schema {
		if entry.Get("model") == nil && entry.Get("calculation_method") == nil && entry.Get("sql") == nil {
			return metricSchema
		}
		return nil
	}}
)

// checkPrimaryEntities and checkPercentile only warn, since dbt checks semantic models only in a project that has a metric too.
func checkPrimaryEntities(entities *y.Node, _ y.Place) []diag.Diagnostic {
	hasOne := false
	for _, entity := range entities.Items() {
		isPrimary := strings.EqualFold(entity.Get("type").String(), "primary")
		if isPrimary && hasOne {
			return looseness(entity.Get("type"), "A semantic model can have only one primary entity")
		}
		hasOne = hasOne || isPrimary
	}
	return nil
}

func checkPercentile(measure *y.Node, _ y.Place) []diag.Diagnostic {
	if agg := measure.Get("agg"); strings.EqualFold(agg.String(), "percentile") && measure.Get("agg_params").Get("percentile") == nil {
		return looseness(agg, "A percentile needs its fraction, as 'percentile' under 'agg_params'")
	}
	return nil
}

func checkNotGranularity(name *y.Node, _ y.Place) []diag.Diagnostic {
	if slices.Contains(granularity.Enum, name.Text) {
		return looseness(name, "dbt keeps the name '%s' for a granularity of time", name.Text)
	}
	return nil
}

func checkTimeGranularity(dimension *y.Node, _ y.Place) []diag.Diagnostic {
	if kind := dimension.Get("type"); strings.EqualFold(kind.String(), "time") && dimension.Get("type_params").Is(y.Null) {
		return looseness(kind, "A time dimension needs a 'time_granularity' under 'type_params'")
	}
	return nil
}

// checkLabel asks for a label only in the form with type_params. The newer form may leave it out.
func checkLabel(metric *y.Node, at y.Place) []diag.Diagnostic {
	if metric.Get("type_params") == nil {
		return nil
	}
	return needs("label")(metric, at)
}

func checkRatio(params *y.Node, _ y.Place) []diag.Diagnostic {
	if (params.Get("numerator") == nil) != (params.Get("denominator") == nil) {
		return refusal(params, "A ratio needs both a numerator and a denominator")
	}
	return nil
}
