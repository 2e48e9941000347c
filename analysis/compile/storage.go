package compile

import (
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/template/render"
)

// describeStorage tells the binder what follows from how a node is stored.
func describeStorage(table *bind.Table, node *snapshot.Node) {
	table.Documented = node.Kind == project.Source && node.Template.Text == ""
	table.AnyName = render.IsUnknown(project.Relation{Identifier: table.Identifier})
	if node.Kind != project.Model {
		return
	}
	config := node.Config()
	materialized := config.Materialized()
	table.Stored = materialized != "ephemeral"
	table.Keyless = materialized == "ephemeral" || materialized == "view"
	if !table.Keyless && config.ContractEnforced() {
		for kind, columns := range constraints(node) {
			if kind == "primary_key" {
				table.PrimaryKey = append(table.PrimaryKey, columns...)
			}
		}
	}
}
