package deps

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"runnel/analysis/reader/dbt"
	"runnel/analysis/reader/setup"
)

// maxRounds bounds the depth of packages that need packages, and ends a search for versions that never settles.
const maxRounds = 50

// resolve chooses and fetches the packages. With transitive, it adds what they need until the choice stops changing.
func (in *installer) resolve(wanted []spec, transitive bool) ([]*Package, error) {
	var chosen []*Package
	for range maxRounds {
		specs := slices.Clone(wanted)
		for _, pkg := range chosen {
			specs = append(specs, pkg.needs...)
		}
		next, err := in.choose(specs)
		if err != nil {
			return nil, err
		}
		if !transitive || slices.Equal(next, chosen) {
			return next, in.complete(next)
		}
		chosen = next
	}
	return nil, errors.New("the packages' requirements of each other never settle; pin their versions")
}

func (in *installer) choose(specs []spec) (chosen []*Package, err error) {
	var keys []string
	groups := map[string][]spec{}
	for _, s := range specs {
		if groups[s.key()] == nil {
			keys = append(keys, s.key())
		}
		groups[s.key()] = append(groups[s.key()], s)
	}
	for _, key := range keys {
		pkg, err := in.chooseOne(groups[key])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", groups[key][0].shown(), err)
		}
		chosen = append(chosen, pkg)
	}
	return chosen, nil
}

// chooseOne finds the one version that satisfies all the entries for a package. It fetches each version once.
func (in *installer) chooseOne(specs []spec) (*Package, error) {
	s := specs[0]
	version, err := in.chooseVersion(specs)
	if err != nil {
		return nil, err
	}
	key := s.key() + " " + version
	if pkg := in.fetched[key]; pkg != nil {
		return pkg, nil
	}
	pkg := &Package{Source: s.source, Address: s.shown(), Version: version, Subdirectory: s.settings.String("subdirectory")}
	in.fetched[key] = pkg
	switch s.source {
	case hub:
		return pkg, in.describeRelease(pkg, s.address())
	case git:
		err = in.clone(pkg, s.address())
	case tarball:
		pkg.dir, err = in.download(s.address())
	case local:
		if pkg.dir = filepath.FromSlash(setup.Clean(s.address())); !filepath.IsAbs(pkg.dir) {
			pkg.dir = filepath.Join(in.root, pkg.dir)
		}
	}
	if err != nil {
		return nil, err
	}
	return pkg, in.readPackage(pkg, s)
}

func (in *installer) chooseVersion(specs []spec) (string, error) {
	pin, isPinned := in.pins[specs[0].key()]
	if specs[0].source == hub {
		return in.chooseRelease(specs, pin.settings.String("version"))
	}
	revision := ""
	for _, s := range specs {
		if revision = cmp.Or(revision, s.revision); s.revision != "" && s.revision != revision {
			return "", fmt.Errorf("it is wanted at both %s and %s", revision, s.revision)
		}
	}
	if isPinned {
		return pin.revision, nil
	}
	return revision, nil
}

func (in *installer) readPackage(pkg *Package, s spec) (err error) {
	if pkg.Name, err = in.nameOf(pkg.dir); err != nil {
		return err
	}
	if s.source == tarball {
		// As in dbt, the entry names the folder and the lock's entry. Templates still go by the project's own name.
		pkg.project, pkg.Name = pkg.Name, cmp.Or(s.settings.String("name"), pkg.Name)
		if !folderName.MatchString(pkg.Name) {
			return fmt.Errorf("its entry's name, %q, must be of letters, digits, underscores, hyphens and dots", pkg.Name)
		}
	}
	pkg.needs, err = readList(pkg.dir, in.scope)
	for i, needed := range pkg.needs {
		if needed.source == local && s.source == local {
			dir := setup.Join(setup.Clean(s.address()), needed.address())
			pkg.needs[i].settings, pkg.needs[i].written = needed.settings.With(local, dir), needed.written.With(local, dir)
		}
	}
	return err
}

var (
	validName  = regexp.MustCompile(`^\w+$`)
	folderName = regexp.MustCompile(`^\w[\w.-]*$`)
)

func (in *installer) nameOf(dir string) (string, error) {
	file, err := readYAML(filepath.Join(dir, dbt.ProjectFile), nil)
	if err != nil || file == nil {
		return "", cmp.Or(err, errors.New("it has no "+dbt.ProjectFile))
	}
	name := (&setup.Expander{Scope: in.scope}).Text(file.Get("name"))
	if !validName.MatchString(name) {
		return "", fmt.Errorf("its name, %q, must be of letters, digits and underscores", name)
	}
	return name, nil
}

// complete downloads the hub's packages, and checks that no two packages share a name.
func (in *installer) complete(packages []*Package) (err error) {
	addresses := map[string]string{}
	for _, pkg := range packages {
		if pkg.Source == hub {
			if pkg.dir, err = in.download(pkg.download); err == nil {
				pkg.Name, err = in.nameOf(pkg.dir)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", pkg.Address, err)
			}
		}
		for _, name := range slices.Compact([]string{pkg.Name, cmp.Or(pkg.project, pkg.Name)}) {
			if other, taken := addresses[name]; taken {
				return fmt.Errorf("%s and %s are both the package '%s'; list only one", other, pkg.Address, name)
			}
			addresses[name] = pkg.Address
		}
	}
	return nil
}
