package bind

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/databricks"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/redshift"
	"runnel/analysis/sql/dialect/snowflake"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/types"
)

// rules is how one engine resolves names.
type rules struct {
	traits trait
	// aliasesIn are the clauses, besides ORDER BY, that see the names of the select list.
	aliasesIn dialect.Clause
	// ambiguous, duplicate and ungrouped are the severities of those findings, or 0 where the engine has no such rule.
	ambiguous, duplicate, ungrouped diag.Severity
	// wrongCase is the severity of a name that matches a column in all but letter case.
	wrongCase diag.Severity
	// repeatSeparator, if any, stands before the number that the engine adds to a repeated column name.
	repeatSeparator string
	unnamed         naming
	// niladic are the functions that are called without brackets.
	niladic wordSet[types.Kind]
	// pseudo are the columns that tables have without listing them, and pseudoPrefixes start more such names.
	pseudo         wordSet[struct{}]
	pseudoPrefixes []string
}

type trait uint32

const (
	// dottedFields reads a.b as a field of column a.
	dottedFields trait = 1 << iota
	// wholeRows reads a table's name as its row, and rowsFirst does so even when a column has that name.
	wholeRows
	rowsFirst
	// forwardAliases lets a select item use the alias of a later one, and aliasesFirst lets an alias hide a column.
	forwardAliases
	aliasesFirst
	// implicitLateral lets any subquery in FROM see the tables before it.
	implicitLateral
	// onSeesLaterTables lets a join's condition name the tables after it.
	onSeesLaterTables
	// usingInPlace leaves a USING column where the left table has it, rather than first.
	usingInPlace
	// usingPrefersLeft reads any name that both sides of USING have, a key or not, as the left side's.
	usingPrefersLeft
	// usingKeysWin reads the name of a USING key as that key, even when a table outside that join has it too.
	usingKeysWin
	// usingTakesKeys takes the keys of USING out of both tables, so that t.* is without them.
	usingTakesKeys
	// implicitRecursion needs no RECURSIVE for a CTE to read itself, and forwardCTEs none to read a later one.
	implicitRecursion
	forwardCTEs
	// bareDateParts takes day, month and the like as arguments, without quotes.
	bareDateParts
	// arrayPaths reads t.a in FROM as the elements of column a.
	arrayPaths
	// valueTables makes the alias of UNNEST name the element, and a struct's fields the columns.
	valueTables
	// aliasNamesColumn makes the alias of a function that returns one column name that column too.
	aliasNamesColumn
	// partialColumnLists lets t(a, b) name only the first columns.
	partialColumnLists
	// tableNameSurvivesAlias lets a table with an alias be called by its own name too.
	tableNameSurvivesAlias
	// keysDetermineColumns lets a table's primary key in GROUP BY stand for all its columns.
	keysDetermineColumns
	// keepsDeclaredCase names an output as its column was declared, rather than as the select list writes it.
	keepsDeclaredCase
	// dottedColumns has columns with a dot in their name that need no quotes.
	dottedColumns
	// exceptIgnoresMissing lets * EXCEPT name a column that isn't there.
	exceptIgnoresMissing
	// columnsExpressions repeats the expression around COLUMNS(...) for each column.
	columnsExpressions
	// commaBindsLoosely keeps the tables before a comma out of a later USING.
	commaBindsLoosely
	// semiJoinsShowBothSides lets a select read the table that a semi or anti join tests.
	semiJoinsShowBothSides
	// scriptVariables reads a name that an earlier DECLARE gave.
	scriptVariables
	// repeatsAreOneColumn finds no ambiguity in a column that a subquery lists twice.
	repeatsAreOneColumn
	// aliasQualifier reads alias.a as the select item named a.
	aliasQualifier
	// sequences has s.nextval.
	sequences
)

func (b *binder) has(t trait) bool { return b.rules.traits&t != 0 }

