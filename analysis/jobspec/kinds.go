// Package jobspec reads and checks jobs/*.yml: targets, which are units of work, and jobs, which list them.
// It also resolves a job into ordered steps, for the checks here and for the runner alike.
package jobspec

import (
	"slices"
	"strings"

	y "runnel/analysis/yamldoc"
)

// Phase is one stage of a lifecycle, spelled as results show it.
type Phase string

// The phases.
const (
	Validate Phase = "VALIDATE"
	Create   Phase = "CREATE"
	Build    Phase = "BUILD"
	Verify   Phase = "VERIFY"
	Truncate Phase = "TRUNCATE"
	Destroy  Phase = "DESTROY"
)

// Phases lists them all.
var Phases = []Phase{Validate, Create, Build, Verify, Truncate, Destroy}

// Word is the phase as files and the command line spell it.
func (p Phase) Word() string { return strings.ToLower(string(p)) }

// Undoes reports whether the phase takes targets in reverse order.
func (p Phase) Undoes() bool { return p == Truncate || p == Destroy }

// Lifecycle lists the phases that run when this one is asked for.
func (p Phase) Lifecycle() []Phase {
	if p.Undoes() {
		return []Phase{p}
	}
	return Phases[:slices.Index(Phases, p)+1]
}

// PhaseWords lists the Word of every phase.
func PhaseWords() (words []string) {
	for _, phase := range Phases {
		words = append(words, phase.Word())
	}
	return words
}

// Kind describes one kind of target.
type Kind struct {
	Description string
	fields      []y.Field
}

func kind(description string, fields ...y.Field) *Kind { return &Kind{description, fields} }

func (k *Kind) with(fields ...y.Field) *Kind {
	return &Kind{k.Description, slices.Concat(k.fields, fields)}
}

// Modes say what a write does to the rows that are there.
var Modes = []string{"overwrite", "overwrite_dynamic", "append", "update", "upsert", "ignore", "error"}

// LacksKey reports whether a mode keeps some rows, and a target has nothing to tell them by.
func LacksKey(mode string, target *y.Node) bool {
	needsKey := mode == "update" || mode == "upsert" || mode == "overwrite_dynamic" && target.Get("partition") == nil
	return needsKey && len(target.Get("mergeKey").Items()) == 0
}

var (
	mapping    = y.Required("mapping", rowsRead, "The rows: a model, a seed, a source as group.table, or a dataset.")
	connection = y.Optional("connection", y.Text, "A connection in runnel.yml, for paths that start with s3://.")
	overwrite  = y.Optional("overwrite", y.Boolean, "Replace a file that exists. The default is true.")
	delimiter  = y.Optional("delimiter", y.Text, "Text to write after each file.")
	mergeKey   = y.Optional("mergeKey", y.Texts, "The columns that identify a row.")
	migration  = []y.Field{
		y.Optional("migrationStrategy", y.OneOf("alter", "alter_replace", "replace", "fail", "never"),
			"What to do when the table's columns differ. The default, alter, refuses to lose data."),
		y.Optional("migrationPolicy", y.OneOf("strict", "relaxed"), "With relaxed, extra columns and wider types are no difference."),
	}
	writing = append([]y.Field{
		y.Optional("mode", y.OneOf(Modes...),
			"What happens to the rows that are there. The default is overwrite."),
		y.Optional("parallelism", y.Integer, "Accepted for Flowman's sake. The engine decides."),
		y.Optional("rebalance", y.Boolean, "Accepted for Flowman's sake. The engine decides."),
	}, connection)
	verifyPolicy = y.Optional("verifyPolicy", y.OneOf("EMPTY_AS_FAILURE", "EMPTY_AS_SUCCESS", "EMPTY_AS_SUCCESS_WITH_ERRORS"),
		"How VERIFY takes a table with no rows. The default is to fail.")
	csvOptions = []y.Field{
		y.Optional("header", y.Boolean, "Write the names of the columns first. The default is true."),
		y.Optional("delimiter", y.Text, "The separator. The default is a comma."),
		y.Optional("quote", y.Text, "The quote. The default is a double quote."),
		y.Optional("escape", y.Text, "What precedes a quote inside a value. The default is another quote."),
		y.Optional("newline", y.Text, "The end of a line. The default is LF."),
		y.Optional("encoding", y.Text, "The character encoding. The default is UTF-8."),
		y.Optional("escapeFormulas", y.Boolean, "Put an apostrophe before text that a spreadsheet would run as a formula. The default is true."),
	}
	readOptions = []y.Field{
		y.Optional("column_types", y.MapOf(y.Text), "The types of the columns that are not to be inferred."),
		y.Optional("decimal_mark", y.OneOf(".", ","), "What parts a number's fraction, where the file leaves that open."),
		y.Optional("date_order", y.OneOf("dmy", "mdy"), "How to read 01/02/2026 in a column that is declared a date."),
		y.Optional("null_values", y.Texts, "More spellings of a missing value."),
	}
)

