package incremental

import (
	"context"
	"path"
	"slices"

	"runnel/analysis/project"
)

// walk adds the project's files below some folders to paths.
func (c *compiler) walk(dirs []string, paths set[string]) {
	seen := set[string]{}
	for len(dirs) > 0 {
		dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
			repeated := seen[dir]
			seen[dir] = true
			return repeated
		})
		var below []string
		for i, listed := range inParallel(context.Background(), dirs, c.list) {
			c.folders[dirs[i]] = true
			below = append(below, listed.folders...)
			for _, file := range listed.files {
				paths[file] = true
			}
		}
		dirs = below
	}
}

type folder struct{ files, folders []string }

func (c *compiler) list(dir string) *folder {
	// Watching comes first, so that no file can appear unseen between the two.
	c.settings.watch(dir)
	entries, err := c.files.store.list(dir)
	listed := &folder{}
	if err != nil && !isAbsent(err) {
		listed.files = append(listed.files, dir)
	}
	for _, item := range entries {
		child := path.Join(dir, item.name)
		if !item.isFolder {
			if role, _ := c.reader.Role(child); role != project.Unrelated {
				listed.files = append(listed.files, child)
			}
		} else if !isToolFolder(item.name) {
			listed.folders = append(listed.folders, child)
		}
	}
	return listed
}

func isToolFolder(name string) bool { return name == ".git" || name == ".runnel" }

// expand replaces each changed folder by the files that were in it and those that are in it now.
func (c *compiler) expand(changed set[string]) set[string] {
	paths, dirs := set[string]{}, set[string]{}
	for changedPath := range changed {
		paths[changedPath] = true
		if role, _ := c.reader.Role(changedPath); role != project.Unrelated && !c.folders[changedPath] {
			// The file may come before any word of its folder, whose removal must then take it along.
			for dir := path.Dir(changedPath); dir != path.Dir(dir) && !c.folders[dir]; dir = path.Dir(dir) {
				c.folders[dir] = true
			}
			continue
		}
		for _, root := range c.reader.Folders() {
			if changedPath == "." || within(root, changedPath) {
				dirs[root] = true
			} else if within(changedPath, root) && !isToolFolder(path.Base(changedPath)) && c.isFolder(changedPath) {
				dirs[changedPath] = true
			}
		}
	}
	if len(dirs) == 0 {
		return paths
	}
	for file := range c.draft.AllFiles() {
		for dir := file.Path; !paths[file.Path] && dir != path.Dir(dir); dir = path.Dir(dir) {
			if dirs[path.Dir(dir)] {
				paths[file.Path] = true
			}
		}
	}
	c.walk(dirs.list(), paths)
	return paths
}

// isFolder reports whether a path is a folder, or was one.
func (c *compiler) isFolder(dir string) bool {
	if c.folders[dir] {
		return true
	}
	resolved, _ := c.files.store.resolve(dir)
	_, err := c.files.store.list(dir)
	return err == nil && path.Base(resolved) == path.Base(dir)
}
