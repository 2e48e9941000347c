package incremental

import (
	"context"
	"math"
	"slices"
	"time"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// analyze works through the stale nodes by depth, so parents come first. A node whose signature comes out as it was
// leaves its children alone. With a set of wanted nodes, the others stay stale.
func (c *compiler) analyze(ctx context.Context, wanted set[project.ID]) {
	started, count := time.Now(), 0
	levels, depth := map[int32][]project.ID{}, int32(math.MaxInt32)
	candidates := c.toAnalyze
	if wanted != nil {
		candidates = wanted
	}
	for id := range candidates {
		if c.toAnalyze[id] {
			levels[c.depth[id]] = append(levels[c.depth[id]], id)
			depth = min(depth, c.depth[id])
		}
	}
	for ; len(levels) > 0 && ctx.Err() == nil; depth++ {
		ids := levels[depth]
		delete(levels, depth)
		slices.Sort(ids)
		for _, made := range inParallel(ctx, ids, func(id project.ID) *remade {
			old := c.draft.Node(id)
			node := *old
			node.Analysis = c.analyzeNode(ctx, old)
			return &remade{old, &node}
		}) {
			if made == nil {
				continue
			}
			count++
			if !c.setAnalysis(made.old, made.node) {
				continue
			}
			for _, child := range c.draft.Children(made.node.ID) {
				if c.depth[child] == 0 {
					c.markStale(c.draft.Node(child))
				}
				// A child that is no deeper lies on a cycle with this node, and does not see its columns.
				if !c.toAnalyze[child] && c.depth[child] > depth {
					c.toAnalyze[child] = true
					if wanted == nil || wanted[child] {
						levels[c.depth[child]] = append(levels[c.depth[child]], child)
					}
				}
			}
		}
	}
	if len(c.toAnalyze) == 0 {
		// An emptied map keeps its size, and would be slow to walk at each keystroke.
		c.toAnalyze = set[project.ID]{}
	}
	c.record("analysis", started, count)
}

func (c *compiler) analyzeNode(ctx context.Context, node *snapshot.Node) *snapshot.Analysis {
	if c.draft.File(node.File()).Unreadable {
		return &snapshot.Analysis{Signature: snapshot.NoColumns.Signature, Unresolved: "the file can't be read"}
	}
	analyzer := analyzers[node.Kind]
	if analyzer == nil || !node.Enabled {
		analyzer = compile.Analyze
	}
	return guarded(node.Location, func() *snapshot.Analysis {
		return analyzer(ctx, &c.draft.Snapshot, node)
	}, func(found []diag.Diagnostic) *snapshot.Analysis {
		return &snapshot.Analysis{Signature: snapshot.NoColumns.Signature, Unresolved: "Runnel failed", AnalysisDiagnostics: found}
	})
}

// setAnalysis reports whether the node's signature changed.
func (c *compiler) setAnalysis(old, node *snapshot.Node) bool {
	c.put(old, node)
	delete(c.toAnalyze, node.ID)
	c.graphReaders.keep(node.ID, node.ReadGraph)
	return !old.Signature.Equal(node.Signature)
}

// analyzeUpstream analyses some nodes, and every node that a trace of their columns may reach.
func (c *compiler) analyzeUpstream(ctx context.Context, nodes []*snapshot.Node) {
	wanted := set[project.ID]{}
	for len(nodes) > 0 {
		var reached []project.ID
		reach := func(id project.ID) {
			if id != "" && !wanted[id] {
				wanted[id], reached = true, append(reached, id)
			}
		}
		for _, node := range nodes {
			reach(node.ID)
		}
		for i := 0; i < len(reached); i++ {
			for _, edge := range c.draft.Node(reached[i]).Edges {
				reach(edge.Target)
			}
		}
		c.analyze(ctx, wanted)
		nodes = c.readWithoutEdge(reached)
	}
}

// readWithoutEdge lists the nodes that analysis found some others to read, by a hard-coded name or a late reference.
func (c *compiler) readWithoutEdge(readers []project.ID) []*snapshot.Node {
	var read []*snapshot.Node
	for _, reader := range c.draft.Lookup(readers) {
		for _, table := range reader.Lineage.HardCoded {
			read = append(read, c.draft.StoredAs(table))
		}
		for _, reference := range reader.LateReferences {
			read = append(read, c.draft.Resolve(reader.Resource, &reference))
		}
	}
	return slices.DeleteFunc(read, func(node *snapshot.Node) bool { return node == nil })
}
