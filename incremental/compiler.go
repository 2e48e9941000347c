package incremental

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
)

type set[T comparable] map[T]bool

func (s set[T]) list() []T { return slices.AppendSeq(make([]T, 0, len(s)), maps.Keys(s)) }

// sorted lists a set in order. Paths and ids were allocated in about that order, so work on them suits the processor's caches.
func sorted[T cmp.Ordered](s set[T]) []T {
	items := s.list()
	slices.Sort(items)
	return items
}

func (s set[T]) keep(item T, wanted bool) {
	if wanted {
		s[item] = true
	} else {
		delete(s, item)
	}
}

// compiler brings a draft up to date with changes to files. A cold run is one that starts with none.
// Each step takes its work from a set below and adds to the sets of later steps. One goroutine owns it all.
type compiler struct {
	draft    snapshot.Draft
	files    files
	reader   project.Reader
	settings *questioner
	// folders are those that have been listed, and settingsFiles what the reader made of its own files.
	folders       set[string]
	settingsFiles map[string]*project.File

	declarations
	depth map[project.ID]int32
	signs signCounts

	// Work that is always done at once, because every node's links depend on it.
	toComplete, toLink set[project.ID]
	// Work that can wait, and that an edit may interrupt.
	rewrittenMacros, renamedDocs set[string]
	toDiscover, toAnalyze        set[project.ID]

	// dangling are the nodes with a reference that found nothing, and graphReaders those whose templates read `graph`.
	dangling, graphReaders set[project.ID]
	// changedNames have gained, lost or changed a node since the last linking.
	changedNames set[name]
	// touched are the files whose diagnostics may have changed since they were last published.
	touched set[string]
	// opening is set while the first files are read. Nothing follows from a change then, as all is yet to be done.
	opening bool

	// readings are those of the large YAML files that are open. typing is nil unless one of them is only partly up to date.
	readings map[string]*wholeReading
	typing   *typedEntries
}

type name = project.Provided

// openSettings reads the settings, and no other file. It reports false if the folder has no project file.
func openSettings(root string, from files, options project.Options, watch func(dir string)) (*compiler, bool) {
	c := &compiler{
		files:    from,
		settings: &questioner{files: from, local: disk{root}, watch: watch, answers: map[question]uint64{}},
		folders:  set[string]{}, settingsFiles: map[string]*project.File{},
		declarations: newDeclarations(), depth: map[project.ID]int32{}, signs: signCounts{},
		toComplete: set[project.ID]{}, toLink: set[project.ID]{}, toDiscover: set[project.ID]{}, toAnalyze: set[project.ID]{},
		dangling: set[project.ID]{}, graphReaders: set[project.ID]{}, changedNames: set[name]{}, touched: set[string]{}, rewrittenMacros: set[string]{},
		renamedDocs: set[string]{}, readings: map[string]*wholeReading{},
	}
	layout, isProject := layoutOf(c.settings)
	options, faulty := withEnvironment(options, c.settings)
	c.reader = layout.Open(c.settings, options)
	c.draft.Root, c.draft.Project = root, c.reader.Project()
	for _, file := range slices.Concat(faulty, c.reader.Settings()) {
		c.settingsFiles[file.Path] = file
	}
	return c, isProject
}

// newCompiler is openSettings, and then reads every file.
func newCompiler(root string, from files, options project.Options, watch func(dir string)) (*compiler, bool) {
	started := time.Now()
	c, isProject := openSettings(root, from, options, watch)
	c.draft.Macros = render.NewMacros(c.draft.Project, nil)
	paths := set[string]{}
	for file := range c.settingsFiles {
		paths[file] = true
	}
	for file := range from.buffers {
		paths[file] = true
	}
	if isProject {
		c.walk(c.reader.Folders(), paths)
	}
	c.record("discovery", started, len(paths))
	c.opening = true
	c.read(from, paths)
	c.opening = false
	// Every node has been rendered with these macros, and every file is touched.
	c.rewrittenMacros, c.renamedDocs = set[string]{}, set[string]{}
	return c, isProject
}

// update takes in changes at paths, which may be folders. It reports false if the project must be opened anew.
func (c *compiler) update(now files, changed set[string]) bool {
	if path, wasTyping := c.restoreEntries(); wasTyping {
		changed[path] = true
	}
	if len(changed) == 0 {
		return true
	}
	if c.settings.outdated(now, changed) {
		return false
	}
	c.files = now
	c.read(now, c.expand(changed))
	return true
}

