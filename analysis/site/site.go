// Package site describes a project as web pages that need no server and no network.
//
// One script draws every page. index.html holds it, with an outline of all nodes. The rest comes in parts of a few
// hundred nodes, which the script loads when it needs them. They are scripts too, since a page that is opened as a file
// may fetch nothing else. vscode-extension/src/webview/site/data.ts reads these formats.
package site

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

const (
	// IndexFile is the page to open, and PartsDir the folder of all the other files.
	IndexFile = "index.html"
	PartsDir  = "runnel-parts"
	// partSize is how many nodes a part describes.
	partSize = 200
)

// Files are the contents of a site, by path.
type Files map[string][]byte

// IsPart reports whether a path is one that Build may give a part.
func IsPart(name string) bool {
	return slices.ContainsFunc([]string{"columns", "details", "search"}, func(kind string) bool {
		isOfKind, _ := path.Match(PartsDir+"/"+kind+"-[0-9]*.js", name)
		return isOfKind
	})
}

// inQuotes makes JSON a JavaScript string, since a browser reads that twice as fast as the same object in code.
var inQuotes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// Build makes the site of some nodes.
// It publishes whatever the snapshot holds, so load that with project.Options.ForPublishing.
func Build(ctx context.Context, s *snapshot.Snapshot, selected []*snapshot.Node) (Files, error) {
	b := newBuilder(s, selected)
	parts, err := b.parts(ctx, true)
	if err != nil {
		return nil, err
	}
	outline := b.outline()
	outline.Version, outline.Overview = versionOf(parts), b.overview()
	files := Files{}
	for name, part := range parts {
		files[PartsDir+"/"+name+".js"] = fmt.Appendf(nil, "runnelPart(%q,%q,'%s');\n", name, outline.Version, inQuotes.Replace(string(part)))
	}
	var index bytes.Buffer
	err = writePage(&index, s.Project.Name, outline, nil)
	files[IndexFile] = index.Bytes()
	return files, err
}

// WriteExplorer writes the explorer alone, as one file. It starts at a node and a column, if they are given.
func WriteExplorer(ctx context.Context, w io.Writer, s *snapshot.Snapshot, selected []*snapshot.Node, focus *snapshot.Node, column string) error {
	b := newBuilder(s, selected)
	start := &start{}
	if focus != nil {
		node := b.index.Of(focus)
		if start.Node = node.PublicID; column != "" {
			index := b.index.Column(node, column)
			start.Column = node.Columns[index].Name
		}
	}
	parts, err := b.parts(ctx, false)
	if err != nil {
		return err
	}
	outline := b.outline()
	outline.Explorer = start
	return writePage(w, s.Project.Name+" lineage", outline, parts)
}

type builder struct {
	snapshot *snapshot.Snapshot
	tracer   *lineage.Tracer
	index    *lineage.Index
	// nodes are those that are published. Parts refer to one by its number, which is its place here.
	nodes   []*lineage.IndexedNode
	numbers map[*lineage.IndexedNode]int
}

func newBuilder(s *snapshot.Snapshot, selected []*snapshot.Node) *builder {
	b := &builder{snapshot: s, tracer: lineage.New(s), numbers: map[*lineage.IndexedNode]int{}}
	b.index = b.tracer.Index()
	wanted := map[project.ID]bool{}
	for _, node := range b.tracer.WithOutsideTables(selected) {
		wanted[node.ID] = true
	}
	for _, node := range b.index.Nodes {
		if wanted[node.ID] {
			b.numbers[node], b.nodes = len(b.nodes), append(b.nodes, node)
		}
	}
	return b
}

// parts gives the JSON of each part, by name.
func (b *builder) parts(ctx context.Context, withDetails bool) (map[string][]byte, error) {
	var mu sync.Mutex
	parts := map[string][]byte{}
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	encode := func(name string, part func() any) {
		workers.Go(func() error {
			encoded, err := json.Marshal(part())
			mu.Lock()
			defer mu.Unlock()
			parts[name] = encoded
			return cmp.Or(err, working.Err())
		})
	}
	search := newSearchPart()
	for number, nodes := range slices.Collect(slices.Chunk(b.nodes, partSize)) {
		// The tracer is for one goroutine, so only the encoding of the columns is left to a worker.
		columns := b.columnsPart(nodes)
		search.add(columns)
		encode(fmt.Sprint("columns-", number), func() any { return columns })
		if withDetails {
			encode(fmt.Sprint("details-", number), func() any { return b.detailsPart(working, nodes) })
		}
	}
	encode(searchPartName, func() any { return search })
	return parts, workers.Wait()
}

// outline is what the page knows of the project before it loads any part.
type outline struct {
	Project  string `json:"project"`
	PartsDir string `json:"parts_dir"`
	PartSize int    `json:"part_size"`
	// Version is in each part too, so that a page never mixes the parts of two builds.
	Version  string `json:"version,omitzero"`
	Overview *prose `json:"overview,omitzero"`
	// Explorer is set for a page that is the explorer alone.
	Explorer *start        `json:"explorer,omitzero"`
	Nodes    []outlineNode `json:"nodes"`
}

type start struct {
	Node   string `json:"node,omitzero"`
	Column string `json:"column,omitzero"`
}

type outlineNode struct {
	ID           string `json:"id"`
	Name         string `json:"name"`
	Kind         string `json:"kind"`
	Materialized string `json:"materialized,omitzero"`
	File         string `json:"file"`
	Parents      []int  `json:"parents,omitempty"`
	// Undrawn marks a test or the like, which shows on a column's path and in no graph of nodes.
	Undrawn bool `json:"undrawn,omitzero"`
}

func (b *builder) outline() *outline {
	o := &outline{Project: b.snapshot.Project.Name, PartsDir: PartsDir, PartSize: partSize, Nodes: make([]outlineNode, len(b.nodes))}
	for i, node := range b.nodes {
		o.Nodes[i] = outlineNode{
			ID: node.PublicID, Name: node.DisplayName(), Kind: string(node.Kind), Materialized: lineage.Materialized(node.Node),
			File: node.File(), Undrawn: !lineage.IsDrawn(node.Node),
		}
		for _, parent := range node.Parents {
			if number, published := b.numbers[parent]; published {
				o.Nodes[i].Parents = append(o.Nodes[i].Parents, number)
			}
		}
	}
	return o
}

func versionOf(parts map[string][]byte) string {
	sum := xxh3.New()
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		_, _ = sum.Write(parts[name])
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

// overview is the docs block that dbt shows on the first page, if the project has one.
func (b *builder) overview() *prose {
	root := b.snapshot.Project.Root()
	if doc := b.snapshot.Doc(root, root.Name, "__overview__"); doc != nil {
		return new(newProse(doc.Text))
	}
	return nil
}
