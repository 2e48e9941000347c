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
	c.followDeclarations()
	ids := c.toLink.list()
	c.toLink = set[project.ID]{}
	var rewired []project.ID
	for i, links := range inParallel(context.Background(), ids, func(id project.ID) *snapshot.Links {
		return compile.Link(&c.draft.Snapshot, c.draft.Node(id))
	}) {
		node := *c.draft.Node(ids[i])
		old := node.Links
		links.Cycle, links.Loops, node.Links = old.Cycle, old.Loops, links
		c.put(node.ID, &node)
		c.dangling.keep(node.ID, slices.ContainsFunc(links.Edges, func(edge snapshot.Edge) bool { return edge.Target == "" }))
		c.toAnalyze[node.ID] = true
		if old == snapshot.Unlinked || old.Enabled != links.Enabled || !slices.Equal(old.Parents, links.Parents) {
			rewired = append(rewired, node.ID)
		}
	}
	if len(rewired) > 0 {
		c.order(rewired)
		c.graphChanged()
	}
	c.record("resolution", started, len(ids))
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
