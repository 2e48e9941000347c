// Package deps installs a project's packages: local folders, git repositories, archives and those of dbt's hub.
package deps

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"runnel/analysis/project"
	"runnel/analysis/reader/dbt"
	"runnel/analysis/reader/setup"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// Package is one that was installed.
type Package struct {
	Name string `json:"name"`
	// Source is "package" (the hub), "git", "tarball" or "local", and Address is the value of that key.
	Source  string `json:"source"`
	Address string `json:"address"`
	// Version is a hub package's version or a repository's commit.
	Version      string `json:"version,omitempty"`
	Subdirectory string `json:"subdirectory,omitempty"`

	// dir is where its files are until it is put in place. A hub package has none before it is downloaded.
	dir, download string
	needs         []spec
	// project is the name in an archive's project file, which may differ from the one that its entry gives it.
	project string
}

// installer is one run. Everything is fetched into staging before any installed package is touched.
type installer struct {
	ctx                   context.Context
	root, folder, staging string
	scope                 render.Scope
	// pins are the lock's entries that still count though the list has changed, by key.
	pins     map[string]spec
	fetched  map[string]*Package
	listings map[string]*listing
}

// Install makes the packages folder match the project's list, and writes the lock. A lock that was made for this list
// decides the versions, unless upgrade is set. After an error the old packages and lock are as they were.
func Install(ctx context.Context, root string, p *project.Project, upgrade bool) ([]*Package, error) {
	in := &installer{
		ctx: ctx, root: root, folder: filepath.Join(root, p.PackagesDir), scope: render.Scope{Vars: p.Options.Vars, Env: p.Options.Env, Secrets: true},
		pins: map[string]spec{}, fetched: map[string]*Package{}, listings: map[string]*listing{},
	}
	packages, err := in.run(p.PackagesDir, upgrade)
	for _, pkg := range packages {
		pkg.Address = in.scrub(pkg.Address)
	}
	if err != nil {
		return nil, errors.New(in.scrub(err.Error()))
	}
	return packages, nil
}

var credentials = regexp.MustCompile(`://[^/@\s]+@`)

func (in *installer) scrub(message string) string {
	var secrets []string
	for name, value := range in.scope.Env {
		if render.IsSecret(name) && value != "" {
			secrets = append(secrets, value)
		}
	}
	return credentials.ReplaceAllString(text.Mask(message, secrets), "://*****@")
}

func (in *installer) run(packagesDir string, upgrade bool) ([]*Package, error) {
	wanted, err := readList(in.root, in.scope)
	if err != nil || len(wanted) == 0 {
		return nil, err
	}
	hash, isLocked := listHash(wanted), false
	if !upgrade {
		if wanted, isLocked, err = in.applyLock(wanted, hash); err != nil {
			return nil, err
		}
	}
	if err := in.makeStaging(packagesDir); err != nil {
		return nil, err
	}
	defer os.RemoveAll(in.staging)
	packages, err := in.resolve(wanted, !isLocked)
	if err != nil {
		return nil, err
	}
	undo, err := in.swap(packages)
	if err == nil && !isLocked {
		err = in.writeLock(packages, hash)
	}
	if err != nil {
		return nil, errors.Join(err, undo())
	}
	return packages, nil
}

// applyLock returns the lock's entries if it was made for this list. Otherwise it keeps what it can of them as pins.
func (in *installer) applyLock(wanted []spec, hash string) (specs []spec, isLocked bool, err error) {
	lock, err := readYAML(filepath.Join(in.root, dbt.LockFile), dbt.PackagesSchema)
	if err != nil {
		return nil, false, fmt.Errorf("%w Pass --upgrade to write the lock anew", err)
	}
	locked, err := readSpecs(lock.Get("packages"), in.scope)
	lockHash := lock.Get("sha1_hash").String()
	if err != nil || lockHash == hash {
		return locked, true, err
	}
	for _, pin := range locked {
		// A lock doesn't say which branch or tag gave a commit, so after a change to the list the commit can't be trusted.
		if pin.source == hub || lockHash == "" {
			in.pins[pin.key()] = pin
		}
	}
	return wanted, false, nil
}

