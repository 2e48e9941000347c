package sqlbuild

import (
	"strings"

	y "runnel/analysis/yamldoc"
)

// unused are keys that SQLBuild has and Runnel accepts without acting on them.
func unused(names string) (fields []y.Field) {
	for name := range strings.FieldsSeq(names) {
		fields = append(fields, y.Optional(name, nil, "Used by SQLBuild, and not by Runnel."))
	}
	return fields
}

var (
	descriptionField = y.Optional("description", y.Text, "What it is.")
	contractField    = y.Optional("contract", y.OneOf("enforced", "none"), "With enforced, the listed columns are all that there are.")
	auditsField      = y.Optional("audits", y.ListOf(&y.Schema{
		Kinds: y.String | y.Mapping, Open: true, Enum: []string{"not_null", "unique", "accepted_values", "relationships"},
	}), "Checks that pass when their query gives no rows.")
	placeFields = []y.Field{
		y.Optional("database", y.Text, "The database."),
		y.Optional("schema", y.Text, "The schema."),
		y.Optional("tags", y.Texts, "Labels to select by."),
		y.Optional("meta", y.AnyMapping, "Keys of your own."),
	}
	columnSchema = y.Object(descriptionField, auditsField,
		y.Optional("type", nil, "The column's SQL type."),
		y.Optional("nullable", y.Boolean, "Whether the column may be null."),
	).With(unused("meta migrate_from")...)

	modelSchema = y.Object(descriptionField, contractField, auditsField,
		y.Optional("materialized", y.OneOf("view", "table", "incremental", "snapshot").Guarded(), "How the model is built."),
		y.Optional("enabled", y.Boolean.Or(y.String), "Set to false to leave the model out."),
		y.Optional("alias", y.Text, "The relation's name in the warehouse."),
		y.Optional("columns", y.MapOf(columnSchema), "The columns to describe or audit."),
		y.Optional("pre_hooks", y.ListOf(nil), "inline_sql(...) to run before the build."),
		y.Optional("post_hooks", y.ListOf(nil), "inline_sql(...) to run after the build."),
		y.Optional("enums", y.AnyMapping, "Enums of this model alone; their names start with _."),
		y.Optional("constants", y.AnyMapping, "Constants of this model alone; their names start with _."),
		y.Optional("placeholders", y.AnyMapping, "Values of @@@name."),
		y.Optional("incremental_strategy", y.OneOf("append", "delete_insert", "merge"), "How new rows are written."),
		y.Optional("unique_key", y.Texts, "The columns that identify a row."),
		y.Optional("replace_key", y.Texts, "The columns that identify a group of rows to replace."),
		y.Optional("merge_exclude_columns", y.Texts, "Columns that a merge does not update."),
		y.Optional("append_cursor_inclusive", y.Boolean, "Whether an append reads rows at the cursor again."),
		y.Optional("full_refresh", y.Boolean, "Always, or never, rebuild in full."),
		y.Optional("replay_on_change", y.OneOf("forward", "full").Opened(), "What a changed query rebuilds: forward, full or bounded-DURATION."),
		y.Optional("on_schema_change", y.OneOf("append_new_columns", "sync_all_columns", "ignore", "fail"), "What to do when the columns change."),
		y.Optional("cursor", y.Text, "The output column that says how far the model has got."),
		y.Optional("cursor_type", y.OneOf("timestamp", "integer"), "The cursor's type."),
		y.Optional("cursor_grain", y.OneOf("second", "minute", "hour", "day", "month", "year"), "The step of a timestamp cursor."),
		y.Optional("cursor_inputs", y.AnyMapping, "The cursor column of each input."),
		y.Optional("cursor_start", y.Text, "The lowest cursor value to build."),
		y.Optional("cursor_end", y.Text, "The cursor value at which to stop."),
		y.Optional("lookback", y.Text, "How far back a run reads again, such as 2d."),
		y.Optional("incremental_mode", y.OneOf("microbatch").Opened(), "With microbatch, the window is built in pieces."),
		y.Optional("microbatch_strategy", y.OneOf("watermark", "rolling_window"), "What decides the window of a microbatch model."),
		y.Optional("cursor_watermark_mode", y.OneOf("all", "any"), "Whether the slowest or the fastest input ends the window."),
		y.Optional("batch_size", y.Text, "The size of a piece, such as 6h."),
		y.Optional("microbatch_limit", y.AnyMapping, "max_batches, and the action past it."),
		y.Optional("max_microbatches", y.Integer, "The most pieces in one run."),
	).With(placeFields...).With(unused(`sql_analysis sql_validation model_schema dynamic_columns audit_factories batch_concurrency
		cursor_future_max_distance cursor_future_action cursor_start_max_ahead cursor_start_max_action unaccounted_partition_policy
		snapshot_strategy updated_at check_columns observed_at historical_input initial_valid_from invalidate_hard_deletes
		valid_from_column valid_to_column snapshot_full_refresh snapshot_schema_change migrate_from migrate_force old_name_view config
		table_type time_travel_retention row_diff_exclude_columns row_diff_tolerances row_diff_sample_rows row_diff_sample_seed`)...)

	auditSchema = y.Object(descriptionField,
		y.Optional("name", y.Text, "The audit's name, by default its file's."),
		y.Optional("severity", y.OneOf("error", "warn"), "Whether a failure stops the build."),
	).Guarded()

	nameField      = y.Required("name", y.Text, "The name to refer to it by.")
	enumSchema     = y.Object(nameField, descriptionField, y.Required("members", &y.Schema{Kinds: y.List | y.Mapping, Open: true}, "Names, or names with values."))
	constantSchema = y.Object(nameField, descriptionField,
		y.Optional("value", nil, "A scalar, a list or an object."),
		y.Optional("type", y.Text, "With decimal, a quoted value is an exact number."),
		y.Optional("render_as", y.OneOf("value_list", "array"), "How a list is written."),
	)

	entrySchema = y.Object(nameField, descriptionField, auditsField,
		y.Optional("columns", y.ListOf(columnSchema.With(nameField)), "The columns, with their types."),
	).With(placeFields...)
	sourcesSchema = y.Object(y.Optional("sources", y.ListOf(entrySchema.With(contractField,
		y.Optional("table", y.Text, "The table's name in the warehouse, if it differs."),
		y.Optional("expression", y.Text, "A query or a table function to read in place of a table."),
		y.Optional("type_enforcement", nil, "Set to false to read typed columns without a cast."),
		y.Optional("managed", nil, "SQLBuild's Python loader fills the table."),
	).With(unused("freshness write_strategy cursor_column unique_key load_batch_size ingestr")...)), "Tables that the project reads.")).With(unused("dlt_sources")...)
	seedsSchema = y.Object(y.Optional("seeds", y.ListOf(entrySchema.With(y.Optional("csv_settings", y.Object(
		y.Optional("delimiter", y.Text, "The character between values."),
		y.Optional("na_values", nil, "Values that mean null."),
	).With(unused("quotechar escapechar doublequote skipinitialspace lineterminator encoding keep_default_na")...), "How the file is written."))), "The CSV files."))

	// projectSchema is guarded, since SQLBuild adds tables often.
	projectSchema = y.Object(
		y.Required("name", y.Text, "The project's name."),
		y.Required("adapter", y.OneOf("duckdb", "motherduck", "sqlite", "postgres", "snowflake", "bigquery", "databricks", "clickhouse").Guarded(), "The warehouse, such as duckdb."),
		y.Optional("default_target", y.Text, "The target to use when none is named."),
		y.Optional("target", y.Text, "The target to use on this machine."),
		y.Optional("targets", y.MapOf(y.AnyMapping), "Each target's connection and schema."),
		// What is in a connection is not checked, since a report would print the line, and it may hold a password.
		y.Optional("connections", nil, "Connections, by name."),
		y.Optional("connection", nil, "The one connection of an older project."),
		y.Optional("defaults", modelSchema.Guarded(), "Config for all models."),
		y.Optional("path_defaults", y.MapOf(modelSchema.Guarded()), "Config for the models in a folder."),
		y.Optional("vars", y.AnyMapping, "Values of @@name."),
		y.Optional("settings", y.AnyMapping, "Defaults for audits and concurrency."),
	).Guarded()
)
