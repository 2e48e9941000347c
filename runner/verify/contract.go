package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/contract"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/outcome"
)

// ColumnName writes the name of a contract's column.
func ColumnName(db *engine.Database, column project.Column) string {
	if column.Quote {
		return db.Dialect.QuoteIdent(column.Name)
	}
	return column.Name
}

// DeclaredType turns the one name that dbt's contracts accept on every engine into the engine's own.
func DeclaredType(db *engine.Database, column project.Column) string {
	if strings.EqualFold(column.Type, "string") {
		return db.TypeName(types.Text)
	}
	return column.Type
}

func (c checker) checkContract(ctx context.Context, query string) error {
	if !c.Node.Config().ContractEnforced() {
		return nil
	}
	entries, err := c.contractEntries(ctx)
	if err != nil {
		return err
	}
	given, err := c.Session.Describe(ctx, query)
	if err != nil {
		return err
	}
	columns := make([]contract.Column, len(given))
	for i, column := range given {
		columns[i] = contract.Column{Name: column.Name, Type: c.contractType(column)}
	}
	var problems []string
	for _, breach := range contract.Compare(c.DB.Dialect.Types, c.Node.Name, entries, columns) {
		problems = append(problems, breach.Message)
	}
	if len(problems) > 0 {
		return outcome.FailAtKey(c.Node, "contract", diag.BrokenContract, "%s", strings.Join(problems, ". "))
	}
	return nil
}

// contractEntries has the engine say what each declared type comes to, since it knows its aliases and the user's types.
func (c checker) contractEntries(ctx context.Context) ([]contract.Entry, error) {
	entries := contract.Entries(c.DB.Dialect.Types, c.Node.Properties.Columns)
	if len(entries) == 0 {
		return nil, outcome.FailAtKey(c.Node, "contract", diag.BrokenContract, "The contract of '%s' is enforced, but lists no columns", c.Node.Name)
	}
	items := make([]string, len(entries))
	for i, entry := range entries {
		isItsColumn := func(other contract.Entry) bool {
			return other.Path == nil && strings.EqualFold(other.Column, entry.Column)
		}
		untyped := ""
		if entry.Declared.Type == "" {
			untyped = entry.Declared.Name
		} else if entry.Path != nil && !slices.ContainsFunc(entries, isItsColumn) {
			untyped = entry.Column
		}
		if untyped != "" {
			return nil, outcome.FailureOf(diag.Errorf(diag.BrokenContract, entry.Declared.Location, "The contract of '%s' gives no type for '%s'", c.Node.Name, untyped))
		}
		items[i] = fmt.Sprintf("cast(null as %s) as entry_%d", DeclaredType(c.DB, *entry.Declared), i)
	}
	promised, err := c.Session.Describe(ctx, "select "+strings.Join(items, ", "))
	for i, column := range promised {
		entries[i].Type = c.contractType(column)
	}
	return entries, err
}

func (c checker) contractType(column engine.Column) contract.Type {
	return contract.Type{Type: c.DB.TypeOf(column.Type), Spelled: column.Type}
}
