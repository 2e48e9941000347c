package compile

import (
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// Operation makes a node, which is in no snapshot, in whose context a macro can be called by itself.
func Operation(s *snapshot.Snapshot, pkg *project.Package, macro string, at text.Location) *snapshot.Node {
	return detached(s, project.ID("macro."+macro), &project.Resource{
		Kind: project.Operation, Package: pkg, Name: macro, FQN: []string{pkg.Name, macro}, Location: at, Properties: &project.Properties{},
	})
}
