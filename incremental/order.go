package incremental

import (
	"math"
	"reflect"
	"slices"

	"runnel/analysis/graph"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// order restores two facts after nodes got other parents: each node is deeper than every parent that is not on a cycle
// with it, and each node knows its cycles. Depths need not be the least possible, so most edits change none.
func (c *compiler) order(rewired []*snapshot.Node) {
	var ids []project.ID
	region := map[project.ID]*snapshot.Node{}
	add := func(node *snapshot.Node) {
		if node.Test == nil {
			ids, region[node.ID] = append(ids, node.ID), node
		}
	}
	for _, node := range rewired {
		if node.Test == nil && !c.isInOrder(node) {
			add(node)
		}
	}
	for i := 0; i < len(ids) && !c.opening; i++ {
		for _, child := range c.draft.Children(ids[i]) {
			if region[child] == nil {
				add(c.draft.Node(child))
			}
		}
	}
	parents := func(id project.ID) []project.ID { return region[id].Parents }
	for component := range graph.Components(ids, parents) {
		depth := int32(1)
		for _, id := range component {
			delete(c.depth, id)
		}
		for _, id := range component {
			for _, parent := range parents(id) {
				depth = max(depth, c.depth[parent]+1)
			}
		}
		for _, id := range component {
			c.depth[id] = depth
		}
		c.markCycles(component, parents)
	}
}

func (c *compiler) isInOrder(node *snapshot.Node) bool {
	own := c.depth[node.ID]
	return len(node.Cycle) == 0 && own > 0 &&
		!slices.ContainsFunc(node.Parents, func(parent project.ID) bool { return c.depth[parent] == 0 || c.depth[parent] >= own })
}

func (c *compiler) markCycles(component []project.ID, parents func(project.ID) []project.ID) {
	if id := component[0]; len(component) == 1 && !slices.Contains(parents(id), id) {
		c.setCycles(id, nil, nil)
		return
	}
	members := set[project.ID]{}
	for _, id := range component {
		members[id] = true
	}
	inside := func(id project.ID) []project.ID {
		return slices.DeleteFunc(slices.Clone(parents(id)), func(parent project.ID) bool { return !members[parent] })
	}
	loops := map[project.ID][][]project.ID{}
	for _, loop := range graph.Cycles(component, inside) {
		for _, id := range loop {
			loops[id] = append(loops[id], loop)
		}
	}
	for _, id := range component {
		c.setCycles(id, inside(id), loops[id])
	}
}

func (c *compiler) setCycles(id project.ID, cycle []project.ID, loops [][]project.ID) {
	old := c.draft.Node(id)
	if len(cycle)+len(old.Cycle) == 0 || slices.Equal(old.Cycle, cycle) && reflect.DeepEqual(old.Loops, loops) {
		return
	}
	node, links := *old, *old.Links
	links.Cycle, links.Loops, node.Links = cycle, loops, &links
	c.put(old, &node)
	c.toAnalyze[id] = true
}

// shallowestStale is the least depth at which work is left, or zero if finding it would walk much of the project.
func (c *compiler) shallowestStale() int32 {
	const few = 256
	if len(c.toDiscover)+len(c.toAnalyze) > few {
		return 0
	}
	shallowest := int32(math.MaxInt32)
	for _, pending := range []set[project.ID]{c.toDiscover, c.toAnalyze} {
		for id := range pending {
			shallowest = min(shallowest, c.depth[id])
		}
	}
	return shallowest
}