const (
	postgresPseudo   = "ctid xmin xmax cmin cmax tableoid oid"
	bigQueryPseudo   = "_partitiontime _partitiondate _table_suffix _file_name _change_type _change_timestamp _dbt_max_partition"
	sqlitePseudo     = "rowid oid _rowid_"
	snowflakePseudo  = "level connect_by_isleaf connect_by_iscycle"
	databricksPseudo = "_metadata _rescued_data _change_type _commit_version _commit_timestamp grouping__id window session_window"
	clickHousePseudo = `_part _part_index _part_offset _part_uuid _partition_id _partition_value _sample_factor _shard_num _table
		_database _path _file _size _time _row_exists _block_number _block_offset _topic _key _offset _timestamp _partition inf nan dummy`
	redshiftPseudo = "oid level insertxid deletexid"
)

func niladic(now types.Kind, texts, timestamps string) wordSet[types.Kind] {
	return wordSet[types.Kind]{}.add("current_date", types.Date).add("current_time", types.Unknown).
		add("current_timestamp", now).add(texts, types.Text).add(timestamps, types.Timestamp).add("localtime", types.Time)
}

const sessionWords = "current_user current_role current_schema current_catalog session_user user"

var rulesOf = map[*dialect.Dialect]*rules{
	duckdb.Dialect: {
		traits: dottedFields | wholeRows | implicitLateral | usingInPlace | partialColumnLists | keepsDeclaredCase |
			columnsExpressions | commaBindsLoosely | usingKeysWin | aliasQualifier,
		aliasesIn: dialect.InSelect | dialect.InWhere | dialect.AfterGrouping,
		ambiguous: diag.Error, duplicate: diag.Warning, ungrouped: diag.Error, repeatSeparator: "_", unnamed: likeDuckDB,
		niladic: niladic(types.TimestampTZ, sessionWords, "localtimestamp"), pseudo: words("rowid filename file_row_number file_index"),
		pseudoPrefixes: []string{"unnamed_subquery"},
	},
	sqlite.Dialect: {
		traits:    onSeesLaterTables | usingInPlace | implicitRecursion | forwardCTEs | keepsDeclaredCase,
		aliasesIn: dialect.InOn | dialect.InWhere | dialect.AfterGrouping,
		ambiguous: diag.Error, duplicate: diag.Warning, repeatSeparator: ":", unnamed: asWritten,
		niladic: wordSet[types.Kind]{}.add("current_date current_time current_timestamp", types.Text), pseudo: words(sqlitePseudo),
	},
	postgres.Dialect: {
		traits:    wholeRows | aliasNamesColumn | partialColumnLists | keysDetermineColumns | commaBindsLoosely,
		aliasesIn: dialect.InGroupBy,
		ambiguous: diag.Error, duplicate: diag.Error, ungrouped: diag.Error, wrongCase: diag.Error, unnamed: likePostgres,
		niladic: niladic(types.TimestampTZ, sessionWords+" system_user", "localtimestamp"), pseudo: words(postgresPseudo),
	},
	redshift.Dialect: {
		traits:    dottedFields | bareDateParts | arrayPaths | aliasNamesColumn | partialColumnLists,
		aliasesIn: dialect.InSelect | dialect.InOn | dialect.InWhere | dialect.AfterGrouping,
		ambiguous: diag.Error, duplicate: diag.Error, ungrouped: diag.Error, unnamed: likePostgres,
		niladic: niladic(types.TimestampTZ, sessionWords, "localtimestamp sysdate").
			add("current_user_id current_aws_account current_namespace", types.Unknown),
		pseudo: words(redshiftPseudo), pseudoPrefixes: []string{"$"},
	},
	snowflake.Dialect: {
		traits: onSeesLaterTables | implicitRecursion | forwardCTEs | bareDateParts | sequences | partialColumnLists | implicitLateral |
			usingPrefersLeft | usingKeysWin,
		aliasesIn: dialect.Everywhere,
		// QUOTED_IDENTIFIERS_IGNORE_CASE, which an account may set, makes letter case not matter.
		ambiguous: diag.Error, duplicate: diag.Error, ungrouped: diag.Error, wrongCase: diag.Warning, unnamed: inUpperCase,
		niladic: niladic(types.Unknown, "current_user", "").add("localtimestamp", types.Unknown),
		pseudo:  words(snowflakePseudo), pseudoPrefixes: []string{"metadata$", "$"},
	},
	bigquery.Dialect: {
		traits:    dottedFields | wholeRows | rowsFirst | bareDateParts | arrayPaths | valueTables | scriptVariables,
		aliasesIn: dialect.AfterGrouping,
		ambiguous: diag.Error, duplicate: diag.Error, ungrouped: diag.Error, unnamed: likeBigQuery,
		niladic: niladic(types.TimestampTZ, "", "current_datetime"), pseudo: words(bigQueryPseudo),
	},
	trino.Dialect: {
		traits:    dottedFields | commaBindsLoosely | usingTakesKeys,
		ambiguous: diag.Error, duplicate: diag.Error, ungrouped: diag.Error, unnamed: likeTrino,
		niladic:        niladic(types.TimestampTZ, "current_user current_schema current_catalog current_path", "localtimestamp"),
		pseudoPrefixes: []string{"$"},
	},
	databricks.Dialect: {
		traits:    dottedFields | bareDateParts | scriptVariables | repeatsAreOneColumn,
		aliasesIn: dialect.InSelect | dialect.AfterGrouping,
		ambiguous: diag.Error, duplicate: diag.Error, ungrouped: diag.Error, unnamed: likeSpark,
		niladic: niladic(types.TimestampTZ, "current_user session_user user", ""), pseudo: words(databricksPseudo),
	},
	clickhouse.Dialect: {
		traits: dottedFields | forwardAliases | aliasesFirst | onSeesLaterTables | forwardCTEs | bareDateParts |
			tableNameSurvivesAlias | dottedColumns | exceptIgnoresMissing | semiJoinsShowBothSides | columnsExpressions,
		aliasesIn: dialect.Everywhere,
		duplicate: diag.Warning, ungrouped: diag.Error, wrongCase: diag.Error, unnamed: asWritten,
		niladic: niladic(types.Timestamp, "current_user", ""), pseudo: words(clickHousePseudo),
	},
	// What only one engine accepts is probably a mistake, and so a warning.
	dialects.Any: {
		traits: dottedFields | wholeRows | forwardAliases | implicitLateral | onSeesLaterTables | usingInPlace | implicitRecursion |
			forwardCTEs | bareDateParts | arrayPaths | valueTables | aliasNamesColumn | partialColumnLists | tableNameSurvivesAlias |
			dottedColumns | sequences | columnsExpressions | scriptVariables | aliasQualifier,
		aliasesIn: dialect.Everywhere,
		ambiguous: diag.Warning, duplicate: diag.Warning, ungrouped: diag.Warning, repeatSeparator: "_", unnamed: likeAny,
		niladic: niladic(types.Unknown, sessionWords+" system_user current_path", "localtimestamp sysdate current_datetime").
			add("current_user_id current_aws_account current_namespace", types.Unknown),
		pseudo: words(postgresPseudo + " " + bigQueryPseudo + " " + sqlitePseudo + " " + snowflakePseudo + " " + databricksPseudo +
			" " + clickHousePseudo + " " + redshiftPseudo),
		pseudoPrefixes: []string{"metadata$", "$"},
	},
}

var dateParts = words(`millennium millennia mil mils century centuries c cent cents decade decades dec decs
	year years y yy yyy yyyy yr yrs isoyear yearofweek yearofweekiso quarter quarters q qq qtr qtrs
	month months mm mon mons week weeks w ww wk isoweek weekofyear woy wy weekiso week_iso weekofyeariso weekofyear_iso
	day days d dd dayofmonth dayofweek weekday dow dw dayofweekiso dayofweek_iso weekday_iso dow_iso dw_iso dayofyear yearday doy dy
	hour hours h hh hr hrs minute minutes m mi n min mins second seconds s ss sec secs
	millisecond milliseconds ms msec msecs msecond mseconds millisec millisecs millisecon
	microsecond microseconds us usec usecs usecond useconds microsec microsecs mcs
	nanosecond nanoseconds ns nsec nanosec nsecond nanosecs nseconds
	epoch epoch_second epoch_seconds epoch_millisecond epoch_milliseconds epoch_microsecond epoch_microseconds
	epoch_nanosecond epoch_nanoseconds timezone timezone_hour tzh timezone_minute tzm
	monday tuesday wednesday thursday friday saturday sunday`)
