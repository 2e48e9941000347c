package sqlite

import "runnel/analysis/sql/types"

// SQLite refuses nothing for its type.
const rules = `
all = unknown bool numbers text bytes date times timestamps json null 'text'
[+ - * / choice union]
bigint, bigint -> left
[+ - * /]
double ~ bigint double -> double
[% & | << >>]
bigint, bigint -> left
[negate]
bigint double -> left
[||]
all, all -> text
`

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.BigInt): "integer,int,bigint,smallint,tinyint,mediumint,int2,int4,int8",
		types.Of(types.Double): "real,float,double,double precision",
		types.Of(types.Text):   "text,clob",
	},
	AnyName: true,
	Spellings: map[types.Kind]string{
		types.BigInt: "INTEGER", types.Decimal: "NUMERIC", types.Real: "REAL", types.Double: "REAL",
		types.Text: "TEXT",
	},
	Literals: types.Literals{
		Integers: []types.Kind{types.BigInt}, Huge: types.Double, Fraction: types.Double, Exponent: types.Double,
		Boolean: types.BigInt, Bytes: types.Bytes,
	},
	Predicate: types.Of(types.BigInt),
	Rules:     []string{rules},
}
