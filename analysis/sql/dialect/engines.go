package dialect

import (
	"maps"
	"strings"
)

// The dialects of real engines.
var (
	DuckDB = &Dialect{
		Name: "duckdb", Title: "DuckDB", Case: Insensitive, quote: `"`,
		features: DoubleQuotedNames | DollarQuotes | NestedComments | TrailingSelectComma | TrailingCommas | PrefixAliases |
			Lambdas | JSONArrows | CustomOperators | StringAliases | StringTables | MethodCalls | ContinuedStrings,
		reserved: words(everywhere, postgresFamily, `anti asof at by columns describe generated glob lambda map pivot pivot_longer
			pivot_wider positional qualify semi show struct summarize try_cast unpack unpivot`),
	}
	SQLite = &Dialect{
		Name: "sqlite", Title: "SQLite", Case: Insensitive, quote: `"`,
		features: DoubleQuotedNames | DoubleQuotedStrings | BracketNames | JSONArrows | StringAliases | StringTables,
		reserved: words(everywhere, `add alter autoincrement between check collate commit constraint default deferrable delete
			drop escape exists foreign index insert into isnull limit nothing notnull primary raise references returning set to
			transaction unique update values`),
	}
	Postgres = &Dialect{
		Name: "postgres", Title: "PostgreSQL", Case: FoldLower, quote: `"`,
		features: DoubleQuotedNames | DollarQuotes | NestedComments | EmptySelect | JSONArrows | CustomOperators | ContinuedStrings,
		reserved: words(everywhere, postgresFamily, `current_catalog current_role current_schema current_user grant localtime
			localtimestamp session_user system_user user`),
	}
	Redshift = &Dialect{
		Name: "redshift", Title: "Redshift", Case: InsensitiveLower, quote: `"`,
		features: DoubleQuotedNames | BackslashEscapes | DollarQuotes | NestedComments | TrailingSelectComma | CustomOperators | Top | ConnectBy |
			ContinuedStrings,
		reserved: words(everywhere, postgresFamily, `aes128 aes256 allowoverwrite az64 backup between blanksasnull bytedict bzip2
			credentials current_user current_user_id deflate defrag delta delta32k disable emptyasnull enable encode encrypt
			encryption explicit globaldict256 globaldict64k grant gzip identity ignore interval language localtime localtimestamp
			lun luns lzo lzop minus mostly16 mostly32 mostly8 new nulls off offline oid old open parallel partition percent
			permissions pivot qualify raw readratio recover rejectlog resort respect restore session_user snapshot sysdate system
			tag tdes text255 text32k timestamp top truncatecolumns unnest unpivot user wallet without`),
	}
	Snowflake = &Dialect{
		Name: "snowflake", Title: "Snowflake", Case: FoldUpper, quote: `"`,
		features: DoubleQuotedNames | BackslashEscapes | DollarQuotes | SlashComments | TrailingSelectComma | ColonPaths |
			Lambdas | StringTables | Top | ConnectBy | LooseWith | StatementPipes,
		reserved: words(everywhere, `alter any between by check column connect constraint current current_user delete drop exists
			following for grant ilike increment insert into lateral like localtime localtimestamp minus of qualify regexp revoke
			rlike row rows sample set some start tablesample to trigger try_cast unique update values whenever`),
	}
	BigQuery = &Dialect{
		Name: "bigquery", Title: "BigQuery", Case: Insensitive, quote: "`",
		features: DoubleQuotedStrings | BackslashEscapes | BackslashInNames | TripleQuotes | RawStrings | HashComments |
			TrailingSelectComma | Lambdas | DashedTables | MethodCalls | AdjacentStrings,
		reserved: words(everywhere, `any array asc assert_rows_modified at between by collate contains cube current default define
			desc end enum escape exclude exists extract fetch following for grouping groups hash if ignore interval into lateral
			like limit lookup merge new no nulls of over partition preceding proto qualify range recursive respect rollup rows set
			some struct tablesample to treat unbounded unnest window within`),
	}
	Trino = &Dialect{
		Name: "trino", Title: "Trino", Case: InsensitiveLower, quote: `"`,
		features: DoubleQuotedNames | Lambdas,
		reserved: words(everywhere, `alter auto between by constraint cube current_catalog current_path current_role current_schema
			current_user deallocate delete describe drop end escape execute exists extract for grouping insert into json_array
			json_exists json_object json_query json_table json_value like listagg localtime localtimestamp normalize prepare
			recursive rollup skip trim uescape unnest values`),
	}
	Databricks = &Dialect{
		Name: "databricks", Title: "Databricks", Case: Insensitive, quote: "`",
		features: DoubleQuotedStrings | BackslashEscapes | RawStrings | NestedComments | DigitNames | ColonPaths | Lambdas |
			LooseKeywords | LooseWith | AdjacentStrings,
		reserved: words(everywhere, `anti any authorization both check collate column constraint current_user default end escape
			fetch filter for foreign grant into lateral leading minus offset only overlaps primary references semi session_user
			some time to trailing unique unknown user`),
	}
	ClickHouse = &Dialect{
		Name: "clickhouse", Title: "ClickHouse", Case: Sensitive, quote: "`",
		features: DoubleQuotedNames | BackslashEscapes | BackslashInNames | DollarQuotes | HashComments | SlashComments |
			NestedComments | DigitNames | TrailingSelectComma | TrailingCommas | Lambdas | InlineAliases | Ternary | StringTables |
			LooseKeywords | Top | ArrayJoin | LooseWith | ContinuedStrings,
		reserved: words(everywhere, `anti any array asof between end final format global ilike interval like limit offset paste
			prewhere qualify sample semi settings top window`),
	}
)

// Any accepts what any engine accepts. It serves projects whose engine isn't known.
var Any = union(All)

func union(dialects []*Dialect) *Dialect {
	all := &Dialect{Name: "any", Title: "SQL", Case: Insensitive, quote: `"`, reserved: map[string]bool{}}
	for _, d := range dialects {
		all.features |= d.features
		maps.Copy(all.reserved, d.reserved)
	}
	return all
}

const (
	everywhere = `all and as case cast create cross current_date current_time current_timestamp distinct else except false from
		full group having in inner intersect is join left natural not null on or order outer right select table then true union
		using when where with`
	postgresFamily = `analyse analyze any array asc asymmetric authorization binary both check collate collation column
		concurrently constraint default deferrable desc do end fetch for foreign freeze ilike initially into isnull lateral leading
		like limit notnull offset only overlaps placing primary references returning similar some symmetric tablesample to trailing
		unique variadic verbose window`
)

func words(lists ...string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(strings.Join(lists, " ")) {
		set[word] = true
	}
	return set
}
