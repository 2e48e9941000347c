package dialects

import "runnel/analysis/sql/dialect"

var baseAdapter = &dialect.Adapter{}

// Adapter finds the facts of a profile's type, given in lower case. A type that isn't known gets dbt's defaults.
func Adapter(adapterType string) *dialect.Adapter {
	for _, d := range All {
		for _, adapter := range d.Dbt.Adapters {
			if adapter.Name == adapterType {
				return adapter
			}
		}
	}
	if d, _ := ByName(adapterType); d != Any {
		return d.Dbt.Adapters[0]
	}
	return baseAdapter
}
