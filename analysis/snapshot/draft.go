package snapshot

import (
	"cmp"
	"slices"
	"sync"

	"runnel/analysis/project"
)

// Draft is the next snapshot while it is being made. One goroutine writes it; between writes, many may read it.
type Draft struct{ Snapshot }

// Draft starts a variation of a snapshot, which stays as it is.
func (s *Snapshot) Draft() *Draft {
	draft := &Draft{*s}
	draft.Freeze()
	return draft
}

// Freeze returns the draft as it stands. Later writes don't show in the result.
func (d *Draft) Freeze() *Snapshot {
	frozen := d.Snapshot
	d.Stats = nil
	for _, shared := range []interface{ share() }{
		&d.files, &d.nodes, &d.names[0], &d.names[1], &d.names[2], &d.children, &d.mentions,
		&d.stored, &d.seeds, &d.readersByName, &d.statements, &d.patched, &d.docs, &d.fixtures,
	} {
		shared.share()
	}
	return &frozen
}

// SetFile adds or replaces the file at path, or removes it when file is nil.
func (d *Draft) SetFile(path string, file *File) {
	old := d.File(path)
	d.words = d.words.after(path)
	d.indexMarks(path, old.declared(), file.declared())
	if old != nil && (file == nil || file.Declared != old.Declared) {
		for _, doc := range old.Declared.Docs {
			d.docs.remove(doc.Name, doc)
		}
		for _, patch := range old.Declared.Patches {
			d.patched.delete(patch)
		}
	}
	if file == nil {
		d.files.delete(path)
		return
	}
	for _, doc := range file.Declared.Docs {
		if !slices.Contains(d.docs.get(doc.Name), doc) {
			d.docs.add(doc.Name, doc)
		}
	}
	d.files.set(path, file)
}

var nothingDeclared = &project.File{}

func (f *File) declared() *project.File {
	if f == nil {
		return nothingDeclared
	}
	return f.Declared
}

// indexMarks keeps track of the files that are fixtures, and of those that mark a time spine.
func (d *Draft) indexMarks(path string, before, after *project.File) {
	d.fixtures.move(path, before.Fixture, after.Fixture)
	if before.HasTimeSpine != after.HasTimeSpine {
		d.timeSpines = slices.DeleteFunc(slices.Clone(d.timeSpines), func(other string) bool { return other == path })
		if after.HasTimeSpine {
			d.timeSpines = append(d.timeSpines, path)
		}
	}
}

// AddPatched records a node that a patch describes.
func (d *Draft) AddPatched(patch *project.Patch, id project.ID) { d.patched.add(patch, id) }

// ClearPatched forgets which nodes a patch describes.
func (d *Draft) ClearPatched(patch *project.Patch) { d.patched.delete(patch) }

// Replace puts a node in the place of the draft's node of its id, and keeps the indexes true. One of them may be nil.
func (d *Draft) Replace(old, node *Node) {
	id := cmp.Or(node, old).ID
	d.summary.add(old, -1)
	d.summary.add(node, 1)
	if old == nil || node == nil || old.Discovery != node.Discovery && !SameNames(old, node) {
		d.eachName(old, func(index *nameIndex, key name) { index.remove(key, id) })
		d.eachName(node, func(index *nameIndex, key name) { index.add(key, id) })
	}
	cameOrWent := old == nil || node == nil
	if cameOrWent || old.Resource != node.Resource || old.Discovery != node.Discovery || old.Enabled != node.Enabled {
		d.entries = d.entries.without(id)
	}
	if cameOrWent || old.Discovery != node.Discovery {
		d.stored.move(id, old.tableName(), node.tableName())
		if cmp.Or(node, old).Kind == project.Seed {
			d.seeds.move(id, old.tableName(), node.tableName())
		}
	}
	reindex(&d.readersByName, id, old.hardCodedNames(), node.hardCodedNames())
	if before, after := old.links(), node.links(); before != after {
		reindex(&d.children, id, before.Parents, after.Parents)
		reindex(&d.mentions, id, before.mentioned(), after.mentioned())
		if before.States != nil {
			d.statements.remove(before.States.About, before.States)
		}
		if after.States != nil {
			d.statements.add(after.States.About, after.States)
		}
	}
	if node == nil {
		d.nodes.delete(id)
	} else {
		d.nodes.set(id, node)
	}
}

// SameNames reports whether every reference finds one node exactly when it finds the other.
func SameNames(a, b *Node) bool {
	sameVersion := a.Version == b.Version && a.Latest == b.Latest
	return sameVersion && isConfiguredOn(a) == isConfiguredOn(b) && slices.Equal(a.Names(), b.Names())
}

func (d *Draft) eachName(node *Node, change func(*nameIndex, name)) {
	if node == nil {
		return
	}
	for _, key := range node.Names() {
		index := d.namesOf(key.Kind)
		change(index, key)
		index.sorted = &sync.Map{}
	}
}

func (n *Node) links() *Links {
	if n == nil {
		return Unlinked
	}
	return n.Links
}

func (l *Links) mentioned() []project.ID {
	var targets []project.ID
	for _, edge := range l.Edges {
		isMention := edge.Target != "" && (edge.Unordered || !l.Enabled)
		if isMention && !slices.Contains(l.Parents, edge.Target) && !slices.Contains(targets, edge.Target) {
			targets = append(targets, edge.Target)
		}
	}
	return targets
}

func reindex[K comparable](index *lists[K, project.ID], id project.ID, before, after []K) {
	if slices.Equal(before, after) {
		return
	}
	for _, target := range before {
		if !slices.Contains(after, target) {
			index.remove(target, id)
		}
	}
	for _, target := range after {
		if !slices.Contains(before, target) {
			index.add(target, id)
		}
	}
}

// Statement is Links.States, or nil for no node.
func (n *Node) Statement() *Statement { return n.links().States }
