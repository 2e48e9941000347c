package incremental

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// What FindBelow looks through at most, so that a home folder or a huge repository costs little.
const (
	deepestProject = 4
	mostFolders    = 2000
)

// FindBelow lists the projects that lie least deep in a folder.
func FindBelow(top string) (roots []string) {
	level, listed := []string{top}, 0
	for range deepestProject + 1 {
		var below []string
		for _, dir := range level[:min(len(level), mostFolders-listed)] {
			listed++
			if IsRoot(dir) {
				roots = append(roots, dir)
				continue
			}
			entries, _ := os.ReadDir(dir) // A folder that can't be listed shows no project.
			for _, entry := range entries {
				if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && !holdsCopies(name) {
					below = append(below, filepath.Join(dir, name))
				}
			}
		}
		if level = below; len(roots) > 0 {
			break
		}
	}
	return roots
}

// IsInstalledCode reports whether a folder of that name is one that a package manager fills.
func IsInstalledCode(name string) bool {
	return slices.Contains([]string{"node_modules", "site-packages", "dbt_packages", "dbt_modules"}, name)
}

// holdsCopies picks the folders in which other people's projects turn up.
func holdsCopies(name string) bool {
	return IsInstalledCode(name) || name == "venv" || name == "target"
}
