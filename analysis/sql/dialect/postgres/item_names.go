package postgres

import (
	"cmp"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// NameItem names a select item after its outermost function, type or keyword.
func NameItem(item dialect.Unnamed) (name string, exact bool) {
	name, _ = itemName(item.Expr)
	return name, false
}

// catalogTypeNames are the names in PostgreSQL's own catalog, where they differ from those in SQL.
var catalogTypeNames = map[types.Kind]string{
	types.Bool: "bool", types.SmallInt: "int2", types.Integer: "int4", types.BigInt: "int8", types.Real: "float4",
	types.Double: "float8", types.Decimal: "numeric", types.TimestampTZ: "timestamptz", types.Timestamp: "timestamp",
}

// itemName also says whether the name is firm. One that isn't gives way to that of a cast or a CASE around it.
func itemName(e syntax.Expr) (name string, firm bool) {
	switch e := e.(type) {
	case *syntax.Name:
		return e.Parts[len(e.Parts)-1].Name, true
	case *syntax.Call:
		if strings.EqualFold(e.Func.Name, "trim") {
			return trimName(e), true
		}
		return e.Func.Name, true
	case *syntax.Cast:
		if name, firm = itemName(e.Expr); firm || e.Type == nil {
			return name, firm
		}
		return cmp.Or(catalogTypeNames[typeSystem.FromSyntax(e.Type).Kind()], e.Type.Name), false
	case *syntax.Case:
		if name, firm = itemName(e.Else); firm {
			return name, true
		}
		return "case", false
	case *syntax.Op:
		switch e.Op {
		case syntax.OpArray, syntax.OpRow, syntax.OpExists:
			return e.Op, true
		case syntax.OpIndex, syntax.OpSlice, syntax.OpCollate:
			return itemName(e.Args[0])
		case syntax.OpAtTimeZone:
			return "timezone", true
		}
	case *syntax.Query:
		if sel, isSelect := e.Body.(*syntax.Select); isSelect && len(sel.Items) == 1 {
			name, _ = itemName(sel.Items[0].Expr)
			return cmp.Or(sel.Items[0].Alias.Name, name), true
		}
	}
	return "?column?", false
}

// trimName is the function that PostgreSQL's parser makes of TRIM.
func trimName(call *syntax.Call) string {
	if call.Spelling != nil {
		for _, part := range call.Spelling.Parts {
			switch strings.ToLower(part.Word) {
			case "leading":
				return "ltrim"
			case "trailing":
				return "rtrim"
			}
		}
	}
	return "btrim"
}
