package fingerprint

import (
	"encoding/json"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

var (
	// labels change nothing in a table.
	labels = []string{"tags", "meta", "docs", "description", "group", "access", "enabled", "full_refresh", "freshness", "replay_on_change"}
	// ownKeys and laterOwnKeys are the build settings that a dbt project may keep under meta. A new one belongs in the
	// second list, or it would change the first part of a Sum.
	ownKeys = []string{
		"cursor", "cursor_type", "cursor_grain", "cursor_inputs", "cursor_start", "cursor_end", "cursor_watermark_mode",
		"lookback", "batch_size", "incremental_mode", "microbatch_strategy", "replace_key", "import",
	}
	laterOwnKeys = []string{"null_values", "decimal_mark", "date_order", "incremental_strategy"}
)

func setting(key string, value any) string {
	encoded, _ := json.Marshal(value)
	return key + "=" + strings.ReplaceAll(string(encoded), `\r\n`, `\n`)
}

func ownSettings(config project.Config, keys []string) (lines []string) {
	for _, key := range keys {
		if value := config.Own(key); value != nil {
			lines = append(lines, setting(key, value))
		}
	}
	return lines
}

func settings(config project.Config) []string {
	lines := ownSettings(config, ownKeys)
	for _, entry := range config.Map {
		if entry.Value != nil && !slices.Contains(labels, entry.Key) && !slices.Contains(ownKeys, entry.Key) {
			lines = append(lines, setting(entry.Key, entry.Value))
		}
	}
	slices.Sort(lines)
	return lines
}

// hiddenSettings shape a node's table from outside its config and its rendered SQL.
func hiddenSettings(s *snapshot.Snapshot, node *snapshot.Node) []string {
	lines := ownSettings(node.Config(), laterOwnKeys)
	if file := s.File(node.File()); node.Python && file != nil {
		lines = append(lines, setting("python", file.Content))
	}
	if doubled := s.Project.DoubledFloats(node.Config()); doubled != nil {
		lines = append(lines, setting("column_types", doubled))
	}
	if node.Config().ContractEnforced() {
		for _, column := range node.Properties.Columns {
			lines = append(lines, setting(column.Name, column.Extra.Get("constraints")))
		}
	}
	isMicrobatch := node.Config().String("incremental_strategy") == "microbatch"
	for _, parent := range s.Lookup(node.Parents) {
		if parent.Source != nil && parent.Source.Expression != "" {
			lines = append(lines, compact(s, parent.Source.Expression))
		}
		if isMicrobatch {
			lines = append(lines, parent.Config().String("event_time"))
		}
	}
	return lines
}
