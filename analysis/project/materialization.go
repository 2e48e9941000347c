package project

import "slices"

// Materialization is a way to build a node: one of dbt's, a project's own, or ours for sources.
type Materialization string

// The materializations that Runnel knows.
const (
	AsView        Materialization = "view"
	AsTable       Materialization = "table"
	AsIncremental Materialization = "incremental"
	AsEphemeral   Materialization = "ephemeral"
	AsSnapshot    Materialization = "snapshot"
	AsSeed        Materialization = "seed"
	AsImport      Materialization = "import"

	// These are for the engines whose dialect.Adapter lists them.
	AsMaterializedView Materialization = "materialized_view"
	AsExternal         Materialization = "external"
)

// BuiltInMaterializations are those of models that Runnel has itself on every engine.
var BuiltInMaterializations = []Materialization{AsView, AsTable, AsIncremental, AsEphemeral, AsSnapshot}

// IsBuiltIn reports whether Runnel has a model's materialization itself.
func (m Materialization) IsBuiltIn() bool { return slices.Contains(BuiltInMaterializations, m) }

// IsForSomeEngines reports whether Runnel has a model's materialization itself where the engine allows it.
func (m Materialization) IsForSomeEngines() bool { return m == AsMaterializedView || m == AsExternal }
