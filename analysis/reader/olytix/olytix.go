// Package olytix reads Olytix Core projects, whose models, sources and profiles are written as dbt's are.
package olytix

import (
	"slices"

	"runnel/analysis/reader/dbt"
	y "runnel/analysis/yamldoc"
)

// Flavor is how the layout differs from dbt's.
var Flavor = dbt.Flavor{Name: "olytix", Marker: "olytix-core_project.yml", Schema: projectSchema(), ModelPaths: []string{"models", "sources"}}

// projectSchema is guarded and requires nothing, because Olytix documents only some of its keys.
func projectSchema() *y.Schema {
	fields := slices.Clone(dbt.ProjectSchema.Fields)
	for i := range fields {
		fields[i].Required = false
	}
	return y.Object(fields...).With(y.Optional("compile", y.Object(
		y.Optional("cache", y.Boolean, "Accepted and unused: Runnel keeps no cache on disk."),
		y.Optional("cache_dir", y.Text, "Accepted and unused: Runnel keeps no cache on disk."),
	).Guarded(), "Settings of the compiler.")).Guarded()
}
