package compile

import (
	"runnel/analysis/data"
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
		table.PrimaryKey = primaryKey(node)
	}
}

// primaryKey lists the columns that a node's constraints make its primary key.
func primaryKey(node *snapshot.Node) []string {
	var names []string
	for _, column := range node.Properties.Columns {
		if primaryKeyIn(column.Extra.Get("constraints")) != nil {
			names = append(names, column.Name)
		}
	}
	for _, column := range data.List(primaryKeyIn(node.Config().Get("constraints")).Get("columns")) {
		if name, isName := snapshot.PlainColumn(data.String(column)); isName {
			names = append(names, name)
		}
	}
	return names
}

func primaryKeyIn(constraints any) data.Map {
	for _, constraint := range data.List(constraints) {
		if entry, _ := constraint.(data.Map); entry.String("type") == "primary_key" {
			return entry
		}
	}
	return nil
}
