package live

import (
	"runnel/analysis/ide"
	"runnel/analysis/lineage"
	"runnel/analysis/snapshot"
)

// Find gives the node that a request means, and the column if the name goes on to one. A name is read as
// `runnel lineage` reads it, or is the id of any node that the file at path declares, such as a test.
// With no name it is the first node that the file declares or describes, and nil if there is none.
func Find(view *ide.View, path, name string) (node *snapshot.Node, column string, err error) {
	if name == "" {
		return view.NodeAround(path, 0), "", nil
	}
	for _, declared := range view.NodesIn(path) {
		if view.PublicID(declared) == name {
			return declared, "", nil
		}
	}
	return lineage.Find(view.Snapshot, name)
}
