package output

import (
	"context"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"runnel/analysis/artifact"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
)

// ManifestFile is the manifest's name in the output folder.
const ManifestFile = "manifest.json"

// indexFile lists the files that Compile wrote, so that it never removes anyone else's.
const indexFile = artifact.CompiledDir + "/.runnel-files-v1"

// Compilation is what Compile did.
type Compilation struct {
	artifact.Compiled
	Phases []snapshot.Phase
}

// Compile writes the SQL of some nodes and their manifest, and removes SQL that it wrote for nodes that are gone or broken.
func (f *Folder) Compile(ctx context.Context, s *snapshot.Snapshot, nodes []*snapshot.Node, options artifact.Options) (Compilation, error) {
	started := time.Now()
	paths := artifact.CompiledPaths(s)
	run := &render.Run{Invocation: project.Invocation{Command: "compile", ID: uuid.NewString(), Started: started}}
	compiled, err := artifact.WriteCompiled(ctx, s, nodes, paths, run, f.writeFiles)
	if err == nil {
		err = f.prune(paths, nodes, compiled.Files)
	}
	if err != nil {
		return Compilation{}, err
	}
	rendered := time.Now()
	options.CompiledFiles = compiled.Files
	err = f.WriteManifest(s, nodes, options)
	return Compilation{compiled, []snapshot.Phase{
		{Name: "write SQL", Time: rendered.Sub(started), Count: len(compiled.Files)},
		{Name: "write manifest", Time: time.Since(rendered), Count: len(nodes)},
	}}, err
}

// WriteManifest writes the manifest of some nodes.
func (f *Folder) WriteManifest(s *snapshot.Snapshot, nodes []*snapshot.Node, options artifact.Options) error {
	options.GeneratedAt = time.Now().UTC().Format(time.RFC3339)
	return f.replace(ManifestFile, func(w io.Writer) error { return artifact.Write(w, s, nodes, options) })
}

// prune keeps what was just written, and the earlier files of nodes that were not selected.
func (f *Folder) prune(paths map[project.ID]string, selected []*snapshot.Node, written map[project.ID]string) error {
	unselected, kept := map[string]bool{}, map[string]bool{}
	for _, name := range paths {
		unselected[name] = true
	}
	for _, node := range selected {
		delete(unselected, paths[node.ID])
	}
	writtenAs := map[string]string{}
	for _, name := range written {
		kept[name], writtenAs[strings.ToLower(name)] = true, name
	}
	index, _ := f.ReadFile(indexFile)
	for name := range strings.SplitSeq(string(index), "\n") {
		if unselected[name] {
			kept[name] = true
		} else if !kept[name] && strings.HasPrefix(path.Clean(name), artifact.CompiledDir+"/") && !f.sameFile(name, writtenAs[strings.ToLower(name)]) {
			_ = f.Remove(name) // The user may have removed it already.
		}
	}
	return f.writeFiles(artifact.CompiledDir, map[string]string{path.Base(indexFile): strings.Join(slices.Sorted(maps.Keys(kept)), "\n")})
}

// sameFile is true of two names that differ only in letter case, where the file system ignores it.
func (f *Folder) sameFile(a, b string) bool {
	first, errA := f.Stat(a)
	second, errB := f.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
