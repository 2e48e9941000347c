package compile

import "runnel/analysis/snapshot"

func analyzeSeed(s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	return declaredAnalysis(s, node, "its file is not read")
}
