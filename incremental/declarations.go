package incremental

import (
	"cmp"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// declarations are the resources and patches as files declare them, before the two are put together.
type declarations struct {
	resources map[project.ID]*project.Resource
	byName    map[name][]project.ID
	patches   map[name][]*project.Patch
	// toMatch are the names whose resources and patches must be paired again.
	toMatch set[name]
	patchOf map[project.ID]*project.Patch
	// strayPatches describe nothing. Their diagnostics suggest names, so they change with any name.
	strayPatches set[*project.Patch]
}

func newDeclarations() declarations {
	return declarations{
		resources: map[project.ID]*project.Resource{}, byName: map[name][]project.ID{}, patches: map[name][]*project.Patch{},
		toMatch: set[name]{}, patchOf: map[project.ID]*project.Patch{},
		strayPatches: set[*project.Patch]{},
	}
}

// redeclare replaces what one file declares.
func (c *compiler) redeclare(before, after *snapshot.File) {
	for i, id := range after.Nodes {
		resource := after.Declared.Resources[i]
		if key := patchName(resource); resource.Test == nil && c.resources[id] == nil {
			c.byName[key], c.toMatch[key] = append(c.byName[key], id), true
		}
		c.resources[id], c.toComplete[id] = resource, true
	}
	for i, id := range before.Nodes {
		if resource := before.Declared.Resources[i]; c.resources[id] == resource {
			delete(c.resources, id)
			remove(c.byName, patchName(resource), id)
			c.toComplete[id], c.toMatch[patchName(resource)] = true, true
		}
	}
	for _, patch := range before.Declared.Patches {
		delete(c.strayPatches, patch)
		for _, lookup := range patch.Names {
			remove(c.patches, name{Kind: patch.Kind, Name: lookup}, patch)
			c.toMatch[name{Kind: patch.Kind, Name: lookup}] = true
		}
	}
	for _, patch := range after.Declared.Patches {
		for _, lookup := range patch.Names {
			key := name{Kind: patch.Kind, Name: lookup}
			c.patches[key], c.toMatch[key] = append(c.patches[key], patch), true
		}
	}
}

// patchName is the name by which patches find a resource. A source's patch applies to all its tables.
func patchName(resource *project.Resource) name {
	return name{Kind: resource.Kind.Namespace(), Name: cmp.Or(resource.Group, resource.Name)}
}

func remove[K, V comparable](lists map[K][]V, key K, value V) {
	if lists[key] = slices.DeleteFunc(lists[key], func(v V) bool { return v == value }); len(lists[key]) == 0 {
		delete(lists, key)
	}
}

// match pairs resources with patches, and marks those whose patch is another than before.
func (c *compiler) match() {
	// A patch that may apply to several names ties their outcomes together.
	for queue := c.toMatch.list(); len(queue) > 0; queue = queue[1:] {
		for _, patch := range c.patches[queue[0]] {
			c.strayPatches[patch], c.touched[patch.Properties.Location.File] = true, true
			for _, lookup := range patch.Names {
				if key := (name{Kind: patch.Kind, Name: lookup}); !c.toMatch[key] {
					c.toMatch[key], queue = true, append(queue, key)
				}
			}
		}
	}
	for key := range c.toMatch {
		for _, patch := range c.patches[key] {
			c.draft.ClearPatched(patch)
		}
	}
	for key := range c.toMatch {
		ids := c.byName[key]
		slices.Sort(ids)
		for _, id := range ids {
			patch := c.bestPatch(c.resources[id])
			if patch != c.patchOf[id] {
				c.patchOf[id], c.toComplete[id] = patch, true
			}
			if patch != nil {
				c.draft.AddPatched(patch, id)
				delete(c.strayPatches, patch)
			}
		}
	}
	c.toMatch = set[name]{}
}

// bestPatch picks the patch for a resource. The project's own entry beats a package's, then the first in file order.
func (c *compiler) bestPatch(resource *project.Resource) *project.Patch {
	var best *project.Patch
	for _, patch := range c.patches[patchName(resource)] {
		if c.appliesTo(patch, resource) && (best == nil || c.comparePatches(patch, best) < 0) {
			best = patch
		}
	}
	return best
}

// appliesTo follows dbt: a patch means the first of its names that exists, in its own package if it is there.
func (c *compiler) appliesTo(patch *project.Patch, resource *project.Resource) bool {
	for _, lookup := range patch.Names {
		ids := c.byName[name{Kind: patch.Kind, Name: lookup}]
		if len(ids) == 0 {
			continue
		}
		inOwnPackage := slices.ContainsFunc(c.preferEnabled(ids), func(id project.ID) bool { return c.resources[id].Package == patch.Package })
		return lookup == patchName(resource).Name && (!inOwnPackage || resource.Package == patch.Package)
	}
	return false
}

// preferEnabled leaves out the namesakes that a project file switches off, unless that is all of them.
func (c *compiler) preferEnabled(ids []project.ID) []project.ID {
	if len(ids) == 1 {
		return ids
	}
	enabled := slices.DeleteFunc(slices.Clone(ids), func(id project.ID) bool {
		resource := c.reader.Complete(c.resources[id], nil)
		return !resource.Config.Merge(resource.Overrides.Map).Enabled()
	})
	if len(enabled) == 0 {
		return ids
	}
	return enabled
}

func (c *compiler) comparePatches(a, b *project.Patch) int {
	if root := c.draft.Project.Root(); (a.Package == root) != (b.Package == root) {
		if a.Package == root {
			return -1
		}
		return 1
	}
	first, second := a.Properties.Location, b.Properties.Location
	return cmp.Or(cmp.Compare(first.File, second.File), cmp.Compare(first.Span.Start, second.Span.Start), slices.Compare(a.Names, b.Names))
}
