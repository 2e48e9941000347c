package lint

import (
	"fmt"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkTableNames}) }

// checkTableNames reports two CTEs of one WITH, or two tables of one FROM, that have the same name.
func checkTableNames(info *bind.Info) {
	var names []syntax.Ident
	for _, cte := range info.CTEs {
		if with := cte.In.With; cte.Node == with[0] && !cte.Tentative {
			names = names[:0]
			for _, each := range with {
				names = append(names, each.Name)
			}
			reportRepeatedNames(info, names, "CTEs")
		}
	}
	for _, sel := range info.Selects {
		if len(sel.Node.From) > 1 && !sel.Tentative && info.Dialect.Structure.UniqueAliases {
			names = names[:0]
			for _, join := range sel.Node.From {
				names = append(names, exposedName(info, join.Table))
			}
			reportRepeatedNames(info, names, "tables of this FROM")
		}
	}
}

// exposedName is a table's alias, or else its whole name: tables of two schemas may share the last part.
func exposedName(info *bind.Info, table syntax.Table) syntax.Ident {
	switch table := table.(type) {
	case *syntax.Derived:
		return table.Alias.Name
	case *syntax.TableName:
		switch {
		case table.Alias.Name.Name != "":
			return table.Alias.Name
		case len(table.Parts) == 1:
			return table.Parts[0]
		}
		return syntax.Ident{Name: table.NameSpan.In(info.SQL), Span: table.NameSpan, Hole: info.HasHole(table)}
	}
	return syntax.Ident{}
}

// fewNames is the length up to which comparing every pair beats building a map.
const fewNames = 32

func reportRepeatedNames(info *bind.Info, names []syntax.Ident, what string) {
	var firsts map[string]int
	if len(names) > fewNames {
		firsts = make(map[string]int, len(names))
	}
	for i, name := range names {
		earlier := names[:i]
		if firsts != nil {
			key := strings.ToLower(name.Name)
			if _, seen := firsts[key]; !seen {
				firsts[key] = i
				continue
			}
			earlier = names[firsts[key]:][:1]
		}
		for _, first := range earlier {
			if !name.Hole && strings.EqualFold(first.Name, name.Name) && info.SameTable(first, name) {
				info.Report(bind.Problem{
					Code: diag.DuplicateName, Severity: info.Dialect.Structure.Certainty(), Span: name.Span,
					Message: fmt.Sprintf("Two %s are named '%s'", what, name.Name), Help: "Give one of them another name.",
					Related: []bind.Note{{Span: first.Span, Message: "first named here"}},
				})
			}
		}
	}
}
