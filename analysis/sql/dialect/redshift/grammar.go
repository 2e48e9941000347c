package redshift

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "Redshift",
	Case:  syntax.InsensitiveLower,
	Quote: `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.BackslashEscapes, syntax.DollarQuotes, syntax.NestedComments, syntax.CustomOperators,
		syntax.ContinuedStrings, syntax.TrailingSelectComma, syntax.TrailingTableComma, syntax.CommaBeforeJoin,
		syntax.ConnectBy, syntax.AnyTypeLiterals, syntax.QualifiedTypes, syntax.ConvertTakesType, syntax.ArrayTables,
		syntax.AtPositions, syntax.TypedAliasColumns, syntax.Top, syntax.ArgumentAliases,
	),
	Lacks: []syntax.Construct{
		syntax.DistinctOn, syntax.Backticks,
	},
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, dialect.ReservedInPostgresFamily, `
		aes128 aes256 allowoverwrite az64 backup between blanksasnull bytedict bzip2
		credentials current_user current_user_id deflate defrag delta delta32k disable emptyasnull enable encode encrypt
		encryption explicit globaldict256 globaldict64k grant gzip identity ignore interval language localtime localtimestamp
		lun luns lzo lzop minus mostly16 mostly32 mostly8 new nulls off offline oid old open parallel partition percent
		permissions pivot qualify raw readratio recover rejectlog resort respect restore session_user snapshot sysdate system
		tag tdes text255 text32k timestamp top truncatecolumns unnest unpivot user wallet without`),
}
