package dbt

import (
	"slices"

	"runnel/analysis/diag"
	y "runnel/analysis/yamldoc"
)

var (
	hookSchema  = &y.Schema{Kinds: y.Scalar | y.List | y.Mapping, Open: true, Rules: []y.Rule{needs("sql"), only(y.String | y.List | y.Mapping)}}
	hooksSchema = &y.Schema{Kinds: y.Scalar | y.List | y.Mapping, Open: true, Rules: hookSchema.Rules, Choose: func(hooks *y.Node) *y.Schema {
		if hooks.Is(y.List) {
			return y.ListOf(hookSchema)
		}
		return nil
	}}
)

var docsSchema = y.Object(
	y.Optional("show", strictBool, "Set to false to hide the resource."),
	y.Optional("node_color", y.Text.Checked(matching(`^(#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|[a-zA-Z]+)$`, "a colour's name, or a code such as #c0ffee")), "Its colour in the graph."),
).Guarded().Or(y.Templated)

var (
	ageSchema = y.Object(
		y.Optional("count", y.Number.Or(y.Scalar).Checked(matching(`^[\d.]+$`, "a number")), "How many periods."),
		y.Optional("period", wordOf("minute", "hour", "day"), "The unit of count."),
	).Guarded().Or(y.Templated)
	freshnessSchema = y.Object(
		y.Optional("warn_after", ageSchema, "The age that warns."),
		y.Optional("error_after", ageSchema, "The age that fails."),
		y.Optional("filter", y.Text, "A condition on the rows to look at."),
	).Or(y.Templated)
)

var quotingSchema = y.Object(
	y.Optional("database", y.Boolean, "Quote database names."),
	y.Optional("schema", y.Boolean, "Quote schema names."),
	y.Optional("identifier", y.Boolean, "Quote the names of tables and views."),
	y.Optional("column", y.Boolean, "Quote column names in tests."),
).Guarded()

// Where dbt wants a mapping or a list it also takes Jinja that gives one, and so do these.
var (
	anyMapping = y.AnyMapping.Or(y.Templated)
	anyList    = y.ListOf(nil).Or(y.Templated)
)

