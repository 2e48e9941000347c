package incremental

import (
	"context"
	"reflect"
	"slices"
	"time"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
)

// complete makes a node of each resource that was declared anew or has another patch, and drops those that are gone.
func (c *compiler) complete() {
	started := time.Now()
	c.match()
	ids := sorted(c.toComplete)
	c.toComplete = set[project.ID]{}
	for i, node := range inParallel(context.Background(), ids, c.completeNode) {
		c.replace(ids[i], node)
	}
	c.record("rendering", started, len(ids))
}

func (c *compiler) completeNode(id project.ID) *snapshot.Node {
	declared := c.resources[id]
	if declared == nil {
		return nil
	}
	resource := c.reader.Complete(declared, c.patchOf[id])
	old := c.draft.Node(id)
	if old != nil && onlyDescriptionMoved(old, resource) {
		moved := *old
		moved.Resource = resource
		return &moved
	}
	return c.discoverNode(id, resource, old)
}

// onlyDescriptionMoved reports whether an edit did no more to a model than shift its entry in a YAML file,
// which is what typing there does to every entry below the cursor.
func onlyDescriptionMoved(old *snapshot.Node, now *project.Resource) bool {
	if old.Kind != project.Model || len(old.Discovery.Diagnostics) > 0 || old.Config().ContractEnforced() && len(old.AnalysisDiagnostics) > 0 {
		return false
	}
	before, after := *old.Resource, *now
	before.Properties, after.Properties = nil, nil
	return before.Template.Text != "" && reflect.DeepEqual(&before, &after) && sameWords(old.Properties, now.Properties)
}

func sameWords(a, b *project.Properties) bool {
	return a.Description.Text == b.Description.Text && slices.EqualFunc(a.Columns, b.Columns, func(x, y project.Column) bool {
		return x.Name == y.Name && x.Type == y.Type && x.Quote == y.Quote && x.Description.Text == y.Description.Text && reflect.DeepEqual(x.Extra, y.Extra)
	})
}

// discover renders again the nodes whose macros changed.
func (c *compiler) discover(ctx context.Context, ids []project.ID) {
	if len(ids) == 0 {
		return
	}
	started, count := time.Now(), 0
	for i, node := range inParallel(ctx, ids, func(id project.ID) *snapshot.Node {
		old := c.draft.Node(id)
		return c.discoverNode(id, old.Resource, old)
	}) {
		if node != nil {
			c.replace(ids[i], node)
			count++
		}
	}
	c.record("rendering", started, count)
}

// discoverNode keeps of the old analysis only the signature, which tells later whether dependants must follow.
func (c *compiler) discoverNode(id project.ID, resource *project.Resource, old *snapshot.Node) *snapshot.Node {
	node := &snapshot.Node{ID: id, Resource: resource, Links: snapshot.Unlinked, Analysis: snapshot.NoColumns}
	if old != nil {
		node.Links = old.Links
		if old.Analysis != snapshot.NoColumns {
			node.Analysis = &snapshot.Analysis{Signature: old.Signature}
		}
	}
	node.Discovery = guarded(resource.Location, func() *render.Discovery {
		return render.Discover(c.draft.Project, c.draft.Macros, resource)
	}, func(found []diag.Diagnostic) *render.Discovery {
		return &render.Discovery{Config: resource.Config, Diagnostics: found}
	})
	return node
}

// replace puts a node, or nil, in the place of the old one, and marks what must follow.
func (c *compiler) replace(id project.ID, node *snapshot.Node) {
	old := c.draft.Node(id)
	if old == nil && node == nil {
		return
	}
	c.put(old, node)
	c.countNodeSigns(old, -1)
	c.countNodeSigns(node, 1)
	if node != nil && old != nil && node.Discovery == old.Discovery {
		return
	}
	c.toLink.keep(id, node != nil)
	if c.opening {
		return
	}
	for _, seed := range [...]*snapshot.Node{old, node} {
		if seed != nil && seed.Kind == project.Seed {
			for _, source := range c.draft.Twins(seed) {
				c.toAnalyze[source.ID] = true
			}
		}
	}
	delete(c.toDiscover, id)
	if node != nil {
		c.markStale(node)
	} else {
		delete(c.toAnalyze, id)
		delete(c.depth, id)
		delete(c.patchOf, id)
		delete(c.dangling, id)
		delete(c.graphReaders, id)
	}
	if old != nil && node != nil {
		c.touchNamesakes(node)
	}
	if old == nil || node == nil || !snapshot.SameNames(old, node) {
		c.rename(old)
		c.rename(node)
	} else if looksTheSame(old, node) {
		return
	}
	if old != nil {
		for _, referrer := range c.draft.Referrers(old) {
			c.markStale(referrer)
		}
	}
	c.touchReadersByName(old)
	c.touchReadersByName(node)
	c.graphChanged()
}

// touchReadersByName marks the files that hard-code a table of the node's name, since they may be told to use a ref.
func (c *compiler) touchReadersByName(node *snapshot.Node) {
	for _, reader := range c.draft.MayReadByName(node) {
		c.touch(reader)
	}
}

// looksTheSame reports whether other nodes' templates see the same name, settings and YAML entry in both.
func looksTheSame(a, b *snapshot.Node) bool {
	sameEntry := sameWords(a.Properties, b.Properties) && reflect.DeepEqual(a.Written.Entry, b.Written.Entry)
	return sameEntry && a.Relation() == b.Relation() && reflect.DeepEqual(a.Config(), b.Config())
}

// rename marks the nodes whose references may now find something else, because node came or went.
func (c *compiler) rename(node *snapshot.Node) {
	if node == nil || node.Test != nil {
		return
	}
	for _, key := range node.Names() {
		c.changedNames[key] = true
	}
	for _, referrer := range c.draft.Referrers(node) {
		c.toLink[referrer.ID] = true
	}
}

// touchNamesakes marks the files that report a clash with node's name, since they point at its place.
func (c *compiler) touchNamesakes(node *snapshot.Node) {
	if node.Test == nil {
		for _, namesake := range c.draft.Named(node.Kind, node.LookupName()) {
			c.touch(namesake)
		}
	}
}

func (c *compiler) graphChanged() {
	for id := range c.graphReaders {
		c.toAnalyze[id] = true
	}
}
