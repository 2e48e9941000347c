package dbt

import y "runnel/analysis/yamldoc"

var (
	configField = y.Optional("config", configSchema.Or(y.Templated).Checked(eitherOf("loaded_at_field", "loaded_at_query")), "Settings, as in config().")
	tagsField   = y.Optional("tags", y.Texts, "Labels to select by.")

	// described has the keys of every entry.
	described = y.Object(
		y.Required("name", strictText, "The name of what this entry describes."),
		y.Optional("description", strictText, "What it is, in Markdown; may call doc()."),
		y.Optional("meta", anyMapping, "Keys of your own."),
		y.Optional("docs", docsSchema, "How the documentation site shows it."),
		configField,
	).Checked(filled("config", "columns"), eitherOf("tests", "data_tests"))

	testSettings = y.Object(
		y.Optional("arguments", nil, "The arguments of the test's macro."),
		y.Optional("name", y.Text, "A name in place of the generated one."),
		y.Optional("description", nil, "What the test checks."),
		configField,
	).Opened()
	testsSchema = y.ListOf(&y.Schema{
		Kinds: y.String | y.Mapping, Open: true, Enum: []string{"not_null", "unique"},
		Fields: []y.Field{
			y.Optional("accepted_values", testSettings, "Every value is one of `values`."),
			y.Optional("relationships", testSettings, "Every value is in the column `field` of the relation `to`."),
			y.Optional("not_null", testSettings, "No value is null."),
			y.Optional("unique", testSettings, "No value repeats."),
		},
	}).Checked(checkTests)
	testFields = []y.Field{
		y.Optional("data_tests", testsSchema, "Generic tests."),
		y.Optional("tests", testsSchema, "The older name of data_tests."),
	}

	constraintSchema = y.Object(
		y.Optional("type", wordOf("not_null", "unique", "primary_key", "foreign_key", "check", "custom"), "What it demands."),
		y.Optional("name", y.Text, "Its name in the warehouse."),
		y.Optional("columns", y.Texts, "The columns of a model's constraint."),
		y.Optional("expression", y.Text, "The SQL of a check, or what follows the constraint."),
		y.Optional("to", y.Text, "The ref() or source() that a foreign key leads to."),
		y.Optional("to_columns", y.Texts, "The columns that a foreign key leads to."),
	).Guarded().Or(y.Templated).Checked(needs("type"), checkForeignKey)
	constraintsField = y.Optional("constraints", y.ListOf(constraintSchema).Or(y.Templated), "Constraints that a contract enforces.")

	columnSchema = described.With(testFields...).With(
		y.Optional("data_type", strictText, "The column's SQL type."),
		y.Optional("quote", y.Boolean, "Quote the name in tests."),
		y.Optional("granularity", granularity, "The grain of a time spine's column."),
		y.Optional("policy_tags", nil, "BigQuery's policy tags."),
		y.Optional("entity", nil, "Makes the column a key of the semantic layer."),
		y.Optional("dimension", nil, "Makes the column a dimension of the semantic layer."),
		y.Optional("tags", strictList, tagsField.Description),
		constraintsField,
	)
	columnsField = y.Optional("columns", y.ListOf(columnSchema), "The columns to describe or test.")

	nodeSchema = described.With(testFields...).With(columnsField,
		y.Optional("access", y.OneOf("private", "protected", "public"), "Who may refer to it."),
		y.Optional("group", y.Text, "The group that owns it."),
		y.Optional("quote_columns", y.Boolean, "Quote column names in tests."),
	).Checked(checkMeta)

	versionColumns = &y.Schema{Kinds: y.Mapping, Fields: []y.Field{
		y.Optional("include", y.Texts, "The model's columns that this version has, or all."),
		y.Optional("exclude", y.Texts, "The model's columns that this version lacks."),
	}, Choose: func(item *y.Node) *y.Schema {
		if hasName(item) {
			return columnSchema
		}
		return nil
	}}
	deprecationField = y.Optional("deprecation_date", y.Text.Checked(matching(`^\d{4}-?\d\d?-?\d\d?`, "a date, such as 2030-12-31")), "When it will be removed.")

	modelSchema = nodeSchema.With(constraintsField, deprecationField,
		y.Optional("latest_version", y.Text, "The version that a bare ref means."),
		y.Optional("time_spine", y.AnyMapping, "Marks the model as the calendar of the semantic layer."),
		y.Optional("freshness", anyMapping, "How often dbt's scheduler rebuilds the model."),
		y.Optional("semantic_model", nil, "Makes the model part of the semantic layer."),
		y.Optional("agg_time_dimension", nil, "The time dimension of the model's metrics."),
		y.Optional("primary_entity", nil, "The entity that the model's rows are."),
		y.Optional("derived_semantics", nil, "Entities and dimensions that are no column."),
		y.Optional("metrics", nil, "Metrics over the model's columns."),
		y.Optional("versions", y.ListOf(y.Object(testFields...).With(configField, constraintsField, deprecationField,
			y.Required("v", y.Text, "The version's number."),
			y.Optional("defined_in", y.Text, "The file that holds it, without its extension."),
			y.Optional("description", y.Text, "What this version is."),
			y.Optional("columns", y.ListOf(versionColumns), "The columns that differ from the model's."),
		).Guarded()).Checked(distinct("v")), "The model's versions."),
	).Checked(checkLatestVersion, checkPrimaryKeys, checkTimeSpine)

	sourceFields = []y.Field{
		tagsField,
		y.Optional("quoting", quotingSchema, "Which parts of the name are quoted."),
		y.Optional("freshness", freshnessSchema, "How old the newest row may be."),
		y.Optional("loaded_at_field", y.Text, "The column that says when a row arrived."),
		y.Optional("loaded_at_query", y.Text, "A query for the time of the newest row."),
	}
	sourceSchema = described.With(sourceFields...).With(
		y.Optional("database", y.Text, "The database, by default the target's."),
		y.Optional("project", y.Text, "BigQuery's word for database."),
		y.Optional("catalog", y.Text, "Another word for database."),
		y.Optional("schema", y.Text, "The schema, by default the source's name."),
		y.Optional("dataset", y.Text, "BigQuery's word for schema."),
		y.Optional("loader", y.Text, "The tool that loads the data."),
		y.Optional("overrides", y.Text, "The package whose source of this name is changed."),
		y.Optional("tables", y.ListOf(described.With(sourceFields...).With(testFields...).With(columnsField,
			y.Optional("identifier", y.Text, "The table's name in the warehouse, if it differs."),
			y.Optional("external", anyMapping, "Settings of an external table."),
		).Checked(eitherOf("loaded_at_field", "loaded_at_query"))), "The source's tables."),
	)

	ownerField  = y.Optional("owner", y.AnyMapping.Checked(checkOwner), "A name or an email address.")
	groupSchema = y.Object(y.Optional("name", y.Text, "The group's name."), ownerField).Opened().Checked(needs("name", "owner"))

	exposureSchema = described.With(tagsField,
		y.Optional("type", y.OneOf("dashboard", "notebook", "analysis", "ml", "application"), "What kind of use it is."),
		y.Optional("label", y.Text, "A title."),
		ownerField,
		y.Optional("maturity", y.OneOf("low", "medium", "high"), "How far it can be relied on."),
		y.Optional("url", y.Text, "Where it is."),
		y.Optional("depends_on", strictList, "The ref(), source() and metric() calls that it uses."),
	).Checked(needs("type", "owner"))

	rowsSchema = y.Object(
		y.Optional("rows", &y.Schema{Kinds: y.List | y.String, Each: y.AnyMapping}, "The rows, in the format."),
		y.Optional("format", y.OneOf("dict", "csv", "sql"), "How the rows are written."),
		y.Optional("fixture", y.Text, "A file under tests/fixtures that holds the rows."),
	).Checked(checkRowsFormat)
	unitTestSchema = described.With(
		y.Required("model", y.Text, "The model to test."),
		y.Optional("given", y.ListOf(rowsSchema.With(y.Required("input", y.Text, "A ref() or source() call, or this."))), "The rows of each input."),
		y.Required("expect", rowsSchema, "The rows that the model should give."),
		y.Optional("overrides", y.Object(
			y.Optional("macros", y.AnyMapping, "What macros return."),
			y.Optional("vars", y.AnyMapping, "Values of var()."),
			y.Optional("env_vars", y.AnyMapping, "Values of env_var()."),
		), "What templates see in this test."),
		y.Optional("versions", y.AnyMapping.Checked(eitherOf("include", "exclude")), "The versions of the model to include or exclude."),
	).Checked(needs("given"))

	// propertiesSchema is guarded, since files keep their anchors under keys of their own.
	propertiesSchema = y.Object(
		y.Optional("version", y.Text, "The version of this file's format: 2."),
		y.Optional("models", y.ListOf(modelSchema), "Descriptions, tests and config of models."),
		y.Optional("sources", y.ListOf(sourceSchema), "Tables that the project reads and does not build."),
		y.Optional("seeds", y.ListOf(nodeSchema), "Descriptions, tests and config of seeds."),
		y.Optional("snapshots", y.ListOf(nodeSchema.With(y.Optional("relation", y.Text, "The ref() or source() to follow."))), "Snapshots."),
		y.Optional("analyses", y.ListOf(nodeSchema), "Descriptions of analyses."),
		y.Optional("exposures", y.ListOf(exposureSchema), "Uses of the project's data outside it."),
		y.Optional("unit_tests", y.ListOf(unitTestSchema), "Tests of a model's SQL on given rows."),
		y.Optional("data_tests", y.ListOf(described.Guarded()), "Descriptions and config of singular tests."),
		y.Optional("macros", y.ListOf(described.With(y.Optional("arguments", anyList, "The macro's arguments.")).Guarded()), "Descriptions of macros."),
		y.Optional("semantic_models", y.ListOf(semanticModelSchema).Or(y.Templated), "Entities, dimensions and measures over a model."),
		y.Optional("metrics", y.ListOf(anyMetric).Or(y.Templated), "Metrics over measures."),
		y.Optional("saved_queries", anyList, "Queries of metrics."),
		y.Optional("groups", y.ListOf(groupSchema).Or(y.Templated), "Groups that own resources."),
		y.Optional("functions", anyList, "Descriptions of user-defined functions."),
	).Guarded().Checked(filled("models", "sources", "seeds", "snapshots", "exposures"))
)
