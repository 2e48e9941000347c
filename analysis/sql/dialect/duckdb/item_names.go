package duckdb

import (
	"strings"
	"unicode"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// nameItem names a select item as DuckDB prints its expression.
func nameItem(item dialect.Unnamed) (name string, exact bool) {
	out := printer{sql: item.SQL}
	out.expr(item.Expr)
	return out.String(), true
}

type printer struct {
	strings.Builder
	sql string
}

// expr writes the common expressions as DuckDB prints them, and any other as it was written.
func (out *printer) expr(e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Call:
		if e.Over != nil || e.Filter != nil || len(e.OrderBy) > 0 || len(e.Qualifier) > 0 {
			break
		}
		out.call(e)
		return
	case *syntax.Cast:
		if t := typeSystem.FromSyntax(e.Type); t.Known() && !e.Try {
			out.WriteString("CAST(")
			out.expr(e.Expr)
			out.WriteString(" AS " + t.String() + ")")
			return
		}
	case *syntax.Op:
		if len(e.Args) < 2 || unicode.IsLetter(rune(e.Op[0])) {
			break
		}
		out.WriteString(strings.Repeat("(", len(e.Args)-1))
		out.expr(e.Args[0])
		for _, arg := range e.Args[1:] {
			out.WriteString(" " + strings.Replace(e.Op, "<>", "!=", 1) + " ")
			out.expr(arg)
			out.WriteString(")")
		}
		return
	case *syntax.Literal:
		if e.Kind == syntax.LitNull {
			out.WriteString("NULL")
			return
		}
	}
	out.WriteString(dialect.SingleSpaced(e.Extent().In(out.sql)))
}

func (out *printer) call(call *syntax.Call) {
	function := strings.ToLower(call.Func.Name)
	if function == "count" && (len(call.Args) == 0 || call.Args[0].Extent().In(out.sql) == "*") {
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
		out.expr(arg)
	}
	out.WriteString(")")
}
