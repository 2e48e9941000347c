package bigquery

import (
	_ "embed"

	"runnel/analysis/sql/types"
)

//go:embed rules.txt
var derivedRules string

const moreRules = `
[||]
unknown ~ 'text' text -> text
[member]
all -> refused
json -> left
struct array -> unsure
[group partition order]
GEOGRAPHY -> refused
# The manual refuses JSON, but the analyzer has learnt to compare it. That leaves a warning.
json -> fails
[partition]
double -> refused
[range]
text date time timestamps -> refused
`

var bigNumeric = types.Named("BIGNUMERIC")

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.Bool):        "bool,boolean",
		types.Of(types.BigInt):      "int64,int,integer,bigint,smallint,tinyint,byteint",
		types.Of(types.Decimal):     "numeric,decimal",
		bigNumeric:                  "bignumeric,bigdecimal",
		types.Of(types.Double):      "float64",
		types.Of(types.Text):        "string",
		types.Of(types.Bytes):       "bytes",
		types.Of(types.Date):        "date",
		types.Of(types.Time):        "time",
		types.Of(types.Timestamp):   "datetime",
		types.Of(types.TimestampTZ): "timestamp",
		types.Of(types.Interval):    "interval",
		types.Of(types.JSON):        "json",
		types.Named("GEOGRAPHY"):    "geography",
		{}:                          "array,struct,range",
	},
	Spellings: map[types.Kind]string{
		types.Bool: "BOOL", types.TinyInt: "INT64", types.SmallInt: "INT64", types.Integer: "INT64", types.BigInt: "INT64",
		types.Decimal: "NUMERIC", types.Real: "FLOAT64", types.Double: "FLOAT64", types.Text: "STRING", types.Bytes: "BYTES",
		types.Timestamp: "DATETIME", types.TimestampTZ: "TIMESTAMP",
	},
	Nesting:          types.Nesting{Array: "ARRAY<%s>", Struct: "STRUCT<%s>"},
	CastsForgetSizes: true,
	Literals: types.Literals{
		Integers: []types.Kind{types.BigInt}, Fraction: types.Double, Exponent: types.Double, Boolean: types.Bool, Bytes: types.Bytes,
		NullColumn: types.BigInt, ArraysAdapt: true, NumbersWait: true,
	},
	Strings: types.Strings{Bad: types.RefusedAtOnce, CastsFailOnRows: true, WholeIntegers: true, YearFirst: true},
	DateParts: types.DateParts{Takers: []types.PartTakers{
		{Functions: "extract", Parts: units + " dayofweek dayofyear date time datetime"},
		{Functions: "date_trunc datetime_trunc timestamp_trunc time_trunc last_day", Position: 1, Parts: units},
		{Functions: "date_diff datetime_diff timestamp_diff time_diff", Position: 2, Parts: units},
	}, Misfits: []types.PartMisfit{
		{
			Functions: "extract date_add date_sub date_diff date_trunc", Kind: types.Date, Parts: "hour minute second millisecond microsecond",
			Instead: "A date has no time of day. Convert it with DATETIME() first.",
		},
		{
			Functions: "timestamp_add timestamp_sub timestamp_diff date_add date_sub date_diff datetime_add datetime_sub datetime_diff",
			Kind:      types.TimestampTZ, Parts: "week isoweek month quarter year isoyear",
			Instead: "Convert it with DATE() or DATETIME() first, and call the function for that type.",
		},
	}},
	Predicate: types.Of(types.Bool),
	Rules:     []string{derivedRules, moreRules},
	Adapt:     adapt,
}

const units = "year isoyear quarter month week isoweek day hour minute second millisecond microsecond nanosecond picosecond"

// adapt keeps a number such as 1.5 exact beside an exact one.
func adapt(number types.Operand, beside types.Type) types.Type {
	if number.Type.Kind() == types.Double && (beside.Kind() == types.Decimal || beside == bigNumeric) {
		return beside
	}
	return number.Type
}