// configSchema is guarded rather than closed, since adapters and packages add keys of their own.
var configSchema = y.Object(
	y.Optional("enabled", strictBool, "Set to false to leave the resource out."),
	y.Optional("materialized", y.OneOf("view", "table", "incremental", "ephemeral").Opened().Checked(only(y.String)), "How the model is built."),
	y.Optional("database", strictText, "The database to build in."),
	y.Optional("schema", strictText, "The schema to build in, by default added to the target's."),
	y.Optional("alias", strictText, "The relation's name in the warehouse."),
	y.Optional("tags", strictTexts, "Labels to select by."),
	y.Optional("meta", anyMapping, "Keys of your own."),
	y.Optional("docs", docsSchema, "How the documentation site shows the resource."),
	y.Optional("pre_hook", hooksSchema, "SQL to run before the build."),
	y.Optional("post_hook", hooksSchema, "SQL to run after the build."),
	y.Optional("pre-hook", hooksSchema, "SQL to run before the build."),
	y.Optional("post-hook", hooksSchema, "SQL to run after the build."),
	y.Optional("contract", y.Object(
		y.Optional("enforced", y.Boolean, "The model must have exactly the declared columns and types."),
		y.Optional("alias_types", y.Boolean, "Translate common type names for the warehouse."),
	).Guarded().Or(y.Templated), "A promise about the model's columns."),
	y.Optional("access", y.OneOf("private", "protected", "public"), "Who may refer to the model."),
	y.Optional("group", y.Text, "The group that owns the resource."),
	y.Optional("grants", anyMapping, "Privileges, each with its grantees."),
	y.Optional("quoting", anyMapping, "Which parts of the relation's name are quoted."),
	y.Optional("persist_docs", anyMapping, "Write descriptions into the warehouse as comments."),
	y.Optional("full_refresh", strictBool, "Always, or never, rebuild in full."),
	y.Optional("unique_key", strictTexts, "The columns that identify a row."),
	y.Optional("incremental_strategy", y.OneOf("append", "merge", "delete+insert", "delete_insert", "insert_overwrite", "microbatch").Opened(), "How new rows are written."),
	y.Optional("on_schema_change", y.OneOf("ignore", "fail", "append_new_columns", "sync_all_columns").Opened().Checked(only(y.String)), "What to do when an incremental model's columns change."),
	y.Optional("incremental_predicates", y.Texts, "Conditions on the old rows that new ones may replace."),
	y.Optional("merge_update_columns", y.Texts, "The only columns that a merge updates."),
	y.Optional("merge_exclude_columns", y.Texts, "The columns that a merge leaves as they are."),
	y.Optional("on_configuration_change", wordOf("apply", "continue", "fail"), "What to do when a materialized view's settings change."),
	y.Optional("on_error", y.OneOf("skip_children", "continue"), "Whether the models downstream run after this one fails."),
	y.Optional("sql_header", y.Text, "SQL to run before the model's own."),
	y.Optional("indexes", nil, "The table's indexes, each with its columns."),
	y.Optional("partition_by", nil, "How the warehouse splits the table."),
	y.Optional("cluster_by", nil, "The columns by which the warehouse sorts the table."),
	y.Optional("event_time", y.Text, "The column that says when a row happened."),
	y.Optional("batch_size", y.Text, "The period of one microbatch."),
	y.Optional("begin", y.Text, "The start of the first microbatch."),
	y.Optional("lookback", y.Text, "How far back an incremental run reads again."),
	y.Optional("cursor", y.Text, "The output column that says how far the model has got."),
	y.Optional("cursor_type", y.OneOf("timestamp", "integer"), "The cursor's type."),
	y.Optional("cursor_grain", y.OneOf("second", "minute", "hour", "day", "month", "year"), "The step of a timestamp cursor."),
	y.Optional("cursor_inputs", anyMapping, "The cursor column of each input."),
	y.Optional("cursor_start", y.Text, "The lowest cursor value to build."),
	y.Optional("replay_on_change", y.Text, "What a changed query rebuilds: forward, full or bounded-DURATION."),
	y.Optional("column_types", anyMapping, "SQL types for a seed's columns."),
	y.Optional("delimiter", strictText, "The character between a seed's values."),
	y.Optional("quote_columns", strictBool, "Quote a seed's column names."),
	y.Optional("strategy", y.OneOf("timestamp", "check").Opened(), "How a snapshot notices a change."),
	y.Optional("updated_at", y.Text, "The column that says when a snapshot's row changed."),
	y.Optional("check_cols", y.Texts, "The columns that a snapshot compares, or all."),
	y.Optional("hard_deletes", y.OneOf("ignore", "invalidate", "new_record"), "What a snapshot does about deleted rows."),
	y.Optional("severity", y.OneOf("error", "warn"), "Whether a failing test stops the build."),
	y.Optional("where", y.Text, "A filter on the rows that a test sees."),
	y.Optional("limit", y.Text.Checked(matching(`^-?\d+$`, "a whole number")), "The most failing rows that a test returns."),
	y.Optional("warn_if", y.Text, "The number of failures that warns, such as '>0'."),
	y.Optional("error_if", y.Text, "The number of failures that fails, such as '>10'."),
	y.Optional("store_failures", nil, "Keep a test's failing rows in a table."),
	y.Optional("store_failures_as", y.OneOf("table", "view", "ephemeral").Opened(), "How a test's failing rows are kept."),
	y.Optional("fail_calc", y.Text, "The SQL that counts a test's failures."),
	y.Optional("loaded_at_field", y.Text, "The column that says when a source's row arrived."),
	y.Optional("freshness", freshnessSchema.Guarded(), "How old the newest row may be."),
).Guarded().Mistaking(map[string]string{"materialization": "materialized", "materialisation": "materialized"})

// configTreeSchema is a section such as `models:`, in which configs stand among the names of folders.
var configTreeSchema = func() *y.Schema {
	tree := y.Object().Guarded().Mistaking(map[string]string{})
	for written, meant := range configSchema.Mistakes {
		tree.Mistakes["+"+written] = "+" + meant
	}
	for _, field := range configSchema.Fields {
		field.Name = "+" + field.Name
		tree.Fields = append(tree.Fields, field)
	}
	tree.Each = &y.Schema{Kinds: y.Scalar | y.List, Choose: func(value *y.Node) *y.Schema {
		if value.Is(y.Mapping) {
			return tree
		}
		return nil
	}}
	return tree
}()

// versionRange is one bound or several, with commas between them.
var versionRange = spelled(`^((>=?|<=?|=)?\d+\.\d+\.\d+[\w.+-]*(,|$))+$`, "of three numbers, as in '>=1.10.0,<2.0.0'")

var versionRangesSchema = &y.Schema{Kinds: y.Scalar | y.List, Each: y.Text.Checked(versionRange), Rules: []y.Rule{versionRange}}

var dottedVersion = spelled(`^\d+\.\d+(\.\d+([-+].+)?)?$`, "a version, such as '1.0.0'")

func checkProjectVersion(version *y.Node, at y.Place) []diag.Diagnostic {
	if !version.Is(y.String) {
		return nil
	}
	return dottedVersion(version, at)
}

