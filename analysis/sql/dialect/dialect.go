// Package dialect says what Runnel must know of an engine's SQL. Each folder below it holds those facts for one
// engine, and package dialects lists them.
package dialect

import (
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// Dialect is one engine's SQL. It is never changed once made.
type Dialect struct {
	// Name is dbt's adapter type, or "any".
	Name string
	// OtherNames are the other adapter types that use the dialect.
	OtherNames []string
	// Dbt has its adapters and their macros.
	Dbt Dbt
	*syntax.Grammar
	Types     *types.System
	Functions *functions.Table
	Names     *Names
	Structure *Structure
	Writing   Writing
	// Members is set for the dialect that stands for an unknown engine: the dialects that it could be.
	Members []*Dialect
}

func (d *Dialect) String() string { return d.Name }
