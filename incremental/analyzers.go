package incremental

import (
	"context"

	"runnel/analysis/cube"
	"runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// analyzers are for the kinds of node that a package of their own analyses.
var analyzers = map[project.Kind]func(context.Context, *snapshot.Snapshot, *snapshot.Node) *snapshot.Analysis{
	project.Cube:          cube.Analyze,
	project.SemanticModel: cube.Analyze,
	project.Job:           jobspec.Analyze,
	project.JobTarget:     jobspec.Analyze,
	project.Metric:        cube.Analyze,
}
