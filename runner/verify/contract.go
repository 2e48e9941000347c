package verify

import (
	"context"
	"fmt"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/write"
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
	var items, problems []string
	for _, column := range c.Node.Properties.Columns {
		if column.Type == "" {
			return outcome.FailureOf(diag.Errorf(diag.BrokenContract, column.Location, "The contract of '%s' gives no type for '%s'", c.Node.Name, column.Name))
		}
		items = append(items, fmt.Sprintf("cast(null as %s) as %s", DeclaredType(c.DB, column), ColumnName(c.DB, column)))
	}
	if len(items) == 0 {
		return outcome.FailAtKey(c.Node, "contract", diag.BrokenContract, "The contract of '%s' is enforced, but lists no columns", c.Node.Name)
	}
	promised, err := c.Session.Describe(ctx, "select "+strings.Join(items, ", "))
	if err != nil {
		return err
	}
	given, err := c.Session.Describe(ctx, query)
	if err != nil {
		return err
	}
	for _, column := range promised {
		if found, isGiven := write.Find(given, column.Name); !isGiven {
			problems = append(problems, column.Name+" is missing")
		} else if column.Type != "" && found.Type != "" && !c.sameType(column.Type, found.Type) {
			problems = append(problems, fmt.Sprintf("%s is %s, not %s", column.Name, found.Type, column.Type))
		}
	}
	for _, column := range given {
		if _, isPromised := write.Find(promised, column.Name); !isPromised {
			problems = append(problems, column.Name+" is not in the contract")
		}
	}
	if len(problems) > 0 {
		return outcome.FailAtKey(c.Node, "contract", diag.BrokenContract, "'%s' breaks its contract: %s", c.Node.Name, strings.Join(problems, "; "))
	}
	return nil
}

// sameType ignores sizes. Types that only the engine knows are compared as it spells them.
func (c checker) sameType(a, b string) bool {
	typeA, typeB := c.DB.TypeOf(a), c.DB.TypeOf(b)
	if !typeA.Complete() || !typeB.Complete() || typeA.Kind() == types.Other || typeB.Kind() == types.Other {
		return strings.EqualFold(a, b)
	}
	return !types.Differ(typeA, typeB)
}
