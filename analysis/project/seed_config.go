package project

import (
	"strings"

	"runnel/analysis/data"
)

// SeedConfig is a seed's config with the column types that the project's flags make of those that it declares.
func (p *Project) SeedConfig(config Config) Config {
	if doubled := p.DoubledFloats(config); doubled != nil {
		return config.Merge(data.Map{{Key: "column_types", Value: doubled}})
	}
	return config
}

// DoubledFloats are the entries of a seed's column_types that a project flag turns from `float` into `double`.
func (p *Project) DoubledFloats(config Config) (doubled data.Map) {
	for _, declared := range config.Map.Map("column_types") {
		isFloat := strings.EqualFold(strings.TrimSpace(data.String(declared.Value)), "float")
		if isFloat && p.Flags.Bool(p.Target.Facts().DoubleFloatsFlag, false) {
			doubled = append(doubled, data.Entry{Key: declared.Key, Value: "double"})
		}
	}
	return doubled
}
