package artifact

import (
	"runnel/analysis/cube"
	"runnel/analysis/snapshot"
)

// definition is what a cube or a metric has beyond its columns.
type definition struct {
	Members []member `json:"members,omitempty"`
	Joins   []join   `json:"joins,omitempty"`

	MetricType  string   `json:"metric_type,omitzero"`
	Expressions []string `json:"expressions,omitempty"`
	TimeGrain   string   `json:"time_grain,omitzero"`
}

type member struct {
	Name string    `json:"name"`
	Role cube.Role `json:"role"`
	Type string    `json:"type"`
	SQL  string    `json:"sql"`
}

type join struct {
	Cube string `json:"cube"`
	SQL  string `json:"sql"`
}

func define(s *snapshot.Snapshot, node *snapshot.Node) (d definition) {
	switch spec := node.Spec.(type) {
	case *cube.Cube:
		view := cube.ViewOf(s, node)
		for _, owned := range view.Members {
			d.Members = append(d.Members, member{owned.Part.Name.Text, owned.Part.Role, owned.Part.Type, owned.Part.SQL.Text})
		}
		for _, owned := range view.Joins {
			d.Joins = append(d.Joins, join{owned.Part.Cube.Name, owned.Part.SQL.Text})
		}
	case *cube.Metric:
		d.MetricType, d.TimeGrain = spec.Type, spec.Grain
		for _, operand := range spec.Operands {
			d.Expressions = append(d.Expressions, operand.SQL)
		}
	}
	return d
}
