package incremental

import (
	"context"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// analyzers are for the kinds of node that a package of their own analyses.
var analyzers = map[project.Kind]func(context.Context, *snapshot.Snapshot, *snapshot.Node) *snapshot.Analysis{}