// ProjectSchema describes dbt_project.yml.
var ProjectSchema = y.Object(slices.Concat([]y.Field{
	y.Required("name", y.Text.Checked(matching(`^[\pL_][\pL\d_]*$`, "of letters, digits and underscores")), "The project's name, of letters, digits and underscores."),
	y.Optional("version", y.Text.Checked(checkProjectVersion), "The project's own version."),
	y.Optional("config-version", y.Text.Checked(spelled(`^2$`, "2")), "The version of this file's format."),
	y.Optional("profile", y.Text, "The profile in profiles.yml to connect with."),
	y.Optional("require-dbt-version", versionRangesSchema, "The versions of dbt that the project works with."),
	y.Optional("model-paths", strictList, "Folders of models and sources."),
	y.Optional("seed-paths", strictList, "Folders of CSV files."),
	y.Optional("test-paths", strictList, "Folders of singular tests."),
	y.Optional("analysis-paths", strictList, "Folders of queries that are compiled but not built."),
	y.Optional("macro-paths", strictList, "Folders of macros."),
	y.Optional("snapshot-paths", strictList, "Folders of snapshots."),
	y.Optional("docs-paths", strictList, "Folders of docs blocks."),
	y.Optional("asset-paths", strictList, "Folders of files for the documentation site."),
	y.Optional("function-paths", strictList, "Folders of user-defined functions."),
	y.Optional("osi-paths", y.Texts, "Folders of Open Semantic Interchange documents."),
	y.Optional("source-paths", y.Texts, "The old name of model-paths."),
	y.Optional("data-paths", y.Texts, "The old name of seed-paths."),
	y.Optional("target-path", y.Text, "The folder for output."),
	y.Optional("log-path", y.Text, "The folder for dbt's logs."),
	y.Optional("packages-install-path", y.Text, "The folder that packages are installed in."),
	y.Optional("clean-targets", strictList, "Folders that `dbt clean` deletes."),
	y.Optional("vars", y.AnyMapping, "Values for var(), for all packages or under one's name."),
	y.Optional("flags", y.AnyMapping, "dbt's behaviour flags."),
	y.Optional("quoting", quotingSchema, "Which parts of a relation's name are quoted."),
	y.Optional("query-comment", nil, "A comment that dbt adds to its queries."),
	y.Optional("dispatch", y.ListOf(y.Object(
		y.Required("macro_namespace", y.Text, "The package whose dispatched macros are meant."),
		y.Required("search_order", y.Texts, "The packages to look in, first to last."),
	)), "Where adapter.dispatch looks for macros."),
	y.Optional("on-run-start", hooksSchema, "SQL to run before a build."),
	y.Optional("on-run-end", hooksSchema, "SQL to run after a build."),
	y.Optional("restrict-access", y.Boolean, "Keep other packages from protected models."),
	y.Optional("dbt-cloud", y.AnyMapping, "Settings of dbt's hosted service."),
}, sectionFields("models", "seeds", "snapshots", "sources", "tests", "data_tests", "unit_tests", "analyses", "exposures",
	"metrics", "semantic-models", "saved-queries", "functions"))...).Checked(checkTestSections)

func checkTestSections(project *y.Node, at y.Place) []diag.Diagnostic {
	if len(project.Get("tests").Map()) == 0 || len(project.Get("data_tests").Map()) == 0 {
		return nil
	}
	return eitherOf("tests", "data_tests")(project, at)
}

func sectionFields(names ...string) (fields []y.Field) {
	for _, name := range names {
		fields = append(fields, y.Optional(name, configTreeSchema, "Config for "+name+", by package and folder."))
	}
	return fields
}

// PackagesSchema describes packages.yml, dependencies.yml and package-lock.yml.
var PackagesSchema = y.Object(
	y.Optional("packages", y.ListOf(y.Object(
		y.Optional("package", y.Text, "A package of the hub, as owner/name."),
		y.Optional("version", y.Texts, "The hub versions allowed."),
		y.Optional("install_prerelease", y.Boolean, "Allow versions that are not released yet."),
		y.Optional("git", y.Text, "A repository's address."),
		y.Optional("revision", y.Text, "The repository's branch, tag or commit."),
		y.Optional("subdirectory", y.Text, "The package's folder in the repository."),
		y.Optional("local", y.Text, "A folder, relative to the project."),
		y.Optional("tarball", y.Text, "The address of a .tar.gz file."),
		y.Optional("name", y.Text, "The package's name."),
	).Guarded()), "The packages to install."),
	y.Optional("projects", y.ListOf(y.AnyMapping), "Other projects whose public models this one refers to."),
).Guarded()
