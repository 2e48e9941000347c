package artifact

import (
	"context"
	"path"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"runnel/analysis/compile"
	"runnel/analysis/parallel"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// CompiledDir is the folder of compiled SQL, beside manifest.json.
const CompiledDir = "compiled"

// maxNameLength leaves room for a suffix within the 255 bytes that file systems allow.
const maxNameLength = 200

// CompiledPaths gives each node with SQL a path of its own under CompiledDir, which mirrors the project's folders.
// Paths are those of the whole project, so they don't depend on what is selected.
func CompiledPaths(s *snapshot.Snapshot) map[project.ID]string {
	paths, taken := map[project.ID]string{}, map[string]bool{}
	for _, node := range s.Nodes() {
		if !hasSQL(node) {
			continue
		}
		stem := compiledStem(s, node)
		name := stem + ".sql"
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = stem + "~" + strconv.Itoa(n) + ".sql"
		}
		paths[node.ID], taken[strings.ToLower(name)] = name, true
	}
	return paths
}

func hasSQL(node *snapshot.Node) bool {
	switch node.Kind {
	case project.Model, project.Snapshot, project.Analysis, project.Test:
		return !node.Python && (node.Template.Text != "" || node.Test != nil)
	}
	return false
}

func compiledStem(s *snapshot.Snapshot, node *snapshot.Node) string {
	parts := []string{CompiledDir}
	if node.Package != s.Project.Root() {
		parts = append(parts, "packages", node.Package.Name)
	}
	file := strings.TrimPrefix(node.File(), node.Package.Dir+"/")
	if inner := strings.TrimSuffix(file, path.Ext(file)); path.Ext(inner) == ".sql" && strings.HasPrefix(path.Ext(file), ".j") {
		file = inner // As in orders.sql.j2.
	}
	if extension := path.Ext(file); strings.EqualFold(extension, ".sql") && len(s.File(node.File()).Nodes) == 1 {
		parts = append(parts, strings.Split(strings.TrimSuffix(file, extension), "/")...)
	} else {
		parts = append(append(parts, strings.Split(strings.ReplaceAll(file, ".sql", "_sql"), "/")...), node.Name)
	}
	for i, part := range parts {
		parts[i] = plainName(part)
	}
	return strings.Join(parts, "/")
}

// plainName makes any text one name in a folder, on every system.
func plainName(name string) string {
	if strings.Trim(name, ". ") == "" {
		return "_"
	}
	name = strings.ToValidUTF8(name[:min(len(name), maxNameLength)], "")
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
}

// Compiled is what WriteCompiled did.
type Compiled struct {
	// Files are the paths that were written.
	Files map[project.ID]string
	// Gaps counts the files that hold a placeholder for a value that only the warehouse knows.
	Gaps int
}

// batchSize is the most files of one folder that are written together.
const batchSize = 64

// WriteCompiled renders nodes, and hands their SQL to write from several goroutines: some files of one folder at a time, by name.
// A node whose template fails has a diagnostic instead of a file.
func WriteCompiled(ctx context.Context, s *snapshot.Snapshot, nodes []*snapshot.Node, paths map[project.ID]string,
	run *render.Run, write func(dir string, files map[string]string) error,
) (Compiled, error) {
	batches := batchesByFolder(nodes, paths)
	compiled := Compiled{Files: make(map[project.ID]string, len(nodes))}
	var noting sync.Mutex
	note := func(id project.ID, sql string) {
		_, hasGap := text.FindHole(sql)
		noting.Lock()
		defer noting.Unlock()
		if compiled.Files[id] = paths[id]; hasGap {
			compiled.Gaps++
		}
	}
	err := parallel.Each(ctx, len(batches), func(i int) error {
		files := make(map[string]string, len(batches[i]))
		for _, node := range batches[i] {
			if output := compile.SQL(ctx, s, node, compile.Request{Run: run}); !output.Failed {
				files[path.Base(paths[node.ID])] = output.SQL
				note(node.ID, output.SQL)
			}
		}
		if len(files) == 0 || ctx.Err() != nil {
			return nil
		}
		return write(path.Dir(paths[batches[i][0].ID]), files)
	})
	return compiled, err
}

func batchesByFolder(nodes []*snapshot.Node, paths map[project.ID]string) (batches [][]*snapshot.Node) {
	latest := map[string]int{}
	for _, node := range nodes {
		if paths[node.ID] == "" {
			continue
		}
		dir := path.Dir(paths[node.ID])
		if at, found := latest[dir]; !found || len(batches[at]) == batchSize {
			latest[dir], batches = len(batches), append(batches, nil)
		}
		batches[latest[dir]] = append(batches[latest[dir]], node)
	}
	return batches
}
