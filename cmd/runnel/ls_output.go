package main

// These are the forms of dbt's `ls --output`, which scripts read.

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
)

var listOutputs = []string{"name", "selector", "path", formatJSON}

// listedKeys are the fields that --output json gives unless --output-keys names others.
var listedKeys = strings.Fields("name resource_type package_name original_file_path unique_id alias source_name config tags depends_on")

// printList prints a line for each node, in one of the listOutputs.
func printList(cmd *cobra.Command, s *snapshot.Snapshot, nodes []*snapshot.Node, output string, keys []string) error {
	var lines strings.Builder
	view := s.Dbt()
	for _, node := range nodes {
		switch output {
		case "name":
			lines.WriteString(report.Printable(node.DisplayName()) + "\n")
		case "selector":
			lines.WriteString(report.Printable(selectorOf(node)) + "\n")
		case "path":
			lines.WriteString(report.Printable(dbtnode.FilePath(node.Package, node.File())) + "\n")
		default:
			for shown := range view.All(node.Entry()) {
				if err := json.NewEncoder(&lines).Encode(pickFields(shown.Map(), keys)); err != nil {
					return err
				}
			}
		}
	}
	return printText(cmd, lines.String())
}

func selectorOf(node *snapshot.Node) string {
	if node.Kind.Namespace() == project.Model || slices.Contains([]project.Kind{project.Test, project.Analysis, project.Operation}, node.Kind) {
		return strings.Join(node.FQN, ".")
	}
	return string(node.Kind) + ":" + node.Package.Name + "." + node.LookupName()
}

// pickFields takes keys such as "name" or "config.materialized", and leaves out those that the node lacks.
func pickFields(fields data.Map, keys []string) data.Map {
	picked := data.Map{}
	if len(keys) == 0 {
		keys = listedKeys
	}
	for _, key := range strings.Fields(strings.Join(keys, " ")) {
		parts, within := strings.Split(key, "."), fields
		for _, part := range parts[:len(parts)-1] {
			within = within.Map(part)
		}
		if value, found := within.Lookup(parts[len(parts)-1]); found && (value != nil || len(parts) == 1) {
			picked = picked.With(key, value)
		}
	}
	return picked
}