func (in *installer) writeLock(packages []*Package, hash string) error {
	content := "packages:\n"
	for _, pkg := range packages {
		content += "  - name: " + yamldoc.Quote(pkg.Name) + "\n"
		versionKey := map[string]string{hub: "version", git: "revision"}[pkg.Source]
		for _, entry := range [...][2]string{{pkg.Source, pkg.Address}, {versionKey, pkg.Version}, {"subdirectory", pkg.Subdirectory}} {
			if entry[1] != "" {
				content += "    " + entry[0] + ": " + yamldoc.Quote(entry[1]) + "\n"
			}
		}
	}
	file := filepath.Join(in.root, dbt.LockFile)
	if err := atomic.WriteFile(file, bytes.NewBufferString(content+"sha1_hash: "+yamldoc.Quote(hash)+"\n")); err != nil {
		return err
	}
	return os.Chmod(file, 0o644)
}

// makeStaging works inside the packages folder, so that moving a package into place is one rename.
func (in *installer) makeStaging(packagesDir string) error {
	if !setup.IsInside(packagesDir) {
		return fmt.Errorf("packages-install-path is %s; it must be a folder inside the project, since what is in it gets replaced", packagesDir)
	}
	root, err := os.OpenRoot(in.root)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(packagesDir, 0o755); err != nil {
		return err // Also when a link leads it out of the project.
	}
	in.staging, err = os.MkdirTemp(in.folder, ".installing-")
	return err
}

// swap moves the old packages aside and the new ones in. undo reverses as much as was done.
func (in *installer) swap(packages []*Package) (undo func() error, err error) {
	var moves [][2]string
	undo = func() (err error) {
		for _, done := range slices.Backward(moves) {
			err = errors.Join(err, os.Rename(done[1], done[0]))
		}
		return err
	}
	move := func(from, to string) {
		if err == nil {
			if err = os.Rename(from, to); err == nil {
				moves = append(moves, [2]string{from, to})
			}
		}
	}
	old, err := os.ReadDir(in.folder)
	for _, entry := range old {
		if in.isReplaced(entry, packages) {
			move(filepath.Join(in.folder, entry.Name()), filepath.Join(in.staging, "old-"+entry.Name()))
		}
	}
	for _, pkg := range packages {
		from, to := pkg.dir, filepath.Join(in.folder, pkg.Name)
		if from == to {
			continue
		}
		if pkg.Source == local && err == nil {
			from, err = in.link(pkg)
		}
		move(from, to)
	}
	return undo, err
}

// isReplaced is true of an installed package, and never of a local package's own folder or of any other file.
func (in *installer) isReplaced(entry fs.DirEntry, packages []*Package) bool {
	path := filepath.Join(in.folder, entry.Name())
	if slices.ContainsFunc(packages, func(p *Package) bool {
		return p.Source == local && strings.HasPrefix(p.dir+string(filepath.Separator), path+string(filepath.Separator))
	}) {
		return false
	}
	_, err := os.Stat(filepath.Join(path, dbt.ProjectFile))
	return err == nil || entry.Type()&fs.ModeSymlink != 0 || slices.ContainsFunc(packages, func(p *Package) bool { return p.Name == entry.Name() })
}

// symlink is a variable for the test of systems that allow none.
var symlink = os.Symlink

// link makes the link to a local package. It is relative, so that the project can be moved.
// Where links are not allowed, as for most users of Windows, it makes a copy.
func (in *installer) link(pkg *Package) (string, error) {
	target, err := filepath.Rel(in.folder, pkg.dir)
	if err != nil {
		return "", err
	}
	link := filepath.Join(in.staging, "link-"+pkg.Name)
	if symlink(target, link) == nil {
		return link, nil
	}
	return link, in.copyPackage(pkg.dir, link)
}

// copyPackage copies a folder's plain files. It leaves out the packages folder, since a project may lie inside its package.
func (in *installer) copyPackage(from, to string) error {
	if err := os.Mkdir(to, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		source := filepath.Join(from, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (source == in.folder || entry.Name() == ".git"):
			return fs.SkipDir
		}
		if info, _ := os.Stat(source); info == nil || !info.Mode().IsRegular() {
			return nil
		}
		file, err := os.Open(source)
		if err != nil {
			return err
		}
		defer file.Close()
		return writeFile(root, name, file)
	})
}
