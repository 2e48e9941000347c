package incremental

import (
	"context"
	"slices"
	"time"

	"runnel/analysis/compile"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// link resolves the references of every node that is new or that a change of names may concern, then restores the order.
func (c *compiler) link() {
	started := time.Now()
	c.inferDialect()
	c.followNames()
	if !c.opening {
		c.followDeclarations()
	}
	ids := sorted(c.toLink)
	c.toLink = set[project.ID]{}
	var rewired []*snapshot.Node
	for _, made := range inParallel(context.Background(), ids, c.linkNode) {
		old, node := made.old, made.node
		c.put(old, node)
		c.dangling.keep(node.ID, slices.ContainsFunc(node.Edges, func(edge snapshot.Edge) bool { return edge.Target == "" }))
		c.markStale(node)
		if old.Links == snapshot.Unlinked || old.Enabled != node.Enabled || !slices.Equal(old.Parents, node.Parents) {
			rewired = append(rewired, node)
		}
	}
	if len(rewired) > 0 {
		c.order(rewired)
		c.graphChanged()
	}
	c.record("resolution", started, len(ids))
}

// remade is a node of the draft, and what is to take its place.
type remade struct{ old, node *snapshot.Node }

func (c *compiler) linkNode(id project.ID) *remade {
	old := c.draft.Node(id)
	node := *old
	node.Links = compile.Link(&c.draft.Snapshot, old)
	node.Cycle, node.Loops = old.Cycle, old.Loops
	return &remade{old, &node}
}

func (c *compiler) followNames() {
	if len(c.changedNames) == 0 {
		return
	}
	for key := range c.changedNames {
		for _, namesake := range c.draft.Named(key.Kind, key.Name) {
			c.touch(namesake)
			for _, referrer := range c.draft.Referrers(namesake) {
				c.toLink[referrer.ID] = true
			}
		}
	}
	for id := range c.dangling {
		// Any new name may be the better suggestion for a misspelt one.
		node := c.draft.Node(id)
		c.touch(node)
		if slices.ContainsFunc(node.Edges, func(edge snapshot.Edge) bool { return c.changedNames[name{Kind: edge.Kind, Name: edge.LookupName()}] }) {
			c.toLink[id] = true
		}
	}
	for patch := range c.strayPatches {
		c.touched[patch.Properties.Location.File] = true
	}
	c.changedNames = set[name]{}
}

// followDeclarations marks the composed nodes that read the declaration of one which is being linked again.
func (c *compiler) followDeclarations() {
	queue := slices.DeleteFunc(c.toLink.list(), func(id project.ID) bool { return !isComposed(c.draft.Node(id)) })
	followed := set[project.ID]{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, referrer := range c.draft.Referrers(c.draft.Node(queue[0])) {
			if !isComposed(referrer) {
				continue
			}
			c.toLink[referrer.ID] = true
			// What a node inherits is part of its own declaration to those that read it.
			inherits := slices.ContainsFunc(referrer.Edges, func(edge snapshot.Edge) bool { return edge.Target == queue[0] && !edge.Unordered })
			if inherits && !followed[referrer.ID] {
				followed[referrer.ID], queue = true, append(queue, referrer.ID)
			}
		}
	}
}

func isComposed(node *snapshot.Node) bool {
	_, composed := node.Spec.(compile.Composed)
	return composed
}
