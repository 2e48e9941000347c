package ide

import (
	"slices"
	"strings"

	"runnel/analysis/cube"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/yamldoc"
)

// The names in dbt's semantic layer are its own: filters, other models' entities and tools outside the project use them.
// A member with no expr reads the column of its name, so it gets an expr when either name changes.

// semanticMemberAt finds the member of a semantic model that an occurrence names, if it names one.
func (v *View) semanticMemberAt(o Occurrence) (*snapshot.Node, *cube.Member) {
	for _, node := range append(v.Lookup([]project.ID{o.Symbol.Node}), v.NodesIn(o.File)...) {
		if node.Kind != project.SemanticModel {
			continue
		}
		for _, member := range node.Spec.(*cube.Cube).Members {
			if member.Name.Location() == o.Location || o.Symbol == ColumnSymbol(node.ID, member.Name.Text) {
				return node, member
			}
		}
	}
	return nil, nil
}

func (v *View) birthOfMember(model *snapshot.Node, member *cube.Member) ([]*birth, error) {
	at := member.Name.Location()
	if member.Role != cube.Measure {
		return nil, v.obstacle(at, "'%s' is a dimension or an entity, which queries outside the project ask for by name: to rename its column, start in the model", member.Name.Text)
	}
	isMetric := func(node *snapshot.Node) bool { return node.Kind == project.Metric && node.Location == at }
	if slices.ContainsFunc(v.NodesIn(at.File), isMetric) || slices.Contains(model.Provides, project.Provided{Kind: project.Metric, Name: member.Name.Text}) {
		return nil, v.obstacle(at, "'%s' is also a metric, which queries outside the project ask for by name", member.Name.Text)
	}
	return []*birth{{Location: at, node: model, name: member.Name.Text}}, nil
}

// keepSemanticNames writes an expr for the member whose name was also its column's, and takes that place off the plan.
func (p *sqlPlan) keepSemanticNames() (edits []Edit) {
	if p.node.Kind != project.SemanticModel {
		return nil
	}
	for _, member := range p.node.Spec.(*cube.Cube).Members {
		at := member.Name.Location()
		isName := func(o Occurrence) bool { return o.Location == at }
		if member.SQL.Location() != at || !slices.ContainsFunc(p.uses, isName) {
			continue
		}
		p.kept = slices.DeleteFunc(p.kept, isName)
		column := member.Name.Text
		if !p.carriers[p.node.ID] {
			p.uses, column = slices.DeleteFunc(p.uses, isName), p.newName
		}
		edits = append(edits, p.addAfter(p.yamlEntry(at), "name", "expr: "+yamlScalar(column)))
	}
	return edits
}

// keepInlineNames names the entity and the dimension that a column's entry makes of it, if they go by the column's name.
func (r columnRename) keepInlineNames(column *yamldoc.Node) (edits []Edit, err error) {
	pair := "name: " + yamlScalar(column.Get("name").String())
	for _, key := range []string{"entity", "dimension"} {
		switch details := column.Get(key); {
		case details.Is(yamldoc.Null), details.Get("name") != nil:
		case r.isOwnMapping(column, details):
			edits = append(edits, r.addFirst(details, pair))
		case details.Is(yamldoc.String) && strings.HasSuffix(r.content(details.Location().File)[:details.Span.Start], " "):
			edits = append(edits, Edit{details.Location(), "{" + pair + ", type: " + details.Text + "}"})
		default:
			return nil, r.obstacle(column.Key(key).Location(), "the column's %s goes by its name: give that a name of its own first", key)
		}
	}
	return edits, nil
}

// derivedSemanticOccurrences are the columns in the expressions of a model's derived dimensions and entities.
func (v *View) derivedSemanticOccurrences(node *snapshot.Node, entry *yamldoc.Node) (found []Occurrence) {
	for _, members := range entry.Get("derived_semantics").Entries {
		for _, member := range members.Items() {
			found = append(found, v.ColumnsInSQL(member.Get("expr").Excerpt(), node)...)
		}
	}
	return found
}
