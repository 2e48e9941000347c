package settings

import (
	"regexp"
	"strings"

	"runnel/analysis/snapshot"
)

var functionCall = regexp.MustCompile(`\{\{-?\s*function\(\s*(?:['"]\w+['"]\s*,\s*)?['"](\w+)['"]`)

// FunctionsCalled names the project's functions that a node's own template asks dbt for. Only dbt creates them.
func FunctionsCalled(s *snapshot.Snapshot, node *snapshot.Node) (names []string) {
	if len(s.Functions()) == 0 || !strings.Contains(node.Template.Text, "function(") {
		return nil
	}
	for _, call := range functionCall.FindAllStringSubmatch(node.Template.Text, -1) {
		names = append(names, call[1])
	}
	return names
}
