package artifact

import (
	"cmp"
	"context"
	"path"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"runnel/analysis/compile"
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

// WriteCompiled renders nodes and hands each one's SQL to write, from several goroutines.
// A node whose template fails has a diagnostic instead of a file.
func WriteCompiled(ctx context.Context, s *snapshot.Snapshot, nodes []*snapshot.Node, paths map[project.ID]string,
	run *render.Run, write func(path, sql string) error,
) (Compiled, error) {
	type outcome struct{ written, gaps bool }
	outcomes := make([]outcome, len(nodes))
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, node := range nodes {
		if paths[node.ID] == "" || working.Err() != nil {
			continue
		}
		workers.Go(func() error {
			output := compile.SQL(working, s, node, compile.Request{Run: run})
			if output.Failed {
				return nil
			}
			_, gaps := text.FindHole(output.SQL)
			outcomes[i] = outcome{true, gaps}
			return write(paths[node.ID], output.SQL)
		})
	}
	err := cmp.Or(workers.Wait(), ctx.Err())
	compiled := Compiled{Files: map[project.ID]string{}}
	for i, node := range nodes {
		if outcomes[i].written {
			compiled.Files[node.ID] = paths[node.ID]
		}
		if outcomes[i].gaps {
			compiled.Gaps++
		}
	}
	return compiled, err
}
