package postgres

import (
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// NameItem names a select item after its outermost function, type or keyword.
func NameItem(item dialect.Unnamed) (name string, exact bool) { return itemName(item.Expr), false }

// catalogTypeNames are the names in PostgreSQL's own catalog, where they differ from those in SQL.
var catalogTypeNames = map[types.Kind]string{
	types.Bool: "bool", types.SmallInt: "int2", types.Integer: "int4", types.BigInt: "int8", types.Real: "float4",
	types.Double: "float8", types.Decimal: "numeric", types.TimestampTZ: "timestamptz", types.Timestamp: "timestamp",
}

func itemName(e syntax.Expr) string {
	const none = "?column?"
	switch e := e.(type) {
	case *syntax.Name:
		return e.Parts[len(e.Parts)-1].Name
	case *syntax.Call:
		if strings.EqualFold(e.Func.Name, "trim") {
			return "btrim"
		}
		return e.Func.Name
	case *syntax.Cast:
		if inner := itemName(e.Expr); inner != none && inner != "case" || e.Type == nil {
			return inner
		}
		if internal := catalogTypeNames[typeSystem.FromSyntax(e.Type).Kind()]; internal != "" {
			return internal
		}
		return e.Type.Name
	case *syntax.Case:
		if inner := itemName(e.Else); inner != none {
			return inner
		}
		return "case"
	case *syntax.Op:
		switch e.Op {
		case syntax.OpArray, syntax.OpRow, syntax.OpExists:
			return e.Op
		case syntax.OpIndex, syntax.OpSlice, syntax.OpCollate:
			return itemName(e.Args[0])
		case syntax.OpAtTimeZone:
			return "timezone"
		}
	case *syntax.Query:
		if sel, isSelect := e.Body.(*syntax.Select); isSelect && len(sel.Items) == 1 {
			if alias := sel.Items[0].Alias.Name; alias != "" {
				return alias
			}
			return itemName(sel.Items[0].Expr)
		}
	}
	return none
}
