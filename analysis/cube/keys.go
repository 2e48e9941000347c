package cube

import (
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/yamldoc"
)

// noteIdentifier keeps the column of an entity whose type says that each value has one row.
func noteIdentifier(model *project.Resource, entityType *yamldoc.Node, column string) {
	if (facts.Names{"primary", "unique"}).Has(entityType.String()) && plainName.MatchString(column) {
		spec := model.Spec.(*Cube)
		spec.Identifiers = append(spec.Identifiers, column)
	}
}

// Keys implements compile.Identifier.
func (c *Cube) Keys(node *snapshot.Node) (keys []facts.Key) {
	call, selectsAll := strings.CutPrefix(strings.ToLower(strings.TrimSpace(node.Template.Text)), "select * from {{")
	if !selectsAll || strings.Index(call, "}}") != len(call)-len("}}") {
		return nil
	}
	for _, column := range c.Identifiers {
		keys = append(keys, facts.Key{Columns: facts.Names{column}, NullsRepeat: true, Because: facts.Reason{What: "an entity of a semantic model"}})
	}
	primary := facts.Key{NullsRepeat: true, Because: facts.Reason{What: "the primary key of a cube"}}
	for _, member := range c.Members {
		if !member.PrimaryKey {
			continue
		}
		column := strings.TrimPrefix(strings.TrimSpace(member.SQL.Text), "{CUBE}.")
		if !plainName.MatchString(column) {
			return keys
		}
		primary.Columns = append(primary.Columns, column)
	}
	// A cube that extends another may inherit more of its key.
	if len(primary.Columns) > 0 && c.Extends == nil {
		keys = append(keys, primary)
	}
	return keys
}
