package bind

import (
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// naming is how an engine names a select item that has no alias.
type naming uint8

const (
	asWritten naming = iota
	inUpperCase
	likeDuckDB
	likePostgres
	likeBigQuery
	likeTrino
	likeSpark
	likeAny
)

// implicitName is the name that an expression has without an alias, when that is one of its own words.
func (b *binder) implicitName(e syntax.Expr) syntax.Ident {
	style := b.rules.unnamed
	switch e := e.(type) {
	case *syntax.Name:
		return e.Parts[len(e.Parts)-1]
	case *syntax.Field:
		if style != asWritten && style != inUpperCase && style != likeDuckDB {
			return e.Name
		}
	case *syntax.Cast:
		if style == likePostgres || style == likeSpark || style == likeAny {
			return b.implicitName(e.Expr)
		}
	}
	return syntax.Ident{}
}

// engineName is the name that the engine makes up for a select item.
func (b *binder) engineName(item *syntax.Item, position int, output *relation) name {
	written := strings.Join(strings.Fields(b.text(item.Span)), " ")
	switch b.rules.unnamed {
	case inUpperCase:
		return newName(strings.ToUpper(written), true)
	case likeDuckDB:
		var printed strings.Builder
		b.printAsDuckDB(&printed, item.Expr)
		return newName(printed.String(), true)
	case likePostgres:
		return newName(b.postgresName(item.Expr), false)
	case likeTrino:
		return newName("_col"+strconv.Itoa(position), false)
	case likeBigQuery:
		output.unnamed++
		return newName("f"+strconv.Itoa(output.unnamed-1)+"_", false)
	case likeAny:
		for _, other := range []string{b.postgresName(item.Expr), "_col" + strconv.Itoa(position), "f" + strconv.Itoa(output.unnamed) + "_"} {
			if n := newName(other, false); len(output.tolerated) < longestScan {
				output.tolerated = append(output.tolerated, n)
			}
		}
		output.unnamed++
	}
	if written == "" {
		written = "?column?"
	}
	return newName(written, true)
}

// postgresTypeNames are the names in PostgreSQL's own catalog, where they differ from those in SQL.
var postgresTypeNames = map[types.Kind]string{
	types.Bool: "bool", types.SmallInt: "int2", types.Integer: "int4", types.BigInt: "int8", types.Real: "float4",
	types.Double: "float8", types.Decimal: "numeric", types.TimestampTZ: "timestamptz", types.Timestamp: "timestamp",
}

func (b *binder) postgresName(e syntax.Expr) string {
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
		if inner := b.postgresName(e.Expr); inner != none && inner != "case" || e.Type == nil {
			return inner
		}
		if internal := postgresTypeNames[b.Dialect.Types.FromSyntax(e.Type).Kind()]; internal != "" {
			return internal
		}
		return e.Type.Name
	case *syntax.Case:
		if inner := b.postgresName(e.Else); inner != none {
			return inner
		}
		return "case"
	case *syntax.Op:
		switch e.Op {
		case syntax.OpArray, syntax.OpRow, syntax.OpExists:
			return e.Op
		case syntax.OpIndex, syntax.OpSlice, syntax.OpCollate:
			return b.postgresName(e.Args[0])
		case syntax.OpAtTimeZone:
			return "timezone"
		}
	case *syntax.Query:
		if sel, isSelect := e.Body.(*syntax.Select); isSelect && len(sel.Items) == 1 {
			if alias := sel.Items[0].Alias.Name; alias != "" {
				return alias
			}
			return b.postgresName(sel.Items[0].Expr)
		}
	}
	return none
}

// printAsDuckDB writes the common expressions as DuckDB prints them, and any other as it was written.
func (b *binder) printAsDuckDB(out *strings.Builder, e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Call:
		if e.Over != nil || e.Filter != nil || len(e.OrderBy) > 0 || len(e.Qualifier) > 0 {
			break
		}
		b.printCall(out, e)
		return
	case *syntax.Cast:
		if t := b.Dialect.Types.FromSyntax(e.Type); t.Known() && !e.Try {
			out.WriteString("CAST(")
			b.printAsDuckDB(out, e.Expr)
			out.WriteString(" AS " + t.String() + ")")
			return
		}
	case *syntax.Op:
		if len(e.Args) < 2 || isWord(e.Op[:1]) {
			break
		}
		out.WriteString(strings.Repeat("(", len(e.Args)-1))
		b.printAsDuckDB(out, e.Args[0])
		for _, arg := range e.Args[1:] {
			out.WriteString(" " + strings.Replace(e.Op, "<>", "!=", 1) + " ")
			b.printAsDuckDB(out, arg)
			out.WriteString(")")
		}
		return
	case *syntax.Literal:
		if e.Kind == syntax.LitNull {
			out.WriteString("NULL")
			return
		}
	}
	out.WriteString(strings.Join(strings.Fields(b.text(e.Extent())), " "))
}

func (b *binder) printCall(out *strings.Builder, call *syntax.Call) {
	function := strings.ToLower(call.Func.Name)
	if function == "count" && (len(call.Args) == 0 || b.text(call.Args[0].Extent()) == "*") {
		out.WriteString("count_star()")
		return
	}
	if function == "coalesce" {
		function = "COALESCE"
	}
	out.WriteString(function + "(")
	if call.Distinct {
		out.WriteString("DISTINCT ")
	}
	for i, arg := range call.Args {
		if i > 0 {
			out.WriteString(", ")
		}
		b.printAsDuckDB(out, arg)
	}
	out.WriteString(")")
}

// namedInJoin gives ClickHouse's name, t.a, to a joined table's column whose name the first table has too.
// Versions differ in when they qualify a name, so the other spelling is tolerated.
func (b *binder) namedInJoin(output *relation, c *column, from *source, f *frame) *column {
	if !b.has(dottedColumns) || from == nil || from.name.text == "" || len(f.sources) < 2 {
		return c
	}
	repeated := slices.ContainsFunc(f.sources, func(src *source) bool {
		return src != from && !src.isJoin && b.listed(src.relation, c.name) != nil
	})
	if !repeated {
		return c
	}
	qualified := newName(from.name.text+"."+c.text, true)
	if first := f.sources[0]; b.Dialect != clickhouse.Dialect || first == from || b.listed(first.relation, c.name) == nil {
		output.tolerated = append(output.tolerated, qualified)
		return c
	}
	output.tolerated = append(output.tolerated, c.name)
	renamed := b.columns.New(*c)
	renamed.name = qualified
	return renamed
}
