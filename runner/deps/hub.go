package deps

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"runnel/analysis/data"
	"runnel/analysis/template/render"
	"runnel/analysis/yamldoc"
)

const defaultHub = "https://hub.getdbt.com/"

// dbtVersion is the release of dbt that Runnel follows. A package's version that excludes it is passed over.
var dbtVersion = semver.MustParse(render.DbtVersion)

// listing is the hub's reply for one package.
type listing struct {
	Versions map[string]struct {
		Packages          json.RawMessage
		RequireDbtVersion any `json:"require_dbt_version"`
		Downloads         struct{ Tarball string }
	}
}

var hubName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

func (in *installer) listingOf(name string) (*listing, error) {
	if known := in.listings[name]; known != nil {
		return known, nil
	}
	if !hubName.MatchString(name) {
		return nil, errors.New("a hub package is named as owner/name")
	}
	found := &listing{}
	in.listings[name] = found
	base := strings.TrimSuffix(cmp.Or(in.scope.Env["DBT_PACKAGE_HUB_URL"], defaultHub), "/")
	return found, in.get(base+"/api/v1/"+name+".json", func(body io.Reader) error {
		if err := json.NewDecoder(io.LimitReader(body, MaxPackageSize)).Decode(found); err != nil {
			return fmt.Errorf("the hub's reply can't be read: %w", err)
		}
		if found.Versions == nil {
			return errors.New("the hub's reply lists no versions")
		}
		return nil
	})
}

// chooseRelease gives the pinned version if it still satisfies every entry, and else the newest that does.
func (in *installer) chooseRelease(specs []spec, pinned string) (string, error) {
	found, err := in.listingOf(specs[0].address())
	if err != nil {
		return "", err
	}
	var ranges []string
	prerelease := false
	for _, s := range specs {
		ranges = append(ranges, s.settings.Strings("version")...)
		prerelease = prerelease || s.settings.Bool("install_prerelease", false)
	}
	prerelease = prerelease || slices.ContainsFunc(ranges, func(r string) bool { return strings.Contains(withHyphen(r), "-") })
	var best *semver.Version
	bestName := ""
	for name, release := range found.Versions {
		version, err := semver.NewVersion(withHyphen(name))
		if err != nil || !satisfies(version, ranges) {
			continue
		}
		if name == pinned || slices.Contains(ranges, name) {
			return name, nil
		}
		suits := (prerelease || version.Prerelease() == "") && satisfies(dbtVersion, data.Strings(release.RequireDbtVersion))
		if suits && (best == nil || version.GreaterThan(best)) {
			best, bestName = version, name
		}
	}
	if best == nil {
		return "", fmt.Errorf("no version for dbt %s satisfies %s; the hub has: %s", dbtVersion, strings.Join(ranges, ", "), strings.Join(slices.Sorted(maps.Keys(found.Versions)), ", "))
	}
	return bestName, nil
}

var (
	gluedPrerelease = regexp.MustCompile(`^([<>=\s]*\d+\.\d+\.\d+)([A-Za-z])`)
	belowRelease    = regexp.MustCompile(`(<\s*\d+\.\d+\.\d+)($|[\s,])`)
)

// withHyphen turns 2.0.0b1, which dbt allows, into 2.0.0-b1.
func withHyphen(version string) string { return gluedPrerelease.ReplaceAllString(version, "$1-$2") }

// satisfies reports whether a version is in every range. One that can't be read holds none.
func satisfies(version *semver.Version, ranges []string) bool {
	for _, written := range ranges {
		// As in dbt, what is below 2.0.0 is below its prereleases too, the least of which is 2.0.0-0.
		constraint, err := semver.NewConstraint(belowRelease.ReplaceAllString(withHyphen(written), "$1-0$2"))
		if err != nil {
			return false
		}
		if constraint.IncludePrerelease = true; !constraint.Check(version) {
			return false
		}
	}
	return true
}

func (in *installer) describeRelease(pkg *Package, name string) (err error) {
	release := in.listings[name].Versions[pkg.Version]
	needs, _ := yamldoc.Parse("", string(release.Packages)) // JSON is YAML.
	pkg.download = release.Downloads.Tarball
	pkg.needs, err = readSpecs(needs, in.scope)
	return err
}
