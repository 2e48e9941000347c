package cube

import y "runnel/analysis/yamldoc"

var (
	described = y.Object(
		y.Required("name", y.Text, "Letters, digits and underscores."),
		y.Optional("title", y.Text, "A name to show. Runnel does not use it."),
		y.Optional("description", y.Text, "Shown on hover."),
		y.Optional("meta", y.AnyMapping, "Any keys of your own."),
	)
	format = y.Optional("format", nil, "How to show the value. Runnel does not use it.")
	public = y.Optional("public", y.Boolean, "Whether an API exposes it. Runnel does not use it.")
	grain  = y.OneOf(Grains...)

	conditionSchema = y.Object(y.Required("sql", y.Text, "A condition.")).Or(y.String)

	measureSchema = described.With(format, public,
		y.Required("type", y.OneOf(Count, CountDistinct, Sum, Avg, Min, Max, Calculated, Number, "countDistinct"), "How rows are aggregated."),
		y.Optional("sql", y.Text, "What to aggregate or, if calculated, arithmetic over other measures, as in {fees} / {loan_count}."),
		y.Optional("filters", y.ListOf(conditionSchema), "Conditions that a row must meet to be counted."),
		y.Optional("drill_members", y.Texts, "Members to show in detail. Runnel does not use them."),
	)
	dimensionSchema = described.With(format, public,
		y.Required("type", y.OneOf(String, Number, Boolean, Time), "The kind of value."),
		y.Optional("sql", y.Text, "The value. The default is the column with the dimension's name."),
		y.Optional("primary_key", y.Boolean, "Whether it identifies a row, with any others that say so."),
		y.Optional("granularities", y.ListOf(grain), "The grains that a time dimension offers. The default is all."),
	)
	segmentSchema = described.With(public, y.Required("sql", y.Text, "The condition that the segment's rows meet."))
	joinSchema    = y.Object(
		y.Optional("cube", y.Text, "The other cube."),
		y.Optional("name", y.Text, "Another spelling of cube."),
		y.Required("sql", y.Text, "The condition, as in {loans}.branch_id = {branches}.id."),
		y.Required("relationship", y.OneOf("many_to_one", "one_to_many", "one_to_one", "many_to_many"), "How many rows meet, from this cube to the other."),
	)
	cubeSchema = described.With(public,
		y.Optional("sql", y.Text, "A query that gives the rows. It may use Jinja."),
		y.Optional("sql_table", y.Text, "The table that holds the rows."),
		y.Optional("model", y.Text, "The model that holds the rows: a name, ref('name') or source('group', 'table')."),
		y.Optional("extends", y.Text, "A cube whose rows, members and joins this one inherits."),
		y.Optional("measures", y.ListOf(measureSchema), "Aggregates of the rows."),
		y.Optional("dimensions", y.ListOf(dimensionSchema), "Values to group and filter by."),
		y.Optional("segments", y.ListOf(segmentSchema), "Named filters."),
		y.Optional("joins", y.ListOf(joinSchema), "The ways to other cubes."),
		y.Optional("pre_aggregations", nil, "Stored summaries. Runnel builds none."),
		y.Optional("refresh_key", nil, "When a cache is renewed. Runnel keeps none."),
		y.Optional("data_source", y.Text, "A connection's name. Runnel uses the target's."),
	)

	filterSchema = y.Object(
		y.Optional("sql", y.Text, "A condition over dimensions and segments, as in loans.status = 'late'."),
		y.Optional("dimension", y.Text, "The dimension to test, as cube.dimension."),
		y.Optional("member", y.Text, "Another spelling of dimension."),
		y.Optional("operator", y.OneOf(Operators...), "The test. The default is equals."),
		y.Optional("value", y.Texts, "The value or values to test against."),
		y.Optional("values", y.Texts, "Another spelling of value."),
	).Or(y.String)
	metricSchema = described.With(format,
		y.Optional("type", y.OneOf(Simple, Derived, Ratio, Cumulative), "The default is derived."),
		y.Optional("expression", y.Text, "Arithmetic over measures, as cube.measure, and metrics, which may follow current. or prior."),
		y.Optional("numerator", y.Text, "What a ratio divides."),
		y.Optional("denominator", y.Text, "What a ratio divides by."),
		y.Optional("time_grain", grain, "The period to use when a query names none."),
		y.Optional("time_dimension", y.Text, "The time dimension to use when a query names none, as cube.dimension."),
		y.Optional("filters", y.ListOf(filterSchema), "Conditions on the rows of every measure in the metric."),
	)

	fileSchema = y.Object(
		y.Optional("version", y.Text, "The version of the file's format."),
		y.Optional("cubes", y.ListOf(cubeSchema), "Measures and dimensions over the rows of a model."),
		y.Optional("metrics", y.ListOf(metricSchema), "Figures that are computed from measures."),
	)
)

// ignoredKeys would change what a server does, so a cube that sets one is told that nothing here does.
var ignoredKeys = []string{"pre_aggregations", "refresh_key", "data_source"}
