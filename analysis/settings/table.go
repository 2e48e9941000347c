package settings

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

//go:embed table.txt
var tableText string

// Section is where a setting is written.
type Section string

// The sections: a node's config, the flags of the project file, and the environment.
const (
	ConfigKey Section = "config"
	Flag      Section = "flag"
	Variable  Section = "variable"
)

// Treatment is what a build does about a setting.
type Treatment string

// The treatments. A harmless setting can be ignored with no effect on any table. A node with a handed one goes to dbt.
const (
	Honoured Treatment = "honoured"
	Harmless Treatment = "harmless"
	Handed   Treatment = "handed"
	Refused  Treatment = "refused"
)

// Row is one setting of the table.
type Row struct {
	Section   Section
	Treatment Treatment
	// Value, if set, limits the row to that value of the setting.
	Name, Value string
	// Adapters and Materializations, if there are any, limit the row to those.
	Adapters, Materializations []string
	Note                       string
}

// String is the setting as a project writes it.
func (r Row) String() string { return strings.TrimSuffix(r.Name+": "+r.Value, ": ") }

// Table lists every setting, in the order of table.txt.
var Table = sync.OnceValue(func() (rows []Row) {
	for line := range strings.Lines(tableText) {
		cells := strings.Split(line, "|")
		if strings.HasPrefix(line, "#") || len(cells) == 1 {
			continue
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		row := Row{Section: Section(cells[0]), Treatment: Treatment(cells[1]), Note: cells[4]}
		for place := range strings.FieldsSeq(cells[3]) {
			if how := project.Materialization(place); how.IsBuiltIn() || how.IsForSomeEngines() {
				row.Materializations = append(row.Materializations, place)
			} else {
				row.Adapters = append(row.Adapters, place)
			}
		}
		for name := range strings.FieldsSeq(cells[2]) {
			row.Name, row.Value, _ = strings.Cut(name, "=")
			rows = append(rows, row)
		}
	}
	return rows
})

var configRows = sync.OnceValue(func() map[string][]Row {
	byName := map[string][]Row{}
	for _, row := range Table() {
		if row.Section == ConfigKey {
			byName[row.Name] = append(byName[row.Name], row)
		}
	}
	return byName
})

// IsConfigKey reports whether dbt, one of our engines' adapters or Runnel knows a key.
func IsConfigKey(key string) bool { return configRows()[key] != nil }

// rowOf finds the row for an entry of a node's config. A key that fits none is harmless: dbt ignores it too.
func rowOf(entry data.Entry, adapter string, how project.Materialization) Row {
	allows := func(limits []string, value string) bool { return limits == nil || slices.Contains(limits, value) }
	for _, row := range configRows()[entry.Key] {
		fitsValue := row.Value == "" || row.Value == data.String(entry.Value)
		if fitsValue && allows(row.Adapters, adapter) && allows(row.Materializations, string(how)) {
			return row
		}
	}
	return Row{Treatment: Harmless}
}

// isOn reports whether a value asks for anything.
func isOn(value any) bool {
	switch value := value.(type) {
	case data.Map:
		return len(value) > 0 && value.Bool("enabled", true)
	case []any:
		return len(value) > 0
	case string:
		return !slices.Contains([]string{"", "0", "false", "f", "no", "n", "off"}, strings.ToLower(strings.TrimSpace(value)))
	}
	return value != nil && value != false
}