func (c *compiler) settled() bool {
	return len(c.rewrittenMacros)+len(c.renamedDocs)+len(c.toDiscover)+len(c.toAnalyze) == 0
}

// settle does all the work that is left, or as much as it can before ctx ends.
func (c *compiler) settle(ctx context.Context) {
	c.touchDocUsers(ctx)
	if c.markMacroUsers(ctx); ctx.Err() != nil {
		return
	}
	c.discover(ctx, c.toDiscover.list())
	c.link()
	if len(c.toDiscover) == 0 {
		c.analyze(ctx, nil)
	}
}

// settleFiles does only the work that the diagnostics of some files depend on.
func (c *compiler) settleFiles(ctx context.Context, paths set[string]) {
	for ctx.Err() == nil {
		needed := c.neededBy(paths)
		if len(needed) > 0 && len(c.rewrittenMacros) > 0 {
			c.markMacroUsers(ctx)
			continue
		}
		stale := slices.DeleteFunc(needed.list(), func(id project.ID) bool { return !c.toDiscover[id] })
		if len(stale) == 0 {
			c.analyze(ctx, needed)
			return
		}
		// Discovery can give a node other parents, so the ancestors are collected again.
		c.discover(ctx, stale)
		c.link()
	}
}

// neededBy gives the nodes that the files declare or describe, and all their ancestors that might be stale.
func (c *compiler) neededBy(paths set[string]) set[project.ID] {
	needed := set[project.ID]{}
	for path := range paths {
		if file := c.draft.File(path); file != nil {
			for _, id := range file.Nodes {
				needed[id] = true
			}
			for _, patch := range file.Declared.Patches {
				if node := c.draft.Patched(patch); node != nil {
					needed[node.ID] = true
				}
			}
		}
	}
	// No ancestor at a lesser depth than all stale nodes can be affected, so a keystroke stops at the node's parents.
	shallowest := c.shallowestStale()
	for queue := needed.list(); len(queue) > 0; queue = queue[1:] {
		for _, parent := range c.draft.Node(queue[0]).Parents {
			if !needed[parent] && c.depth[parent] >= shallowest {
				needed[parent] = true
				queue = append(queue, parent)
			}
		}
	}
	return needed
}

func (c *compiler) record(phase string, started time.Time, count int) {
	at := slices.IndexFunc(c.draft.Stats, func(p snapshot.Phase) bool { return p.Name == phase })
	if at < 0 {
		at, c.draft.Stats = len(c.draft.Stats), append(c.draft.Stats, snapshot.Phase{Name: phase})
	}
	c.draft.Stats[at].Time += time.Since(started)
	c.draft.Stats[at].Count += count
}

// put writes a node, or nil, in the place of the old one, and notes the files that show its diagnostics.
func (c *compiler) put(old, node *snapshot.Node) {
	c.draft.Replace(old, node)
	if c.opening {
		return
	}
	c.touch(node)
	if old != nil && (node == nil || old.Resource != node.Resource) {
		c.touch(old)
	}
	if mayChangeRelation(old, node) {
		// Each of two nodes that build one relation points at the other.
		for _, other := range slices.Concat(c.draft.Clashing(old), c.draft.Clashing(node)) {
			c.touch(other)
		}
	}
	if before, after := old.Statement(), node.Statement(); !before.Equal(after) {
		for _, statement := range [...]*snapshot.Statement{before, after} {
			if statement != nil && c.draft.Node(statement.About) != nil {
				c.toAnalyze[statement.About] = true
			}
		}
	}
}

// mayChangeRelation reports whether a node came or went, or differs in something that decides which table it builds.
func mayChangeRelation(old, node *snapshot.Node) bool {
	if old == nil || node == nil {
		return true
	}
	return old.Resource != node.Resource || old.Discovery != node.Discovery || old.Enabled != node.Enabled
}

// markStale asks for a node to be analysed. A generic test has no query of ours, and its findings are worked out when
// they are shown. There are several for each model, so they are spared both analysis and a depth.
func (c *compiler) markStale(node *snapshot.Node) {
	if node.Test == nil {
		c.toAnalyze[node.ID] = true
	} else if !c.opening {
		c.touch(node)
	}
}

func (c *compiler) markAllStale() {
	for node := range c.draft.All() {
		c.markStale(node)
	}
}

func (c *compiler) touch(node *snapshot.Node) {
	if node == nil {
		return
	}
	c.touched[node.File()] = true
	if described := node.Properties.Location.File; described != "" {
		c.touched[described] = true
	}
}
