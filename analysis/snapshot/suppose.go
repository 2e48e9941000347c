package snapshot

import (
	"runnel/analysis/project"
	"runnel/analysis/sql/bind"
)

// WithSignatures is the snapshot as it would be if some nodes had other columns. Nothing is analysed again.
func (s *Snapshot) WithSignatures(signatures map[project.ID]*bind.Signature) *Snapshot {
	supposed := *s
	supposed.nodes.share()
	for id, signature := range signatures {
		node, analysis := *s.Node(id), *s.Node(id).Analysis
		node.Analysis, analysis.Signature = &analysis, signature
		supposed.nodes.set(id, &node)
	}
	return &supposed
}
