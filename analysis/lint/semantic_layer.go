package lint

import (
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func init() { register(rule{Node: checkSemanticLayer}) }

// checkSemanticLayer reports what dbt asks of a project's semantic models and metrics together.
func checkSemanticLayer(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	switch node.Kind {
	case project.SemanticModel:
		return checkTimeSpine(s, node)
	case project.Metric:
		return checkLabelTaken(s, node)
	}
	return nil
}

// checkTimeSpine reports a missing one once, at the first semantic model.
func checkTimeSpine(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	if s.HasTimeSpine() || len(s.Project.MissingPackages) > 0 {
		return nil
	}
	if names := s.SortedNames(project.SemanticModel); len(names) == 0 || names[0] != node.LookupName() {
		return nil
	}
	return []diag.Diagnostic{diag.Warningf(diag.DbtRefuses, node.Location, "dbt needs a time spine in a project that has semantic models").
		WithHelp("Add a model with a row for each day, and give its YAML entry a 'time_spine'.")}
}

func checkLabelTaken(s *snapshot.Snapshot, metric *snapshot.Node) []diag.Diagnostic {
	for _, label := range metric.Provides {
		if label.Kind != project.MetricLabel {
			continue
		}
		for _, other := range s.Named(label.Kind, label.Name) {
			if other.Enabled && other.Name != metric.Name {
				d := diag.Warningf(diag.DbtRefuses, metric.Location, "The label '%s' is also that of the metric '%s'", label.Name, other.Name)
				d.Related = []diag.Note{{Location: other.Location, Message: "also used here"}}
				return []diag.Diagnostic{d}
			}
		}
	}
	return nil
}