func fileCopy(description string) *Kind {
	return kind(description, y.Required("source", pathRead, "The path to read."), y.Required("target", pathWritten, "The path to write."),
		overwrite, connection)
}

func assertionsKind(description string) *Kind {
	return kind(description, y.Required("assertions", assertions, "What must hold, by name."),
		y.Optional("mode", y.OneOf("failFast", "failAtEnd", "failNever"), "Stop at the first failure, fail after all have run, or only warn."))
}

func flag(name, description string) y.Field { return y.Optional(name, y.Boolean, description) }

// Kinds are the kinds of target, by name.
var Kinds = map[string]*Kind{
	"blackhole": kind("Computes every row and keeps none.", mapping),
	"compare": kind("Fails VERIFY when two datasets hold different rows.",
		y.Required("actual", rowsRead, "The rows to check."), y.Required("expected", rowsRead, "The rows that they must equal, in any order."),
		flag("compareSchema", "Compare the names and types of the columns too."), flag("ignoreTypes", "Leave types out of compareSchema."),
		flag("ignoreNullability", "Always so: nullability is never compared."), flag("ignoreCase", "Compare column names in any letter case."),
		flag("ignoreOrder", "Let the columns come in any order."), connection),
	"console": kind("Prints rows.", y.Required("input", rowsRead, "The rows to print."), y.Optional("limit", y.Integer, "At most this many. The default is 100."),
		y.Optional("columns", y.Texts, "The columns to print."), flag("csv", "Print CSV, the default, rather than a table."),
		flag("header", "Print the names of the columns. The default is true."), connection),
	"copy": kind("Copies rows between tables and files.", y.Required("source", rowsRead, "The rows to copy."),
		y.Required("target", rowsWritten, "The table or file to write."), mergeKey,
		y.Optional("schema", y.Object(y.Required("file", pathWritten, "The file to write."), y.Optional("format", y.OneOf("avro", "json"), "The default is avro.")),
			"Also writes the columns to a file.")).with(writing...),
	"copyFile": fileCopy("Copies a file."),
	"count":    kind("Prints the number of rows.", mapping),
	"deleteFile": kind("Deletes a file or a folder.", y.Required("location", pathValue, "The path to delete."),
		flag("recursive", "Delete a folder with all that it holds. The default is true."), connection),
	"deltaVacuum": kind("Runs the engine's own vacuum, compaction or snapshot expiry.", y.Required("relation", rowsRead, "The table."),
		y.Optional("retentionTime", y.Text, "How long old versions are kept, such as P7D."), flag("compaction", "Rewrite the table's storage too."),
		y.Optional("minFiles", y.Integer, "Accepted for Flowman's sake. The engine decides."),
		y.Optional("maxFiles", y.Integer, "Accepted for Flowman's sake. The engine decides.")),
	"document": kind("Writes browsable docs of the project, with lineage.", connection,
		y.Optional("location", pathWritten, "The folder. The default is docs in the output folder."),
		y.Optional("collectors", nil, "Accepted for Flowman's sake. Everything is collected."),
		y.Optional("generators", y.ListOf(y.Object(y.Optional("kind", y.OneOf("file"), "The kind of generator."),
			y.Required("location", pathWritten, "The folder."))), "More folders to write the docs to.")),
	"drop":  kind("Drops a table or view, in CREATE and DESTROY.", y.Required("relation", rowsNamed, "What to drop.")),
	"empty": kind("Does nothing. Other targets can be ordered around it.", y.Optional("partition", y.AnyMapping, "Ignored.")),
	"file": kind("Writes CSV, JSON or Parquet.", mapping, y.Required("location", pathWritten, "A folder, or a file with the format's extension."),
		y.Optional("format", formats, "The default is the extension's, or else csv."), y.Optional("options", y.Object(csvOptions...), "How CSV is written.")).with(writing...),
	"getFile": fileCopy("Copies a file from shared storage to the local disk."),
	"hiveDatabase": kind("Creates, checks and drops a schema.", y.Required("database", y.Text, "The schema's name."),
		y.Optional("catalog", y.Text, "The database that holds it."), y.Optional("location", y.Text, "Where Trino keeps its tables.")),
	"jdbcCommand": kind("Runs SQL in each phase that has a block.",
		y.Optional("connection", y.Text, "A target of the profile, or another profile. The default is the job's own.")).with(commandBlocks()...),
	"local": kind("Writes one CSV file.", mapping, y.Required("filename", pathWritten, "The file to write."),
		y.Optional("columns", y.Texts, "The columns to write."), connection).with(csvOptions...),
	"measure": kind("Publishes each column of a query's result as a metric.", y.Required("measures", y.MapOf(y.Object(
		y.Optional("kind", y.OneOf("sql"), "The kind of measure."), description, y.Required("query", sqlText, "A query for numbers. Its text columns become labels."),
	)), "The queries, by name.")),
	"merge": kind("Merges rows into a table.", y.Required("relation", rowsChanged, "The table."), mapping, mergeKey, verifyPolicy,
		y.Optional("condition", y.Text, "More that a match must meet, over source and target."),
		y.Optional("clauses", y.ListOf(y.Object(y.Required("action", y.OneOf("insert", "update", "delete"), "What to do with a row."),
			y.Optional("condition", y.Text, "When the clause applies."), y.Optional("columns", y.MapOf(y.Text), "An expression for each column to set."),
		)), "The first that applies to a row is used. The default is to update and insert every column.")).with(writing[1:]...).with(migration...),
	"mergeFiles": fileCopy("Joins the files of a folder, in name order.").with(delimiter),
	"putFile":    fileCopy("Copies a local file to shared storage."),
	"relation": kind("Builds a model, or writes rows into a table.", y.Optional("relation", rowsWritten, "The model to build, or the table to write."),
		y.Optional("mapping", rowsRead, "The rows, when they are not the model's own."), mergeKey, verifyPolicy,
		y.Optional("partition", y.MapOf(y.Text), "The part of the table to write, as a value for each column."),
		y.Optional("buildPolicy", y.OneOf("COMPAT", "SMART", "IF_EMPTY", "IF_TAINTED", "ALWAYS"), "When the target is dirty in BUILD."),
	).with(writing...).with(migration...),
	"sftpUpload": kind("Uploads a file or a folder's files.", y.Required("source", pathRead, "The local file or folder."),
		y.Required("target", y.Text, "The path on the server."), y.Required("connection", y.Text, "An SFTP connection in runnel.yml."),
		flag("merge", "Join a folder's files into one."), delimiter, overwrite),
	"stream": kind("Runs a cursor model once, or at an interval until stopped.", y.Optional("relation", rowsWritten, "The cursor model."),
		y.Optional("mapping", rowsRead, "The cursor model, as another way to name it."), y.Optional("trigger", y.Text, "once, the default, or an interval such as 30s."),
		y.Optional("checkpointLocation", y.Text, "Accepted for Flowman's sake. The table's own cursor is the checkpoint."),
		y.Optional("mode", y.Text, "Accepted for Flowman's sake. The model's incremental_strategy decides.")).with(migration...),
	"template": kind("Is another target with other variables.", y.Required("target", targetName, "The target to copy."), environment),
	"truncate": kind("Clears a table, in BUILD and TRUNCATE.", y.Required("relation", rowsNamed, "The table."),
		y.Optional("partitions", y.AnyMapping, "For each column a value, a list, or a start and an end.")),
	"validate": assertionsKind("Runs assertions before anything else."),
	"verify":   assertionsKind("Runs assertions after everything else."),
}

// KindOf gives the name of the kind that is written so in any letter case, or "".
func KindOf(written string) string {
	if Kinds[written] != nil {
		return written
	}
	if strings.EqualFold(written, "documentation") {
		return "document"
	}
	for name := range Kinds {
		if strings.EqualFold(name, written) {
			return name
		}
	}
	return ""
}

func commandBlocks() (blocks []y.Field) {
	block := y.Object(y.Required("sql", &y.Schema{Kinds: y.Scalar | y.List, Each: sqlText, Choose: func(value *y.Node) *y.Schema {
		if value.Is(y.Scalar) {
			return sqlText
		}
		return nil
	}}, "The statements, in order."),
		y.Optional("condition", sqlText, "A query. The block runs only when its first value is at least 1."),
		flag("transactional", "Run the statements in one transaction."))
	for _, word := range PhaseWords() {
		blocks = append(blocks, y.Optional(word, block, "What to run in this phase."))
	}
	return blocks
}
