package modified

import (
	"fmt"
	"slices"

	"runnel/analysis/previous"
)

// other is a source, an exposure or the like, in both manifests. old is nil when it is new.
type other struct {
	old, now previous.Fields
	rules
}

// rules say how the members of one section of the manifest are compared.
type rules struct {
	// place are the fields that name its table, and fields the others that count.
	place, fields []string
	// config is the field that has its settings, or "".
	config string
	// newIsModified is false where dbt has state:modified pass over a new one.
	newIsModified bool
}

func (c *Comparison) other(id string) (found other, isOther bool) {
	sourcePlace := []string{"database", "schema", "identifier"}
	if c.ComparesUnrendered {
		sourcePlace = []string{"unrendered_database", "unrendered_schema", "identifier"}
	}
	const unrendered = "unrendered_config"
	for _, found := range []other{
		{c.Old.Sources[id], c.New.Sources[id], rules{sourcePlace, []string{"fqn", "quoting", "freshness", "loaded_at_field", "external"}, unrendered, false}},
		{c.Old.Exposures[id], c.New.Exposures[id], rules{nil, []string{"fqn", "type", "owner", "maturity", "url", "description", "label"}, unrendered, false}},
		{c.Old.Metrics[id], c.New.Metrics[id], rules{nil, []string{"type", "description", "label"}, unrendered, false}},
		{c.Old.SemanticModels[id], c.New.SemanticModels[id], rules{
			nil, []string{"model", "description", "defaults", "entities", "dimensions", "measures", "primary_entity", "group"}, "config", false,
		}},
		{c.Old.SavedQueries[id], c.New.SavedQueries[id], rules{nil, []string{"query_params", "description", "label", "group", "tags"}, "config", false}},
		{c.Old.UnitTests[id], c.New.UnitTests[id], rules{nil, []string{"model", "versions", "given", "expect", "overrides"}, "", true}},
	} {
		if found.now != nil {
			return found, true
		}
	}
	return other{}, false
}

func (o other) isModified() bool {
	if o.old == nil {
		return o.newIsModified
	}
	isExposure := o.now["resource_type"] == "exposure"
	return !sameFields(o.old, o.now, o.fields...) || o.differsIn("relation") || o.differsIn("configs") || isExposure && !same(parentsOf(o.old), parentsOf(o.now))
}

func (o other) differsIn(aspect string) bool {
	switch {
	case aspect == "relation" && o.place != nil:
		return o.old == nil || !sameFields(o.old, o.now, o.place...)
	case aspect == "configs" && o.config != "":
		old, _ := o.old[o.config].(previous.Fields)
		now, _ := o.now[o.config].(previous.Fields)
		return o.old == nil || !sameKeys(old, now, func(key string) bool { return key != "group" || o.now["resource_type"] != "metric" })
	}
	return false
}

func parentsOf(fields previous.Fields) (ids []string) {
	dependsOn, _ := fields["depends_on"].(previous.Fields)
	nodes, _ := dependsOn["nodes"].([]any)
	for _, id := range nodes {
		ids = append(ids, fmt.Sprint(id))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
