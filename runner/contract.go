package runner

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/trino"
	"runnel/runner/engine"
	"runnel/runner/write"
)

func (w *work) columnName(column project.Column) string {
	if column.Quote {
		return w.DB.Dialect.QuoteIdent(column.Name)
	}
	return column.Name
}

// declaredType turns the one name that dbt's contracts accept on every engine into the engine's own.
func (w *work) declaredType(column project.Column) string {
	if strings.EqualFold(column.Type, "string") {
		return w.DB.TypeName(engine.Text)
	}
	return column.Type
}

// checkContract asks the engine whether a query gives the columns of an enforced contract, with their types less sizes.
func (w *work) checkContract(ctx context.Context, query string) error {
	if !w.node.Config().ContractEnforced() {
		return nil
	}
	var items, problems []string
	for _, column := range w.node.Properties.Columns {
		if column.Type == "" {
			return failureOf(diag.Errorf(diag.BrokenContract, column.Location, "The contract of '%s' gives no type for '%s'", w.node.Name, column.Name))
		}
		items = append(items, fmt.Sprintf("cast(null as %s) as %s", w.declaredType(column), w.columnName(column)))
	}
	if len(items) == 0 {
		return failAtKey(w.node, "contract", diag.BrokenContract, "The contract of '%s' is enforced, but lists no columns", w.node.Name)
	}
	promised, err := w.session.Describe(ctx, "select "+strings.Join(items, ", "))
	if err != nil {
		return err
	}
	given, err := w.session.Describe(ctx, query)
	if err != nil {
		return err
	}
	for _, column := range promised {
		if found, isGiven := write.Find(given, column.Name); !isGiven {
			problems = append(problems, column.Name+" is missing")
		} else if column.Type != "" && found.Type != "" && !sameType(column.Type, found.Type) {
			problems = append(problems, fmt.Sprintf("%s is %s, not %s", column.Name, found.Type, column.Type))
		}
	}
	for _, column := range given {
		if _, isPromised := write.Find(promised, column.Name); !isPromised {
			problems = append(problems, column.Name+" is not in the contract")
		}
	}
	if len(problems) > 0 {
		return failAtKey(w.node, "contract", diag.BrokenContract, "'%s' breaks its contract: %s", w.node.Name, strings.Join(problems, "; "))
	}
	return nil
}

func sameType(a, b string) bool {
	a, _, _ = strings.Cut(a, "(")
	b, _, _ = strings.Cut(b, "(")
	return strings.EqualFold(a, b) || engine.ClassOf(a) == engine.Text && engine.ClassOf(b) == engine.Text
}

func (w *work) createByContract(ctx context.Context, table project.Relation, query string) (int64, error) {
	var names, definitions []string
	for _, column := range w.node.Properties.Columns {
		definition := w.columnName(column) + " " + w.declaredType(column)
		for _, constraint := range data.List(column.Extra.Get("constraints")) {
			definition += " " + w.constraint(constraint)
		}
		names, definitions = append(names, w.columnName(column)), append(definitions, definition)
	}
	for _, constraint := range data.List(w.node.Config().Get("constraints")) {
		if clause := w.constraint(constraint); clause != "" {
			definitions = append(definitions, clause)
		}
	}
	if err := w.session.ExecAll(ctx, fmt.Sprintf("create table %s (%s)", w.DB.Name(table), strings.Join(definitions, ", "))); err != nil {
		return 0, err
	}
	list := strings.Join(names, ", ")
	return w.session.Exec(ctx, fmt.Sprintf("insert into %s (%s) select %[2]s from %s contracted", w.DB.Name(table), list, engine.Subquery(w.DB.Dialect, query)))
}

// constraint writes one constraint, or warns that it is not enforced and writes nothing.
// A foreign key never is: it would stop its parent from being rebuilt.
func (w *work) constraint(written any) string {
	settings, _ := written.(data.Map)
	kind, expression, columns := settings.String("type"), settings.String("expression"), ""
	if listed := settings.Strings("columns"); len(listed) > 0 {
		columns = " (" + strings.Join(listed, ", ") + ")"
	}
	switch {
	case kind == "not_null" && columns == "":
		return "not null"
	case w.DB.Dialect == trino.Dialect:
	case kind == "primary_key" || kind == "unique":
		return strings.ReplaceAll(kind, "_", " ") + columns
	case kind == "check":
		return "check (" + expression + ")"
	case kind == "custom":
		return expression
	}
	if settings.Bool("warn_unenforced", true) && settings.Bool("warn_unsupported", true) {
		w.warn(fmt.Sprintf("the %s constraint is not enforced on %s", cmp.Or(kind, "untyped"), w.DB.Dialect.Title))
	}
	return ""
}
