package trino

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Names: types.Names(map[types.Type]string{
		types.DecimalOf(38, 0): "decimal",
		types.Of(types.Real):   "float",
	}),
	Spellings: map[types.Kind]string{
		types.Real: "REAL", types.Bytes: "VARBINARY", types.Struct: "ROW",
	},
	Nesting:     types.Nesting{Array: "ARRAY(%s)", Map: "MAP(%s, %s)", Struct: "ROW(%s)"},
	BoundedText: "VARCHAR(%d)",
}
