package incremental

import (
	"os"
	"path/filepath"

	"runnel/analysis/previous"
)

// Artifacts gives a folder of an earlier run's files. As in dbt, a relative path starts at the project's root.
func Artifacts(root, dir string) previous.Folder {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root, dir)
	}
	return previous.Folder{Name: dir, Files: os.DirFS(dir)}
}
