package materialize

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"runnel/analysis/contract"
	"runnel/analysis/data"
	"runnel/runner/engine"
	"runnel/runner/verify"
)

// createByContract gives a table the types that the contract declares, and if constrained its constraints too.
func (a *Asset) createByContract(ctx context.Context, table engine.NewTable, constrained bool) (int64, error) {
	constraints := func(listed any) []any {
		if !constrained {
			return nil
		}
		return data.List(listed)
	}
	var names, definitions []string
	for _, entry := range contract.Entries(a.DB.Dialect.Types, a.Node.Properties.Columns) {
		if entry.Path != nil {
			continue // A field is part of its column's type.
		}
		column := *entry.Declared
		definition := verify.ColumnName(a.DB, column) + " " + verify.DeclaredType(a.DB, column)
		for _, constraint := range constraints(column.Extra.Get("constraints")) {
			definition += " " + a.constraint(constraint)
		}
		names, definitions = append(names, verify.ColumnName(a.DB, column)), append(definitions, definition)
	}
	for _, constraint := range constraints(a.Node.Config().Get("constraints")) {
		if clause := a.constraint(constraint); clause != "" {
			definitions = append(definitions, clause)
		}
	}
	if _, err := a.Session.Create(ctx, engine.NewTable{Relation: table.Relation, Layout: table.Layout, Definitions: definitions}); err != nil {
		return 0, err
	}
	return a.Session.Exec(ctx, fmt.Sprintf("insert into %s (%s) select %[2]s from %s contracted",
		a.DB.Name(table.Relation), strings.Join(names, ", "), engine.Subquery(a.DB.Dialect, table.Query)))
}

// constraint writes one constraint, or warns that it is not enforced and writes nothing.
// A foreign key never is: it would stop its parent from being rebuilt.
func (a *Asset) constraint(written any) string {
	settings, _ := written.(data.Map)
	kind, expression, columns := settings.String("type"), settings.String("expression"), ""
	if listed := settings.Strings("columns"); len(listed) > 0 {
		columns = " (" + strings.Join(listed, ", ") + ")"
	}
	switch {
	case kind == "not_null" && columns == "":
		return "not null"
	case a.DB.OnlyNotNull:
	case kind == "primary_key" || kind == "unique":
		return strings.ReplaceAll(kind, "_", " ") + columns
	case kind == "check":
		return "check (" + expression + ")"
	case kind == "custom":
		return expression
	}
	if settings.Bool("warn_unenforced", true) && settings.Bool("warn_unsupported", true) {
		a.Warn(fmt.Sprintf("the %s constraint is not enforced on %s", cmp.Or(kind, "untyped"), a.DB.Dialect.Title))
	}
	return ""
}
