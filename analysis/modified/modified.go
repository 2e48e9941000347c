// Package modified compares two manifests in dbt's format, by the rules of dbt's state: methods.
package modified

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"runnel/analysis/previous"
	"runnel/analysis/project"
)

// Comparison is a project now, against what it was.
type Comparison struct {
	Old, New *previous.Manifest
	// ComparesUnrendered is dbt's flag state_modified_compare_more_unrendered_values.
	ComparesUnrendered bool
	// changedMacros is made when it is first needed.
	changedMacros map[string]bool
}

// aspects are what may follow "modified.", each with its test for a node that both manifests have.
var aspects = map[string]func(old, now *previous.Node) bool{
	"body": sameBody, "configs": sameConfig, "persisted_descriptions": sameDescriptions, "relation": sameRelation, "contract": sameContract,
}

// Values lists what the state: method takes.
func Values() []string {
	values := []string{"new", "old", "modified", "unmodified", "modified.macros"}
	for aspect := range aspects {
		values = append(values, "modified."+aspect)
	}
	slices.Sort(values)
	return values
}

// Matches reports whether the node with an id has one of the Values.
func (c *Comparison) Matches(value, id string) bool {
	old, now := c.Old.Nodes[id], c.New.Nodes[id]
	other, isOther := c.other(id)
	if now == nil && !isOther {
		return false
	}
	isNew := old == nil && other.old == nil
	switch value {
	case "new", "old":
		return isNew == (value == "new")
	case "modified", "unmodified":
		nodeDiffers := now != nil && (isNew || !sameNode(old, now))
		isModified := nodeDiffers || isOther && other.isModified() || c.callsChangedMacro(id)
		return isModified == (value == "modified")
	case "modified.macros":
		return c.callsChangedMacro(id)
	}
	aspect := value[len("modified."):]
	if isOther {
		return other.differsIn(aspect)
	}
	return isNew || !aspects[aspect](old, now)
}

func sameNode(old, now *previous.Node) bool {
	if !sameConfig(old, now) || !slices.Equal(old.FQN, now.FQN) {
		return false
	}
	if now.TestMetadata != nil {
		return true // All else about a generic test is in its id.
	}
	sameForRefs := old.Access == now.Access && old.DeprecationDate == now.DeprecationDate && same(old.LatestVersion, now.LatestVersion)
	return sameForRefs && sameBody(old, now) && sameDescriptions(old, now) && sameRelation(old, now) && sameContract(old, now)
}

func same(a, b any) bool { return reflect.DeepEqual(a, b) }

func sameBody(old, now *previous.Node) bool {
	if now.Kind == project.Seed {
		return old.Checksum == now.Checksum
	}
	if now.TestMetadata != nil {
		// Its text is made up, with settings in an order that differs between versions of dbt.
		return slices.Equal(sortedPieces(old.RawCode), sortedPieces(now.RawCode))
	}
	return sameText(old.RawCode, now.RawCode)
}

func sortedPieces(call string) []string {
	return slices.Sorted(strings.FieldsFuncSeq(call, func(r rune) bool { return strings.ContainsRune("(,)", r) }))
}

var (
	// placeKeys say where a node is built, and labelKeys only label it.
	placeKeys = []string{"database", "schema", "alias"}
	labelKeys = []string{"tags", "group"}
	// pythonKeys are what dbt notes of a Python model's code, which is compared by itself.
	pythonKeys = []string{"config_keys_used", "config_keys_defaults", "meta_keys_used", "meta_keys_defaults"}
	// testKeys are the only settings of a test that count.
	testKeys = []string{"severity", "where", "limit", "fail_calc", "warn_if", "error_if", "store_failures", "store_failures_as"}
)

func sameConfig(old, now *previous.Node) bool {
	return sameKeys(old.UnrenderedConfig, now.UnrenderedConfig, func(key string) bool {
		if now.Kind == project.Test {
			return slices.Contains(testKeys, key)
		}
		return !slices.Contains(placeKeys, key) && !slices.Contains(labelKeys, key) && !slices.Contains(pythonKeys, key)
	})
}

// sameKeys tells a key that is absent from one that is null, as dbt does.
func sameKeys(old, now previous.Fields, counts func(key string) bool) bool {
	counted := func(all previous.Fields) previous.Fields {
		kept := previous.Fields{}
		maps.Copy(kept, all)
		maps.DeleteFunc(kept, func(key string, _ any) bool { return !counts(key) })
		return kept
	}
	return same(counted(old), counted(now))
}

func sameRelation(old, now *previous.Node) bool {
	return sameFields(old.UnrenderedConfig, now.UnrenderedConfig, placeKeys...)
}

func sameFields(old, now previous.Fields, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !same(old[key], now[key]) })
}

func sameDescriptions(old, now *previous.Node) bool {
	if now.Config.PersistDocs["relation"] == true && !sameText(old.Description, now.Description) {
		return false
	}
	return now.Config.PersistDocs["columns"] != true ||
		maps.EqualFunc(old.Columns, now.Columns, func(a, b previous.Column) bool { return sameText(a.Description, b.Description) })
}

// callsChangedMacro follows the calls that either manifest records. Only dbt's own has those that pass through its macros.
func (c *Comparison) callsChangedMacro(id string) bool {
	if c.changedMacros == nil {
		c.changedMacros = map[string]bool{}
		for macroID, now := range c.New.Macros {
			if old := c.Old.Macros[macroID]; old == nil || !sameText(old.SQL, now.SQL) {
				c.changedMacros[macroID] = true
			}
		}
	}
	old, now := c.Old.Nodes[id], c.New.Nodes[id]
	if len(c.changedMacros) == 0 || now == nil {
		return false
	}
	return c.reachesChange(c.New, now) || old != nil && sameBody(old, now) && sameConfig(old, now) && c.reachesChange(c.Old, old)
}

func (c *Comparison) reachesChange(manifest *previous.Manifest, node *previous.Node) bool {
	seen := map[string]bool{}
	for pending := slices.Clone(node.DependsOn.Macros); len(pending) > 0; pending = pending[1:] {
		if c.changedMacros[pending[0]] {
			return true
		}
		if macro := manifest.Macros[pending[0]]; macro != nil && !seen[pending[0]] {
			seen[pending[0]], pending = true, append(pending, macro.DependsOn.Macros...)
		}
	}
	return false
}

// sameText lets a checkout with CRLF agree with one without.
func sameText(a, b string) bool {
	return a == b || strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
}
