package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"runnel/analysis/site"
)

// OpenAt makes a folder that the user named, anywhere.
func OpenAt(dir string) (*Folder, error) {
	root, err := openUnder(dir, ".")
	if err != nil {
		return nil, fmt.Errorf("can't use the folder %s: %w", dir, err)
	}
	return &Folder{root, dir}, nil
}

// WriteSite puts a site in a folder under this one. It removes the parts of an earlier site, and touches no other file.
func (f *Folder) WriteSite(dir string, files site.Files) error {
	index := path.Join(dir, site.IndexFile)
	if old, err := f.ReadFile(index); err == nil && !site.IsIndex(old) {
		return fmt.Errorf("%s is there already and is not a site of Runnel's; remove it, or name another folder with --out", index)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := f.MkdirAll(path.Join(dir, site.PartsDir), 0o777); err != nil {
		return err
	}
	for name, content := range files {
		if name == site.IndexFile {
			continue
		}
		if err := f.writeFiles(path.Join(dir, path.Dir(name)), map[string]string{path.Base(name): string(content)}); err != nil {
			return err
		}
	}
	// The page goes last, so that it never names parts which are not there yet.
	err := f.replace(index, func(w io.Writer) error {
		_, err := w.Write(files[site.IndexFile])
		return err
	})
	if err != nil {
		return err
	}
	entries, err := fs.ReadDir(f.FS(), path.Join(dir, site.PartsDir))
	for _, entry := range entries {
		if name := path.Join(site.PartsDir, entry.Name()); files[name] == nil && site.IsPart(name) {
			err = errors.Join(err, f.Remove(path.Join(dir, name)))
		}
	}
	return err
}
